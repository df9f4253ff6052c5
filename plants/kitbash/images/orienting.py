"""Which way up a leaf lies in a photograph, and where it joins its plant."""

import numpy as np

from plants.geometry.tables import Array

SIDES = ("bottom", "right", "top", "left")  # each comes to the bottom with one more quarter turn clockwise

_TOWARDS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)], float)  # those sides, in columns and rows
_THIN = 0.3  # a stalk is less than this share as thick as the thickest of the blade
_STALK = 1.0  # and at least this many times as long as it is thick, less what it tapers
_ANGLES = np.radians(np.arange(-90, 90, 2))  # from upright, at which a midrib is looked for
_POINTS = 2000  # that symmetry is judged by
_UPRIGHT = np.cos(np.radians(25))  # a blade with no stalk that stands within this is the right way up


def find_base(mask: Array, side: int, is_certain: bool) -> tuple[Array, Array]:
    """The (2,) column and row of the leaf's base, and the unit vector from there up the leaf.

    `side` is the one of `SIDES` where the base is certain to be, or else where it would be if upright.
    """
    down = _TOWARDS[side % 4]
    places = np.argwhere(mask)[:, ::-1] + 0.5
    middle = places.mean(axis=0)
    for end in _stalk_ends(mask):
        up = (middle - end) / max(np.hypot(*(middle - end)), 1e-9)
        if up.any() and (not is_certain or up @ down < -0.3):
            return end, up
    up = _axis(mask, places - middle, middle, down, is_certain)
    heights = (places - middle) @ up
    # Most leaves are widest nearer the base, so their middle is too.
    if not is_certain and up @ down > -_UPRIGHT and heights.max() < -heights.min():
        up, heights = -up, -heights
    # On the axis, which is the notch where a leaf has lobes at its base.
    aside = np.abs((places - middle) @ (-up[1], up[0]))
    lowest = heights[aside <= aside.min() + 1].min()
    if lowest > 0.6 * heights.min():  # a curved blade leaves its axis
        return places[heights < heights.min() + 2].mean(axis=0), up
    return middle + up * lowest, up


def _axis(mask: Array, offsets: Array, middle: Array, down: Array, is_certain: bool) -> Array:
    """The (2,) way through its middle about which it is most nearly symmetric; of like ones, the long and upright."""
    angles = _ANGLES[np.abs(_ANGLES) < np.radians(55)] if is_certain else _ANGLES
    ways = -np.outer(np.cos(angles), down) + np.outer(np.sin(angles), (-down[1], down[0]))
    offsets = offsets[:: len(offsets) // _POINTS + 1]
    along = ways @ offsets.T
    mirrored = np.floor(middle + 2 * along[..., None] * ways[:, None] - offsets).astype(int) + 1
    columns, rows = (mirrored[..., axis].clip(0, mask.shape[1 - axis] + 1) for axis in (0, 1))
    symmetry = np.pad(mask, 1)[rows, columns].mean(axis=1)
    length = (along**2).sum(axis=1) / max((offsets**2).sum(), 1e-9)
    # The cube leaves all but slender blades, which may be curved, to their symmetry.
    return np.asarray(
        ways[(symmetry + 0.1 * length + 3 * (length - 0.5).clip(0) ** 3 + 0.02 * np.cos(angles)).argmax()]
    )


def _stalk_ends(mask: Array) -> list[Array]:
    """The (2,) ends of what juts out of the blade, long, thin and even: the most stalk-like first."""
    from scipy import ndimage

    mask = np.pad(mask, 1)
    depth = ndimage.distance_transform_edt(mask)
    radius = _THIN * depth.max()
    beyond = ndimage.distance_transform_edt(depth < radius) - radius
    labels, _ = ndimage.label(mask & (beyond > 1), np.ones((3, 3)))
    found = []
    for number, box in enumerate(ndimage.find_objects(labels), 1):
        own = labels[box] == number
        out, thickness = beyond[box][own], 2 * depth[box][own]
        along = out / out.max()
        inner, outer = (thickness[span].max(initial=1) for span in (np.abs(along - 0.5) < 0.2, along > 0.75))
        score = out.max() / inner * min(outer / inner, 1) ** 2
        if score > _STALK and out.max() > 0.04 * max(mask.shape):
            end = np.argwhere(own)[out > out.max() - 1.5].mean(axis=0) + np.array(
                [box[0].start, box[1].start]
            )
            found.append((score, end[::-1] - 0.5))
    return [end for _, end in sorted(found, key=lambda entry: -entry[0])]

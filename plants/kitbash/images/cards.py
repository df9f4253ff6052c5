"""A few triangles that cover all of a leaf's outline, and as little else as they can."""

from functools import cache, lru_cache
from itertools import combinations, pairwise

import numpy as np

from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.kitbash.images.cutouts import Cutout

_STEPS = 12  # heights at which a few rows of points may lie
_WIDTHS = np.linspace(0, 1, 41)  # and how far across the tile their ends may
_UNEVEN = 1.5  # no row is more than this many times its share of the length, so that the leaf bends smoothly
_FAINT = 24  # the least alpha that is covered, well below the cut
_FOLD = 0.22  # how far the edges rise, as a share of their distance from the midrib
_ARCH = 0.05  # how far the middle stands out of the upper face, as a share of the length


@lru_cache(maxsize=256)
def leaf_card(cutout: Cutout, rows: int, columns: int) -> Geometry:
    """A leaf of length 1 along Z, with its base at the origin and its upper face towards +Y.

    With more than one of `columns` it is folded along its midrib, and with more than two it is rounded.
    """
    v, low, high = _outline(cutout, rows)
    left, bottom, right, top = np.array(cutout.bounds) / cutout.length
    midrib = np.clip(-left / (right - left), 0.8 * low + 0.2 * high, 0.2 * low + 0.8 * high)[:, None]
    across = np.linspace(-1, 1, columns + 1)
    u = midrib + across * np.where(across < 0, midrib - low[:, None], high[:, None] - midrib)
    z = np.broadcast_to((bottom + v * (top - bottom))[:, None], u.shape)
    aside = np.abs(u - midrib) * (right - left)
    y = aside * _FOLD * (columns > 1) * (1.5 - aside / aside.max() * 0.7 if columns > 2 else 1)
    y = y + _ARCH * 4 * z.clip(0, 1) * (1 - z.clip(0, 1))
    # Seen from +Y, the image's right is towards -X.
    positions = np.stack([-(left + u * (right - left)), y, z], axis=-1)
    grid = np.arange(u.size).reshape(u.shape)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    mirrored = (across[:-1] < 0)[:, None]
    faces = np.where(mirrored, np.stack([a, b, d, b, c, d], -1), np.stack([a, b, c, a, c, d], -1))
    uv = np.stack([u, np.broadcast_to(v[:, None], u.shape)], axis=-1).reshape(-1, 2).astype(np.float32)
    return Geometry.of(positions.reshape(-1, 3), Chains.of(faces.reshape(-1, 3)), uv=uv)


def _outline(cutout: Cutout, rows: int) -> tuple[Array, Array, Array]:
    """For each of the (rows + 1,) rows of points: its V, and the U of its left and of its right end."""
    from scipy import ndimage

    shown = ndimage.maximum_filter(cutout.texture().pixels[::-1, :, 3] >= _FAINT, 3)
    steps = _STEPS if rows <= _STEPS // 2 else rows
    # How far what shows reaches in each line of texels, from the far side of the tile.
    reaches = [
        (1 - side.argmax(axis=1) / side.shape[1]) * side.any(axis=1) for side in (shown, shown[:, ::-1])
    ]
    heights = (np.arange(len(shown)) + 0.5) / len(shown) * steps

    @cache
    def areas(side: int, start: int, end: int) -> Array:
        """The area within an edge from each width to each other, or infinity where that would cut the leaf."""
        within = (heights > start) & (heights <= end)
        along = (heights[within] - start) / (end - start)
        least = ((reaches[side][within] - _WIDTHS[:, None] * (1 - along)) / along).max(axis=1, initial=0)
        return np.where(
            least[:, None] - 1e-9 <= _WIDTHS, (_WIDTHS[:, None] + _WIDTHS) * (end - start), np.inf
        )

    def tightest(side: int, knots: tuple[int, ...]) -> tuple[float, Array]:
        """The least area, and its widths, by dynamic programming."""
        best, origins = np.zeros(len(_WIDTHS)), []
        for start, end in pairwise(knots):
            totals = best[:, None] + areas(side, start, end)
            best = totals.min(axis=0)
            origins.append(totals.argmin(axis=0))
        path = [best.argmin()]
        for origin in origins[::-1]:
            path.append(origin[path[-1]])
        return float(best.min()), _WIDTHS[path[::-1]]

    choices = ((0, *inner, steps) for inner in combinations(range(1, steps), rows - 1))
    knots = min(
        (knots for knots in choices if np.diff(knots).max() <= _UNEVEN * steps / rows),
        key=lambda knots: tightest(0, knots)[0] + tightest(1, knots)[0],
    )
    low, high = 1 - tightest(0, knots)[1], tightest(1, knots)[1]
    # Where the edges meet or cross, as at a tip, they are parted, which can only cover more.
    middle, half = (low + high) / 2, np.maximum(np.abs(high - low), _WIDTHS[1]) / 2
    return np.array(knots) / steps, (middle - half).clip(0, 1), (middle + half).clip(0, 1)

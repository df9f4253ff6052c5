"""Where shadows are worked out, and how much sky each place sees."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plants.geometry.tables import Array
from plants.render.scene_index import SceneIndex, box_corners
from plants.render.shot import Shot

Focus = tuple[float, float, float, float]  # a sphere's centre and radius
_WIDEST_BLOT = 32  # pixels
_ONE_THREAD = 2**18  # multiplications; for more, OpenBLAS wakes threads that then spin against software GL's


@dataclass(frozen=True)
class LightFrustum:
    """A square beam of parallel light."""

    matrix: Array  # from the world to clip space
    width: float  # metres
    depth: float
    plants: Array  # those that it may touch


def shadow_focus(index: SceneIndex, shot: Shot) -> Focus | None:
    """The part of the scene that is worth shadows in a close view, or None for all of it.

    It moves in steps, so that most moves of the camera leave the shadows as they are.
    """
    radius = 1.5 ** np.ceil(np.log(shot.camera.distance * 1.6) / np.log(1.5))
    if radius > np.linalg.norm(index.outer_high - index.outer_low) / 2:
        return None
    x, y, z = (np.rint(np.divide(shot.camera.target, radius / 4)) * radius / 4).tolist()
    return x, y, z, float(radius)


def fit_frustum(index: SceneIndex, axes: Array, sphere: Focus | None, margin: float = 0.0) -> LightFrustum:
    """The beam, along the last of three axes, that holds the scene or the part of it in the sphere.

    It is `margin` metres wider on every side.
    """
    box = box_corners(index.outer_low, index.outer_high) @ axes.T
    spare = 0.06 * np.ptp(box, axis=0).max() + index.typical_height
    low, high = box.min(axis=0) - spare, box.max(axis=0) + spare
    centre, width = (low + high) / 2, float((high - low)[:2].max())
    if sphere is not None and 2 * sphere[3] < width:
        centre[:2], width = axes[:2] @ sphere[:3], 2 * sphere[3]
    width += 2 * margin
    depth = float(high[2] - low[2])
    scale = 2 / np.array([width, width, -depth])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes * scale[:, None], -centre * scale
    aside = np.abs(index.centres @ axes[:2].T - centre[:2]).max(axis=1)
    return LightFrustum(matrix, width, depth, np.flatnonzero(aside < width / 2 + index.radii))


def sky_map(pixels: Array | None, above: LightFrustum, index: SceneIndex, count: int) -> Array:
    """(count, count, 3): the heights in `pixels`, blurred a little and a lot, and the shade at plants' feet.

    A place that lies below the blurred height has things round and over it, and so sees less sky
    (Luft, Colditz and Deussen, "Image enhancement by unsharp masking the depth buffer", 2006).
    """
    contact = _contact_shade(above, index, count)
    if pixels is None:
        return np.dstack([np.full((count, count, 2), index.outer_low[2]), contact]).astype(np.float32)
    depth = (pixels[::-1, :, 2] + pixels[::-1, :, 1] / 255) / 255  # as height.frag packs it
    heights = (2 * depth - 1 - above.matrix[2, 3]) / above.matrix[2, 2]
    heights = np.maximum(heights, index.outer_low[2] if index.floor is None else index.floor)
    layers = [
        gaussian_blur(heights, share * index.typical_height / above.width * count) for share in (0.1, 0.45)
    ]
    return np.dstack([*layers, contact]).astype(np.float32)


def _contact_shade(above: LightFrustum, index: SceneIndex, count: int) -> Array:
    """(count, count) shade from 0 to 1: a soft blot where each plant meets the ground."""
    feet, radii = index.footprints
    feet, spreads = feet[radii > 0], 1.15 * radii[radii > 0]
    weights = 2 * np.pi * np.minimum(spreads / above.width * count, _WIDEST_BLOT) ** 2
    return 1 - np.exp(-1.8 * blots(above, feet, spreads, weights[:, None], count)[..., 0])


def blots(above: LightFrustum, places: Array, spreads: Array, ink: Array, count: int) -> Array:
    """(count, count, k) seen from above: (n, k) ink spread round (n, 3) places, by Gaussians of so many metres."""
    cells = ((places[:, :2] * above.matrix[0, 0] + above.matrix[:2, 3]) + 1) / 2 * count - 0.5
    inside = ((cells >= 0) & (cells < count - 1)).all(axis=1)
    cells, ink = cells[inside], ink[inside]
    sizes = np.rint(2 * np.log2(np.clip(spreads[inside] / above.width * count, 1, _WIDEST_BLOT)))
    result = np.zeros((count, count, ink.shape[1]))
    for size in np.unique(sizes):
        (x, y), drops = cells[sizes == size].T, np.zeros((ink.shape[1], count * count))
        for right, up in ((0, 0), (0, 1), (1, 0), (1, 1)):
            shares = ink[sizes == size].T * np.abs(1 - right - x % 1) * np.abs(1 - up - y % 1)
            cell = (y.astype(int) + up) * count + x.astype(int) + right
            drops += [np.bincount(cell, channel, count * count) for channel in shares]
        result += gaussian_blur(drops.T.reshape(count, count, -1), 2 ** (size / 2))
    return result


def gaussian_blur(image: Array, spread: float) -> Array:
    """An image, with or without channels, under a Gaussian of `spread` pixels."""
    down = _blur_columns(image.astype(np.float32), spread)
    return _blur_columns(down.swapaxes(0, 1), spread).swapaxes(0, 1)


def _blur_columns(image: Array, spread: float) -> Array:
    columns, blur = image.reshape(len(image), -1), _blur_matrix(len(image), spread)
    step = max(_ONE_THREAD // blur.size, 1)
    strips = [blur @ columns[:, start : start + step] for start in range(0, columns.shape[1], step)]
    return np.hstack(strips).reshape(image.shape)


@lru_cache(maxsize=64)
def _blur_matrix(side: int, spread: float) -> Array:
    steps = np.arange(side)
    curve = np.exp(-0.5 * np.minimum(steps / max(spread, 0.7), 6) ** 2)
    blur = curve[np.abs(steps[:, None] - steps)]
    return np.asarray(blur / blur.sum(axis=1, keepdims=True), np.float32)

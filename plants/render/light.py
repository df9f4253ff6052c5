"""Where shadows are worked out, and how much sky each place sees."""

from dataclasses import dataclass

import numpy as np

from plants.geometry.tables import Array
from plants.render.shot import Shot
from plants.render.survey import Survey, corners

Focus = tuple[float, float, float, float]  # a sphere's centre and radius


@dataclass(frozen=True)
class Window:
    """A square beam of parallel light."""

    matrix: Array  # from the world to clip space
    width: float  # metres
    depth: float
    plants: Array  # those that it may touch


def focus(survey: Survey, shot: Shot) -> Focus | None:
    """The part of the scene that is worth shadows in a close view, or None for all of it.

    It moves in steps, so that most moves of the camera leave the shadows as they are.
    """
    radius = 1.5 ** np.ceil(np.log(shot.camera.distance * 1.6) / np.log(1.5))
    if radius > np.linalg.norm(survey.outer_high - survey.outer_low) / 2:
        return None
    x, y, z = (np.rint(np.divide(shot.camera.target, radius / 4)) * radius / 4).tolist()
    return x, y, z, float(radius)


def window(survey: Survey, axes: Array, sphere: Focus | None) -> Window:
    """The beam, along the last of three axes, that holds the scene or the part of it in the sphere."""
    box = corners(survey.outer_low, survey.outer_high) @ axes.T
    spare = 0.06 * np.ptp(box, axis=0).max() + survey.stature
    low, high = box.min(axis=0) - spare, box.max(axis=0) + spare
    centre, width = (low + high) / 2, float((high - low)[:2].max())
    if sphere is not None and 2 * sphere[3] < width:
        centre[:2], width = axes[:2] @ sphere[:3], 2 * sphere[3]
    depth = float(high[2] - low[2])
    scale = 2 / np.array([width, width, -depth])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes * scale[:, None], -centre * scale
    aside = np.abs(survey.centres @ axes[:2].T - centre[:2]).max(axis=1)
    return Window(matrix, width, depth, np.flatnonzero(aside < width / 2 + survey.radii))


def canopy(pixels: Array, above: Window, survey: Survey) -> Array:
    """(n, n, 2) heights in metres: the scene from above, blurred a little and a lot.

    A place that lies below the blurred height has things round and over it, and so sees less sky
    (Luft, Colditz and Deussen, "Image enhancement by unsharp masking the depth buffer", 2006).
    """
    depth = (pixels[::-1, :, 2] + pixels[::-1, :, 1] / 255) / 255  # as height.frag packs it
    heights = (2 * depth - 1 - above.matrix[2, 3]) / above.matrix[2, 2]
    heights = np.maximum(heights, survey.outer_low[2] if survey.floor is None else survey.floor)
    steps = np.arange(len(heights))
    layers = []
    for share in (0.12, 0.45):
        spread = max(share * survey.stature / above.width * len(heights), 0.7)
        blur = np.exp(-0.5 * np.minimum((steps[:, None] - steps) / spread, 8) ** 2)
        blur /= blur.sum(axis=1, keepdims=True)
        layers.append(blur @ heights @ blur.T)
    return np.stack(layers, axis=2).astype(np.float32)

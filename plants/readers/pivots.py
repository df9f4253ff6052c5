"""Standing a model the right way up, and finding its ends."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.readers.builder import Y_UP_TO_Z_UP

_END_SHARE = 0.02  # of the height


def up_axis_correction(taken: str, wanted: str, scale: float) -> Array:
    """The (3, 3) matrix for a model whose file was `taken` to be "y" or "z" up, but is `wanted` up."""
    turns = {("z", "y"): Y_UP_TO_Z_UP[:3, :3], ("y", "z"): Y_UP_TO_Z_UP[:3, :3].T}
    return np.asarray(turns.get((taken, wanted), np.eye(3)) * scale)


def end_centre(mesh: Geometry, top: bool) -> tuple[Array, float]:
    """The middle of a mesh's lowest or highest points, and how far round it they reach."""
    positions = mesh.positions.astype(float)
    heights = positions[:, 2]
    level = heights.max() if top else heights.min()
    near = positions[np.abs(heights - level) <= _END_SHARE * np.ptp(heights), :2]
    middle = (near.min(axis=0) + near.max(axis=0)) / 2
    return np.array([*middle, level]), float(np.linalg.norm(near - middle, axis=1).max())


def point_above(mesh: Geometry, below: Array) -> Array:
    """Where a line straight up from a point first meets the mesh; the point itself if it never does."""
    a, b, c = np.moveaxis(mesh.positions[triangulate(mesh).triangles] - below, 1, 0)
    weights = np.column_stack([np.cross(b, c)[:, 2], np.cross(c, a)[:, 2], np.cross(a, b)[:, 2]])
    total = weights.sum(axis=1)
    hit = (total != 0) & (weights * total[:, None] >= -1e-6 * total[:, None] ** 2).all(axis=1)
    heights = (weights * np.column_stack([a[:, 2], b[:, 2], c[:, 2]])).sum(axis=1)[hit] / total[hit]
    return np.add(below, (0, 0, heights.min() if hit.any() else 0))

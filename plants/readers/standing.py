"""Standing a model the right way up, and finding its ends."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.readers.reading import Y_UP_TO_Z_UP

_END_SHARE = 0.02  # of the height


def correction(taken: str, wanted: str, scale: float) -> Array:
    """The (3, 3) matrix for a model whose file was `taken` to be "y" or "z" up, but is `wanted` up."""
    turns = {("z", "y"): Y_UP_TO_Z_UP[:3, :3], ("y", "z"): Y_UP_TO_Z_UP[:3, :3].T}
    return np.multiply(turns.get((taken, wanted), np.eye(3)), scale)


def end(mesh: Geometry, top: bool) -> tuple[Array, float]:
    """The middle of a mesh's lowest or highest points, and how far round it they reach."""
    positions = mesh.positions.astype(float)
    heights = positions[:, 2]
    level = heights.max() if top else heights.min()
    near = positions[np.abs(heights - level) <= _END_SHARE * np.ptp(heights), :2]
    middle = (near.min(axis=0) + near.max(axis=0)) / 2
    return np.array([*middle, level]), float(np.linalg.norm(near - middle, axis=1).max())

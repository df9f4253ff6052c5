"""UVs from positions."""

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds

METHODS = ("box", "planar", "cylindrical", "spherical")

# For a view along each axis: the axes that point right, up, and towards the viewer.
_VIEWS = np.array([[1, 2, 0], [0, 2, 1], [0, 1, 2]])
_ROUND = np.array([[1, 2, 0], [2, 0, 1], [0, 1, 2]])


def project(geometry: Geometry, method: str, axis: int, size: float | None) -> Array:
    """(corners, 2) UVs. One unit covers `size` metres, or with None, the box round each plant."""
    faces = geometry.faces
    positions = geometry.positions[faces.indices].astype(float)
    if size is None:
        plants = geometry.plants[faces.indices]
        low, high = (corner[plants] for corner in plant_bounds(geometry, geometry.plants.max(initial=0) + 1))
        positions = (positions - (low + high) / 2) / np.where(high > low, high - low, 1)
    else:
        positions /= size
    shift = 0.5 if size is None else 0.0
    if method == "planar":
        return np.asarray(positions[:, _VIEWS[axis, :2]] + shift)
    if method == "box":
        normal = normals.face_vectors(geometry)
        facing = np.abs(normal).argmax(axis=1)
        # Seen from behind, right is the other way, so that no side shows the image mirrored.
        sign = np.where((normal[np.arange(len(faces)), facing] < 0) ^ (facing == 1), -1, 1)
        uv = np.take_along_axis(positions, _VIEWS[facing[faces.owners], :2], axis=1)
        uv[:, 0] *= sign[faces.owners]
        return np.asarray(uv + shift)
    x, y, z = positions[:, _ROUND[axis]].T
    v = z + shift if method == "cylindrical" else np.arctan2(z, np.hypot(x, y)) / np.pi + 0.5
    middle = np.arctan2(*(np.bincount(faces.owners, side, len(faces)) for side in (y, x)))[faces.owners]
    # Each corner stays within half a turn of its face's middle, so no face runs backwards across the seam.
    turn = (np.arctan2(y, x) - middle + np.pi) % (2 * np.pi) - np.pi
    on_axis = np.hypot(x, y) <= 1e-6 * vectors.lengths(positions)
    return np.column_stack([(middle % (2 * np.pi) + np.where(on_axis, 0, turn)) / (2 * np.pi), v])

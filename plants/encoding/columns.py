"""What every encoding takes from a baked mesh."""

import numpy as np

from plants.geometry.tables import Array, Table


def wind_uv(points: Table) -> Array:
    """(n, 2) float32: the bend weight, and the plant's phase from 0 to 1."""
    columns = np.empty((len(points["wind"]), 2), np.float32)
    columns[:, 0], columns[:, 1] = points["wind"], points.get("phase", 0)
    return columns


def binormals(points: Table) -> Array:
    """(n, 3), as Panda3D has them: towards falling V, since its shader generator negates them."""
    return np.asarray(np.cross(points["tangent"][:, :3], points["normal"]) * points["tangent"][:, 3:])


def grouped_triangles(triangles: Array, kinds: Array) -> list[tuple[int, Array]]:
    """Each kind in use, such as a material's number, with its (n, 3) triangles."""
    if len(kinds) and kinds.min() == kinds.max():
        return [(int(kinds[0]), triangles)]
    return [(kind, triangles[kinds == kind]) for kind in np.unique(kinds).tolist()]

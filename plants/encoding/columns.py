"""What every encoding takes from a baked mesh."""

import numpy as np

from plants.geometry.tables import Array, Table


def wind_uv(points: Table) -> Array:
    """(n, 2) float32: the bend weight, and the plant's phase from 0 to 1."""
    columns = np.empty((len(points["wind"]), 2), np.float32)
    columns[:, 0], columns[:, 1] = points["wind"], points.get("phase", 0)
    return columns


def wind_motion(points: Table) -> Array | None:
    """(n, 2 or 4) float32: the plant's size and 0.5 + the flutter, then the limbs' sway and its phase, if any.

    Lengths are in metres. An importer that flips V only changes the sign of a wave, and zeros mean no motion.
    It is None where nothing moves.
    """
    if "_plant_size" not in points or not points["_plant_size"].any():
        return None
    has_limbs = "_sway" in points and points["_sway"].any()
    columns = np.empty((len(points["_plant_size"]), 4 if has_limbs else 2), np.float32)
    columns[:, 0], columns[:, 1] = points["_plant_size"], 0.5 + points.get("_flutter", 0)
    if has_limbs:
        x, y = points["_sway"].T
        columns[:, 2], columns[:, 3] = np.hypot(x, y), np.arctan2(-y, -x) / (2 * np.pi) + 0.5
    return columns


def wind_sets(points: Table) -> list[Array]:
    """The (n, 2) UV sets that follow the texture's: up to three."""
    if "wind" not in points:
        return []
    motion = wind_motion(points)
    return [wind_uv(points), *([] if motion is None else np.hsplit(motion, motion.shape[1] // 2))]


def impostor_columns(points: Table, is_linear: bool) -> dict[str, Array]:
    """An impostor's two (n, 4) float32 columns, by their names in Panda3D. Any other mesh has none.

    `is_linear` tells its shader whether the file is one that is lit in linear space.
    """
    if "_impostor_corner" not in points:
        return {}
    views = np.insert(points["_impostor_views"], 3, is_linear, axis=1)
    return {"impostor_corner": points["_impostor_corner"], "impostor_views": views}


def binormals(points: Table) -> Array:
    """(n, 3), as Panda3D has them: towards falling V, since its shader generator negates them."""
    return np.asarray(np.cross(points["tangent"][:, :3], points["normal"]) * points["tangent"][:, 3:])


def grouped_triangles(triangles: Array, kinds: Array) -> list[tuple[int, Array]]:
    """Each kind in use, such as a material's number, with its (n, 3) triangles."""
    if len(kinds) and kinds.min() == kinds.max():
        return [(int(kinds[0]), triangles)]
    return [(kind, triangles[kinds == kind]) for kind in np.unique(kinds).tolist()]

"""Backs for two-sided faces, where a format or a shader would not turn their normals round."""

import numpy as np

from plants.geometry import normals
from plants.geometry.combine import compact, merge, take_faces
from plants.geometry.model import Geometry
from plants.geometry.transform import flip


def with_backs(mesh: Geometry, gap: float = 0.0) -> Geometry:
    """A baked mesh with a reversed face `gap` metres behind each two-sided one. All its faces are then one-sided."""
    if "two_sided" not in mesh.face_data or not mesh.face_data["two_sided"].any():
        return mesh
    backs = flip(compact(take_faces(mesh, mesh.face_data["two_sided"])))
    # The whole frame turns round, as glTF has it: a ridge on the front is a groove on the back.
    turned = {name: -backs.points[name] for name in ("normal", "tangent") if name in backs.points}
    if gap:
        turned["position"] = backs.positions + np.float32(gap) * normals.point_normals(backs)
    both = merge([mesh, backs.with_points(**turned)])
    return both.with_faces(two_sided=np.zeros(len(both.faces), bool))

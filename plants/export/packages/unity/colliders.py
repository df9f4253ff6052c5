"""A piece's collider as Unity's components."""

import numpy as np

from plants.encoding.axes import UNITY
from plants.export.convex_pieces import is_convex, islands
from plants.export.packages.unity.text import Component, Inline, vector
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

_MOST_CONVEX = 255  # triangles that Unity allows a convex Mesh Collider
_WAIST, _HEAD = 1.0, 2.0  # metres
_SLENDER = 2.0  # a capsule's least height, over its width


def mesh_collider(solid: Geometry, may_be_convex: bool, mesh: Inline) -> Component:
    convex = may_be_convex and len(solid.faces) <= _MOST_CONVEX and is_convex(solid)
    return "MeshCollider", {
        "m_Enabled": 1,
        "serializedVersion": 4,
        "m_Convex": convex,
        "m_CookingOptions": 30,
        "m_Mesh": mesh,
    }


def plain_colliders(solid: Geometry) -> list[Component]:
    """For a terrain's trees, which cannot have a Mesh Collider: one for each part that a walker could meet."""
    overhead = solid.positions[:, 2].min() + _HEAD
    return [_plain(part) for part in islands(solid) if part.positions[:, 2].min() < overhead]


def _plain(part: Geometry) -> Component:
    """An upright capsule where a trunk is at waist height, or else a box round all of it."""
    low, high = part.positions.min(axis=0), part.positions.max(axis=0)
    middle, height = (low + high) / 2, float(high[2] - low[2])
    if len(outline := _section(part, min(max(low[2], 0) + _WAIST, middle[2]))):
        widths = np.ptp(outline, axis=0)
        if height >= _SLENDER * widths.max():
            centre = np.array([*(outline.min(axis=0) + widths / 2), middle[2]])
            return "CapsuleCollider", {
                "m_Enabled": 1,
                "m_Radius": float(widths.mean()) / 2,
                "m_Height": height,
                "m_Direction": 1,
                "m_Center": vector(UNITY.places(centre)),
            }
    return "BoxCollider", {
        "m_Enabled": 1,
        "serializedVersion": 2,
        "m_Size": vector(np.abs(UNITY.places(high - low))),
        "m_Center": vector(UNITY.places(middle)),
    }


def _section(mesh: Geometry, height: float) -> Array:
    """(n, 2): where its edges pass through that height."""
    starts = mesh.positions[mesh.triangles.reshape(-1)]
    ends = mesh.positions[np.roll(mesh.triangles, 1, axis=1).reshape(-1)]
    crosses = (starts[:, 2] < height) != (ends[:, 2] < height)
    starts, steps = starts[crosses], (ends - starts)[crosses]
    return np.asarray(starts[:, :2] + steps[:, :2] * (height - starts[:, 2:]) / steps[:, 2:])

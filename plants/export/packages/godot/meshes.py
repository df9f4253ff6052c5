"""Meshes and collision shapes as Godot holds them: Y up, and with clockwise fronts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plants.encoding.columns import grouped_triangles, impostor_columns, wind_motion, wind_uv
from plants.encoding.gltf import y_up
from plants.export.convex_pieces import is_convex
from plants.export.packages.godot.resources import Numbers, Resource
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.scene.impostor_views import CORNER, is_impostor

# The bits of a surface's format. Each custom channel also has three, which say how many floats it holds.
_VERTEX_NORMAL_TANGENT, _INDEX, _VERSION_2 = 0b111, 1 << 12, 1 << 35
_COLOUR, _UV, _UV2, _CUSTOM, _CUSTOM_FORMAT = 3, 4, 5, 6, 13
_TRIANGLES = 3


def surfaces(mesh: Geometry, distances: Sequence[float] = ()) -> dict[int, dict[str, Any]]:
    """An ArrayMesh's, by the number of their material. `distances` are for `CUSTOM3`: see distance.gdshaderinc."""
    if is_impostor(mesh):  # the shader shows only the level card, so the others need not be drawn
        mesh = compact(take_faces(mesh, mesh.points[CORNER][mesh.faces.firsts, 3] > 0))
    found = {}
    for material, triangles in grouped_triangles(mesh.triangles, mesh.face_materials):
        used, indices = np.unique(triangles[:, ::-1], return_inverse=True)
        points = {name: column[used] for name, column in mesh.points.items()}
        positions, attributes = y_up(points["position"]), _attributes(points, distances)
        bits = _VERTEX_NORMAL_TANGENT | _INDEX | _VERSION_2 | sum(1 << bit for bit in attributes)
        for channel in range(4):
            if _CUSTOM + channel in attributes:
                bits |= (3 + attributes[_CUSTOM + channel].shape[1]) << (_CUSTOM_FORMAT + 3 * channel)
        reach = float(points[CORNER][:, 3].max()) if is_impostor(mesh) else 0.0
        found[material] = {
            "aabb": box(positions.min(axis=0) - reach, positions.max(axis=0) + reach),
            "format": bits,
            "primitive": _TRIANGLES,
            "vertex_count": len(used),
            "vertex_data": positions.tobytes() + _directions(points).tobytes(),
            "attribute_data": np.hstack(
                [attributes[bit].view(np.uint8) for bit in sorted(attributes)]
            ).tobytes(),
            "index_count": indices.size,
            "index_data": indices.astype("<u2" if len(used) <= 2**16 else "<u4").tobytes(),
        }
    return found


def shape(collider: Geometry, may_be_convex: bool) -> Resource:
    positions = y_up(collider.positions)
    if may_be_convex and is_convex(collider):
        corners = Numbers("PackedVector3Array", np.unique(positions, axis=0))
        return Resource("ConvexPolygonShape3D", {"points": corners})
    faces = Numbers("PackedVector3Array", positions[collider.triangles[:, ::-1]])
    return Resource("ConcavePolygonShape3D", {"data": faces})


def box(low: Array, high: Array) -> Numbers:
    return Numbers("AABB", np.concatenate([low, high - low]))


def _attributes(points: Table, distances: Sequence[float]) -> dict[int, Array]:
    """By their bits in the format. The channels are those that Godot's import gives a .glb of ours."""
    count = len(points["position"])
    floats = {_UV: points.get("uv", np.zeros((count, 2))) * (1, -1) + (0, 1)}
    if impostor := impostor_columns(points, True):
        floats[_CUSTOM + 1], floats[_CUSTOM + 2] = impostor.values()
    elif "wind" in points:
        floats[_UV2] = wind_uv(points)
        if (motion := wind_motion(points)) is not None:
            floats[_CUSTOM] = motion
    if any(distances):
        floats[_CUSTOM + 3] = np.tile(distances, (count, 1))
    colours = np.full((count, 4), 255, np.uint8)
    if "colour" in points:
        colours[:, :3] = np.rint(points["colour"][:, :3].clip(0, 1) * 255)
    return {_COLOUR: colours} | {bit: np.ascontiguousarray(each, "<f4") for bit, each in floats.items()}


def _directions(points: Table) -> Array:
    """(n, 4) uint16: the normal and the tangent. Which half the last lies in is the tangent's handedness."""
    tangents = y_up(points.get("tangent", np.tile((1, 0, 0, 1), (len(points["normal"]), 1))))
    across, along = _octahedral(tangents[:, :3]).T
    along = np.maximum(along, 1 / 32767) / 2 + 0.5
    shares = [_octahedral(y_up(points["normal"])), across, np.where(tangents[:, 3] < 0, 1 - along, along)]
    return np.asarray(np.rint(np.column_stack(shares).clip(0, 1) * 65535), "<u2")


def _octahedral(directions: Array) -> Array:
    on_faces = directions / np.abs(directions).sum(axis=1, keepdims=True).clip(1e-12)
    front = on_faces[:, :2]
    back = (1 - np.abs(front[:, ::-1])) * np.where(front < 0, -1, 1)
    return np.asarray(np.where(on_faces[:, 2:] < 0, back, front) / 2 + 0.5)

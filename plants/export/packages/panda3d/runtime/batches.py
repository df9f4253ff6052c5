"""Instanced drawing. A batch is one level of one variant: the plants in a ring round the eye, and some to spare.

The shader decides plant by plant which are drawn, so a batch is gathered again only when the eye has moved on.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Iterator
from typing import Any

from panda3d import core

from .looks import PRIORITY, Looks
from .placements import RECORD, Placements, Run

ANY_DISTANCE = 1e9
_BLEND = 0.08  # the share of its distance over which one level dissolves into the next
_HEAVY = 40_000  # triangles, over which a batch is cut into tiles that Panda3D culls by themselves
_PIECE = 1000  # triangles that go into a tile together, so that light plants are not sorted one by one
_MIDDLE = -1  # the number of the tile that the eye is in
_PLACE = struct.Struct("<q2f")  # the start of a record


def _instance_format() -> core.GeomVertexArrayFormat:
    columns = core.GeomVertexArrayFormat()
    for name, width, start in (("plant_position", 3, 8), ("plant_rotation", 4, 20), ("plant_scale", 1, 36)):
        columns.add_column(name, width, core.Geom.NT_float32, core.Geom.C_other, start)
    columns.set_stride(RECORD.size)
    columns.set_divisor(1)
    return core.GeomVertexArrayFormat.register_format(columns)


_INSTANCES = _instance_format()


class Tile:
    """Copies of a mesh, in one call for each of its materials. All tiles share the mesh's vertices."""

    def __init__(self, mesh: core.GeomNode, looks: Looks, inputs: core.ShaderAttrib) -> None:
        self._inputs, self._parent, self._node = inputs, looks.parent(mesh), core.GeomNode(mesh.name)
        vertices = mesh.get_geom(0).get_vertex_data()
        both = core.GeomVertexFormat(vertices.format)
        both.add_array(_INSTANCES)
        self._data = core.GeomVertexData(
            "plants", core.GeomVertexFormat.register_format(both), core.Geom.UH_static
        )
        self._data.set_array(0, vertices.get_array(0))
        for number, geom in enumerate(mesh.get_geoms()):
            self._node.add_geom(geom.make_copy(), looks.state(mesh, number))
        # A node's bounds can only be a box or a ball. A Geom's can be closer, but count only if it is one of several.
        self._node.add_geom(core.Geom(vertices))
        self._node.into_collide_mask = core.CollideMask.all_off()  # a ray would find one copy, at zero

    def show(self, records: bytes, bounds: Any) -> None:
        copies = core.GeomVertexArrayData(_INSTANCES, core.Geom.UH_dynamic)
        copies.modify_handle().copy_data_from(records)
        data = core.GeomVertexData(self._data)
        data.set_array(1, copies)
        for number in range(self._node.get_num_geoms() - 1):
            geom = self._node.modify_geom(number)
            geom.set_vertex_data(data)
            geom.set_bounds(bounds)
        self._node.set_bounds(core.BoundingBox(bounds.get_min(), bounds.get_max()))
        self._node.set_attrib(self._inputs.set_instance_count(len(records) // RECORD.size), PRIORITY)
        if not self._node.get_num_parents():
            self._parent.add_child(self._node)

    def hide(self) -> None:
        self._parent.remove_child(self._node)


def box(*corners: float) -> core.BoundingBox:
    return core.BoundingBox(core.Point3(*corners[:3]), core.Point3(*corners[3:]))


def level_inputs(eye: Any, near: float, far: float, draw_distance: float) -> core.ShaderAttrib:
    inputs = core.ShaderAttrib.make().set_shader_input("eye", eye)
    return inputs.set_shader_input("level", core.Vec4(near, far, draw_distance, _BLEND))


class Batch:
    def __init__(self, layer: Layer, variant: int, mesh: core.GeomNode, near: float, far: float) -> None:
        self._placements, self._looks = layer.placements, layer.looks
        self.variant, self._mesh = variant, mesh
        self._inputs = level_inputs(layer.eye, near, far, layer.draw_distance)
        self._near, self._far = near * (1 - _BLEND), min(far, layer.draw_distance)
        self._triangles = sum(geom.get_primitive(0).get_num_faces() for geom in mesh.get_geoms())
        spare = 0.08 if self._triangles < _PIECE / 2 else 0.04
        self._slack = max(spare * min(self._far, 2 * near or self._far), 0.5)  # metres that the eye may move
        self._tiles: dict[int, Tile] = {}
        self._gathered_at: tuple[float, ...] = (math.inf, 0, 0)

    def staleness(self, eye: tuple[float, ...]) -> float:
        """Over 1, plants may be missing."""
        return math.dist(eye, self._gathered_at) / self._slack

    def gather_again(self) -> None:
        if math.isfinite(self._gathered_at[0]):
            self.gather(self._gathered_at)

    def gather(self, eye: tuple[float, ...]) -> None:
        x, y, lift = self._gathered_at = eye
        inner, outer = (
            math.sqrt(max(max(distance, 0) ** 2 - lift**2, 0))
            for distance in (self._near - self._slack, self._far + self._slack)
        )
        group = self._placements.group
        runs = self._placements.runs(self.variant, x, y, inner, outer) if outer else []
        (west, south, bottom), (east, north, top) = group["low"], group["high"]
        wide, tall = group["variants"][self.variant]["reach"]
        heights = (bottom - tall, top + tall)
        if (triangles := self._triangles * sum(run[4] - run[3] for run in runs)) > _HEAVY:
            count, step = 8 if triangles < 5 * _HEAVY else 16, max(_PIECE // self._triangles, 1)
            sectors = _sectors(_pieces(runs, step, group["strip"]), x, y, count, 0.35 * min(outer, 200))
            tiles = {
                number: (own.records, own.bounds(x, y, wide, heights)) for number, own in sectors.items()
            }
        else:
            reach = outer + group["strip"] + 1
            low = (max(west, x - reach) - wide, max(south, y - reach) - wide, heights[0])
            high = (min(east, x + reach) + wide, min(north, y + reach) + wide, heights[1])
            records = [block.records(start, end) for block, _, _, start, end in runs]
            tiles = {_MIDDLE: (records, box(*low, *high))} if runs else {}
        for number in self._tiles.keys() - tiles.keys():
            self._tiles[number].hide()
        for number, (records, bounds) in tiles.items():
            if number not in self._tiles:
                self._tiles[number] = Tile(self._mesh, self._looks, self._inputs)
            self._tiles[number].show(b"".join(records), bounds)


class _Sector:
    """A slice of the ring round the eye, or its middle. A camera there sees less of these than of squares."""

    def __init__(self, bearing: float, half: float) -> None:
        self._bearing, self._half = bearing, half  # radians; the middle has no half
        self.records: list[memoryview] = []
        self.nearest, self.farthest, self.spread = math.inf, 0.0, 0.0

    def bounds(self, x: float, y: float, wide: float, heights: tuple[float, float]) -> Any:
        margin = wide + self.spread
        near, far = self.nearest * math.cos(self._half) - margin, self.farthest + margin
        if not self._half:
            return box(x - far, y - far, heights[0], x + far, y + far, heights[1])
        east, north, corners = math.cos(self._bearing), math.sin(self._bearing), []
        for along in (far, near):
            across = (along * math.sin(self._half) + margin) / math.cos(self._half)
            for side, z in ((across, 0), (-across, 0), (-across, 1), (across, 1)):
                corners.append((x + east * along - north * side, y + north * along + east * side, heights[z]))
        return core.BoundingHexahedron(*corners)


_Piece = tuple[
    memoryview, float, float, float
]  # a few plants, and the x, y and radius of a circle round them


def _pieces(runs: list[Run], step: int, strip: int) -> Iterator[_Piece]:
    for block, _, middle, first, stop in runs:
        for start in range(first, stop, step):
            records = block.records(start, min(start + step, stop))
            _, x, y = _PLACE.unpack_from(records)
            if len(records) == RECORD.size:
                yield records, x, y, 0
            else:  # they are in order from the west, to within a metre
                last = _PLACE.unpack_from(records, len(records) - RECORD.size)[1]
                yield records, (x + last) / 2, middle, math.hypot((last - x) / 2 + 1, strip / 2)


def _sectors(pieces: Iterator[_Piece], x: float, y: float, count: int, middle: float) -> dict[int, _Sector]:
    sectors, angle = {}, math.tau / count
    for records, east, north, spread in pieces:
        away = math.hypot(east - x, north - y)
        number = _MIDDLE if away < middle else round(math.atan2(north - y, east - x) / angle) % count
        if number not in sectors:
            sectors[number] = _Sector(number * angle, 0 if number == _MIDDLE else angle / 2)
        own = sectors[number]
        own.records.append(records)
        own.nearest, own.farthest = min(own.nearest, away), max(own.farthest, away)
        own.spread = max(own.spread, spread)
    return sectors


class Layer:
    """One Seed's or Layer's plants."""

    def __init__(self, placements: Placements, models: list[core.PandaNode], looks: Looks) -> None:
        self.placements, self.looks, group = placements, looks, placements.group
        self.draw_distance: float = group["draw_distance"] or ANY_DISTANCE
        self.eye = core.PTA_LVecBase3f.empty_array(1)  # changed in place, which makes no new render states
        self.meshes: list[core.GeomNode] = []  # each variant's finest
        self.colliders: list[core.CollisionNode | None] = []
        self.batches: list[Batch] = []
        for number, (variant, model) in enumerate(zip(group["variants"], models, strict=True)):
            levels = [node for node in model.children if node.is_geom_node()]
            self.meshes.append(levels[0])
            self.colliders.append(next((node for node in model.children if node.is_collision_node()), None))
            edges = [0, *variant["switches"], ANY_DISTANCE]
            for mesh, near, far in zip(levels, edges, edges[1:], strict=False):
                if mesh.get_num_geoms() and near * (1 - _BLEND) < self.draw_distance:
                    self.batches.append(Batch(self, number, mesh, near, far))

    def seen_from(self, eye: core.Point3) -> tuple[float, ...]:
        """The eye's x and y, and how far it is above or below all the roots. Distances are measured from that."""
        group = self.placements.group
        place = (eye.x, eye.y, max(eye.z - group["high"][2], group["low"][2] - eye.z, 0))
        self.eye[0] = core.Vec3(*place)
        return place

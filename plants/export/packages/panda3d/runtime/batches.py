"""Instanced drawing. A batch is one level of one variant: the plants in a ring round the eye, and some to spare.

The shader decides plant by plant which are drawn, so a batch is gathered again only when the eye has moved on.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from panda3d import core

from .looks import PRIORITY, Looks
from .placements import RECORD, Placements, Run

ANY_DISTANCE = 1e9
_BLEND = 0.08  # the share of its distance over which one level dissolves into the next
_HEAVY = 40_000  # triangles, over which a batch is cut into nine tiles that Panda3D culls by themselves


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
            own = geom.make_copy()
            own.set_bounds(core.OmniBoundingVolume())
            self._node.add_geom(own, looks.state(mesh, number))
        self._node.set_final(True)
        self._node.into_collide_mask = core.CollideMask.all_off()  # a ray would find one copy, at zero

    def show(self, records: bytes, low: Any, high: Any) -> None:
        copies = core.GeomVertexArrayData(_INSTANCES, core.Geom.UH_dynamic)
        copies.modify_handle().copy_data_from(records)
        data = core.GeomVertexData(self._data)
        data.set_array(1, copies)
        for number in range(self._node.get_num_geoms()):
            self._node.modify_geom(number).set_vertex_data(data)
        self._node.set_bounds(core.BoundingBox(core.Point3(*low), core.Point3(*high)))
        self._node.set_attrib(self._inputs.set_instance_count(len(records) // RECORD.size), PRIORITY)
        if not self._node.get_num_parents():
            self._parent.add_child(self._node)

    def hide(self) -> None:
        self._parent.remove_child(self._node)


def level_inputs(eye: Any, near: float, far: float, draw_distance: float) -> core.ShaderAttrib:
    inputs = core.ShaderAttrib.make().set_shader_input("eye", eye)
    return inputs.set_shader_input("level", core.Vec4(near, far, draw_distance, _BLEND))


class Batch:
    def __init__(self, layer: Layer, variant: int, mesh: core.GeomNode, near: float, far: float) -> None:
        self._placements, self._looks = layer.placements, layer.looks
        self.variant, self._mesh = variant, mesh
        self._inputs = level_inputs(layer.eye, near, far, layer.draw_distance)
        self._near, self._far = near * (1 - _BLEND), min(far, layer.draw_distance)
        self._slack = max(0.08 * min(self._far, 2 * near or self._far), 0.5)  # metres that the eye may move
        self._triangles = sum(geom.get_primitive(0).get_num_faces() for geom in mesh.get_geoms())
        self._tiles: dict[tuple[int, int], Tile] = {}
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
        xs, ys = [max(west, x - outer), min(east, x + outer)], [max(south, y - outer), min(north, y + outer)]
        by_tile: dict[tuple[int, int], list[memoryview]] = {}
        if self._triangles * sum(run[4] - run[3] for run in runs) > _HEAVY:
            xs, ys = ([low + (high - low) * third / 3 for third in range(4)] for low, high in (xs, ys))
            for key, records in _cut(runs, xs, ys):
                by_tile.setdefault(key, []).append(records)
        elif runs:
            by_tile[0, 0] = [block.records(start, end) for block, _, _, start, end in runs]
        for key in self._tiles.keys() - by_tile.keys():
            self._tiles[key].hide()
        wide, tall = group["variants"][self.variant]["reach"]
        across, along = wide + 1, wide + group["strip"] / 2
        for (column, row), records_by_run in by_tile.items():
            if (column, row) not in self._tiles:
                self._tiles[column, row] = Tile(self._mesh, self._looks, self._inputs)
            low = (xs[column] - across, ys[row] - along, bottom - tall)
            high = (xs[column + 1] + across, ys[row + 1] + along, top + tall)
            self._tiles[column, row].show(b"".join(records_by_run), low, high)


def _cut(runs: list[Run], xs: list[float], ys: list[float]) -> Iterator[tuple[tuple[int, int], memoryview]]:
    for block, key, middle, start, end in runs:
        row = (middle > ys[1]) + (middle > ys[2])
        for column in range(3):
            stop = block.first_at(key, xs[column + 1], start, end) if column < 2 else end
            if stop > start:
                yield (column, row), block.records(start, stop)
            start = stop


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

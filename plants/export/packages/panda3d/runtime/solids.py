"""Colliders, which exist only near those who could touch them, and rays."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from panda3d import core

from .batches import Layer
from .placements import Plant, pose

# A scenery's collider file has a box for each cell, and then each cell's triangles.
BOX, TRIANGLE, CELL_TRIANGLES = struct.Struct("<6f"), struct.Struct("<9f"), 32
_SLACK = 2.0  # metres that a body moves before the colliders round it are looked at again
_STRIDE = 8.0  # metres of a ray that are searched at a time


class Scenery:
    """The ground's collider, and that of all else that is not scattered."""

    def __init__(self, chunks: list[dict[str, Any]], read: Callable[[str], Any]) -> None:
        self._chunks, self._read = chunks, read
        self.top: float | None = max((chunk["box"][5] for chunk in chunks), default=None)
        self._loaded: dict[int, tuple[list[Any], bytes]] = {}

    def cells(self, is_wanted: Callable[[Sequence[float]], bool]) -> Iterator[tuple[int, int]]:
        """Those whose boxes, as the least x, y and z and then the greatest, are wanted."""
        for number, chunk in enumerate(self._chunks):
            if is_wanted(chunk["box"]):
                if number not in self._loaded:
                    data, size = self._read(chunk["file"]), chunk["cells"] * BOX.size
                    self._loaded[number] = list(BOX.iter_unpack(data[:size])), data[size:]
                yield from (
                    (number, cell) for cell, box in enumerate(self._loaded[number][0]) if is_wanted(box)
                )

    def collider(self, chunk: int, cell: int) -> core.CollisionNode:
        node, size = core.CollisionNode("scenery"), CELL_TRIANGLES * TRIANGLE.size
        node.from_collide_mask = core.CollideMask.all_off()
        for row in TRIANGLE.iter_unpack(self._loaded[chunk][1][cell * size : (cell + 1) * size]):
            corners = core.Point3(*row[:3]), core.Point3(*row[3:6]), core.Point3(*row[6:])
            if core.CollisionPolygon.verify_points(*corners):
                node.add_solid(core.CollisionPolygon(*corners))
        return node

    def hit(self, start: core.Point3, way: core.Vec3, reach: float) -> float | None:
        cells = self.cells(lambda box: _crosses(box, start, way, reach))
        return _first_hit([self.collider(*cell) for cell in cells], start, way, reach)


class Solids:
    def __init__(self, layers: list[Layer], scenery: Scenery, parent: core.PandaNode) -> None:
        self._layers = [layer for layer in layers if any(layer.colliders)]
        self._scenery, self.root = scenery, core.PandaNode("colliders")
        self.mask = core.CollisionNode.get_default_collide_mask()
        self._bodies: list[tuple[core.Point3, float, set[Any]]] = []  # each with the keys of its nodes
        self._nodes: dict[Any, core.PandaNode] = {}
        parent.add_child(self.root)

    def follow(self, bodies: list[tuple[core.Point3, float]]) -> None:
        """Each body is a place, and the distance round it that must be solid."""
        before, self._bodies = self._bodies, []
        for number, (place, radius) in enumerate(bodies):
            old = before[number] if number < len(before) else None
            is_good = old and old[1] == radius and (old[0] - place).length() < _SLACK
            self._bodies.append(
                old if old and is_good else (place, radius, set(self._made(place, radius + _SLACK)))
            )
        if len(before) != len(bodies) or any(a is not b for a, b in zip(before, self._bodies, strict=True)):
            for key in set(self._nodes).difference(*(keys for _, _, keys in self._bodies)):
                self.drop(key)

    def drop(self, key: Any) -> None:
        if key in self._nodes:
            self.root.remove_child(self._nodes.pop(key))

    def _made(self, place: core.Point3, radius: float) -> Iterator[Any]:
        x, y = float(place.x), float(place.y)

        def is_near(box: Sequence[float]) -> bool:
            return box[0] - radius < x < box[3] + radius and box[1] - radius < y < box[4] + radius

        for cell in self._scenery.cells(is_near):
            if cell not in self._nodes:
                self._add(cell, self._scenery.collider(*cell))
            yield cell
        for layer in self._layers:
            for record in layer.placements.around(x, y, radius + _widest(layer)):
                if shared := layer.colliders[record[9] >> 16]:
                    plant = layer.placements.plant(record)
                    if plant[:3] not in self._nodes:
                        node = shared.make_copy()  # which shares its polygons
                        node.set_transform(pose(record))
                        node.set_tag("node", plant.node)
                        node.set_python_tag("plant", plant)
                        self._add(plant[:3], node)
                    yield plant[:3]

    def _add(self, key: Any, node: core.CollisionNode) -> None:
        node.into_collide_mask = self.mask
        self._nodes[key] = node
        self.root.add_child(node)


def first_plant(
    layers: list[Layer], start: core.Point3, way: core.Vec3, reach: float
) -> tuple[Plant, float] | None:
    """The first whose finest mesh a ray meets, and how far along that is. `way` is of length 1."""
    found, tried = None, set()
    for layer in layers:
        group, (wide, tall) = layer.placements.group, (_widest(layer), _widest(layer, 1))
        box = [*(at - tall for at in group["low"]), *(at + tall for at in group["high"])]
        along, end = _span(box, start, way, min(reach, layer.draw_distance))
        spheres = [mesh.get_bounds() for mesh in layer.meshes]
        while along < min(end, reach):
            middle = start + way * (along + _STRIDE / 2)
            along += _STRIDE
            for record in layer.placements.around(middle.x, middle.y, _STRIDE / 2 * way.xy.length() + wide):
                number, root = record[9] >> 16, core.Point3(*record[1:4])
                if (root - start).cross(way).length() > tall or record in tried:
                    continue
                tried.add(record)
                inverse = pose(record).get_inverse().get_mat()
                near, far = inverse.xform_point(start), inverse.xform_point(start + way * reach)
                if spheres[number].contains(near, far):
                    hit = _first_hit(
                        [layer.meshes[number]], near, (far - near).normalized(), reach / record[8]
                    )
                    if hit is not None:
                        reach = hit * record[8]
                        found = layer.placements.plant(record), reach
    return found


def _widest(layer: Layer, axis: int = 0) -> float:
    return float(max(variant["reach"][axis] for variant in layer.placements.group["variants"]))


def _first_hit(nodes: list[core.PandaNode], start: core.Point3, way: core.Vec3, reach: float) -> float | None:
    scene, probe = core.NodePath("scene"), core.CollisionNode("ray")
    probe.add_solid(core.CollisionRay(start, way))
    probe.from_collide_mask, probe.into_collide_mask = core.CollideMask.all_on(), core.CollideMask.all_off()
    for node in nodes:
        scene.node().add_child(node)
    traverser, queue = core.CollisionTraverser(), core.CollisionHandlerQueue()
    traverser.add_collider(scene.attach_new_node(probe), queue)
    traverser.traverse(scene)
    hit = min(
        ((entry.get_surface_point(scene) - start).length() for entry in queue.entries), default=math.inf
    )
    return hit if hit <= reach else None


def _span(box: Sequence[float], start: core.Point3, way: core.Vec3, reach: float) -> tuple[float, float]:
    """How far along a ray it enters a box and leaves it. If it misses, the second is the less."""
    enters, leaves = 0.0, reach
    for axis in range(3):
        low, high = (
            (box[axis + side] + gap - start[axis]) / (way[axis] or 1e-12)
            for side, gap in ((0, -1e-3), (3, 1e-3))
        )
        enters, leaves = max(enters, min(low, high)), min(leaves, max(low, high))
    return enters, leaves


def _crosses(box: Sequence[float], start: core.Point3, way: core.Vec3, reach: float) -> bool:
    enters, leaves = _span(box, start, way, reach)
    return enters <= leaves

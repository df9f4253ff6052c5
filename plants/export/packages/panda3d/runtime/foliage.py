"""Draws a Sporeling package in Panda3D, and needs nothing else. CC0: copy it and change it freely.

import foliage
foliage.load("path/to/the/package").reparent_to(base.render)
"""

from __future__ import annotations

import builtins
import json
import os
import weakref
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from panda3d import core

from .batches import ANY_DISTANCE, Layer, Tile, box, level_inputs
from .looks import PRIORITY, Looks
from .placements import BLOCK_SIDE, RECORD, Placements, Plant
from .solids import Scenery, Solids, first_plant

FORMAT = 1
_BEFORE_DRAWING = 49  # ShowBase draws at sort 50
_EARLY_BATCHES = 4  # in a frame. Gathering these before they are due spreads the work evenly
_SOLID_ROUND_CAMERA = 20.0  # metres


class Hit(NamedTuple):
    plant: Plant
    point: core.Point3
    distance: float


class _Field:
    """All that a Foliage keeps. Its node owns this, and this holds no path to the node, so they are freed together."""

    def __init__(self, description: dict[str, Any], read: Callable[[str], Any]) -> None:
        self.node, self.wind = core.PandaNode("contents"), core.PTA_LVecBase2f.empty_array(1)
        self.node.set_attrib(core.ShaderAttrib.make().set_shader_input("wind", self.wind), PRIORITY)
        self.camera: core.NodePath | None = None
        self.is_linear = bool(core.ConfigVariableBool("framebuffer-srgb").value)
        self.bodies: list[tuple[core.NodePath, float]] = []
        self.looks = Looks(description, read, self.node)
        self.layers = [
            Layer(
                Placements(group, read), [read(variant["file"]) for variant in group["variants"]], self.looks
            )
            for group in description["groups"]
        ]
        always = level_inputs(core.Vec3(), 0, ANY_DISTANCE, ANY_DISTANCE)
        for chunk in description["scenery"]:
            record = RECORD.pack(0, *chunk["origin"], 0, 0, 0, 1, 1, 0)
            Tile(read(chunk["file"]), self.looks, always).show(record, box(*chunk["box"]))
        self.scenery = Scenery(description["colliders"], read)
        self.solids = Solids(self.layers, self.scenery, self.node)
        self.settled_at: core.Point3 | None = None
        self.looks.follow(core.RenderState.make_empty(), self.is_linear)

    def update(self) -> None:
        path = core.NodePath.any_path(self.node)
        camera = self.camera or getattr(getattr(builtins, "base", None), "cam", None)
        self.bodies = [body for body in self.bodies if not body[0].is_empty()]
        bodies = list(self.bodies)
        if camera and camera.get_top() == path.get_top():
            self.looks.follow(path.get_net_state(), self.is_linear)
            self._gather(camera.get_pos(path))
            bodies.append((camera, _SOLID_ROUND_CAMERA))
        self.solids.follow([(body.get_pos(path), radius) for body, radius in bodies])

    def _gather(self, eye: core.Point3) -> None:
        if self.settled_at is not None and eye == self.settled_at:
            return
        due = []
        for layer in self.layers:
            place = layer.seen_from(eye)
            due += [
                (stale, batch, place) for batch in layer.batches if (stale := batch.staleness(place)) > 0.6
            ]
            layer.placements.forget_beyond(eye.x, eye.y, layer.draw_distance + BLOCK_SIDE)
        due.sort(key=lambda each: -each[0])
        for number, (stale, batch, place) in enumerate(due):
            if stale > 1 or number < _EARLY_BATCHES:
                batch.gather(place)
        self.settled_at = eye


def _follow(field: weakref.ref[_Field], task: core.PythonTask) -> Any:
    if (alive := field()) is None:
        return task.DS_done
    alive.update()
    return task.DS_cont


class Foliage(core.NodePath):  # type: ignore[misc]
    """Plants and their ground, as a NodePath that follows the camera by itself. Made by `load`.

    All points and directions are in its own coordinates, which are measured from the project's `origin`.
    """

    def __init__(self, description: dict[str, Any], read: Callable[[str], Any]) -> None:
        super().__init__(core.ModelRoot("foliage"))
        self.origin: tuple[float, ...] = tuple(description["origin"])
        self.removed: list[Plant] = []  # so far, for a saved game
        self._field = _Field(description, read)
        self.node().add_child(self._field.node)
        self.node().set_python_tag("foliage", self._field)
        self.wind = (0.04, 0.02)
        task = core.PythonTask(partial(_follow, weakref.ref(self._field)), "foliage")
        task.sort = _BEFORE_DRAWING
        core.AsyncTaskManager.get_global_ptr().add(task)

    @property
    def wind(self) -> Sequence[float]:
        """The way that it blows. Its length is how far a tip sways for each metre of plant: 0.05 is a breeze."""
        return tuple(self._field.wind[0])

    @wind.setter
    def wind(self, wind: Sequence[float]) -> None:
        self._field.wind[0] = core.Vec2(*wind)

    def follow(self, camera: core.NodePath) -> None:
        """Choose levels of detail for this camera, in place of `base.cam`."""
        self._field.camera = camera

    def update(self) -> None:
        """Catch up with the camera and the bodies now. A task does this before each frame is drawn."""
        self._field.update()

    def keep_solid(self, body: core.NodePath, radius: float = 10.0) -> None:
        """Keep colliders within so many metres of a node, as there are round the camera. A radius of 0 ends that."""
        others = [each for each in self._field.bodies if each[0] != body]
        self._field.bodies = others + [(body, radius)] * (radius > 0)
        self.update()

    def set_collide_mask(self, mask: core.BitMask32) -> None:
        """The into-mask of every collider, now and later."""
        self._field.solids.mask = core.CollideMask(mask)
        for node in self._field.solids.root.children:
            node.into_collide_mask = self._field.solids.mask

    setCollideMask = set_collide_mask

    def ground_height(self, x: float, y: float) -> float | None:
        """That of the highest solid scenery at any place, or None if there is none."""
        down = core.Vec3(0, 0, -1)
        if (top := self._field.scenery.top) is None:
            return None
        hit = self._field.scenery.hit(core.Point3(x, y, top + 1), down, ANY_DISTANCE)
        return None if hit is None else top + 1 - hit

    def pick(
        self,
        start: Sequence[float],
        direction: Sequence[float],
        reach: float = 100.0,
        nodes: Collection[str] = (),
    ) -> Hit | None:
        """The first plant on a ray, unless solid scenery hides it. With `nodes`, only of those Seeds or Layers."""
        origin, way = core.Point3(*start), core.Vec3(*direction)
        if not way.normalize():
            raise ValueError("The ray's direction has no length.")
        ground = self._field.scenery.hit(origin, way, reach)
        found = first_plant(self._layers(nodes), origin, way, reach if ground is None else ground + 0.01)
        return found and Hit(found[0], origin + way * found[1], found[1])

    def plants_near(self, point: Sequence[float], radius: float, nodes: Collection[str] = ()) -> list[Plant]:
        """Those that are rooted within a distance of a place on the map."""
        tables = (layer.placements for layer in self._layers(nodes))
        return [
            table.plant(record) for table in tables for record in table.around(point[0], point[1], radius)
        ]

    def plant_of(self, entry: core.CollisionEntry) -> Plant | None:
        """The plant whose collider a traverser met, or None if it met something else."""
        plant: Plant | None = entry.get_into_node().get_python_tag("plant")
        return plant

    def remove_plant(self, plant: Sequence[Any]) -> bool:
        """Take a plant away, with its collider. False if it was not there. A Plant that was saved as a list will do."""
        own = Plant(*plant)
        for layer in self._field.layers:
            if (
                layer.placements.group["node"] == own.node
                and (variant := layer.placements.remove(own)) is not None
            ):
                self.removed.append(own)
                self._field.solids.drop(own[:3])
                for batch in layer.batches:
                    if batch.variant == variant:
                        batch.gather_again()
                return True
        return False

    def take_over_from(self, other: Foliage) -> None:
        """Go on with another's wind, camera, bodies, collide mask and removals, as after an edit of the level."""
        own, old = self._field, other._field
        self.wind, own.camera, own.bodies = other.wind, old.camera, list(old.bodies)
        self.set_collide_mask(old.solids.mask)
        for plant in other.removed:
            if not self.remove_plant(plant):
                self.removed.append(plant)  # since a later edit may bring it back
        self.update()

    def _layers(self, nodes: Collection[str]) -> list[Layer]:
        wanted = {nodes} if isinstance(nodes, str) else set(nodes)
        return [
            layer for layer in self._field.layers if not wanted or layer.placements.group["node"] in wanted
        ]


def load(folder: str | os.PathLike[str] | core.Filename | None = None) -> Foliage:
    """The package in a folder: by default, the one that this file is in. A Filename may be in a mounted multifile."""
    if not isinstance(folder, core.Filename):
        folder = core.Filename.from_os_specific(str(Path(folder or Path(__file__).parent).resolve()))
    read = partial(_read, core.Filename(folder))
    description = json.loads(read("foliage.json"))
    if description["format"] != FORMAT:
        raise ValueError(
            f"{folder} is from another version of Sporeling. Load it with the foliage.py that it came with."
        )
    return Foliage(description, read)


def _read(folder: core.Filename, name: str) -> Any:
    path, files = core.Filename(folder, name), core.VirtualFileSystem.get_global_ptr()
    if not files.exists(path):
        raise FileNotFoundError(
            f"{path.to_os_specific()} is missing. Is that folder a whole Sporeling package?"
        )
    if name.endswith(".txo.pz"):
        found = core.TexturePool.load_texture(path)
    elif name.endswith(".bam"):
        found = core.PandaNode.decode_from_bam_stream(files.read_file(path, True))
    else:
        return files.read_file(path, True)
    if found is None:
        raise OSError(f"{path.to_os_specific()} is damaged. Export the package again.")
    return found

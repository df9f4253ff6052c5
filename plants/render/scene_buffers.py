"""A scene as buffers for the shaders, of which any choice of plants can be shown."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from panda3d import core

from plants.encoding import panda_mesh
from plants.encoding.columns import grouped_triangles, wind_motion
from plants.geometry import pools, tables
from plants.geometry.combine import PlantIndex
from plants.geometry.material import Material
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.render.glow import glows
from plants.render.markers import marker_scene
from plants.render.material_textures import textures_of
from plants.render.scene_index import SceneIndex, wind_phases

# One placed copy: three rows of its matrix, then its plant's number and phase. Whatever is not instanced
# is drawn as a single copy that stays put, with the number and phase on its vertices.
_IN_PLACE = np.array([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0]], np.float32)
_ANYWHERE = core.BoundingBox((-1e30,) * 3, (1e30,) * 3)  # the renderer does its own culling


class SceneBuffers:
    """The buffers of meshes that it shares with the scene `before` it stay on the graphics card."""

    def __init__(self, index: SceneIndex, before: "SceneBuffers | None" = None) -> None:
        scene = index.scene
        self._geoms: dict[tuple[int, ...], _Geoms] = {}

        def geoms_of(mesh: Geometry, variants: int = 0) -> _Geoms:
            key = (*arrays_of(mesh), variants)
            self._geoms[key] = (before and before._geoms.get(key)) or _Geoms(mesh, variants)
            return self._geoms[key]

        self.root = core.NodePath("scene")
        self.scenery = self.root.attach_new_node("scenery")
        extra = marker_scene(scene.loose, index.radius)
        every = (*scene.materials, *extra.materials)
        self._textures = dict(zip(every, textures_of(every), strict=True))
        self._paths: dict[Material, list[core.NodePath]] = {}
        self._without_maps = {material for material, textures in self._textures.items() if not textures.maps}
        for mesh, materials in (
            (scene.fixed, scene.materials),
            (scene.backdrop, scene.materials),
            (extra.fixed, extra.materials),
        ):
            if len(mesh.faces):
                for number, geom in geoms_of(mesh).whole():
                    self._attach(self.scenery, materials[number]).node().add_geom(geom.make_copy())
        self._scene_index = index

        def attach(number: int) -> core.NodePath:
            return self._attach(self.root, scene.materials[number])

        self._pools = [
            _InstancedPlants(attach, pool, int(start), geoms_of(pool.prototypes, pool.variants))
            if pool.shared
            else _UniquePlants(attach, pool, int(start))
            for pool, start in zip(index.pools, index.starts, strict=False)
        ]
        self._shown: Array | None = None

    @property
    def has_bumps(self) -> bool:
        """Whether any of the maps at hand is a normal map."""
        return any(textures.maps and textures.maps.normal for textures in self._textures.values())

    def load_maps(self, glowing_only: bool, wanted: Callable[[], bool]) -> None:
        for material, paths in self._paths.items():
            if material in self._without_maps and (glows(material) or not glowing_only):
                self._textures[material].load_maps(wanted)
                for path in paths:
                    path.set_shader_inputs(**self._textures[material].inputs)
                self._without_maps.remove(material)

    def show(self, plants: Array, scenery: bool = True) -> None:
        """Show only these plants, with or without all that is not a plant."""
        (self.scenery.unstash if scenery else self.scenery.stash)()
        if self._shown is None or not np.array_equal(plants, self._shown):
            for pool, (_, rows) in zip(self._pools, self._scene_index.by_pool(plants), strict=True):
                pool.show(rows)
            self._shown = plants

    def show_changed(self, plants: Array, shifts: Array, sizes: Array, scenery: bool) -> None:
        """The same, but shared plants are moved by (n, 3) and scaled about their feet. One may come many times."""
        (self.scenery.unstash if scenery else self.scenery.stash)()
        self._shown, starts = None, self._scene_index.starts
        for pool, start, end in zip(self._pools, starts, starts[1:], strict=False):
            own = np.flatnonzero((plants >= start) & (plants < end))
            pool.show(plants[own] - start, shifts[own], sizes[own])

    def mirror_scenery(self, mirrors: list[tuple[Array, Array]]) -> None:
        """Show it again for each of these (3,) factors and (3,) offsets."""
        images = [np.append(np.column_stack([np.diag(by), to]), (0, 0)) for by, to in mirrors]
        self.scenery.set_two_sided(True, 1) if images else self.scenery.clear_two_sided()
        for path in self.scenery.children:
            set_copies(path, np.vstack([_IN_PLACE, *images]))

    def inputs(self, material: Material) -> dict[str, Any]:
        return self._textures[material].inputs

    def _attach(self, parent: core.NodePath, material: Material) -> core.NodePath:
        path = parent.attach_new_node(core.GeomNode(material.name))
        path.set_shader_inputs(**self._textures[material].inputs)
        path.set_two_sided(material.state.two_sided)
        self._paths.setdefault(material, []).append(path)
        return path


def arrays_of(mesh: Geometry) -> tuple[int, ...]:
    """Equal for meshes that differ at most in their table of materials, as long as both are alive."""
    return tuple(map(id, (*mesh.points.values(), *mesh.face_data.values(), mesh.faces.indices)))


class _Geoms:
    """A baked mesh's geoms, each with its material's number. They are made when first asked for."""

    def __init__(self, mesh: Geometry, variants: int) -> None:
        self._mesh, self._index = mesh, PlantIndex(mesh, variants) if variants else None
        self._made: dict[int, list[tuple[int, core.Geom]]] = {}

    def whole(self) -> list[tuple[int, core.Geom]]:
        return self.variant(-1)

    def variant(self, number: int) -> list[tuple[int, core.Geom]]:
        if number not in self._made:
            mesh = self._index.copies(np.array([number])) if self._index else self._mesh
            self._made[number] = geoms(mesh, min(number, 0))
        return self._made[number]


def geoms(mesh: Geometry, plant: int = 0) -> list[tuple[int, core.Geom]]:
    """One for each material, with its number. A `plant` of -1 marks scenery."""
    if not len(mesh.faces):
        return []
    data = _vertex_data(mesh, plant, 0)
    groups = grouped_triangles(mesh.triangles, mesh.face_materials)
    return [(number, _geom(data, triangles)) for number, triangles in groups]


def set_copies(path: core.NodePath, copies: Array) -> None:
    """Draw a node's one geom so many times, from (n, 14) rows like `_IN_PLACE`."""
    if len(copies):
        data = path.node().modify_geom(0).modify_vertex_data()
        data.modify_array_handle(1).copy_data_from(np.ascontiguousarray(copies, np.float32).reshape(-1))
        path.set_instance_count(len(copies))
    # A count of 0 would still draw one.
    (path.show if len(copies) else path.hide)()


class _UniquePlants:
    """Plants that are each their own: one buffer, from which the shown plants' triangles are picked."""

    def __init__(self, attach: Callable[[int], core.NodePath], pool: Pool, start: int) -> None:
        mesh = pools.placed(pool)
        self._data = _vertex_data(mesh, mesh.plants + start, wind_phases(pool)[mesh.plants])
        self._parts = []
        for number, triangles in grouped_triangles(mesh.triangles, mesh.face_materials):
            owners = mesh.plants[triangles[:, 0]]
            sizes = np.bincount(owners, minlength=tables.rows(pool.placements))
            ordered = np.take(triangles, np.argsort(owners, kind="stable"), axis=0)
            self._parts.append((attach(number), ordered, tables.offsets_of(sizes), sizes))

    def show(self, rows: Array, shifts: Array | None = None, sizes: Array | None = None) -> None:
        for path, triangles, starts, counts in self._parts:
            path.node().remove_all_geoms()
            if len(chosen := tables.runs(starts[rows], counts[rows])):
                path.node().add_geom(_geom(self._data, np.take(triangles, chosen, axis=0)))


class _InstancedPlants:
    """A pool of variants, each drawn by hardware instancing."""

    def __init__(self, attach: Callable[[int], core.NodePath], pool: Pool, start: int, made: _Geoms) -> None:
        table = pool.placements
        count = tables.rows(table)
        matrices = np.dstack([table["rotation"] * table["scale"][:, None, None], table["position"]])
        columns = [matrices.reshape(count, 12), np.arange(start, start + count), wind_phases(pool)]
        self._copies = np.column_stack(columns).astype(np.float32)
        self._variants = table["variant"]
        self._parts = []
        for variant in np.unique(self._variants).tolist():
            for number, geom in made.variant(variant):
                path = attach(number)
                path.node().add_geom(geom.make_copy())
                self._parts.append((variant, path))

    def show(self, rows: Array, shifts: Array | None = None, sizes: Array | None = None) -> None:
        variants, copies = self._variants[rows], self._copies[rows]
        if shifts is not None and sizes is not None:
            copies[:, [0, 1, 2, 4, 5, 6, 8, 9, 10]] *= sizes[:, None]
            copies[:, [3, 7, 11]] += shifts
            copies[shifts.any(axis=1), 12] = -1  # so that it is never the selected plant
        for variant, path in self._parts:
            set_copies(path, copies[variants == variant])


def _vertex_data(mesh: Geometry, plant: Array | int, phase: Array | float) -> core.GeomVertexData:
    rows = np.empty((len(mesh), 19), np.float32)
    points = mesh.points
    rows[:, 0:3], rows[:, 3:6], rows[:, 6:9] = mesh.positions, points["normal"], points["colour"]
    rows[:, 9:11], rows[:, 11], rows[:, 12], rows[:, 13] = points["uv"], plant, phase, points.get("wind", 0)
    rows[:, 14:] = 0
    if (motion := wind_motion(points)) is not None:
        rows[:, 15 : 15 + motion.shape[1]] = motion
    if "two_sided" in mesh.face_data:
        rows[mesh.triangles[mesh.face_data["two_sided"]], 14] = 1
    data = core.GeomVertexData("scene", _vertex_format(), core.Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(rows.reshape(-1))
    data.modify_array_handle(1).copy_data_from(_IN_PLACE.reshape(-1))
    return data


@lru_cache
def _vertex_format() -> core.GeomVertexFormat:
    result = core.GeomVertexFormat()
    vertex = {"vertex": 3, "direction": 3, "tint": 3, "coordinates": 2, "traits": 4, "wind_motion": 4}
    copy = {"copy_x": 4, "copy_y": 4, "copy_z": 4, "copy_plant": 2}
    for divisor, columns in enumerate((vertex, copy)):
        array = core.GeomVertexArrayFormat()
        array.set_divisor(divisor)
        for name, width in columns.items():
            contents = core.Geom.C_point if name == "vertex" else core.Geom.C_other
            array.add_column(name, width, core.Geom.NT_float32, contents)
        result.add_array(array)
    return core.GeomVertexFormat.register_format(result)


def _geom(data: core.GeomVertexData, triangles: Array) -> core.Geom:
    return panda_mesh.geom(data, triangles, _ANYWHERE)

"""Far plants as pictures that face the viewer.

They are to a level what dots are to a patch: a stand-in that is quick to make, in milliseconds for a species.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from panda3d import core

from plants.encoding import panda_mesh
from plants.geometry import vectors
from plants.geometry.combine import PlantIndex
from plants.geometry.material import Material
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.render.camera import axes
from plants.render.crowd import Crowd
from plants.render.device import Device, Target
from plants.render.programs import set_uniforms, shader
from plants.render.scene_buffers import arrays_of, geoms, set_copies
from plants.render.scene_index import SceneIndex

VIEWS = ((0, 0), (90, 4), (200, 32), (300, 70))  # the azimuth and elevation of each row of pictures
_COLUMNS = 4  # variants that are pictured; the rest borrow
_PIXELS, _TREE_PIXELS = 64, 256
_TREE_RADIUS = 2.5  # metres
_CORNERS = np.array([0, 1, 3, 0, 3, 2], np.uint32)

Inputs = Callable[[Material], dict[str, Any]]


@dataclass(frozen=True)
class _Portraits:
    """One species'."""

    mesh: Geometry
    materials: tuple[Material, ...]  # those that it uses
    spheres: Array  # (variants, 4) centres and radii
    columns: Array  # of each variant's pictures
    colours: core.Texture
    shapes: core.Texture


class Billboards:
    """A species is pictured when it is first far away, and again only when it has changed."""

    def __init__(self, device: Device) -> None:
        self.root = core.NodePath("billboards")
        self.root.set_two_sided(True)
        self._targets = {pixels: Target(device) for pixels in (_PIXELS, _TREE_PIXELS)}
        self._portraits: dict[tuple[int, ...], _Portraits] = {}
        self._looks: dict[
            int, Array
        ] = {}  # by pool: each plant's foot, its centre from there, radius and picture

    def follow(self, index: SceneIndex | None) -> None:
        """Forget what is not in this scene."""
        before, self._portraits = self._portraits, {}
        for pool in index.scene.pools if index else ():
            own = before.get(key := arrays_of(pool.prototypes))
            if index and own and own.materials == _used(pool.prototypes, index.scene.materials):
                self._portraits[key] = own
        self._looks = {}
        self.root.node().remove_all_children()

    def show(self, index: SceneIndex, crowd: Crowd, inputs: Inputs) -> None:
        """The crowd has its nearest first."""
        self.root.node().remove_all_children()
        for number, pool in enumerate(index.pools):
            start, end = index.starts[number : number + 2]
            if not len(own := np.flatnonzero((crowd.plants >= start) & (crowd.plants < end))):
                continue
            if (key := arrays_of(pool.prototypes)) not in self._portraits:
                self._portraits[key] = self._picture(pool, index.scene.materials, inputs)
            portraits = self._portraits[key]
            if number not in self._looks:
                self._looks[number] = _looks(pool, portraits)
            looks = self._looks[number][crowd.plants[own] - start]
            looks[:, 3:7] *= crowd.sizes[own, None]
            path = self.root.attach_new_node(
                _quads(looks[:, :3] + looks[:, 3:6] + crowd.shifts[own], looks[:, 6:])
            )
            path.set_bin("fixed", int(own[len(own) // 4]) - len(crowd) - 2)  # the nearer species first
            path.set_shader_inputs(colours=portraits.colours, shapes=portraits.shapes)

    def close(self) -> None:
        self.follow(None)
        for target in self._targets.values():
            target.close()

    def _picture(self, pool: Pool, materials: tuple[Material, ...], inputs: Inputs) -> _Portraits:
        shapes = pool.prototypes
        centres = np.mean(plant_bounds(shapes, pool.variants), axis=0)
        radii = np.full(pool.variants, 1e-6, np.float32)
        np.maximum.at(radii, shapes.plants, 1.04 * vectors.lengths(shapes.positions - centres[shapes.plants]))
        pictured = np.flatnonzero(np.bincount(shapes.plants[shapes.faces.firsts]))[:_COLUMNS]
        columns = np.arange(pool.variants) % len(pictured)
        columns[pictured] = np.arange(len(pictured))
        pixels = _TREE_PIXELS if radii.mean() > _TREE_RADIUS else _PIXELS
        target, by_plant = self._targets[pixels], PlantIndex(shapes, pool.variants)
        sitters = target.root.attach_new_node("sitters")
        for column, variant in enumerate(pictured):
            # Each view is a copy, turned to face up and scaled into its own square of side 2.
            copies = np.zeros((len(VIEWS), 14))
            for row, angles in enumerate(VIEWS):
                turn = axes(*angles) / radii[variant]
                middle = np.array([2 * column - 3, 2 * row - 3, 0]) - turn @ centres[variant]
                copies[row, :12] = np.column_stack([turn, middle]).reshape(-1)
            for number, geom in geoms(by_plant.copies(np.array([variant]))):
                path = sitters.attach_new_node(core.GeomNode("sitter"))
                path.node().add_geom(geom)
                path.set_shader_inputs(**inputs(materials[number]))
                path.set_two_sided(materials[number].state.two_sided)
                set_copies(path, copies)
        set_uniforms(target, to_clip=np.diag([0.25, 0.25, -0.9, 1]), wind=0, selection=(0, 0, 0, -2))
        textures = []
        for switch in ("COLOUR", "SHAPE"):
            sitters.set_shader(shader("plant", "portrait", switch))
            target.draw((4 * pixels, 4 * pixels), (0, 0, 0, 0))
            textures.append(_texture(target.pixels()))
        sitters.remove_node()
        return _Portraits(
            shapes, _used(shapes, materials), np.column_stack([centres, radii]), columns, *textures
        )


def _used(mesh: Geometry, materials: tuple[Material, ...]) -> tuple[Material, ...]:
    return tuple(materials[number] for number in np.flatnonzero(np.bincount(mesh.face_materials)))


def _looks(pool: Pool, portraits: _Portraits) -> Array:
    table, variants = pool.placements, pool.placements["variant"]
    spheres = portraits.spheres[variants] * table["scale"][:, None]
    # A picture does not turn with its plant, so only the height of its centre counts.
    spheres[:, :2] = 0
    sides = table["id"] % 4
    return np.column_stack([table["position"], spheres, portraits.columns[variants], sides]).astype(
        np.float32
    )


def _quads(centres: Array, looks: Array) -> core.GeomNode:
    """Four points each: software OpenGL is slow to instance so small a mesh."""
    corners = np.tile(np.arange(4, dtype=np.float32), len(centres))
    columns = {
        "vertex": centres.repeat(4, axis=0),
        "look": np.column_stack([looks.repeat(4, axis=0), corners]),
    }
    data = panda_mesh.vertex_data({name: column.astype(np.float32) for name, column in columns.items()})
    triangles = (4 * np.arange(len(centres), dtype=np.uint32)[:, None] + _CORNERS).reshape(-1, 3)
    node = core.GeomNode("billboards")
    node.add_geom(panda_mesh.geom(data, triangles, panda_mesh.bounding_box(centres[:1])))
    return node


def _texture(pixels: Array) -> core.Texture:
    texture = core.Texture("portraits")
    texture.setup_2d_texture(len(pixels), len(pixels), core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
    texture.set_ram_image(pixels[::-1].tobytes())
    texture.minfilter, texture.magfilter = (
        core.SamplerState.FT_linear_mipmap_nearest,
        core.SamplerState.FT_linear,
    )
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp
    return texture

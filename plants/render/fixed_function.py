"""Drawing with no GL at all: colours, glows and two lights, but no other maps, shadows, wind or instancing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from panda3d import core

from plants.encoding import panda_mesh
from plants.encoding.panda_mesh import collect_unused_states
from plants.geometry import pools, tables
from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.material import Material, Texture
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.render.device import Device, Target
from plants.render.figure import figure_scene
from plants.render.glow import glows
from plants.render.lighting import SKIES, Lighting
from plants.render.markers import marker_scene
from plants.render.rasteriser_textures import rasteriser_states
from plants.render.scene_index import SceneIndex
from plants.render.shot import Shot

_TRIANGLES = 2_000_000  # past this, the plants that look smallest are left out
_DRAFT_TRIANGLES = 100_000
_FLOOR = (0.36, 0.39, 0.29)  # sRGB


class FixedFunctionCanvas:
    drawn = None

    def __init__(self, device: Device) -> None:
        self._target = Target(device)

    def draft_pixels(self, index: SceneIndex, shot: Shot) -> int:
        return 2_000_000

    def draw(self, index: SceneIndex, shot: Shot, wanted: Callable[[], bool] = lambda: True) -> Array:
        scene, extra = index.scene, marker_scene(index.scene.loose, index.radius)
        most = _DRAFT_TRIANGLES if shot.sample is None else _TRIANGLES
        plants = shot.batches(index, shot.in_view(index), most)[0]
        meshes = [scene.fixed, scene.backdrop]
        for (pool, rows), start in zip(index.by_pool(plants), index.starts, strict=False):
            if len(rows):
                mesh = pools.placed(replace(pool, placements=tables.take(pool.placements, rows)))
                chosen = (rows + start == shot.selected)[mesh.plants, None]
                meshes.append(
                    mesh.with_points(
                        position=mesh.positions + chosen * np.array(shot.shift, np.float32),
                        colour=np.where(chosen, np.array([1, 0.6, 0.15], np.float32), mesh.points["colour"]),
                    )
                )
        content = core.NodePath("content")
        for group, source in ((meshes, scene), ([extra.fixed], extra)):
            states = rasteriser_states(source)
            for mesh in filter(len, group):
                content.attach_new_node(panda_mesh.geom_node("mesh", _light_vertices(mesh, shot), states))
        background = shot.lighting.background
        if shot.camera.walking:
            background = to_srgb(np.array(SKIES[shot.light].horizon)).tolist()
            if shot.figure is not None:
                figure = figure_scene()
                mesh = figure.fixed.with_points(
                    position=figure.fixed.positions + np.array(shot.figure, np.float32)
                )
                node = panda_mesh.geom_node("figure", _light_vertices(mesh, shot), rasteriser_states(figure))
                content.attach_new_node(node)
        if shot.wireframe:
            content.set_render_mode_wireframe()
        if shot.ground and index.floor is not None:
            content.attach_new_node(_floor_disc(index, shot.lighting))
        pixels = draw_unlit(self._target, content, shot.matrix(index), shot.size, background)
        if any(map(glows, scene.materials)) and not shot.wireframe:
            # The rasteriser can only multiply textures, so glows are a picture of their own, laid on as a screen.
            content = core.NodePath("glows")
            states = rasteriser_states(replace(scene, materials=tuple(map(_glow_alone, scene.materials))))
            for mesh in filter(len, meshes):
                white = mesh.with_points(colour=np.ones_like(mesh.points["colour"]))
                content.attach_new_node(panda_mesh.geom_node("mesh", white, states))
            if shot.ground and index.floor is not None:
                content.attach_new_node(_floor_disc(index, shot.lighting)).set_color((0, 0, 0, 1), 1)
            glow = draw_unlit(self._target, content, shot.matrix(index), shot.size, (0, 0, 0))
            pixels += ((255 - pixels).astype(np.uint16) * glow // 255).astype(np.uint8)
        return pixels

    def clear(self) -> None:
        collect_unused_states()

    def close(self) -> None:
        self._target.close()


def draw_unlit(
    target: Target, content: core.NodePath, matrix: Array, size: tuple[int, int], background: Sequence[float]
) -> Array:
    """(height, width, 4) BGRA bytes of unlit content, seen through a (4, 4) matrix to clip space."""
    lens = core.MatrixLens()
    lens.user_mat = core.LMatrix4f(*matrix.T.reshape(-1).tolist())
    target.camera.node().set_lens(lens)
    content.reparent_to(target.root)
    target.draw(size, (*background, 1))
    content.detach_node()
    collect_unused_states()
    pixels = target.pixels()
    pixels[..., 3] = 255
    return pixels


def _light_vertices(mesh: Geometry, shot: Shot) -> Geometry:
    """With the light worked into the vertex colours. A leaf is lit on the side that faces the viewer."""
    normal = mesh.points["normal"]
    behind = np.einsum("ij,ij->i", normal, shot.camera.eye - mesh.positions) < 0
    thin = np.zeros(len(mesh), bool)
    thin[mesh.triangles[mesh.face_data["two_sided"]]] = True
    normal = np.where((behind & thin)[:, None], -normal, normal)
    level = 0.3 + 0.1 * normal[:, 2] + 0.62 * np.maximum(normal @ shot.sun[2], 0)
    return mesh.with_points(colour=mesh.points["colour"] * level[:, None] * shot.lighting.exposure)


@lru_cache(maxsize=8)
def _glow_alone(material: Material) -> Material:
    """With its emission for a colour, and the same holes."""
    assert material.texture is not None
    pixels, image = material.texture.pixels.copy(), material.maps.emission if glows(material) else None
    colour = np.array([[material.emission]]) * 255 if image is None else image.pixels[..., :3]
    light = to_linear(colour / 255) * material.emission_strength
    colour = np.rint(255 * to_srgb(light / light.max(axis=2, keepdims=True).clip(1)))
    rows, columns = (
        np.arange(to) * old // to for to, old in zip(pixels.shape[:2], colour.shape, strict=False)
    )
    pixels[..., :3] = colour[rows[:, None], columns]
    return replace(
        material, texture=Texture(f"{material.texture.key} glow", pixels, sampler=material.texture.sampler)
    )


def _floor_disc(index: SceneIndex, lighting: Lighting, sides: int = 48) -> core.GeomNode:
    """A disc that fades into the background."""
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    ring = np.column_stack([np.cos(turn), np.sin(turn), np.zeros(sides)]) * index.radius
    centre = np.array([*(index.low + index.high)[:2] / 2, index.floor])
    positions = centre + np.concatenate([ring * 0, ring * 0.7, ring * 2.2])
    floor = (*to_srgb(to_linear(_FLOOR) * lighting.exposure), 1)
    colours = np.repeat([floor, floor, (*lighting.background, 1)], sides, axis=0)
    inner = np.arange(2 * sides)
    beside = inner - inner % sides + (inner + 1) % sides
    triangles = np.column_stack([inner, inner + sides, beside + sides, inner, beside + sides, beside])
    data = panda_mesh.vertex_data({"vertex": positions, "color": np.rint(colours * 255).astype(np.uint8)})
    node = core.GeomNode("floor")
    node.add_geom(panda_mesh.geom(data, triangles, panda_mesh.bounding_box(positions)))
    return node

"""What a card or an impostor's view shows: a plant's colour, normals, finish, glow and depth, from one side.

They are drawn by Panda's own rasteriser, so that an export does not depend on the graphics card.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from panda3d import core

from plants.encoding import panda_mesh
from plants.geometry import vectors
from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.hashing import digest
from plants.geometry.material import Material, Texture
from plants.geometry.model import Geometry
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array
from plants.render.device import Target, rasteriser_device
from plants.render.fixed_function import draw_unlit
from plants.render.rasteriser_textures import rasteriser_states
from plants.scene.back_faces import with_backs
from plants.scene.scene import Scene
from plants.scene.texels import bleed

_LEAST_COVER = 0.2  # what is seen through is solid on a card, unless it is fainter than this


@dataclass(frozen=True)
class Frame:
    """The box that a picture shows."""

    axes: Array  # (3, 3), with rows right, up and front
    centre: Array
    reach: Array  # (3,) from the centre to the box's sides, along each of `axes`

    @property
    def matrix(self) -> Array:
        """(4, 4), to clip space."""
        matrix = np.eye(4)
        matrix[:3, :3] = self.axes * (np.array([1, 1, -0.5]) / self.reach)[:, None]
        matrix[:3, 3] = -matrix[:3, :3] @ self.centre
        return matrix


@dataclass(frozen=True)
class CardPicture:
    """(n, n, channels) images from 0 to 1, top row first. Under the holes they have the nearest values."""

    colour: Array  # sRGB
    cover: Array  # (n, n)
    normals: Array  # unit, along the view's right, up and front
    finish: Array  # occlusion, roughness and translucency
    glow: Array | None  # sRGB, times `CardCamera.emission_strength`
    depth: Array  # (n, n), 0 at the back of the frame, and 1 at its front

    def mean(self, image: Array) -> Array:
        """Over what is seen."""
        return np.asarray(np.average(image, axis=(0, 1), weights=self.cover + 1e-9))


class CardCamera:
    """Pictures of one mesh after another, each from any number of sides. Only the drawing thread may use one."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._states: dict[str, list[core.RenderState]] = {}
        self._nodes: dict[str, core.NodePath] = {}
        self._mesh, self._low, self._size, self._is_blended = Geometry(), np.zeros(3), np.ones(3), False

    @cached_property
    def emission_strength(self) -> float:
        return max(m.emission_strength * m.glows for m in self._scene.materials)

    def aim(self, mesh: Geometry) -> None:
        """At a baked mesh with the scene's materials."""
        self._mesh, self._nodes = with_backs(mesh), {}
        self._low, self._size = mesh.positions.min(axis=0), np.ptp(mesh.positions, axis=0).clip(1e-9)
        used = (self._scene.materials[number] for number in np.unique(mesh.face_materials))
        self._is_blended = any(material.state.alpha_mode == "blend" for material in used)

    def silhouette(self, frame: Frame, pixels: int) -> Array:
        """(pixels, pixels) flags: where the mesh shows."""
        return np.asarray(self._draw("white", frame, pixels)[..., 1] >= 255 * _LEAST_COVER)

    def picture(self, frame: Frame, pixels: int) -> CardPicture:
        """Each of its pixels is the mean of four samples."""
        layers = ["colour", "normal", "finish", "position", *["glow"] * bool(self.emission_strength)]
        drawn = [self._draw(layer, frame, 2 * pixels) for layer in layers]
        if self._is_blended:
            # The rasteriser gives no alpha, but white on black is as bright as it is solid.
            alpha = self._draw("white", frame, 2 * pixels)[..., 1:2] / np.float32(255)
            solid = alpha[..., 0] >= _LEAST_COVER
            weights = solid[..., None] / alpha.clip(_LEAST_COVER)
            drawn = [(image * weights).clip(0, 255).astype(np.uint8) for image in drawn]
        else:  # no normal is black
            solid = drawn[1].view(np.uint32)[..., 0] & 0xFFFFFF > 0
        cover = _sums(solid.view(np.uint8)) / np.float32(4)
        # Bleeding the numbers of the pixels finds the nearest once for all the images.
        nearest = bleed(np.arange(pixels**2).reshape(pixels, pixels, 1), cover == 0)[..., 0]
        weights = 1 / (cover.take(nearest).clip(0.25)[..., None] * (4 * 255))
        colour, normals, finish, places, *glow = (
            _sums(image).reshape(-1, 4).take(nearest, axis=0)[..., 2::-1] * weights for image in drawn
        )
        front = frame.axes[2] / (2 * frame.reach[2])
        depth = places @ (self._size * front).astype(np.float32) + float((self._low - frame.centre) @ front)
        normals = vectors.unit((2 * normals - 1) @ frame.axes.T.astype(np.float32))
        return CardPicture(
            colour, cover, normals, finish, glow[0] if glow else None, (depth + 0.5).clip(0, 1)
        )

    def _draw(self, layer: str, frame: Frame, pixels: int) -> Array:
        """(pixels, pixels, 4) BGRA bytes, on black."""
        if layer not in self._nodes:
            self._nodes[layer] = self._node(layer)
        return draw_unlit(_target(), self._nodes[layer], frame.matrix, (pixels, pixels), (0, 0, 0))

    def _node(self, layer: str) -> core.NodePath:
        mesh, images = self._mesh, {"colour": None, "finish": _finish, "glow": self._scaled_glow}
        look = layer if layer in images else "white"
        if look not in self._states:
            self._states[look] = _states(self._scene, images.get(look, _white))
        colours = {
            "colour": mesh.points["colour"],
            "normal": to_linear(mesh.points["normal"] / 2 + 0.5),
            "position": to_linear((mesh.positions - self._low) / self._size),
        }.get(layer, np.ones_like(mesh.positions))
        return core.NodePath(
            panda_mesh.geom_node("plant", mesh.with_points(colour=colours), self._states[look])
        )

    def _scaled_glow(self, material: Material) -> Array:
        share = material.emission_strength / self.emission_strength
        levels = np.rint(to_srgb(to_linear(np.arange(256) / 255) * share).clip(0, 1) * 255).astype(np.uint8)
        return np.asarray(levels[material.emission_image.pixels])


def _white(_: Material) -> Array:
    return np.full((1, 1, 4), 255, np.uint8)


def _finish(material: Material) -> Array:
    if orm := material.maps.orm:
        return np.asarray(orm.pixels[..., [0, 1, 3, 3]])
    return np.rint([[[255, 255 * material.roughness, 255 * material.translucency, 255]]]).astype(np.uint8)


def _states(scene: Scene, image: Callable[[Material], Array] | None) -> list[core.RenderState]:
    """One-sided. With an `image`, each material shows that in place of its colour, with the same holes."""

    def painted(material: Material) -> Material:
        assert material.texture is not None
        texture = material.texture
        if image:
            pixels = image(material)
            if material.uses_alpha:
                pixels = resize_pixels(pixels, *texture.pixels.shape[:2])
                pixels = np.dstack([pixels[..., :3], texture.pixels[..., 3]])
            texture = Texture(digest(pixels), pixels, sampler=texture.sampler)
        return replace(material, texture=texture, state=replace(material.state, two_sided=False))

    states = rasteriser_states(replace(scene, materials=tuple(map(painted, scene.materials))))
    # Panda would draw them in the order of their addresses, which then decides between faces that are equally near.
    return [
        state if m.state.alpha_mode == "blend" else state.add_attrib(core.CullBinAttrib.make("background", n))
        for n, (m, state) in enumerate(zip(scene.materials, states, strict=True))
    ]


def _sums(image: Array) -> Array:
    """Of each square of four pixels, from bytes."""
    rows = np.add(image[::2], image[1::2], dtype=np.uint16)
    if rows.ndim == 2:
        return np.asarray(rows[:, ::2] + rows[:, 1::2])
    whole = rows.view(np.uint64)  # all four channels in one addition
    return np.asarray((whole[:, ::2] + whole[:, 1::2]).view(np.uint16))


@cache
def _target() -> Target:
    return Target(rasteriser_device())

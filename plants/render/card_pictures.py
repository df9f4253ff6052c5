"""What a card shows: a plant's colour, normals, finish and glow, seen squarely from one side.

They are drawn by Panda's own rasteriser, so that an export does not depend on the graphics card.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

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
from plants.scene.scene import Scene
from plants.scene.texels import bleed

_PIXELS = 112  # with the atlas's margins, 128
_DRAWN = 2 * _PIXELS
_LEAST_COVER = 0.2  # what is seen through is solid on a card, unless it is fainter than this


@dataclass(frozen=True)
class CardPicture:
    """(n, n, channels) images from 0 to 1, top row first. Under the holes they have the nearest values."""

    colour: Array  # sRGB
    cover: Array  # (n, n)
    normals: Array  # unit, along the view's right, up and front
    finish: Array  # occlusion, roughness and translucency
    glow: Array | None  # sRGB, times `CardCamera.emission_strength`
    depth: Array  # (n, n), 0 at the back of the plant's box, and 1 at its front

    def mean(self, image: Array) -> Array:
        """Over what is seen."""
        return np.asarray(np.average(image, axis=(0, 1), weights=self.cover + 1e-9))


class CardCamera:
    """Only the drawing thread may use one."""

    def __init__(self, scene: Scene) -> None:
        self.emission_strength = max(m.emission_strength * m.glows for m in scene.materials)
        self._colour = _states(scene, None)
        self._white = _states(scene, lambda _: np.full((1, 1, 4), 255, np.uint8))
        self._finish = _states(scene, _finish)
        self._glow = _states(scene, self._scaled_glow) if self.emission_strength else None

    def picture(self, mesh: Geometry, axes: Array, low: Array, size: Array) -> CardPicture:
        """Of a baked, one-sided mesh in the box at `low`. `axes` has rows right, up and front."""
        matrix = np.eye(4)
        matrix[:3, :3] = axes / (size / 2) * np.array([[1], [1], [-0.5]])
        matrix[:3, 3] = -matrix[:3, :3] @ (low + size / 2)

        def draw(states: list[core.RenderState], colours: Array, background: int = 0) -> Array:
            node = core.NodePath(panda_mesh.geom_node("plant", mesh.with_points(colour=colours), states))
            return draw_unlit(_target(), node, matrix, (_DRAWN, _DRAWN), (background,) * 3)[..., 2::-1]

        # The rasteriser gives no alpha: what changes with the background is a hole.
        dark, pale = (draw(self._colour, mesh.points["colour"], level) for level in (0, 1))
        alpha = 1 - (pale[..., 1].astype(np.float32) - dark[..., 1]) / 255
        solid = alpha >= _LEAST_COVER
        weights = solid / alpha.clip(_LEAST_COVER, 1) / 255
        cover = _halved(solid.astype(np.float32))
        # Bleeding the numbers of the pixels finds the nearest once for all the images.
        nearest = bleed(np.arange(_PIXELS**2).reshape(_PIXELS, _PIXELS, 1), cover == 0)[..., 0]

        def seen(image: Array) -> Array:
            values = _halved(image * weights[..., None]) / cover.clip(1e-6)[..., None]
            return np.asarray(values.reshape(-1, 3)[nearest].clip(0, 1), np.float32)

        white, depths = np.ones_like(mesh.positions), 0.5 + (mesh.positions - low - size / 2) / size @ axes[2]
        normals = seen(draw(self._white, to_linear(mesh.points["normal"] @ axes.T / 2 + 0.5)))
        depth = seen(draw(self._white, to_linear(depths[:, None] * white)))
        return CardPicture(
            seen(dark),
            cover,
            vectors.unit(2 * normals - 1),
            seen(draw(self._finish, white)),
            seen(draw(self._glow, white)) if self._glow else None,
            depth[..., 0],
        )

    def _scaled_glow(self, material: Material) -> Array:
        share = material.emission_strength / self.emission_strength
        levels = np.rint(to_srgb(to_linear(np.arange(256) / 255) * share).clip(0, 1) * 255).astype(np.uint8)
        return np.asarray(levels[material.emission_image.pixels])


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

    return rasteriser_states(replace(scene, materials=tuple(map(painted, scene.materials))))


def _halved(image: Array) -> Array:
    return np.asarray((image[::2, ::2] + image[::2, 1::2] + image[1::2, ::2] + image[1::2, 1::2]) / 4)


@cache
def _target() -> Target:
    return Target(rasteriser_device())

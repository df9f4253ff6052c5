"""A twig's colour and maps, as seen from +Y, where +Z is up and so -X is to the right."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from plants.geometry import vectors
from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.hashing import digest
from plants.geometry.material import CLAMPED, Maps, Material, RenderState, Texture
from plants.geometry.model import Geometry
from plants.geometry.rasterising import Fragments, doubled_areas, fill_triangles, highest, stroke_slivers
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array
from plants.geometry.tangents import with_tangents
from plants.scene.texels import baked_pixels, bleed

_THINNEST = 1.3  # pixels: a thinner stem would break up
_SHARPNESS = (
    1.7  # a leaf keeps detail this much finer than a pixel, or tufts of needles would melt into lumps
)
_FILTER = 3  # and is then enlarged this much, to be read without filtering
# Where a pixel looks for what shades it, down and across, on a card of so many pixels. Most shade falls from above.
_SHADOW_STEPS = ((-1, 0), (-2, 1), (-2, -1), (0, 1), (0, -1), (1, 0), (-4, 0), (-1, 3), (-1, -3), (3, 0))
_SHADOW_PIXELS = 256
_OWN_SLOPE = 0.5  # a neighbour that rises no more steeply than this is taken for the same leaf
_SHADOW = 0.65  # how much of its light a pixel loses under leaves on all sides
_SQUARE_ON = 0.35  # added to every normal's Y, so that no leaf is lit as if edge on
_LINEAR = to_linear(np.arange(256) / 255)
_LEVELS = 4095
_SRGB = np.rint(to_srgb(np.arange(_LEVELS + 1) / _LEVELS) * 255).astype(np.uint8)


def draw_twig(twig: Geometry, low: Array, high: Array, shape: tuple[int, int]) -> Material | None:
    """The picture of a box of x and z, or None if it is empty. The twig has triangles, and all else on its points."""
    size = shape[0] * shape[1]
    places = ((high - twig.positions[:, ::2]) / (high - low) * shape[::-1])[twig.triangles]
    uv, owners = twig.points["uv"][twig.triangles], twig.face_materials
    tiles = _Tiles(twig.materials, _footprints(places, uv, owners, len(twig.materials)))
    two_sided, solid = np.array([(m.state.two_sided, not m.uses_alpha) for m in twig.materials])[owners].T
    # With y running down the picture, a face towards the viewer has a negative area.
    seen = np.flatnonzero(two_sided | (doubled_areas(places) <= 0))
    stems = seen[solid[seen]]
    filled = fill_triangles(places[seen], *shape)
    lines, line_alphas = stroke_slivers(places[stems], *shape, _THINNEST)
    filled, lines = (
        filled._replace(triangle=seen[filled.triangle]),
        lines._replace(triangle=stems[lines.triangle]),
    )
    fragments = Fragments(*map(np.concatenate, zip(filled, lines, strict=True)))
    images = [
        _colour_tile(m, *footprint) for m, footprint in zip(twig.materials, tiles.footprints, strict=True)
    ]
    texels = tiles.read(images, owners.take(fragments.triangle), fragments.interpolate(uv))
    texels[len(filled.pixel) :, 3] = line_alphas * 255
    alpha = np.zeros(size, np.uint8)
    np.maximum.at(alpha, fragments.pixel, np.ascontiguousarray(texels[:, 3]))
    passed = np.flatnonzero(texels[:, 3] > 127)
    if not len(passed):
        return None
    fragments = fragments.take(passed)
    depths = fragments.interpolate(twig.positions[:, 1][twig.triangles])
    front = highest(fragments.pixel, depths, size)
    shown, texels = fragments.take(front), texels.take(passed.take(front), axis=0)
    light = _self_shading(shown.pixel, depths.take(front) * (shape[0] / (high - low)[1]), shape)
    colours = _LINEAR.take(texels[:, :3]) * shown.interpolate(twig.points["colour"][twig.triangles])
    pixels = np.zeros((size, 4), np.uint8)
    pixels[shown.pixel, :3], pixels[:, 3] = _encoded(colours * light[:, None]), alpha
    pixels = bleed(pixels.reshape(*shape, 4), (alpha < 128).reshape(shape))
    areas = np.bincount(owners.take(shown.triangle), minlength=len(twig.materials))
    plain = [(m.roughness, m.metalness, m.translucency) for m in twig.materials]
    roughness, metalness, translucency = np.average(plain, axis=0, weights=areas).round(3).tolist()
    glow = max(m.emission_strength * m.glows for m, area in zip(twig.materials, areas, strict=True) if area)
    key = digest(twig.materials, twig.positions, twig.points["normal"], uv, owners, pixels, shape)
    return Material(
        "twig",
        texture=Texture(key, pixels, "twig", CLAMPED, is_bled=True),
        state=RenderState(alpha_mode="mask"),
        roughness=roughness,
        metalness=metalness,
        translucency=translucency,
        emission_strength=glow,
        map_source=_TwigMaps(key, shape, glow, twig, tiles, shown, light),
    )


def _encoded(linear: Array) -> Array:
    return np.asarray(_SRGB.take((linear.clip(0, 1) * _LEVELS + 0.5).astype(np.intp)))


def _footprints(places: Array, uv: Array, owners: Array, count: int) -> list[tuple[int, int]]:
    """The rows and columns of the card's pixels that each material's image usually covers."""
    edges, steps = np.diff(places, axis=1), np.diff(uv, axis=1)
    slopes = steps[:, 0, :, None] * edges[:, 1, None] - steps[:, 1, :, None] * edges[:, 0, None]
    total = np.bincount(owners, np.abs(doubled_areas(places)), count)
    rows, columns = (
        np.ceil(total / np.bincount(owners, np.hypot(*slopes[:, axis].T), count).clip(1e-9)).clip(1, 4096)
        for axis in (1, 0)
    )
    return [(int(down), int(across)) for down, across in zip(rows, columns, strict=True)]


def _blurred(pixels: Array, rows: int, columns: int) -> Array:
    """Without detail that is much finer than so many pixels can show."""
    size = np.minimum(pixels.shape[:2], np.rint(np.multiply((rows, columns), _SHARPNESS))).astype(int)
    return resize_pixels(resize_pixels(pixels, *size), *np.minimum(size * _FILTER, pixels.shape[:2]))


@lru_cache(maxsize=64)
def _colour_tile(material: Material, rows: int, columns: int) -> Array:
    """Blurred, with as much of it opaque as before, or fine needles would fade away."""
    sharp = baked_pixels(material)
    if material.state.alpha_mode == "blend":
        sharp = np.dstack([sharp[..., :3], (sharp[..., 3] >= material.least_alpha) * np.uint8(255)])
    pixels, cover = _blurred(sharp, rows, columns).copy(), np.mean(sharp[..., 3] > 127)
    if 0 < cover < 1:
        cut = np.clip(np.quantile(pixels[..., 3], 1 - cover), 16, 128)
        pixels[..., 3] = (pixels[..., 3] * (128 / cut)).clip(0, 255)
    return pixels


@dataclass(frozen=True)
class _Tiles:
    materials: tuple[Material, ...]
    footprints: list[tuple[int, int]]

    def read(self, images: list[Array], owners: Array, uv: Array) -> Array:
        """(n, 4) uint8 texels at (n, 2) UVs, each from the image of its own material."""
        texels = np.zeros(len(owners), np.uint32)
        for number, (material, image) in enumerate(zip(self.materials, images, strict=True)):
            own = np.flatnonzero(owners == number)
            sampler = material.texture.sampler if material.texture and material.separate else CLAMPED
            rows, columns = sampler.texel_indices(uv.take(own, axis=0), *image.shape[:2])
            texels[own] = np.ascontiguousarray(image).view(np.uint32).take(rows * image.shape[1] + columns)
        return texels.view(np.uint8).reshape(-1, 4)


def _self_shading(pixel: Array, depths: Array, shape: tuple[int, int]) -> Array:
    """The share of light left to each pixel by what lies in front of its neighbours. Depths are in pixels."""
    steps = np.rint(np.multiply(_SHADOW_STEPS, max(max(shape) / _SHADOW_PIXELS, 1))).astype(int)
    margin = np.abs(steps).max()
    width = shape[1] + 2 * margin
    heights = np.full((shape[0] + 2 * margin) * width, -np.inf, np.float32)
    places = pixel + pixel // shape[1] * 2 * margin + margin * (width + 1)
    heights[places] = depths
    shade = np.zeros(len(pixel), np.float32)
    for down, across in steps.tolist():
        slopes = (heights.take(places + (down * width + across)) - depths) / (down**2 + across**2) ** 0.5
        shade += (slopes - _OWN_SLOPE).clip(0, 1)
    return 1 - shade * np.float32(_SHADOW / len(steps))


@dataclass(frozen=True)
class _TwigMaps:
    key: str
    shape: tuple[int, int]
    glow: float
    twig: Geometry = field(compare=False, repr=False)
    tiles: _Tiles = field(compare=False, repr=False)
    shown: Fragments = field(compare=False, repr=False)
    light: Array = field(compare=False, repr=False)

    def load(self) -> Maps:
        return self._maps

    @cached_property
    def _maps(self) -> Maps:
        materials, shown = self.twig.materials, self.shown
        owners = self.twig.face_materials.take(shown.triangle)
        uv = shown.interpolate(self.twig.points["uv"][self.twig.triangles])

        def read(textures: list[Texture | None], plain: list[tuple[float, ...]]) -> Array:
            images = [
                _blurred(texture.pixels, *footprint)
                if texture
                else np.rint(np.multiply([[value]], 255)).astype(np.uint8)
                for texture, value, footprint in zip(textures, plain, self.tiles.footprints, strict=True)
            ]
            return self.tiles.read(images, owners, uv) / np.float32(255)

        bumps = read([m.maps.normal for m in materials], [(0.5, 0.5, 1, 1)] * len(materials))
        orm = read(
            [m.maps.orm for m in materials],
            [(1, m.roughness, m.metalness, m.translucency) for m in materials],
        )
        orm[:, 0] *= self.light
        channels = {"normal": self._normals(bumps[:, :3] * 2 - 1) / 2 + 0.5, "orm": orm}
        if self.glow:
            colours = read([m.maps.emission for m in materials], [(*m.emission, 1) for m in materials])[:, :3]
            shares = np.array([m.emission_strength / self.glow for m in materials])
            channels["emission"] = to_srgb(to_linear(colours) * shares[owners, None])
        return Maps(**self._textures(channels))

    def _normals(self, bumps: Array) -> Array:
        """(n, 3) normals in the card's tangent space, from those in each leaf's."""
        twig = with_tangents(self.twig)
        normal, tangent = (
            self.shown.interpolate(twig.points[n][twig.triangles]) for n in ("normal", "tangent")
        )
        along = tangent[:, :3]
        bent = (
            along * bumps[:, :1]
            + np.cross(normal, along) * tangent[:, 3:] * bumps[:, 1:2]
            + normal * bumps[:, 2:]
        )
        x, y, z = (bent * np.where(normal[:, 1:2] < 0, -1, 1)).T
        return vectors.unit(np.column_stack([-x, z, y.clip(0) + _SQUARE_ON]))

    def _textures(self, channels: dict[str, Array]) -> dict[str, Texture]:
        """Images of (n, 3 or 4) values. A hole takes all four channels of the nearest pixel that shows."""
        numbers = np.full(self.shape[0] * self.shape[1], -1)
        numbers[self.shown.pixel] = np.arange(len(self.shown.pixel))
        grid = numbers.reshape(*self.shape, 1)
        nearest, textures = bleed(grid, grid[..., 0] < 0)[..., 0], {}
        for name, values in channels.items():
            texels = np.full((len(values), 4), 255, np.uint8)
            texels[:, : values.shape[1]] = values.clip(0, 1) * 255 + 0.5
            textures[name] = Texture(
                digest(self.key, name), texels.take(nearest, axis=0), f"twig_{name}", CLAMPED
            )
        return textures

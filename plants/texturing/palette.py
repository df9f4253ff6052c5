"""Pulling colours towards a few swatches, with their light and dark kept.

It works in Oklab (Ottosson, 2020), where lightness can be held while hue and chroma change.
"""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.colour import from_hex, from_oklab, tint_pixels, to_hex, to_linear, to_oklab, to_srgb
from plants.geometry.hashing import digest
from plants.geometry.material import PLAIN, Maps, MapSource, Material, Texture
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, without

# Hue decides which swatch a colour goes to, so lightness counts for little in the distance between them.
_AXES = np.array([0.25, 1, 1])
_SOFTNESS = (
    0.02  # in Oklab: colours about as near to two swatches take some of each, so gradients get no edge
)
_LUT_STEPS = 33
_GAMUT_STEPS = 8
_Colour: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True)
class Swatches:
    colours: tuple[str, ...]
    strength: float  # from 0 to 1

    def pull(self, srgb: ArrayLike) -> Array:
        """(n, 3) sRGB colours, that far towards the hue and saturation of the nearest swatches."""
        own = to_oklab(to_linear(srgb))
        swatches = to_oklab(to_linear([from_hex(colour) for colour in self.colours]))
        # Chroma falls with lightness in a shadow, so colours are compared, and set, by chroma for each lightness.
        tints = swatches[:, 1:] / np.maximum(swatches[:, :1], 0.05)
        wanted = own[:, None, :1] * tints
        gaps = np.dstack([own[:, None, 0] - swatches[:, 0], own[:, None, 1:] - wanted]) * _AXES
        distances = np.linalg.norm(gaps, axis=2)
        weights = np.exp((distances.min(axis=1, keepdims=True) - distances) / _SOFTNESS)
        target = (wanted * weights[:, :, None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
        return to_srgb(_within_gamut(own[:, :1], own[:, 1:] + (target - own[:, 1:]) * self.strength))


def _within_gamut(lightness: Array, chroma: Array) -> Array:
    """(n, 3) linear colours of just that lightness, with as much of that chroma as a screen can show."""
    low, high = np.zeros_like(lightness), np.full_like(lightness, 2.0)
    for _ in range(_GAMUT_STEPS):
        share = np.minimum((low + high) / 2, 1)
        colours = from_oklab(np.hstack([lightness, chroma * share]))
        fits = (np.abs(colours - 0.5) < 0.502).all(axis=1, keepdims=True)
        low, high = np.where(fits, share, low), np.where(fits, high, share)
    return from_oklab(np.hstack([lightness, chroma * low])).clip(0, 1)


@lru_cache(maxsize=4)
def _lookup_table(swatches: Swatches) -> Array:
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, _LUT_STEPS)] * 3, indexing="ij")
    return swatches.pull(np.column_stack([red.ravel(), green.ravel(), blue.ravel()])).astype(np.float32)


@lru_cache(maxsize=256)
def recolour_material(material: Material, swatches: Swatches) -> Material:
    """Its colour, and the light that it gives."""
    if material.emission_strength:
        glow = _GlowMaps(material.map_source, swatches)
        material = replace(material, emission=_pull_one(material.emission, swatches), map_source=glow)
    if material.texture is None:
        return replace(material, colour=_pull_one(material.colour, swatches))
    return replace(
        material, colour=(1, 1, 1), texture=_recolour_texture(material.texture, material.colour, swatches)
    )


def _pull_one(colour: _Colour, swatches: Swatches) -> _Colour:
    red, green, blue = swatches.pull([colour])[0].tolist()
    return red, green, blue


@lru_cache(maxsize=64)
def _recolour_texture(texture: Texture, tint: _Colour, swatches: Swatches, enlarged: int = 1) -> Texture:
    from PIL import Image, ImageFilter

    source = texture.enlarged(enlarged)
    pixels = tint_pixels(source.pixels, tint)
    image = Image.fromarray(pixels).filter(ImageFilter.Color3DLUT(_LUT_STEPS, _lookup_table(swatches)))
    repaint = texture.repaint and partial(_recolour_texture, texture, tint, swatches)
    return replace(source, key=digest(source.key, tint, swatches), pixels=np.asarray(image), repaint=repaint)


@dataclass(frozen=True)
class _GlowMaps:
    source: MapSource
    swatches: Swatches

    def load(self) -> Maps:
        maps = self.source.load()
        return replace(
            maps, emission=maps.emission and _recolour_texture(maps.emission, (1, 1, 1), self.swatches)
        )


def recolour(mesh: Geometry, swatches: Swatches) -> Geometry:
    """With its materials pulled, and its vertex colours too on faces that have no other colour."""
    if not (len(mesh.faces) and swatches.strength):
        return mesh
    materials = mesh.materials or (PLAIN,)
    result = replace(mesh, materials=tuple(recolour_material(material, swatches) for material in materials))
    is_white = np.array([not m.texture and min(m.colour) == 1 for m in materials])
    if not is_white.any() or (colours := mesh.at_corners("colour")) is None:
        return result
    rows, colours = is_white[mesh.face_materials][mesh.faces.owners], colours.copy()
    colours[rows] = to_linear(swatches.pull(to_srgb(colours[rows])))
    return replace(result, points=without(mesh.points, "colour")).with_corners(colour=colours)


@lru_cache(maxsize=8)
def swatches_in(picture: Texture, count: int) -> tuple[str, ...]:
    """A picture's main colours, by k-means. Fewer if it has no more, and none if it is all transparent."""
    from scipy.cluster.vq import kmeans2

    step = max(1, int(np.sqrt(picture.pixels[..., 0].size / 16_384)))
    pixels = picture.pixels[::step, ::step].reshape(-1, 4)
    samples = to_oklab(to_linear(pixels[pixels[:, 3] > 127, :3] / 255)) * _AXES
    if not len(samples):
        return ()
    # Each start is the sample that is farthest from those so far, so that a small accent gets a swatch.
    starts: list[Array] = []
    gaps = np.linalg.norm(samples - samples.mean(axis=0), axis=1)
    while len(starts) < count and (not starts or gaps.max() > _SOFTNESS):
        starts.append(samples[gaps.argmax()])
        away = np.linalg.norm(samples - starts[-1], axis=1)
        gaps = np.minimum(gaps, away) if len(starts) > 1 else away
    centres, _ = kmeans2(samples, np.array(starts), minit="matrix")
    return tuple(map(to_hex, to_srgb(from_oklab(centres / _AXES))))

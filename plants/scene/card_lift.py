"""Cards for a file that both ray tracers and rasterisers will draw.

Crossed cards hide the sky from each other far more than a plant's own faces do, and only a ray tracer sees that.
So their colour is lifted. The occlusion map, which ray tracers ignore, takes the lift back for all the others.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.material import Material
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array

_SHEEN = 0.021  # white, for each 1 of lift: the sky's reflection, which no colour can make up for
_PALE = 0.2  # the share of its card's lift that is taken back even from a texel that was too pale for any
_TAKEN_BACK = 1.4  # the power of the lift that occlusion divides by: over 1, as it does not dim the sun


@dataclass(frozen=True)
class CardMaterial(Material):
    # Each card's cell in the atlas, as top, left, height and width, and its lift in linear light.
    lifts: tuple[tuple[tuple[int, ...], float], ...] = ()


def brightened(pixels: Array, lift: float) -> tuple[Array, Array]:
    """(..., 4) uint8 sRGB pixels so many times as bright, and each one's lift: less near white, to keep its hue."""
    linear, brightest = to_linear(np.arange(256) / 255), pixels[..., :3].max(axis=-1)
    lifts = np.minimum(lift, 1 / linear.clip(1e-6))
    levels = np.rint(to_srgb(lifts * linear) / (np.arange(256) / 255).clip(1e-6) * 256).astype(np.uint32)
    result = pixels.copy()
    result[..., :3] = np.minimum(pixels[..., :3] * levels[brightest, None] + 128 >> 8, 255)
    return result, lifts[brightest]


@lru_cache(maxsize=2)
def lifted(material: Material) -> Material:
    """Any material but the cards' stays as it is, and so does theirs if its maps are left out."""
    if not isinstance(material, CardMaterial) or not (orm := material.maps.orm):
        return material
    assert material.texture is not None
    texture = material.texture
    pixels, shades = texture.pixels.copy(), np.full(texture.pixels.shape, 255, np.uint8)
    for (top, left, rows, columns), lift in material.lifts:
        cell = np.s_[top : top + rows, left : left + columns]
        pixels[cell], lifts = brightened(pixels[cell], lift)
        sheen = to_srgb(to_linear(np.arange(256) / 255) + _SHEEN * (lift - 1)).clip(0, 1)
        pixels[cell][..., :3] = np.rint(sheen * 255).astype(np.uint8)[pixels[cell][..., :3]]
        shades[cell][..., 0] = np.rint(255 * (lifts ** (1 - _PALE) * lift**_PALE) ** -_TAKEN_BACK)
    shades = resize_pixels(shades, *orm.pixels.shape[:2])
    finish = (orm.pixels.astype(np.uint16) * shades // 255).astype(np.uint8)
    return replace(
        material,
        texture=replace(texture, key=f"{texture.key} lifted", pixels=pixels),
        map_source=replace(material.maps, orm=replace(orm, key=f"{orm.key} lifted", pixels=finish)),
    )

"""A material's look worked into its pixels, so that every format and shader can show it."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from plants.geometry.colour import tint_pixels
from plants.geometry.material import Material, Texture
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array

SWATCH = 16  # pixels along a plain colour's image

# Bleeding a large image takes a second, and most edits bake the same textures again.
_bled: WeakKeyDictionary[Texture, dict[np.int16, Array]] = WeakKeyDictionary()


def baked_pixels(material: Material) -> Array:
    """(height, width, 4) uint8: the texture times the colour and the opacity. A mask is to be cut at a half."""
    pixels = material.texture.pixels if material.texture else np.full((SWATCH, SWATCH, 4), 255, np.uint8)
    if (
        material.texture
        and material.uses_alpha
        and not (material.texture.is_bled and material.least_alpha == 128)
    ):
        known, least = _bled.setdefault(material.texture, {}), material.least_alpha
        if least not in known:
            known[least] = bleed(pixels, pixels[..., 3] < least)
        pixels = known[least]
    pixels = tint_pixels(pixels, material.colour)
    alphas, lowest = _baked_alphas(material), pixels[..., 3].min()
    if (alphas != np.arange(256))[lowest:].any():
        pixels = np.dstack([pixels[..., :3], alphas[pixels[..., 3]]])
    return pixels


def shrink_texture(texture: Texture, longest: int) -> Texture:
    """With no side longer than so many pixels."""
    if (share := longest / max(texture.pixels.shape[:2])) >= 1:
        return texture
    rows, columns = (max(round(side * share), 1) for side in texture.pixels.shape[:2])
    return replace(
        texture, key=f"{texture.key} {longest}", pixels=resize_pixels(texture.pixels, rows, columns)
    )


def bleed(pixels: Array, holes: Array) -> Array:
    """(height, width, 3 or 4) pixels whose holes have the nearest other colour, and their own alpha.

    Filtering and mipmaps mix in what lies under the holes, which paint programs leave black or white.
    """
    if holes.all() or not holes.any():
        return pixels
    from scipy import ndimage

    rows, columns = ndimage.distance_transform_edt(holes, return_distances=False, return_indices=True)
    result = pixels.reshape(holes.size, -1).take(rows * holes.shape[1] + columns, axis=0)
    result[..., 3:] = pixels[..., 3:]
    return np.asarray(result)


def _baked_alphas(material: Material) -> Array:
    """(256,) uint8: what each alpha becomes."""
    if not material.uses_alpha:
        return np.full(256, 255, np.uint8)
    levels, cutoff = np.arange(256), material.state.cutoff
    alphas = levels * material.opacity
    if material.cutout:
        # A straight line through the cut-off, so that the edge between two texels stays where it was.
        alphas = 127.5 + (alphas - 255 * cutoff) / max(2 * min(cutoff, 1 - cutoff), 1e-3)
        alphas = np.where(levels >= material.least_alpha, alphas.clip(128, 255), alphas.clip(0, 127))
    return np.asarray(np.rint(alphas), np.uint8)

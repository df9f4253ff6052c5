"""Painting the ground: earth, with patches of moss, grass or sand over it."""

from functools import lru_cache

import numpy as np

from plants.geometry import hashing
from plants.geometry.colour import from_hex
from plants.geometry.material import Material, Texture
from plants.texturing.value_noise import fractal_noise

_SIDE = 1024  # pixels
_MARK = "soil "  # starts its textures' keys


def is_soil(material: Material) -> bool:
    """Whether a terrain painted it for itself."""
    return material.texture is not None and material.texture.key.startswith(_MARK)


@lru_cache(maxsize=2)
def material(colour: str, cover_colour: str, cover: float, patches: int, seed: int) -> Material:
    """`cover` is the share that the second colour takes, in about `patches` patches from side to side."""
    field = fractal_noise(seed, patches, 7, _SIDE)
    tone = fractal_noise(seed + 1, 2 * patches, 4, _SIDE)
    grain = fractal_noise(seed + 2, 160, 3, _SIDE)
    border = float(np.quantile(field[::8, ::8], 1 - cover))
    covered = (
        np.clip((field - border + grain * 0.14) * 2.2 + 0.5, 0, 1) if 0 < cover < 1 else np.float32(cover)
    )
    # Hollows between the crumbs are dark, and so is the earth in the shade of a patch's border.
    crumbs = np.minimum(np.abs(grain), 0.7) - 0.35
    light = 1 + 0.09 * tone + 0.03 * grain + 0.16 * crumbs - 0.4 * covered * (1 - covered)
    pixels = np.full((_SIDE, _SIDE, 4), 255, np.uint8)
    for channel, (under, over) in enumerate(zip(from_hex(colour), from_hex(cover_colour), strict=True)):
        # Lighter parts are also warmer, as they are in paint.
        shade = light + tone * (0.03, 0.01, -0.03)[channel]
        pixels[..., channel] = np.clip((under + (over - under) * covered) * shade * 255, 0, 255)
    key = _MARK + hashing.digest(colour, cover_colour, cover, patches, seed)
    return Material("ground", texture=Texture(key, pixels, "ground"), separate=True, roughness=1.0)

"""Which of a material's images go to which of Panda3D's texture stages, for .bam and .egg alike.

The fixed pipeline and the shader generator multiply sRGB values as they are, while simplepbr lights in linear
space. No one file suits both.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.material import Material, Texture

# A leaf's back, which casts its shadow, lies in its front, which would then shadow itself in stripes.
LEAF_DEPTH_OFFSET = -2


class Stage(NamedTuple):
    mode: str  # an egg's `envtype`, and a TextureStage's mode without its `M_`
    texture: Texture
    has_alpha: bool
    is_srgb: bool

    @property
    def format(self) -> str:
        """As an egg names it, and a Texture does after `F_`."""
        return (("rgb", "rgba"), ("srgb", "srgb_alpha"))[self.is_srgb][self.has_alpha]


def stages(material: Material, simplepbr: bool) -> dict[str, Stage]:
    """By role, colour first."""
    assert material.texture is not None
    maps, found = (
        material.maps,
        {"colour": Stage("modulate", material.texture, material.uses_alpha, simplepbr)},
    )
    if maps.normal:
        found["normal"] = Stage("normal", maps.normal, False, False)
    if maps.orm:
        # Alpha is always there, since a shader would read an image without it as wholly translucent.
        found["orm"] = Stage("selector", maps.orm, True, False)
    if material.glows and simplepbr:
        found["emission"] = Stage("emission", material.emission_image, False, True)
    elif material.glows:
        # An emission stage needs the Material's own emission, which lights all of an atlas without a shader.
        found["emission"] = Stage(
            "add", _times(material.emission_image, material.emission_strength), False, False
        )
    return found


def pbr_values(material: Material) -> tuple[float, float, float]:
    """The roughness, metalness and emission that simplepbr multiplies the stages by."""
    maps = material.maps
    plain = (1.0, float(not maps.orm_has_depth)) if maps.orm else (material.roughness, material.metalness)
    return (*plain, material.emission_strength * material.glows)


def _times(texture: Texture, strength: float) -> Texture:
    if strength == 1:
        return texture
    levels = np.rint(to_srgb(to_linear(np.arange(256) / 255) * strength).clip(0, 1) * 255).astype(np.uint8)
    pixels = np.dstack([levels[texture.pixels[..., :3]], texture.pixels[..., 3]])
    return replace(texture, key=f"{texture.key} times {strength}", pixels=pixels)

"""Cards for a file that both ray tracers and rasterisers will draw.

Crossed cards hide the sky from each other far more than a plant's own faces do, and only a ray tracer sees that.
So their colour is lifted. The occlusion map, which ray tracers ignore, takes the lift back for all the others.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.material import Material
from plants.scene.texels import resize_pixels

# Both were measured with scripts/engine_sheets.py, in Cycles and in Godot.
_LIFT = 1.55  # in linear light
_TAKEN_BACK = 1.7  # the power of the lift that occlusion divides by: over 1, as it does not dim the sun


@lru_cache(maxsize=2)
def lifted(material: Material) -> Material:
    """Any material but the cards' stays as it is, and so does theirs if its maps are left out."""
    if material.separate or material.name != "cards" or not (orm := material.maps.orm):
        return material
    assert material.texture is not None
    texture, linear = material.texture, to_linear(np.arange(256) / 255)
    # By a texel's brightest channel, so that one near white keeps its hue.
    lifts = np.minimum(_LIFT, 1 / linear.clip(1e-6))
    levels = np.rint(to_srgb(lifts[:, None] * linear).clip(0, 1) * 255).astype(np.uint8)
    pixels = texture.pixels.copy()
    pixels[..., :3] = levels[pixels[..., :3].max(axis=2, keepdims=True), pixels[..., :3]]
    brightest = resize_pixels(texture.pixels, *orm.pixels.shape[:2])[..., :3].max(axis=2)
    finish = orm.pixels.copy()
    finish[..., 0] = np.rint(finish[..., 0] * (lifts**-_TAKEN_BACK)[brightest])
    return replace(
        material,
        texture=replace(texture, key=f"{texture.key} lifted", pixels=pixels),
        map_source=replace(material.maps, orm=replace(orm, key=f"{orm.key} lifted", pixels=finish)),
    )

"""A material's images by role, packed as USD and each engine want them."""

from dataclasses import replace

import numpy as np

from plants.export.texture_files import COLOUR
from plants.geometry.material import Material, Texture
from plants.geometry.tables import Array


def usd_images(material: Material) -> dict[str, Texture]:
    """Normals have green up. `orm` is occlusion, roughness and metalness, with translucency in its alpha."""
    assert material.texture is not None
    maps, images = material.maps, {COLOUR: material.texture}
    if maps.normal:
        images["normal"] = maps.normal
    if maps.orm:
        pixels = maps.orm.pixels.copy()
        pixels[..., 2] *= not maps.orm_has_depth
        pixels[..., 3] = pixels[..., 3].clip(min=1)  # some programs repaint what lies under an alpha of zero
        images["orm"] = _repacked(maps.orm, "orm", pixels)
    if maps.emission and material.glows:
        images["emission"] = maps.emission
    return images


def unreal_images(material: Material) -> dict[str, Texture]:
    """The same, but that normals have green down."""
    images = usd_images(material)
    if normal := images.get("normal"):
        images["normal"] = _repacked(normal, "green down", normal.pixels ^ np.array([0, 255, 0, 0], np.uint8))
    return images


def unity_images(material: Material) -> dict[str, Texture]:
    """`mask` takes the place of `orm`: metalness, occlusion, translucency, and smoothness in its alpha."""
    images = usd_images(material)
    if orm := images.pop("orm", None):
        images["mask"] = _repacked(
            orm, "mask", orm.pixels[..., [2, 0, 3, 1]] ^ np.array([0, 0, 0, 255], np.uint8)
        )
    return images


def _repacked(texture: Texture, how: str, pixels: Array) -> Texture:
    return replace(texture, key=f"{texture.key} {how}", pixels=np.ascontiguousarray(pixels))

"""The materials of a glTF file."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from plants.geometry.colour import to_srgb
from plants.geometry.material import Material, RenderState, Texture
from plants.geometry.tables import Array
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.gltf_data import Gltf, inline_data
from plants.readers.images import has_holes


@dataclass(frozen=True)
class MappedMaterial:
    """A material, and how its texture is laid on."""

    material: Material
    uv_set: str = "TEXCOORD_0"
    placement: dict[str, Any] = field(default_factory=dict)  # KHR_texture_transform

    def uv(self, stored: Array) -> Array:
        """(n, 2) UVs with V up."""
        u, v = stored.T
        if self.placement:
            (left, top), angle = self.placement.get("offset", (0, 0)), self.placement.get("rotation", 0)
            u, v = (stored * np.array(self.placement.get("scale", (1, 1)), float)).T
            cos, sin = math.cos(angle), math.sin(angle)
            u, v = cos * u + sin * v + float(left), cos * v - sin * u + float(top)
        return np.column_stack([u, 1 - v]).astype(np.float32)


def read_material(gltf: Gltf, builder: ModelBuilder, index: Any) -> MappedMaterial:
    source = gltf.item("materials", index)
    pbr = source.get("pbrMetallicRoughness") or {}
    factor, slot = pbr.get("baseColorFactor"), pbr.get("baseColorTexture")
    if glossy := (source.get("extensions") or {}).get("KHR_materials_pbrSpecularGlossiness"):
        factor, slot = glossy.get("diffuseFactor", factor), glossy.get("diffuseTexture", slot)
    slot = slot or {}
    texture = _texture(gltf, builder, slot["index"]) if "index" in slot else None
    placement = (slot.get("extensions") or {}).get("KHR_texture_transform") or {}
    roughness = float(pbr.get("roughnessFactor", 1))
    material = Material(
        str(source.get("name") or f"material{index}"),
        clamp_colour(to_srgb(factor)) if factor else (1.0, 1.0, 1.0),
        texture,
        separate=texture is not None,
        state=RenderState(
            bool(source.get("doubleSided")),
            "mask" if source.get("alphaMode") in ("MASK", "BLEND") and has_holes(texture) else "opaque",
        ),
        roughness=roughness if 0 <= roughness <= 1 else 1.0,
    )
    return MappedMaterial(
        material, f"TEXCOORD_{placement.get('texCoord', slot.get('texCoord', 0))}", placement
    )


def _texture(gltf: Gltf, builder: ModelBuilder, index: Any) -> Texture | None:
    texture = gltf.item("textures", index)
    holders = [texture, *(texture.get("extensions") or {}).values()]
    number = next((holder["source"] for holder in holders if "source" in holder), None)
    if number is None:
        builder.warn(f"texture {index} has no image.")
        return None
    image = gltf.item("images", number)
    name = str(image.get("name") or f"image{number}")
    if "bufferView" in image:
        return builder.images.load_encoded(gltf.view(image["bufferView"]), name)
    uri = image.get("uri", "")
    if uri.startswith("data:"):
        return builder.images.load_encoded(inline_data(uri), name)
    return builder.images.load_named(uri or name)

"""The materials of a glTF file."""

from dataclasses import replace
from typing import Any

import numpy as np

from plants.base.errors import quoted
from plants.geometry.colour import to_srgb
from plants.geometry.material import AlphaMode, Material, RenderState, Sampler, Texture, Wrap
from plants.geometry.tables import Array
from plants.readers.alpha import with_alpha
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.gltf_data import Gltf, inline_data
from plants.readers.uv_mapping import MappedMaterial, UvTransform

_ALPHA_MODES: dict[str, AlphaMode] = {"MASK": "mask", "BLEND": "blend"}
_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729
# Where a texture may name an image besides its own `source`, the likeliest to be decoded first.
_IMAGE_EXTENSIONS = ("EXT_texture_webp", "MSFT_texture_dds", "KHR_texture_basisu", "EXT_texture_avif")


def read_material(gltf: Gltf, builder: ModelBuilder, index: Any, vertex_opacity: float) -> MappedMaterial:
    source = gltf.item("materials", index)
    pbr = source.get("pbrMetallicRoughness") or {}
    factor, slot = pbr.get("baseColorFactor"), pbr.get("baseColorTexture")
    roughness = float(pbr.get("roughnessFactor", 1))
    if glossy := (source.get("extensions") or {}).get("KHR_materials_pbrSpecularGlossiness"):
        if "diffuseFactor" in glossy or "diffuseTexture" in glossy:
            factor, slot = glossy.get("diffuseFactor"), glossy.get("diffuseTexture", slot)
        roughness = 1 - float(glossy.get("glossinessFactor", 1 - roughness))
    factor, slot = [*(factor or (1, 1, 1)), 1], slot or {}
    texture = _texture(gltf, builder, slot["index"]) if "index" in slot else None
    material = Material(
        str(source.get("name") or f"material{index}"),
        (1.0, 1.0, 1.0) if factor[:3] == [1, 1, 1] else clamp_colour(to_srgb(factor)),
        texture,
        separate=texture is not None,
        state=RenderState(two_sided=bool(source.get("doubleSided"))),
        roughness=roughness if 0 <= roughness <= 1 else 1.0,
    )
    mode = _alpha_mode(source)
    cutoff = float(source.get("alphaCutoff", 0.5)) if mode == "mask" else 0.5
    material = with_alpha(material, mode, float(factor[3]) * vertex_opacity, cutoff)
    placement = (slot.get("extensions") or {}).get("KHR_texture_transform") or {}
    transform = UvTransform(
        tuple(placement.get("scale", (1, 1))),
        -float(placement.get("rotation", 0)),  # since V runs down
        tuple(placement.get("offset", (0, 0))),
    )
    return MappedMaterial(
        material, f"TEXCOORD_{placement.get('texCoord', slot.get('texCoord', 0))}", transform
    )


def uses_alpha(gltf: Gltf, index: Any) -> bool:
    return _alpha_mode(gltf.item("materials", index)) != "opaque"


def uv_attribute(builder: ModelBuilder, surface: MappedMaterial, attributes: dict[str, Any]) -> str | None:
    """The attribute that holds the material's UVs."""
    found = next((name for name in (surface.uv_set, "TEXCOORD_0") if name in attributes), None)
    if surface.material.texture and found != surface.uv_set:
        builder.warn(
            f"the material {quoted(surface.material.name)} needs the UVs {quoted(surface.uv_set)}, which its "
            "mesh lacks. Export it again with its UVs."
        )
    return found


def upright_uv(surface: MappedMaterial, stored: Array) -> Array:
    """(n, 2) UVs with V up."""
    u, v = surface.transform.apply(stored).T
    return np.column_stack([u, 1 - v])


def _alpha_mode(source: dict[str, Any]) -> AlphaMode:
    return _ALPHA_MODES.get(source.get("alphaMode", ""), "opaque")


def _texture(gltf: Gltf, builder: ModelBuilder, index: Any) -> Texture | None:
    texture = gltf.item("textures", index)
    extensions = texture.get("extensions") or {}
    names = dict.fromkeys([*_IMAGE_EXTENSIONS, *extensions])
    holders = [texture, *(extensions[name] for name in names if name in extensions)]
    numbers = [holder["source"] for holder in holders if "source" in holder]
    if not numbers:
        builder.warn(f"texture {index} has no image.")
    image = next(filter(None, (_image(gltf, builder, number) for number in numbers)), None)
    if image is None or texture.get("sampler") is None:
        return image
    return replace(image, sampler=_sampler(gltf.item("samplers", texture["sampler"])))


def _sampler(source: dict[str, Any]) -> Sampler:
    wrap_u, wrap_v = (_WRAPS.get(source.get(key, 0), "repeat") for key in ("wrapS", "wrapT"))
    mipmaps = source.get("minFilter") not in (_NEAREST, _LINEAR)
    return Sampler(wrap_u, wrap_v, source.get("magFilter") == _NEAREST, mipmaps)


def _image(gltf: Gltf, builder: ModelBuilder, number: Any) -> Texture | None:
    image = gltf.item("images", number)
    name = str(image.get("name") or f"image{number}")
    if "bufferView" in image:
        return builder.images.load_encoded(gltf.view(image["bufferView"]), name)
    uri = image.get("uri", "")
    if uri.startswith("data:"):
        return builder.images.load_encoded(inline_data(uri), name)
    return builder.images.load_named(uri or name)

"""The materials of a glTF file."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from plants.base.errors import quoted
from plants.geometry.colour import to_srgb
from plants.geometry.material import AlphaMode, Material, RenderState, Sampler, Texture, Wrap
from plants.geometry.tables import Array
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.formats.gltf.compression import extension
from plants.readers.formats.gltf.data import Gltf, inline_data
from plants.readers.materials.alpha import with_alpha
from plants.readers.materials.images import Images
from plants.readers.materials.maps import Layer, with_glow, with_maps
from plants.readers.materials.uv_mapping import MappedMaterial, UvTransform

_ALPHA_MODES: dict[str, AlphaMode] = {"MASK": "mask", "BLEND": "blend"}
_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729
# Where a texture may name an image besides its own `source`, the likeliest to be decoded first.
_IMAGE_EXTENSIONS = ("EXT_texture_webp", "MSFT_texture_dds", "KHR_texture_basisu", "EXT_texture_avif")
_GLOSSY, _GLOSS_MAP = "KHR_materials_pbrSpecularGlossiness", "specularGlossinessTexture"
_V_UP = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])

_Slot: TypeAlias = tuple[
    Any, int, float, float
]  # a texture's JSON, and a `Layer`'s channel, factor and offset


def read_material(gltf: Gltf, builder: ModelBuilder, index: Any, vertex_opacity: float) -> MappedMaterial:
    source = gltf.item("materials", index)
    pbr = source.get("pbrMetallicRoughness") or {}
    factor, slot = pbr.get("baseColorFactor"), pbr.get("baseColorTexture")
    glossy = extension(source, _GLOSSY)
    if "diffuseFactor" in glossy or "diffuseTexture" in glossy:
        factor, slot = glossy.get("diffuseFactor"), glossy.get("diffuseTexture", slot)
    factor, slot = [*(factor or (1, 1, 1)), 1], slot or {}
    texture = _texture(gltf, builder, builder.images, slot["index"]) if "index" in slot else None
    material = Material(
        str(source.get("name") or f"material{index}"),
        (1.0, 1.0, 1.0) if factor[:3] == [1, 1, 1] else clamp_colour(to_srgb(factor)),
        texture,
        separate=texture is not None,
        state=RenderState(two_sided=bool(source.get("doubleSided"))),
    )
    mode = _alpha_mode(source)
    cutoff = float(source.get("alphaCutoff", 0.5)) if mode == "mask" else 0.5
    material = with_alpha(material, mode, float(factor[3]) * vertex_opacity, cutoff)
    material, slots = _with_finish(material, source)
    layers: dict[str, Layer] = {}
    for role, (own, channel, scale, offset) in slots.items():
        if own and "index" in own and (image := _texture(gltf, builder, builder.maps, own["index"])):
            slot = slot if texture or layers else own
            layers[role] = _placed(Layer(image, channel, scale, offset), own)
    leader = _placed(Layer(texture), slot) if texture else next(iter(layers.values()), None)
    return MappedMaterial(with_maps(material, layers, leader, builder.warn), *_placement(slot))


def _with_finish(material: Material, source: dict[str, Any]) -> tuple[Material, dict[str, _Slot]]:
    """The material with its plain values besides colour, and by role where its maps are."""
    pbr, glossy = source.get("pbrMetallicRoughness") or {}, extension(source, _GLOSSY)
    through = extension(source, "KHR_materials_diffuse_transmission")
    packed, normal = pbr.get("metallicRoughnessTexture"), source.get("normalTexture") or {}
    occlusion = source.get("occlusionTexture") or {}
    roughness, metalness = _share(pbr, "roughnessFactor", 1), _share(pbr, "metallicFactor", 1)
    shade, translucency = _share(occlusion, "strength", 1), _share(through, "diffuseTransmissionFactor", 0)
    slots: dict[str, _Slot] = {
        "normal": (normal, 1, float(normal.get("scale", 1)), 0),
        "roughness": (packed, 1, roughness, 0),
        "metalness": (packed, 2, metalness, 0),
        "emission": (source.get("emissiveTexture"), 1, 1, 0),
        "translucency": (through.get("diffuseTransmissionTexture"), 3, translucency, 0),
        "occlusion": (occlusion, 0, shade, 1 - shade),
    }
    if glossy:
        gloss = _share(glossy, "glossinessFactor", 1 if _GLOSS_MAP in glossy else 1 - roughness)
        roughness, slots["roughness"] = 1 - gloss, (glossy.get(_GLOSS_MAP), 3, -gloss, 1)
        del slots["metalness"]
    # Wholly rough metal is what glTF makes of a material that says nothing, and no artist means it.
    if glossy or packed or "metallicFactor" not in pbr or (metalness, roughness) == (1, 1):
        metalness = 0.0
    material = replace(material, roughness=roughness, metalness=metalness, translucency=translucency)
    strength = float(extension(source, "KHR_materials_emissive_strength").get("emissiveStrength", 1))
    return with_glow(material, source.get("emissiveFactor") or [0], strength), slots


def _share(holder: dict[str, Any], key: str, default: float) -> float:
    value = float(holder.get(key, default))
    return value if 0 <= value <= 1 else float(default)


def _placement(slot: dict[str, Any]) -> tuple[str, UvTransform]:
    stated = extension(slot, "KHR_texture_transform")
    transform = UvTransform(
        tuple(stated.get("scale", (1, 1))),
        -float(stated.get("rotation", 0)),  # since V runs down
        tuple(stated.get("offset", (0, 0))),
    )
    return f"TEXCOORD_{stated.get('texCoord', slot.get('texCoord', 0))}", transform


def _placed(layer: Layer, slot: dict[str, Any]) -> Layer:
    uv_set, transform = _placement(slot)
    return layer.placed(uv_set, _V_UP @ transform.matrix @ _V_UP)


def uses_alpha(gltf: Gltf, index: Any) -> bool:
    return _alpha_mode(gltf.item("materials", index)) != "opaque"


def uv_attribute(builder: ModelBuilder, surface: MappedMaterial, attributes: dict[str, Any]) -> str | None:
    """The attribute that holds the material's UVs."""
    found = next((name for name in (surface.uv_set, "TEXCOORD_0") if name in attributes), None)
    if surface.material.separate and found != surface.uv_set:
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


def _texture(gltf: Gltf, builder: ModelBuilder, images: Images, index: Any) -> Texture | None:
    texture = gltf.item("textures", index)
    extensions = texture.get("extensions") or {}
    names = dict.fromkeys([*_IMAGE_EXTENSIONS, *extensions])
    holders = [texture, *(extensions[name] for name in names if name in extensions)]
    numbers = [holder["source"] for holder in holders if "source" in holder]
    if not numbers:
        builder.warn(f"texture {index} has no image.")
    image = next(filter(None, (_image(gltf, images, number) for number in numbers)), None)
    if image is None or texture.get("sampler") is None:
        return image
    return replace(image, sampler=_sampler(gltf.item("samplers", texture["sampler"])))


def _sampler(source: dict[str, Any]) -> Sampler:
    wrap_u, wrap_v = (_WRAPS.get(source.get(key, 0), "repeat") for key in ("wrapS", "wrapT"))
    mipmaps = source.get("minFilter") not in (_NEAREST, _LINEAR)
    return Sampler(wrap_u, wrap_v, source.get("magFilter") == _NEAREST, mipmaps)


def _image(gltf: Gltf, images: Images, number: Any) -> Texture | None:
    image = gltf.item("images", number)
    name = str(image.get("name") or f"image{number}")
    if "bufferView" in image:
        return images.load_encoded(gltf.view(image["bufferView"]), name)
    uri = image.get("uri", "")
    if uri.startswith("data:"):
        return images.load_encoded(inline_data(uri), name)
    return images.load_named(uri or name)

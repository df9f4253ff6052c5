"""The materials of an FBX file, through ufbx. Runs in a process of its own."""

import math
from dataclasses import replace
from typing import Any

import ufbx

from plants.geometry.colour import to_srgb
from plants.geometry.material import PLAIN, Material, Sampler, Texture, Wrap
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.formats.fbx.elements import keep_alive
from plants.readers.materials.alpha import with_implied_alpha
from plants.readers.materials.images import Images
from plants.readers.materials.maps import Layer, with_glow, with_maps
from plants.readers.materials.uv_mapping import MappedMaterial, UvTransform
from plants.readers.sidecars import base_name


def read_material(builder: ModelBuilder, source: Any, from_blender: bool) -> MappedMaterial:
    base, fbx = source.pbr.base_color, source.fbx
    painted, painted_file = _first_texture(builder, builder.images, base, fbx.diffuse_color)
    mask, mask_file = _first_texture(
        builder, builder.images, source.pbr.opacity, fbx.transparency_color, fbx.transparency_factor
    )
    colour = clamp_colour(to_srgb(base.value_vec4)) if base.has_value else PLAIN.colour
    material = Material(
        source.name or "material",
        (1.0, 1.0, 1.0) if painted else colour,
        painted,
        # Other programs write a shininess that would make everything a mirror.
        roughness=clamp_colour([source.pbr.roughness.value_vec4.x] * 3)[0]
        if from_blender
        else PLAIN.roughness,
    )
    material = with_implied_alpha(builder, material, mask, 1.0 if mask else _opacity(source))
    return _with_maps(builder, material, source, painted_file or mask_file, from_blender)


def _with_maps(
    builder: ModelBuilder, material: Material, source: Any, painted_file: Any, from_blender: bool
) -> MappedMaterial:
    pbr, fbx = source.pbr, source.fbx
    slots = {
        "normal": (pbr.normal_map, fbx.normal_map, fbx.bump),
        "roughness": (pbr.roughness, pbr.glossiness),
        "metalness": (pbr.metalness,),
        "emission": (pbr.emission_color, fbx.emission_color),
        "occlusion": (pbr.ambient_occlusion,),
    }
    found = {role: _first_texture(builder, builder.maps, *own) for role, own in slots.items()}

    def layer(image: Texture | None, file: Any) -> Layer | None:
        if image is None:
            return None
        # The first UV set goes by its name, by "default" or by none.
        is_named = {file.uv_set, leader.uv_set}.isdisjoint(("", "default"))
        matrix = _uv_transform(file.uv_transform, from_blender).matrix
        return Layer(image).placed((file if is_named else leader).uv_set, matrix)

    leader: Any = painted_file or next((file for image, file in found.values() if image), None)
    layers = {role: layer(*own) for role, own in found.items()}
    if (rough := layers["roughness"]) and _is_gloss(source, rough.texture, from_blender):
        layers["roughness"] = replace(rough, factor=-1, offset=1)
    if from_blender and (normal := layers["normal"]) and fbx.bump_factor.has_value:
        layers["normal"] = replace(normal, factor=fbx.bump_factor.value_vec4.x or 1)
    # ufbx reads Blender's reflection factor as metalness, and 1 is that factor's default.
    if pbr.metalness.has_value and (metalness := pbr.metalness.value_vec4.x) < 1:
        material = replace(material, metalness=max(metalness, 0.0))
    strength = pbr.emission_factor.value_vec4.x if pbr.emission_factor.has_value else 1.0
    material = with_glow(material, [1] if layers["emission"] else pbr.emission_color.value_vec4, strength)
    if leader is None:
        return MappedMaterial(material)
    first = layer(material.texture, leader) or next(filter(None, layers.values()), None)
    material = with_maps(material, layers, first, builder.warn)
    return MappedMaterial(material, leader.uv_set, _uv_transform(leader.uv_transform, from_blender))


def _is_gloss(source: Any, image: Texture, from_blender: bool) -> bool:
    """Whether the map that ufbx gives as roughness is white where the surface shines."""
    shininess = keep_alive(source.fbx.specular_exponent.texture) or keep_alive(source.pbr.glossiness.texture)
    return shininess is not None and not from_blender and "rough" not in image.name.lower()


def _opacity(source: Any) -> float:
    if source.pbr.opacity.has_value:
        return float(source.pbr.opacity.value_vec4.x)
    if stated := [entry.value_vec4.x for entry in source.props.props if entry.name == "Opacity"]:
        return float(stated[0])
    # Maya keeps transparency in the colour, with a factor of 1, and 3ds Max the other way round.
    colour, factor = source.fbx.transparency_color.value_vec4, source.fbx.transparency_factor.value_vec4
    return float(1 - factor.x * (colour.x + colour.y + colour.z) / 3)


def _uv_transform(stored: Any, from_blender: bool) -> UvTransform:
    scale, offset = tuple(stored.scale)[:2], tuple(stored.translation)[:2]
    angle = 2 * math.atan2(stored.rotation.z, stored.rotation.w)
    if from_blender:  # it writes the inverse of the repeats, and radians where degrees belong
        scale, angle = tuple(1 / (side or 1) for side in scale), -math.degrees(angle)
    return UvTransform(scale, angle, offset)


def _first_texture(builder: ModelBuilder, images: Images, *slots: Any) -> tuple[Texture | None, Any]:
    """The first image that these slots have, and the file's own record of it."""
    for slot in slots:
        texture = keep_alive(slot.texture)
        if texture is not None and len(texture.file_textures):
            file = keep_alive(texture.file_textures[0])
            if image := _image(builder, images, file):
                return replace(image, sampler=Sampler(_wrap(file.wrap_u), _wrap(file.wrap_v))), file
    return None, None


def _wrap(mode: Any) -> Wrap:
    return "clamp" if mode == ufbx.WrapMode.CLAMP else "repeat"


def _image(builder: ModelBuilder, images: Images, file: Any) -> Texture | None:
    names = [name for name in (file.relative_filename, file.absolute_filename, file.filename) if name]
    if file.content:
        return images.load_encoded(file.content, base_name(names[0]) if names else file.name)
    return images.load_named(next(filter(builder.files.find, names), names[0])) if names else None

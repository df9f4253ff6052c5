"""A material as FBX's Phong surface, which is the one kind that every program reads."""

from collections.abc import Collection

from plants.encoding.fbx.meshes import FIRST_UV
from plants.encoding.fbx.records import Record, entry, fields, properties
from plants.geometry.colour import to_linear
from plants.geometry.material import Material, Sampler

# The property that each image drives, by its role. Phong has no roughness or metalness: those two are Blender's custom.
SLOTS = {
    "colour": "DiffuseColor",
    "opacity": "TransparentColor",
    "normal": "NormalMap",
    "roughness": "ShininessExponent",
    "metalness": "ReflectionFactor",
    "emission": "EmissiveColor",
}


def material_records(material: Material, roles: Collection[str]) -> list[Record]:
    """`roles` are those that it has images for."""
    shine = (10 * (1 - float(material.roughness))) ** 2
    glow = to_linear((1, 1, 1) if "emission" in roles else material.emission) * material.glows
    colours = {
        "DiffuseColor": to_linear(material.colour).tolist(),
        "EmissiveColor": glow.tolist(),
        "AmbientColor": (0, 0, 0),
        "SpecularColor": (0.2, 0.2, 0.2),
        "TransparentColor": (0, 0, 0),
    }
    numbers = {
        "DiffuseFactor": 1,
        "EmissiveFactor": material.emission_strength * material.glows,
        "SpecularFactor": 0.125,
        "ShininessExponent": shine,
        "ReflectionFactor": 0 if material.maps.orm else material.metalness,
        "TransparencyFactor": 0,
        "BumpFactor": 1,
    }
    entries = properties(
        *(entry(name, "Color", *map(float, colour), flags="A") for name, colour in colours.items()),
        *(entry(name, "Number", float(number), flags="A") for name, number in numbers.items()),
        entry("NormalMap", "Vector3D", 0.0, 0.0, 0.0),
        entry("Shininess", "double", shine),
        entry("Opacity", "double", 1.0),
    )
    return [*fields(Version=102, ShadingModel="Phong", MultiLayer=0), entries]


def video_records(path: str) -> list[Record]:
    entries = properties(entry("Path", "KString", path))
    return [*fields(Type="Clip"), entries, *fields(UseMipMap=0, Filename=path, RelativeFilename=path)]


def texture_records(name: str, path: str, sampler: Sampler) -> list[Record]:
    entries = properties(
        entry("UVSet", "KString", FIRST_UV),
        entry("WrapModeU", "enum", int(sampler.wrap_u == "clamp")),
        entry("WrapModeV", "enum", int(sampler.wrap_v == "clamp")),
        entry("UseMaterial", "bool", 1),
    )
    return [
        *fields(Type="TextureVideoClip", Version=202, TextureName=f"{name}\0\1Texture"),
        entries,
        *fields(Media=f"{name}\0\1Video", FileName=path, RelativeFilename=path),
    ]

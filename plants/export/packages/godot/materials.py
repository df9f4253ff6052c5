"""ShaderMaterials, with the shaders and textures that they need."""

import re
from importlib import resources
from typing import Any

from plants.export import names
from plants.export.ground_detail import GroundDetail
from plants.export.package import Package
from plants.export.packages.godot.resources import Link, Numbers, Resource, resource_text
from plants.geometry.material import Material, Texture

# Compressed for the graphics card, with mipmaps. Godot would do that only once its editor had shown the texture in
# 3D, and would repaint what lies under a low alpha, which in an ORM map is translucency.
_IMPORT = """[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode={mode}
compress/normal_map={normal}
mipmaps/generate=true
roughness/mode=1
process/fix_alpha_border=false
detect_3d/compress_to=0
"""
_LOSSLESS, _COMPRESSED = 0, 2


def shipped(name: str) -> str:
    return (resources.files(__package__) / "files" / name).read_text(encoding="utf-8")


def _standalone(name: str) -> str:
    """One of the shaders that are there to be copied for a .glb."""
    return (resources.files("plants.export") / "shaders" / name).read_text(encoding="utf-8")


class Materials:
    """Writes each the first time that it is asked for."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._names = names.distinct(material.name for material in package.materials)
        self._written: set[str] = set()

    def link(self, number: int) -> Link:
        path = f"materials/{self._names[number]}.tres"
        if path not in self._written:
            self._write(path, resource_text(path, self._resource(number)))
        return Link("Material", path)

    def _resource(self, number: int) -> Resource:
        material, name = self._package.materials[number], self._names[number]
        maps, detail = material.maps, self._package.ground_detail
        images = {
            "atlas": (material.texture, name),
            "normal_map": (maps.normal, f"{name}_normal"),
            "orm_map": (maps.orm, f"{name}_orm"),
            "emission_map": (material.emission_image if material.glows else None, f"{name}_emission"),
        }
        values: dict[str, Any] = {
            role: self._texture(image, label, role == "normal_map")
            for role, (image, label) in images.items()
            if image
        }
        values["emission_strength"] = float(material.emission_strength)
        if maps.orm_has_depth:
            shader = self._impostor_shader()
            values["backlight"] = 1.0
        else:
            is_ground = detail is not None and detail.material == number
            shader = self._surface_shader(material, is_ground)
            values["colour"] = Numbers("Color", (*material.colour, material.opacity))
            if not maps.orm:
                finish = (1, material.roughness, material.metalness, material.translucency)
                values["finish"] = Numbers("Vector4", finish)
            if detail and is_ground:
                values |= self._ground(detail)
        parameters = {f"shader_parameter/{role}": value for role, value in values.items()}
        return Resource("ShaderMaterial", {"resource_name": name, "shader": shader, **parameters})

    def _ground(self, detail: GroundDetail) -> dict[str, Any]:
        west, south, east, north = detail.extent
        values: dict[str, Any] = {
            "splat": self._texture(detail.splat, "splat", is_exact=True),
            "extent": Numbers("Vector4", (west, -north, east - west, north - south)),
        }
        for number, surface in enumerate(detail.surfaces):
            values[f"surface{number}"] = self._texture(surface.texture, f"ground_{surface.name}")
            values[f"tiling{number}"] = Numbers("Vector4", (*surface.mean, surface.tile_size))
        return values

    def _texture(self, image: Texture, label: str, is_normal: bool = False, is_exact: bool = False) -> Link:
        path = self._package.texture(image, label)
        mode = _LOSSLESS if is_exact or image.sampler.nearest else _COMPRESSED
        self._package.offer(f"{path}.import", _IMPORT.format(mode=mode, normal=1 if is_normal else 2))
        return Link("Texture2D", path)

    def _surface_shader(self, material: Material, is_ground: bool) -> Link:
        """Godot fixes these choices when it compiles a shader, so each set of them has a file."""
        sampler = material.texture and material.texture.sampler
        wraps = {sampler.wrap_u, sampler.wrap_v} if sampler else set()
        switches = {
            "GROUND": is_ground,
            "TWO_SIDED": material.state.two_sided,
            "CUTOUT": material.cutout,
            "BLENDED": material.state.alpha_mode == "blend",
            "BUMPY": material.maps.normal is not None,
            "ORM": material.maps.orm is not None,
            "CLAMPED": wraps == {"clamp"},
            "MIRROR_U": sampler and sampler.wrap_u == "mirror",
            "MIRROR_V": sampler and sampler.wrap_v == "mirror",
            "NEAREST": sampler and sampler.nearest,
        }
        chosen = [name for name, is_on in switches.items() if is_on]
        wind = re.findall(
            r"^vec\d \w+\(.*?^}\n", _standalone("wind_godot4.gdshader"), re.DOTALL | re.MULTILINE
        )
        self._write("shaders/wind.gdshaderinc", "\n".join(["// Sporeling's wind. CC0.\n", *wind]))
        self._include("surface", "distance", "light", *["ground"] * is_ground)
        lines = [
            "shader_type spatial;",
            *(f"#define {name}" for name in chosen),
            '#include "surface.gdshaderinc"',
        ]
        return self._shader("_".join(["surface", *chosen]).lower(), "\n".join(lines) + "\n")

    def _impostor_shader(self) -> Link:
        self._include("distance", "light")
        code = _standalone("impostor_godot4.gdshader").partition("shader_type spatial;\n")[2]
        return self._shader(
            "impostor", f"// Sporeling's impostors. CC0.\nshader_type spatial;\n#define PACKAGE\n{code}"
        )

    def _include(self, *stems: str) -> None:
        for stem in stems:
            self._write(f"shaders/{stem}.gdshaderinc", shipped(f"{stem}.gdshaderinc"))

    def _shader(self, stem: str, code: str) -> Link:
        self._write(path := f"shaders/{stem}.gdshader", code)
        return Link("Shader", path)

    def _write(self, path: str, text: str) -> None:
        if path not in self._written:
            self._written.add(path)
            self._package.write(path, text)

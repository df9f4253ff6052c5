"""A material as a UsdPreviewSurface."""

from collections.abc import Mapping
from typing import Any

from plants.encoding.usd.layers import Prim, attribute, prim
from plants.geometry.colour import to_linear
from plants.geometry.material import Material, Sampler

# By an image's role: each input of the surface that it drives, with the channels that do.
_WIRES = {
    "colour": {"diffuseColor": "rgb"},
    "normal": {"normal": "rgb"},
    "orm": {"occlusion": "r", "roughness": "g", "metallic": "b"},
    "emission": {"emissiveColor": "rgb"},
}
_TYPES = {"diffuseColor": "color3f", "emissiveColor": "color3f", "normal": "normal3f"}


def material_prim(parent: Prim, name: str, material: Material, images: Mapping[str, str]) -> None:
    """`images` are relative paths, by role."""
    spec = prim(parent, name, "Material")
    surface, reader = (
        _shader(spec, "surface", "UsdPreviewSurface"),
        _shader(spec, "uv", "UsdPrimvarReader_float2"),
    )
    _connect(spec, "outputs:surface", "token", attribute(surface, "outputs:surface", "token"))
    attribute(reader, "inputs:varname", "string", "st")
    uv = attribute(reader, "outputs:result", "float2")
    plain: dict[str, Any] = {"roughness": float(material.roughness), "metallic": float(material.metalness)}
    if material.glows:
        plain["emissiveColor"] = tuple((to_linear(material.emission) * material.emission_strength).tolist())
    if material.cutout:
        plain["opacityThreshold"] = float(material.state.cutoff)
    for role, path in images.items():
        image, wires = _image(spec, role, path, material), dict(_WIRES[role])
        _connect(image, "inputs:st", "float2", uv)
        if role == "colour" and material.uses_alpha:
            wires["opacity"] = "a"
        if role == "orm" and material.maps.orm_has_depth:
            del wires["metallic"]
        for slot, channels in wires.items():
            output = attribute(image, f"outputs:{channels}", "float3" if channels == "rgb" else "float")
            _connect(surface, f"inputs:{slot}", _TYPES.get(slot, "float"), output)
            plain.pop(slot, None)
    for slot, value in plain.items():
        attribute(surface, f"inputs:{slot}", _TYPES.get(slot, "float"), value)


def _image(spec: Prim, role: str, path: str, material: Material) -> Prim:
    image, sampler = (
        _shader(spec, role, "UsdUVTexture"),
        material.texture.sampler if material.texture else Sampler(),
    )
    attribute(image, "inputs:file", "asset", path if path.startswith(".") else f"./{path}")
    attribute(image, "inputs:sourceColorSpace", "token", "raw" if role in ("normal", "orm") else "sRGB")
    attribute(image, "inputs:wrapS", "token", sampler.wrap_u)
    attribute(image, "inputs:wrapT", "token", sampler.wrap_v)
    if role == "normal":
        attribute(image, "inputs:scale", "float4", (2.0, 2.0, 2.0, 1.0))
        attribute(image, "inputs:bias", "float4", (-1.0, -1.0, -1.0, 0.0))
    elif role == "emission":
        attribute(image, "inputs:scale", "float4", (*3 * [float(material.emission_strength)], 1.0))
    return image


def _shader(parent: Prim, name: str, kind: str) -> Prim:
    spec = prim(parent, name, "Shader")
    attribute(spec, "info:id", "uniform token", kind)
    return spec


def _connect(spec: Prim, name: str, kind: str, output: Any) -> None:
    attribute(spec, name, kind).connectionPathList.explicitItems = [output.path]

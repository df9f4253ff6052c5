"""A material as glTF's JSON."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from plants.geometry.colour import to_linear
from plants.geometry.material import Material, Texture


def material_json(material: Material, index: Callable[[Texture], int]) -> dict[str, Any]:
    """`index` stores a texture. The extensions are all optional."""

    def stored(texture: Texture, role: str) -> dict[str, int]:
        return {"index": index(replace(texture, name=f"{material.name}_{role}"))}

    maps, extensions = material.maps, {}
    surface: dict[str, Any] = {"metallicFactor": material.metalness, "roughnessFactor": material.roughness}
    item: dict[str, Any] = {"name": material.name, "pbrMetallicRoughness": surface}
    if (*material.colour, material.opacity) != (1, 1, 1, 1):
        surface["baseColorFactor"] = [*_linear(material.colour), material.opacity]
    if material.texture:
        surface["baseColorTexture"] = {"index": index(material.texture)}
    if maps.normal:
        item["normalTexture"] = stored(maps.normal, "normal")

    through: dict[str, Any] = {"diffuseTransmissionFactor": material.translucency}
    if orm := maps.orm:
        least, most = int(orm.pixels[..., 3].min()), int(orm.pixels[..., 3].max())
        packed = stored(orm if least < most else _without_alpha(orm), "orm")
        item["occlusionTexture"] = surface["metallicRoughnessTexture"] = packed
        is_metal = not maps.orm_has_depth and orm.pixels[..., 2].any()
        surface |= {"metallicFactor": int(is_metal), "roughnessFactor": 1}
        through = {"diffuseTransmissionFactor": round(most / 255, 4)}
        if least < most:
            through = {"diffuseTransmissionFactor": 1, "diffuseTransmissionTexture": packed}
    if through["diffuseTransmissionFactor"]:
        # Otherwise the light would come through white.
        for kind in ("Factor", "Texture"):
            if colour := surface.get(f"baseColor{kind}"):
                through[f"diffuseTransmissionColor{kind}"] = colour[:3] if kind == "Factor" else colour
        extensions["KHR_materials_diffuse_transmission"] = through

    if material.glows:
        item["emissiveFactor"] = [1, 1, 1] if maps.emission else _linear(material.emission)
        if maps.emission:
            item["emissiveTexture"] = stored(maps.emission, "emission")
        if material.emission_strength != 1:
            extensions["KHR_materials_emissive_strength"] = {"emissiveStrength": material.emission_strength}

    if material.state.two_sided:
        item["doubleSided"] = True
    if material.uses_alpha:
        item["alphaMode"] = material.state.alpha_mode.upper()
    if material.cutout and material.state.cutoff != 0.5:
        item["alphaCutoff"] = material.state.cutoff
    return item | {"extensions": extensions} if extensions else item


def _linear(colour: tuple[float, float, float]) -> list[float]:
    return [min(round(channel, 6), 1.0) for channel in to_linear(colour).tolist()]


def _without_alpha(texture: Texture) -> Texture:
    """Some programs blacken what lies under an alpha of zero, so one that says nothing is left out."""
    pixels = texture.pixels.copy()
    pixels[..., 3] = np.uint8(255)
    return replace(texture, key=f"{texture.key} opaque", pixels=pixels)

"""An OBJ's material library, with the common extensions for physically based materials."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from plants.export.texture_files import COLOUR
from plants.geometry.colour import to_linear
from plants.geometry.material import Material, Sampler, Texture

# Readers are split between two words for a normal map.
_STATEMENTS = {
    COLOUR: ("map_Kd",),
    "opacity": ("map_d",),
    "normal": ("norm", "map_Bump"),
    "roughness": ("map_Pr",),
    "metalness": ("map_Pm",),
    "emission": ("map_Ke",),
}


def images(material: Material) -> dict[str, Texture]:
    """By role. MTL has no way to pack several values into one image that readers agree on."""
    assert material.texture is not None
    maps, found = material.maps, {COLOUR: material.texture}
    if material.uses_alpha:
        # The specification takes it from the grey, and Blender from the alpha.
        found["opacity"] = _grey(material.texture, 3, in_alpha=True)
    if maps.normal:
        found["normal"] = maps.normal
    if maps.orm:
        found["roughness"] = _grey(maps.orm, 1)
        if maps.orm.pixels[..., 2].any():
            found["metalness"] = _grey(maps.orm, 2)
    if maps.emission and material.glows:
        found["emission"] = maps.emission
    return found


def entry(material: Material, name: str, files: Mapping[str, str]) -> str:
    """One material's lines, given the files of its `images`."""
    assert material.texture is not None
    shine = 1000 * (1 - material.roughness) ** 2  # as Blender reads it back
    lines = [f"newmtl {name}", "Kd 1 1 1", "Ks 0.1 0.1 0.1", f"Ns {shine:.1f}", "illum 2"]
    # Some readers multiply a map by its plain value, and the others ignore that.
    lines.append(f"Pr {1 if 'roughness' in files else material.roughness:g}")
    if metalness := "metalness" in files if material.maps.orm else material.metalness:
        lines.append(f"Pm {metalness:g}")
    if material.glows:
        glow = to_linear((1, 1, 1) if "emission" in files else material.emission) * material.emission_strength
        lines.append("Ke {:.4g} {:.4g} {:.4g}".format(*glow))
    sampler = material.texture.sampler
    # The atlas has margins, so it can do without an option that simple readers take for a file's name.
    clamp = "-clamp on " * (material.separate and sampler.wrap_u == sampler.wrap_v == "clamp")
    lines += [f"{word} {clamp}{file}" for role, file in files.items() for word in _STATEMENTS[role]]
    return "\n".join([*lines, ""])


def beyond_mtl(sampler: Sampler) -> str:
    """What is true of a texture that a library cannot say."""
    facts = {
        "is mirrored as it repeats": "mirror" in (sampler.wrap_u, sampler.wrap_v),
        "is clamped along one axis only": (sampler.wrap_u == "clamp") != (sampler.wrap_v == "clamp"),
        "has nearest filtering": sampler.nearest,
    }
    return " and ".join(fact for fact, holds in facts.items() if holds)


def _grey(texture: Texture, channel: int, in_alpha: bool = False) -> Texture:
    pixels = np.repeat(texture.pixels[..., channel, None], 4, axis=2)
    if not in_alpha:
        pixels[..., 3] = 255
    return replace(texture, key=f"{texture.key} channel {channel}", pixels=pixels)

"""Materials as the package's shader takes them: textures and numbers, by the names of its inputs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from panda3d import core

from plants.encoding import panda_mesh
from plants.export.ground_detail import GroundDetail
from plants.geometry.material import Material, RenderState, Texture

# Files an image under a label, in a role, and gives its path.
Filer: TypeAlias = Callable[[Texture, str, str], str]

# By role: Panda3D's format, and the alpha mode that gives it the right channels and mips.
_ROLES: dict[str, tuple[str, Any]] = {
    "colour": ("srgb", "opaque"),
    "cutout": ("srgb_alpha", "mask"),
    "glass": ("srgb_alpha", "blend"),
    "values": ("rgb", "opaque"),
    "orm": ("rgba", "blend"),
}
_CUT = 0.45  # as in the viewport


def panda_texture(image: Texture, role: str) -> core.Texture:
    kind, mode = _ROLES[role]
    texture = panda_mesh.texture(Material(texture=image, state=RenderState(alpha_mode=mode)))
    texture.format = getattr(core.Texture, f"F_{kind}")
    return texture


def described(material: Material, name: str, ground: GroundDetail | None, file: Filer) -> dict[str, Any]:
    """`ground` is given if this is its material."""
    assert material.texture is not None
    maps, flat = material.maps, _plain(0.5, 0.5, 1, 1)
    role = "cutout" if material.cutout else "glass" if material.uses_alpha else "colour"
    orm = maps.orm or _plain(1, material.roughness, material.metalness, material.translucency)
    images = {
        "colour_map": (material.texture, role),
        "normal_map": (maps.normal or flat, "values"),
        "orm_map": (orm, "orm"),
        "glow_map": (material.emission_image if material.glows else _plain(0, 0, 0, 1), "colour"),
    }
    glow = material.emission_strength * material.glows
    values = {"finish": [_CUT * material.cutout, float(role == "glass"), float(bool(maps.normal)), glow]}
    if ground:
        del images["normal_map"]
        west, south, east, north = ground.extent
        images["splat_map"] = ground.splat, "values"
        values["splat_extent"] = [west, south, east - west, north - south]
        for number, surface in enumerate(ground.surfaces):
            images[f"surface_map{number}"] = surface.texture, "colour"
            images[f"surface_normals{number}"] = surface.normal or flat, "values"
            values[f"surface{number}"] = [*(max(mean, 1e-4) for mean in surface.mean), surface.tile_size]
    return {
        "kind": "GROUND" if ground else "IMPOSTOR" if maps.orm_has_depth else "MESH",
        "two_sided": material.state.two_sided or maps.orm_has_depth,
        "textures": {
            key: file(image, f"{name}_{key.replace('_map', '')}", role)
            for key, (image, role) in images.items()
        },
        "values": values,
    }


def _plain(*values: float) -> Texture:
    texel = np.rint(np.clip([[values]], 0, 1) * 255).astype(np.uint8)
    image = Texture(f"plain {texel.tolist()}", texel, "plain")
    return replace(image, sampler=replace(image.sampler, nearest=True))

"""Materials as a Panda3D game needs them, with all their maps. The faces must be one-sided."""

from dataclasses import replace
from functools import cache

from panda3d import core

from plants.encoding import panda_mesh
from plants.encoding.panda_stages import LEAF_DEPTH_OFFSET, Stage, pbr_values, stages
from plants.geometry.material import Material, RenderState

# Panda numbers UV sets by the order of the stages, and a game's wind stage is to come second, at sort 1.
_SORTS = {"normal": 10, "orm": 20, "emission": 30}


def game_state(material: Material, simplepbr: bool = False) -> core.RenderState:
    """The baked material, with textures of its own: make it once, and share it between nodes."""
    textures = core.TextureAttrib.make()
    for role, stage in stages(material, simplepbr).items():
        textures = textures.add_on_stage(_texture_stage(role, stage.mode), _texture(material, role, stage))
    # A Panda material with a diffuse colour would replace the vertex colours under lighting.
    surface = core.Material(material.name)
    surface.roughness, metalness, emission = pbr_values(material)
    if simplepbr:
        surface.metallic, surface.emission = metalness, (emission, emission, emission, 1)
    state = core.RenderState.make(textures, core.MaterialAttrib.make(surface), core.ColorAttrib.make_vertex())
    if material.state.two_sided:
        state = state.add_attrib(core.DepthOffsetAttrib.make(LEAF_DEPTH_OFFSET))
    if material.uses_alpha:
        mode = core.TransparencyAttrib.M_binary if material.cutout else core.TransparencyAttrib.M_dual
        state = state.add_attrib(core.TransparencyAttrib.make(mode))
    return state


@cache  # stages are told apart by identity, and states that share them sort and merge
def _texture_stage(role: str, mode: str) -> core.TextureStage:
    if role not in _SORTS:
        return core.TextureStage.get_default()
    stage = core.TextureStage(role)
    stage.mode, stage.sort = getattr(core.TextureStage, f"M_{mode}"), _SORTS[role]
    return stage


def _texture(material: Material, role: str, stage: Stage) -> core.Texture:
    if role in _SORTS:
        # A map's alpha is a value, and has no cover to keep.
        state = RenderState(alpha_mode="blend" if stage.has_alpha else "opaque")
        material = Material(texture=replace(stage.texture, name=f"{material.name}_{role}"), state=state)
    texture = panda_mesh.texture(material)
    texture.format = getattr(core.Texture, f"F_{stage.format}")
    return texture

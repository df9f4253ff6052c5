"""The render states of an egg or a bam, as materials."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from panda3d import core

from plants.base.errors import quoted
from plants.geometry.material import PLAIN, AlphaMode, Material, RenderState, Sampler, Texture, Wrap
from plants.geometry.tables import Array
from plants.readers.alpha import vertex_opacity, with_alpha, with_opacity, without_alpha
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.panda_loading import Loader, name_of

_STAGE, _SAMPLER, _TEST = core.TextureStage, core.SamplerState, core.AlphaTestAttrib
_ALPHA_IS_DATA = (_STAGE.M_modulate_glow, _STAGE.M_modulate_gloss)
_COLOUR_MODES = (_STAGE.M_modulate, _STAGE.M_replace, *_ALPHA_IS_DATA)
_WRAPS: dict[int, Wrap] = {
    _SAMPLER.WM_clamp: "clamp",
    _SAMPLER.WM_border_color: "clamp",
    _SAMPLER.WM_mirror: "mirror",
    _SAMPLER.WM_mirror_once: "mirror",
}
_HAIR = 1e-4  # well under one step of an 8-bit alpha


def colour_stage(state: Any) -> Any:
    """The texture stage that gives the base colour, or None."""
    textures = state.get_attrib(core.TextureAttrib)
    stages = textures.get_on_stages() if textures else ()
    return next((stage for stage in stages if stage.get_mode() in _COLOUR_MODES), None)


class Materials:
    def __init__(self, builder: ModelBuilder, loader: Loader | None) -> None:
        self._builder = builder
        self._loader = loader
        self._image = cache(self._read_image)

    def read(self, state: Any, alphas: Array | None) -> tuple[Material, bool]:
        """The material, and whether vertex colours show on it. `alphas` are theirs, if there are any."""
        colours, lit = state.get_attrib(core.ColorAttrib), state.get_attrib(core.MaterialAttrib)
        source, stage = lit.get_material() if lit else None, colour_stage(state)
        texture = self._texture(state, stage) if stage else None
        painted = alphas is not None and (
            not colours or colours.get_color_type() == core.ColorAttrib.T_vertex
        )
        colour = np.ones(4) if texture or painted else np.array([*PLAIN.colour, 1])
        if texture and stage.get_mode() == _STAGE.M_replace:
            painted = False
        elif source and (source.has_base_color() or source.has_diffuse()):
            colour, painted = np.array(source.get_base_color()), False
        elif colours and colours.get_color_type() == core.ColorAttrib.T_flat:
            colour = np.array(colours.get_color())
        if scale := state.get_attrib(core.ColorScaleAttrib):
            colour = colour * np.array(scale.get_scale())
        mode, cutoff = _alpha_mode(state)
        if painted and alphas is not None and mode != "opaque" and self._builder.vertex_colours != "ignore":
            colour[3] *= vertex_opacity(self._builder, alphas)
        culling = state.get_attrib(core.CullFaceAttrib)
        material = Material(
            (source and name_of(source)) or (texture.name if texture else "plain"),
            clamp_colour(colour),
            texture,
            separate=texture is not None,
            state=RenderState(
                bool(culling) and culling.get_effective_mode() == core.CullFaceAttrib.M_cull_none
            ),
        )
        return with_alpha(material, mode, colour[3], cutoff), painted

    def _texture(self, state: Any, stage: Any) -> Texture | None:
        textures = state.get_attrib(core.TextureAttrib)
        texture = textures.get_on_texture(stage)
        has_alpha = texture.get_num_components() in (2, 4) and stage.get_mode() not in _ALPHA_IS_DATA
        image = self._image(texture, has_alpha)
        return image and replace(image, sampler=_sampler(textures.get_on_sampler(stage)))

    def _read_image(self, texture: Any, has_alpha: bool) -> Texture | None:
        images = self._builder.images
        if self._loader and (source := self._loader.source(texture.get_fullpath())):
            mask = self._loader.source(texture.get_alpha_fullpath())
            image = with_opacity(images.load_named(*source), images.load_named(*mask) if mask else None)
        else:
            image = self._embedded_image(texture)
        return image if has_alpha or image is None else without_alpha(image)

    def _embedded_image(self, texture: Any) -> Texture | None:
        name = texture.get_name() or "texture"
        stored = texture.get_ram_image_as("RGBA" if texture.get_num_components() != 3 else "RGB")
        if not len(stored) or texture.get_z_size() != 1 or texture.get_component_width() > 2:
            self._builder.warn(f"the texture {quoted(name)} is of a kind that is not read.")
            return None
        width = texture.get_component_width()
        stored = np.frombuffer(stored, np.uint8)[width - 1 :: width]
        stored = stored.reshape(texture.get_y_size(), texture.get_x_size(), -1)
        pixels = np.full((*stored.shape[:2], 4), 255, np.uint8)
        pixels[..., : stored.shape[2]] = stored[::-1]
        return self._builder.images.load_pixels(pixels, name)


def _sampler(source: Any) -> Sampler:
    wrap_u, wrap_v = (_WRAPS.get(mode, "repeat") for mode in (source.wrap_u, source.wrap_v))
    mipmaps = source.minfilter not in (_SAMPLER.FT_nearest, _SAMPLER.FT_linear)
    return Sampler(wrap_u, wrap_v, source.magfilter == _SAMPLER.FT_nearest, mipmaps)


def _alpha_mode(state: Any) -> tuple[AlphaMode, float]:
    """The mode, and the cut-off."""
    test, transparency = state.get_attrib(_TEST), state.get_attrib(core.TransparencyAttrib)
    cutoff = None
    if test and test.get_mode() in (_TEST.M_greater_equal, _TEST.M_equal):
        cutoff = test.get_reference_alpha() - _HAIR
    elif test and test.get_mode() in (_TEST.M_greater, _TEST.M_not_equal):
        cutoff = test.get_reference_alpha() + _HAIR
    mode = transparency.get_mode() if transparency else core.TransparencyAttrib.M_none
    if mode == core.TransparencyAttrib.M_none:
        return ("opaque", 0.5) if cutoff is None else ("mask", cutoff)
    return "mask" if mode == core.TransparencyAttrib.M_binary else "blend", 0.5 if cutoff is None else cutoff

"""The render states of an egg or a bam, as materials."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from panda3d import core

from plants.base.errors import quoted
from plants.geometry.hashing import digest
from plants.geometry.material import PLAIN, AlphaMode, Material, RenderState, Sampler, Texture, Wrap
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array
from plants.readers.builder import ModelBuilder, clamp_colour
from plants.readers.formats.panda.loading import Loader, name_of
from plants.readers.materials.alpha import vertex_opacity, with_alpha, with_opacity, without_alpha
from plants.readers.materials.images import Images
from plants.readers.materials.maps import Layer, with_glow, with_maps

_STAGE, _SAMPLER, _TEST = core.TextureStage, core.SamplerState, core.AlphaTestAttrib
_ALPHA_IS_DATA = (_STAGE.M_modulate_glow, _STAGE.M_modulate_gloss)
_COLOUR_MODES = (_STAGE.M_modulate, _STAGE.M_replace, *_ALPHA_IS_DATA)
_MAPS = {
    "normal": (_STAGE.M_normal, _STAGE.M_normal_height, _STAGE.M_normal_gloss),
    "orm": (_STAGE.M_selector,),
    "emission": (_STAGE.M_emission, _STAGE.M_add),
    "gloss": (_STAGE.M_gloss, _STAGE.M_modulate_gloss, _STAGE.M_normal_gloss),
    "glow": (_STAGE.M_glow, _STAGE.M_modulate_glow),
    "height": (_STAGE.M_height,),
}
_DARKEST = 64  # a selector whose red is darker on the whole has no occlusion there
_WRAPS: dict[int, Wrap] = {
    _SAMPLER.WM_clamp: "clamp",
    _SAMPLER.WM_border_color: "clamp",
    _SAMPLER.WM_mirror: "mirror",
    _SAMPLER.WM_mirror_once: "mirror",
}
_HAIR = 1e-4  # well under one step of an 8-bit alpha


def leading_stage(state: Any) -> Any:
    """The texture stage whose UVs the mesh keeps, or None."""
    return _stage(state, _COLOUR_MODES) or next(
        filter(None, (_stage(state, m) for m in _MAPS.values())), None
    )


def uv_matrix(state: Any, stage: Any) -> Array:
    """(3, 3), for UVs as columns."""
    placement = state.get_attrib(core.TexMatrixAttrib)
    matrix = placement.get_mat(stage) if placement else core.LMatrix4.ident_mat()
    return np.array([[matrix.get_cell(row, column) for row in (0, 1, 3)] for column in (0, 1, 3)])


def _stage(state: Any, modes: tuple[int, ...]) -> Any:
    textures = state.get_attrib(core.TextureAttrib)
    stages = textures.get_on_stages() if textures else ()
    return next((stage for stage in stages if stage.get_mode() in modes), None)


class Materials:
    def __init__(self, builder: ModelBuilder, loader: Loader | None) -> None:
        self._builder = builder
        self._loader = loader
        self._image = cache(self._read_image)

    def read(self, state: Any, alphas: Array | None) -> tuple[Material, bool]:
        """The material, and whether vertex colours show on it. `alphas` are theirs, if there are any."""
        colours, lit = state.get_attrib(core.ColorAttrib), state.get_attrib(core.MaterialAttrib)
        source, stage = lit.get_material() if lit else None, _stage(state, _COLOUR_MODES)
        texture = self._texture(state, stage, is_map=False) if stage else None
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
        return self._with_maps(with_alpha(material, mode, colour[3], cutoff), state, source), painted

    def _with_maps(self, material: Material, state: Any, source: Any) -> Material:
        """As simplepbr and the shader generator read the stages. `source` is Panda3D's material, if any."""

        def placed(texture: Texture | None, stage: Any) -> Layer | None:
            if texture is None:
                return None
            return Layer(texture).placed(stage.get_texcoord_name().get_name(), uv_matrix(state, stage))

        stages = {role: stage for role, modes in _MAPS.items() if (stage := _stage(state, modes))}
        found = {
            role: placed(self._texture(state, stage, is_map=True), stage) for role, stage in stages.items()
        }
        roughness = source.get_roughness() if source and source.has_roughness() else None
        metalness = source.get_metallic() if source and source.has_metallic() else None
        plain = clamp_colour([PLAIN.roughness if roughness is None else roughness, metalness or 0, 0])
        material = replace(material, roughness=plain[0], metalness=plain[1])
        layers = {"normal": found.get("normal"), "emission": found.get("emission")}
        if (height := found.get("height")) and not layers["normal"]:
            layers["normal"] = replace(height, channel=_grey_channel(height))
        if orm := found.get("orm"):
            layers["roughness"] = replace(orm, channel=1, factor=1 if roughness is None else roughness)
            layers["metalness"] = replace(orm, channel=2, factor=1 if metalness is None else metalness)
            if orm.texture.pixels[..., 0].mean() > _DARKEST:
                layers["occlusion"] = replace(orm, channel=0)
            if stages["orm"].get_name().endswith("orm") and _grey_channel(orm) == 3:  # as we write it
                layers["translucency"] = replace(orm, channel=3)
        elif gloss := found.get("gloss"):
            layers["roughness"] = replace(gloss, channel=_grey_channel(gloss), factor=-0.7, offset=1)
        if (glow := found.get("glow")) and not layers["emission"]:
            layers["emission"] = replace(glow, texture=_glowing(material, glow))
        light = list(source.get_emission())[:3] if source and source.has_emission() else [0]
        material = with_glow(material, light if any(light) else [bool(layers["emission"])])
        first = material.texture or next((layer.texture for layer in found.values() if layer), None)
        return with_maps(material, layers, placed(first, leading_stage(state)), self._builder.warn)

    def _texture(self, state: Any, stage: Any, is_map: bool) -> Texture | None:
        textures = state.get_attrib(core.TextureAttrib)
        texture = textures.get_on_texture(stage)
        has_alpha = is_map or (
            texture.get_num_components() in (2, 4) and stage.get_mode() not in _ALPHA_IS_DATA
        )
        image = self._image(self._builder.maps if is_map else self._builder.images, texture, has_alpha)
        return image and replace(image, sampler=_sampler(textures.get_on_sampler(stage)))

    def _read_image(self, images: Images, texture: Any, has_alpha: bool) -> Texture | None:
        if self._loader and (source := self._loader.source(texture.get_fullpath())):
            mask = self._loader.source(texture.get_alpha_fullpath())
            image = with_opacity(images.load_named(*source), images.load_named(*mask) if mask else None)
        else:
            image = self._embedded_image(images, texture)
        return image if has_alpha or image is None else without_alpha(image)

    def _embedded_image(self, images: Images, texture: Any) -> Texture | None:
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
        return images.load_pixels(pixels, name)


def _grey_channel(layer: Layer) -> int:
    """Panda3D reads such maps from alpha, and loads a grey image into that."""
    return 3 if layer.texture.pixels[..., 3].min() < 255 else 1


def _glowing(material: Material, glow: Layer) -> Texture:
    """The material's colour, where its glow map lets it shine."""
    shares = glow.texture.pixels[..., _grey_channel(glow), None] / np.float32(255)
    colours = resize_pixels(material.texture.pixels, *shares.shape[:2]) if material.texture else 255
    pixels = np.rint(shares * colours * np.array([*material.colour, 1], np.float32)).astype(np.uint8)
    return replace(
        glow.texture, key=digest(glow.texture.key, material.texture, material.colour), pixels=pixels
    )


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

"""What a file means by alpha: nothing, a cut-out, or a surface that is seen through."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plants.base.errors import quoted
from plants.geometry.material import AlphaMode, Material, RenderState, Texture
from plants.geometry.tables import Array
from plants.readers.builder import ModelBuilder

_CLEAR, _SOLID = 25, 230  # alphas that pass for 0 and for 255
_SURVEY = 512  # texels along an image that are looked at
_EDGE = 5  # of those, the width of a soft edge
_VEIL = 0.1  # the share of a cut-out that may be half clear, away from its edges


def with_alpha(material: Material, mode: AlphaMode, opacity: float = 1.0, cutoff: float = 0.5) -> Material:
    """The material in the cheapest mode that gives the look that its file asks for.

    Foliage is often saved as blended, but scattered leaves cannot be sorted. So what is only soft at its edges
    becomes a cut-out.
    """
    alpha = material.texture.pixels[..., 3] if material.texture else np.full((1, 1), 255, np.uint8)
    opacity = float(np.clip(np.nan_to_num(opacity, nan=1.0), 0, 1))
    if mode == "blend" and opacity * 255 >= _SOLID and not _is_translucent(alpha):
        mode, opacity, cutoff = "mask", 1.0, max(cutoff, 0.5)
    cutoff = float(np.clip(np.nan_to_num(cutoff, nan=0.5), 0, 2)) if mode == "mask" else 0.5
    result = replace(material, state=RenderState(material.state.two_sided, mode, cutoff), opacity=opacity)
    if mode == "blend" or alpha.min() < result.least_alpha:
        return result
    return replace(material, state=RenderState(material.state.two_sided), opacity=1.0)


def with_implied_alpha(
    builder: ModelBuilder,
    material: Material,
    mask: Texture | None,
    opacity: float,
    channel: int | None = None,
) -> Material:
    """For OBJ and FBX, which have an opacity and its map, but no alpha mode and no word for two sides."""
    texture = with_opacity(material.texture, mask, channel)
    lowest = texture.pixels[..., 3].min() if texture else 255
    if texture and not mask and lowest < 255 and not lowest <= _CLEAR < texture.pixels[..., 3].max():
        if lowest < 128:
            builder.warn(
                f"the alpha of the texture {quoted(texture.name)} outlines nothing, so it is not used. "
                "If it is opacity, make the image the material's opacity map too."
            )
        texture = without_alpha(texture)
    state = RenderState(two_sided=bool(lowest < 128))  # as cut-out cards nearly always are
    material = replace(material, texture=texture, separate=texture is not None, state=state)
    # Exporters disagree on which end is clear, and no one means a material that is never seen.
    return with_alpha(material, "blend", opacity if opacity > 0 else 1.0)


def vertex_opacity(builder: ModelBuilder, alphas: Array) -> float:
    """The one alpha that (n,) vertices share, for a material that uses it."""
    if len(alphas) and np.ptp(alphas) > 0.01:
        builder.warn("alpha that differs between its vertices was left out. Paint it into the texture.")
        return 1.0
    return float(alphas[0]) if len(alphas) else 1.0


def with_opacity(texture: Texture | None, mask: Texture | None, channel: int | None = None) -> Texture | None:
    """A texture, or plain white, with its alpha from a second image: by default its alpha, or else its grey."""
    if mask is None or (texture and mask.key == texture.key and channel is None):
        return texture
    if channel is None:
        channel = 3 if mask.pixels[..., 3].min() < 255 else 1
    texture = texture or replace(mask, key="white", pixels=np.full((1, 1, 4), 255, np.uint8))
    return _with_channel(texture, mask.pixels[..., channel], f"{mask.key}.{channel}")


def without_alpha(texture: Texture) -> Texture:
    if texture.pixels[..., 3].min() == 255:
        return texture
    return _with_channel(texture, np.full(texture.pixels.shape[:2], 255, np.uint8), "opaque")


def _with_channel(texture: Texture, alpha: Array, key: str) -> Texture:
    """With a (height, width) alpha, at the size of whichever is finer."""
    from PIL import Image

    height, width = max(texture.pixels.shape[:2], alpha.shape, key=np.prod)
    way = Image.Resampling.NEAREST if texture.sampler.nearest else Image.Resampling.BICUBIC
    images = (Image.fromarray(part).resize((width, height), way) for part in (texture.pixels[..., :3], alpha))
    pixels = np.dstack([np.asarray(image) for image in images])
    pixels.flags.writeable = False
    return replace(texture, key=f"{texture.key}+{key}", pixels=pixels)


def _is_translucent(alpha: Array) -> bool:
    """Whether whole areas of a (height, width) alpha are half clear, and not only edges."""
    if alpha.max() < 128:
        return True
    rows, columns = (side // _SURVEY + 1 for side in alpha.shape)
    alpha = alpha[::rows, ::columns]
    veiled = np.pad((alpha > _CLEAR) & (alpha < _SOLID), _EDGE // 2, "edge")
    for axis in (0, 1):
        veiled = np.asarray(sliding_window_view(veiled, _EDGE, axis).all(axis=-1))
    return bool(veiled.sum() > _VEIL * (alpha > _CLEAR).sum())

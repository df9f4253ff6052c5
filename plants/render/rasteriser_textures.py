"""Materials as Panda's own rasteriser needs them.

It takes only textures whose sides are powers of two, and it reads the far edge of one that it should clamp.
So clamping and mirroring are laid out in the image, which then simply repeats.
"""

from dataclasses import replace

import numpy as np
from panda3d import core
from PIL import Image

from plants.encoding import panda_mesh
from plants.geometry.hashing import digest
from plants.geometry.material import Material, Wrap
from plants.geometry.tables import Array
from plants.scene.scene import Scene

_LONGEST = 2048  # texels
_MARGIN = 0.1  # of an image, beyond the UVs in use, so that filtering and mipmaps stay clear of the far edge
_FARTHEST = 16  # images' widths, to which a clamped edge is drawn out
_MOST_TILES = 3  # that are laid out one by one
_SLACK = 1e-3  # by which UVs may pass an edge without meaning to repeat


def rasteriser_states(scene: Scene) -> list[core.RenderState]:
    """One for each of the scene's materials."""
    return [
        _state(material, _uv_bounds(scene, number) if material.separate else None)
        for number, material in enumerate(scene.materials)
    ]


def _uv_bounds(scene: Scene, number: int) -> Array:
    """(2, 2): the lowest and the highest UV that a material is read at, or 0 and 1."""
    meshes = [scene.fixed, scene.backdrop, *(pool.prototypes for pool in scene.pools)]
    used = [m.points["uv"][m.triangles[m.face_materials == number].ravel()] for m in meshes if len(m.faces)]
    uv = np.concatenate([np.eye(2), *used])
    return np.array([uv.min(axis=0), uv.max(axis=0)])


def _state(material: Material, uv_bounds: Array | None) -> core.RenderState:
    """With no bounds, it is an atlas, which has margins of its own."""
    assert material.texture is not None
    texture, sampler = material.texture, material.texture.sampler
    pixels, scale, offset = texture.pixels, [1.0, 1.0], [0.0, 0.0]
    if uv_bounds is not None:
        pixels = _resized(pixels, _LONGEST // 2, sampler.nearest)[::-1]
        for axis, wrap in enumerate((sampler.wrap_u, sampler.wrap_v)):
            side = pixels.shape[1 - axis]
            texels, first = _laid_out(side, wrap, *uv_bounds[:, axis])
            scale[axis], offset[axis] = side / len(texels), first / len(texels)
            pixels = pixels.take(texels[:: max(len(texels) // _LONGEST, 1)], axis=1 - axis)
        pixels = pixels[::-1]
    texture = replace(
        texture,
        key=digest(texture.key, uv_bounds, "rasteriser"),
        tiles=(),
        pixels=_resized(pixels, _LONGEST, sampler.nearest),
        sampler=replace(sampler, wrap_u="repeat", wrap_v="repeat"),
    )
    state = panda_mesh.render_state(replace(material, texture=texture))
    if scale == [1, 1]:
        return state
    placement = core.TransformState.make_pos_rotate_scale2d(core.Vec2(*offset), 0, core.Vec2(*scale))
    return state.add_attrib(core.TexMatrixAttrib.make(core.TextureStage.get_default(), placement))


def _laid_out(side: int, wrap: Wrap, low: float, high: float) -> tuple[Array, int]:
    """Which of `side` texels to put at each place along one axis, and the place at which the image starts."""
    period = np.concatenate([np.arange(side), np.arange(side)[::-1]]) if wrap == "mirror" else np.arange(side)
    if wrap != "clamp" and high - low > _MOST_TILES:
        return period, 0
    if wrap == "clamp":
        low, high = max(low, -_FARTHEST), min(high, _FARTHEST)
    first, end = int(np.floor((low + _SLACK) * side)), int(np.ceil((high - _SLACK) * side))
    length = _power_of_two(int(end - first + 2 * _MARGIN * side) + 2)
    start = first - (length - (end - first)) // 2
    # Past the UVs in use the last texel goes on, or a leaf's foot would show as a line above its tip.
    places = np.arange(start, start + length).clip(first, end - 1)
    return places.clip(0, side - 1) if wrap == "clamp" else period[places % len(period)], -start


def _resized(pixels: Array, longest: int, nearest: bool) -> Array:
    height, width = (min(_power_of_two(side), longest) for side in pixels.shape[:2])
    if (height, width) == pixels.shape[:2]:
        return pixels
    way = Image.Resampling.NEAREST if nearest else Image.Resampling.BICUBIC
    # Band by band, since Pillow blackens what is transparent.
    return np.dstack(
        [np.asarray(band.resize((width, height), way)) for band in Image.fromarray(pixels).split()]
    )


def _power_of_two(size: int) -> int:
    return 1 << (size - 1).bit_length()

"""Packing the tiles and plain colours of one render state into one material."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from plants.geometry.colour import to_linear, to_oklab, to_srgb
from plants.geometry.hashing import digest
from plants.geometry.material import CLAMPED, Maps, Material, RenderState, Texture
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array
from plants.scene.cells import MARGIN, AtlasPlan, Cells, lay_out
from plants.scene.texels import SWATCH, baked_pixels

_FLAT = (128, 128, 255, 255)  # a normal map's texel for no slope
_LAST_MIP = 4  # the smallest in which a margin of repeated edge still keeps tiles apart
_HALF_ORM = 1024  # from this size up, the ORM map is half as large: nothing in it has a sharp edge


@dataclass(frozen=True)
class Atlas:
    material: Material
    uv_rects: dict[Material, tuple[float, float, float, float]]  # u, v, width and height of each one's tile
    cells: Array  # (n, 4) top, left, height and width in pixels of each tile with its margins


@lru_cache(maxsize=8)
def pack(
    materials: tuple[Material, ...],
    spans: tuple[tuple[float, float], ...] | None = None,
    plan: AtlasPlan = AtlasPlan(),  # noqa: B008  (it is frozen)
    name: str = "atlas",
) -> Atlas:
    """`spans` are the metres that each tile covers on its mesh, across and up. Without them it gets no far margins."""
    plan = plan if spans else replace(plan, far_margins=False)
    means = np.array([_mean_texel(material) for material in materials])
    layout = lay_out(
        np.array([m.texture.pixels.shape[:2] if m.texture else (SWATCH, SWATCH) for m in materials]),
        np.array(spans)[:, ::-1] if spans else np.ones((len(materials), 2)),
        to_oklab(to_linear(means[:, :3] / 255)),
        plan,
    )
    height, width = layout.size
    pixels = np.empty((height, width, 4), np.uint8)
    uv_rects = {}
    for material, mean, cell, tile in zip(materials, means, layout.cells, layout.tiles, strict=True):
        _fill_cell(
            pixels,
            cell,
            tile,
            _colour_tile(material, tile[2], tile[3]),
            mean if material.cutout else [*mean[:3], 255],
            material.cutout,
        )
        top, left, rows, columns = tile.tolist()
        uv_rects[material] = (left / width, 1 - (top + rows) / height, columns / width, rows / height)
    key = digest(materials, layout.cells, layout.tiles)
    sampler = replace(CLAMPED, max_lod=_LAST_MIP)
    areas = layout.tiles[:, 2] * layout.tiles[:, 3]
    two_sided, cutout = any(m.state.two_sided for m in materials), any(m.cutout for m in materials)
    texture = Texture(key, pixels, name, sampler, tuple(map(tuple, layout.tiles.tolist())))
    material = Material(
        name=name,
        texture=texture,
        state=RenderState(two_sided, "mask" if cutout else "opaque"),
        roughness=round(float(np.average([m.roughness for m in materials], weights=areas)), 3),
        translucency=round(float(np.average([m.translucency for m in materials], weights=areas)), 3),
        emission_strength=max(m.emission_strength for m in materials),
        map_source=_PackedMaps(key, materials, layout, replace(texture, pixels=pixels[:0], tiles=())),
    )
    return Atlas(material, uv_rects, layout.cells)


@lru_cache(maxsize=512)
def _mean_texel(material: Material) -> tuple[float, ...]:
    """The mean sRGB colour of what shows, from 0 to 255, and the share that shows."""
    pixels = baked_pixels(material)
    step = max(1, min(pixels.shape[:2]) // 32)
    texels = pixels[::step, ::step]
    if (
        texels.shape[0] == texels.shape[1] and not material.cutout
    ):  # a cap's tile, whose corners are on no face
        places = np.linspace(-1, 1, len(texels))
        texels = texels[np.hypot(places, places[:, None]) <= 1 + 1 / len(texels)]
    texels = texels.reshape(-1, 4)
    shown = texels[:, 3] > 127
    return (*texels[shown if shown.any() else ~shown, :3].mean(axis=0).tolist(), float(shown.mean()))


def _at_least(texture: Texture, rows: int) -> Texture:
    """The texture, painted afresh if it can be and would otherwise be much enlarged."""
    factor = 1 << int(np.clip(np.rint(np.log2(rows / len(texture.pixels))), 0, 3))
    return texture.enlarged(factor)


def _colour_tile(material: Material, rows: int, columns: int) -> Array:
    if material.texture:
        material = replace(material, texture=_at_least(material.texture, rows))
    return resize_pixels(baked_pixels(material), rows, columns)


def _fill_cell(
    atlas: Array,
    cell: Array,
    tile: Array,
    pixels: Array,
    mean: Sequence[float] | Array,
    is_cut_out: bool = False,
) -> None:
    """The pixels at `tile`, their edge repeated a little way, and the rest of the cell in their mean colour."""
    top, left, rows, columns = cell.tolist()
    own, start, size = atlas[top : top + rows, left : left + columns], tile[:2] - cell[:2], tile[2:]
    own.view(np.uint32)[:] = (
        np.rint([*mean[:3], 255 if is_cut_out else mean[3]]).astype(np.uint8).view(np.uint32)
    )
    if is_cut_out:
        # In the mips where a card is a texel or less, the margin alone says what shows. Solid up to the height
        # that is its share of the card, it leaves a far leaf its cover, at the end where it grows.
        own[: int(start[0] + size[0] * (1 - mean[3])), :, 3] = 0
    before, after = np.minimum(start, MARGIN), np.minimum(cell[2:] - start - size, MARGIN)
    padded = np.pad(pixels, (*zip(before, after, strict=True), (0, 0)), "edge")
    row, column = start - before
    own[row : row + len(padded), column : column + padded.shape[1]] = padded


@dataclass(frozen=True, eq=False)
class _PackedMaps:
    key: str
    materials: tuple[Material, ...]
    layout: Cells
    like: Texture  # whose name and sampler they take

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PackedMaps) and other.key == self.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"<maps {self.key}>"

    def load(self) -> Maps:
        return _pack_maps(self)


@lru_cache(maxsize=8)
def _pack_maps(source: _PackedMaps) -> Maps:
    """Only the maps that say more than the atlas's plain values."""
    materials, layout = source.materials, source.layout
    maps = [material.maps for material in materials]
    strongest = max(material.emission_strength for material in materials)

    def packed(name: str, plain: Callable[[Material], Sequence[float]], dims: bool = False) -> Texture:
        pixels = np.empty((*layout.size, 4), np.uint8)
        for material, own, cell, tile in zip(materials, maps, layout.cells, layout.tiles, strict=True):
            if texture := getattr(own, name):
                texels = resize_pixels(_at_least(texture, tile[2]).pixels, tile[2], tile[3])
            else:
                texels = np.full((tile[2], tile[3], 4), np.rint(plain(material)), np.uint8)
            if dims and (share := material.emission_strength / strongest) < 1:
                levels = np.rint(to_srgb(to_linear(np.arange(256) / 255) * share) * 255).astype(np.uint8)
                texels = np.dstack([levels[texels[..., :3]], texels[..., 3]])
            _fill_cell(pixels, cell, tile, texels, texels[::4, ::4].mean(axis=(0, 1)))
        if name == "orm" and min(layout.size) >= _HALF_ORM:
            pixels = resize_pixels(pixels, layout.size[0] // 2, layout.size[1] // 2)
        return replace(
            source.like, key=digest(source.key, name), pixels=pixels, name=f"{source.like.name}_{name}"
        )

    def plain_orm(m: Material) -> tuple[float, ...]:
        return 255, 255 * m.roughness, 255 * m.metalness, 255 * m.translucency

    is_even = len(set(map(plain_orm, materials))) == 1 and not materials[0].metalness
    return Maps(
        packed("normal", lambda _: _FLAT) if any(own.normal for own in maps) else None,
        None if is_even and not any(own.orm for own in maps) else packed("orm", plain_orm),
        packed("emission", lambda m: (*np.multiply(m.emission, 255), 255), True) if strongest else None,
    )

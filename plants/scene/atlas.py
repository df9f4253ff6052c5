"""Packing painted tiles and plain colours into one texture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plants.geometry.hashing import digest
from plants.geometry.material import CLAMPED, Material, RenderState, Texture
from plants.scene.texels import baked_pixels

_MARGIN = 8  # pixels of repeated edge round each tile, so that mipmaps do not mix neighbours


@dataclass(frozen=True)
class Atlas:
    material: Material
    uv_rects: dict[Material, tuple[float, float, float, float]]  # u, v, width and height of each one's tile


@lru_cache(maxsize=4)
def pack(materials: tuple[Material, ...]) -> Atlas:
    tiles = [
        np.pad(baked_pixels(m), ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), "edge") for m in materials
    ]
    corners, width, height = _shelf_pack([tile.shape[:2] for tile in tiles])
    pixels = np.full((height, width, 4), (128, 128, 128, 255), np.uint8)
    uv_rects = {}
    for material, tile, (top, left) in zip(materials, tiles, corners, strict=True):
        rows, columns = tile.shape[:2]
        pixels[top : top + rows, left : left + columns] = tile
        uv_rects[material] = (
            (left + _MARGIN) / width,
            1 - (top + rows - _MARGIN) / height,
            (columns - 2 * _MARGIN) / width,
            (rows - 2 * _MARGIN) / height,
        )
    material = Material(
        name="atlas",
        texture=Texture(digest(materials), pixels, "atlas", CLAMPED),
        state=RenderState(
            any(m.state.two_sided for m in materials),
            "mask" if any(m.cutout for m in materials) else "opaque",
        ),
        roughness=round(float(np.mean([m.roughness for m in materials])), 3),
    )
    return Atlas(material, uv_rects)


def _shelf_pack(shapes: Sequence[tuple[int, ...]]) -> tuple[list[tuple[int, int]], int, int]:
    """The top left of each tile, tallest first in rows, and the power-of-two size that holds them."""

    def power(size: float) -> int:
        return 1 << (int(np.ceil(size)) - 1).bit_length()

    width = power(max(np.sqrt(sum(rows * columns for rows, columns in shapes)), *(s[1] for s in shapes)))
    corners = [(0, 0)] * len(shapes)
    top = left = bottom = 0
    for index in sorted(range(len(shapes)), key=lambda index: -shapes[index][0]):
        rows, columns = shapes[index]
        if left + columns > width:
            top, left = bottom, 0
        corners[index] = (top, left)
        left, bottom = left + columns, max(bottom, top + rows)
    return corners, width, power(bottom)

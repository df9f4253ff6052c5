"""Packing painted tiles and plain colours into one texture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plants.geometry.hashing import digest
from plants.geometry.material import Material, Texture
from plants.geometry.tables import Array

_SWATCH = 16  # pixels along a plain colour's tile
_MARGIN = 8  # pixels of repeated edge round each tile, so that mipmaps do not mix neighbours


@dataclass(frozen=True)
class Atlas:
    material: Material
    uv_rects: dict[Material, tuple[float, float, float, float]]  # u, v, width and height of each one's tile


def tinted_pixels(material: Material) -> Array:
    """(height, width, 4) uint8: the material's texture times its colour, opaque unless it is a cut-out."""
    pixels = material.texture.pixels if material.texture else np.full((_SWATCH, _SWATCH, 4), 255, np.uint8)
    if material.colour != (1, 1, 1):
        pixels = np.rint(pixels * np.array([*material.colour, 1], np.float32).clip(0, 1)).astype(np.uint8)
    if not material.cutout and pixels[..., 3].min() < 255:
        pixels = pixels.copy()
        pixels[..., 3] = 255
    return pixels


@lru_cache(maxsize=4)
def pack(materials: tuple[Material, ...]) -> Atlas:
    tiles = [
        np.pad(tinted_pixels(m), ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), "edge") for m in materials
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
        texture=Texture(digest(materials), pixels, "atlas"),
        two_sided=any(m.two_sided for m in materials),
        cutout=any(m.cutout for m in materials),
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

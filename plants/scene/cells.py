"""Where each tile goes in an atlas, and how large, so that it keeps its colour in the smallest mips.

A mip averages aligned blocks of texels, so the atlas is halved again and again into cells, which no mip mixes
until one is a single texel. A tile sits in the middle of its cell, in a margin of its own mean colour. The smaller
a part is, the smaller the mips that it samples from afar, and the more of its cell goes to that margin.
Cells that share a half have like colours, for the mips that mix them after all.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plants.geometry.tables import Array

MARGIN = 8  # pixels round a tile at least, which repeat its edge
_FAR_PIXEL = 0.04  # metres that one pixel covers at 30 m, at 540p
_FOOTPRINTS = 1.5  # the two margins together, in such pixels: filtering reads that much beyond a tile
_DENSITY = 4000  # texels a metre that are worth having: a little more than 1080p shows at arm's length
_ENOUGH = 0.75  # an atlas grows until every tile has this share of the pixels that it could use
_USUAL_TILE, _LARGEST_USUAL, _LARGEST = 256, 2048, 4096


@dataclass(frozen=True)
class AtlasPlan:
    size: int = 0  # the longer side in pixels, a power of two; 0 chooses one
    # Without margins for far mips an atlas is smaller and quicker to make, but its sampler must limit its mips.
    far_margins: bool = True


COMPACT = AtlasPlan(far_margins=False)  # for what Panda3D draws at once


class Cells(NamedTuple):
    size: tuple[int, int]  # the atlas's height and width
    cells: Array  # (n, 4) top, left, height and width in pixels
    tiles: Array  # (n, 4) the same of the tile in each


def lay_out(pixels: Array, spans: Array, colours: Array, plan: AtlasPlan) -> Cells:
    """For tiles of (n, 2) pixels that cover (n, 2) metres, both down and across, and have (n, 3) Oklab colours."""
    margins = _FOOTPRINTS * _FAR_PIXEL / spans * plan.far_margins  # for each of a tile's pixels
    useful = np.minimum(pixels, np.maximum(spans * _DENSITY, 2)) if plan.far_margins else pixels
    demands = np.prod(useful + np.maximum(useful * margins, 2 * MARGIN), axis=1)
    largest = _LARGEST if pixels.max() > _USUAL_TILE else _LARGEST_USUAL
    least = int(
        np.ceil(np.log2(len(pixels) * 16))
    )  # however small it is asked to be, a cell has 4 × 4 pixels
    first = 2 * int(np.log2(plan.size)) if plan.size else int(np.log2(demands.sum() * _ENOUGH**2)) + 1
    power = max(least, first if plan.size else min(first, 2 * int(np.log2(largest))))
    while True:
        size = 1 << power // 2, 1 << (power + 1) // 2
        cells = np.zeros((len(pixels), 4), int)
        _share_out(
            cells, np.arange(len(pixels)), np.array([0, 0, *size]), demands, colours * plan.far_margins
        )
        sides = cells[:, 2:]
        room = np.minimum(sides - 2 * np.minimum(MARGIN, sides // 8), sides / (1 + margins))
        if plan.size or size[0] >= largest or (room >= _ENOUGH * useful).all():
            break
        power += 1
    fitted = (room if plan.size else np.minimum(room, pixels)).astype(int).clip(1)
    return Cells(size, cells, np.hstack([cells[:, :2] + (sides - fitted) // 2, fitted]))


def _share_out(cells: Array, rows: Array, area: Array, demands: Array, colours: Array) -> None:
    """Give each of these rows a cell in the area, by cutting it and them in two."""
    if len(rows) == 1:
        cells[rows] = area
        return
    own = colours[rows]
    rows = rows[np.lexsort((-demands[rows], own[:, np.ptp(own, axis=0).argmax()]))]
    shares = np.cumsum(demands[rows])[:-1] / demands[rows].sum()
    most = max(area[2] * area[3] // 32, 1)
    cut = np.clip(np.abs(shares - 0.5).argmin() + 1, len(rows) - most, most)
    axis, half = int(area[3] >= area[2]), area.copy()
    half[2 + axis] //= 2
    _share_out(cells, rows[:cut], half, demands, colours)
    half[axis] += half[2 + axis]
    _share_out(cells, rows[cut:], half, demands, colours)

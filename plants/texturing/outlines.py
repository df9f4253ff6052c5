"""The outlines that can be cut out of a card: a leaf, a sprig of leaves, a head of grass, or moss."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.part_patterns import TILE_SIZE, Canvas, canvas, grey_image

if TYPE_CHECKING:
    from PIL import Image

_Masks = tuple[Array, Array]  # what is left of the card, and where it is shaded


def _leaf_masks(c: Canvas, half_width: Array) -> _Masks:
    """One leaf, on a stalk."""
    inside = np.maximum(half_width, 0.02 * (c.along < 0.9)) - np.abs(c.x)
    return 0.5 + inside * 50, 0.35 * smoothstep(0.06, 0, inside) + 0.2 * smoothstep(-0.02, 0.02, c.x)


def _blade(c: Canvas, fullest: float = 0.75) -> Array:
    """Half the width of a plain leaf that fills its card. A lower `fullest` is widest nearer the base."""
    return np.asarray(0.48 * np.sin(np.pi * ((c.along - 0.08) / 0.92).clip(0) ** fullest).clip(0, 1) ** 0.8)


def _teeth(c: Canvas, count: int, sweep: float) -> Array:
    return np.asarray(((c.along - np.abs(c.x) * sweep) * count) % 1)


def _rounded(c: Canvas, notch: float) -> _Masks:
    """A wedge that ends in a circle, with a notch of this depth in its tip."""
    across = np.abs(c.x)
    circle = 0.48 - 0.9 * notch - np.hypot(across - 0.9 * notch, (c.along - 0.56 - notch * 0.6) * 1.12)
    wedge = np.minimum(0.02 + 0.86 * c.along - across, 0.36 + notch - c.along) * 0.75
    inside = np.maximum(circle, wedge)
    return 0.5 + inside * 50, 0.3 * smoothstep(0.06, 0, inside) + 0.2 * smoothstep(-0.02, 0.02, c.x)


def _ragged(c: Canvas) -> _Masks:
    """Frayed towards the tip or rim, like moss."""
    inside = 0.76 - c.along + 0.24 * c.noise(2.6, 21) + 0.2 * c.noise(11, 22, 2)
    return 0.5 + np.minimum(inside, 0.98 - c.along) * 30, 0.6 * smoothstep(0.14, 0, inside)


def _lobed(c: Canvas) -> _Masks:
    return _leaf_masks(c, _blade(c, 1.3) * (0.42 + 0.58 * np.abs(np.sin(np.pi * _teeth(c, 5, 0.36))) ** 0.7))


def _feathered(c: Canvas) -> _Masks:
    """A fern's leaflet: it tapers from its base, and is cut into lobes almost to its rib."""
    lobes = np.abs(np.sin(np.pi * _teeth(c, 10, 0.09)))
    cover, shade = _leaf_masks(c, 0.5 * (1 - c.along**1.9) * (0.42 + 0.58 * lobes**0.7))
    return cover, shade + 0.5 * smoothstep(0.55, 0.1, lobes) * smoothstep(0.03, 0.12, np.abs(c.x))


def _maple(c: Canvas) -> _Masks:
    rise = c.along - 0.36
    distance, angle = np.hypot(c.x, rise), np.abs(np.degrees(np.arctan2(c.x, rise)))
    corners = (0, 9, 14, 24, 33, 38, 48, 58, 64, 76, 88, 100, 125, 150, 180)
    reach = np.interp(
        angle, corners, np.array([63, 47, 51, 29, 47, 44, 60, 42, 44, 26, 35, 45, 24, 19, 5]) / 100
    )
    stalk = np.where(rise < 0, 0.014 - np.abs(c.x), -1)
    rib = np.abs(angle[..., None] - (0, 48, 100)).min(axis=-1) * np.pi / 180 * distance
    shade = 0.8 * smoothstep(0.016, 0.004, rib) + 0.35 * smoothstep(0.06, 0, reach - distance)
    return 0.5 + np.maximum(reach - distance, stalk) * 70, shade


def _spray(c: Canvas, roots: Array, degrees: Array, lengths: Array, width: float) -> _Masks:
    """Leaves from (n, 2) roots of x and `along`, on a card twice as long as wide. Later ones lie on top."""
    y = c.along * 2
    cover = 0.5 + np.where(c.along < roots[:, 1].max(), 0.018 - np.abs(c.x), -1) * 70
    shade = np.full_like(y, 0.9)
    tones = hashing.uniform("tone", np.arange(len(roots)))
    for (x0, y0), turn, length, tone in zip(roots, np.radians(degrees), lengths, tones, strict=True):
        dx, dy = c.x - x0, y - 2 * y0
        t, across = (dx * np.sin(turn) + dy * np.cos(turn)) / length, dx * np.cos(turn) - dy * np.sin(turn)
        half = width * length * np.sin(np.pi * t.clip(0, 1) ** 0.9).clip(0) ** 0.85
        inside = np.where((t > 0) & (t < 1), half - np.abs(across), -1)
        own = 0.3 * tone + 0.3 * (across > 0) * smoothstep(0, 0.02, np.abs(across)) + 0.45 * (1 - t) ** 2
        shade = np.where(inside > -0.012, own, np.maximum(shade, 0.9 * smoothstep(-0.06, 0, inside)))
        cover = np.maximum(cover, 0.5 + inside * 70)
    return cover, shade


def _shoot(c: Canvas, count: int, paired: bool, degrees: float, length: float, width: float) -> _Masks:
    """Leaves to either side of a stalk, and one on its tip."""
    number = np.arange(count)
    step = (number // 2 * 2 if paired else number) / (count - 1)
    turns = np.where(number == count - 1, 0, (1 - 2 * (number % 2)) * degrees * (1 - 0.25 * step))
    roots = np.column_stack([np.zeros(count), 0.06 + step * (0.93 - length / 2)])
    lengths = length * (1 - 0.14 * hashing.uniform("leaf", number))
    return _spray(c, roots, turns, lengths, width)


def _plume(c: Canvas) -> _Masks:
    """A feathery head of grass."""
    wisps = np.sin(np.pi * _teeth(c, 11, 0.62) + 0.9 * c.noise(7, 2))
    cover, _ = _leaf_masks(c, _blade(c, 0.7) * (0.22 + 0.78 * smoothstep(0.35, 0.9, wisps)))
    return cover, 0.7 * smoothstep(0.9, 0.3, wisps)


OUTLINES: dict[str, Callable[[Canvas], _Masks]] = {
    "leaf": lambda c: _leaf_masks(c, _blade(c)),
    "round": lambda c: _rounded(c, 0),
    "heart": lambda c: _rounded(c, 0.2),
    "toothed": lambda c: _leaf_masks(c, _blade(c) * (0.86 + 0.14 * _teeth(c, 13, 0.3))),
    "lobed": _lobed,
    "feathered": _feathered,
    "maple": _maple,
    "sprig": lambda c: _shoot(c, 7, False, 46, 0.66, 0.28),
    "pinnate": lambda c: _shoot(c, 13, True, 62, 0.54, 0.21),
    "plume": _plume,
    "ear": lambda c: _leaf_masks(c, _blade(c, 0.85) ** 0.6 * (0.4 + 0.36 * _teeth(c, 9, 0.22))),
    "ragged": _ragged,
}


@lru_cache(maxsize=16)
def cutout_masks(layout: str, outline: str, size: int = TILE_SIZE) -> tuple[Image.Image, Image.Image]:
    """What is left of a card, and the shade that sets its leaves apart."""
    cover, shade = OUTLINES[outline](canvas(layout, size))
    return grey_image(cover), grey_image(shade)

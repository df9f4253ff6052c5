"""The outlines that can be cut out of a card: a leaf, a sprig, needles, blossom, a head of grass, or moss."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.part_patterns import PALM, TILE_SIZE, Canvas, canvas, grey_image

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


def _ivy(c: Canvas) -> _Masks:
    """Five blunt lobes round a heart-shaped base."""
    rise = c.along - PALM
    distance, angle = np.hypot(c.x, rise), np.abs(np.degrees(np.arctan2(c.x, rise)))
    corners = (0, 5, 12, 22, 33, 42, 54, 61, 68, 82, 96, 110, 122, 140, 158, 171, 180)
    reaches = np.array([74, 68, 60, 49, 39, 42, 51, 56, 50, 41, 37, 40, 41, 32, 24, 14, 3]) / 100
    inside = np.interp(angle, corners, reaches) - distance
    stalk = np.where(rise < 0, 0.014 - np.abs(c.x), -1)
    return 0.5 + np.maximum(inside, stalk) * 70, 0.4 * smoothstep(0.05, 0, inside) + 0.16 * (c.x > 0)


def _oval(t: Array) -> Array:
    """A leaf's width from its base at 0 to its tip at 1, as a share of the greatest."""
    return np.asarray(np.sin(np.pi * t**0.9).clip(0) ** 0.85)


def _pointed(t: Array) -> Array:
    """Broad at the base and drawn out to a tip, with teeth, as a birch's."""
    width = np.interp(
        t, (0, 0.14, 0.22, 0.33, 0.42, 0.6, 0.82, 1), (0.05, 0.05, 0.62, 0.97, 1, 0.72, 0.26, 0)
    )
    return np.asarray(width * (1 - 0.12 * (t > 0.3) * (1 - t * 11 % 1)))


def _needled(t: Array) -> Array:
    """A conifer's shoot: as wide all along, with a round tip and a fringe of needles."""
    return np.asarray((1 - t**6) ** 0.5 * (0.6 + 0.4 * t**0.3) * (0.55 + 0.45 * (t * 13 % 1)))


def _spray(
    c: Canvas,
    roots: Array,
    degrees: Array,
    lengths: Array,
    width: float,
    profile: Callable[[Array], Array] = _oval,
    aspect: float = 2,
) -> _Masks:
    """Leaves from (n, 2) roots of x and `along`, on a card `aspect` times as long as wide. Later ones lie on top."""
    y = c.along * aspect
    cover = 0.5 + np.where(c.along < roots[:, 1].max(), 0.018 - np.abs(c.x), -1) * 70
    shade = np.full_like(y, 0.9)
    tones = hashing.uniform("tone", np.arange(len(roots)))
    for (x0, y0), turn, length, tone in zip(roots, np.radians(degrees), lengths, tones, strict=True):
        dx, dy = c.x - x0, y - aspect * y0
        t, across = (dx * np.sin(turn) + dy * np.cos(turn)) / length, dx * np.cos(turn) - dy * np.sin(turn)
        half = width * length * profile(t.clip(0, 1))
        inside = np.where((t > 0) & (t < 1), half - np.abs(across), -1)
        own = 0.3 * tone + 0.3 * (across > 0) * smoothstep(0, 0.02, np.abs(across)) + 0.45 * (1 - t) ** 2
        shade = np.where(inside > -0.012, own, np.maximum(shade, 0.9 * smoothstep(-0.06, 0, inside)))
        cover = np.maximum(cover, 0.5 + inside * 70)
    return cover, shade


def _shoot(
    c: Canvas,
    count: int,
    paired: bool,
    degrees: float,
    length: float,
    width: float,
    profile: Callable[[Array], Array] = _oval,
) -> _Masks:
    """Leaves to either side of a stalk, and one on its tip."""
    number = np.arange(count)
    step = (number // 2 * 2 if paired else number) / (count - 1)
    turns = np.where(number == count - 1, 0, (1 - 2 * (number % 2)) * degrees * (1 - 0.25 * step))
    roots = np.column_stack([np.zeros(count), 0.06 + step * (0.93 - length / 2)])
    lengths = length * (1 - 0.14 * hashing.uniform("leaf", number))
    return _spray(c, roots, turns, lengths, width, profile)


def _plume(c: Canvas) -> _Masks:
    """A feathery head of grass."""
    wisps = np.sin(np.pi * _teeth(c, 11, 0.62) + 0.9 * c.noise(7, 2))
    cover, _ = _leaf_masks(c, _blade(c, 0.7) * (0.22 + 0.78 * smoothstep(0.35, 0.9, wisps)))
    return cover, 0.7 * smoothstep(0.9, 0.3, wisps)


def _oak(c: Canvas) -> _Masks:
    """Widest above the middle, with round lobes that are staggered from side to side."""
    lobes = np.abs(np.sin(np.pi * (_teeth(c, 5, 0.3) + 0.4 * (c.x > 0)))) ** 0.55
    body = np.interp(c.along, (0.04, 0.12, 0.4, 0.66, 0.84, 0.95, 1), (0, 0.2, 0.39, 0.49, 0.42, 0.22, 0))
    return _leaf_masks(c, body * (0.56 + 0.44 * lobes))


def _lime(c: Canvas) -> _Masks:
    """Heart-shaped, with its stalk in the notch, on a square card."""
    across = np.abs(c.x)
    lobe = 0.27 - np.hypot(across - 0.21, c.along - 0.4)
    blade = np.interp(c.along, (0.3, 0.42, 0.56, 0.72, 0.86, 1), (0.3, 0.48, 0.44, 0.31, 0.12, 0)) - across
    inside = np.maximum(
        np.where(c.along > 0.3, np.maximum(blade, lobe), lobe), np.where(c.along < 0.5, 0.014 - across, -1)
    )
    return 0.5 + inside * 60, 0.3 * smoothstep(0.06, 0, inside) + 0.2 * smoothstep(-0.02, 0.02, c.x)


def _palmate(c: Canvas) -> _Masks:
    """Seven leaflets from one point, as a horse chestnut's, on a square card."""
    degrees = np.array([-125, 125, -82, 82, -41, 41, 0])
    lengths = np.interp(np.abs(degrees), (0, 41, 82, 125), (0.66, 0.62, 0.48, 0.36))
    return _spray(c, np.tile([0, 0.33], (7, 1)), degrees, lengths, 0.2, lambda t: _oval(t**1.7), 1)


def _fir(c: Canvas) -> _Masks:
    """A flat spray of needled shoots, as a spruce's, on a square card."""
    heights = np.array([0.03, 0.08, 0.25, 0.3, 0.47, 0.51, 0.66, 0.69, 0])
    degrees = np.array([-52, 50, -46, 47, -42, 43, -38, 40, 0])
    lengths = np.array([0.56, 0.58, 0.58, 0.54, 0.44, 0.42, 0.27, 0.26, 0.99])
    cover, shade = np.zeros_like(c.x), np.zeros_like(c.x)
    for height, turn, length in zip(heights, degrees, lengths, strict=True):
        own = _spray(c, np.array([(0, height)]), turn[None], length[None], 0.072 / length, _needled, 1)
        cover, shade = np.maximum(cover, own[0]), np.where(own[0] > 0, own[1], shade)
    return cover, shade


def _tuft(c: Canvas) -> _Masks:
    """Long needles that fan out from the end of a shoot, as a pine's, on a square card."""
    number = np.arange(19)
    step, stray = number / number[-1], hashing.signed("needle", number)
    degrees = (1 - 2 * (number % 2)) * (60 * (1 - step) ** 0.75 + 4 * stray)
    roots = np.column_stack([0 * step, 0.1 + 0.33 * step])
    lengths = 0.56 - 0.08 * hashing.uniform("length", number)
    cover, shade = _spray(c, roots, degrees, lengths, 0.042, lambda t: (1 - t**3) ** 0.8, 1)
    return cover, 0.7 * shade


def _flowers(c: Canvas, flowers: list[tuple[float, float, float]]) -> _Masks:
    """Five notched petals round each x and `along`, of that radius, on a square card. Later ones lie on top."""
    cover, shade = 0.5 + np.where(c.along < 0.5, 0.012 - np.abs(c.x), -1) * 70, np.ones_like(c.x)
    for number, (x, y, radius) in enumerate(flowers):
        distance = np.hypot(c.x - x, c.along - y) / radius
        aside = np.abs((np.arctan2(c.x - x, c.along - y) * 2.5 / np.pi + 0.5 + 0.37 * number) % 1 - 0.5)
        inside = (np.interp(aside, (0, 0.1, 0.25, 0.4, 0.5), (0.88, 1, 0.96, 0.78, 0.45)) - distance) * radius
        own = smoothstep(0.42, 0.12, distance) + 0.3 * smoothstep(0.36, 0.5, aside)
        shade = np.where(inside > -0.008, own, np.maximum(shade, 0.55 * smoothstep(-0.04, 0, inside)))
        cover = np.maximum(cover, 0.5 + inside * 70)
    return cover, shade


_CLUSTER = [
    (-0.1, 0.17, 0.16),
    (0.31, 0.62, 0.18),
    (-0.3, 0.42, 0.19),
    (0.09, 0.82, 0.17),
    (0.22, 0.28, 0.2),
    (-0.22, 0.73, 0.19),
    (0.01, 0.5, 0.21),
]

OUTLINES: dict[str, Callable[[Canvas], _Masks]] = {
    "leaf": lambda c: _leaf_masks(c, _blade(c)),
    "round": lambda c: _rounded(c, 0),
    "heart": lambda c: _rounded(c, 0.2),
    "toothed": lambda c: _leaf_masks(c, _blade(c) * (0.86 + 0.14 * _teeth(c, 13, 0.3))),
    "lobed": _lobed,
    "feathered": _feathered,
    "maple": _maple,
    "ivy": _ivy,
    "sprig": lambda c: _shoot(c, 7, False, 46, 0.66, 0.28),
    "pinnate": lambda c: _shoot(c, 13, True, 62, 0.54, 0.21),
    "plume": _plume,
    "ear": lambda c: _leaf_masks(c, _blade(c, 0.85) ** 0.6 * (0.4 + 0.36 * _teeth(c, 9, 0.22))),
    "ragged": _ragged,
    "oak": _oak,
    "birch": lambda c: _leaf_masks(c, 0.48 * _pointed(c.along)),
    "lime": _lime,
    "narrow": lambda c: _leaf_masks(c, 0.22 * _oval(c.along**0.85)),
    "palmate": _palmate,
    "birch sprig": lambda c: _shoot(c, 7, False, 50, 0.64, 0.36, _pointed),
    "willow sprig": lambda c: _shoot(c, 7, False, 33, 0.88, 0.115),
    "needles": _fir,
    "tuft": _tuft,
    "blossom": lambda c: _flowers(c, [(0, 0.5, 0.48)]),
    "blossoms": lambda c: _flowers(c, _CLUSTER),
}


@lru_cache(maxsize=16)
def cutout_masks(layout: str, outline: str, size: int = TILE_SIZE) -> tuple[Image.Image, Image.Image]:
    """What is left of a card, and the shade that sets its leaves apart."""
    cover, shade = OUTLINES[outline](canvas(layout, size))
    return grey_image(cover), grey_image(shade)

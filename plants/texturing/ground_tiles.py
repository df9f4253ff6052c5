"""Painting a level's four surfaces as textures that tile: mossy turf, packed earth, leaf litter and cracked rock."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from plants.geometry import hashing
from plants.geometry.colour import from_hex, to_linear, to_srgb
from plants.geometry.material import Material, Texture
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.bark_sheet import Sheet
from plants.texturing.finish import Finish, Relief

SURFACES = ("turf", "dirt", "litter", "rock")
ROCK = SURFACES.index("rock")
METRES = {"turf": 2.0, "dirt": 2.5, "litter": 2.5, "rock": 8.0}  # along a tile
_SIZE = 512
_SHEET = Sheet(_SIZE, 1)
_WARM = np.array([1.0, 0.15, -0.9], np.float32)  # how lighter paint also turns in hue
_LEVELS = 4095
_SRGB = np.rint(to_srgb(np.arange(_LEVELS + 1) / _LEVELS) * 255).astype(np.uint8)


class _Stamps(NamedTuple):
    """For each pixel, the topmost of many small shapes."""

    there: Array
    along: Array  # -1 to 1 in its own length
    across: Array
    layer: Array  # 0 for the lowest, to 1
    tone: Array  # its own chances, from -1 to 1
    hue: Array


def _stamps(
    key: str,
    count: int,
    lengths: tuple[float, float],
    width: float,
    pointed: bool,
    turns: Array | None = None,
) -> _Stamps:
    """Half `lengths` are in pixels, and most are short. `turns` is an image of the way that they lie."""
    u, v, size, turn, tone, hue = (
        hashing.uniform(key, n, np.arange(count)).astype(np.float32) for n in range(6)
    )
    x, y = (u * _SIZE).astype(np.int32), (v * _SIZE).astype(np.int32)
    size = size**2 * (lengths[1] - lengths[0]) + lengths[0]
    turn = turn * 2 * np.pi if turns is None else turns[y, x] + (turn - 0.5) * 1.3
    cos, sin = np.cos(turn) / size, np.sin(turn) / size

    def local(number: Array, right: Array, down: Array) -> tuple[Array, Array]:
        return right * cos[number] + down * sin[number], (down * cos[number] - right * sin[number]) / width

    steps = np.arange(-int(lengths[1]), int(lengths[1]) + 1, dtype=np.float32)
    along, across = local(np.arange(count)[:, None, None], steps, steps[:, None])
    number, row, column = np.nonzero(along * along + (np.abs(across) if pointed else across * across) < 1)
    top: Array = np.full(_SIZE**2, -1)
    row, column = (y[number] + row - len(steps) // 2) % _SIZE, (x[number] + column - len(steps) // 2) % _SIZE
    np.maximum.at(top, row * _SIZE + column, number)
    top, pixels, half = top.reshape(_SIZE, _SIZE), np.arange(_SIZE, dtype=np.int32), _SIZE // 2
    right, down = ((apart + half) % _SIZE - half for apart in (pixels - x[top], pixels[:, None] - y[top]))
    own = local(top, right.astype(np.float32), down.astype(np.float32))
    return _Stamps(top >= 0, *own, (top / count).astype(np.float32), tone[top] * 2 - 1, hue[top] * 2 - 1)


def _blurred(image: Array, pixels: int) -> Array:
    from scipy import ndimage

    return np.asarray(ndimage.uniform_filter(image, pixels, mode="wrap"))


def _paint(light: Array, warmth: Array) -> Array:
    return np.asarray(light[..., None] * (1 + warmth[..., None] * _WARM))


def _turf() -> tuple[Array, Array]:
    cushions = _SHEET.rough("cushions", 14, 14)
    blades = _stamps("blades", 7000, (5, 11), 0.2, True, 3 * _SHEET.noise("lie", 12, 12))
    there = blades.there * smoothstep(-0.9, -0.1, _SHEET.rough("bare", 13, 13))
    height = 0.3 * cushions + there * (0.25 + 0.35 * blades.layer + 0.2 * blades.along)
    light = 0.75 + 0.13 * cushions + 0.1 * _SHEET.noise("moss", 150, 150)
    light += there * (0.1 + 0.3 * blades.layer + 0.16 * blades.along + 0.12 * blades.tone)
    return _paint(light, 0.1 * cushions + 0.14 * there * blades.hue), height


def _dirt() -> tuple[Array, Array]:
    broad, grain = _SHEET.rough("packed", 6, 6), _SHEET.rough("crumbs", 44, 44)
    crust = smoothstep(-0.06, 0.06, _SHEET.rough("crust", 11, 11) + 0.25 * grain)
    height = 0.2 * broad + 0.1 * grain + 0.12 * crust
    paint = _paint(1 + 0.09 * broad + 0.06 * grain + 0.09 * crust, 0.04 * broad)
    for name, count, lengths in (("grit", 1100, (1.4, 3.5)), ("pebbles", 110, (3.0, 12.0))):
        stones = _stamps(name, count, lengths, 0.7, False)
        dome = np.sqrt((1 - stones.along**2 - stones.across**2 + 0.25 * grain).clip(0)) * stones.there
        there = dome > 0.2
        height = np.where(there, height + np.minimum(dome, 0.85) * lengths[1] / 11, height)
        own = _paint(1.0 + 0.3 * stones.tone + 0.35 * dome, -0.17 + 0.14 * stones.hue) * (1, 1.08, 1.12)
        paint = np.where(there[..., None], own, paint)
    return paint * (1 - 1.3 * (_blurred(height, 7) - height).clip(0, 0.35))[..., None], height


def _litter() -> tuple[Array, Array]:
    drifts = _SHEET.rough("drifts", 5, 5)
    leaves = _stamps("leaves", 2300, (8, 15), 0.52, True)
    there = leaves.there
    height = there * (0.15 + 0.7 * leaves.layer + 0.15 * np.abs(leaves.across))
    rib = smoothstep(0.16, 0.04, np.abs(leaves.across))
    own = 0.55 + 0.6 * leaves.layer**2 + 0.2 * leaves.tone + 0.07 * np.sign(leaves.across) - 0.12 * rib
    paint = _paint(np.where(there, own, 0.42) * (1 + 0.07 * drifts), there * 0.17 * leaves.hue)
    paint[..., 1] *= 1 + 0.14 * there * leaves.tone
    twigs = _stamps("twigs", 26, (16, 40), 0.045, False)
    height = np.where(twigs.there, 1.1, height)
    paint = np.where(twigs.there[..., None], _paint(0.7 + 0.25 * twigs.tone, twigs.hue * 0.05 - 0.2), paint)
    return paint * (1 - 1.1 * (_blurred(height, 5) - height).clip(0, 0.4))[..., None], height


def _rock() -> tuple[Array, Array]:
    """Flat facets of two sizes, each tipped its own way. Few of their edges open, or it would look like paving."""
    s = _SHEET
    x, y = s.x + 0.022 * s.rough("bend x", 6, 6), s.y + 0.016 * s.rough("bend y", 5, 5)
    slabs, chips = s.cells("slabs", 3, 4, x, y + x), s.cells("chips", 9, 14, x, y)
    opening, broken = (
        smoothstep(-0.1, 0.6, s.noise("open", 7, 7)),
        smoothstep(-0.5, 0.3, s.noise("broken", 5, 5)),
    )
    crack = smoothstep(0.005 + 0.018 * opening, 0, slabs.edge) * opening
    hairline = smoothstep(0.04, 0, chips.edge) * smoothstep(0.25, 0.7, s.noise("hair", 11, 11))
    grain, beds = s.rough("grain", 48, 48), s.rough("beds", 4, 22)
    ledges = smoothstep(-0.05, 0.05, beds) * (1 - broken)
    large, small = (
        cells.x * np.sin(9 * cells.value) + cells.y * np.cos(9 * cells.value) for cells in (slabs, chips)
    )
    height = 1.5 * large * smoothstep(0, 0.06, slabs.edge) + 0.8 * small * broken * smoothstep(
        0, 0.1, chips.edge
    )
    height += 0.1 * grain + 0.2 * ledges - 0.25 * hairline - 0.6 * crack
    light = 1 + 0.12 * slabs.value + 0.15 * chips.value * broken + 0.2 * large + 0.1 * grain + 0.1 * ledges
    lichen = smoothstep(0.55, 0.65, s.rough("lichen", 13, 13) + 0.4 * grain)
    light = light * (1 - 0.6 * crack) * (1 - 0.35 * hairline) + 0.12 * lichen
    return _paint(light, 0.03 * slabs.value + 0.03 * beds + 0.08 * lichen), height


_PAINTERS: dict[str, Callable[[], tuple[Array, Array]]] = dict(
    zip(SURFACES, (_turf, _dirt, _litter, _rock), strict=True)
)


@cache
def _painted(surface: str) -> tuple[Array, Array]:
    """A linear multiplier whose mean is 1 in each channel, and heights."""
    paint, height = _PAINTERS[surface]()
    return (paint / paint.mean(axis=(0, 1))).astype(np.float32), height.astype(np.float32)


@lru_cache(maxsize=32)
def shading(surface: str, pixels: int) -> Array:
    """(pixels, pixels) lightness of its tile, about 1, top row first. `pixels` is a power of two."""
    step = max(_SIZE // pixels, 1)
    return np.asarray(_painted(surface)[0][..., 1].reshape(_SIZE // step, step, -1, step).mean(axis=(1, 3)))


def encoded(linear: Array) -> Array:
    """(..., 4) opaque uint8 sRGB pixels from (..., 3) linear colours."""
    pixels = np.full((*linear.shape[:-1], 4), 255, np.uint8)
    pixels[..., :3] = _SRGB.take((linear.clip(0, 1) * _LEVELS + 0.5).astype(np.intp))
    return pixels


@dataclass(frozen=True)
class _Relief:
    surface: str

    def relief(self, enlarged: int) -> Relief:
        return Relief(_painted(self.surface)[1], 0.0, 0.0, tiles=True)


@lru_cache(maxsize=16)
def material(surface: str, colour: str) -> Material:
    """One of `SURFACES`, whose mean is this colour."""
    pixels = encoded(_painted(surface)[0] * to_linear(from_hex(colour)))
    texture = Texture(hashing.digest("ground tile", surface, colour), pixels, surface)
    return Finish(roughness=1.0, bump=0.7).apply(
        Material(surface, texture=texture, separate=True), _Relief(surface)
    )

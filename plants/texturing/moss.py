"""Painting moss: a carpet of starry shoots that tiles, and flecks and tufts that are cut out of it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plants.geometry import hashing
from plants.geometry.colour import from_hex
from plants.geometry.material import Texture
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.bark_sheet import Sheet
from plants.texturing.finish import Relief

CARD = 0.24  # a card's width, as a share of the carpet's

_SIZE = 384
_CARD_SIZE = 112  # with its margins in the atlas, 128
_SHOOTS = 60  # across the carpet


@dataclass(frozen=True)
class MossPaint:
    colour: str
    deep_colour: str
    tip_colour: str
    stains: tuple[tuple[str, float], ...] = ()  # colours that it is taken a share of the way to


@lru_cache(maxsize=2)
def _masks(enlarged: int) -> tuple[Array, Array]:
    """The height, and the tone: -1 for the deep colour, and 1 for that of the tips."""
    s = Sheet(_SIZE * enlarged, 1)
    x, y = (place + 0.012 * s.rough(key, 12, 12) for place, key in ((s.x, "warp x"), (s.y, "warp y")))
    clumps = s.cells("clumps", 17, 17, x, y)
    domes = 0.45 * smoothstep(0.85, 0.0, np.hypot(clumps.x, clumps.y)) + 0.3 + 0.3 * s.rough("domes", 13, 13)
    shoots = np.zeros_like(x)
    for layer, weight in enumerate((0.7, 1.0)):
        cells = s.cells(f"shoots {layer}", _SHOOTS - 7 * layer, _SHOOTS - 7 * layer, x, y)
        arms = np.cos(5 * np.arctan2(cells.y, cells.x) + 9 * cells.value)
        star = smoothstep(0.5 + 0.17 * arms, 0.12, np.hypot(cells.x, cells.y))
        shoots = np.maximum(shoots, weight * star * (0.75 + 0.25 * cells.value))
    tone = 0.62 * domes + shoots * (0.4 + 0.45 * domes) + 0.3 * s.rough("drifts", 4, 4) - 0.42
    return 0.6 * domes + 0.35 * shoots - 0.5, tone


@dataclass(frozen=True)
class MossSurface:
    enlarged: int = 1

    def relief(self, enlarged: int) -> Relief:
        height, tone = _masks(self.enlarged * enlarged)
        return Relief(height, tone.clip(0, 1), 0.5, scale=self.enlarged * enlarged, tiles=True)


@lru_cache(maxsize=16)
def moss_texture(paint: MossPaint, enlarged: int = 1) -> Texture:
    stops = np.array([from_hex(colour) for colour in (paint.deep_colour, paint.colour, paint.tip_colour)])
    lightness = ((stops.mean(axis=1) + 0.05) / (stops[1].mean() + 0.05)).clip(0.55, 1.35)[:, None]
    for colour, share in paint.stains:
        stops += (lightness * from_hex(colour) - stops) * share
    ramp = np.column_stack([np.interp(np.arange(256), (0, 128, 255), channel) for channel in stops.T])
    table = np.rint(np.column_stack([ramp.clip(0, 1), np.ones(256)]) * 255).astype(np.uint8)
    pixels = table[(_masks(enlarged)[1] * 128 + 128).clip(0, 255).astype(np.uint8)]
    return Texture(hashing.digest(paint, enlarged), pixels, "moss")


@lru_cache(maxsize=32)
def moss_card(carpet: Texture, kind: str) -> Texture:
    """A `fleck`, which is seen from above, or a `tuft`, which is seen from the side."""
    rows, columns = (max(round(side * CARD), 1) for side in carpet.pixels.shape[:2])
    pixels = resize_pixels(
        np.ascontiguousarray(carpet.pixels[:rows, :columns]), _CARD_SIZE, _CARD_SIZE
    ).copy()
    cover, light = _fleck() if kind == "fleck" else _tuft()
    pixels[..., :3] = (pixels[..., :3] * light[..., None]).clip(0, 255)
    pixels[..., 3] = cover.clip(0, 1) * 255
    return Texture(hashing.digest(carpet.key, kind), pixels, kind)


def _fleck() -> tuple[Array, Array]:
    """Solid in the middle, and breaking up into single shoots."""
    s = Sheet(_CARD_SIZE, 1)
    away = 2 * np.hypot(s.x - 0.5, s.y - 0.5)
    x, y = np.broadcast_arrays(s.x, s.y)
    cells = s.cells("fleck", 13, 13, x, y)
    inside = (
        0.95 - away + 0.3 * s.rough("lobes", 4, 4) + 0.27 * cells.value - 0.75 * np.hypot(cells.x, cells.y)
    )
    return 0.5 + 14 * np.minimum(inside, 0.97 - away), 0.85 + 0.25 * smoothstep(0, 0.3, inside)


def _tuft() -> tuple[Array, Array]:
    """A fan of feathery shoots."""
    s, number = Sheet(_CARD_SIZE, 1), np.arange(26)[:, None, None]
    root = (number / 25 - 0.5) * 0.72
    length = (0.4 + 0.58 * hashing.uniform("tuft", number)) * (1 - 5 * root**2)
    along = (1 - s.y) / length
    middle = root + (0.3 * root + 0.1 * hashing.signed("lean", number)) * along**1.5
    half = (0.028 + 0.008 * np.sin(along * length * 52 + number)) * (1.02 - along**3)
    inside = np.where(along < 1, half - np.abs(s.x - 0.5 - middle), -1).max(axis=0)
    return 0.5 + 70 * inside, np.broadcast_to(0.95 + 0.35 * (1 - s.y), inside.shape)

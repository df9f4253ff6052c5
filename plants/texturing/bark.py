"""Painting bark that tiles. U runs round the branch, and V along it."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from plants.geometry.colour import from_hex
from plants.geometry.hashing import digest
from plants.geometry.material import Texture
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.bark_patterns import BARKS, BarkMasks
from plants.texturing.bark_sheet import Sheet
from plants.texturing.finish import Relief

_WIDTH = 256
_LICHEN_EDGE = 0.12  # the share of the bark over which a patch fades in


def _sheet(kind: str, enlarged: int) -> Sheet:
    return Sheet(_WIDTH * enlarged, BARKS[kind][1])


@lru_cache(maxsize=12)
def _masks(kind: str, enlarged: int) -> BarkMasks:
    height, cracks, tone = (mask.astype(np.float32) for mask in BARKS[kind][0](_sheet(kind, enlarged)))
    return BarkMasks(height, cracks.clip(0, 1), tone.clip(-1, 1))


@lru_cache(maxsize=12)
def _lichen_order(kind: str, enlarged: int) -> Array:
    """For each pixel, the share of the bark that lichen covers before it. It keeps out of cracks."""
    sheet = _sheet(kind, enlarged)
    liking = sheet.rough("lichen", 9, 7) + 0.4 * sheet.rough("crumbs", 44, 40)
    liking -= 0.8 * _masks(kind, enlarged).cracks
    shares = np.linspace(0, 1, 33)
    order = 1 - np.interp(liking, np.quantile(liking[::3, ::3], shares), shares)
    return np.asarray(order, np.float32)


@dataclass(frozen=True)
class BarkSurface:
    """All of a painted bark but its colours."""

    kind: str
    lichen: float

    def lichen_mask(self, enlarged: int) -> Array:
        if not self.lichen:
            return np.zeros_like(_masks(self.kind, enlarged).cracks)
        order = _lichen_order(self.kind, enlarged)
        return smoothstep(0, _LICHEN_EDGE, self.lichen * (1 + _LICHEN_EDGE) - order).astype(np.float32)

    def relief(self, enlarged: int) -> Relief:
        (height, cracks, _), lichen = _masks(self.kind, enlarged), self.lichen_mask(enlarged)
        along = np.linspace(1, 0, len(height))[:, None]
        dullness = 0.8 * np.maximum(cracks, lichen)
        return Relief(height + 0.08 * lichen, cracks, along, dullness, 1.0, enlarged, True)


@lru_cache(maxsize=12)
def _weights(surface: BarkSurface, enlarged: int) -> Array:
    """(height, width, 5): how much each pixel has of the bark's colour, deep and bleached, cracks and lichen."""
    (_, cracks, tone), lichen = _masks(surface.kind, enlarged), 0.75 * surface.lichen_mask(enlarged)
    bark = (1 - cracks) * (1 - lichen)
    tones = (1 - np.abs(tone), (-tone).clip(0), tone.clip(0))
    growth = lichen * (1 + 0.2 * tone - 0.6 * cracks)
    return np.dstack([*(bark * share for share in tones), cracks * (1 - lichen), growth])


@lru_cache(maxsize=16)
def bark_texture(
    surface: BarkSurface, colour: str, crack_colour: str, lichen_colour: str, enlarged: int = 1
) -> Texture:
    own = np.array(from_hex(colour))
    # Multiplying a colour by itself deepens it, where black would turn it grey. Weather greys what stands out.
    deep, bleached = own * (0.45 + 0.3 * own), np.minimum(1.15 * own + 0.3 * own.mean(), 0.5 + 0.5 * own)
    palette = np.array([own, deep, bleached, from_hex(crack_colour), from_hex(lichen_colour)], np.float32)
    weights = _weights(surface, enlarged)
    pixels = np.full((*weights.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = (weights @ (255 * palette) + 0.5).clip(0, 255)
    recipe = (surface, colour, crack_colour, lichen_colour)
    return Texture(digest(*recipe, enlarged), pixels, "bark", repaint=partial(bark_texture, *recipe))

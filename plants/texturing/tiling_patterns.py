"""Textures painted from a few colours. All but ramps tile without a seam."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.colour import from_hex
from plants.geometry.material import Texture
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.value_noise import lattice, tiling_noise

_RAMP_SIZE = 240  # with its margins in the atlas, a tile is 256 pixels wide
_TILING_SIZE = 256
_PLANKS = 6
_BLOCK = 8  # coarse pixels along a block's side


_noise = partial(tiling_noise, size=_TILING_SIZE)


def _speckle() -> Array:
    spots = smoothstep(0.45, 0.7, _noise("spots", 56, 56) * 0.7 + _noise("clusters", 23, 23) * 0.45)
    clouds = 0.25 + 0.22 * _noise("clouds", 5, 5) + 0.12 * _noise("dust", 17, 17)
    return clouds + 0.45 * spots + 0.08 * _noise("grit", 90, 90)


def _streaks() -> Array:
    return 0.45 + 0.4 * _noise("broad", 14, 2) + 0.3 * _noise("fine", 70, 5)


def _planks() -> Array:
    down, across = (np.indices((_TILING_SIZE,) * 2) + 0.5) / _TILING_SIZE
    plank, inside = np.divmod(across * _PLANKS, 1)
    plank = plank.astype(int)
    along = (down + plank * 0.382) % 1
    gap = np.minimum(np.minimum(inside, 1 - inside) / _PLANKS, np.minimum(along, 1 - along))
    wood = 0.2 + 0.17 * hashing.signed("planks", plank) + 0.12 * _noise("grain", 90, 4)
    return np.maximum(wood, smoothstep(0.009, 0.002, gap))


def _checks() -> Array:
    return np.asarray((np.indices((_TILING_SIZE,) * 2) * 8 // _TILING_SIZE).sum(axis=0) % 2)


# Each gives the share of the second colour in every pixel.
PATTERNS: dict[str, Callable[[], Array]] = {
    "speckle": _speckle,
    "streaks": _streaks,
    "planks": _planks,
    "checks": _checks,
}


def _texture(name: str, colours: Array, *recipe: object) -> Texture:
    pixels = np.full((*colours.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = np.rint(colours.clip(0, 1) * 255)
    return Texture(hashing.digest(name, *recipe), pixels, name)


@lru_cache(maxsize=16)
def pattern_texture(name: str, first: str, second: str) -> Texture:
    share = PATTERNS[name]().clip(0, 1)[..., None]
    return _texture(name, from_hex(first) * (1 - share) + from_hex(second) * share, first, second)


@lru_cache(maxsize=16)
def ramp_texture(colours: tuple[str, ...], sharpness: float, speckle: float) -> Texture:
    """Equal bands of colour from the bottom up. `speckle` frays them, and adds light and dark flecks."""
    level = np.repeat(
        1 - (np.arange(_RAMP_SIZE)[:, None] + 0.5) / _RAMP_SIZE, _RAMP_SIZE if speckle else 16, axis=1
    )
    light = np.ones_like(level)
    if speckle:
        fray, fringe = tiling_noise("fray", 14, 14, _RAMP_SIZE), tiling_noise("fringe", 45, 45, _RAMP_SIZE)
        level += speckle * 0.12 * (fray + 0.5 * fringe)
        flecks = tiling_noise("flecks", 60, 60, _RAMP_SIZE)
        light += speckle * (0.14 * tiling_noise("clouds", 12, 12, _RAMP_SIZE) + 0.3 * flecks**3)
    # Smooth ramps reach their first and last colours at the very ends; sharp ones give each an equal band.
    place = level * (len(colours) - 1 + sharpness) - sharpness / 2
    step = np.floor(place)
    place = step + np.clip((place - step - 0.5) / max(1 - sharpness, 1e-3) + 0.5, 0, 1)
    channels = np.array([from_hex(colour) for colour in colours]).T
    pixels = np.stack([np.interp(place, np.arange(len(colours)), channel) for channel in channels], axis=2)
    return _texture("ramp", pixels * light[..., None], colours, sharpness, speckle)


@lru_cache(maxsize=32)
def block_texture(name: str, colour: str, grain: float, fringe: str = "") -> Texture:
    """One block's face in coarse pixels, with a ragged band of the `fringe` colour along its top."""
    pixels = np.full((_BLOCK, _BLOCK, 3), from_hex(colour))
    if fringe:
        depth = 2 + hashing.uniform(name, "fringe", np.arange(_BLOCK)) * 2
        pixels[np.arange(_BLOCK)[:, None] < depth] = from_hex(fringe)
    pixels *= 1 + grain * lattice(_BLOCK, _BLOCK, name)[..., None]
    # Enlarged, so that the pixels stay square under an engine's smooth filtering.
    return _texture(name, pixels.repeat(8, axis=0).repeat(8, axis=1), colour, grain, fringe)

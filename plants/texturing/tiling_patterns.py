"""Textures painted from a few colours. All but ramps tile without a seam."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.colour import from_hex
from plants.geometry.material import Texture
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep
from plants.texturing.finish import Relief
from plants.texturing.value_noise import lattice, tiling_noise

_RAMP_SIZE = 240  # with its margins in the atlas, a tile is 256 pixels wide
_TILING_SIZE = 256
_PLANKS = 6
_PLATES = 11
_BLOCK = 8  # coarse pixels along a block's side


def _speckle(size: int) -> Array:
    noise = partial(tiling_noise, size=size)
    spots = smoothstep(0.45, 0.7, noise("spots", 56, 56) * 0.7 + noise("clusters", 23, 23) * 0.45)
    clouds = 0.25 + 0.22 * noise("clouds", 5, 5) + 0.12 * noise("dust", 17, 17)
    return clouds + 0.45 * spots + 0.08 * noise("grit", 90, 90)


def _streaks(size: int) -> Array:
    return 0.45 + 0.4 * tiling_noise("broad", 14, 2, size) + 0.3 * tiling_noise("fine", 70, 5, size)


def _planks(size: int) -> Array:
    down, across = (np.indices((size, size)) + 0.5) / size
    plank, inside = np.divmod(across * _PLANKS, 1)
    plank = plank.astype(int)
    along = (down + plank * 0.382) % 1
    gap = np.minimum(np.minimum(inside, 1 - inside) / _PLANKS, np.minimum(along, 1 - along))
    wood = 0.2 + 0.17 * hashing.signed("planks", plank) + 0.12 * tiling_noise("grain", 90, 4, size)
    return np.maximum(wood, smoothstep(0.009, 0.002, gap))


def _checks(size: int) -> Array:
    return np.asarray((np.indices((size, size)) * 8 // size).sum(axis=0) % 2)


def _cracks(size: int) -> Array:
    """Stone: plates of different tones, parted by cracks that wander, and thin out to nothing here and there."""
    from scipy.spatial import cKDTree

    noise = partial(tiling_noise, size=size)
    wander = np.stack([0.022 * noise(f"bend {n}", 7, 7) + 0.007 * noise(f"kink {n}", 29, 29) for n in "yx"])
    places = np.moveaxis((np.indices((size, size)) + 0.5) / size + wander, 0, -1) % 1
    centres = hashing.uniform("plates", np.arange(2 * _PLATES)).reshape(-1, 2)
    distances, plates = map(np.asarray, cKDTree(centres, boxsize=np.ones(2)).query(places, 2))
    width = 0.022 * smoothstep(-0.75, 0.5, noise("open", 4, 4)) + 1e-4
    crack = smoothstep(1, 0.15, (distances[..., 1] - distances[..., 0]) / width) * smoothstep(
        0.002, 0.008, width
    )
    tones = 0.14 * hashing.signed("plates", plates[..., 0]) * (width / 0.022)
    face = 0.16 + 0.22 * _speckle(size) + 0.12 * noise("stains", 6, 6) + tones
    return np.asarray(face + (1 - face) * crack)


# Each gives the share of the second colour in every pixel. Beside it is how deep that colour lies.
PATTERNS: dict[str, tuple[Callable[[int], Array], float]] = {
    "speckle": (_speckle, 0.7),
    "streaks": (_streaks, 0.9),
    "planks": (_planks, 1.2),
    "checks": (_checks, 0.0),
    "cracks": (_cracks, 1.6),
}


@lru_cache(maxsize=8)
def _shares(name: str, enlarged: int) -> Array:
    return PATTERNS[name][0](_TILING_SIZE * enlarged).clip(0, 1)


@dataclass(frozen=True)
class PatternSurface:
    name: str

    def relief(self, enlarged: int) -> Relief:
        shares = _shares(self.name, enlarged)
        along = np.linspace(1, 0, len(shares))[:, None]
        return Relief(
            -PATTERNS[self.name][1] * shares, shares, along, 0.3 * (shares - 0.3), 1.0, enlarged, True
        )


@dataclass(frozen=True)
class ImageSurface:
    """Any image, taken to be lower where it is darker. Its markings are its light parts."""

    image: Texture

    def relief(self, enlarged: int) -> Relief:
        image = self.image.enlarged(enlarged)
        light = image.pixels[..., :3] @ np.array([0.3, 0.59, 0.11], np.float32) / 255
        along, scale = np.linspace(1, 0, len(light))[:, None], max(len(light) / _TILING_SIZE, 1)
        tiles = image.sampler.wrap_u == image.sampler.wrap_v == "repeat"
        markings = smoothstep(light.mean(), light.max() + 1e-3, light)
        return Relief(light, markings, along, 0.0, 1.0, scale, tiles)


@dataclass(frozen=True)
class RampSurface:
    speckle: float

    def relief(self, enlarged: int) -> Relief:
        flecks = tiling_noise("flecks", 60, 60, _RAMP_SIZE * enlarged) ** 3
        along = np.linspace(1, 0, len(flecks))[:, None]
        return Relief(flecks * self.speckle, smoothstep(0.1, 0.5, flecks), along, scale=enlarged)


def _texture(name: str, colours: Array, *recipe: object) -> Texture:
    pixels = np.full((*colours.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = np.rint(colours.clip(0, 1) * 255)
    return Texture(hashing.digest(name, *recipe), pixels, name)


@lru_cache(maxsize=16)
def pattern_texture(name: str, first: str, second: str, enlarged: int = 1) -> Texture:
    share = _shares(name, enlarged)[..., None]
    texture = _texture(
        name, (1 - share) * from_hex(first) + share * from_hex(second), first, second, enlarged
    )
    return replace(texture, repaint=partial(pattern_texture, name, first, second))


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

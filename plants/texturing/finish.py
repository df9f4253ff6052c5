"""A surface's normal, ORM and emission maps, from the same grey masks that its colour is painted with."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Literal, NamedTuple, Protocol

import numpy as np

from plants.geometry.colour import from_hex, to_linear, to_srgb
from plants.geometry.hashing import digest
from plants.geometry.material import Maps, MapSource, Material, Sampler, Texture
from plants.geometry.tables import Array

EMISSION_AREAS = ("all", "markings", "between markings", "tip", "base")

_DEPTH = 5.0  # pixels of a usual tile that a height of 1 stands for, at a bump of 1
_SOFTNESS = 0.8  # and over which an edge in a mask is rounded
_SWELL = 4.0  # and over which the ground rises beside a furrow
_HOLLOWS = 5.0  # and within which higher ground shades a hollow


class Relief(NamedTuple):
    """(height, width) masks of a surface, top row first, or numbers where they are even."""

    height: Array  # about -1 to 1
    markings: Array | float  # 1 where the pattern is
    along: Array | float  # 0 at the base and 1 at the tip
    dullness: Array | float = 0.0  # added to its roughness
    thinness: Array | float = 1.0  # multiplies its translucency
    scale: float = 1.0  # its pixels for each of a usual tile's
    tiles: bool = False  # whether it repeats; if not, it is mirrored at its edges


class ReliefSource(Protocol):
    """A recipe, which must hash and pickle."""

    def relief(self, enlarged: int) -> Relief: ...


@dataclass(frozen=True)
class Finish:
    """All that says how a surface takes the light, beyond its colour."""

    roughness: float = 0.8
    bump: float = 0.0
    translucency: float = 0.0
    emission: str = "#000000"
    emission_strength: float = 0.0
    emission_area: str = "all"

    def apply(self, material: Material, surface: ReliefSource | None = None) -> Material:
        """The material with this finish, and with maps if its surface has any relief."""
        finish = self if self.emission_strength else replace(self, emission="#000000", emission_area="all")
        sampler = material.texture.sampler if material.texture else Sampler()
        return replace(
            material,
            roughness=self.roughness,
            translucency=self.translucency,
            emission=from_hex(finish.emission),
            emission_strength=self.emission_strength,
            map_source=_PaintedMaps(surface, finish, sampler) if surface else Maps(),
        )

    def add_light(self, material: Material) -> Material:
        """A model's own material, with this one's translucency and glow where it has none itself."""
        if self.translucency and not material.translucency:
            source = _TranslucentMaps(material.map_source, self.translucency)
            material = replace(material, translucency=self.translucency, map_source=source)
        if self.emission_strength and not material.emission_strength:
            return replace(
                material, emission=from_hex(self.emission), emission_strength=self.emission_strength
            )
        return material


@dataclass(frozen=True)
class _TranslucentMaps:
    source: MapSource
    translucency: float

    def load(self) -> Maps:
        return _with_translucency(self.source.load(), self.translucency)


@lru_cache(maxsize=8)
def _with_translucency(maps: Maps, translucency: float) -> Maps:
    if maps.orm is None:
        return maps
    pixels = maps.orm.pixels.copy()
    pixels[..., 3] = round(255 * translucency)
    return replace(maps, orm=replace(maps.orm, key=digest(maps.orm.key, translucency), pixels=pixels))


@dataclass(frozen=True)
class _PaintedMaps:
    surface: ReliefSource
    finish: Finish
    sampler: Sampler

    def load(self) -> Maps:
        return _paint_maps(self, 1)

    def enlarged(self, name: str, factor: int) -> Texture:
        texture: Texture = getattr(_paint_maps(self, factor), name)
        return texture


@lru_cache(maxsize=96)
def _paint_maps(source: _PaintedMaps, enlarged: int) -> Maps:
    from scipy import ndimage

    finish, relief = source.finish, source.surface.relief(enlarged)
    shape = relief.height.shape
    mode: Literal["wrap", "reflect"] = "wrap" if relief.tiles else "reflect"

    def texture(name: str, *channels: Array | float) -> Texture:
        pixels = np.empty((*shape, 4), np.uint8)
        for number, channel in enumerate(channels):
            pixels[..., number] = np.clip(channel, 0, 1) * 255 + 0.5
        key, repaint = digest(source, enlarged, name), partial(source.enlarged, name)
        return Texture(key, pixels, name, source.sampler, repaint=repaint)

    normal, occlusion = None, np.float32(1)
    if finish.bump and np.ptp(relief.height):
        softness = _SOFTNESS * relief.scale**0.5
        height = ndimage.gaussian_filter(relief.height.astype(np.float32), softness, mode=mode) * finish.bump
        # Flat ground between steep edges takes the light as paint does. Plates and blades must swell.
        width = 2 * int(_SWELL * relief.scale) + 1
        swell = ndimage.uniform_filter(ndimage.uniform_filter(height, width, mode=mode), width, mode=mode)
        step = np.array([-0.5, 0, 0.5]) * _DEPTH * relief.scale
        down, across = (
            ndimage.correlate1d(0.7 * height + 2 * swell, step, axis, mode=mode) for axis in (0, 1)
        )
        half = 0.5 / np.sqrt(1 + down * down + across * across)
        # A normal leans away from rising ground, and V rises towards the top row.
        normal = texture("normal", 0.5 - across * half, 0.5 + down * half, 0.5 + half, 1)
        around = ndimage.uniform_filter(height, int(2 * _HOLLOWS * relief.scale) + 1, mode=mode)
        occlusion = 1 - (0.9 * (around - height)).clip(0, 0.6)
    # Glossy things show their dull spots most.
    roughness = finish.roughness + relief.dullness * (1.1 - finish.roughness)
    orm = texture("orm", occlusion, roughness, 0, finish.translucency * relief.thinness)  # type: ignore[arg-type]
    if not finish.emission_strength:
        return Maps(normal, orm)
    glow = _glow(relief, finish.emission_area)
    colour = to_linear(from_hex(finish.emission))
    return Maps(normal, orm, texture("emission", *(to_srgb(glow * channel) for channel in colour), 1))


def _glow(relief: Relief, area: str) -> Array:
    """The share of the light that each pixel gives. It is never even, or a glowing thing would lose its form."""
    fade = 1.0 if relief.tiles else 0.12 + 0.88 * np.square(relief.along)  # towards the base
    mask = {
        "all": 1 - 0.6 * np.asarray(relief.markings),
        "markings": relief.markings * fade,
        "between markings": (1 - np.asarray(relief.markings)) * fade,
        "tip": np.power(relief.along, 5),
        "base": np.power(1 - np.asarray(relief.along), 3),
    }[area]
    return np.asarray(mask * (1 + 0.5 * (relief.height - relief.height.max())).clip(0.6, 1))

"""An image set as a material: with the maps beside it, and relief from its own light and dark for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from plants.geometry.colour import from_hex
from plants.geometry.hashing import digest
from plants.geometry.material import Maps, MapSource, Material, Texture
from plants.geometry.resampling import resize_pixels
from plants.kitbash.images.cutouts import Cutout
from plants.readers.materials.image_sets import ImageSet
from plants.readers.materials.maps import ORM, with_maps
from plants.texturing.finish import Finish
from plants.texturing.tiling_patterns import ImageSurface

_USUAL_BUMP = 0.5  # at which a normal map is as strong as it was made


@dataclass(frozen=True)
class Picture:
    images: ImageSet
    cutout: Cutout | None = None  # the part of it that is meant
    enlarged: int = 1
    is_leaf: bool = False

    @property
    def texture(self) -> Texture:
        return self.cutout.texture(self.enlarged) if self.cutout else self.images.colour

    def apply(self, material: Material, finish: Finish, stains: Sequence[tuple[str, float]] = ()) -> Material:
        """The material with this image, taken a share of the way to each colour of the `stains`."""
        texture = self.texture
        for colour, share in stains:
            texture = _stained(texture, colour, round(share, 2)) if share >= 0.005 else texture
        material = replace(material, texture=texture, separate=self.cutout is None)
        material = finish.apply(material, ImageSurface(self.texture))
        layers = dict(self.images.layers)
        if normal := layers.get("normal"):
            layers["normal"] = replace(normal, factor=finish.bump / _USUAL_BUMP)
        if through := layers.get("translucency"):  # its lightest parts let as much through as is asked
            lightest = max(np.quantile(through.texture.pixels[::8, ::8, through.channel], 0.98), 1)
            layers["translucency"] = replace(through, factor=float(finish.translucency * 255 / lightest))
        if not layers:
            return material
        own = with_maps(Material(), layers).map_source
        own = self.cutout.maps(own, self.enlarged) if self.cutout else own
        channels = tuple(number for number, role in enumerate(ORM) if role in layers)
        return replace(material, map_source=_OverlaidMaps(material.map_source, own, channels))


@dataclass(frozen=True)
class _OverlaidMaps:
    painted: MapSource
    own: MapSource
    channels: tuple[int, ...]  # of the ORM map, that are its own

    def load(self) -> Maps:
        return _overlay(self)


@lru_cache(maxsize=32)
def _overlay(source: _OverlaidMaps) -> Maps:
    painted, own = source.painted.load(), source.own.load()
    orm = painted.orm
    if orm and own.orm:
        pixels = resize_pixels(orm.pixels, *own.orm.pixels.shape[:2]).copy()
        pixels[..., source.channels] = own.orm.pixels[..., source.channels]
        orm = replace(orm, key=digest(orm.key, own.orm.key), pixels=pixels, repaint=None)
    return Maps(own.normal or painted.normal, orm, painted.emission)


@lru_cache(maxsize=96)
def _stained(texture: Texture, colour: str, share: float, enlarged: int = 1) -> Texture:
    """Each texel keeps its lightness beside the mean, so that veins and spots still show."""
    source = texture.enlarged(enlarged)
    colours, shown = source.pixels[..., :3].astype(np.float32), source.pixels[..., 3] > 127
    light = colours @ np.full(3, 1 / 3, np.float32) + 12
    beside = (light / light[shown if shown.any() else ~shown].mean()).clip(0.45, 1.35)
    colours += (beside[..., None] * (255 * np.array(from_hex(colour), np.float32)) - colours) * share
    pixels = np.dstack([np.rint(colours.clip(0, 255)).astype(np.uint8), source.pixels[..., 3]])
    repaint = texture.repaint and partial(_stained, texture, colour, share)
    return replace(source, key=digest(source.key, colour, share), pixels=pixels, repaint=repaint)

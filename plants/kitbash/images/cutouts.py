"""The separate leaves in a photograph, each cropped and stood upright."""

from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from plants.geometry.hashing import digest
from plants.geometry.material import CLAMPED, Maps, MapSource, Texture
from plants.geometry.resampling import resize_pixels
from plants.geometry.tables import Array
from plants.kitbash.images.keying import keyed
from plants.kitbash.images.orienting import find_base
from plants.scene.texels import bleed

MOST_LEAVES = 16

_LARGEST = 2048  # pixels along a photograph that are worked with
_SURVEY = 256  # and along a leaf whose stalk is looked for
_TILE = 512  # and along its tile; half as many on a sheet of many
_MANY = 4
_SPECK = 0.04  # what has less than this share of the largest leaf's area is dirt
_GAP = 1 / 500  # bits within this share of the photograph's side belong together
_BORDER = 0.012  # clear all round a tile, as a share of the leaf's length
_SOLID = 200  # the alpha from which a texel's colour is the leaf's own


@dataclass(frozen=True)
class Cutout:
    """One leaf. Its measures are in the photograph's pixels, from its base: to the right, and up the leaf."""

    key: str
    photo: tuple[int, int]  # the photograph's height and width
    box: tuple[int, int, int, int]  # the left, top, right and bottom of `pixels` in it
    base: tuple[float, float]  # its column and row in that box
    up: tuple[float, float]
    bounds: tuple[float, float, float, float]  # the tile's left, bottom, right and top
    length: float
    size: int  # the most pixels along its usual tile
    pixels: Array = field(compare=False, repr=False)

    def texture(self, enlarged: int = 1) -> Texture:
        return _colour_tile(self, enlarged)

    def maps(self, whole: MapSource, enlarged: int = 1) -> MapSource:
        """Its part of the photograph's maps."""
        return _CutMaps(self, whole, enlarged)


@lru_cache(maxsize=8)
def find_cutouts(photo: Texture, side: int, is_certain: bool) -> tuple[Cutout, ...] | None:
    """The largest first, or None if the image has no outline. For the `side`, see `find_base`."""
    from PIL import Image
    from scipy import ndimage

    image = Image.fromarray(photo.pixels)
    image.thumbnail((_LARGEST, _LARGEST), Image.Resampling.BILINEAR)
    if (pixels := keyed(np.asarray(image))) is None:
        return None
    shown = pixels[..., 3] > 127
    labels, _ = ndimage.label(ndimage.maximum_filter(shown, 2 * round(max(shown.shape) * _GAP) + 1))
    areas, boxes = np.bincount(labels[shown], minlength=1), ndimage.find_objects(labels)
    numbers = [n for n in np.argsort(-areas, kind="stable") if areas[n] > _SPECK * areas.max()]
    size, cutouts = _TILE if len(numbers) <= _MANY else _TILE // 2, []
    for number in numbers[: MOST_LEAVES + 1]:
        rows, columns = boxes[number - 1]
        own = pixels[rows, columns].copy()
        own[labels[rows, columns] != number, 3] = 0
        key, box = (
            digest(photo.key, side, is_certain, int(number)),
            (columns.start, rows.start, columns.stop, rows.stop),
        )
        cutouts.append(Cutout(key, shown.shape, box, *_frame(own[..., 3] > 127, side, is_certain), size, own))
    return tuple(cutouts)


def _frame(
    mask: Array, side: int, is_certain: bool
) -> tuple[tuple[float, float], tuple[float, float], tuple[float, float, float, float], float]:
    """A `Cutout`'s base, up, bounds and length."""
    from scipy import ndimage

    step = max(mask.shape) // _SURVEY + 1
    base, up = find_base(ndimage.maximum_filter(mask, step)[::step, ::step], side, is_certain)
    base = (base - 0.5) * step + 0.5
    places = (np.argwhere(mask)[:, ::-1] + 0.5 - base) @ np.array([[-up[1], up[0]], up]).T
    border = 1 + _BORDER * np.ptp(places, axis=0).max()
    (left, bottom), (right, top) = (
        (places.min(axis=0) - border).tolist(),
        (places.max(axis=0) + border).tolist(),
    )
    return tuple(base.tolist()), tuple(up.tolist()), (left, bottom, right, top), max(top - border, 1.0)


def _stand_upright(cutout: Cutout, pixels: Array, mode: str, enlarged: int) -> Array:
    """The tile, from (height, width, 4) pixels that cover the cutout's box."""
    from PIL import Image

    left, bottom, right, top = cutout.bounds
    step = max(max(right - left, top - bottom) / (cutout.size * enlarged), 1)
    size = max(round((right - left) / step), 2), max(round((top - bottom) / step), 2)
    image = Image.frombuffer(mode, pixels.shape[1::-1], np.ascontiguousarray(pixels), "raw", mode, 0, 1)
    # Shrunk first, since a turn alone would skip pixels.
    box = np.array(cutout.pixels.shape[1::-1])
    small = np.ceil(box / step).astype(int)
    image = image.resize(tuple(small.tolist()), Image.Resampling.BICUBIC)
    up = np.array(cutout.up)
    across = np.array([-up[1], up[0]])
    corner = np.array(cutout.base) + across * left + up * top
    matrix = np.column_stack([across * (right - left) / size[0], -up * (top - bottom) / size[1], corner])
    matrix *= (small / box)[:, None]
    return np.asarray(
        image.transform(size, Image.Transform.AFFINE, matrix.ravel().tolist(), Image.Resampling.BICUBIC)
    )


@lru_cache(maxsize=64)
def _colour_tile(cutout: Cutout, enlarged: int) -> Texture:
    pixels = _stand_upright(cutout, cutout.pixels, "RGBA", enlarged)
    pixels = bleed(pixels, pixels[..., 3] < min(_SOLID, pixels[..., 3].max()))
    repaint = partial(_enlarged_tile, cutout, enlarged)
    return Texture(digest(cutout.key, enlarged), pixels, "leaf", CLAMPED, repaint=repaint)


def _enlarged_tile(cutout: Cutout, enlarged: int, factor: int) -> Texture:
    return _colour_tile(cutout, enlarged * factor)


@dataclass(frozen=True)
class _CutMaps:
    cutout: Cutout
    whole: MapSource
    enlarged: int

    def load(self) -> Maps:
        return _cut_maps(self)


@lru_cache(maxsize=64)
def _cut_maps(source: _CutMaps) -> Maps:
    cutout, whole = source.cutout, source.whole.load()
    left, top, right, bottom = cutout.box
    holes = cutout.texture(source.enlarged).pixels[..., 3] < _SOLID

    def cut(texture: Texture, is_normal: bool = False) -> Texture:
        own = resize_pixels(texture.pixels, *cutout.photo)[top:bottom, left:right]
        pixels = _stand_upright(cutout, own, "CMYK", source.enlarged).copy()
        if is_normal:  # its slopes turn with it. Green points against the rows
            x, y = cutout.up
            leans = (pixels[..., :2] - np.float32(127.5)) @ np.array([[-y, x], [-x, -y]], np.float32)
            pixels[..., :2], pixels[..., 3] = np.rint(leans + 127.5).clip(0, 255), 255
        key = digest(texture.key, cutout.key, source.enlarged)
        return replace(texture, key=key, pixels=bleed(pixels, holes), sampler=CLAMPED)

    return Maps(whole.normal and cut(whole.normal, is_normal=True), whole.orm and cut(whole.orm))

"""An image, and the maps that lie beside it under the names that texture libraries give them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from plants.base.images import open_image
from plants.base.reading import read_bytes, stamp
from plants.geometry.material import Texture
from plants.readers.materials.alpha import with_opacity
from plants.readers.materials.images import SUFFIXES, cached_texture
from plants.readers.materials.maps import Layer, is_normal_map

_COLOUR = ("basecolor", "basecolour", "color", "colour", "col", "albedo", "diffuse", "diff")
_NORMAL = ("normal", "nor", "norm", "nrm", "n")
# By kind of map, the words that take the place of the colour's. The first that is there wins.
_WORDS = {
    "opacity": ("opacity", "alpha", "mask", "opacitymask", "a"),
    "normal": tuple(word + end for end in ("gl", "opengl", "") for word in _NORMAL),
    "normal_dx": tuple(word + end for end in ("dx", "directx") for word in _NORMAL),
    "height": ("bump", "height", "displacement", "disp"),
    "roughness": ("roughness", "rough"),
    "gloss": ("gloss", "glossiness"),
    "occlusion": ("ao", "ambientocclusion", "occlusion", "mixedao"),
    "orm": ("orm", "arm"),
    "translucency": ("translucency", "translucent", "transmission", "subsurface", "scattering", "sss"),
}
# For each role, the kinds that can give it, and how.
_SOURCES: dict[str, dict[str, dict[str, int]]] = {
    "normal": {"normal": {}, "normal_dx": {"green_down": True}, "height": {}},
    "roughness": {"roughness": {}, "orm": {}, "gloss": {"factor": -1, "offset": 1}},
    "occlusion": {"occlusion": {}, "orm": {"channel": 0}},
    "translucency": {"translucency": {}},
}
_GREY = 3  # of 255: how far a grey image's channels may differ on the whole
_EXIF_ORIENTATION = 274
_EXIF_TURNS = {3: 2, 6: 1, 8: 3}


@dataclass(frozen=True)
class ImageSet:
    colour: Texture  # with any opacity map as its alpha
    layers: tuple[tuple[str, Layer], ...] = ()  # by the roles of `with_maps`
    turns: int = 0  # quarter turns clockwise with which a viewer shows it, as a camera asked


def side_files(path: Path) -> dict[str, Path]:
    """By kind of map. Only names are read."""
    before, after = _around_colour(_words(path))
    found = {}
    with suppress(OSError, ValueError):
        # A library's folder may hold thousands, and this runs at every edit.
        start = "".join(before[:1])
        names = sorted(name for name in os.listdir(path.parent) if name.lower().startswith(start))  # noqa: PTH208
        for other in map(path.with_name, names):
            words = _words(other)
            end = len(words) - len(after)
            if other.suffix.lower() in SUFFIXES and words[: len(before)] == before and words[end:] == after:
                found["".join(words[len(before) : end])] = other
    firsts = {kind: next((found[w] for w in words if w in found), None) for kind, words in _WORDS.items()}
    return {kind: file for kind, file in firsts.items() if file}


def side_stamps(image: object) -> tuple[tuple[str, Path, object], ...]:
    """For a path, or the value of a setting: what changes when a side file does, or comes or goes."""
    files = side_files(Path(image)) if image and isinstance(image, str | Path) else {}
    return tuple((kind, file, stamp(file)) for kind, file in files.items())


def cached_image_set(path: Path) -> tuple[ImageSet | None, tuple[str, ...]]:
    """The set, if its colour can be read, and warnings. It is read again only when a file has changed."""
    return _read_set(path, stamp(path), side_stamps(path))


def _words(path: Path) -> list[str]:
    return re.split(r"[-_. ]+", path.stem.lower())


def _around_colour(words: list[str]) -> tuple[list[str], list[str]]:
    """The words before and after those that mean colour. With none, all come before."""
    for end in range(len(words), 0, -1):
        for start in (max(end - 2, 0), end - 1):
            if "".join(words[start:end]) in _COLOUR:
                return words[:start], words[end:]
    return words, []


@lru_cache(maxsize=8)
def _read_set(
    path: Path, _stamp: object, sides: tuple[tuple[str, Path, object], ...]
) -> tuple[ImageSet | None, tuple[str, ...]]:
    colour, own = cached_texture(path)
    if colour is None:
        return None, own
    warnings, files, shape = list(own), {kind: file for kind, file, _ in sides}, colour.pixels.shape

    def side(kind: str) -> Texture | None:
        if kind not in files:
            return None
        texture, problems = cached_texture(files[kind])
        warnings.extend(problems)
        if texture is None or not _suits(kind, texture):  # `leaf_a` may be only another leaf
            return None
        rows, columns, _ = texture.pixels.shape
        if min(rows, columns) > 8 and abs(np.log(rows * shape[1] / (columns * shape[0]))) > 0.02:
            warnings.append(
                f"{files[kind].name} is left out, since it has other proportions than {path.name}."
            )
            return None
        return texture

    if colour.pixels[..., 3].min() == 255:
        colour = with_opacity(colour, side("opacity")) or colour
    layers = []
    for role, kinds in _SOURCES.items():
        if layer := next((replace(Layer(t), **how) for k, how in kinds.items() if (t := side(k))), None):  # type: ignore[arg-type]
            layers.append((role, layer))
    return ImageSet(colour, tuple(layers), _turns(path)), tuple(dict.fromkeys(warnings))


def _suits(kind: str, texture: Texture) -> bool:
    if kind == "opacity":
        texels = texture.pixels[::7, ::7]
        shown = texels[texels[..., 3] > 127, :3]
        return not len(shown) or bool(np.ptp(shown, axis=1).mean() < _GREY)
    return is_normal_map(texture) if kind.startswith("normal") else True


def _turns(path: Path) -> int:
    if path.suffix.lower() not in (".jpg", ".jpeg"):
        return 0
    with open_image(read_bytes(path), path.name) as image:
        return _EXIF_TURNS.get(image.getexif().get(_EXIF_ORIENTATION, 1), 0)

"""OpenEXR, as Blender, Gaea, World Machine and Godot write it."""

from pathlib import Path
from typing import Any

from plants.base.errors import SporelingError
from plants.base.optional import require
from plants.geometry.tables import Array
from plants.readers.rasters.bands import Bands, check_size

SIGNATURE = b"\x76\x2f\x31\x01"


def read_exr(path: Path) -> Bands:
    exr = require("OpenEXR", f"{path.name} is an EXR, so it")
    try:
        _check_parts(exr, exr.File(str(path), header_only=True).parts, path)
        channels = exr.File(str(path), separate_channels=True).parts[0].channels
        return _first_layer({name: channel.pixels for name, channel in channels.items()}, path)
    except (SporelingError, MemoryError):
        raise
    except Exception as error:  # the library has no error class of its own
        raise SporelingError(
            f"{path} is not an image that can be read: the EXR is corrupt. Save it again."
        ) from error


def _check_parts(exr: Any, parts: list[Any], path: Path) -> None:
    """The library decodes every channel of every part."""
    decoded = 0
    for part in parts:
        (left, top), (right, bottom) = (map(int, corner) for corner in part.header["dataWindow"])
        if part.type() in (exr.deepscanline, exr.deeptile):
            raise SporelingError(f"{path} is a deep image. Save it as a flat EXR.")
        pixels = (right - left + 1) * (bottom - top + 1)
        decoded += pixels * 4 * len(part.header["channels"])
        check_size(str(path), pixels, decoded / max(pixels, 1))


def _first_layer(channels: dict[str, Array], path: Path) -> Bands:
    """Channels are named `R`, or `Layer.R`. Colour comes before a lone channel of any name."""
    layers: dict[str, dict[str, Array]] = {}
    for name, pixels in channels.items():
        layer, _, letter = name.rpartition(".")
        layers.setdefault(layer, {})[letter.upper()] = pixels
    main = [layer for layer in layers if not layer or layer.endswith("Combined")]
    found = layers[(main or list(layers))[0]]
    colours = [found[letter] for letter in "RGB" if letter in found]
    colours = colours or [found[letter] for letter in "YVZ" if letter in found][:1]
    if (not colours and len(found) > 1) or (not main and len(layers) > 1):
        names = ", ".join(map(repr, list(channels)[:8]))
        raise SporelingError(f"{path} has several layers ({names}). Save the one that you need by itself.")
    bands = Bands(tuple(colours), found.get("A")) if colours else Bands(tuple(found.values()))
    if any(plane.shape != bands.colours[0].shape for plane in (*colours, found.get("A", bands.colours[0]))):
        raise SporelingError(f"{path} has channels of different sizes. Save it without subsampling.")
    return bands

"""OpenEXR, as Blender, Gaea, World Machine and Godot write it."""

import os
from pathlib import Path
from typing import Any, BinaryIO

from plants.base.errors import SporelingError
from plants.base.optional import require
from plants.geometry.tables import Array
from plants.readers.rasters.bands import Bands, check_size

SIGNATURE = b"\x76\x2f\x31\x01"

_SEVERAL_PARTS = 0x1000  # among the flags that follow the signature
_MOST_CHUNK_ROWS = 256


def read_exr(path: Path) -> Bands:
    exr = require("OpenEXR", f"{path.name} is an EXR, so it")
    try:
        with path.open("rb") as file:
            chunks = _whole_chunks(file)
        _check_parts(exr, exr.File(str(path), header_only=True).parts, chunks, path)
        channels = exr.File(str(path), separate_channels=True).parts[0].channels
        return _first_layer({name: channel.pixels for name, channel in channels.items()}, path)
    except (SporelingError, MemoryError):
        raise
    except Exception as error:  # the library has no error class of its own
        raise SporelingError(
            f"{path} is not an image that can be read: the EXR is corrupt. Save it again."
        ) from error


def _whole_chunks(file: BinaryIO) -> int:
    """How many blocks of pixels its table lists. It raises if one lies outside the file.

    The library would try to mend the table, which is slow and prints a line for each row.
    """

    def word() -> bytes:
        return b"".join(iter(lambda: file.read(1).strip(b"\0"), b""))

    def number(size: int) -> int:
        return int.from_bytes(file.read(size), "little")

    end, several_parts = os.fstat(file.fileno()).st_size, number(8) >> 32 & _SEVERAL_PARTS
    while word() or (several_parts and word()):  # an attribute's name; an empty one ends a header
        word()
        file.seek(number(4), os.SEEK_CUR)
    first, count = end, 0
    while file.tell() < first:
        if not file.tell() < (start := number(8)) < end:
            raise ValueError("a block lies outside the file")
        first, count = min(first, start), count + 1
    return count


def _check_parts(exr: Any, parts: list[Any], chunks: int, path: Path) -> None:
    """The library decodes every channel of every part."""
    decoded = 0
    for part in parts:
        (left, top), (right, bottom) = (map(int, corner) for corner in part.header["dataWindow"])
        if part.type() in (exr.deepscanline, exr.deeptile):
            raise SporelingError(f"{path} is a deep image. Save it as a flat EXR.")
        pixels = (right - left + 1) * (bottom - top + 1)
        decoded += pixels * 4 * len(part.header["channels"])
        check_size(str(path), pixels, decoded / max(pixels, 1))
        if part.type() == exr.scanlineimage and bottom - top >= chunks * _MOST_CHUNK_ROWS:
            raise ValueError("it has too few blocks for its rows")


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

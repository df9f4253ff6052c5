"""Valid heightmaps and masks of every kind, and ways to damage them, for `scripts.fuzz`."""

import io
import random
import struct
import zlib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from plants.geometry.tables import Array

_HEADER = 400  # bytes, in which a fault does the most harm
_WORDS = (0, 1, 2, 3, 7, 8, 16, 32, 64, 255, 8193, 32767, 65535, 2**31 - 1, 2**32 - 1)
_ODD_FLOATS = (np.nan, np.inf, -np.inf, -9999, 3e38, -3e38, 9e29, 1e-40, 0)


def _pixels(chance: random.Random, kind: str, channels: int) -> Array:
    side = chance.choice([1, 2, 5, 33, 40])
    y, x = np.mgrid[:side, : chance.choice([side, side, 1, 48])]
    top = np.iinfo(kind).max / 2 if kind[0] in "iu" else chance.choice([1, 900])
    pixels = np.dstack(
        [(0.5 + 0.4 * np.sin(x / 5 + y / 7 + n * chance.randint(0, 1))) * top for n in range(channels)]
    )
    if kind[0] == "f" and chance.random() < 0.5:
        pixels[chance.randrange(side) :, : chance.randrange(49)] = chance.choice(_ODD_FLOATS)
    with np.errstate(over="ignore"):
        return np.asarray(pixels.astype(kind))


def _png(chance: random.Random, path: Path) -> Path:
    pixels = _pixels(chance, chance.choice(["u1", "u2"]), chance.randint(1, 4))
    path.with_suffix(".png").write_bytes(import_module("imagecodecs").png_encode(pixels))
    return path.with_suffix(".png")


def _picture(chance: random.Random, path: Path) -> Path:
    from PIL import Image

    suffix, modes = chance.choice(
        [
            (".png", "1 P LA"),
            (".jpg", "L RGB CMYK"),
            (".tga", "P RGBA"),
            (".bmp", "1 RGB"),
            (".pgm", "L I"),
            (".webp", "RGBA"),
            (".tif", "1 P CMYK YCbCr"),
        ]
    )
    image = Image.fromarray(_pixels(chance, "u1", 3)).convert(chance.choice(modes.split()))
    (exif := image.getexif())[274] = chance.randint(0, 9)
    image.save(path.with_suffix(suffix), exif=exif)
    return path.with_suffix(suffix)


def _tiff(chance: random.Random, path: Path) -> Path:
    import tifffile

    kind, channels = (
        chance.choice(["u1", "i1", "u2", "i2", "u4", "i8", "f2", "f4", "f8"]),
        chance.randint(1, 5),
    )
    pixels, odd = _pixels(chance, kind, channels), (2.0, 0.5, -2.0, 1e-5, 1e300, *_ODD_FLOATS)
    tags: list[Any] = [
        (274, "H", 1, chance.randint(0, 9)),
        (33550, "d", 3, (chance.choice(odd), chance.choice(odd[:3]), 0)),
        (34264, "d", 16, [chance.choice(odd) for _ in range(16)]),
        (34735, "H", 12, (1, 1, 0, 2, 1024, 0, 1, chance.randint(1, 2), 4099, 0, 1, 9002)),
        (42112, "s", 0, f'<Item role="scale">{chance.choice(odd)}</Item>'),
        (42113, "s", 0, str(chance.choice(odd))),
    ]
    compression = chance.choice([None, "lzw", "zlib", "zstd", "packbits"])
    separate = channels > 1 and chance.random() < 0.3
    tifffile.imwrite(
        path.with_suffix(".tif"),
        pixels.transpose(2, 0, 1) if separate else pixels if channels > 1 else pixels[..., 0],
        photometric="rgb" if channels > 2 else chance.choice(["minisblack", "miniswhite"]),
        planarconfig="separate" if separate else "contig" if channels > 1 else None,
        compression=compression,
        predictor=bool(compression) and kind != "i8" and chance.random() < 0.5,
        tile=chance.choice([None, (16, 16)]),
        bigtiff=chance.random() < 0.2,
        byteorder="<" if chance.random() < 0.7 else ">",
        extratags=chance.sample(tags, chance.randint(0, 3)),
    )
    return path.with_suffix(".tif")


def _exr(chance: random.Random, path: Path) -> Path:
    exr = import_module("OpenEXR")
    names = chance.choice([["Y"], ["R", "G"], ["R", "G", "B", "A"], ["A"], ["a.R", "a.G", "b.Z"], ["height"]])
    pixels = _pixels(chance, chance.choice(["f2", "f4", "u4"]), len(names))
    compression = getattr(
        exr, chance.choice(["NO", "RLE", "ZIP", "PIZ", "PXR24", "B44", "DWAA"]) + "_COMPRESSION"
    )
    channels = {name: pixels[..., number].copy() for number, name in enumerate(names)}
    exr.File({"compression": compression, "type": exr.scanlineimage}, channels).write(f"{path}.exr")
    return path.with_suffix(".exr")


def _raw(chance: random.Random, path: Path) -> Path:
    pixels = _pixels(chance, chance.choice(["u1", "u2", "i2", "f4"]), 1)
    path = path.with_suffix(chance.choice([".raw", ".r16", ".r32"]))
    path.write_bytes((pixels.byteswap() if chance.random() < 0.3 else pixels).tobytes())
    return path


def _with_checksums(png: bytes) -> bytes:
    """Mended, so that a fault in a PNG reaches its decoder."""
    source, mended = io.BytesIO(png[8:]), png[:8]
    while len(head := source.read(8)) == 8:
        body = source.read(int.from_bytes(head[:4]) + 4)[:-4]
        mended += head + body + struct.pack(">I", zlib.crc32(head[4:] + body))
    return mended


def _damaged(data: bytes, chance: random.Random) -> bytes:
    broken = bytearray(data)
    for _ in range(chance.choice([0, 1, 1, 2, 8])):
        at = chance.randrange(min(len(data), _HEADER) if chance.random() < 0.8 else len(data))
        word = chance.choice([*_WORDS, chance.randrange(256)]).to_bytes(4, "little")[
            : chance.choice([1, 2, 4])
        ]
        broken[at : at + len(word)] = word[:: chance.choice([1, -1])]
    return bytes(broken[: chance.randrange(len(data)) if chance.random() < 0.05 else len(data)])


def write_case(folder: Path, chance: random.Random) -> Path:
    writers: list[Callable[[random.Random, Path], Path]] = [_png, _picture, _tiff, _tiff, _tiff, _exr, _raw]
    path = chance.choice(writers)(chance, folder / "case")
    data = _damaged(path.read_bytes(), chance)
    path.write_bytes(_with_checksums(data) if path.suffix == ".png" else data)
    return path

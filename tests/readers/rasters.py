"""Raster files, written without the libraries that read them wherever that is short."""

import struct
import zlib
from pathlib import Path

import numpy as np

INPUTS = Path(__file__).parent.parent / "fixtures" / "inputs"


def hills(rows, columns):
    """Smooth, lopsided ground from about 0.1 to 0.9, which no turn or mirror leaves the same."""
    y, x = np.mgrid[:rows, :columns]
    return 0.35 + 0.15 * np.sin(x / 7 + 1) + 0.1 * np.cos(y / 5 + x / 13) + 0.2 * x / columns + 0.1 * y / rows


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(pixels, extra=b"", size=None):
    """From (rows, columns, channels) uint8 or uint16. Each row is stored as its difference from the one above."""
    rows, columns, count = pixels.shape
    lines = pixels.astype(pixels.dtype.newbyteorder(">")).reshape(rows, -1).view(np.uint8)
    lines = np.column_stack([np.full(rows, 2, np.uint8), np.diff(lines, axis=0, prepend=np.uint8(0))])
    kind = {1: 0, 2: 4, 3: 2, 4: 6}[count]
    header = struct.pack(">IIBBBBB", *(size or (columns, rows)), 8 * pixels.itemsize, kind, 0, 0, 0)
    body = chunk(b"IDAT", zlib.compress(lines.tobytes()))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + extra + body + chunk(b"IEND", b"")


def exr(channels, size=None):
    """Uncompressed, from (rows, columns) float16 or float32 by name."""

    def attribute(name, kind, body):
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(body)) + body

    names = sorted(channels)
    rows, columns = channels[names[0]].shape
    listed = b"".join(n.encode() + struct.pack("<xi4xii", channels[n].itemsize // 2, 1, 1) for n in names)
    window = struct.pack("<4i", 0, 0, *(side - 1 for side in size or (columns, rows)))
    attributes = [
        ("channels", "chlist", listed + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    header = b"\x76\x2f\x31\x01\2\0\0\0" + b"".join(attribute(*entry) for entry in attributes) + b"\0"
    lines = [b"".join(channels[name][row].tobytes() for name in names) for row in range(rows)]
    starts = len(header) + 8 * rows + np.arange(rows) * (8 + len(lines[0]))
    blocks = (struct.pack("<ii", row, len(line)) + line for row, line in enumerate(lines))
    return header + starts.astype("<u8").tobytes() + b"".join(blocks)


def geo_tags(scale=(2.0, 2.0), keys=None, no_data=None):
    """`extratags` for tifffile. By default, a map projected in metres."""
    keys = {1024: 1, 3076: 9001} if keys is None else keys
    entries = [1, 1, 0, len(keys), *(n for key, value in keys.items() for n in (key, 0, 1, value))]
    tags = [(33550, "d", 3, (*scale, 0.0)), (34735, "H", len(entries), entries)]
    return tags + ([(42113, "s", 0, no_data)] if no_data else [])

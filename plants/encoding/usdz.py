"""The USDZ archive: a zip of stored files that each start at a multiple of 64 bytes. USD's own writer dates them."""

import struct
import zipfile
from collections.abc import Mapping
from typing import BinaryIO

from plants.base.errors import SporelingError

_HEADER, _FIELD = 30, struct.Struct("<HH")  # bytes before a file's name; and an extra field's id and size
_PADDING = 0x1986  # the id that USD gives that field


def write_usdz(stream: BinaryIO, files: Mapping[str, bytes]) -> None:
    """The first file is the scene."""
    if sum(map(len, files.values())) >= 2**31 - 2**20:
        raise SporelingError("A .usdz file cannot hold more than 2 GB. Use the instanced layout, or a .usdc.")
    with zipfile.ZipFile(stream, "w", allowZip64=False) as archive:
        for name, contents in files.items():
            entry = zipfile.ZipInfo(name)
            gap = -(stream.tell() + _HEADER + len(name.encode()) + _FIELD.size) % 64
            entry.extra, entry.create_system = _FIELD.pack(_PADDING, gap) + bytes(gap), 0
            archive.writestr(entry, contents)

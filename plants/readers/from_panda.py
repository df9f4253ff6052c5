"""Panda3D's egg and bam, plain or compressed."""

import zlib

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.reading import read_bytes
from plants.readers.reading import Reading

SUFFIXES = (".egg", ".egg.pz", ".bam", ".bam.pz")


def read(reading: Reading) -> None:
    from plants.readers.apart import read_apart

    read_apart("plants.readers.panda_scene", reading, unpacked(read_bytes(reading.path)))


def unpacked(data: bytes) -> bytes:
    """The bytes of a file that may have been through pzip or gzip."""
    if not data.startswith((b"\x1f\x8b", b"x\x01", b"x\x5e", b"x\x9c", b"x\xda")):
        return data
    # Measured first, a piece at a time, so that a small file cannot swell past the limit.
    stream, size, rest = zlib.decompressobj(47), 0, data
    try:
        while not stream.eof and (piece := stream.decompress(rest, 2**24)):
            size, rest = size + len(piece), stream.unconsumed_tail
            if size > limits.MODEL_BYTES:
                raise SporelingError(f"unpacked, it is over the limit of {limits.MODEL_BYTES // 2**20} MB.")
        return zlib.decompress(data, 47)
    except zlib.error as error:
        raise SporelingError("its compressed data is truncated or corrupt. Copy it again.") from error

"""Panda3D's egg and bam, plain or compressed."""

import zlib

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.reading import read_bytes
from plants.readers.builder import ModelBuilder

SUFFIXES = (".egg", ".egg.pz", ".bam", ".bam.pz")
BAM_START = b"pbj\0\n\r"


def read(builder: ModelBuilder) -> None:
    from plants.readers.isolation import read_isolated

    data = decompress(read_bytes(builder.path))
    if data.startswith(BAM_START):
        _check_bam_complete(data)
    elif builder.path.name.lower().endswith((".bam", ".bam.pz")):
        raise SporelingError("it is not a bam file, or its start is corrupt.")
    read_isolated("plants.readers.formats.panda.scene", builder, data)


def _check_bam_complete(data: bytes) -> None:
    """Panda3D's loader waits for ever for the rest of a bam that was cut short."""
    at, heads = len(BAM_START), []
    while at + 4 <= len(data):
        length, at = int.from_bytes(data[at : at + 4], "little"), at + 4
        heads.append(data[at : at + min(length, 4)])
        at += length
    # The first record is the version. From 6.21, an object that is opened with a 0 is closed with a 1.
    nested = bool(heads) and int.from_bytes(heads[0][2:], "little") >= 21
    if at != len(data) or len(heads) < 2 or (nested and b"\1" not in heads):
        raise SporelingError("it is truncated or corrupt: it ends early. Copy or export it again.")


def decompress(data: bytes) -> bytes:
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

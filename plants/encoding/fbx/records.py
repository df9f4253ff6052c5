"""FBX's binary container: a tree of named records, each with some typed values."""

import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import BinaryIO, NamedTuple, TypeAlias

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.tables import Array

VERSION = 7400
_START = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", VERSION)
_HEAD = struct.Struct("<IIIB")  # where a record ends, its values' count and size, and its name's length
_END = bytes(_HEAD.size)  # closes a list of records
# Autodesk's reader refuses a file unless its id, its time and its footer agree. These three do, in any file.
FILE_ID, TIME = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1"), "1970-01-01 10:00:00:000"
_FOOTER = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
_LAST = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")


class Long(int):
    """A number of 64 bits, such as an object's id."""


class Packed(NamedTuple):
    """An array, ready for any number of records."""

    data: bytes


Value: TypeAlias = bool | int | float | str | bytes | Packed


class Record(NamedTuple):
    name: bytes
    values: bytes
    value_count: int
    children: Sequence["Record"]
    size: int  # in the file, with its children


def packed(values: Array) -> Packed:
    """As doubles or as 32-bit whole numbers, which are all that every reader takes."""
    code, dtype = (b"d", "<f8") if values.dtype.kind == "f" else (b"i", "<i4")
    data = zlib.compress(np.ascontiguousarray(values, dtype).data, 1)
    return Packed(struct.pack("<cIII", code, values.size, 1, len(data)) + data)


def record(name: str, *values: Value, children: Sequence[Record] = ()) -> Record:
    data = b"".join(map(_encoded, values))
    size = _HEAD.size + len(name) + len(data) + sum(child.size for child in children)
    return Record(name.encode(), data, len(values), children, size + len(_END) * bool(children or not values))


def fields(**values: Value) -> list[Record]:
    return [record(name, value) for name, value in values.items()]


def properties(*entries: Record) -> Record:
    return record("Properties70", children=entries)


@lru_cache(256, typed=True)
def entry(name: str, kind: str, *values: Value, flags: str = "") -> Record:
    """One of an object's `properties`. Its flags are A if it can be animated, and U if it is the user's own."""
    label = {"int": "Integer", "double": "Number", "Vector3D": "Vector", "ColorRGB": "Color"}.get(kind, "")
    return record("P", name, kind, label, flags, *values)


def write_records(stream: BinaryIO, records: Sequence[Record]) -> None:
    end = len(_START) + sum(each.size for each in records) + len(_END)
    if end >= 2**32:
        raise SporelingError("An .fbx file cannot hold more than 4 GB. Use the instanced layout.")
    stream.write(_START)
    _write(stream, records, len(_START))
    padding = 4 + (-(end + len(_FOOTER) + 4) % 16 or 16)
    stream.write(_END + _FOOTER + bytes(padding) + struct.pack("<I", VERSION) + bytes(120) + _LAST)


def _write(stream: BinaryIO, records: Sequence[Record], offset: int) -> None:
    for name, values, count, children, size in records:
        stream.write(_HEAD.pack(offset + size, count, len(values), len(name)) + name + values)
        if children or not count:
            _write(stream, children, offset + _HEAD.size + len(name) + len(values))
            stream.write(_END)
        offset += size


def _encoded(value: Value) -> bytes:
    if isinstance(value, str | bytes):
        code, data = (b"S", value.encode()) if isinstance(value, str) else (b"R", value)
        return struct.pack("<cI", code, len(data)) + data
    if isinstance(value, Packed):
        return value.data
    if isinstance(value, bool):
        return b"CT" if value else b"CF"
    if isinstance(value, float):
        return struct.pack("<cd", b"D", value)
    return struct.pack("<cq", b"L", value) if isinstance(value, Long) else struct.pack("<ci", b"I", value)

"""Where one Seed's or Layer's plants stand. The files are searched and drawn as they are, with no parsing."""

from __future__ import annotations

import math
import struct
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from panda3d import core

# The id, position, quaternion as x, y, z and w, scale, and the key that a block's plants are sorted by: the variant in
# the upper 16 bits, then 8 bits for the strip from the south, and 8 for the metres from the west.
RECORD = struct.Struct("<q3f4ffI")
BLOCK_SIDE = 256
_SCALE_AT = struct.calcsize("<q3f4f")


class Plant(NamedTuple):
    node: str  # its Seed or Layer
    species: str
    id: int
    position: tuple[float, float, float]  # of its root, in the Foliage's own coordinates
    variant: int
    scale: float


class Block:
    def __init__(self, column: int, row: int, data: bytes) -> None:
        self.key, self.west, self.south = (column, row), (column - 0.5) * BLOCK_SIDE, (row - 0.5) * BLOCK_SIDE
        self.data = memoryview(bytearray(data))
        self.keys = self.data.cast("I")[RECORD.size // 4 - 1 :: RECORD.size // 4]

    def records(self, start: int, end: int) -> memoryview:
        return self.data[start * RECORD.size : end * RECORD.size]

    def first_at(self, strip_key: int, x: float, start: int, end: int) -> int:
        """The first plant of a strip that is in the same metre as `x`, or east of it."""
        return bisect_left(self.keys, strip_key + int(min(max(x - self.west, 0), BLOCK_SIDE)), start, end)


# Plants that follow each other in a file: the block, their strip's key and its middle's y, the first and the end.
Run = tuple[Block, int, float, int, int]


class Placements:
    def __init__(self, group: dict[str, Any], read: Callable[[str], Any]) -> None:
        self.group, self._read = group, read
        self._files = {(column, row): file for column, row, file in group["blocks"]}
        self._blocks: dict[tuple[int, int], Block] = {}
        self._edited: set[tuple[int, int]] = set()

    def runs(self, variant: int, x: float, y: float, inner: float, outer: float) -> list[Run]:
        """All of a variant's plants that are between two distances from a place on the map, and a few beside them."""
        found, width = [], self.group["strip"]
        for block in self._near(x, y, outer):
            keys = block.keys
            start, last = bisect_left(keys, variant << 16), bisect_left(keys, variant + 1 << 16)
            south = int(min(max(y - outer - block.south, 0), BLOCK_SIDE) / width)
            start = bisect_left(keys, (variant << 16) + (south << 8), start, last)
            while start < last:
                key = keys[start] & ~255
                middle = block.south + ((key >> 8 & 255) + 0.5) * width
                nearest, farthest = max(abs(middle - y) - width / 2, 0), abs(middle - y) + width / 2
                if nearest > outer and middle > y:
                    break
                end = bisect_left(keys, key + 256, start, last)
                wide = math.sqrt(max(outer * outer - nearest * nearest, 0))
                first, stop = (
                    block.first_at(key, x - wide, start, end),
                    block.first_at(key, x + wide + 1, start, end),
                )
                if inner > farthest and (hole := math.sqrt(inner * inner - farthest * farthest)) > 1:
                    west = block.first_at(key, x - hole + 1, first, stop)
                    if west > first:
                        found.append((block, key, middle, first, west))
                    first = block.first_at(key, x + hole, west, stop)
                if stop > first:
                    found.append((block, key, middle, first, stop))
                start = end
        return found

    def around(self, x: float, y: float, radius: float) -> Iterator[tuple[Any, ...]]:
        """The records of the plants that are rooted within a distance of a place on the map."""
        for variant in range(len(self.group["variants"])):
            for block, _, _, start, end in self.runs(variant, x, y, 0, radius):
                for record in RECORD.iter_unpack(block.records(start, end)):
                    if record[8] and math.hypot(record[1] - x, record[2] - y) <= radius:
                        yield record

    def plant(self, record: tuple[Any, ...]) -> Plant:
        variant = self.group["variants"][record[9] >> 16]
        return Plant(
            self.group["node"], variant["species"], record[0], record[1:4], variant["number"], record[8]
        )

    def remove(self, plant: Plant) -> int | None:
        """Gives it a scale of 0. Returns its variant's place in the group, or None if it was not there."""
        for number, variant in enumerate(self.group["variants"]):
            if variant["species"] == plant.species:
                for block, _, _, start, end in self.runs(
                    number, plant.position[0], plant.position[1], 0, 0.5
                ):
                    for row, record in enumerate(RECORD.iter_unpack(block.records(start, end)), start):
                        if record[0] == plant.id and record[8]:
                            struct.pack_into("<f", block.data, row * RECORD.size + _SCALE_AT, 0)
                            self._edited.add(block.key)
                            return number
        return None

    def forget_beyond(self, x: float, y: float, distance: float) -> None:
        for key in [key for key in self._blocks if _gap(key, x, y) > distance and key not in self._edited]:
            del self._blocks[key]

    def _near(self, x: float, y: float, distance: float) -> Iterator[Block]:
        keys: Any = self._files
        if distance < BLOCK_SIDE:
            columns, rows = (
                range(
                    round((at - distance) / BLOCK_SIDE - 1e-6), round((at + distance) / BLOCK_SIDE + 1e-6) + 1
                )
                for at in (x, y)
            )
            keys = [(column, row) for column in columns for row in rows if (column, row) in self._files]
        for key in keys:
            if _gap(key, x, y) <= distance:
                if key not in self._blocks:
                    self._blocks[key] = Block(key[0], key[1], self._read(self._files[key]))
                yield self._blocks[key]


def pose(record: tuple[Any, ...]) -> core.TransformState:
    _, x, y, z, i, j, k, r, scale, _ = record
    return core.TransformState.make_pos_quat_scale((x, y, z), core.Quat(r, i, j, k), core.Vec3(scale))


def _gap(key: tuple[int, int], x: float, y: float) -> float:
    half = BLOCK_SIDE / 2
    return math.hypot(
        max(abs(x - key[0] * BLOCK_SIDE) - half, 0), max(abs(y - key[1] * BLOCK_SIDE) - half, 0)
    )

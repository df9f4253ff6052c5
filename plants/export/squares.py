"""Placements cut into the squares of a grid."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plants.geometry.tables import Array

# `variant` is its number in its group, and `rotation` a quaternion as x, y, z and w.
PLANT = np.dtype(
    [
        ("id", "<i8"),
        ("position", "<f4", (3,)),
        ("rotation", "<f4", (4,)),
        ("scale", "<f4"),
        ("variant", "<u4"),
    ]
)


class Square(NamedTuple):
    column: int  # to the east
    row: int  # to the north
    side: float
    plants: Array  # of `PLANT`, by variant and then by id

    @property
    def label(self) -> str:
        """For a name in any engine, such as `e0_s2`."""
        return f"{'we'[self.column >= 0]}{abs(self.column)}_{'sn'[self.row >= 0]}{abs(self.row)}"

    def by_variant(self) -> list[tuple[int, Array]]:
        numbers, starts = np.unique(self.plants["variant"], return_index=True)
        return list(zip(numbers.tolist(), np.split(self.plants, starts[1:]), strict=True))


def block_keys(positions: Array, side: float) -> Array:
    """The (n, 2) column and row of each, in the grid whose first square has its middle at zero."""
    return np.asarray(np.floor(positions[:, :2].astype(float) / side + 0.5), np.int64)


def rows_by_key(keys: Array) -> Iterator[tuple[tuple[int, int], Array]]:
    """Each distinct one of (n, 2) keys, with the rows that have it, in their order."""
    order = np.lexsort((keys[:, 1], keys[:, 0]))
    cuts = np.flatnonzero(np.diff(keys[order], axis=0).any(axis=1)) + 1
    for rows in np.split(order, cuts) if len(order) else ():
        column, row = keys[rows[0]].tolist()
        yield (column, row), rows


def squares_of(block: Square, side: float) -> Iterator[Square]:
    """Those with any plants. Where they are smaller than the block, square (0, 0) has its south-west corner at zero."""
    across = round(block.side / side)
    if across <= 1:
        yield block
        return
    first = np.array(block[:2]) * across - across // 2
    keys = np.floor(block.plants["position"][:, :2] / side).astype(np.int64).clip(first, first + across - 1)
    for key, rows in rows_by_key(keys):
        yield Square(*key, side, block.plants[rows])

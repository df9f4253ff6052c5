"""Tables: named columns of equal length."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from plants.base.errors import SporelingError
from plants.geometry.schema import COLUMNS

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = Mapping[str, Array]


def rows(table: Table) -> int:
    return len(next(iter(table.values()))) if table else 0


def stored(table: Table) -> Table:
    """A table that works some columns out as they are asked for says itself what it holds."""
    return getattr(table, "stored", table)


def take(table: Table, index: Array) -> dict[str, Array]:
    """The rows that `index` (numbers or a mask) picks."""
    if index.dtype == bool:
        index = np.flatnonzero(index)
    return {name: column.take(index, axis=0) for name, column in table.items()}


def without(table: Table, *names: str) -> dict[str, Array]:
    return {name: column for name, column in table.items() if name not in names}


def filler(name: str, like: Array, count: int) -> Array:
    """`count` rows of the value that the column `name` has where it is missing."""
    column = np.zeros((count, *like.shape[1:]), like.dtype)
    missing = COLUMNS[name].missing if name in COLUMNS else 0
    if np.any(missing) and np.ndim(missing) < like.ndim:
        column[:] = missing
    return column


def concatenate(tables: Sequence[Table], counts: Sequence[int] | None = None) -> dict[str, Array]:
    """Tables one after another. `counts` gives their lengths, where some may have no columns."""
    counts = counts if counts is not None else [rows(table) for table in tables]
    joined = {}
    for name, like in {name: column for table in tables for name, column in table.items()}.items():
        pieces = [
            t[name] if name in t else filler(name, like, n) for t, n in zip(tables, counts, strict=True)
        ]
        if any(piece.shape[1:] != like.shape[1:] for piece in pieces):
            raise SporelingError(f"The attribute {name!r} is a number in one input and a vector in another.")
        joined[name] = np.concatenate(pieces)
    return joined


def offsets_of(sizes: Array) -> Array:
    """(n + 1,) start of each run of the given sizes, and the end of the last."""
    offsets = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def runs(starts: Array, sizes: Array) -> Array:
    """The ranges `start, start + 1, ..., start + size - 1`, one after another."""
    offsets = offsets_of(sizes)
    shift = np.repeat((starts - offsets[:-1]).astype(np.int32), sizes)
    return shift + np.arange(offsets[-1], dtype=np.int32)


def rank_within(groups: Array) -> Array:
    """For each row, how many earlier rows belong to the same group."""
    rank = np.empty(len(groups), np.int32)
    sizes = np.bincount(groups)
    rank[np.argsort(groups, kind="stable")] = runs(np.zeros_like(sizes), sizes)
    return rank


def distinct_rows(*columns: Array) -> tuple[Array, Array]:
    """The first row of each distinct combination of values, in order, and each row's place among those."""
    count = len(columns[0])
    if not count:
        return np.zeros(0, np.int32), np.zeros(0, np.int32)
    keys = [key for column in columns for key in column.reshape(count, -1).T]
    order = np.lexsort(keys)
    fresh = np.zeros(count, bool)
    fresh[0] = True
    for key in keys:
        fresh[1:] |= key[order[1:]] != key[order[:-1]]
    leader = np.empty(count, np.int32)
    leader[order] = order[fresh][np.cumsum(fresh) - 1]
    first = leader == np.arange(count)
    return np.flatnonzero(first).astype(np.int32), (np.cumsum(first, dtype=np.int32) - 1)[leader]

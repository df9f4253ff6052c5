"""Tables whose columns are declared, as the fields of a dataclass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from plants.geometry import tables
from plants.geometry.tables import Array


@dataclass(frozen=True, eq=False)
class Columns:
    """Each field of a subclass is an array, with one row for each row of the table."""

    def __len__(self) -> int:
        return tables.rows(vars(self))

    def take(self, index: Array | slice) -> Self:
        """The rows that `index` (numbers, a mask or a slice) picks."""
        if isinstance(index, slice):
            return type(self)(**{name: column[index] for name, column in vars(self).items()})
        return type(self)(**tables.take(vars(self), index))

    def subset(self, rows: Array) -> Self:
        """Like `take` for distinct, ascending numbers. Nothing is copied if they are all of its rows."""
        return self if len(rows) == len(self) else self.take(rows)

    def with_room_for(self, count: int) -> Self:
        """A longer copy, whose further rows are unset until `put` fills them."""
        more = {name: np.empty((count, *c.shape[1:]), c.dtype) for name, c in vars(self).items()}
        return self.concatenate([self, type(self)(**more)])

    def put(self, start: int, rows: Self) -> Self:
        """Write rows from `start` on. Gives a view of all up to the last of them."""
        for name, column in vars(rows).items():
            getattr(self, name)[start : start + len(rows)] = column
        return self.take(slice(start + len(rows)))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(**{name: np.concatenate([getattr(p, name) for p in parts]) for name in vars(parts[0])})

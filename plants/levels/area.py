"""A rectangle of a level, seen from above."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.base.limits import COORDINATE
from plants.geometry.tables import Array


class Area(NamedTuple):
    """In metres. It holds its west and south edges and not the others, so areas that meet share no plant."""

    west: float
    south: float
    east: float
    north: float

    @staticmethod
    def around(x: float, y: float, reach: float) -> Area:
        return Area(x - reach, y - reach, x + reach, y + reach)

    @staticmethod
    def typed(given: object) -> Area:
        """From four numbers, or from text such as `0, 0, 64, 64`."""
        with suppress(TypeError, ValueError):
            numbers = given.strip("()[] ").replace(",", " ").split() if isinstance(given, str) else given
            values = np.asarray(numbers, float)
            if (
                values.shape == (4,)
                and (np.abs(values) <= COORDINATE).all()
                and (area := Area(*values.tolist())).size
            ):
                return area
        raise SporelingError(
            f"An area is its least x and y and then its greatest, in metres, such as 0, 0, 64, 64; not {quoted(given)}."
        )

    @property
    def size(self) -> float:
        """Square metres."""
        return max(self.east - self.west, 0) * max(self.north - self.south, 0)

    def widened(self, metres: float) -> Area:
        return Area(self.west - metres, self.south - metres, self.east + metres, self.north + metres)

    def within(self, other: Area) -> Area:
        """What the two share, which may have no size."""
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def meets(self, other: Area) -> bool:
        return self.within(other).size > 0

    def holds(self, points: Array) -> Array:
        """A flag for each of (n, 2) or (n, 3) points."""
        west, south, east, north = np.array(self, np.float64)  # which float32 points then do not round
        x, y = points[:, 0], points[:, 1]
        return np.asarray((x >= west) & (x < east) & (y >= south) & (y < north))

    def squares(self, side: float, origin: tuple[float, float] = (0, 0)) -> Iterator[tuple[int, int]]:
        """The column and row of each square of a grid that it meets."""
        low, high = ((np.array(corner) - origin) / side for corner in (self[:2], self[2:]))
        spans = (range(int(a), int(b) + 1) for a, b in zip(np.floor(low), np.floor(high), strict=True))
        return product(*spans) if self.size else iter(())  # type: ignore[return-value]

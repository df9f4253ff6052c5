"""Quick guesses at the plant that stands in the way of a place, which spare most searches inside a clump."""

import numpy as np

from plants.geometry.tables import Array
from plants.scatter.sites.crowds import Packed

_BITS = 22  # of a slot's number, at the most
_CELLS_IN_SPACING = 2.0
_STRIDE = 1_299_709  # slots from one row of cells to the next: a prime, so that rows seldom meet
_ROUGH = 1e-4  # of a step: far more than float32 sines can be out by
# From a plant's own cell to those round it, in rings, with the nearest last.
_RINGS = [
    np.array([x + y * _STRIDE for x in range(-2, 3) for y in range(-2, 3) if x * x + y * y == square])
    for square in (5, 4, 2, 1, 0)
]


class _NearPlants:
    """A spatial hash of one near plant for each cell, for up to `count` plants."""

    def __init__(self, count: int) -> None:
        size = 2 ** min(int(np.log2(1 + count * 21)) + 2, _BITS)
        self._plants, self._rings = np.zeros(size, np.int32), np.zeros(size, np.uint8)

    def add(self, plants: Array, cells: Array) -> None:
        """Of two plants that are as near to a cell, it keeps the one that comes later here."""
        for number, steps in enumerate(_RINGS):
            slots = ((cells[:, None] + steps) & (len(self._plants) - 1)).reshape(-1)
            nearer = np.flatnonzero(self._rings.take(slots) <= number)
            slots = slots.take(nearer)
            self._plants[slots], self._rings[slots] = plants.take(nearer // len(steps)), number

    def at(self, cells: Array) -> Array:
        return self._plants.take(cells & (len(self._plants) - 1))


class Blockers:
    """For level ground. It finds only true clashes, but not all of them, so it changes no result."""

    def __init__(self, offsets: Array, radii: Array, least: float, usual: float) -> None:
        """`usual` is how far apart most plants must keep, by their footprints or else by `least`."""
        # A circle for each plant, as x, y and radius: from its site, and as it stands. Rows of four copy quickest.
        self._own = np.column_stack([offsets[:, :2], radii, radii])
        if usual == least:
            self._own[:] = 0, 0, least / 2, 0
        self._circles = np.tile([0, 0, -np.inf, 0], (len(radii), 1))
        self._per_metre = _CELLS_IN_SPACING / usual
        self._settled, self._standing = _NearPlants(len(radii)), _NearPlants(0)

    def start_block(self, count: int) -> None:
        self._standing = _NearPlants(count)

    def stand(self, arrived: Packed, rejected: Array) -> None:
        """Plants of the present block have come to stand, and those with the `rejected` numbers have gone."""
        self._circles[arrived.row] = self._own.take(arrived.row, axis=0)
        self._circles[arrived.row, :2] += arrived.position[:, :2]
        self._circles[rejected, 2] = -np.inf
        self._add(self._standing, arrived.row[self._circles[arrived.row, 2] >= 0])

    def settle(self, plants: Array) -> None:
        self._add(self._settled, plants)

    def unblocked(self, plants: Array, origins: Array, angles: Array, distances: Array) -> Array:
        """The rows of those steps from the origins, at whose ends no earlier plant is guessed to be in the way."""
        (x, y, radii, _), angles = self._own.take(plants, axis=0).T, angles.astype(np.float32)
        x, y = x + origins[:, 0] + np.cos(angles) * distances, y + origins[:, 1] + np.sin(angles) * distances
        columns = [np.arange(len(plants)), plants, x, y, radii - _ROUGH * distances, self._cells(x, y)]
        for near in (self._settled, self._standing):
            _, plants, x, y, radii, cells = columns
            others = near.at(cells)
            other_x, other_y, other_radii, _ = self._circles.take(others, axis=0).T
            x, y, reach = x - other_x, y - other_y, np.maximum(radii + other_radii, 0)
            missed = np.flatnonzero((x * x + y * y >= reach * reach) | (others >= plants))
            columns = [column.take(missed) for column in columns]
        return columns[0]

    def _add(self, near: _NearPlants, plants: Array) -> None:
        plants = np.sort(plants)[::-1]  # since an earlier one blocks more of the others
        near.add(plants, self._cells(self._circles[plants, 0], self._circles[plants, 1]))

    def _cells(self, x: Array, y: Array) -> Array:
        column, row = (np.floor(axis * self._per_metre).astype(np.int64) for axis in (x, y))
        return np.asarray(column + row * _STRIDE)

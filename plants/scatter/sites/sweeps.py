"""Finding neighbours on level ground by sweep and prune, which for scattered points is far quicker than a tree.

Points are sorted into bands, and from west to east within each. All that are near a place then lie in a run or two.
"""

from itertools import chain

import numpy as np

from plants.geometry import tables
from plants.geometry.blocks import parallel_map
from plants.geometry.tables import Array
from plants.scatter.sites.space import Space

_MARGIN = 1.001  # over a distance, for the rounding of keys
_FINEST = 1e-5  # of the region's size: under this distance, keys would be rounded by more


def can_sweep(space: Space, distance: float) -> bool:
    region = space.region
    return space.level and not region.tiles and distance > _FINEST * (region.high - region.low).max()


class Bands:
    """(n, 2) points, for finding those within `distance` of others."""

    def __init__(self, space: Space, points: Array, distance: float, shift: float = 0.0) -> None:
        self._low, self._size, self._shift = space.region.low, space.region.high - space.region.low, shift
        self._reach = distance * _MARGIN
        self._width = self._size[0] + 3 * self._reach
        keys = self._keys_of(points, 0)
        self._order = np.argsort(keys)
        self._keys = keys.take(self._order)
        self._x, self._y = (axis.take(self._order) for axis in points.T)

    def near(self, points: Array, distances: Array) -> tuple[Array, Array, Array]:
        """For each pair within a point's own distance: its row, the row of one of these, and their distance squared."""
        keys = self._keys_of(points, self._reach)
        order = np.argsort(keys)
        keys, reach = keys.take(order), distances.take(order) * _MARGIN
        edges = np.add.outer((0, self._width), np.column_stack([keys - reach, keys + reach]))
        starts, stops = np.searchsorted(self._keys, edges.reshape(-1, 2)).T
        a, b = (
            np.repeat(np.tile(order, 2), stops - starts),
            tables.runs(starts, stops - starts).astype(np.intp),
        )
        x, y = np.ascontiguousarray(points.T)
        squares = (x.take(a) - self._x.take(b)) ** 2 + (y.take(a) - self._y.take(b)) ** 2
        close = np.flatnonzero(squares <= (distances**2).take(a))
        return a.take(close), self._order.take(b.take(close)), squares.take(close)

    def pairs_within_bands(self, distance: float) -> list[tuple[Array, Array]]:
        keys, x, y, found = self._keys, self._x, self._y, []
        rows, step = np.flatnonzero(np.diff(keys) <= self._reach), 1
        while len(rows):
            others = rows + step
            squares = (x.take(others) - x.take(rows)) ** 2 + (y.take(others) - y.take(rows)) ** 2
            close = rows.compress(squares <= distance**2)
            found.append((self._order.take(close), self._order.take(close + step)))
            step += 1
            rows = rows[: np.searchsorted(rows, len(keys) - step)]
            rows = rows.compress(keys.take(rows + step) - keys.take(rows) <= self._reach)
        return found

    def _keys_of(self, points: Array, south: float) -> Array:
        """Of places so far south of the points. Holding a stray point at the region's edge loses no pair."""
        x, y = ((points[:, axis] - self._low[axis]).clip(0, self._size[axis]) for axis in (0, 1))
        return np.asarray(np.floor((y - south) / (2 * self._reach) + self._shift) * self._width + x)


def swept_pairs(space: Space, points: Array, distance: float) -> tuple[Array, Array]:
    """Both rows of every pair within a distance, some twice. Each lies within a band of one of two staggered sets."""

    def pairs(shift: float) -> list[tuple[Array, Array]]:
        return Bands(space, points, distance, shift).pairs_within_bands(distance)

    none = np.zeros(0, np.intp)
    a, b = zip((none, none), *chain(*parallel_map(pairs, (0.0, 0.5))), strict=True)
    return np.concatenate(a), np.concatenate(b)

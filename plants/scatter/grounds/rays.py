"""Where vertical lines meet triangles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.tables import Array

_BITS = 20  # of a cell's number along each axis, at the finest level
_POINTS_AT_ONCE = 8192
_PAIRS_AT_ONCE = 500_000


class Hits(NamedTuple):
    """In order of point, and then from the lowest up."""

    point: Array
    triangle: Array
    rise: Array  # metres above the point; negative below it


class VerticalRays:
    """A hierarchical grid. Each triangle lies in one cell, at the level whose cells are just wider than it."""

    def __init__(self, corners: Array) -> None:
        """From (n, 3 corners, 3) positions."""
        a, b, c = corners[..., :2].transpose(1, 0, 2)
        self._corners = corners
        self._low, self._high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        self._start = self._low.min(axis=0)
        self._finest = max(float((self._high.max(axis=0) - self._start).max()), 1e-9) / 2**_BITS
        widths = np.maximum(*(self._high - self._low).T) / self._finest
        levels = np.ceil(np.log2(np.maximum(widths, 1))).astype(np.int64)
        keys = self._cell_keys(self._low, levels)
        self._levels, self._order = np.flatnonzero(np.bincount(levels)), np.argsort(keys)
        self._keys = keys[self._order]

    def hits(self, points: Array) -> Hits:
        """Every triangle that is straight above or below each of (n, 3) points."""
        found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        for rows, triangles in self._nearby(points):
            plan = points[rows, :2]
            boxed = (plan >= self._low[triangles]) & (plan <= self._high[triangles])
            rows, triangles = (column[boxed[:, 0] & boxed[:, 1]] for column in (rows, triangles))
            rise = heights_over(points[rows], self._corners[triangles]) - points[rows, 2]
            met = np.isfinite(rise)
            found.append((rows[met], triangles[met], rise[met]))
        rows, triangles, rise = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((triangles, rise, rows))
        return Hits(rows[order], triangles[order], rise[order])

    def _cell_keys(self, plan: Array, levels: Array) -> Array:
        cells = (plan - self._start) / (self._finest * 2.0**levels)[..., None]
        x, y = np.moveaxis(cells.clip(0, 2**_BITS).astype(np.int64) + 1, -1, 0)
        return np.asarray(levels << 2 * (_BITS + 1) | x << (_BITS + 1) | y)

    def _nearby(self, points: Array) -> Iterator[tuple[Array, Array]]:
        """Batches of pairs: a point, and a triangle whose box starts in its cell or in one just before."""
        for start in range(0, len(points), _POINTS_AT_ONCE):
            keys = self._cell_keys(points[start : start + _POINTS_AT_ONCE, None, :2], self._levels)
            keys = np.hstack([keys, keys - (1 << (_BITS + 1))])
            firsts = np.searchsorted(self._keys, keys - 1)
            sizes = np.searchsorted(self._keys, keys, side="right") - firsts
            each = sizes.sum(axis=1)
            cuts = np.flatnonzero(np.diff(np.cumsum(each) // _PAIRS_AT_ONCE)) + 1
            for rows in np.split(np.arange(len(keys)), cuts):
                places = tables.runs(firsts[rows].ravel(), sizes[rows].ravel())
                yield np.repeat(start + rows, each[rows]), self._order[places]


def heights_over(points: Array, corners: Array) -> Array:
    """The height of each triangle straight above or below its point; infinity where it is not there."""
    spokes = corners[..., :2] - points[..., None, :2]
    turned = np.roll(spokes, -1, axis=-2)
    sides = spokes[..., 0] * turned[..., 1] - spokes[..., 1] * turned[..., 0]
    hit = ((sides >= 0).all(axis=-1) | (sides <= 0).all(axis=-1)) & sides.any(axis=-1)
    heights = vectors.dot(sides, corners[..., [2, 0, 1], 2]) / np.where(hit, sides.sum(axis=-1), 1)
    return np.where(hit, heights, np.inf)

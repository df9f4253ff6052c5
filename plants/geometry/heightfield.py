"""Heights on a grid, sampled where they lie, so that the largest terrain needs no mesh."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array

_LEVEL = 1e-9  # of a matrix's largest entry; a lean that is smaller is rounding
_SLACK = 1e-3  # degrees, for the same
_STRIP_CELLS = 2**17  # worked at a time, which stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Heightfield:
    """Each cell is two flat triangles, which meet along the diagonal from its first corner to its last.

    A triangle with a NaN corner is a hole.
    """

    values: Array  # (rows, columns), both at least 2
    span: tuple[float, float]  # the least and the most of them
    matrix: Array  # (3, 3) from (column, row, value) to metres. It keeps up as up
    offset: Array  # (3,) metres
    mesh_step: float = 1.0  # how many cells lie along one of the mesh that stands for it
    falling: Array | None = None  # for `drop`: a flag on each cell that is cut along the other diagonal

    def moved(self, matrix: Array, offset: Array) -> Heightfield | None:
        """Under `matrix @ position + offset`, or None if that tips it or squashes it to a line."""
        lean = np.abs([*matrix[2, :2], *matrix[:2, 2]]).max()
        if lean > _LEVEL * np.abs(matrix).max() or matrix[2, 2] < 0 or not np.linalg.det(matrix[:2, :2]):
            return None
        return replace(self, matrix=matrix @ self.matrix, offset=matrix @ self.offset + offset)

    @property
    def last(self) -> Array:
        """The last (column, row)."""
        return np.asarray(np.subtract(self.values.shape[::-1], 1))

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The low and high corners of the box round it."""
        ends = np.array([[0, 0, self.span[0]], [*self.last, self.span[1]]])[:, None] * self.matrix
        return ends.min(axis=0).sum(axis=1) + self.offset, ends.max(axis=0).sum(axis=1) + self.offset

    @cached_property
    def _to_cells(self) -> Array:
        return np.linalg.inv(self.matrix[:2, :2])

    def cells_at(self, points: Array) -> Array:
        """The (n, 2) column and row, with fractions, under points. They may lie off the grid."""
        return np.asarray((points[:, :2] - self.offset[:2]) @ self._to_cells.T)

    def placed(self, cells: Array, values: Array) -> Array:
        """(..., 3) positions in metres, from (..., 2) columns and rows and their values."""
        plan = cells @ self.matrix[:2, :2].T + self.offset[:2]
        heights = values.astype(float) * self.matrix[2, 2] + self.offset[2]
        return np.concatenate([plan, heights[..., None]], axis=-1)

    def drop(self, points: Array) -> tuple[Array, Array]:
        """The (n, 3) places under or over points, or else on the rim, and their normals. Holes give a NaN height."""
        cells = self.cells_at(points).clip(0, self.last)
        first = np.minimum(cells.astype(np.intp), self.last - 1)
        (column, row), (across, up) = first.T, (cells - first).T
        mirrored = False if self.falling is None else self.falling[row, column]
        across = across if self.falling is None else np.where(mirrored, 1 - across, across)
        lower = across >= up
        start, end = (
            self.values[row, column + mirrored].astype(float),
            self.values[row + 1, column + 1 - mirrored],
        )
        side = self.values[row + ~lower, column + (lower ^ mirrored)].astype(float)
        rises = np.column_stack(
            [np.where(lower, side - start, end - side), np.where(lower, end - side, side - start)]
        )
        places = self.placed(cells, start + rises[:, 0] * across + rises[:, 1] * up)
        if self.falling is not None:
            rises[:, 0] *= 1 - 2 * mirrored
        gradients = np.nan_to_num(rises) @ self._to_cells * self.matrix[2, 2]
        return places, vectors.unit(np.column_stack([-gradients, np.ones(len(points))]))

    def window(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The first and the last (column, row) round all of it that is in a box, seen from above."""
        cells = self.cells_at(np.array([(x, y) for x in (low[0], high[0]) for y in (low[1], high[1])]))
        first, last = np.floor(cells.min(axis=0)), np.ceil(cells.max(axis=0))
        return first.clip(0, self.last).astype(int), last.clip(0, self.last).astype(int)

    def sloping(self, first: Array, last: Array, low: float, high: float) -> Iterator[Array]:
        """The (n, 3 corners, 3) triangles of a `window` that slope between two angles in degrees, in batches."""
        least, most = np.tan(np.radians(np.clip([low - _SLACK, high + _SLACK], 0, 90))) ** 2
        (xx, xy), (yx, yy) = (self._to_cells * self.matrix[2, 2]).tolist()
        halves = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])
        halves = halves[:, ::-1] if np.linalg.det(self.matrix[:2, :2]) < 0 else halves
        step = max(_STRIP_CELLS // self.values.shape[1], 1)
        for row in range(first[1], last[1], step):
            strip = self.values[row : min(row + step, last[1]) + 1, first[0] : last[0] + 1]
            along, up = np.diff(strip, axis=1), np.diff(strip, axis=0)
            for half, across, down in zip(
                halves, (along[:-1], along[1:]), (up[:, 1:], up[:, :-1]), strict=True
            ):
                steepness = (across * xx + down * yx) ** 2 + (across * xy + down * yy) ** 2
                if (found := (steepness >= least) & (steepness <= most)).any():
                    cells = np.argwhere(found)[:, None, ::-1] + half + (first[0], row)
                    yield self.placed(cells, self.values[cells[..., 1], cells[..., 0]])

    def lattice(self, columns: Array, rows: Array) -> tuple[Array, Array]:
        """The (rows, columns, 3) points at some ascending grid lines, and the (n, 3) triangles between them.

        Where lines are skipped, a cell that has any ground is kept whole, so that no ground is left out.
        """
        values = self.values[np.ix_(rows, columns)]
        number = np.arange(values.size, dtype=np.int32).reshape(values.shape)
        a, b, c, d = number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]
        triangles = np.stack([a, b, c, a, c, d], axis=2).reshape(*a.shape, 2, 3)
        if (missing := np.isnan(values)).any():
            window = self.values[rows[0] : rows[-1], columns[0] : columns[-1]]
            tops = np.fmax.reduceat(window, columns[:-1] - columns[0], axis=1)
            tops = np.fmax.reduceat(tops, rows[:-1] - rows[0], axis=0)
            coarse = (np.diff(rows)[:, None] > 1) | (np.diff(columns) > 1)
            whole = ~missing.reshape(-1)[triangles].any(axis=3)
            triangles = triangles[whole | (coarse & ~np.isnan(tops))[..., None]]
            round_it = np.pad(tops, 1, constant_values=np.nan)
            beside = np.fmin.reduce(
                [round_it[:-1, :-1], round_it[:-1, 1:], round_it[1:, :-1], round_it[1:, 1:]]
            )
            values = np.where(missing, np.nan_to_num(beside, nan=self.span[0]), values)
        if np.linalg.det(self.matrix[:2, :2]) < 0:
            triangles = triangles[..., ::-1]
        return self.placed(np.stack(np.meshgrid(columns, rows), axis=2), values), triangles.reshape(-1, 3)


def grid_lines(first: int, last: int, most: int) -> Array:
    """At most `most` whole numbers, about evenly spread from `first` to `last`."""
    return np.unique(np.rint(np.linspace(first, last, min(most, last - first + 1))).astype(np.intp))

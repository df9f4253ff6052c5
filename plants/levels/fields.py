"""Smooth fields over a level, worked out on a grid that is fixed to the world, so that every area agrees on them."""

from collections.abc import Callable

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.levels.area import Area
from plants.levels.ground import LevelGround

_STEPS = 4  # cells in a radius
_OFFSETS = np.arange(-_STEPS, _STEPS + 1)
_DISC = vectors.smoothstep(1.15, 0.45, np.hypot(*np.meshgrid(_OFFSETS, _OFFSETS)) / _STEPS)
_HOLLOW_RADIUS = 10.0  # metres
_DEEP = 0.035  # of that: how far a hollow lies under the ground round it


def _lattice(plan: Array, cell: float, margin: int) -> tuple[Array, Array]:
    """The first (column, row) of a window round (n, 2) places, with so many cells to spare, and its shape."""
    low, high = (np.array([end(plan[:, 0]), end(plan[:, 1])], float) for end in (np.min, np.max))
    first = np.floor(low / cell).astype(np.int64) - margin
    return first, np.floor(high / cell).astype(np.int64) + 2 + margin - first


def _sampled(grid: Array, first: Array, cell: float, plan: Array) -> Array:
    across, up = (plan[:, axis].astype(float) / cell for axis in (0, 1))
    column, row = np.floor(across), np.floor(up)
    index = (column.astype(np.intp) - first[0]) * grid.shape[1] + (row.astype(np.intp) - first[1])
    a, b, c, d = (grid.take(index + step) for step in (0, 1, grid.shape[1], grid.shape[1] + 1))
    a, c = a + (b - a) * (up - row), c + (d - c) * (up - row)
    return np.asarray(a + (c - a) * (across - column))


def reach_of(radius: float) -> float:
    """How far from a place `nearness` may look."""
    return radius * (1 + 3 / _STEPS)


def nearness(plan: Array, radius: float, plants_in: Callable[[Area], Array]) -> Array:
    """For each of (n, 2) places, about how many plants have it within `radius` of them, with soft edges."""
    if not len(plan):
        return np.zeros(0)
    cell = radius / _STEPS
    first, shape = _lattice(plan, cell, _STEPS)
    plants = plants_in(Area(*((first - 0.5) * cell).tolist(), *((first + shape - 0.5) * cell).tolist()))
    if not len(plants):
        return np.zeros(len(plan))
    # Each plant stamps a disc, on a grid with room for those at its rim.
    columns, rows = (
        (np.rint(plants[:, :2].astype(float) / cell).astype(np.int64) - first).clip(0, shape - 1).T
    )
    first, shape = first - _STEPS, shape + 2 * _STEPS
    across, up = np.nonzero(_DISC)
    cells = (columns * shape[1] + rows)[:, None] + (across * shape[1] + up)
    grid = np.bincount(cells.reshape(-1), np.tile(_DISC[across, up], len(plants)), shape.prod())
    return _sampled(grid.reshape(shape), first, cell, plan)


def hollowness(plan: Array, ground: LevelGround) -> Array:
    """0 on a knoll, a half on even ground however steep, and 1 in a hollow."""
    from scipy import ndimage

    if ground.extent is None or not len(plan):
        return np.full(len(plan), 0.5)
    cell = _HOLLOW_RADIUS / _STEPS
    first, shape = _lattice(plan, cell, _STEPS)
    places = np.stack(np.meshgrid(*map(np.arange, shape), indexing="ij"), axis=2).reshape(-1, 2)
    heights = ground.drop((places + first) * cell)[0].reshape(shape)
    # Beside a rim or a hole nothing is known, and it counts as even.
    depths = np.nan_to_num(ndimage.correlate(heights, _DISC / _DISC.sum()) - heights)
    return vectors.smoothstep(-1, 1, _sampled(depths, first, cell, plan) / (_DEEP * _HOLLOW_RADIUS))

"""Few triangles for a grid of heights: a right-triangulated irregular network, which has no cracks."""

import numpy as np

from plants.geometry.tables import Array


def rtin(heights: Array, tolerance: float, most_points: int, coarsest: int) -> tuple[Array, Array]:
    """The (n, 2) rows and columns of the points that are kept, and triangles between them.

    The grid has a power of two, plus one, along each side, and NaN in its holes. The tolerance is raised until the
    points fit. At least every `coarsest` row and column is kept. Triangles turn anticlockwise if rows go up.
    """
    last, errors = len(heights) - 1, _errors(heights, coarsest)
    if errors.size > most_points:
        tolerance = max(tolerance, float(np.partition(errors, -most_points, axis=None)[-most_points]))
    # Each has its right angle last.
    corners, done = last * np.array([[(1, 1), (0, 0), (0, 1)], [(0, 0), (1, 1), (1, 0)]]), []
    while len(corners):
        middles, halves = np.divmod(corners[:, 0] + corners[:, 1], 2)
        is_cut = ~halves.any(axis=1) & (errors[tuple(middles.T)] > tolerance)
        done.append(corners[~is_cut])
        (a, b, c), middles = corners[is_cut].swapaxes(0, 1), middles[is_cut]
        corners = np.vstack([np.stack([c, a, middles], axis=1), np.stack([b, c, middles], axis=1)])
    numbers, triangles = np.unique(np.vstack(done) @ (last + 1, 1), return_inverse=True)
    return np.column_stack(np.divmod(numbers, last + 1)), triangles.reshape(-1, 3)


def _errors(heights: Array, coarsest: int) -> Array:
    """For each point, the worst miss that leaving it out would cause, there or at a point that needs it."""
    errors, step = np.zeros(heights.shape, np.float32), 1
    while step < len(heights) - 1:
        odd, even = slice(step, None, 2 * step), slice(None, None, 2 * step)
        for z, own in ((heights, errors), (heights.T, errors.T)):
            own[odd, even] = _miss(z[odd, even], z[even, even][:-1], z[even, even][1:])
            if step > 1:
                finer = np.pad(own[step // 2 :: step, step // 2 :: step], ((0, 0), (1, 1)))
                worst = finer.reshape(len(finer) // 2, 2, -1, 2).max(axis=(1, 3))
                own[odd, even] = np.maximum(own[odd, even], worst)
        ends, middle, across, up = (
            heights[even, even],
            heights[odd, odd],
            errors[even, odd],
            errors[odd, even],
        )
        diagonals = _miss(middle, ends[:-1, :-1], ends[1:, 1:]), _miss(middle, ends[1:, :-1], ends[:-1, 1:])
        errors[odd, odd] = np.maximum.reduce([*diagonals, across[:-1], across[1:], up[:, :-1], up[:, 1:]])
        step *= 2
    errors[::coarsest, ::coarsest] = np.inf
    return errors


def _miss(middle: Array, one: Array, other: Array) -> Array:
    is_hole = np.isnan(middle) & np.isnan(one) & np.isnan(other)
    return np.where(is_hole, 0, np.nan_to_num(np.abs(middle - (one + other) / 2), nan=1e9))

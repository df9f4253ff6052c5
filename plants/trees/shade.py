"""How much sky reaches each place in a crown, with no rays cast: leaf area is binned, and summed towards the sky."""

import numpy as np

from plants.geometry.tables import Array

_CELLS = 14  # along each side of the box round a tree's leaves
# Steps from cell to cell towards nine parts of the sky, and the share of its light that each gives.
_SKIES = {
    (0, 0, 1): 0.2,
    **{(x, y, 1): 0.125 for x in (-1, 1) for y in (-1, 1)},
    **dict.fromkeys([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)], 0.075),
}
_OWN = 0.3  # of a cell's leaves shade the cell itself
_FROM, _TO = {-1: slice(0, -1), 1: slice(1, None)}, {-1: slice(1, None), 1: slice(0, -1)}


class Shade:
    """The shade that (n, 3) `points` of leaf, of so many square metres each, cast within their own trees."""

    def __init__(self, points: Array, plants: Array, areas: Array, count: int) -> None:
        low, high = np.full((3, count), np.inf, np.float32), np.full((3, count), -np.inf, np.float32)
        for axis, values in enumerate(np.ascontiguousarray(points.T, np.float32)):
            np.minimum.at(low[axis], plants, values)
            np.maximum.at(high[axis], plants, values)
        low, high = (np.nan_to_num(corner, posinf=0, neginf=0) for corner in (low, high))
        # No cell is narrower than a spray, or a few sprays would shade themselves black.
        spray = np.sqrt(np.bincount(plants, areas, count) / np.bincount(plants, minlength=count).clip(1))
        self._sizes = np.maximum((high - low) / (_CELLS - 1), np.maximum(0.7 * spray, 1e-6)).astype(
            np.float32
        )
        self._corners, self._count = (low + high - self._sizes * _CELLS) / 2, count
        # The trees lie innermost, so that each step through the grid is one long run of memory.
        grid = np.bincount(self._cells(points, plants), areas, _CELLS**3 * count).astype(np.float32)
        # A leaf shows half of its area to any one direction, and leaves in sprays hide one another.
        density = grid.reshape(_CELLS, _CELLS, _CELLS, count) / (3 * self._sizes.prod(axis=0))
        self._light = np.zeros_like(density)
        for step, share in _SKIES.items():
            depths = _summed(density, step) - np.float32(1 - _OWN) * density
            depths *= -np.sqrt(np.square(self._sizes[np.array(step) != 0]).sum(axis=0))
            self._light += np.float32(share) * np.exp(depths, out=depths)

    def _cells(self, points: Array, plants: Array) -> Array:
        cells = np.zeros(len(points), np.intp)
        for values, corners, sizes in zip(points.T, self._corners, self._sizes, strict=True):
            place = (values - corners.take(plants)) / sizes.take(plants)
            cells = cells * _CELLS + place.clip(0, _CELLS - 1).astype(np.intp)
        return cells * self._count + plants

    def light(self, points: Array, plants: Array) -> Array:
        """(n,) shares of the sky that reach the points."""
        return np.asarray(self._light.take(self._cells(points, plants)))


def _summed(density: Array, step: tuple[int, int, int]) -> Array:
    """Each cell plus all those that steps from it pass through."""
    total = density.copy()
    axis = 2 if step[2] else 0 if step[0] else 1
    layers = np.moveaxis(total, axis, 0)[:: -step[axis]]
    source, target = ((ends[step[0]], ends[step[1]]) if all(step) else () for ends in (_FROM, _TO))
    for layer in range(1, _CELLS):
        layers[layer][target] += layers[layer - 1][source]
    return total

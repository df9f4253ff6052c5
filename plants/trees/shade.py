"""How much sky reaches each place in a crown, with no rays cast: leaf area is binned, and summed towards the sky."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array

_CELLS = 12  # along each side of a tree's grid
_SKIES = 10  # directions
_GOLDEN = np.pi * (3 - np.sqrt(5))


def _sky_frames() -> Array:
    """(3, 3 × skies) axes. The third of each points at its part of the sky, from overhead to the horizon."""
    rise = 1 - (np.arange(_SKIES) + 0.5) / _SKIES
    bearing, level = np.arange(_SKIES) * _GOLDEN, np.sqrt(1 - rise**2)
    z = np.column_stack([np.cos(bearing) * level, np.sin(bearing) * level, rise])
    frames = vectors.frames(z, np.cross(z, (0.3, 0.1, 1)))
    return np.asarray(frames.transpose(1, 2, 0).reshape(3, -1), np.float32)


_FRAMES = _sky_frames()


class Shade:
    """The shade that (n, 3) `points` of leaf, of so many square metres each, cast within their own trees."""

    def __init__(self, points: Array, plants: Array, areas: Array, count: int) -> None:
        total = np.bincount(plants, minlength=count).clip(1)
        self._centres = np.column_stack([np.bincount(plants, axis, count) / total for axis in points.T])
        self._centres = self._centres.astype(np.float32)
        radii = np.full(count, 1e-3, np.float32)
        np.maximum.at(radii, plants, vectors.lengths(points - self._centres[plants]).astype(np.float32))
        self._sizes = radii * np.float32(2.02 / _CELLS)
        # A leaf shows half of its area, on average, to any one direction.
        depths = np.repeat(areas / 2 / self._sizes[plants] ** 2, _SKIES)
        grid = np.bincount(self._cells(points, plants).reshape(-1), depths, count * _SKIES * _CELLS**3)
        grid = grid.astype(np.float32).reshape(-1, _CELLS)
        # Each cell is shaded by all those nearer the sky, and by a little of its own.
        above = np.triu(np.ones((_CELLS, _CELLS), np.float32), 1) + np.float32(0.3) * np.eye(
            _CELLS, dtype="f"
        )
        self._light = np.exp(-(grid @ above.T)).reshape(-1)

    def _cells(self, points: Array, plants: Array) -> Array:
        """(n, skies) cells."""
        local = ((points - self._centres[plants]) / self._sizes[plants, None]).astype(np.float32) @ _FRAMES
        x, y, z = np.split((local + np.float32(_CELLS / 2)).clip(0, _CELLS - 0.5).astype(np.int32), 3, axis=1)
        grids = plants.astype(np.intp)[:, None] * _SKIES + np.arange(_SKIES)
        return np.asarray(grids * _CELLS**3 + ((x * _CELLS + y) * _CELLS + z))

    def light(self, points: Array, plants: Array) -> Array:
        """(n,) shares of the sky that reach the points."""
        return np.asarray(self._light.take(self._cells(points, plants)) @ np.full(_SKIES, 1 / _SKIES, "f"))

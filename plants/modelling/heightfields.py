"""Terrain meshes from heights on a grid."""

import numpy as np

from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array


def grid(columns: int, rows: int) -> Array:
    """(rows, columns, 2) points from -1 to 1, with X along each row."""
    return np.stack(np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)), axis=2)


def square_to_disc(points: Array) -> Array:
    """A square grid drawn in to fill the unit disc."""
    return np.asarray(points * np.sqrt(1 - points[..., ::-1] ** 2 / 2))


def resample_heights(greys: Array, most: int) -> Array:
    """With at most `most` samples along the longer side and at least 2 along each. The corners stay put."""
    from scipy.ndimage import map_coordinates, uniform_filter

    step = max(max(greys.shape) / most, 1)
    if step >= 2:
        greys = uniform_filter(greys, int(step) | 1, mode="nearest")
    axes = [np.linspace(0, side - 1, max(round(side / step), 2)) for side in greys.shape]
    return np.asarray(map_coordinates(greys, np.meshgrid(*axes, indexing="ij"), order=1, mode="nearest"))


def top_mesh(plan: Array, half: Array, heights: Array) -> Geometry:
    """Triangles over a `grid`, which is stretched to `half` metres each way, with one texture across it."""
    number = np.arange(heights.size).reshape(heights.shape)
    a, b, c, d = number[:-1, :-1], number[:-1, 1:], number[1:, 1:], number[1:, :-1]
    # Cells are cut along the diagonal that points at the centre, which stays sound when the grid is rounded.
    rising = ((plan[:-1, :-1] + plan[1:, 1:]).prod(axis=2) >= 0)[..., None]
    triangles = np.where(rising, np.stack([a, b, c, a, c, d], 2), np.stack([a, b, d, b, c, d], 2))
    uv = (plan.reshape(-1, 2) / 2 + 0.5).astype(np.float32)
    return Geometry.of(np.dstack([plan * half, heights]), triangles.reshape(-1, 3), uv=uv)


def skirt_mesh(top: Geometry, shape: tuple[int, ...], depth: float) -> Geometry:
    """The walls and floor that make a `top_mesh` a slab, reaching `depth` under its lowest point."""
    number = np.arange(len(top)).reshape(shape)
    rim = np.concatenate([number[0, :-1], number[:-1, -1], number[-1, :0:-1], number[:0:-1, 0]])
    edge = top.positions[rim]
    foot = np.column_stack([edge[:, :2], np.full(len(rim), top.positions[:, 2].min() - depth)])
    here = np.arange(len(rim))
    after, below = np.roll(here, -1), len(rim)
    shade = np.repeat(np.array([[1, 1, 1], [0.45, 0.45, 0.45]], np.float32), len(rim), axis=0)
    walls = Geometry.of(
        [*edge, *foot], np.column_stack([here, here + below, after + below, after]), colour=shade
    )
    return merge([walls, Geometry.of(foot, [here[::-1]])])

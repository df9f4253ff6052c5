"""Terrain meshes from heights on a grid."""

import numpy as np

from plants.geometry.combine import compact, merge
from plants.geometry.heightfield import Heightfield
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


def field_mesh(field: Heightfield, columns: Array, rows: Array) -> Geometry:
    """Triangles between some of its grid lines, less its holes, with one texture across it."""
    points, triangles = field.lattice(columns, rows)
    uv = np.stack(np.meshgrid(columns / columns[-1], rows / rows[-1]), axis=2).reshape(-1, 2)
    return compact(Geometry.of(points, triangles, uv=uv.astype(np.float32)))


def skirt_mesh(top: Geometry, shape: tuple[int, ...], depth: float) -> Geometry:
    """The walls and floor that make a top on a grid a slab, reaching `depth` under its lowest point."""
    if len(top.faces) < 2 * (shape[0] - 1) * (shape[1] - 1):
        return _skirt_round_holes(top, depth)
    number = np.arange(len(top)).reshape(shape)
    rim = np.concatenate([number[0, :-1], number[:-1, -1], number[-1, :0:-1], number[:0:-1, 0]])
    edge = top.positions[rim]
    foot = np.column_stack([edge[:, :2], np.full(len(rim), top.positions[:, 2].min() - depth)])
    here = np.arange(len(rim))
    return merge([_walls(edge, foot, here, np.roll(here, -1)), Geometry.of(foot, [here[::-1]])])


def _skirt_round_holes(top: Geometry, depth: float) -> Geometry:
    starts, ends = top.faces.indices.astype(np.int64), top.faces.indices[top.faces.following].astype(np.int64)
    on_rim = np.isin(starts * len(top) + ends, ends * len(top) + starts, assume_unique=True, invert=True)
    foot = np.column_stack([top.positions[:, :2], np.full(len(top), top.positions[:, 2].min() - depth)])
    walls = compact(_walls(top.positions, foot, starts[on_rim], ends[on_rim]))
    return merge([walls, Geometry.of(foot, top.triangles[:, ::-1])])


def _walls(edge: Array, foot: Array, here: Array, after: Array) -> Geometry:
    """Quads from (n, 3) points down to their feet, under the edges from the points `here` to those `after`."""
    below = len(edge)
    shade = np.repeat(np.array([[1, 1, 1], [0.45, 0.45, 0.45]], np.float32), below, axis=0)
    quads = np.column_stack([here, here + below, after + below, after])
    return Geometry.of(np.vstack([edge, foot]), quads, colour=shade)

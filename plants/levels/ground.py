"""A level's ground, seen from above: heights are sampled as arrays wherever it is a grid."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.heightfield import Heightfield
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.levels.area import Area
from plants.scatter import inputs
from plants.scatter.grounds.height_surface import HeightSurface
from plants.scatter.grounds.surface import Surface

_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class LevelGround:
    mesh: Geometry  # as it was wired in; empty for level ground
    extent: Area | None  # None for level ground, which has no end
    # From (n, 2) places to their heights, which are NaN where there is no ground, and (n, 3) unit normals.
    drop: Callable[[Array], tuple[Array, Array]]
    is_grid: bool = True  # so that `drop` is quick, and says all there is to its shape
    recipe: str = ""  # a key for its shape


def level_ground(context: Context, height: float) -> LevelGround:
    """What is wired into `ground`, or else level ground at this height."""
    for source in context.sources("ground"):
        recipe = context.evaluator.recipes[source.name].whole + context.scope.key
        shelf, key = context.evaluator.cache.lasting, f"ground {recipe}"
        result = shelf.get(key) or shelf.put(key, inputs.input_result(context, source))
        context.notes.extend(result.notes)
        mesh = context.realise(result.geometry)
        if (heights := inputs.heights_of(context, source)) is not None:
            return replace(_of_heights(mesh, heights), recipe=recipe)
        if not len(mesh.faces):
            raise SporelingError(f"its ground, {source.name}, has no faces to grow on.")
        return replace(result.memo.get("level ground", lambda: _of_mesh(mesh)), recipe=recipe)  # noqa: B023

    def drop(plan: Array) -> tuple[Array, Array]:
        return np.full(len(plan), height), np.broadcast_to(_UP, (len(plan), 3))

    return LevelGround(Geometry(), None, drop, recipe=str(height))


def _of_heights(mesh: Geometry, surface: HeightSurface) -> LevelGround:
    def drop(plan: Array) -> tuple[Array, Array]:
        places, normals = surface.drop(np.column_stack([plan, np.zeros(len(plan))]))
        off = np.abs(places[:, 0] - plan[:, 0]) + np.abs(places[:, 1] - plan[:, 1]) > 1e-4
        return np.where(off, np.nan, places[:, 2]), normals

    low, high = surface.bounds
    return LevelGround(mesh, Area(*low[:2].tolist(), *high[:2].tolist()), drop)


def _of_mesh(mesh: Geometry) -> LevelGround:
    if (field := _as_heightfield(mesh)) is not None:
        return _of_heights(mesh, HeightSurface((field,)))
    surface = Surface.of(mesh)
    if not len(surface):
        raise SporelingError("its ground has no faces with any area.")
    low, high = surface.bounds
    return LevelGround(mesh, Area(*low[:2].tolist(), *high[:2].tolist()), surface.tops, is_grid=False)


def _as_heightfield(mesh: Geometry) -> Heightfield | None:
    """If it is a regular grid along X and Y with two triangles to each cell, in order."""
    points = mesh.positions
    columns = int(np.argmax(points[:, 1] != points[0, 1]))
    rows = len(points) // max(columns, 1)
    cells = (rows - 1) * (columns - 1)
    if (
        min(rows, columns) < 2
        or rows * columns != len(points)
        or not len(mesh.faces) == mesh.triangle_count == 2 * cells
    ):
        return None
    grid = points.reshape(rows, columns, 3)
    start, step = (
        grid[0, 0, :2].astype(float),
        (grid[-1, -1, :2] - grid[0, 0, :2]) / (columns - 1.0, rows - 1.0),
    )
    even = np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=2) * step + start
    firsts = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    corners = np.sort(mesh.triangles.reshape(cells, 6) - firsts, axis=1)
    rising = (corners == (0, 0, 1, columns, columns + 1, columns + 1)).all(axis=1)
    falling = (corners == (0, 1, 1, columns, columns, columns + 1)).all(axis=1)
    if (
        not step.all()
        or np.abs(grid[..., :2] - even).max() > 1e-4 * np.abs(step).min()
        or not (rising | falling).all()
    ):
        return None
    heights = np.ascontiguousarray(grid[..., 2])
    span = (float(heights.min()), float(heights.max()))
    return Heightfield(
        heights, span, np.diag([*step, 1]), np.append(start, 0), falling=falling.reshape(rows - 1, -1)
    )

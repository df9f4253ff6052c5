"""Boxes, grids and cube spheres, one metre across and centred on the origin."""

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

# For each side of a cube: the axis it faces, its sign, and the axes along which U and V grow, with their signs.
_SIDES = (
    ((1, -1), (0, 1), (2, 1)),
    ((0, 1), (1, 1), (2, 1)),
    ((1, 1), (0, -1), (2, 1)),
    ((0, -1), (1, -1), (2, 1)),
    ((2, 1), (0, 1), (1, 1)),
    ((2, -1), (0, 1), (1, -1)),
)


def _cells(columns: int, rows: int) -> tuple[Array, Array]:
    """The (n, 2) column and row of a grid's points, and its (m, 4) counter-clockwise quads."""
    row, column = np.divmod(np.arange((rows + 1) * (columns + 1)), columns + 1)
    first = np.flatnonzero((row < rows) & (column < columns))
    return np.column_stack([column, row]), first[:, None] + (0, 1, columns + 2, columns + 1)


def grid(columns: int, rows: int) -> Geometry:
    steps, quads = _cells(columns, rows)
    uv = (steps / (columns, rows)).astype(np.float32)
    return Geometry.of(np.column_stack([uv - 0.5, np.zeros(len(uv))]), quads, uv=uv)


def _cube(divisions: tuple[int, int, int]) -> Geometry:
    """A closed cube of quads, side after side. Each side has the whole UV square."""
    spots, quads, uv, count = [], [], [], 0
    for (axis, facing), *plane in _SIDES:
        size = [divisions[along] for along, _ in plane]
        steps, cells = _cells(*size)
        spot = np.full((len(steps), 3), divisions[axis] if facing > 0 else 0)
        for step, (along, sign) in zip(steps.T, plane, strict=True):
            spot[:, along] = step if sign > 0 else divisions[along] - step
        spots.append(spot)
        quads.append(cells + count)
        uv.append((steps / size)[cells.reshape(-1)])
        count += len(steps)
    # Sides share points by their whole-number place, so no rounding can open a crack.
    shape = tuple(np.add(divisions, 1))
    keys, number = np.unique(np.ravel_multi_index(tuple(np.concatenate(spots).T), shape), return_inverse=True)
    positions = np.column_stack(np.unravel_index(keys, shape)) / divisions - 0.5
    cube = Geometry.of(positions, number[np.concatenate(quads)])
    return cube.with_corners(uv=np.concatenate(uv).astype(np.float32))


def box(divisions: tuple[int, int, int]) -> Geometry:
    return normals.flat(_cube(divisions))


def cube_sphere(resolution: int, tiles: int) -> Geometry:
    """`resolution` quads along each edge of the cube, whose sides lie three by two in the UV square."""
    cube = _cube((resolution,) * 3)
    # Equal steps of angle, not of distance on the cube, keep the quads within 1.5 times of one size.
    positions = vectors.unit(np.tan(cube.positions.astype(float) * np.pi / 2)) / 2
    side, cell = np.divmod(np.arange(len(cube.faces), dtype=np.int32), resolution**2)
    window = np.repeat(np.column_stack([side % 3, side // 3]), 4, axis=0)
    sphere = cube.with_corners(uv=((cube.corner_data["uv"] + window) / (3, 2)).astype(np.float32))
    if tiles > 1:
        row, column = (step * tiles // resolution for step in np.divmod(cell, resolution))
        sphere = sphere.with_faces(tile=(side * tiles + row) * tiles + column)
    east = vectors.unit(np.cross((0, 0, 1), positions), (1, 0, 0))
    tangent = np.column_stack([east, np.ones(len(east))])
    return sphere.with_points(position=positions.astype(np.float32), tangent=tangent.astype(np.float32))

"""How far points are outside a mesh that shapes a crown."""

from collections.abc import Callable

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.geometry.triangulate import triangulate

_CELLS = 40  # along each side of a plant's grid
_MARGIN = 2  # cells of air round the mesh
_SAMPLES = 6  # on each cell's worth of surface


def mesh_distance(mesh: Geometry, count: int) -> tuple[Callable[[Array, Array], Array], Array]:
    """A function from (n, 3) points of (n,) plants to metres outside that plant's mesh; and each one's radius.

    The inside is whatever has surface on all four sides and overhead. So faces may be flipped, pieces may overlap,
    and the bottom may be open.
    """
    from scipy import ndimage

    low, high = (corner.astype(float) for corner in plant_bounds(mesh, count))
    radii = np.sort(high - low, axis=1)[:, :2].mean(axis=1) / 2
    cell = np.maximum(high - low, 1e-3 * (high - low).max(axis=1, keepdims=True) + 1e-9)
    cell = cell / (_CELLS - 1 - 2 * _MARGIN)
    low = low - cell * _MARGIN
    # A mesh that is the same for every plant is worked out once.
    mesh = triangulate(mesh)
    owners = mesh.plants[mesh.faces.firsts]
    corners = (mesh.positions[mesh.triangles] - low[owners, None]) / cell[owners, None]
    marks = np.column_stack([np.bincount(owners, corners.sum(axis=1)[:, axis], count) for axis in range(3)])
    firsts, grid_of = tables.distinct_rows(marks, cell)
    own = np.isin(owners, firsts)
    skin = _skin(corners[own], grid_of[owners[own]], len(firsts))
    inside = np.flip(np.logical_or.accumulate(np.flip(skin, 3), axis=3), 3)
    inside &= np.logical_or.accumulate(skin, axis=3) | ~skin[..., : _MARGIN + 1].any(axis=3, keepdims=True)
    for axis in (1, 2):
        inside &= np.logical_or.accumulate(skin, axis=axis)
        inside &= np.flip(np.logical_or.accumulate(np.flip(skin, axis), axis=axis), axis)
    fields = np.stack(
        [
            ndimage.distance_transform_edt(~solid, size) - ndimage.distance_transform_edt(solid, size)
            for solid, size in zip(inside, cell[firsts], strict=True)
        ]
    )

    def outside(points: Array, plants: Array) -> Array:
        place = (points - low[plants]) / cell[plants]
        held = place.clip(0, _CELLS - 1)
        found = ndimage.map_coordinates(fields, [grid_of[plants], *held.T], order=1, mode="nearest")
        return np.asarray(found + vectors.lengths((place - held) * cell[plants]))

    return outside, radii


def _skin(corners: Array, grids: Array, count: int) -> Array:
    """(count, x, y, z) flags on the cells that (n, 3, 3) triangles, measured in cells, pass through."""
    a, b, c = corners.transpose(1, 0, 2)
    area, rim = vectors.lengths(np.cross(b - a, c - a)) / 2, vectors.lengths(b - a) + vectors.lengths(c - a)
    each = np.ceil((area + rim / 2) * _SAMPLES).astype(np.intp) + 1
    face = np.repeat(np.arange(len(each)), each)
    # A low-discrepancy sequence leaves no holes, as chance would.
    number = tables.runs(np.zeros_like(each), each)[:, None] + hashing.uniform("skin", face)[:, None]
    shares = number * (0.7548776662, 0.5698402910) % 1
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    points = a[face] + (b - a)[face] * shares[:, :1] + (c - a)[face] * shares[:, 1:]
    skin = np.zeros((count, _CELLS, _CELLS, _CELLS), bool)
    skin[(grids[face], *np.rint(points).astype(np.intp).clip(0, _CELLS - 1).T)] = True
    return skin

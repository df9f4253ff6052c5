"""A surface again in triangles of about one size, whatever it was made of."""

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.combine import compact
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.overgrowth.host import CARRIED

_LONGEST = 1.75  # of the size: halving leaves edges between a half of this and all of it
_CLUSTER = 0.62  # of the size: the side of a cube within which points become one


def remesh_evenly(mesh: Geometry, sizes: Array) -> Geometry:
    """With edges of about each plant's size in metres, and a `normal`. Every point lies on the old surface.

    What is much thinner than that vanishes, and pieces that touch are joined.
    """
    columns = {
        name: mesh.points[name].reshape(len(mesh), -1)
        for name in ("position", *CARRIED)
        if name in mesh.points
    }
    values = np.hstack(list(columns.values())).astype(float)
    corners, plants = _halve_long_edges(
        values[mesh.triangles], mesh.plants[mesh.faces.firsts], sizes * _LONGEST
    )
    places = corners[..., :3]
    areas = np.repeat(np.cross(places[:, 1] - places[:, 0], places[:, 2] - places[:, 0]), 3, axis=0)
    values, plants = corners.reshape(-1, corners.shape[2]), np.repeat(plants, 3)
    cells = np.floor(values[:, :3] / (_CLUSTER * sizes[plants, None]) + 0.37)
    first, clusters = tables.distinct_rows(plants, cells)
    outward = vectors.unit(np.column_stack([np.bincount(clusters, axis) for axis in areas.T]))
    # The outermost point stands for the rest, so that the host's corners stay inside.
    heights = vectors.dot(values[:, :3] - values[first, :3][clusters], outward[clusters])
    order = np.lexsort((-np.round(heights / sizes[plants], 3), clusters))
    chosen = order[np.searchsorted(clusters[order], np.arange(len(first)))]
    triangles = clusters.reshape(-1, 3)
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    split = np.split(values[chosen], np.cumsum([column.shape[1] for column in columns.values()])[:-1], axis=1)
    points = {
        name: part.reshape(-1, *mesh.points[name].shape[1:])
        for name, part in zip(columns, split, strict=True)
    }
    result = compact(Geometry({**points, "plant": plants[chosen]}, Chains.of(triangles)))
    return result.with_points(normal=normals.point_normals(result))


def _halve_long_edges(corners: Array, plants: Array, longest: Array) -> tuple[Array, Array]:
    """Both triangles on a long edge come to cut it in the same places, so they need not know of each other."""
    done = []
    while len(corners):
        lengths = vectors.lengths(np.roll(corners[..., :3], -1, axis=1) - corners[..., :3])
        is_long = lengths.max(axis=1) > longest[plants]
        done.append((corners[~is_long], plants[~is_long]))
        start = lengths[is_long].argmax(axis=1)
        a, b, c = (corners[np.flatnonzero(is_long), (start + step) % 3] for step in range(3))
        middle = (a + b) / 2
        corners = np.stack([a, middle, c, middle, b, c], axis=1).reshape(-1, 3, corners.shape[2])
        plants = np.repeat(plants[is_long], 2)
    return np.concatenate([each for each, _ in done]), np.concatenate([each for _, each in done])

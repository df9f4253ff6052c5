"""The convex hull of points."""

from collections.abc import Callable
from itertools import product

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.combine import compact, merge
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip
from plants.modelling.attributes import inherited_columns

_DIRECTIONS = vectors.unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))


def convex_hull(geometry: Geometry) -> Geometry:
    """Flat triangles, facing outward; nothing if the points enclose no volume."""
    from scipy.spatial import ConvexHull, QhullError

    if len(geometry) < 4:
        return Geometry()
    try:
        found = ConvexHull(geometry.positions)
    except QhullError:
        return Geometry()
    result = Geometry(inherited_columns(geometry.points), Chains.of(found.simplices))
    inward = np.asarray(vectors.dot(normals.face_vectors(result), found.equations[:, :3]) < 0)
    return normals.flat(compact(flip(result, inward)))


def plant_hulls(mesh: Geometry, plants: Array, chosen: Callable[[Array], Array] = np.asarray) -> Geometry:
    """A coarse hull for each of those plants, round the (n, 3) positions that are `chosen` from its own."""
    order = np.argsort(mesh.plants, kind="stable")
    points = np.split(mesh.positions[order], np.cumsum(np.bincount(mesh.plants)))
    hulls = ((plant, _coarse_hull(chosen(points[plant]))) for plant in plants)
    return merge(each.with_points(plant=np.full(len(each), plant, np.int32)) for plant, each in hulls)


def _coarse_hull(points: Array) -> Geometry:
    """The hull of the points that lie farthest in 26 directions: 48 triangles at most."""
    # Measured in its own box, a long thin thing has its corners found all the same.
    boxed = points / np.maximum(np.ptp(points, axis=0), 1e-9)
    corners = points[np.unique((boxed @ _DIRECTIONS.T).argmax(axis=0))]
    solid = convex_hull(Geometry({"position": corners}))
    return Geometry.of(solid.positions, solid.faces)

"""The convex hull of points."""

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.combine import compact
from plants.geometry.model import Chains, Geometry
from plants.geometry.transform import flip
from plants.modelling.attributes import inherited_columns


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

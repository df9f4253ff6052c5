"""The solids of a Panda3D CollisionNode, as a mesh."""

from itertools import product
from typing import Any

import numpy as np
from panda3d import core

from plants.geometry import vectors
from plants.geometry.combine import merge
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip

_BALL = vectors.unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))


def collision_mesh(node: Any) -> Geometry:
    """Whatever has a size and stops things: no planes, rays or triggers."""
    solids = [solid for solid in node.get_solids() if solid.is_tangible()]
    outlines = [solid.points for solid in solids if isinstance(solid, core.CollisionPolygon)]
    points = [tuple(point) for outline in outlines for point in outline]
    polygons = Geometry.of(points, Chains.sized(np.arange(len(points)), [len(each) for each in outlines]))
    return merge([polygons, *map(_volume, solids)])


def _volume(solid: Any) -> Geometry:
    if type(solid) is core.CollisionSphere:
        return _hull(_BALL * solid.radius + tuple(solid.center))
    if isinstance(solid, core.CollisionCapsule):
        return _hull(np.vstack([_BALL * solid.radius + tuple(end) for end in (solid.point_a, solid.point_b)]))
    if isinstance(solid, core.CollisionBox):
        return _hull(np.array(list(product(*zip(solid.min, solid.max, strict=True)))))
    if isinstance(solid, core.CollisionFloorMesh) and solid.get_num_triangles():
        return Geometry.of(list(map(tuple, solid.vertices)), list(map(tuple, solid.triangles)))
    return Geometry()


def _hull(points: Array) -> Geometry:
    from scipy.spatial import ConvexHull, QhullError

    try:
        hull = ConvexHull(points)
    except (QhullError, ValueError):
        return Geometry()
    a, b, c = np.moveaxis(points[hull.simplices], 1, 0)
    inward = vectors.dot(np.cross(b - a, c - a), hull.equations[:, :3]) < 0
    return flip(Geometry.of(points, hull.simplices), inward)

"""Things to grow over, and measures of what grew."""

import numpy as np

from plants.geometry.combine import compact, take_faces
from plants.geometry.schema import NO_COLLIDER
from plants.geometry.triangulate import triangulate
from tests.modelling.measures import build, n


def block(size, at=(0, 0, 0), **settings):
    """Six large faces, standing on `at`."""
    return n("Transform", n("Box", size=size, **settings), translate=(at[0], at[1], at[2] + size[2] / 2))


WALL_SIZE = (1.2, 0.3, 0.8)
WALL = block(WALL_SIZE)


def growth_of(geometry):
    return triangulate(compact(take_faces(geometry, geometry.face_data["_collision"] == NO_COLLIDER)))


def grown(kind, host, **settings):
    return triangulate(build(n(kind, host, named="It", keep_host=False, **settings)))


def part_of(mesh, chosen):
    """The faces whose material passes a test."""
    return compact(take_faces(mesh, np.array([chosen(m) for m in mesh.materials])[mesh.face_materials]))


def outside_block(points, size=WALL_SIZE):
    """Metres from the surface of a block at the origin; negative inside."""
    beyond = np.abs(points - (0, 0, size[2] / 2)) - np.array(size) / 2
    return np.linalg.norm(beyond.clip(0), axis=1) + beyond.max(axis=1).clip(None, 0)


def face_areas(mesh):
    a, b, c = mesh.positions[mesh.triangles.T].astype(float)
    return np.cross(b - a, c - a) / 2

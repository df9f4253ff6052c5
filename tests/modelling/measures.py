"""Building small networks, and measuring meshes the slow and obvious way."""

from collections import Counter
from itertools import count

import numpy as np

import plants
from plants.graph.evaluator import Evaluator


def n(kind, *children, named=None, **settings):
    """A node. Children feed its first input; a keyword whose value is a node feeds that input."""
    return {"kind": kind, "children": children, "name": named, "settings": settings}


def project_of(tree, project=None):
    numbers = count()

    def add(project, node, parent, slot):
        name = node["name"] or f"{node['kind']} {next(numbers)}"
        wired = {key: value for key, value in node["settings"].items() if isinstance(value, dict)}
        project = project.add(
            node["kind"], name, **{k: v for k, v in node["settings"].items() if k not in wired}
        )
        project = project.connect(name, parent, slot) if parent else project
        for key, child in [*((None, child) for child in node["children"]), *wired.items()]:
            project = add(project, child, name, key)
        return project

    return add(project or plants.Project(), tree, None, None)


def result(tree):
    return Evaluator(project_of(tree)._document).evaluate()


def build(tree):
    return result(tree).geometry


def chains(of):
    return [of.indices[a:b].tolist() for a, b in zip(of.offsets[:-1], of.offsets[1:], strict=True)]


def polygons(mesh):
    return [mesh.positions[face].astype(float) for face in chains(mesh.faces)]


def area_vector(polygon):
    return np.cross(polygon, np.roll(polygon, -1, axis=0)).sum(axis=0) / 2


def area(mesh):
    return sum(np.linalg.norm(area_vector(polygon)) for polygon in polygons(mesh))


def volume(mesh):
    """Positive when the faces are wound counter-clockwise, seen from outside."""
    return sum(polygon.mean(axis=0) @ area_vector(polygon) for polygon in polygons(mesh)) / 3


def is_closed(mesh):
    """Every edge is used once in each direction."""
    edges = Counter(
        edge for face in chains(mesh.faces) for edge in zip(face, face[1:] + face[:1], strict=True)
    )
    return bool(edges) and all(uses == 1 and edges[b, a] == 1 for (a, b), uses in edges.items())


def length(geometry):
    lines = (geometry.positions[line] for line in chains(geometry.lines))
    return sum(np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in lines)


def bounds(geometry):
    return np.array([geometry.positions.min(axis=0), geometry.positions.max(axis=0)])


def outline(*points, closed=True):
    return n("Connect Points", n("Points", points=points), closed=closed)


def path(*points):
    return outline(*points, closed=False)


SQUARE = outline((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
# Three unit squares in an L, starting at a corner from which a fan would spill outside.
ELL = outline((2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0))

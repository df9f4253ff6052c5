"""Trees for the tests to measure."""

from functools import cache

import numpy as np

import plants
from plants.build import Build
from plants.graph.cache import Cache
from plants.graph.context import Context
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.trees.tree import grow_trees

LEAFY = ("oak", "birch", "spruce", "pine", "willow", "palm", "cherry", "tree")
TREES = (*LEAFY, "dead-tree")
_CACHE = Cache()  # so that each twig is baked once


@cache
def template(name):
    return plants.load(name)


def scope_of(count, detail=0):
    return Scope.of(np.arange(1, count + 1), detail)


def grown(project, count=3, node="Trunk"):
    """The skeletons of so many trees."""
    evaluator, scope = Evaluator(project._document, _CACHE), scope_of(count)
    trunk = project._document.node(node)
    return grow_trees(evaluator.resolve(trunk, scope), Context(evaluator, trunk, scope))


def meshed(project, count=1, detail=0, node="Trunk"):
    return Evaluator(project._document, _CACHE).result(node, scope_of(count, detail)).geometry


def built(project, **options):
    return Build(project._document, _CACHE, **options)


def is_card(mesh):
    return np.array([material.cutout for material in mesh.materials])[mesh.face_materials]


def wood_of(project, mesh, *nodes):
    """The (n, 3, 3) corners of the wood of these nodes."""
    marks = [project._document.node(name).salt % 2**20 for name in nodes]
    return mesh.positions[mesh.triangles[np.isin(mesh.face_data["_limb"] >> 32, marks) & ~is_card(mesh)]]


def winding_numbers(points, corners):
    """How many times (m, 3, 3) triangles wrap round each of (n, 3) points."""
    a, b, c = np.moveaxis(corners[None].astype(float) - points[:, None, None], 2, 0)
    la, lb, lc = (np.linalg.norm(v, axis=-1) for v in (a, b, c))
    below = la * lb * lc + (a * b).sum(-1) * lc + (b * c).sum(-1) * la + (c * a).sum(-1) * lb
    return np.arctan2((a * np.cross(b, c)).sum(-1), below).sum(axis=1) / (2 * np.pi)

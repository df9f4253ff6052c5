"""Levels for the tests, whose species is a box, and what they place."""

import numpy as np

import plants
from plants.editing import level_edits
from plants.geometry import tables
from plants.graph.evaluator import Evaluator


def level(*layers, **settings):
    """Each layer is a dict of settings. They are named A, B and so on."""
    project = plants.Project().add("Level", **{"size": 60, **settings})
    for name, own in zip("ABCDEF", layers, strict=False):
        project = project.add("Layer", name, **own).add("Box", f"{name} box", size=0.1)
        project = project.connect(f"{name} box", name).connect(name, "Level")
    return project


def with_curve(project, slot, points, name="Curve", **settings):
    return project.add("Curve", name, points=points, smoothness=0, **settings).connect(name, "Level", slot)


def hilly(project, **settings):
    settings = {"size": 200, "height": 14, "hill_size": 30, "resolution": 101, **settings}
    return project.add("Noise Terrain", "Ground", **settings).connect("Ground", "Level", "ground")


def evaluated(project, area=None, cache=None):
    document = project._document if area is None else level_edits.only_area(project._document, area)
    return Evaluator(document, cache).evaluate()


def placed(project, layer="A", area=None, cache=None):
    """A layer's placements in order of id, with the number of each one's `species`."""
    project = plants.Project(level_edits.unseen(project._document))  # painting the ground costs far more
    pools = [pool for pool in evaluated(project, area, cache).geometry.pools if pool.source == layer]
    table = tables.concatenate(
        [
            {**pool.placements, "species": np.full(len(pool.placements["id"]), n)}
            for n, pool in enumerate(pools)
        ]
    )
    return tables.take(table, np.argsort(table["id"]))


def plan(project, layer="A"):
    return placed(project, layer)["position"][:, :2].astype(float)


def are_same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[name], other[name]) for name in one)


def least_gaps(these, those=None):
    """From each of these to the nearest of those, or of the rest of these: by brute force."""
    gaps = []
    for start in range(0, len(these), 500):
        some, others = these[start : start + 500], these if those is None else those
        squares = (some[:, :1] - others[:, 0]) ** 2 + (some[:, 1:] - others[:, 1]) ** 2
        if those is None:
            squares[np.arange(len(some)), start + np.arange(len(some))] = np.inf
        gaps.append(np.sqrt(squares.min(axis=1)))
    return np.concatenate(gaps)

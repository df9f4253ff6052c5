from dataclasses import replace

import numpy as np
import pytest

import plants
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.graph.values import Supplied


def _sheet(start, along, across, steps=8):
    shares = np.linspace(0, 1, steps + 1)
    grid = np.stack(np.meshgrid(shares, shares - 0.5, indexing="ij"), axis=-1).reshape(-1, 2)
    first = (np.arange(steps)[:, None] * (steps + 1) + np.arange(steps)).reshape(-1, 1)
    quads = first + np.array([0, steps + 1, steps + 2, 1])
    return Geometry.of(start + grid @ np.array([along, across]), quads), grid[:, 0].astype(np.float32)


@pytest.fixture(scope="session")
def gallows():
    """A project whose `Tree` is 10 m tall. Its limb swings 0.1 m at 3 m out, and the leaf there flutters 0.06 m."""
    trunk, _ = _sheet((0, 0, 0), (0, 0, 10), (0, 0.4, 0))
    limb, out = _sheet((0, 0, 5), (3, 0, 0), (0, 0.4, 0))
    leaf, free = _sheet((3, 0, 5), (0.5, 0, -1), (0, 0.4, 0))
    phasor = np.float32([0.06, -0.08])
    tree = merge(
        [
            trunk,
            limb.with_points(_sway=out[:, None] * phasor),
            leaf.with_points(_sway=np.tile(phasor, (len(leaf), 1)), _flutter=0.06 * free),
        ]
    )
    tree = replace(tree, points={**tree.points, "wind": (tree.positions[:, 2] / 10) ** 2})
    return plants.Project().add("Import Model", "Tree").set("Tree.file", Supplied(tree))


@pytest.fixture(scope="session")
def grove(gallows):
    """Three of those trees, turned, at twice the size."""
    return gallows.add("Seed", count=3, radius=30, min_separation=15, scale=2).connect("Tree", "Seed")


@pytest.fixture(scope="session")
def herbs():
    """Two clovers, and two ferns."""
    clover, fern = (
        plants.load(name).set("Seed.count", 2).set("Seed.variants", 0) for name in ("clover", "fern")
    )
    return clover, fern

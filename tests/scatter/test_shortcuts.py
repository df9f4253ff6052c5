"""The quick ways to find neighbours on level ground choose just the sites that the KD-tree does."""

import numpy as np
import pytest

import plants
from plants.scatter.sites import darts, packing, regions
from plants.scatter.sites.chooser import Chooser
from plants.scatter.sites.space import Space
from plants.scatter.sites.sweeps import Bands, swept_pairs


@pytest.mark.parametrize(
    "settings",
    [
        {"footprint": 1, "clumping": 0.99, "tilt": "0..30"},
        {"footprint": 0, "clumping": 1},
        {"footprint": 1, "scale": "0.2..5"},
        {"footprint": 0.5, "max_separation": 0.2, "centre": (5e5, -3e6, 0)},
        {"min_separation": 0.09},
    ],
)
def test_the_shortcuts_move_no_plant(boxes, monkeypatch, settings):
    project = boxes(**{"count": 700, "radius": 2, "min_separation": 0.05, "variants": 3, **settings})
    found = []
    for many in (10, 10**9):
        monkeypatch.setattr(packing, "_MANY", many)
        monkeypatch.setattr(packing, "_FEW", many)
        monkeypatch.setattr(darts, "_FEW", many)
        found.append(plants.generate(project).instances()["position"])
    assert len(found[0]) > 100
    np.testing.assert_array_equal(*found)


def test_sweeps_find_every_pair_even_outside_the_region():
    space, chance = Space(regions.disc(np.zeros(3), 1), level=True), np.random.default_rng(1)
    these, those = chance.uniform(-1.3, 1.3, (2, 600, 2))

    def close(some, others):
        return set(zip(*np.nonzero(np.linalg.norm(some[:, None] - others, axis=2) <= 0.1), strict=True))

    a, b, _ = Bands(space, those, 0.1).near(these, np.full(600, 0.1))
    assert sorted(zip(a, b, strict=True)) == sorted(close(these, those))
    a, b = swept_pairs(space, these, 0.1)
    assert set(zip(np.minimum(a, b), np.maximum(a, b), strict=True)) == {
        (i, j) for i, j in close(these, these) if i < j
    }


def test_a_chooser_picks_as_a_search_does():
    chance = np.random.default_rng(2)
    weights, chances = chance.random(500) ** 8, chance.random(20_000)
    totals = np.cumsum(weights)
    np.testing.assert_array_equal(
        Chooser(weights)(chances), np.searchsorted(totals[:-1], chances * totals[-1])
    )

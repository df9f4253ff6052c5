"""The level templates."""

import json

import numpy as np
import pytest

import plants
from plants.base import folders
from plants.editing import level_edits
from plants.graph.evaluator import Evaluator
from plants.levels.area import Area

LEVELS = ("clearing", "woodland", "mountainside")


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_only_names_its_species(name):
    assert "copies" not in json.loads((folders.shipped("templates") / f"{name}.plant").read_text())


@pytest.mark.parametrize("name", LEVELS)
def test_each_roll_has_every_layer_and_is_no_carpet(name):
    trees = []
    for roll in (1, 2):
        landscape = level_edits.landscape(plants.load(name).randomised(roll)._document, "Level")
        area = landscape.bounds.within(Area.around(0, 0, 100))
        spots = np.stack(np.meshgrid(*np.linspace(area[:2], area[2:], 70, endpoint=False).T), 2).reshape(
            -1, 2
        )
        for layer in landscape.layers:
            density = landscape.density(layer, spots)
            assert density.max() > 0, layer.node.name
            assert (density < 0.2 * density.max()).mean() > 0.08, layer.node.name
        trees.append(landscape.positions(landscape.layers[0], area))
        assert len(trees[-1]) > 10
    assert not np.array_equal(*trees)


@pytest.mark.parametrize("name", ["clearing", "mountainside"])
def test_a_level_builds_with_no_warning_and_cheap_ground_cover(name):
    result = Evaluator(level_edits.only_area(plants.load(name)._document, (-30, -30, 30, 30))).evaluate()
    assert not result.notes
    pools = result.geometry.pools
    assert {"Mushrooms", "Ferns", "Grass"} <= {pool.source for pool in pools}
    for pool in pools:
        if len(pool.placements["id"]) > 1000:
            assert pool.prototypes.triangle_count <= 100 * pool.variants, pool.species

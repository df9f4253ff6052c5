"""A Seed's weights follow every edit."""

from collections import Counter
from dataclasses import replace

import pytest

import plants
from plants.editing import tree_edits
from plants.graph import edits
from plants.graph.evaluator import Evaluator


def bed(weights):
    """Three species, of which Clover is a node above its mesh."""
    project = plants.Project().add("Seed", count=600, radius=20, min_separation=0, weights=weights)
    project = project.add("Box", "Grass").add("Transform", "Clover").add("Box", "Leaf").add("Box", "Daisy")
    for source, target in (("Grass", "Seed"), ("Leaf", "Clover"), ("Clover", "Seed"), ("Daisy", "Seed")):
        project = project.connect(source, target)
    return project._document


def species(document):
    """The species of each plant, by its id."""
    found = Evaluator(document).evaluate().geometry.pools
    return {int(plant): pool.species for pool in found for plant in pool.placements["id"]}


def shares(document):
    return {
        name: pytest.approx(count / 600, abs=0.06)
        for name, count in Counter(species(document).values()).items()
    }


def place(document, name):
    return tree_edits.homes(document)[name]


spellings = pytest.mark.parametrize(
    "weights", ["Grass=1, Clover=6, Daisy=3", "1, 6, 3", "1 6 3", "Daisy: 3; Clover: 6,0"]
)


@spellings
@pytest.mark.parametrize("name", ["Trefoil", "Clover, white", "a=b; c: d"])
def test_renaming_a_species_moves_no_plant(weights, name):
    before = species(bed(weights))
    after = species(edits.rename(edits.rename(bed(weights), "Clover", name), "Daisy", "Aster"))
    assert after == {plant: {"Clover": name, "Daisy": "Aster"}.get(old, old) for plant, old in before.items()}


@spellings
def test_wrapping_a_species_twice_and_unwrapping_it_moves_no_plant(weights, tmp_path):
    document = bed(weights)
    once = tree_edits.wrap_node(document, "Material", place(document, "Clover"))
    twice = tree_edits.wrap_node(once, "Distort", place(once, "Material"))
    plants.Project(twice).save(tmp_path / "a.plant")
    unwrapped = tree_edits.remove_node(tree_edits.remove_node(twice, "Material"), "Distort")
    for changed in (once, twice, plants.load(tmp_path / "a.plant")._document, unwrapped):
        assert species(changed) == species(document)
    assert unwrapped.node("Seed").keys == ()


@spellings
def test_reordering_species_moves_no_plant(weights):
    document = bed(weights)
    assert species(tree_edits.shift_row(document, place(document, "Daisy"), -2)) == species(document)


@spellings
def test_removing_a_species_leaves_the_others_their_weights(weights):
    project = plants.Project(bed(weights)).remove("Clover")
    assert shares(project._document) == {"Grass": 0.25, "Daisy": 0.75}
    assert "Clover" not in project.get("Seed.weights")


@spellings
def test_a_species_that_loses_its_top_node_keeps_its_weight(weights):
    assert shares(tree_edits.remove_node(bed(weights), "Clover")) == {"Grass": 0.1, "Leaf": 0.6, "Daisy": 0.3}
    document = bed(weights)
    document = tree_edits.wrap_node(document, "Material", place(document, "Clover"))
    assert shares(tree_edits.remove_node(document, "Clover")) == {"Grass": 0.1, "Material": 0.6, "Daisy": 0.3}


@spellings
def test_an_unwired_species_gets_its_weight_back(weights):
    unwired = edits.disconnect(bed(weights), "Clover", "Seed")
    assert shares(unwired) == {"Grass": 0.25, "Daisy": 0.75}
    assert species(edits.connect(unwired, "Clover", "Seed")) == species(bed(weights))


@spellings
def test_a_duplicate_of_a_species_has_its_weight(weights):
    expected = {"Grass": 1 / 16, "Clover": 6 / 16, "Clover 2": 6 / 16, "Daisy": 3 / 16}
    assert expected == shares(edits.duplicate(bed(weights), "Clover"))


@spellings
def test_a_duplicate_of_a_seed_weighs_its_own_species(weights):
    document = edits.duplicate(edits.disconnect(bed(weights), "Grass", "Seed"), "Seed")
    assert shares(replace(document, output="Seed 2")) == {"Clover 2": 2 / 3, "Daisy 2": 1 / 3}


def test_a_randomise_range_of_weights_follows_too():
    document = edits.set_range(bed(""), "Seed", "weights", ["Clover=0, Daisy=0", "0, 0, 1"])
    project = plants.Project(edits.rename(document, "Daisy", "Aster")).remove("Clover")
    rolls = {
        frozenset(species(project.randomised(n).set("Seed.count", 20)._document).values()) for n in range(8)
    }
    assert rolls == {frozenset(["Grass"]), frozenset(["Aster"])}


def test_text_that_needs_no_change_stays_as_it_was_typed():
    project = (
        plants.Project(bed("1 6 3 2")).add("Box", "Moss").connect("Moss", "Seed").add("Box").remove("Box")
    )
    assert project.get("Seed.weights") == "1 6 3 2"


def test_a_mistyped_name_is_still_refused():
    with pytest.raises(plants.SporelingError, match=r"Clovr.*Clover"):
        species(bed("Clovr=2"))


@pytest.mark.parametrize("edit", ["rename", "wrap", "remove"])
def test_the_meadow_survives_edits_to_its_clover(edit):
    document = edits.set_value(plants.load("meadow")._document, "Sward", "count", 200)
    changed = {
        "rename": lambda: edits.rename(document, "Clover", "Trefoil"),
        "wrap": lambda: tree_edits.wrap_node(document, "Material", place(document, "Clover")),
        "remove": lambda: plants.Project(document).remove("Clover")._document,
    }[edit]()
    before, after = (
        [len(pool.placements["id"]) for pool in Evaluator(d).evaluate("Sward").geometry.pools]
        for d in (document, changed)
    )
    assert after == ([sum(before)] if edit == "remove" else before)

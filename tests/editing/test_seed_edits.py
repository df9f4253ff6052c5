from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import plants
from plants.base.errors import SporelingError
from plants.editing import seed_edits
from plants.graph.evaluator import Evaluator
from plants.project import Project

WAYS = [{}, {"footprint": 1, "clumping": 0.6}, {"variants": 5}]
PIN = {"seed": 0, "layout": 0, "position": [0, 0]}


@pytest.fixture(params=WAYS)
def project(boxes, request):
    return boxes(count=60, min_separation=0.1, tilt="0..10", scale="0.7..1.2", **request.param)


def edited(project, edit, *arguments):
    return Project(edit(project._document, "Seed", *arguments))


def differing(before, after):
    one, other = before.meshes, after.meshes
    return {
        n
        for n in {*one, *other}
        if n not in one or n not in other or not np.allclose(one[n], other[n], atol=1e-6)
    }


def test_each_edit_changes_only_its_plant(project, sow):
    before = sow(project)
    rerolled = sow(edited(project, seed_edits.reroll, 7))
    assert differing(before, rerolled) == {7}
    assert np.allclose(before.positions[:, :2], rerolled.positions[:, :2], atol=0.005)
    deleted = sow(edited(project, seed_edits.delete, np.int64(7)))
    assert differing(before, deleted) == {7}
    assert (7 not in deleted.ids, deleted.warnings, deleted.pools[0].missing) == (True, [], 0)
    assert differing(before, sow(edited(edited(project, seed_edits.pin, 7), seed_edits.pin, 40))) == set()


def test_a_moved_plant_is_exempt_from_the_spacing(project, sow):
    before = sow(project)
    moved = sow(edited(project, seed_edits.move, 7, before.positions[3] + (0.01, 0, 5)))
    assert differing(before, moved) == {7}
    assert np.allclose(moved.positions[7], before.positions[3] + (0.01, 0, 0), atol=0.02)


def test_a_moved_plant_lands_on_the_ground(pegs, ramp, sow):
    document = seed_edits.move(pegs().with_ground(ramp(45))._document, "Seed", 2, (4, 1))
    assert np.allclose(sow(document).positions[2], (4, 1, 4))


def test_edits_survive_saving_and_a_change_of_count(project, sow, tmp_path):
    project = edited(
        edited(edited(project, seed_edits.reroll, 1), seed_edits.delete, 2), seed_edits.move, 50, (3, 3, 0)
    )
    project.save(tmp_path / "a.plant")
    before, loaded = sow(project), plants.load(tmp_path / "a.plant")
    assert min(differing(before, sow(loaded.set("Seed.count", 70)))) >= 60
    assert list(sow(loaded.set("Seed.count", 4)).ids) == [0, 1, 3, 50]
    assert Project(seed_edits.clear_edits(loaded._document)).get("Seed.edits") == []


def test_a_pinned_plant_survives_a_new_layout_seed_or_radius_and_others_make_way(project, sow):
    project = edited(edited(project, seed_edits.reroll, 30), seed_edits.pin, 30)
    before = sow(project)
    relaid = Project(seed_edits.new_layout(project._document, 5))
    for changed in (relaid, project.with_seed(9), project.set("Seed.radius", 1.1)):
        after = sow(changed)
        assert differing(before, after) == set(range(60)) - {30}
        assert pdist(after.positions).min() >= 0.1
    assert 30 in differing(before, sow(edited(relaid, seed_edits.unpin, 30)))


def test_painting_thins_without_refill_or_warning(boxes, sow):
    project = boxes(count=800, radius=2, variants=2)
    erased = edited(project, seed_edits.paint, [(-2, 0, 0), (2, 0, 0)], 0.6)
    before, after = sow(project), sow(erased)
    assert (after.warnings, after.pools[0].missing) == ([], 0)
    assert np.array_equal(after.positions, before.positions[after.ids])
    assert np.abs(after.positions[:, 1]).min() > 0.4
    assert set(before.ids[np.abs(before.positions[:, 1]) > 0.6]) <= set(after.ids)
    assert len(sow(edited(erased, seed_edits.paint, [(0, 0, 0)], 9, 1)).ids) == 800
    assert len(sow(edited(project, seed_edits.paint, [(0, 0, 0)], 9, 0.5)).ids) == pytest.approx(400, abs=50)
    assert len(sow(seed_edits.clear_strokes(erased._document)).ids) == 800


def test_edits_and_strokes_can_be_typed(boxes, sow):
    project = boxes(count=3).set(
        "Seed.edits", '[{"plant": 1, "deleted": true}, {"plant": 2, "position": [5, 5]}]'
    )
    assert sow(project.set("Seed.strokes", '[{"points": [[0, 0]], "radius": 20}]')).positions.tolist() == [
        [5, 5, 0]
    ]


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("edits", [{"roll": 1}], "has no 'plant'"),
        ("edits", [{"plant": -1}], "plant must be a whole number"),
        ("edits", [{"plant": 1, "delete": True}], "Did you mean 'deleted'"),
        ("edits", [{"plant": 1, "position": "here"}], "two or three numbers"),
        ("edits", [{"plant": 1, "pin": True}], "a pin must be a JSON object"),
        ("edits", [{"plant": 1, "pin": {**PIN, "origin": -1}}], "origin must be a whole number"),
        ("edits", [{"plant": 1, "pin": {**PIN, "obstacle": 1}}], "obstacle must be true or false"),
        ("strokes", [{"points": [], "radius": 1}], "points must be a list"),
        ("strokes", [{"points": [[0, 0]], "radius": 0}], "radius must be a number"),
    ],
)
def test_bad_records_are_explained(boxes, setting, value, message):
    with pytest.raises(SporelingError, match=message):
        boxes().set(f"Seed.{setting}", value)


def test_only_a_plant_that_exists_can_be_pinned(boxes):
    with pytest.raises(SporelingError, match="no plant with the id 99"):
        edited(boxes(), seed_edits.pin, 99)


def _placed(project):
    pools = Evaluator(project._document).evaluate().geometry.pools
    return {
        (pool.source, int(plant)): tuple(place)
        for pool in pools
        for plant, place in zip(pool.placements["id"], pool.placements["position"], strict=True)
    }


def test_painting_a_landscape_moves_nothing_in_any_layer():
    forest = plants.load("forest-floor")
    before = _placed(forest)
    after = _placed(forest.paint(None, [(-2, 0, 0), (2, 0, 0)], radius=0.5).delete_plant("Boulders", 0))
    assert 0.3 * len(before) < len(after) < 0.9 * len(before)
    assert after.items() <= before.items()


def test_what_grew_on_a_deleted_plant_goes_with_it(boxes):
    logs = boxes(size=0.3, count=2, min_separation=0.8).add("Box", "Peg", size=0.01)
    mossy = logs.add("Seed", "Moss", count=40, region="ground", min_separation=0.01)
    mossy = mossy.connect("Peg", "Moss").connect("Seed", "Moss", "ground")
    mossy = Project(replace(mossy._document, output="Moss"))
    before, one = _placed(mossy), mossy.delete_plant("Seed", 0)
    near = {
        key for key, place in before.items() if np.hypot(*np.subtract(place, before["Seed", 1])[:2]) < 0.3
    }
    assert 5 < len(near) < 35
    assert _placed(one) == {key: before[key] for key in near}
    assert not _placed(one.delete_plant("Seed", 1))

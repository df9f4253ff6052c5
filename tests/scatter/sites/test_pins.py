import json
from pathlib import Path

import numpy as np
import pytest

import plants

SAVED = Path(__file__).parents[2] / "fixtures" / "versions" / "1" / "projects" / "moved-then-pinned.plant"
SPOT, SEPARATION = (0.05, -0.1, 0), 0.17


@pytest.fixture(params=[{}, {"footprint": 1, "clumping": 0.6}, {"variants": 5}])
def crowded(boxes, request):
    return boxes(count=60, radius=1.15, min_separation=SEPARATION, scale="0.7..1.2", **request.param)


def placements(project):
    return {plant.id: plant for plant in plants.generate(project).placements}


def gap_round(plant, placed):
    return min(
        np.linalg.norm(np.subtract(other.position, placed[plant].position))
        for other in placed.values()
        if other.id != plant
    )


def other_layouts(project):
    return [*(project.set("Seed.layout", n) for n in (11, 12, 13)), *map(project.with_seed, (21, 22, 23))]


@pytest.mark.parametrize("pin_first", [False, True])
def test_others_make_way_for_a_moved_and_pinned_plant_in_every_other_layout(crowded, pin_first):
    moved = crowded.move_plant("Seed", 7, SPOT)
    pinned = (
        crowded.pin_plant("Seed", 7).move_plant("Seed", 7, SPOT) if pin_first else moved.pin_plant("Seed", 7)
    )
    before = placements(moved)
    assert placements(pinned) == before
    assert gap_round(7, before) < SEPARATION
    for placed in map(placements, other_layouts(pinned)):
        assert (len(placed), placed[7].position, placed[7].scale) == (60, SPOT, before[7].scale)
        assert gap_round(7, placed) >= SEPARATION


def test_moving_a_plant_that_was_pinned_in_another_layout_moves_no_other(crowded, tmp_path):
    project = crowded.pin_plant("Seed", 7).with_seed(4)
    before = placements(project)
    project.move_plant("Seed", 7, (0.5, 0.5, 0)).move_plant("Seed", 7, SPOT).save(tmp_path / "moved.plant")
    moved = plants.load(tmp_path / "moved.plant")
    after = placements(moved)
    assert [n for n in before if before[n] != after[n]] == [7]
    assert (after[7].position, after[7].scale) == (SPOT, before[7].scale)
    assert min(gap_round(7, placements(other)) for other in other_layouts(moved)) >= SEPARATION


def test_pinning_moves_nothing_when_the_layout_is_a_formula(crowded):
    project = crowded.set("Seed.layout", "Seed.count + 1").move_plant("Seed", 7, SPOT)
    assert placements(project.pin_plant("Seed", 7).pin_plant("Seed", 8)) == placements(project)


def test_a_pin_that_another_processor_rounded_differently_moves_nothing(crowded):
    (edit,) = crowded.pin_plant("Seed", 7).get("Seed.edits")
    edit = {**edit, "pin": {**edit["pin"], "position": np.add(edit["pin"]["position"], 2e-7).tolist()}}
    assert placements(crowded.set("Seed.edits", [edit])) == placements(crowded)


def test_moved_pins_that_release_1_saved_are_made_way_for_in_the_next_layout():
    project = plants.load(SAVED)
    saved = placements(project)
    for placed in map(placements, other_layouts(project)):
        for plant in (2, 4):
            assert (placed[plant].position, placed[plant].scale) == (
                saved[plant].position,
                saved[plant].scale,
            )
            assert gap_round(plant, placed) >= project.get("Seed.min_separation")


def test_an_old_project_with_moved_pins_opens_though_its_layout_cannot_be_worked_out(tmp_path):
    data = json.loads(SAVED.read_text("utf-8"))
    data["nodes"][1]["settings"]["layout"] = "@missing"
    (tmp_path / "old.plant").write_text(json.dumps(data))
    project = plants.load(tmp_path / "old.plant")
    with pytest.raises(plants.SporelingError, match="@missing"):
        plants.generate(project)

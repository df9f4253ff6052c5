"""Hand edits by the thousand. Work is counted in calls, which a busy machine does not change."""

import sys

import numpy as np
import pytest

import plants
from plants.base import limits
from plants.graph.evaluator import Evaluator
from plants.scatter.instancing import strokes

EDITS = {
    "paint": lambda project, n: project.paint("Seed", [(n / 50, 0, 0), (n / 50, 0.1, 0)], 0.05),
    "delete": lambda project, n: project.delete_plant("Seed", n),
    "reroll": lambda project, n: project.reroll_plant("Seed", n),
    "move": lambda project, n: project.move_plant("Seed", n, (n / 50, 1, 0)),
    "pin": lambda project, n: project.pin_plant("Seed", n),
}


def calls(work):
    count = 0

    def counted(frame, event, _):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(counted)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


def edited(project, edit, count):
    for number in range(count):
        project = EDITS[edit](project, number * 7 % count)
    return project


@pytest.mark.parametrize("edit", EDITS)
def test_four_times_the_edits_are_four_times_the_work(boxes, edit, tmp_path):
    def work(count):
        project = edited(boxes(count=400, radius=9, variants=2), edit, count)
        project.save(tmp_path / "a.plant")
        assert plants.load(tmp_path / "a.plant") == project
        plants.generate(project)

    work(1)  # imports
    fixed, few, many = (calls(lambda count=count: work(count)) for count in (1, 100, 400))
    assert many - fixed < 4.5 * (few - fixed)


def test_a_run_of_pins_scatters_once_and_pins_each_plant_where_it_stands(boxes, monkeypatch):
    project, runs = boxes(count=50, radius=3, footprint=1), []
    before = [plant.position[:2] for plant in plants.generate(project).placements]
    evaluate = Evaluator.evaluate
    monkeypatch.setattr(Evaluator, "evaluate", lambda *given: runs.append(1) or evaluate(*given))
    project = edited(project, "pin", 50)
    assert len(runs) == 1
    assert np.allclose([edit["pin"]["position"][:2] for edit in project.get("Seed.edits")], before)


def test_a_stroke_measures_only_the_plants_near_it(monkeypatch):
    positions = np.mgrid[:100, :100, :1].reshape(3, -1).T.astype(float)
    dabs = [{"points": [at], "radius": 0.5, "density": 0} for at in positions[::20].tolist()]
    measured, on_segments = [], strokes.on_segments
    monkeypatch.setattr(
        strokes, "on_segments", lambda *given: measured.append(len(given[0])) or on_segments(*given)
    )
    density = strokes.stroke_density(dabs, positions, lambda points: points)
    assert np.array_equal(np.flatnonzero(density < 1), np.arange(0, 10_000, 20))
    assert sum(measured) == len(dabs)


def test_strokes_stop_at_the_most_that_a_file_can_hold(boxes, monkeypatch):
    monkeypatch.setattr(limits, "LIST_ITEMS", 5)
    with pytest.raises(plants.SporelingError, match="Seed: strokes: the list is over the limit of 5"):
        edited(boxes(), "paint", 6)

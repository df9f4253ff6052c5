"""Drape, and the formulas that work with vectors."""

import numpy as np
import pytest

import plants
from plants.graph.evaluator import Evaluator
from tests.modelling.measures import n, project_of

RAMP = n("Displace", n("Grid", width=4, depth=4), distance="2 + @x / 2")
RAIL = n("Resample", n("Line", start=(-1, 0.3, 1), end=(3, 0.3, 1)), segments=8)


def evaluated(tree):
    return Evaluator(project_of(tree)._document).evaluate()


def points(tree):
    return evaluated(tree).geometry.points


def test_a_rail_follows_a_slope_and_carries_on_level_beyond_it():
    found = points(n("Drape", RAIL, onto=RAMP, offset=0.1))
    x = np.linspace(-1, 3, 9)
    assert np.allclose(found["position"], np.column_stack([x, np.full(9, 0.3), 3.1 + np.minimum(x, 2) / 2]))
    assert found["hit"].tolist() == [1] * 7 + [0] * 2
    flat = points(n("Drape", RAIL, onto=RAMP, keep_height=False))
    assert np.allclose(flat["position"][:, 2], 2 + np.minimum(x, 2) / 2)


def test_nearest_wraps_round_from_any_side():
    ball = n("Cube Sphere", radius=1)
    centre = points(ball)["position"].mean(axis=0)
    found = points(n("Drape", n("Box", size=3), onto=ball, method="nearest", offset=0.5))
    assert np.allclose(np.linalg.norm(found["position"] - centre, axis=1), 1.5, atol=0.03)


def test_it_says_when_there_is_nothing_to_lie_on():
    assert "nothing to lie on" in str(evaluated(n("Drape", RAIL)).notes[0])
    assert "none of its points" in str(
        evaluated(n("Drape", n("Line", start=(9, 9, 0), end=(9, 9, 1)), onto=RAMP)).notes[0]
    )


def test_a_ground_that_is_draped_on_still_shows_under_its_plants():
    project = project_of(
        n("Merge", n("Seed", n("Box", size=0.1), named="Seed", ground=n("Grid", named="Hill")), named="All")
    )
    before = Evaluator(project._document).evaluate().geometry.triangle_count
    project = project.add("Box").add("Drape").connect("Box", "Drape").connect("Hill", "Drape", "onto")
    assert (
        Evaluator(project.connect("Drape", "All")._document).evaluate().geometry.triangle_count == before + 12
    )


@pytest.mark.parametrize(
    ("formula", "wanted"),
    [
        ("@tangent.z", [0.8, 0.8]),
        ("length(@position)", [0, 5]),
        ("length(2 * (@position - vec(3, 0, 0)))", [6, 8]),
        ("length(@x, 4)", [4, 5]),
        ("dot(@tangent, -@position)", [0, -5]),
        ("dot(@tangent, 1, 0, 0)", [0.6, 0.6]),
    ],
)
def test_vectors_in_formulas(formula, wanted):
    line = n("Line", start=(0, 0, 0), end=(3, 0, 4))
    assert np.allclose(points(n("Add Attribute", line, name="it", value=formula))["it"][[0, -1]], wanted)


def test_a_wire_reads_its_own_tangent():
    wire = points(n("Wire", n("Line", start=(0, 0, 0), end=(0, 0, 1)), radius="0.3 * @tangent.z"))
    assert np.isclose(np.hypot(*wire["position"][:, :2].T).max(), 0.3)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("@position * 2", "is a vector"),
        ("dot(@position, 1)", "two vectors of one size"),
        ("length(@position + @uv)", "different numbers"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(formula, cause):
    with pytest.raises(plants.SporelingError, match=cause):
        points(n("Add Attribute", n("Grid"), name="it", value=formula))

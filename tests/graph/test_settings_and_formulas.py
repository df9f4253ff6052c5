import numpy as np
import pytest

import plants
from plants.graph import edits
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.graph.settings import Setting
from plants.graph.varying import Varying

MUSHROOM = plants.load("fly-agaric")


@pytest.mark.parametrize(
    ("path", "typed", "stored"),
    [
        ("Cap.scale", " 1,5 ", 1.5),
        ("Cap.scale", "0,8 .. 1,2", "0.8..1.2"),
        ("Cap.scale", (1, 2), "1.0..2.0"),
        ("Cap.scale", np.float32(2), 2.0),
        ("Cap.scale", "= Controls.age * 2", "Controls.age * 2"),
        ("Seed.radius", "2 m", 2.0),
        ("Seed.count", "1 000", 1000),
        ("Seed.count", "1,000", 1000),
        ("Seed.centre", "1,5; 2; -3", [1.5, 2, -3]),
        ("Seed.centre", "1 * 2", ["1 * 2"] * 3),
        ("Seed.centre", "1 -2 3", [1, -2, 3]),
        ("Seed.centre", "1,2,3", [1, 2, 3]),
        ("Seed.path", "0, 0, 0; 1, 2, 3", [[0, 0, 0], [1, 2, 3]]),
        ("Cap.color", "RED", "#ff0000"),
        ("Cap.colour", "3366cc", "#3366cc"),
        ("Cap.shapes", "dome, bell", ["dome", "bell"]),
        ("Distort.noise", "OpenSimplex", "opensimplex"),
        ("Distort.anchored", "no", False),
    ],
)
def test_typed_values_are_understood(path, typed, stored):
    assert MUSHROOM.set(path, typed).get(path) == stored


@pytest.mark.parametrize(
    ("path", "typed", "cause"),
    [
        ("Cpa.scale", 1, "Did you mean 'Cap'"),
        ("Cap.scael", 1, "Did you mean 'scale'"),
        ("scale", 1, "NODE.SETTING"),
        ("Cap.shapes", "doem", "Did you mean 'dome'"),
        ("Cap.kit", "mushrom", "Did you mean 'mushroom'"),
        ("Cap.socket", "nowhere", "Unknown socket"),
        ("Seed.count", -1, "outside the limits"),
        ("Seed.count", 10**400, "outside the limits"),
        ("Seed.count", 2.5, "whole number"),
        ("Seed.count", "lots", "not a number"),
        ("Seed.radius", "nan", "not a finite number"),
        ("Seed.radius", float("inf"), "not a finite number"),
        ("Cap.scale", "2..1", "backwards"),
        ("Cap.scale", None, "not a number"),
        ("Cap.colour", "reddish", "not a colour"),
        ("Cap.scale", "sinn(1)", "Did you mean 'sin'"),
        ("Cap.scale", "sin(1, 2)", "takes 1"),
        ("Cap.scale", "1+" * 1500 + "1", "limit"),
        ("Cap.scale", "-" * 500 + "pi", "nested"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_value_is_refused_with_its_cause(path, typed, cause):
    with pytest.raises(plants.SporelingError, match=cause):
        MUSHROOM.set(path, typed)


@pytest.mark.parametrize(
    "formula",
    [
        "__import__(os)",
        "().__class__",
        "[x for x in pi]",
        "lambda: 1",
        "open('x')",
        "(y := 1)",
        "pi.real.imag",
        "pi[0]",
    ],
)
def test_a_formula_cannot_hold_code(formula):
    with pytest.raises(plants.SporelingError):
        MUSHROOM.set("Cap.scale", formula)


def worked_out(formula, table=None):
    document = edits.set_control(MUSHROOM._document, "Controls", "x", Setting("number", formula, ""))
    table = table or {"position": np.array([[1.0, 2, 3], [4, 5, 6]])}
    return Varying(document, document.node("Controls"), "x", Scope.root(0)).over(table).tolist()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1 + 2 * 3 ^ 2", [19, 19]),
        ("@height * 2 - @position.x", [5, 8]),
        ("10 if 2 < @x < 5 and not @index == 0 else -1", [-1, 10]),
        ("mix(0, 10, smoothstep(1, 7, @x)) + clamp(@y, 3, 4)", [3, 9]),
        ("Controls.health + max(@count, 1) + Seed.centre.z", [3, 3]),
        ("degrees(atan2(1, 1)) % 40", [5, 5]),
    ],
)
def test_formulas_work_over_whole_arrays(formula, expected):
    assert worked_out(formula) == pytest.approx(expected)


def test_each_rand_is_its_own_and_differs_by_element():
    table = {"position": np.zeros((2000, 3))}
    assert np.std(worked_out("rand() - rand()", table)) == pytest.approx(6**-0.5, rel=0.1)
    drawn = worked_out("rand(2, 3)", table)
    assert 2 <= min(drawn) < 2.01 < 2.99 < max(drawn) < 3


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("9**9**9", "too large"),
        ("1/0", "division by zero"),
        ("Cap.scale + 1", "cycle: Cap.scale > Cap.scale"),
        ("Stme.scale", "Did you mean 'Stem'"),
        ("Stem.colour", "not a number"),
        ("@aeg", "Did you mean '@age'"),
        ("Seed.centre", "is a vector"),
    ],
)
def test_a_formula_that_cannot_be_worked_out_is_an_error_on_its_node(formula, cause):
    with pytest.raises(plants.SporelingError, match=cause) as caught:
        plants.generate(MUSHROOM.set("Cap.scale", formula))
    assert caught.value.node == "Cap"


def test_a_rename_rewrites_formulas_and_changes_no_plant():
    document = edits.rename(MUSHROOM._document, "Controls", "Main dials")
    assert str(document.node("Stem").value("age")) == "Main_dials.age"
    before, after = (Evaluator(d).evaluate().geometry.pools[0] for d in (MUSHROOM._document, document))
    assert np.array_equal(before.prototypes.positions, after.prototypes.positions)

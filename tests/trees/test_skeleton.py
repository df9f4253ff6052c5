"""How trees grow: the joins, the pipe rule, what an edit may move, and the crown's room."""

import numpy as np
import pytest

from plants import SporelingError
from plants.trees import thickness
from plants.trees.cuts import limb_numbers
from tests.modelling.measures import n, project_of, result
from tests.trees.growing import TREES, grown, is_card, meshed, template, wood_of


def joins(trees):
    """For each level's forks and then its other stems: them, their rows, what they leave, its rows, and where."""
    for level in trees.trunks.walk():
        stems = level.stems
        forks, mains = np.flatnonzero(stems["fork_of"] >= 0), np.flatnonzero(stems["fork_of"] < 0)
        yield stems, forks, stems, stems["fork_of"][forks], stems.begin[forks]
        if level.parent:
            yield stems, mains, level.parent.stems, stems["parent"][mains], stems["seat"][mains]


def tips(stems):
    return stems.at(np.arange(len(stems)), stems["stop"], "centre")[0]


@pytest.mark.parametrize("name", [name for name in TREES if name != "palm"])
def test_every_branch_starts_inside_its_parent_and_is_no_thicker(name):
    count = 0
    for stems, rows, parent, held, seats in joins(grown(template(name).set("Controls.age", "0..1"), 8)):
        start, girth = stems.at(rows, stems.begin[rows], "centre", "radius")
        centre, radius = parent.at(held, seats, "centre", "radius")
        assert (np.linalg.norm(start - centre, axis=1) < 0.05 * radius + 1e-5).all()
        assert (seats <= parent["stop"][held]).all()
        assert (girth <= radius).all()
        assert (np.diff(stems.rings["radius"], axis=1) <= 1e-7).all()
        count += len(rows)
    assert count > 300


def test_even_a_child_that_is_told_to_be_thick_is_no_thicker():
    trees = grown(template("oak").set("Limbs.thickness", 10).set("Limbs.taper", 0))
    limbs = trees.trunks.levels["Limbs"].stems
    assert (
        limbs.rings["radius"].max(axis=1) < trees.trunks.stems.at(limbs["parent"], limbs["seat"], "radius")[0]
    ).all()


@pytest.mark.parametrize("exponent", [2, 3])
def test_the_pipe_rule_holds_across_a_join(exponent):
    limb = n("Branch", named="Limb", count=1, end=0.4, length=0.4, pruning=0)
    project = project_of(n("Branch", limb, named="Trunk", pipe_exponent=exponent, segments=64))
    trunks = grown(project, 1).trunks
    radii, child = trunks.stems.rings["radius"][0], trunks.levels["Limb"].stems.rings["radius"][0, 0]
    below = int(0.4 * 64)
    assert child > 0.5 * radii[below]
    assert radii[below] ** exponent == pytest.approx(radii[below + 1] ** exponent + child**exponent, rel=0.04)
    assert thickness.loads(trunks.stems)[0, -1] == 0


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("Branches.count", 5),
        ("Branches.length", 0.2),
        ("Branches.sag", 90),
        ("Foliage.count", 11),
        ("Leaves.scale", 1),
    ],
)
def test_an_edit_to_twigs_moves_no_limb(path, value):
    before = template("oak").set("Trunk.triangles", 100_000)
    after = before.set(path, value)
    for one, other in zip(*(list(grown(p).trunks.walk())[:2] for p in (before, after)), strict=True):
        assert np.array_equal(one.stems["id"], other.stems["id"])
        assert np.array_equal(one.stems.rings["centre"], other.stems.rings["centre"])
    old, new = meshed(before), meshed(after)
    assert not np.array_equal(old.positions, new.positions)
    # Twigs do shape the taper of the limbs that they are on, but the trunk keeps every vertex.
    still = ["Trunk"] if path.startswith("Branches") else ["Trunk", "Limbs", "Branches"]
    assert np.array_equal(wood_of(before, old, *still), wood_of(after, new, *still))


@pytest.mark.parametrize(("control", "value"), [("season", 0.1), ("season", 1), ("health", 0.3)])
def test_season_and_health_move_no_wood_and_no_twig(control, value):
    before, after = (
        template("cherry").set("Controls.season", 0.5),
        template("cherry").set(f"Controls.{control}", value),
    )
    old, new = meshed(before), meshed(after)
    assert np.array_equal(*(mesh.positions[mesh.triangles[~is_card(mesh)]] for mesh in (old, new)))
    assert np.array_equal(*(grown(project).sprays[0].table["position"] for project in (before, after)))
    assert set(old.materials) != set(new.materials)


def test_a_tree_is_the_same_alone_and_in_a_grove():
    for detail in (0, 2):
        alone, grove = (meshed(template("oak"), count, detail) for count in (1, 3))
        assert np.allclose(alone.positions, grove.positions[grove.plants == 0], atol=1e-5)


def test_age_changes_the_form_and_not_only_the_size():
    young, grown_up, old = (grown(template("oak").set("Controls.age", age), 6) for age in (0.1, 0.7, 1))
    slimness = [(t.table["height"] / t.trunks.stems["girth"][:6]).mean() for t in (young, grown_up, old)]
    assert slimness[0] > 1.5 * slimness[1] > 2 * slimness[2]
    assert young.table["height"].max() < 0.5 * grown_up.table["height"].min()
    assert len(young.trunks.stems) < 0.5 * len(grown_up.trunks.stems)


def test_shade_hollows_the_crown():
    full, pruned = (
        grown(template("oak").set("Branches.pruning", p).set("Branches.stubs", 0)) for p in (0, 0.5)
    )
    full, pruned = (t.trunks.levels["Limbs"].levels["Branches"].stems for t in (full, pruned))
    kept = np.isin(full["id"], pruned["id"])
    assert 0.3 < kept.mean() < 0.9
    out = np.linalg.norm(tips(full) - (0, 0, 4), axis=1)
    assert out[~kept].mean() < 0.9 * out[kept].mean()


@pytest.mark.parametrize(("setting", "sign"), [("sag", -1), ("light", 1)])
def test_weight_lowers_tips_and_light_lifts_them(setting, sign):
    def height(degrees):
        limbs = n("Branch", named="Limbs", **{"sag": 0, "light": 0, "pruning": 0, setting: degrees})
        return tips(grown(project_of(n("Branch", limbs, named="Trunk"))).trunks.levels["Limbs"].stems)[:, 2]

    assert (sign * (height(50) - height(0)) > 0).all()


def test_an_envelope_stops_the_branches():
    limbs = n(
        "Branch", named="Limbs", count=30, length=2, angle=80, end_angle=0, pruning=0, start=0.35, end=0.85
    )
    trunk = {"envelope": "column", "crown_width": 0.4, "ragged": 0, "lean": 0, "crookedness": 0, "age": 0.7}
    trees = grown(project_of(n("Branch", limbs, named="Trunk", ageing=0, **trunk)))
    reach = np.linalg.norm(tips(trees.trunks.levels["Limbs"].stems)[:, :2], axis=1)
    assert reach.max() == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
def test_a_mesh_shapes_the_crown_and_is_covered(scale):
    project = template("oak").set("Trunk.ragged", 0).add("Box", "Box", size=(10, 6, 6))
    project = project.add("Transform", "Up", translate=(0, 0, 8), scale=scale).connect("Box", "Up")
    trees = grown(project.connect("Up", "Trunk", "crown"), 2)
    twigs = tips(trees.trunks.levels["Limbs"].levels["Branches"].stems)
    assert (np.abs(twigs - (0, 0, 8)) < np.array([5, 3, 3]) + 0.35).all()
    middles = trees.sprays[0].table["middle"] - (0, 0, 8)
    assert (np.abs(middles) < np.array([5, 3, 3]) + 1).all()
    for corner in [(x, y, 3) for x in (-5, 5) for y in (-3, 3)]:
        assert np.linalg.norm(middles - corner, axis=1).min() < 1.2


def test_a_trunk_follows_each_drawn_line():
    curves = [[(0, 0, 0), (2, 0, 3), (-1, 1, 8)], [(4, 0, 0), (5, 0, 4)]]
    project = template("pine")
    for number, points in enumerate(curves):
        project = project.add("Curve", f"C{number}", points=points).connect(f"C{number}", "Trunk", "path")
    stems = grown(project.set("Trunk.envelope", "none"), 1).trunks.stems
    for centres, points in zip(stems.rings["centre"][stems["fork_of"] < 0], curves, strict=True):
        assert np.allclose(centres[[0, -1]], [points[0], points[-1]], atol=1e-4)
        assert np.linalg.norm(centres - points[1], axis=1).min() < 0.3


@pytest.mark.parametrize(
    ("slot", "source", "cause"), [("path", "Box", "no line"), ("crown", "Line", "no faces")]
)
def test_a_path_or_a_crown_with_nothing_to_use_says_so(slot, source, cause):
    with pytest.raises(SporelingError, match=cause):
        result(n("Branch", **{slot: n("Merge", n(source))}))


def test_too_many_branches_are_refused_by_the_node_s_name():
    with pytest.raises(SporelingError, match=r"Branches.*limit"):
        meshed(template("oak").set("Limbs.count", 1000).set("Limbs.pruning", 0).set("Branches.count", 10_000))


def test_a_cut_takes_a_limb_and_all_on_it_and_changes_nothing_else():
    project = template("oak")
    whole = grown(project, 1)
    limbs, twigs = (level.stems for level in list(whole.trunks.walk())[1:])
    row = np.bincount(twigs["parent"]).argmax()
    number = int(limb_numbers(project._document.node("Limbs").salt, limbs["id"])[row])
    cut = grown(project.set("Limbs.cuts", [{"limb": number}]), 1)
    left, left_twigs = (level.stems for level in list(cut.trunks.walk())[1:])
    (stub,) = np.flatnonzero(left["id"] == limbs["id"][row])
    assert 0 < (left["stop"] - left.begin)[stub] * left["length"][stub] < 1.5
    kept = np.isin(twigs["id"], left_twigs["id"])
    assert not kept[twigs["parent"] == row].any()
    assert kept.mean() > 0.7
    for name in ("centre", "radius"):
        assert np.array_equal(twigs.rings[name][kept], left_twigs.rings[name])
    before, after = whole.sprays[0].table, cut.sprays[0].table
    assert len(after["id"]) < len(before["id"])
    assert np.array_equal(before["position"][np.isin(before["id"], after["id"])], after["position"])

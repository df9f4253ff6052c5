"""Areas add up to the whole, and every edit is local."""

import numpy as np
import pytest

import plants
from plants import SporelingError
from plants.editing import level_edits, seed_edits
from plants.geometry import tables
from plants.graph import edits
from plants.graph.cache import Cache
from plants.levels import landscape
from tests.levels.making import are_same, evaluated, hilly, level, placed, with_curve

TREES = {"density": 0.02, "min_separation": 4, "room": 1, "canopy": 5, "patchiness": 0.8, "max_slope": 25}
COVER = {
    "density": 2,
    "likes_shade": 0.7,
    "likes_edges": 0.3,
    "likes_hollows": 0.4,
    "align": 1,
    "tilt": "0..5",
}


def wood(**settings):
    project = with_curve(
        hilly(level(TREES, COVER, **settings)), "paths", [(-90, -20, 0), (0, 5, 0), (90, 0, 0)]
    )
    return with_curve(project, "clearings", [(10, 10, 0), (22, 12, 0), (15, 24, 0)], "Glade")


def changed_places(before, after):
    """Where plants came, went or changed."""
    rows = [
        {(row[0], *row[1:]) for row in zip(t["id"].tolist(), *t["position"].T, t["scale"], strict=True)}
        for t in (before, after)
    ]
    return np.array([row[1:3] for row in rows[0] ^ rows[1]], float).reshape(-1, 2)


@pytest.mark.parametrize("layer", ["A", "B"])
def test_areas_add_up_to_exactly_the_whole(layer):
    project = wood(size=150).paint("A", [(0, -30, 0)], 8, 2).paint("B", [(3, 3, 0), (40, -9, 0)], 4)
    whole = placed(project, layer)
    # One edge runs exactly through a plant.
    xs, ys = (-99, float(np.median(whole["position"][1:, 0])), 60.5, 99), (-75, -3.3, 75)
    pieces = [placed(project, layer, (xs[i], ys[j], xs[i + 1], ys[j + 1])) for j in (1, 0) for i in (2, 0, 1)]
    assert min(len(piece["id"]) for piece in pieces) > 0
    joined = tables.concatenate(pieces)
    assert are_same(whole, tables.take(joined, np.argsort(joined["id"])))


def test_what_is_not_a_layer_is_in_just_one_area():
    project = level({"density": 0.1}).add("Seed", count=30, radius=20).add("Box").connect("Box", "Seed")
    project = project.connect("Seed", "Level")
    halves = [placed(project, "Seed", area)["id"] for area in ((-30, -30, 0, 30), (0, -30, 30, 30))]
    assert sorted(np.concatenate(halves).tolist()) == list(range(30))


@pytest.mark.parametrize("layer", ["A", "B"])
def test_a_larger_level_keeps_the_plants_already_there(layer):
    assert are_same(placed(wood(size=60), layer), placed(wood(size=170), layer, (-30, -30, 30, 30)))


@pytest.mark.parametrize("separation", [0, 0.3])
def test_a_higher_density_only_adds(separation):
    project = wood().set("B.min_separation", separation)
    sparse, dense = (placed(project.set("B.density", density), "B") for density in (0.1, 5))
    assert len(dense["id"]) > 30 * len(sparse["id"]) > 0
    assert are_same(sparse, tables.take(dense, np.isin(dense["id"], sparse["id"])))


@pytest.mark.parametrize(("density", "times"), [(0, 0), (1, 1), (2.5, 2.5)])
def test_a_stroke_changes_only_what_is_under_it(density, times):
    before, after = (
        placed(wood(), "B"),
        placed(wood().paint("B", [(-20, -15, 0), (0, -15, 0)], 6, density), "B"),
    )

    def off_stroke(plan):
        return np.hypot(plan[:, 0] - plan[:, 0].clip(-20, 0), plan[:, 1] + 15)

    assert 5 < off_stroke(changed_places(before, after)).max() < 6
    assert (off_stroke(after["position"]) < 4).sum() == pytest.approx(
        2 * times * (160 + 16 * np.pi), rel=0.15
    )


def test_a_layer_can_grow_only_where_it_is_painted():
    project = level({"density": 3, "coverage": 0})
    assert not len(placed(project)["id"])
    assert not evaluated(project).notes
    found = placed(project.paint("A", [(5, 5, 0)], 3, 1))["position"]
    assert len(found) > 40
    assert np.hypot(found[:, 0] - 5, found[:, 1] - 5).max() < 3


def test_moving_a_path_changes_only_what_is_near_it():
    moved = wood(size=150).set("Curve.points", [(-90, -20, 0), (0, 5, 0), (90, 30, 0)])
    changed = changed_places(placed(wood(size=150), "B"), placed(moved, "B"))
    assert len(changed) > 100
    assert changed[:, 0].min() > -15


def test_the_season_and_edits_to_a_species_move_nothing():
    project = (
        level(TREES, COVER, size=30)
        .remove("A box")
        .add("Species", "Fern", source="fern")
        .connect("Fern", "A")
    )
    for edited in (
        project.set("Level.season", 0.95),
        project.set("Fern.age", 0.1),
        project.set("Fern.source", "stone"),
    ):
        assert all(are_same(placed(project, name), placed(edited, name)) for name in "AB")
        old, new = (evaluated(p).geometry.pools[0].prototypes for p in (project, edited))
        assert old.materials != new.materials or len(old) != len(new)


def test_a_hidden_layer_keeps_its_room_and_its_shade():
    hidden = wood().set("A.visible", False)
    assert [pool.source for pool in evaluated(hidden).geometry.pools] == ["B"]
    assert are_same(placed(wood(), "B"), placed(hidden, "B"))


def test_a_node_between_a_level_and_a_layer_moves_nothing():
    document = edits.connect(edits.add(wood()._document, "Palette"), "A", "Palette")
    document = edits.connect(edits.disconnect(document, "A", "Level"), "Palette", "Level", index=0)
    assert all(are_same(placed(wood(), name), placed(plants.Project(document), name)) for name in "AB")


@pytest.mark.parametrize(
    "edit",
    [
        lambda p: p.paint("B", [(80, 80, 0)], 3),
        lambda p: p.paint("A", [(80, 80, 0)], 6, 4),
        lambda p: p.set("Glade.points", [(10, 10, 0), (25, 12, 0), (15, 24, 0)]),
        lambda p: p.delete_plant("B", int(placed(p, "B")["id"][5])),
        lambda p: p.move_plant("A", int(placed(p, "A")["id"][5]), (-70, 70, 0)),
    ],
)
def test_an_edit_makes_again_only_the_tiles_that_it_touches(edit, monkeypatch):
    project, cache, made = (
        wood(size=240)
        .set("Ground.size", 400)
        .set("B.density", 7)
        .set("B.min_separation", 0.2)
        .set("B.likes_hollows", 0),
        Cache(),
        [],
    )
    edited, place = edit(project), landscape.place_tile
    fresh = placed(edited, "B")
    monkeypatch.setattr(
        landscape, "place_tile", lambda *given: made.append(given[0].node.name) or place(*given)
    )
    placed(project, "B", cache=cache)
    everything = made.count("B")
    made.clear()
    assert are_same(fresh, placed(edited, "B", cache=cache))
    assert 1 <= made.count("B") <= 6 < everything / 2


def test_single_plants_can_be_placed_moved_turned_scaled_and_deleted():
    project = hilly(level({"density": 0.2, "min_separation": 1, "room": 1}, {"density": 3}))
    before = placed(project)
    first, second, third = before["id"][:3].tolist()
    document = level_edits.place(project._document, "A", (1, 2, 99))
    document = level_edits.pose(
        seed_edits.move(document, "A", first, (-7, 3, 99)), "A", first, turn=90, scale=3
    )
    edited = plants.Project(seed_edits.reroll(seed_edits.delete(document, "A", second), "A", third))
    after = placed(edited)
    assert after["id"].tolist() == [0, first, *before["id"][2:].tolist()]
    assert after["position"][:2, :2].tolist() == [[1, 2], [-7, 3]]
    assert np.abs(after["position"][:2, 2]).max() < 10
    assert (after["scale"][1], after["rotation"][1, 1, 0]) == pytest.approx((3, 1))
    assert after["variant"][2] == (before["variant"][2] + 1) % 4
    assert are_same(*(tables.take(table, np.arange(3, len(table["id"]))) for table in (before, after)))
    assert np.hypot(*(placed(edited, "B")["position"][:, :2] - (1, 2)).T).min() >= 1
    assert edited.delete_plant("A", 0).get("A.edits")[0]["plant"] == first
    with pytest.raises(SporelingError, match="no plant with the id 5"):
        project.delete_plant("A", 5)


def test_from_a_viewpoint_a_layer_reaches_only_its_draw_distance():
    project = level({"density": 1, "draw_distance": 25}, size=200)
    whole = placed(project)
    seen = placed(plants.Project(level_edits.seen_from(project._document, (40, 0, 15))))
    assert are_same(seen, tables.take(whole, np.hypot(*(whole["position"][:, :2] - (40, 0)).T) < 20))

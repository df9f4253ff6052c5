from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from plants import SporelingError
from plants.geometry.pools import realise
from plants.graph.evaluator import Evaluator
from tests.modelling.measures import (
    SQUARE,
    area,
    bounds,
    build,
    chains,
    is_closed,
    n,
    path,
    project_of,
    result,
    volume,
)

DOT = n("Points", points=[(1, 0, 0)])


def test_transform_scales_then_turns_then_moves_about_its_pivot():
    moved = build(
        n("Transform", DOT, scale=(3, 1, 1), size=2, rotate=(0, 0, 90), translate=(0, 0, 5), pivot=(2, 0, 0))
    )
    assert_allclose(moved.positions, [(2, -6, 5)], atol=1e-6)


def test_a_mirrored_box_still_faces_outward():
    assert volume(build(n("Transform", n("Box"), scale=(-2, 1, 1)))) == approx(2)


@pytest.mark.parametrize(("scale", "pooled"), [((2, 2, 2), True), ((2, 1, 1), False), ((-1, -1, -1), False)])
def test_transform_over_a_seed_moves_plants_and_their_placements(scale, pooled):
    seed = n("Seed", n("Box", size=0.05), named="Seed", count=5, variants=2)
    before = build(seed)
    after = build(n("Transform", seed, scale=scale, rotate=(0, 0, 90), translate=(7, 0, 0)))

    def by_hand(positions):
        x, y, z = (positions * scale).T
        return np.column_stack([7 - y, x, z])

    assert bool(len(after.pools[0].prototypes)) == pooled
    assert_allclose(realise(after).positions, by_hand(realise(before).positions), atol=1e-5)
    assert_allclose(
        after.pools[0].placements["position"], by_hand(before.pools[0].placements["position"]), atol=1e-5
    )


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "Material", "paint": "ramp"},
        {"kind": "Flip"},
        {"kind": "Add Attribute", "name": "wind", "value": "@height + rand()"},
        {"kind": "Subdivide"},
        {"kind": "Smoothing Groups"},
        {"kind": "UV Projection"},
        {"kind": "Triangulate"},
        {"kind": "Select Input"},
    ],
    ids=lambda settings: settings["kind"],
)
def test_scattered_plants_stay_instanced(settings):
    settings = dict(settings)
    patch = build(n(settings.pop("kind"), n("Seed", n("Box", size=0.05), count=9, variants=3), **settings))
    (pool,) = patch.pools
    assert not len(patch) and len(pool.placements["id"]) == 9
    assert set(pool.prototypes.plants) == {0, 1, 2} and is_closed(pool.prototypes)


def test_copy_and_transform_steps_each_copy_on_from_the_last():
    spiral = build(n("Copy and Transform", DOT, count=3, translate=(0, 0, 1), rotate=(0, 0, 90), scale=2))
    assert_allclose(spiral.positions, [(1, 0, 0), (0, 2, 1), (-4, 0, 2)], atol=1e-6)
    assert spiral.points["copy"].tolist() == [0, 1, 2]
    assert volume(build(n("Copy and Transform", n("Box"), count=2, scale=(-1, 1, 1)))) == approx(2)
    assert build(n("Copy and Transform", DOT, count=0)).is_empty


def test_copies_are_sized_by_their_points_and_carry_their_attributes():
    marked = n("Add Attribute", n("Points", points=[(0, 0, 0), (5, 0, 0)]), name="bulk", value="@index + 1")
    boxes = build(n("Copy to Points", n("Box"), points=marked, scale="@bulk"))
    assert volume(boxes) == approx(9)
    assert_allclose(bounds(boxes), [(-0.5, -1, -1), (6, 1, 1)])
    assert boxes.points["bulk"].tolist() == [1] * 8 + [2] * 8


def test_copies_follow_normals_or_a_line():
    spikes = build(
        n("Copy to Points", n("Points", points=[(0, 0, 1)]), points=n("Cube Sphere", radius=1, resolution=2))
    )
    assert_allclose(np.linalg.norm(spikes.positions, axis=1), 2, rtol=1e-5)
    marks = build(
        n("Copy to Points", n("Points", points=[(1, 2, 3)]), points=path((0, 0), (0, 10)), align="line")
    )
    assert_allclose(marks.positions, [(-2, 1, 3), (-2, 11, 3)], atol=1e-6)


def test_unique_copies_are_built_from_their_own_points():
    row = n("Line", start=(1, 0, 0), end=(3, 0, 0), segments=2)
    assert volume(build(n("Copy to Points", n("Box", size=(1, 1, "@x")), points=row, unique=True))) == approx(
        6
    )
    for unique, sizes in ((False, 1), (True, 3)):
        boxes = build(n("Copy to Points", n("Box", size="0.1..0.9"), points=row, unique=unique))
        assert len(set(np.abs(boxes.positions[:, 2]))) == sizes


def test_scattered_points_are_even_by_area_and_lie_on_the_surface():
    points = build(n("Scatter Points", n("Box", size=(1, 1, 4)), count=9000))
    positions = points.positions / (0.5, 0.5, 2)
    assert_allclose(np.abs(positions).max(axis=1), 1, atol=1e-5)
    assert_allclose((points.points["normal"] * positions).sum(axis=1), 1, atol=1e-5)
    ends = np.abs(positions[:, 2]) > 1 - 1e-6
    assert ends.sum() == approx(1000, abs=100)
    assert np.histogram(positions[~ends, 2], 4)[0] == approx([2000] * 4, abs=150)


def test_scatter_points_follows_density_and_keeps_earlier_points():
    few, many = (
        build(n("Scatter Points", n("Grid"), count=count, density="1 + 2 * (@x > 0)")) for count in (10, 4000)
    )
    assert (many.positions[:, 0] > 0).mean() == approx(0.75, abs=0.03)
    assert_allclose(few.positions, many.positions[:10])
    assert not len(build(n("Scatter Points", n("Grid"), density=0)))


def test_scatter_points_works_along_lines_and_among_points():
    x, y, _ = build(n("Scatter Points", path((0, 0), (3, 0), (3, 1)), count=2000)).positions.T
    assert ((y == 0) | (np.abs(x - 3) < 1e-6)).all() and (y > 0).mean() == approx(0.25, abs=0.04)
    assert len({tuple(p) for p in build(n("Scatter Points", n("Points"), count=3)).positions}) == 3


def test_select_input_takes_one_and_warns_past_the_last():
    boxes = [n("Box", size=(1, 1, height)) for height in (1, 2, 3)]
    assert volume(build(n("Select Input", *boxes, index=1))) == approx(2)
    past = result(n("Select Input", *boxes, index=7))
    assert volume(past.geometry) == approx(3) and "no input 7" in str(past.notes[0])


def test_select_input_chooses_for_each_plant():
    choice = n("Select Input", n("Box", size=0.01), n("Cube Sphere", radius=0.01, resolution=2), index="0..1")
    prototypes = build(n("Seed", choice, count=20)).pools[0].prototypes
    assert set(np.bincount(prototypes.plants)) == {8, 26} and is_closed(prototypes)


def test_delete_removes_faces_or_points_and_cuts_lines():
    grid = n("Grid", width=4, depth=1, columns=4, rows=1)
    by_faces = build(n("Delete", grid, over="faces", where="@x > 1"))
    assert (area(by_faces), len(by_faces)) == (approx(3), 8)
    assert area(build(n("Delete", grid, where="@x == 0"))) == approx(2)
    assert area(build(n("Delete", grid, over="faces", where="@x > 1", invert=True))) == approx(1)
    cut = build(n("Delete", n("Line", segments=7), where="@index == 3 or @index == 6"))
    assert (len(cut), chains(cut.lines)) == (6, [[0, 1, 2], [3, 4]])


def test_sort_vertices_renumbers_without_changing_the_shape():
    box = build(n("Sort Vertices", n("Box"), key="@x + 2 * @y + 4 * @z", descending=True))
    assert (np.diff(box.positions @ (1, 2, 4)) < 0).all()
    assert (is_closed(box), volume(box)) == (True, approx(1))


def test_connect_points_in_order_and_by_group():
    assert chains(build(SQUARE).lines) == [[0, 1, 2, 3, 0]]
    groups = build(n("Connect Points", n("Line", segments=4), group="@index % 3", closed=True))
    assert chains(groups.lines) == [[0, 3], [1, 4]]


def test_connect_points_to_the_nearest_matches_brute_force():
    web = build(
        n(
            "Connect Points",
            n("Scatter Points", n("Grid"), count=40),
            method="nearest",
            neighbours=2,
            reach=0.3,
        )
    )
    apart = np.linalg.norm(web.positions[:, None] - web.positions, axis=2)
    nearest = np.argsort(apart, axis=1)[:, 1:3]
    wanted = [
        [a, b]
        for a, b in combinations(range(40), 2)
        if (b in nearest[a] or a in nearest[b]) and apart[a, b] < 0.3
    ]
    assert chains(web.lines) == wanted and wanted


def test_attributes_are_stored_on_points_or_faces_for_later_formulas():
    marked = n("Add Attribute", n("Box", size=(1, 2, 3)), name="@span", over="faces", value="@area")
    assert sorted(build(marked).face_data["span"]) == [2, 2, 3, 3, 6, 6]
    assert area(build(n("Delete", marked, over="faces", where="@span > 2"))) == approx(4)
    stretched = n(
        "Add Attribute", n("Box"), name="position", type="vector", vector=("@x * 2", "@y + @z", "@z")
    )
    assert volume(build(stretched)) == approx(2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"name": "two words"}, "cannot name"),
        ({"name": "plant"}, "keeps for itself"),
        ({"name": "position"}, "Set type to vector"),
        ({"value": "@hieght"}, "Did you mean '@height'"),
    ],
)
def test_a_bad_attribute_is_refused_with_the_reason(settings, message):
    with pytest.raises(SporelingError, match=message):
        build(n("Add Attribute", n("Box"), **settings))


@pytest.mark.parametrize(
    "tree",
    [n("Scatter Points", n("Part")), n("Copy to Points", DOT, points=n("Part"))],
    ids=["scatter", "copy"],
)
def test_points_stay_put_at_lower_levels_of_detail(tree):
    evaluator = Evaluator(project_of(tree)._document)
    assert_allclose(evaluator.evaluate(detail=2).geometry.positions, evaluator.evaluate().geometry.positions)


def test_copies_that_grow_without_bound_are_refused():
    with pytest.raises(SporelingError, match="too far away"):
        build(n("Copy and Transform", n("Box"), count=400, scale=1000))

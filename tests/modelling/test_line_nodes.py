import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from tests.modelling.measures import (
    ELL,
    SQUARE,
    area,
    area_vector,
    bounds,
    build,
    chains,
    is_closed,
    length,
    n,
    outline,
    path,
    polygons,
    result,
    volume,
)  # fmt: skip


def test_line_has_equal_segments():
    line = build(n("Line", start=(1, 0, 0), end=(1, 3, -4), segments=4))
    assert_allclose(line.positions, [(1, 0.75 * i, -i) for i in range(5)])
    assert chains(line.lines) == [[0, 1, 2, 3, 4]]


def test_circle_of_six_is_a_closed_hexagon_and_an_arc_is_open():
    hexagon = build(n("Circle", radius=2, segments=6))
    assert (len(hexagon), length(hexagon)) == (6, approx(12))
    assert area_vector(hexagon.positions)[2] == approx(6 * 3**0.5)
    arc = build(n("Circle", radius=1, segments=3, start=-90, arc=180, plane="xz"))
    assert_allclose(arc.positions[[0, 1, 3]], [(0, 0, -1), (0.75**0.5, 0, -0.5), (0, 0, 1)], atol=1e-6)


@pytest.mark.parametrize("closed", [False, True])
def test_curve_passes_through_its_points_without_a_kink(closed):
    knots = [(0, 0, 0), (1, 0, 1), (1.2, 0.5, 3), (-1, 1, 2)]
    curve = build(n("Curve", points=knots, segments=200, closed=closed))
    assert_allclose(curve.positions[::200], knots, atol=1e-6)
    steps = np.diff(curve.positions[curve.lines.indices], axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    turns = (steps * np.roll(steps, 1, axis=0)).sum(axis=1)[0 if closed else 1 :]
    assert turns.min() > np.cos(np.radians(5))


def test_curve_does_not_double_back_between_close_points():
    curve = build(n("Curve", points=[(0, 0, 0), (10, 0, 0), (10.1, 0, 0), (20, 0, 0)], segments=20))
    assert (np.diff(curve.positions[:, 0]) > 0).all()


@pytest.mark.parametrize(
    ("knots", "count"),
    [([], 0), ([(1, 2, 3)], 1), ([(1, 2, 3)] * 3, 1), ([(0, 0, 0), (0, 0, 0), (1, 0, 0)], 7)],
)
def test_curve_copes_with_too_few_and_repeated_points(knots, count):
    assert len(build(n("Curve", points=knots, closed=True))) == count


def test_resample_spaces_points_evenly_round_a_corner_and_mixes_attributes():
    source = n("Add Attribute", path((0, 0), (3, 0), (3, 1)), name="heat", value="@x * 2")
    for settings in ({"segments": 4}, {"method": "spacing", "spacing": 0.95}):
        line = build(n("Resample", source, **settings))
        assert_allclose(line.positions[:, :2], [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1)], atol=1e-6)
        assert_allclose(line.points["heat"], [0, 2, 4, 6, 6], atol=1e-6)


def test_resample_keeps_a_loop_closed_and_lines_apart():
    both = build(n("Resample", SQUARE, n("Line"), segments=8))
    assert chains(both.lines) == [[*range(8), 0], list(range(8, 17))]
    assert length(both) == approx(5)


def test_reverse_turns_each_line_round():
    both = build(n("Reverse", n("Line", segments=2), n("Line", segments=1)))
    assert chains(both.lines) == [[2, 1, 0], [4, 3]]


def test_triangulate_fills_a_concave_outline_and_no_more():
    filled = build(n("Triangulate", ELL))
    assert (len(filled.faces), len(filled.lines), area(filled)) == (4, 0, approx(3))
    assert all(area_vector(triangle)[2] > 0 for triangle in polygons(filled))
    assert all(area_vector(t)[2] < 0 for t in polygons(build(n("Triangulate", n("Reverse", ELL)))))


def test_triangulate_cuts_polygons_and_leaves_a_two_point_line():
    mesh = build(n("Triangulate", n("Box"), n("Line", segments=1)))
    assert (len(mesh.faces), len(mesh.lines), volume(mesh), is_closed(mesh)) == (12, 1, approx(1), True)


@pytest.mark.parametrize("order", [1, -1])
def test_revolved_cone_is_closed_and_outward_whichever_way_it_is_drawn(order):
    cone = build(n("Revolve", path(*[(0, 0, 0), (1, 0, 0), (0, 0, 3)][::order]), segments=4))
    # A pyramid on a square of area 2, with one point at each pole.
    assert (len(cone), len(cone.faces), is_closed(cone), volume(cone)) == (6, 8, True, approx(2))


def test_revolve_caps_a_tube_and_closes_a_torus():
    tube = n("Line", start=(1, 0, 0), end=(1, 0, 2), segments=2)
    assert not is_closed(build(n("Revolve", tube, segments=6)))
    prism = build(n("Revolve", tube, segments=6, caps=True))
    assert (is_closed(prism), volume(prism)) == (True, approx(3 * 3**0.5))
    ring = build(n("Revolve", n("Transform", SQUARE, translate=(2, 0, 0)), axis="y", segments=4))
    assert (is_closed(ring), volume(ring)) == (True, approx(2 * (2.5**2 - 1.5**2)))


def test_part_of_a_turn_goes_counter_clockwise_with_uvs_from_0_to_1():
    wall = build(n("Revolve", path((1, 0, 0), (1, 0, 1)), angle=90, segments=3))
    assert_allclose(bounds(wall), [(0, 0, 0), (1, 1, 1)], atol=1e-6)
    x, y, z = wall.positions[wall.faces.indices].T
    assert_allclose(wall.corner_data["uv"], np.column_stack([np.arctan2(y, x) / (np.pi / 2), z]), atol=1e-6)


@pytest.mark.parametrize("section", [SQUARE, n("Reverse", SQUARE)])
def test_sweep_keeps_its_thickness_round_mitred_corners(section):
    beam = build(n("Sweep", path((0, 0, 0), (3, 0, 0), (3, 2, 0), (3, 2, 4)), section=section))
    assert (is_closed(beam), volume(beam), area(beam)) == (True, approx(9), approx(38))


def test_sweep_tapers_to_a_pyramid():
    pyramid = build(n("Sweep", n("Line", end=(0, 0, 3), segments=2), section=SQUARE, taper=1))
    assert (len(pyramid), is_closed(pyramid), volume(pyramid)) == (9, True, approx(1))


def test_sweep_twists_as_much_as_it_is_told():
    blade = build(n("Sweep", n("Line", segments=2), section=path((0, 0), (1, 0)), twist=180))
    assert_allclose(blade.positions[1::2], [(1, 0, 0), (0, 1, 0.5), (-1, 0, 1)], atol=1e-6)


@pytest.mark.parametrize(
    "route",
    [
        n("Circle", radius=3, segments=60, plane="xz"),  # twice vertical
        n(
            "Curve", points=[(0, 0, 0), (3, 0, 3), (0, 0, 6), (-3, 0, 9), (0, 3, 12)], segments=20
        ),  # bends both ways
        n(
            "Curve",
            points=[(4, 0, 0), (0, 4, 3), (-4, 0, -1), (1, -4, 5), (2, 2, 7)],
            segments=20,
            closed=True,
        ),
    ],
)
def test_sweep_never_twists_suddenly(route):
    ribbon = build(n("Sweep", route, section=path((0, 0), (0.1, 0))))
    for a, b, c, d in polygons(ribbon):
        ahead = (d - a) / np.linalg.norm(d - a)
        assert abs(np.cross(b - a, c - d) @ ahead) / 0.01 < np.sin(np.radians(2))
        assert (b - a) @ (c - d) > 0


def test_upright_sweep_keeps_a_climbing_road_level_with_uvs_in_metres():
    route = n("Curve", points=[(3, 0, 0), (0, 3, 1), (-3, 0, 2), (0, -3, 3)])
    road = build(n("Sweep", route, section=path((-1, 0), (1, 0)), upright=True, uv="metres"))
    assert_allclose(road.positions[::2, 2], road.positions[1::2, 2], atol=0.01)
    assert road.corner_data["uv"].max(axis=0) == approx([2, length(build(route))])


def test_sweep_says_what_is_wrong_with_its_section():
    assert "no section" in str(result(n("Sweep", n("Line"))).notes[0])
    assert "XY plane" in str(result(n("Sweep", n("Line"), section=n("Circle", plane="xz"))).notes[0])


def test_wire_is_a_prism_and_skips_repeated_points():
    wire = build(n("Wire", path((0, 0, 0), (0, 0, 0), (0, 2, 0), (0, 2, 0)), radius=1, sides=4))
    assert (len(wire), is_closed(wire), volume(wire)) == (8, True, approx(4))


def test_wire_makes_one_strut_of_each_edge():
    cage = build(n("Wire", n("Box"), radius=0.1, sides=4))
    assert (len(cage.faces), volume(cage)) == (12 * 6, approx(12 * 0.02))


def test_wire_radius_follows_a_formula():
    horn = build(n("Wire", n("Line", segments=4), radius="1 + @along * 2"))
    assert_allclose(np.hypot(*horn.positions[:, :2].T), 1 + 2 * horn.positions[:, 2], atol=1e-5)


def test_a_path_that_turns_straight_back_stays_finite():
    wire = build(n("Wire", outline((0, 0), (1, 0), (0, 0), (0, 1))))
    assert len(wire.faces) and np.abs(wire.positions).max() < 1.2

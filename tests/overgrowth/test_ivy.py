"""Where vines go, what moves them, and how their leaves lie."""

from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.spatial import KDTree

from plants.geometry import hashing
from plants.geometry.combine import compact, take_faces
from plants.overgrowth.closest import closest_weights
from plants.scene.bake import bake
from tests.modelling.measures import n, result
from tests.overgrowth.hosts import WALL, WALL_SIZE, block, face_areas, grown, outside_block

TABLE = n("Merge", block((0.2, 0.2, 1.0)), block((1.0, 1.0, 0.1), (0, 0, 1.0)))


def stems(host=WALL, **settings):
    return grown("Ivy", host, **{"leafiness": 0, **settings}).positions


def stems_among_leaves(**settings):
    mesh = grown("Ivy", WALL, **settings)
    return compact(take_faces(mesh, mesh.face_materials == 0)).positions


@cache
def leaves():
    """(n, 4, 3) corners: the two at the stalk, then the two at the tip."""
    mesh = grown("Ivy", block((2, 0.3, 1.5)), hang=0)
    return compact(take_faces(mesh, mesh.face_materials > 0)).positions.reshape(-1, 4, 3)


def test_the_closest_point_of_a_triangle_is_that_of_a_fine_search():
    corners = hashing.signed("triangles", np.arange(200 * 9)).reshape(-1, 3, 3) + 0.4
    a, b = np.triu_indices(61)
    search = np.linalg.norm(np.column_stack([a, b - a, 60 - b]) / 60 @ corners, axis=2).min(axis=1)
    weights = closest_weights(corners)
    found = np.linalg.norm(np.einsum("nc,ncj->nj", weights, corners), axis=1)
    assert weights.min() >= 0 and np.allclose(weights.sum(axis=1), 1)
    assert (found <= search + 1e-9).all() and (search - found).max() < 0.03


@pytest.mark.parametrize("host", [WALL, n("Flip", WALL)], ids=["sound", "inside out"])
def test_vines_climb_to_the_top_and_stay_on_the_outside(host):
    points = stems(host, age=1, hang=0, creep=0)
    away = outside_block(points)
    assert points[:, 2].max() > WALL_SIZE[2] and points[:, 2].min() < 0.03
    assert away.min() > -0.004 and np.quantile(away, 0.97) < 0.03


def test_vines_climb_a_single_face_from_both_of_its_sides_without_passing_through():
    sheet = n(
        "Transform", n("Grid", width=1, depth=1, columns=1, rows=1), rotate=(90, 0, 0), translate=(0, 0, 0.5)
    )
    mesh = grown("Ivy", sheet, leafiness=0, creep=0, age=1)
    corners = mesh.positions[mesh.triangles]
    within = (np.abs(corners[..., 0]).max(axis=1) < 0.45) & (np.abs(corners[..., 2] - 0.5).max(axis=1) < 0.45)
    sides = np.sign(corners[within][..., 1]).sum(axis=1)
    assert set(sides) == {-3, 3}


def test_strands_hang_clear_of_an_edge_only_if_they_may():
    def in_mid_air(hang):
        points = stems(TABLE, from_top=1, hang=hang, creep=0)
        return points[(np.abs(points[:, :2]).max(axis=1) > 0.4) & (points[:, 2] < 0.8) & (points[:, 2] > 0.2)]

    assert len(in_mid_air(1)) > 50 and not len(in_mid_air(0))


def test_runners_creep_over_the_floor_as_far_as_they_are_told():
    near, far = (stems(creep=creep, hang=0) for creep in (0, 1))
    runners = far[outside_block(far) > 0.15]
    assert outside_block(near).max() < 0.1 and len(runners) > 20
    assert runners[:, 2].min() > -0.005 and runners[:, 2].max() < 0.04


def test_vines_creep_over_a_sloping_ground_that_has_nothing_to_climb():
    points = stems(n("Transform", n("Grid", width=6, depth=6), rotate=(20, 0, 0)), vines=2, age=0.4, hang=0)
    height = points @ (0, -np.sin(np.radians(20)), np.cos(np.radians(20)))
    assert np.ptp(points, axis=0).max() > 1 and 0 < np.median(height) < 0.03


def test_vines_start_at_the_roots_that_are_given():
    points = stems(roots=n("Points", points=[(0.5, -0.2, 0)]), age=0.1)
    assert np.linalg.norm(points - (0.5, -0.15, 0), axis=1).max() < 0.45 and points[:, 2].max() > 0.1


def test_more_age_extends_the_same_vines():
    young, old = stems(age=0.3), stems(age=0.9)
    assert len(old) > 2 * len(young)
    # Only their thickness, and which of their steps are drawn, may differ.
    assert np.quantile(KDTree(old).query(young)[0], 0.99) < 0.05
    assert np.quantile(KDTree(stems(age=0.9, wander=0.1)).query(young)[0], 0.99) > 0.05


@pytest.mark.parametrize(
    "edit", [{"season": 1}, {"health": 0.2}, {"leaf_size": 0.05}, {"leafiness": 2}], ids=str
)
def test_leaves_season_and_health_move_no_stem(edit):
    assert np.array_equal(stems_among_leaves(**edit), stems())


def test_the_stem_that_is_allowed_bounds_the_triangles_and_not_the_height():
    tower = block((0.6, 0.6, 3))
    thin, thick = (grown("Ivy", tower, most_stem=most, age=1, vines=2) for most in (20, 120))
    assert thin.triangle_count < 0.3 * thick.triangle_count and thin.positions[:, 2].max() > 2.5


def test_leaves_are_of_true_size_and_face_outwards_with_their_tips_down():
    corners = leaves()
    centres, along = corners.mean(axis=1), corners[:, 2] - corners[:, 0]
    facing = np.cross(corners[:, 1] - corners[:, 0], along)
    on_side = (np.abs(centres[:, 0]) < 0.8) & (np.abs(centres[:, 2] - 0.75) < 0.5)
    lengths = np.linalg.norm(along, axis=1)
    assert on_side.sum() > 200 and 0.08 < np.median(lengths) < 0.11 and lengths.min() < 0.055
    assert (facing[on_side, 1] * centres[on_side, 1] > 0).all()
    assert np.median(along[on_side, 2] / lengths[on_side]) < -0.7


def test_a_sick_or_late_plant_has_fewer_leaves():
    counts = [
        grown("Ivy", WALL, **edit).triangle_count for edit in ({}, {"health": 0}, {"season": 1, "sheds": 1})
    ]
    assert counts[0] > counts[1] > counts[2] == grown("Ivy", WALL, leafiness=0).triangle_count


def test_the_artist_s_leaf_takes_the_place_of_the_painted_one(tmp_path):
    image = Image.new("RGBA", (64, 64))
    ImageDraw.Draw(image).ellipse((16, 4, 48, 60), (200, 20, 200, 255))
    image.save(tmp_path / "leaf.png")
    mesh = grown("Ivy", WALL, image=tmp_path / "leaf.png", age=0.3)
    assert (np.abs(mesh.materials[1].texture.texels(np.full((1, 2), 0.5)) - (200.0, 20, 200, 255)) < 3).all()
    assert len(bake(mesh).materials) == 1 and np.linalg.norm(face_areas(mesh), axis=1).sum() > 0.1
    Image.new("RGB", (8, 8), "green").save(tmp_path / "plain.png")
    assert (
        "no leaf shows in plain.png"
        in result(n("Ivy", WALL, image=tmp_path / "plain.png", age=0)).notes[0].text
    )

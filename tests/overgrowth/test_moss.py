"""Where moss grows, and the shape of its cushion."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from tests.modelling.measures import build, n
from tests.overgrowth.hosts import WALL, block, face_areas, grown, outside_block, part_of

ONLY = dict.fromkeys(("facing", "shade", "damp", "patchiness"), 0)
BALL = n("Transform", n("Cube Sphere", radius=0.5, resolution=6), translate=(0, 0, 0.5))
SHEET = n("Grid", width=2, depth=2, columns=1, rows=1)


def cushion(host, **settings):
    return part_of(grown("Moss", host, **settings), lambda material: not material.cutout)


@pytest.mark.parametrize("cover", [0.2, 0.5, 0.8])
def test_it_covers_the_share_that_is_asked_of_one_large_face(cover):
    assert face_areas(cushion(SHEET, cover=cover))[:, 2].sum() / 4 == pytest.approx(cover, abs=0.12)


def test_no_cover_is_no_moss():
    assert build(n("Moss", WALL, cover=0)).triangle_count == 12


@pytest.mark.parametrize("host", [BALL, n("Flip", BALL)], ids=["sound", "inside out"])
@pytest.mark.parametrize("direction", [(0, 0, 1), (1, 0, 0)])
def test_it_grows_on_the_side_that_it_faces(host, direction):
    points = cushion(host, **ONLY | {"facing": 1}, direction=direction, cover=0.2).positions - (0, 0, 0.5)
    assert (points @ direction).min() > 0.15 and np.median(np.linalg.norm(points, axis=1)) > 0.5


def test_it_grows_in_the_shade_of_something_else_though_all_faces_look_the_same_way():
    host = n("Merge", n("Grid", width=3, depth=3), block((0.9, 0.9, 0.05), (0.8, 0, 0.45)))
    points = cushion(host, **ONLY | {"shade": 1}, cover=0.1, where="@height < 0.2").positions
    assert np.abs(points[:, :2] - (0.8, 0)).max() < 0.85 and points[:, 2].max() < 0.2


def test_it_keeps_to_the_damp_foot_of_a_post():
    assert cushion(block((0.4, 0.4, 2)), **ONLY | {"damp": 1}, cover=0.2).positions[:, 2].max() < 0.6


def test_it_swells_in_the_middle_and_its_rim_sinks_into_the_host():
    mesh = cushion(SHEET)
    edges = np.sort(mesh.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    rim = mesh.positions[np.unique(edges[uses == 1])]
    rim = rim[np.abs(rim[:, :2]).max(axis=1) < 0.9]
    assert len(rim) > 50 and rim[:, 2].max() < 0 and 0.02 < mesh.positions[:, 2].max() < 0.1


def test_the_edges_of_a_box_do_not_cut_through_it():
    mesh = cushion(WALL, cover=1)
    corners = mesh.positions[mesh.triangles]
    middles = ((corners + np.roll(corners, 1, axis=1)) / 2).reshape(-1, 3)
    assert outside_block(middles[middles[:, 2] > 0.15]).min() > 0


def test_a_dense_mesh_gets_the_same_moss_for_the_same_triangles():
    coarse, dense = (cushion(block((1, 1, 1), divisions=count)) for count in (1, 50))
    assert 0.5 < dense.triangle_count / coarse.triangle_count < 2.5 and dense.triangle_count < 3000


def test_more_age_spreads_the_same_patches():
    young, old = (cushion(SHEET, age=age).positions[:, :2] for age in (0.3, 0.9))
    assert len(old) > 1.5 * len(young) and KDTree(old).query(young)[0].max() < 0.05


def test_health_and_season_change_its_colour():
    def colour(**settings):
        return cushion(SHEET, **settings).materials[0].texture.pixels[..., :2].mean(axis=(0, 1))

    red, green = np.transpose([colour(), colour(health=0), colour(season=1)])
    assert red[0] < 0.8 * green[0] and red[1] > green[1] and red[2] > 0.9 * green[2]

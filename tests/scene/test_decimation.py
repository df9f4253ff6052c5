import numpy as np
import pytest
import trimesh
from scipy.spatial import cKDTree

import plants
from plants.build import Build
from plants.geometry.combine import merge, repeat
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.normals import flat
from plants.scene.bake import bake
from plants.scene.decimate import decimate


def lowered(mesh, share):
    return decimate(mesh, np.full(len(mesh.faces), share))


def welded(mesh):
    return trimesh.Trimesh(mesh.positions, mesh.triangles)


@pytest.mark.parametrize("share", [0.4, 0.15])
@pytest.mark.parametrize("shape", [trimesh.creation.icosphere(3), trimesh.creation.torus(1, 0.4, 48, 24)])
def test_a_closed_shape_stays_closed_and_keeps_its_form(shape, share):
    result = welded(lowered(bake(Geometry.of(shape.vertices, shape.faces)).fixed, share))
    assert len(result.faces) / len(shape.faces) == pytest.approx(share, abs=0.02)
    assert result.is_watertight and result.is_winding_consistent and result.euler_number == shape.euler_number
    assert result.volume / shape.volume > 0.88


def test_uvs_stay_in_place_and_seams_stay_shut():
    ball = trimesh.creation.icosphere(3)
    corners = ball.vertices[ball.faces]
    east = np.repeat(corners.mean(axis=1)[:, 0] > 0, 3)
    # Two islands, each the ball seen from one side, in its own half of the image.
    uv = corners.reshape(-1, 3)[:, 1:] * 0.2 + 0.25 + east[:, None] * 0.5
    full = bake(Geometry.of(ball.vertices, ball.faces).with_corners(uv=np.float32(uv))).fixed
    result = lowered(full, 0.25)
    assert welded(result).is_watertight and len(result.faces) < 0.27 * len(full.faces)
    before, after = (np.hstack([mesh.positions, mesh.points["uv"]]) for mesh in (full, result))
    assert cKDTree(before).query(after)[0].max() == 0
    sides = result.points["uv"][result.triangles, 0] > full.points["uv"][:, 0].mean()
    assert (sides.all(axis=1) | ~sides.any(axis=1)).all()


def test_a_faceted_shape_gets_new_flat_normals():
    ball = trimesh.creation.icosphere(2)
    result = lowered(bake(flat(Geometry.of(ball.vertices, ball.faces))).fixed, 0.3)
    assert len(result.faces) < 100 and welded(result).is_watertight
    assert np.allclose(
        result.points["normal"][result.triangles], welded(result).face_normals[:, None], atol=1e-4
    )


def test_an_open_sheet_keeps_its_outline():
    sheet = trimesh.Trimesh([(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    sheet = sheet.subdivide().subdivide().subdivide().subdivide()
    result = welded(lowered(bake(Geometry.of(sheet.vertices, sheet.faces)).fixed, 0.1))
    assert (
        len(result.faces) < 55 and result.area == pytest.approx(2) and result.face_normals[:, 2].min() > 0.99
    )


def test_tiny_shapes_stay_whole():
    box, square = (
        trimesh.creation.box(),
        Geometry.of([(3, 0, 0), (4, 0, 0), (4, 1, 0), (3, 1, 0)], [(0, 1, 2, 3)]),
    )
    assert welded(lowered(bake(merge([Geometry.of(box.vertices, box.faces), square])).fixed, 0.15)).area == 7


def test_plants_that_overlap_at_the_origin_are_each_decimated_alone():
    ball = trimesh.creation.icosphere(2)
    result = lowered(bake(repeat(Geometry.of(ball.vertices, ball.faces), np.arange(3))).fixed, 0.4)
    owners = result.plants[result.triangles]
    assert (owners == owners[:, :1]).all() and np.bincount(owners[:, 0]) == pytest.approx([128] * 3, abs=4)


def test_a_crowd_of_leaves_thins_and_covers_about_as_much():
    centres = np.random.default_rng(0).uniform(-1, 1, (400, 1, 3))
    corners = centres + 0.1 * np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)])
    full = bake(Geometry.of(corners, np.arange(1600).reshape(-1, 4))).fixed
    result = welded(lowered(full, 0.4))
    assert len(result.faces) / 800 == pytest.approx(0.4, abs=0.06) and 0.7 < result.area / 4 < 1.1
    assert np.abs(result.bounds - welded(full).bounds).max() < 0.05


def test_tiles_at_different_levels_meet_without_cracks():
    build = Build(plants.Project().add("Cube Sphere", tiles=2, resolution=40)._document)
    fine, coarse = build.scene.fixed, build.level(2).fixed
    assert len(coarse.faces) < 0.25 * len(fine.faces)
    near, far = fine.triangles[fine.face_data["tile"] == 0], coarse.triangles[coarse.face_data["tile"] != 0]
    corners = np.concatenate([fine.positions[near], coarse.positions[far]]).reshape(-1, 3)
    assert trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3)).is_watertight


def test_faces_that_share_points_keep_their_own_colours():
    mesh = Geometry.of([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    looks = (Material("red", (1, 0, 0)), Material("blue", (0, 0, 1)))
    scene = bake(Geometry(mesh.points, mesh.faces, face_data={"material": np.int32([0, 1])}, materials=looks))
    pixels = scene.materials[0].texture.pixels[::-1]
    u, v = np.moveaxis(
        (scene.fixed.points["uv"][scene.fixed.triangles] * pixels.shape[1::-1]).astype(int), 2, 0
    )
    assert pixels[v, u, :3].tolist() == [[[255, 0, 0]] * 3, [[0, 0, 255]] * 3]

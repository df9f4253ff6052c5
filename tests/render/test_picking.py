from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_dilation, binary_erosion

import plants
from plants.build import Build
from plants.render.camera import Camera
from plants.render.picking import Picker
from plants.render.pictures import picture
from plants.render.scene_index import SceneIndex
from plants.scene.bake import bake
from tests.render.scenes import block, leaf, planted, red

NORTH, DOWN = np.array([0.0, 1, 0]), np.array([0.0, 0, -1])


def test_rays_hit_exactly_where_the_picture_shows_a_plant():
    scene = planted(block(), [(0, 0, 0), (1, 2, 0), (-2, 1, 0)], scales=[1, 1.5, 0.6])
    camera, picker = Camera((0, 1, 0.5), 8, 40, 30), Picker(SceneIndex(scene))
    seen = red(picture(scene, (96, 72), camera=camera))
    inside, near = binary_erosion(seen)[2::4, 2::4], binary_dilation(seen)[2::4, 2::4]
    hits = [
        [picker.anything(*camera.ray((x + 0.5, y + 0.5), (96, 72))) for x in range(2, 96, 4)]
        for y in range(2, 72, 4)
    ]
    met = np.array([[hit is not None for hit in row] for row in hits])
    assert met[inside].all() and not met[~near].any()
    assert {hit.plant for row in hits for hit in row if hit} == {0, 1, 2}


def test_the_nearest_plant_wins_and_scenery_hides_what_is_behind_it():
    scene, origin = planted(block(), [(0, 0, 0), (0, -3, 0)]), np.array([0, -10, 0.5])
    assert Picker(SceneIndex(scene)).anything(origin, NORTH).plant == 1
    wall = bake(block((-1, -6, 0), (1, -5, 2))).fixed
    hit = Picker(SceneIndex(replace(scene, fixed=wall))).anything(origin, NORTH)
    assert (hit.plant, hit.distance, *hit.normal) == (None, pytest.approx(4), 0, -1, 0)


def test_rays_pass_through_the_hole_in_a_leaf():
    picker = Picker(SceneIndex(planted(leaf(), [(0, 0, 0)])))
    assert picker.anything(np.array([-0.25, -1, 0.5]), NORTH) is None
    assert picker.anything(np.array([0.25, -1, 0.5]), NORTH).plant == 0


def test_the_ground_is_found_through_the_plants():
    hit = Picker(SceneIndex(planted(block(), [(0, 0, 0)]))).ground(np.array([0.1, 0.2, 5]), DOWN)
    assert hit.position == pytest.approx([0.1, 0.2, 0], abs=0.001)


def test_zooming_keeps_the_point_under_the_pointer_and_panning_follows_it():
    camera, point = Camera((1, 2, 3), 5, 70, 35), np.array([[1.5, 2.2, 3.4]])
    before = camera.project(point, (200, 100))[0]
    assert camera.zoomed(3, point[0]).project(point, (200, 100))[0] == pytest.approx(before)
    moved = camera.panned(12, -7, 100).project(np.array([camera.target]), (200, 100))[0]
    assert moved[0] == pytest.approx([112, 43])


def test_a_framed_lawn_is_orbited_about_its_surface():
    lawn = np.array([(x, y, z) for x in (-15, 15) for y in (-15, 15) for z in (0, 0.2)])
    assert -0.05 < Camera().framing(lawn, 1.5).target[2] < 0.25


@pytest.mark.parametrize(("bottom", "floor"), [(-0.02, 0), (-0.5, -0.5), (3, 3)])
def test_the_floor_neither_buries_a_model_nor_lets_it_hover(bottom, floor):
    slab = bake(block((-2, -2, bottom), (2, 2, bottom + 0.6))).fixed
    rooted = planted(block((-0.1, -0.1, -0.9), (0.1, 0.1, 1)), [(0, 0, bottom + 0.6)])
    assert SceneIndex(replace(rooted, fixed=slab)).floor == pytest.approx(floor, abs=0.005)


def test_the_floor_does_not_hide_a_ground_that_dips_below_the_origin():
    ground = bake(block((-2, -2, -0.03), (2, 2, -0.02))).fixed
    rooted = planted(block((-0.1, -0.1, 0), (0.1, 0.1, 1)), [(0, 0, -0.02)])
    assert SceneIndex(replace(rooted, fixed=ground)).floor < -0.02


def test_plants_that_a_seed_sinks_go_into_the_floor():
    scene = Build(plants.load("porcini").set("Seed.sink", 0.05)._document).scene
    assert scene.pools[0].placements["position"][:, 2].max() < -0.003
    assert SceneIndex(scene).floor == pytest.approx(0, abs=0.001)

from dataclasses import replace

import numpy as np
import pytest

import plants
from plants.build import Build
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.render import thread
from plants.render.camera import Camera
from plants.render.card_pictures import CardCamera, Frame
from plants.render.cards import crossed_cards
from plants.render.pictures import picture
from plants.scene.bake import bake
from tests.render.scenes import block, leaf, planted, red


@pytest.fixture(scope="module")
def signpost():
    """A red post with a red arm towards +X and a blue one towards +Y."""
    blue = Material("blue", (0.1, 0.1, 0.8))
    post, arm = block((-0.05, -0.05, 0), (0.05, 0.05, 1)), block((0, -0.05, 0.7), (0.5, 0.05, 0.9))
    return planted(merge([post, arm, block((-0.05, 0.05, 0.3), (0.05, 0.4, 0.5), blue)]), [(0, 0, 0)])


@pytest.mark.parametrize("azimuth", [0, 90, 180, 270])
def test_cards_have_the_plants_silhouette_from_each_side(signpost, azimuth):
    camera = Camera((0, 0, 0.5), 3, azimuth, 0)
    images = [
        picture(scene, (64, 64), ground=False, camera=camera) for scene in (signpost, crossed_cards(signpost))
    ]
    mesh, cards = (
        np.abs(np.asarray(image).astype(int) - image.getpixel((0, 0))).max(axis=2) > 30 for image in images
    )
    assert (mesh & cards).sum() > 0.7 * (mesh | cards).sum()
    assert red(images[1])[46, 32]


def test_cards_keep_the_places_and_the_wind_in_one_more_material():
    scene = Build(plants.load("porcini").set("Seed.count", 24).set("Seed.radius", 2)._document).scene
    cards = crossed_cards(scene)
    (before,), (after,) = scene.pools, cards.pools
    assert after.placements is before.placements
    assert cards.materials[:-1] == scene.materials and cards.materials[-1].cutout
    assert set(np.bincount(after.prototypes.plants, minlength=24)) == {24}
    mesh = after.prototypes
    assert mesh.points["wind"][mesh.positions[:, 2] <= 0].max() == 0
    assert mesh.points["wind"].max() == before.prototypes.points["wind"].max()
    assert np.linalg.norm(mesh.points["normal"], axis=1) == pytest.approx(1)
    assert np.array_equal(
        crossed_cards(scene).materials[-1].texture.pixels, cards.materials[-1].texture.pixels
    )


def test_a_flat_plant_also_shows_from_above():
    cards = crossed_cards(planted(block((-0.5, -0.5, 0), (0.5, 0.5, 0.05)), [(0, 0, 0)]))
    assert red(picture(cards, (32, 32), azimuth=0, elevation=89)).mean() > 0.6


def test_cards_glow_where_their_plant_does():
    lamp = Material("lamp", emission=(0, 1, 0), emission_strength=2)
    cards = crossed_cards(planted(merge([block(), block((-0.5, -0.5, 1), (0.5, 0.5, 2), lamp)]), [(0, 0, 0)]))
    material, uv = cards.materials[-1], cards.pools[0].prototypes.points["uv"]
    low, high = (uv[0] + (uv[2] - uv[0]) * (0.5, share) for share in (0.25, 0.75))
    assert material.emission_strength == 2
    assert material.maps.emission.texels(np.array([low, high]))[:, :3] == pytest.approx(
        np.array([(0, 0, 0), (0, 255, 0)]), abs=4
    )


def test_no_two_faces_of_cards_coincide(signpost):
    mesh = crossed_cards(signpost).pools[0].prototypes
    assert len(np.unique(mesh.positions.round(4), axis=0)) == len(mesh)


def test_a_scene_without_plants_stays_as_it_is():
    scene = bake(block())
    assert crossed_cards(scene) is scene


@pytest.mark.parametrize("first", [0, 1])
def test_where_two_materials_are_equally_near_the_first_shows(first):
    """Left to Panda3D, it goes by where they lie in memory, and each export rewrites its impostors."""
    scene = planted(merge([leaf(), leaf().with_material(Material("blue", (0.1, 0.1, 0.8)))]), [(0, 0, 0)])
    mesh = scene.pools[0].prototypes
    if first:
        mesh = mesh.with_faces(material=1 - mesh.face_materials)
        scene = replace(scene, materials=scene.materials[::-1])
    frame = Frame(np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)]), np.array([0, 0, 0.5]), np.full(3, 0.5))
    camera = CardCamera(scene)
    camera.aim(mesh)
    colour = thread.submit(lambda: camera.picture(frame, 16)).result().colour[8, 12]
    assert len(scene.materials) == 2 and (colour[0] > colour[2]) == scene.materials[0].cutout

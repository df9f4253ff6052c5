"""Clump: small plants baked to a few cards."""

from functools import cache

import numpy as np
import pytest

import plants
from plants.base.detail import HERO
from plants.build import Build
from plants.editing.tree_edits import add_node, homes
from plants.geometry import normals
from plants.geometry.pools import triangles_each
from plants.geometry.resampling import resize_pixels
from plants.geometry.schema import NO_COLLIDER
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope

FORMS = ["grass-clump", "bracken", "litter-clump"]


@cache
def small(name):
    return plants.load(name).set("Seed.count", 4).set("Clump.pixels", 96).set("Clump.variants", 2)


def clumps(project, detail=0, ids=(1, 2, 3), **columns):
    scope = Scope.of(np.array(ids), detail, **columns)
    return Evaluator(project._document).result("Clump", scope).geometry


def mean_colour(material):
    pixels = material.texture.pixels
    return pixels[pixels[..., 3] > 127, :3].mean(axis=0)


def test_adding_a_clump_wraps_a_plant_and_lightens_it():
    document = plants.load("daisy").set("Seed.count", 3)._document
    build = Build(add_node(document, "Clump", homes(document)["Distort"]))
    assert build.document.node("Seed").children == ("Clump",) and not build.notes
    assert triangles_each(build.scene.pools[0].prototypes, 3).tolist() == [32] * 3


@pytest.mark.parametrize("name", FORMS)
def test_each_clump_is_arranged_in_its_own_way_whatever_others_are_built(name):
    three, one = clumps(small(name)), clumps(small(name), ids=(2,))
    np.testing.assert_array_equal(three.positions[three.plants == 1], one.positions)
    assert np.abs(three.positions[three.plants == 0] - one.positions).max() > 0.1
    assert three.materials == one.materials


@pytest.mark.parametrize("name", FORMS)
def test_cards_show_from_both_sides_and_are_lit_from_above(name):
    mesh = clumps(small(name))
    areas = normals.face_vectors(mesh)
    assert np.abs(areas.sum(axis=0)).max() < 2e-3 * np.abs(areas).sum()
    assert mesh.points["normal"][:, 2].min() > 0.6
    assert not any(material.state.two_sided for material in mesh.materials)
    assert (mesh.face_data["_collision"] == NO_COLLIDER).all()


@pytest.mark.parametrize("name", FORMS)
def test_an_outline_cuts_nothing_off_its_picture(name):
    mesh = clumps(small(name).set("Clump.cards", 1), ids=(1,))
    alpha = mesh.materials[mesh.face_materials[0]].texture.pixels[..., 3]
    rows, columns = np.nonzero(alpha > 127)
    shown = np.column_stack([(columns + 0.5) / alpha.shape[1], 1 - (rows + 0.5) / alpha.shape[0]])
    corners = mesh.points["uv"][mesh.triangles]
    edges, towards = np.roll(corners, -1, axis=1) - corners, shown[:, None, None] - corners
    sides = edges[..., 0] * towards[..., 1] - edges[..., 1] * towards[..., 0]
    assert (sides > -1e-6).all(axis=2).any(axis=1).all()


def test_grass_is_rooted_dark_and_still_at_the_ground_and_litter_lies_just_above_it():
    grass, litter = clumps(small("grass-clump")), clumps(small("litter-clump"))
    feet = grass.positions[:, 2] < 0
    assert feet.mean() == 0.5
    assert grass.points["wind"][feet].max() < 0.05 < 0.5 < grass.points["wind"][~feet].min()
    assert grass.points["_flutter"][~feet].min() > 0
    assert grass.points["colour"][feet].mean() < 0.7 * grass.points["colour"][~feet].mean()
    assert 0 < litter.positions[:, 2].min() < litter.positions[:, 2].max() < 0.08
    assert not litter.points["wind"].any()


@pytest.mark.parametrize("name", FORMS)
def test_lower_levels_keep_fewer_cards_of_the_same_pictures(name):
    levels = [clumps(small(name), detail) for detail in range(3)]
    counts = [mesh.triangle_count for mesh in levels]
    assert counts[1] <= 0.5 * counts[0] and 0 < counts[2] <= 0.25 * counts[0]
    assert levels[0].materials == levels[2].materials
    assert Build(small(name)._document).level(2).triangle_count == counts[2] // 3 * 4


def test_the_last_level_of_grass_is_edge_on_from_no_side():
    turns = np.radians(np.arange(0, 180, 10))
    fronts = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    mesh = clumps(small("tall-grass"), 2, ids=range(30))
    shown = np.zeros((30, len(turns)))
    np.add.at(shown, mesh.plants[mesh.faces.firsts], np.abs(normals.face_vectors(mesh) @ fronts.T))
    assert (shown.min(axis=1) > 0.35 * shown.max(axis=1)).all()


@pytest.mark.parametrize("name", FORMS)
def test_hero_detail_has_real_plants_where_the_cards_were(name):
    cards, real = (clumps(small(name), detail, ids=(1,)) for detail in (0, HERO))
    assert real.triangle_count > 10 * cards.triangle_count
    size = np.ptp(cards.positions, axis=0).max()
    for extreme in (np.min, np.max):
        np.testing.assert_allclose(extreme(real.positions, 0), extreme(cards.positions, 0), atol=0.25 * size)


def test_thin_blades_keep_their_cover_in_the_mips():
    for material in clumps(plants.load("tall-grass")).materials:
        pixels = material.texture.pixels
        far = resize_pixels(pixels, len(pixels) // 16, pixels.shape[1] // 16)
        assert 0.9 < np.mean(far[..., 3] > 127) / np.mean(pixels[..., 3] > 127) < 1.5


def test_the_season_changes_the_pictures_from_a_control_or_from_the_site():
    grass = small("grass-clump")
    summer, autumn = (mean_colour(clumps(grass.set("Controls.season", s)).materials[0]) for s in (0.5, 1))
    assert summer[1] > summer[0] and autumn[0] > autumn[1]
    mixed = clumps(grass.set("Grass.season", "@season"), season=np.array([0.5, 1, 0.5]))
    late = mixed.face_materials[mixed.plants[mixed.faces.firsts] == 1].min()
    np.testing.assert_allclose([mean_colour(mixed.materials[n]) for n in (0, late)], [summer, autumn])


def test_weights_choose_what_the_pictures_show():
    def has_petals(weights):
        mesh = clumps(small("flower-clump").set("Clump.weights", weights))
        return any((m.texture.pixels.min(axis=2) > 200).any() for m in mesh.materials)

    assert has_petals("0, 1, 0") and not has_petals("1, 0, 0")


@pytest.mark.parametrize("detail", [0, 2, HERO])
def test_with_nothing_to_show_it_is_empty(detail):
    assert clumps(plants.Project().add("Clump"), detail).is_empty
    assert clumps(small("grass-clump").set("Grass.chance", 0), detail).is_empty

import numpy as np
import pytest

import plants
from plants.editing import level_edits
from plants.geometry.colour import to_linear
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.levels import dressing_picture
from plants.levels.dressing_weights import weights_at
from plants.texturing import ground_tiles
from tests.levels.making import evaluated, hilly, level, with_curve

TURF, DIRT, LITTER, ROCK = range(4)
_PLACES = np.random.default_rng(0).uniform(-29, 29, (3000, 2))


def weights(project, plan=_PLACES):
    return weights_at(level_edits.landscape(project._document, "Level"), plan)


def seen(project, eye, cache=None):
    return Evaluator(level_edits.seen_from(project._document, eye), cache).evaluate().geometry


def colours(ground):
    """The middle of each triangle, and its linear colour there, as any renderer would work it out."""
    middles, uv, tint = (
        ground.points[name][ground.triangles].mean(axis=1) for name in ("position", "uv", "colour")
    )
    for number, material in enumerate(ground.materials):
        own = ground.face_materials == number
        tint[own] *= to_linear(material.texture.texels(uv[own])[:, :3] / 255)
    return middles, tint


def with_cliff(project):
    """Level in the west, and rising at 60° east of x = 10."""
    heights = np.tile(np.maximum(np.linspace(-30, 30, 61) - 10, 0) / 20, (61, 1))
    return project.with_ground(heights, 60, 20 * 3**0.5)


def red_cover(**settings):
    project = level({"density": 8, "min_separation": 0.2, **settings}).set("A box.size", 0.5)
    project = plants.Project(edits.disconnect(project._document, "A box", "A"))
    return project.add("Material", colour="#ff0000").connect("A box", "Material").connect("Material", "A")


def test_dirt_lies_on_a_path_whose_edge_is_ragged():
    project = with_curve(level(path_width=2), "paths", [(5, -40, 0), (5, 40, 0)])
    found, away = weights(project), np.abs(_PLACES[:, 0] - 5)
    assert found.min() >= 0 and np.allclose(found.sum(axis=0), 1, atol=1e-5)
    assert found[DIRT, away < 0.4].min() > 0.95 and found[TURF, away > 2].min() == 1
    edge = weights(project, np.column_stack([np.full(200, 6.15), np.linspace(-20, 20, 200)]))[DIRT]
    assert edge.min() < 0.2 and edge.max() > 0.8


def test_litter_lies_under_a_canopy():
    found = weights(level({"coverage": 0, "canopy": 6}).place_plant("A", (10, -8, 0)))[LITTER]
    away = np.linalg.norm(_PLACES - (10, -8), axis=1)
    assert found[away < 2.5].mean() > 0.8 and not found[away > 10].any()


def test_rock_shows_on_what_is_steeper_than_its_slope():
    project, x = with_cliff(level()), _PLACES[:, 0]
    found = weights(project)[ROCK]
    assert found[x > 12].min() == 1 and not found[x < 8].any()
    assert not weights(project.set("Level.rock_slope", 75))[ROCK].any()
    assert not weights(level(rock_slope=2))[ROCK].any()


def test_rock_is_not_smeared_down_a_cliff():
    ground = evaluated(with_cliff(level())).geometry
    corners, uv = ground.positions[ground.triangles], ground.points["uv"][ground.triangles]
    cliff = corners[..., 0].min(axis=1) > 13
    assert {ground.materials[number].name for number in ground.face_materials[cliff]} == {"rock"}
    metres, tiles = (
        np.linalg.norm(each[cliff] - each[cliff][:, [1, 2, 0]], axis=2) for each in (corners, uv)
    )
    stretch = np.median(metres / tiles, axis=0)
    assert stretch.max() < 1.35 * stretch.min()


def test_a_level_with_no_ground_shows_level_ground_and_exports_it_only_if_asked():
    ground = evaluated(level(centre=(100, 0, 7))).geometry
    assert np.allclose(
        [ground.positions.min(axis=0), ground.positions.max(axis=0)], [(70, -30, 7), (130, 30, 7)]
    )
    assert (
        not plants.generate(level(size=8)).triangles
        and plants.generate(level(size=8, export_ground=True)).triangles
    )


def test_the_ground_takes_the_colour_of_its_cover_near_and_far():
    project = red_cover(draw_distance=10, density="8 * (@y > 0)")
    middles, found = colours(seen(project, (0, 0, 6)))
    away, north = np.linalg.norm(middles, axis=1), middles[:, 1]
    near, far = (found[(north > 2) & rows].mean(axis=0) for rows in (away < 10, away > 32))
    assert near[0] > 10 * near[1] and np.allclose(near, far, atol=0.12)
    red, green, _ = found[north < -2].mean(axis=0)
    assert green > red
    # A walker sees only the cover's sunlit tips.
    middles, found = colours(seen(project, (0, 0, 1.7)))
    assert found[middles[:, 1] > 20, 0].mean() > 1.4 * far[0]


def test_trees_colour_the_ground_only_where_they_are_too_far_to_draw():
    project = red_cover(density=0.2, min_separation=1, canopy=1, draw_distance=25).set("A box.size", 4)
    middles, found = colours(seen(project, (-25, 0, 1.7)))
    near, far = (found[rows].mean(axis=0) for rows in (middles[:, 0] < -15, middles[:, 0] > 5))
    assert far[1] < 0.2 * far[0] and near[1] > 0.5 * near[0]


def test_plants_stand_on_a_light_mesh_of_a_vast_heightmap():
    line = np.linspace(0, 1000, 4097, dtype=np.float32)
    heights = 0.5 + 0.4 * np.sin(line / 90)[:, None] + 0.005 * np.sin(line / 1.3)
    project = level({"density": 1, "draw_distance": 12}, size=1000).with_ground(heights, 1000, 60)
    under = level_edits.landscape(project._document, "Level").ground.drop(np.array([[203.0, -111]]))[0][0]
    ground = seen(project, (203, -111, under + 1.7))
    corners = ground.positions[ground.triangles].astype(float)
    assert len(corners) < 120_000
    corners = corners[np.linalg.norm(corners[:, 0, :2] - (203, -111), axis=1) < 15]
    inverses = np.linalg.inv(np.dstack([corners[..., :2], np.ones(corners.shape[:2])]))
    for x, y, z in ground.pools[0].placements["position"][::8]:
        shares = np.array([x, y, 1]) @ inverses
        inside = shares.min(axis=1).argmax()
        assert abs(shares[inside] @ corners[inside, :, 2] - z) < 0.02


@pytest.mark.parametrize("outline", ["square", "round"])
def test_the_mesh_round_an_eye_has_no_cracks(outline):
    ground = seen(hilly(level(), size=60, height=4, resolution=21, outline=outline), (3, 4, 2))
    places, number = np.unique(ground.positions, axis=0, return_inverse=True)
    triangles = number.reshape(-1)[ground.triangles]
    edges = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=2).reshape(-1, 2))
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    rim = places[edges[uses == 1], :2]
    assert len(triangles) > 5000 and uses.max() == 2
    assert np.linalg.norm(rim, np.inf if outline == "square" else 2, axis=2).min() > 29.8


def test_the_grounds_of_areas_add_up_and_match():
    project = hilly(level({"density": 0.02, "canopy": 5}, export_ground=True), size=60, resolution=31)
    whole = colours(evaluated(project, (-30, -30, 30, 30)).geometry)
    parts = [colours(evaluated(project, area).geometry) for area in ((-30, -30, 3.3, 30), (3.3, -30, 30, 30))]
    parts = [np.concatenate(each) for each in zip(*parts, strict=True)]
    one, other = (np.lexsort(middles.T) for middles in (whole[0], parts[0]))
    assert np.array_equal(whole[0][one], parts[0][other])
    assert np.quantile(np.abs(whole[1][one] - parts[1][other]), 0.99) < 0.01


@pytest.mark.parametrize(
    "edit",
    [
        lambda p: p.paint("B", [(70, 70, 0)], 5, 0),
        lambda p: p.paint("A", [(40, 70, 0)], 6, 4),
        lambda p: p.place_plant("A", (33, 70, 0)),
        lambda p: with_curve(p, "paths", [(60, 60, 0), (70, 75, 0)]),
    ],
)
def test_an_edit_repaints_only_what_is_near_it_and_leaves_nothing_stale(edit, monkeypatch):
    trees, cover = {"density": 0.01, "min_separation": 3, "canopy": 5}, {"density": 1, "likes_shade": -1}
    project, cache, painted = level(trees, cover | {"draw_distance": 1}, size=160), Cache(), []
    before, fresh = (
        seen(each, (0, 0, 2), own).materials[0].texture
        for each, own in ((project, cache), (edit(project), None))
    )
    paint = dressing_picture._painted
    monkeypatch.setattr(dressing_picture, "_painted", lambda *given: painted.append(1) or paint(*given))
    after = seen(edit(project), (0, 0, 2), cache).materials[0].texture
    assert np.array_equal(after.pixels, fresh.pixels) and not np.array_equal(after.pixels, before.pixels)
    assert after.key != before.key and len(painted) <= 4


def test_a_textured_model_keeps_its_material_unless_told_otherwise():
    project = level(size=8).add("Box", "Slab", size=8).add("Material", paint="checks")
    project = project.connect("Slab", "Material").connect("Material", "Level", "ground")

    def is_dressed(project):
        return evaluated(project).geometry.materials[0].texture.sampler.wrap_u == "clamp"

    assert not is_dressed(project) and is_dressed(project.set("Level.ground_material", "dressed"))
    terrain = hilly(level(size=8, export_ground=True), size=8, resolution=5, height=1)
    assert is_dressed(terrain) and not is_dressed(terrain.set("Level.ground_material", "own"))


@pytest.mark.parametrize("surface", ground_tiles.SURFACES)
def test_a_surface_tiles_with_no_seam_in_its_own_colour(surface):
    pixels = ground_tiles.material(surface, "#806040").texture.pixels[..., :3] / 255
    assert np.allclose(
        to_linear(pixels).mean(axis=(0, 1)), to_linear([128 / 255, 96 / 255, 64 / 255]), rtol=0.02
    )
    for image in (pixels, pixels.swapaxes(0, 1)):
        steps = np.abs(np.diff(image, axis=0)).mean(axis=(1, 2))
        assert 0 < np.abs(image[0] - image[-1]).mean() < 1.1 * steps.max()

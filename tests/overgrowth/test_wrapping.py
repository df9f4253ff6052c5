"""What Ivy and Moss both promise about their host, their levels and the wind."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import plants
from plants.base.detail import HERO
from plants.build import Build
from plants.editing import tree_edits
from plants.export.colliders import colliders
from plants.geometry import hashing
from plants.geometry.combine import PlantIndex
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.graph.values import Supplied
from plants.scene.bake import bake
from tests.modelling.measures import build, n, project_of, result
from tests.modelling.test_every_node import DEGENERATE
from tests.overgrowth.hosts import WALL, block, grown, growth_of

pytestmark = pytest.mark.parametrize("kind", ["Ivy", "Moss"])
STONE = n("Cube Sphere", radius="0.15..0.3", resolution=2)


def test_the_host_comes_through_unchanged_unless_it_is_left_out(kind):
    host, both, alone = build(WALL), build(n(kind, WALL)), build(n(kind, WALL, keep_host=False))
    assert np.array_equal(both.positions[: len(host)], host.positions)
    assert np.array_equal(both.positions[len(host) :], alone.positions) and len(alone)


def test_a_plant_in_a_batch_is_the_plant_that_is_built_alone(kind):
    document = project_of(n(kind, STONE, age="0.4..0.9"))._document
    scope = Scope.of(hashing.hashed(np.arange(3)))
    batch = PlantIndex(Evaluator(document).result(document.output, scope).geometry, 3)
    for plant in range(3):
        alone = Evaluator(document).result(document.output, scope.only(plant)).geometry
        assert alone.triangle_count > 200
        assert_allclose(batch.copies(np.array([plant])).positions, alone.positions, atol=1e-5)


def test_a_patch_stays_instanced_unless_it_is_grown_over_as_one(kind):
    patch = n("Seed", STONE, count=6, variants=2, radius=2)
    each, whole = build(n(kind, patch)), build(n(kind, patch, across_plants=True))
    assert not len(each) and set(growth_of(each.pools[0].prototypes).plants) == {0, 1}
    assert np.ptp(growth_of(whole).positions, axis=0).max() > 1.5 and not len(whole.pools[0].prototypes)


def test_the_editor_puts_it_round_the_plant_whichever_part_is_selected(kind):
    document = plants.load("fly-agaric")._document
    added = tree_edits.add_node(document, kind, tree_edits.homes(document)["Gills"])
    assert added.node(kind).children == ("Stem",) and kind in added.node("Distort").children


def test_it_says_why_nothing_grew(kind):
    assert "no faces to grow on" in result(n(kind)).notes[0].text
    assert "Lower smallest" in result(n(kind, n("Box", size=0.05))).notes[0].text


def test_degenerate_and_far_hosts_give_a_sound_result(kind):
    far = n("Transform", WALL, translate=(5e5, 4e6, 300))
    doubled = n("Merge", WALL, n("Flip", WALL), n("Grid"), n("Transform", n("Grid"), rotate=(90, 0, 0)))
    for host in (*DEGENERATE["mesh"], far, doubled):
        mesh = bake(build(n(kind, host, age=0.3))).fixed
        assert all(np.isfinite(column).all() for column in mesh.points.values())
    assert np.abs(grown(kind, far).positions - (5e5, 4e6, 300)).max() < 2


def test_it_does_not_grow_on_foliage(kind):
    card = n("Transform", n("Grid", width=0.5, depth=0.5, columns=1, rows=1), translate=(0.3, 0, 1.05))
    cards = n("Material", n("Copy and Transform", card, count=6, translate=(0.4, 0, 0)), cutout=True)
    points = grown(kind, n("Merge", block((0.3, 0.3, 1)), cards), age=1).positions
    assert points[points[:, 2] > 0.5, 0].max() < 0.45


def test_it_sways_as_its_host_does_where_it_holds_on(kind):
    post = build(block((0.3, 0.3, 1.5)))
    share = post.positions[:, 2] / np.float32(1.5)
    post = post.with_points(wind=share, _sway=np.column_stack([share, -share]))
    host = n("Import Model", file=Supplied(post))
    mesh = grown(kind, host, **{"hang": 0, "leafiness": 0} if kind == "Ivy" else {})
    wind = mesh.points["wind"]
    assert wind.max() > 0.8 and np.abs(wind - mesh.positions[:, 2].clip(0, 1.5) / 1.5).max() < 0.11
    assert_allclose(mesh.points["_sway"], np.column_stack([wind, -wind]), atol=1e-5)


def test_each_level_is_lighter_and_has_the_same_materials_and_outline(kind):
    built = Build(project_of(n(kind, WALL, keep_host=False))._document, finest=HERO)
    hero, full, *lower = (built.level(level) for level in (HERO, 0, 1, 2))
    assert hero.triangle_count > 2 * full.triangle_count
    for level, (scene, most) in enumerate(zip(lower, (0.5, 0.22), strict=True), 1):
        own = built.evaluator.evaluate(detail=level).geometry
        assert scene.triangle_count == own.triangle_count <= most * full.triangle_count
        assert scene.materials == full.materials
        assert_allclose(
            np.ptp(scene.fixed.positions, axis=0), np.ptp(full.fixed.positions, axis=0), atol=0.35
        )


def test_the_collider_is_the_host_s_alone(kind):
    def collider(tree):
        built = Build(project_of(tree)._document)
        found = colliders(built.scene, 0.1, built.collision_meshes())
        mesh = found.pools[0].prototypes if found.pools else found.fixed
        return np.unique(mesh.positions, axis=0)

    assert np.array_equal(collider(n(kind, WALL)), collider(WALL))
    assert np.array_equal(collider(n("Seed", n(kind, WALL), count=1)), collider(n("Seed", WALL, count=1)))


def test_a_runaway_size_is_refused_on_the_node(kind):
    with pytest.raises(plants.SporelingError, match=f"^{kind} 0: .*over the limit"):
        plants.generate(project_of(n(kind, WALL)).with_triangle_limit(300))

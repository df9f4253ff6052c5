"""Foliage, and what else grows on a Branch."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from plants.base.detail import HERO
from tests.modelling.measures import n, project_of, result
from tests.trees.growing import built, grown, is_card, meshed, template, winding_numbers

WART = "crumb"
LEAF = n("Part", kit="tree", part="leaf", outline="oak", scale=8)


def is_bark(mesh):
    return np.array([material.name == "bark" for material in mesh.materials])[mesh.face_materials]


def cover_and_colour(project):
    pixels = np.concatenate([m.texture.pixels.reshape(-1, 4) for m in meshed(project).materials if m.cutout])
    return grown(project, 1).sprays[0].table["area"].sum(), pixels[pixels[:, 3] > 127, :3].mean(axis=0)


def test_the_seasons_are_blossom_green_autumn_and_bare():
    spring, summer, autumn, winter = (
        cover_and_colour(template("cherry").set("Controls.season", season)) for season in (0.1, 0.5, 0.75, 1)
    )
    assert spring[1].min() > 140
    assert summer[1][1] > 1.2 * summer[1][[0, 2]].max()
    assert autumn[1][0] > 1.3 * autumn[1][1]
    assert 0 < winter[0] < 0.4 * summer[0]


def test_dieback_bares_whole_branches():
    sprays = grown(template("oak").set("Controls.health", 0.5)).sprays[0].table
    dead = np.bincount(sprays["parent"], sprays["health"] == 0) / np.bincount(sprays["parent"]).clip(1)
    assert set(dead.tolist()) == {0, 1}
    assert 0.2 < (sprays["health"] == 0).mean() < 0.7
    assert (grown(template("oak")).sprays[0].table["health"] == 1).all()


def test_a_crown_has_outward_normals_on_both_sides_and_is_darker_within():
    mesh = meshed(template("oak"))
    rows = np.unique(mesh.triangles[is_card(mesh)])
    out = mesh.positions[rows] - mesh.positions[rows].mean(axis=0)
    distance = np.linalg.norm(out, axis=1)
    assert np.mean((out * mesh.points["normal"][rows]).sum(axis=1) > 0) > 0.93
    assert not any(material.state.two_sided for material in mesh.materials)
    plain = meshed(template("oak").set("Trunk.occlusion", 0))
    shade = mesh.points["colour"][rows].mean(axis=1) / plain.points["colour"][rows].mean(axis=1)
    inner, top = distance < np.quantile(distance, 0.15), out[:, 2] > np.quantile(out[:, 2], 0.85)
    assert shade[inner].mean() < 0.75 * shade[top].mean()


def test_hero_detail_hangs_real_leaves_where_the_cards_were():
    project = template("cherry").set("Controls.age", 0.1).set("Controls.season", 0.5)
    usual, hero = meshed(project), meshed(project, detail=HERO)
    assert hero.triangle_count > 10 * usual.triangle_count
    assert not any(material.name == "twig" for material in hero.materials)
    leaves = hero.positions[hero.triangles[is_card(hero)]]
    assert np.linalg.norm(leaves[:, 0] - leaves[:, 1], axis=1).max() < 0.25
    sprays = grown(project, 1).sprays[0].table
    assert KDTree(sprays["middle"]).query(leaves[:, 0])[0].max() < sprays["length"].max()


@pytest.mark.parametrize("place", ["side", "socket", "upper", "under"])
def test_an_ordinary_part_grows_on_a_branch(place):
    fruit = n(
        "Part", named="Fruit", part="wart", on=place, count=3, shapes=[WART], start=0.2, end=0.6, flex=1
    )
    project = project_of(n("Branch", n("Branch", fruit, count=4, pruning=0), named="Trunk", smoothness=3))
    mesh, limbs = meshed(project), next(iter(grown(project, 1).trunks.levels.values())).stems
    is_fruit = ~is_bark(mesh)
    rows = np.unique(mesh.faces.take(is_fruit)[0].indices)
    each = mesh.positions[rows].reshape(12, -1, 3).mean(axis=1)
    apart = [
        np.linalg.norm(limbs.at(row, limbs.nearest(row, each), "centre")[0] - each, axis=1)
        for row in np.arange(4).repeat(12).reshape(4, 12)
    ]
    held = np.argmin(apart, axis=0)
    assert np.bincount(held).tolist() == [3] * 4
    shares = limbs.nearest(held, each)
    centre, radius, sway = limbs.at(held, shares, "centre", "radius", "sway")
    assert (np.linalg.norm(each - centre, axis=1) < radius + 0.01).all()
    assert np.allclose(mesh.points["_sway"][rows].reshape(12, -1, 2)[:, 0], sway, atol=2e-3)
    assert np.abs(sway).max() > 0.01
    assert 0 < mesh.points["_flutter"][rows].max() < 0.02
    if place == "socket":
        assert shares.min() > 0.98
    elif place != "side":
        assert ((each - centre)[:, 2] > 0).mean() == (place == "upper")


def test_a_ring_goes_round_a_trunk():
    ring = n("Part", part="ring", on="side", start=0.4)
    mesh = meshed(project_of(n("Branch", ring, named="Trunk", lean=20)))
    wood = mesh.positions[mesh.faces.take(is_bark(mesh))[0].indices].reshape(-1, 3, 3)
    points = mesh.positions[np.unique(mesh.faces.take(~is_bark(mesh))[0].indices)]
    assert winding_numbers(points.mean(axis=0)[None], wood)[0] > 0.9
    assert (winding_numbers(points, wood) < 0.1).mean() > 0.5


@pytest.mark.parametrize("between", ["Transform", "Merge"])
def test_a_node_between_two_branches_keeps_them_together(between):
    def tree(wrap):
        foliage = n("Foliage", {**LEAF, "name": "Leaf"}, named="Foliage", pixels=32)
        limbs = n("Branch", wrap(n("Branch", wrap(foliage), named="Twigs")), named="Limbs")
        return meshed(project_of(n("Branch", wrap(limbs), named="Trunk")), 2)

    plain, wrapped = tree(lambda node: node), tree(lambda node: n(between, node))
    assert np.array_equal(plain.positions, wrapped.positions)
    assert np.array_equal(plain.plants, wrapped.plants)


def test_branches_go_to_any_depth():
    tree = n("Branch", count=2, pruning=0, segments=2, length=0.7, profile="even")
    for _ in range(6):
        tree = n("Branch", tree, count=2, pruning=0, segments=2, length=0.7, profile="even")
    levels = list(grown(project_of(n("Branch", tree, named="Trunk", clearance=0, age=0.7)), 1).trunks.walk())
    assert len(levels) == 8
    assert len(levels[-1].stems) > 60


def test_a_branch_on_a_part_is_a_tree_on_its_tip():
    stem = result(n("Part", shapes=["tapered"], scale=10)).geometry
    both = result(
        n("Part", n("Branch", height=1, age=0.7), shapes=["tapered"], scale=10, named="Part 0")
    ).geometry
    assert both.positions[:, 2].max() > stem.positions[:, 2].max() + 0.9


def test_foliage_with_no_twig_or_no_branch_says_so():
    assert "no twig" in result(n("Branch", n("Foliage"))).notes[0].text
    alone = result(n("Foliage", LEAF))
    assert "only on a Branch" in alone.notes[0].text
    assert len(alone.geometry)


@pytest.mark.parametrize("path", ["Limbs.count", "Branches.count", "Foliage.count", "Twig.chance"])
def test_a_level_with_nothing_on_it_leaves_the_rest(path):
    build = built(template("oak").set(path, 0))
    assert [len(build.level(level).materials) for level in range(3)] == [1, 1, 1]
    assert build.level(2).triangle_count > 20

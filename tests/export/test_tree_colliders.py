"""A tree's collider is its trunk, in every format."""

import numpy as np
import pytest
import trimesh

import plants
from plants.readers.model import read_model
from tests.export.read_back import drawn

_TRUNK = 60  # triangles


def tree(*above, **settings):
    """With limbs that bear mushrooms, under a node of each of those kinds."""
    project = plants.Project().add("Branch", "Trunk", **{"height": 10, "girth": 0.03, **settings})
    project = project.add("Branch", "Limbs", count=6).connect("Limbs", "Trunk")
    project = project.add("Part", "Fruit", part="cap", on="side", count=2, scale=4).connect("Fruit", "Limbs")
    for below, kind in zip(("Trunk", *above), above, strict=False):
        project = project.add(kind).connect(below, kind)
    return project


def exported(project, folder):
    plants.generate(project).export(folder / "a.obj", colliders=True, maps="colour")
    drawn, solid = folder / "a.obj", folder / "a_colliders.obj"
    return trimesh.load_mesh(drawn, skip_materials=True), trimesh.load_mesh(solid) if solid.exists() else None


def outline(mesh, height):
    """The corners of the box round a level cut."""
    points = trimesh.intersections.mesh_plane(mesh, (0, 1, 0), (0, height, 0)).reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        (".glb", {"preset": "godot"}),
        (".glb", {"preset": "godot", "layout": "merged", "lods": 2}),
        (".glb", {"preset": "blender"}),
        (".obj", {}),
        (".bam", {"preset": "panda3d"}),
        (".egg", {"layout": "instanced"}),
    ],
)
def test_every_format_holds_one_trunk_for_each_tree(tmp_path, suffix, options):
    grove = tree("Distort", "Seed").set("Seed.count", 3).set("Seed.radius", 30).set("Seed.variants", 2)
    plants.generate(grove).export(tmp_path / f"a{suffix}", colliders=True, maps="colour", **options)
    if (apart := tmp_path / f"a_colliders{suffix}").exists():
        corners = drawn(apart).positions
    else:
        mesh = read_model(tmp_path / f"a{suffix}").collider()
        corners = mesh.positions[mesh.triangles]
    solid = trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners))
    assert len(solid.faces) == 3 * _TRUNK
    assert 3 * 0.3 < solid.volume < 3 * 4


def test_it_bends_with_the_trunk(tmp_path):
    wood, solid = exported(tree("Distort", clearance=0.5).set("Distort.bend", 50), tmp_path)
    assert len(solid.faces) == _TRUNK and solid.is_volume
    assert np.abs(outline(solid, 2.5) - outline(wood, 2.5)).max() < 0.12
    assert np.abs(outline(solid, 3.5) - outline(solid, 0.1))[:, [0, 2]].max() > 0.3


@pytest.mark.parametrize("above", [("Ivy", "Moss"), ("Moss", "Seed"), ("Seed", "Ivy")])
def test_ivy_and_moss_add_nothing_to_it(tmp_path, above):
    project = tree(*above)
    wood, solid = exported(project.set("Seed.count", 1) if "Seed" in above else project, tmp_path)
    assert len(wood.faces) > plants.generate(tree()).triangles + 200
    assert len(solid.faces) == _TRUNK and solid.is_volume


def test_unreal_gets_each_stem_in_convex_pieces(tmp_path):
    stems = tree("Distort", trunks=3).set("Distort.bend", 40)
    plants.generate(stems).export(tmp_path / "u.glb", preset="unreal", colliders=True, maps="colour")
    meshes = trimesh.load_scene(tmp_path / "u.glb").geometry
    hulls = [mesh.convex_hull.volume for name, mesh in meshes.items() if name.startswith("UCX_")]
    assert len(hulls) >= 3 and sum(hulls) == pytest.approx(exported(stems, tmp_path)[1].volume, rel=0.15)


def test_godot_is_not_told_that_two_stems_are_convex(tmp_path):
    grove = tree("Seed", trunks=2).set("Seed.count", 1)
    plants.generate(grove).export(tmp_path / "a.glb", preset="godot", colliders=True, maps="colour")
    data = (tmp_path / "a.glb").read_bytes()
    assert b"-colonly" in data and b"-convcolonly" not in data


def test_a_tree_can_have_none_or_a_hull_round_its_crown(tmp_path):
    wood, solid = exported(tree(collider="hull"), tmp_path / "hull")
    assert solid.is_convex and solid.volume > 0.5 * wood.convex_hull.volume
    assert exported(tree(collider="none"), tmp_path / "none")[1] is None


def test_what_grows_on_a_tree_has_its_own_say(tmp_path):
    assert exported(tree().set("Limbs.collider", "hull"), tmp_path)[1].body_count > 1
    wood, solid = exported(tree(collider="hull").set("Limbs.collider", "none"), tmp_path)
    assert solid.volume < 0.2 * wood.convex_hull.volume

"""A model's own levels and collider, from its file to an export."""

import json

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

import plants
from plants.kitbash.importing.shapes import reorient
from plants.readers.model import read_model
from tests.export.read_back import drawn
from tests.readers.samples import INPUTS, written

TREE, BUSH = INPUTS / "collider.obj", INPUTS / "lods_on_parents.glb"


def scattered(file):
    return (
        plants.load(file)
        .set("Seed.count", 3)
        .set("Seed.tilt", 0)
        .set("Seed.scale", 1)
        .set("Distort.bend", 0)
        .set("Distort.amount", 0)
        .set("Distort.lean", 0)
    )


def as_part(file, folder):
    plants.add_to_kit(file, folder / "kit", "bush")
    return plants.Project().with_kit(folder / "kit").add("Part", "Bush", kit="kit", part="bush")


def exported(project, folder, **options):
    """What is drawn and the colliders, as another program reads them."""
    plants.generate(project).export(folder / "a.glb", colliders=True, **options)
    return [trimesh.load_mesh(folder / name) for name in ("a.glb", "a_colliders.glb")]


@pytest.mark.parametrize("layout", ["merged", "instanced"])
def test_the_ucx_box_is_each_plants_collider_and_is_not_drawn(tmp_path, layout):
    project = scattered(TREE).set("Seed.scale", 2).set("Model.scale", 0.05)
    trees, boxes = exported(project, tmp_path, layout=layout)
    assert (len(trees.faces), len(boxes.faces)) == (36, 36)
    assert_allclose([trees.volume, boxes.volume], [3 * 0.12 * 0.1**3, 3 * 3 * 0.1**3], rtol=1e-3)
    assert_allclose(boxes.center_mass, trees.center_mass, atol=1e-4)


def test_it_follows_a_transform_and_other_things_still_get_theirs(tmp_path):
    project = plants.Project().add("Merge").add("Transform", translate=(5, 0, 0), scale=2).add("Box", size=1)
    project = project.add("Import Model", "Model", file=TREE).connect("Model", "Transform")
    _, solid = exported(project.connect("Transform", "Merge").connect("Box", "Merge"), tmp_path)
    assert solid.volume == pytest.approx(24 + 1)
    assert_allclose(solid.bounds[1], [6, 6, 1], atol=1e-5)


def test_it_bends_with_its_plant(tmp_path):
    project = plants.load(TREE).set("Seed.count", 1).set("Distort.bend", 60).set("Distort.amount", 0)
    tree, box = exported(project, tmp_path)
    assert np.ptp(tree.vertices[:, [0, 2]], axis=0).max() > 0.8
    assert_allclose(tree.vertices.mean(axis=0), box.vertices.mean(axis=0), atol=0.01)


def test_a_kit_shape_keeps_its_collider_also_when_rescaled(tmp_path):
    project = as_part(TREE, tmp_path)
    reorient(tmp_path / "kit", "bush", "collider", 2, "y")
    tree, box = exported(project, tmp_path)
    assert_allclose([tree.extents, box.extents], [[0.4, 6, 0.4], [2, 6, 2]], atol=0.01)


def test_a_collider_in_two_pieces_is_not_called_convex(tmp_path):
    second = trimesh.creation.box().apply_translation((4, 0.5, 0))
    lines = [f"v {x} {y} {z}" for x, y, z in second.vertices] + [
        f"f {a} {b} {c}" for a, b, c in second.faces - 8
    ]
    both = written(tmp_path / "two.obj", TREE.read_text() + "\no UCX_Tree_01\n" + "\n".join(lines))
    for file, ending in ((TREE, b"-convcolonly"), (both, b"-colonly")):
        plants.generate(scattered(file)).export(tmp_path / "a.glb", preset="godot", colliders=True)
        assert ending in (tmp_path / "a.glb").read_bytes()


@pytest.mark.parametrize("source", [lambda file, _: scattered(file).set("Seed.count", 1), as_part])
def test_the_files_own_levels_are_exported_though_their_materials_differ(tmp_path, source):
    plants.generate(source(BUSH, tmp_path)).export(tmp_path / "a.glb", lods=3)
    assert [len(drawn(tmp_path / f"a{end}.glb")) for end in ("", "_lod1", "_lod2")] == [960, 120, 24]


@pytest.mark.parametrize(
    ("name", "options", "levels"),
    [
        ("a.glb", {"preset": "godot"}, [36]),
        ("a.glb", {"preset": "unreal", "layout": "merged"}, [36]),
        ("a.bam", {"layout": "instanced", "lods": 2}, [36, 9]),
        ("a.egg", {"lods": 2}, [36, 9]),
    ],
)
def test_our_own_exports_read_back(tmp_path, name, options, levels):
    lower = "\no Tree_LOD1\nf 1 2 5\nf 1 3 5\nf 2 3 5\n"
    source = written(tmp_path / "tree.obj", TREE.read_text() + lower)
    plants.generate(scattered(source)).export(tmp_path / name, colliders=True, **options)
    model = read_model(tmp_path / name)
    assert [model.geometry(names).triangle_count for names in model.levels()] == levels
    assert model.collider().triangle_count == 36 and not model.sockets


@pytest.mark.parametrize(("file", "triangles"), [(TREE, 24), (BUSH, 1104)])
def test_a_project_of_format_1_still_draws_everything(tmp_path, file, triangles):
    node = {"name": "Model", "kind": "Import Model", "salt": 1, "settings": {"file": str(file)}}
    saved = json.loads((INPUTS.parent / "versions" / "1" / "patch.plant").read_text())
    text = json.dumps({"format": saved["format"], "version": 1, "output": "Model", "nodes": [node]})
    assert plants.generate(plants.load(written(tmp_path / "old.plant", text))).triangles == triangles

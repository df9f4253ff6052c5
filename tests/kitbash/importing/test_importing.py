import json
import shutil
import struct

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner
from numpy.testing import assert_allclose

import plants
from plants import SporelingError
from plants.base import folders
from plants.cli import program
from plants.kitbash.importing import shapes as importing
from plants.kitbash.kit import Socket
from tests.readers.samples import BLENDER, PYRAMID, Gltf, png, written


@pytest.fixture
def kit(tmp_path):
    return tmp_path / "work" / "mine"


@pytest.fixture
def spire(tmp_path):
    return written(tmp_path / "spire.obj", PYRAMID)


def shapes(kit, part):
    return json.loads((kit / "kit.json").read_text("utf-8"))["parts"][part]["shapes"]


def places(kit, part, shape):
    return {socket["name"]: socket["position"] for socket in shapes(kit, part)[shape]["sockets"]}


def size(path):
    """Along X, Y and Z up, by a reader that is not ours."""
    return trimesh.load(path).extents[[0, 2, 1]]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run(*words):
    return CliRunner().invoke(program, [str(word) for word in words], catch_exceptions=False)


@pytest.mark.parametrize("name", ["stem.glb", "stem.fbx"])
@pytest.mark.parametrize(
    ("socket", "place", "towards"),
    [("", (0.03, 0.01, 0.2), (0.6, 0, 0.8)), ("side", (0.017, 0, 0.1), (1, 0, 0))],
)
def test_a_child_lands_on_a_bone_made_in_blender(kit, spire, tmp_path, name, socket, place, towards):
    plants.add_to_kit(BLENDER / name, kit, "stem")
    plants.add_to_kit(spire, kit, "spike", scale=0.01)
    project = plants.Project().with_kit(kit).add("Part", "Stem", kit="mine", part="stem", age=1)
    project = project.add("Part", "Spike", kit="mine", part="spike", socket=socket).connect("Spike", "Stem")
    plants.generate(project).export(tmp_path / "plant.glb")

    x, y, z = trimesh.load(tmp_path / "plant.glb").to_geometry().vertices.T
    points = np.unique(np.column_stack([x, -z, y]).round(6), axis=0)
    offsets = points - place
    foot = points[np.abs(np.linalg.norm(offsets, axis=1) - 0.01 * 2**0.5) + np.abs(offsets @ towards) < 1e-4]
    assert len(foot) == 4 and np.linalg.norm(foot.mean(axis=0) - place) < 0.001
    assert np.linalg.norm(offsets - np.multiply(towards, 0.03), axis=1).min() < 0.001


def test_the_kept_mesh_has_its_levels_and_texture_but_no_rig(kit):
    plants.add_to_kit(BLENDER / "stem.glb", kit, "stem")
    data = (kit / shapes(kit, "stem")["stem"]["file"]).read_bytes()
    stored = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    assert "skins" not in stored and b"JOINTS" not in data and len(stored["images"]) == 1
    counts = [
        stored["accessors"][mesh["primitives"][0]["indices"]]["count"] // 3 for mesh in stored["meshes"]
    ]
    assert counts == [48, 32, 16]


def test_a_cut_out_survives_the_kit(kit, tmp_path):
    leaf = written(tmp_path / "leaf.glb", Gltf().textured(png(), alphaMode="MASK", doubleSided=True).binary())
    plants.add_to_kit(leaf, kit, "leaf")
    project = plants.Project().with_kit(kit).add("Part", kit="mine", part="leaf")
    plants.generate(project).export(tmp_path / "out.glb")
    material = trimesh.load(tmp_path / "out.glb").to_geometry().visual.material
    assert material.alphaMode == "MASK" and material.doubleSided
    assert np.asarray(material.baseColorTexture)[:, 0, 3].tolist() == [255, 0]


def test_a_mesh_with_no_rig_gets_a_base_and_a_tip(kit, tmp_path):
    cone = trimesh.creation.cone(1, 2).apply_translation((5, 6, 7))
    plants.add_to_kit(written(tmp_path / "cone.obj", cone.export(file_type="obj")), kit, "stem", up="z")
    assert places(kit, "stem", "cone") == {"base": [5, 6, 7], "tip": [5, 6, 9]}


def test_a_drooping_leaf_sits_by_the_origin_at_its_stalk(kit, tmp_path):
    leaf = "v 0 0 0\nv 1 1 -2\nv -1 1 -2\nv 0 -1 -5\nf 1 2 3\nf 3 2 4\n"
    plants.add_to_kit(written(tmp_path / "leaf.obj", leaf), kit, "leaf")
    assert places(kit, "leaf", "leaf")["base"] == [0, 0, 0]


def test_a_hollow_cap_sits_by_its_inside(kit, tmp_path):
    hollow = PYRAMID.replace("f 1 2 3 4\n", "v 0 2 0\nf 1 2 6\nf 2 3 6\nf 3 4 6\nf 4 1 6\n")
    plants.add_to_kit(written(tmp_path / "bell.obj", hollow), kit, "cap")
    assert places(kit, "cap", "bell")["base"] == [0, 0, 2]


def test_a_rigged_shape_far_from_the_origin_gets_a_base(kit, tmp_path):
    gltf = Gltf()
    gltf.node |= {"translation": [30, 0, 0], "children": [1]}
    gltf.root["nodes"].append({"name": "top", "translation": [0, 2, 0]})
    plants.add_to_kit(written(tmp_path / "leaf.glb", gltf.binary()), kit, "leaf")
    assert places(kit, "leaf", "leaf") == {"base": [30.5, 0, 0], "top": [30, 0, 2]}


def test_mending_scale_and_axis_equals_importing_with_them(kit, spire):
    plants.add_to_kit(spire, kit, "direct", scale=0.5, up="z")
    plants.add_to_kit(spire, kit, "mended", scale=4)
    spire.unlink()
    importing.reorient(kit, "mended", "spire", 0.5, "z")
    for part in ("direct", "mended"):
        assert_allclose(size(kit / part / "spire.glb"), [1, 1.5, 1], atol=1e-6)
    assert places(kit, "mended", "spire") == places(kit, "direct", "spire")


def test_adding_a_file_again_updates_it_and_keeps_what_was_set_by_hand(kit, spire):
    plants.add_to_kit(spire, kit, "stem", scale=2)
    importing.set_sockets(kit, "stem", "spire", [Socket("tip", (0, 0, 6)), Socket("leaf", (1, 0, 2))])
    written(spire, PYRAMID.replace("v 0 3 0", "v 0 4 0"))
    plants.add_to_kit(spire, kit, "stem")
    assert list(shapes(kit, "stem")) == ["spire"]
    assert places(kit, "stem", "spire") == {"tip": [0, 0, 8], "leaf": [1, 0, 2]}


def test_nothing_that_is_there_is_overwritten(kit, spire, tmp_path):
    original = kit / "stem" / "stem.glb"
    written(original, (BLENDER / "stem.glb").read_bytes())
    other = written(tmp_path / "other" / "SPIRE.obj", PYRAMID)
    added = plants.add_to_kit([original, spire, other], kit, "stem")
    assert [shape["name"] for shape in added] == ["stem", "spire", "SPIRE-2"]
    importing.remove_shape(kit, "stem", "stem")
    assert original.read_bytes() == (BLENDER / "stem.glb").read_bytes()


def test_one_bad_file_changes_nothing(kit, spire, tmp_path):
    plants.add_to_kit(spire, kit, "stem")
    before = contents(kit)
    with pytest.raises(SporelingError, match=r"bad\.obj"):
        plants.add_to_kit([BLENDER / "stem.glb", written(tmp_path / "bad.obj", "f 1 2 3\n")], kit, "stem")
    assert contents(kit) == before


@pytest.mark.parametrize("part", ["../../out", "a/b", "=1+1", "шляпка", '"{x}"', "con"])
def test_any_part_name_stays_inside_the_kit(kit, spire, tmp_path, part):
    plants.add_to_kit(spire, kit, part)
    assert all(path == spire or path.is_relative_to(kit) for path in contents(tmp_path))
    assert plants.generate(plants.Project().with_kit(kit).add("Part", kit="mine", part=part)).triangles == 6


def test_a_link_in_a_strangers_kit_cannot_lead_a_write_outside(kit, spire, tmp_path):
    plants.add_to_kit(spire, kit, "stem")
    precious = written(tmp_path / "precious.glb", (kit / "stem" / "spire.glb").read_bytes())
    (kit / "stem" / "spire.glb").unlink()
    (kit / "stem" / "spire.glb").symlink_to(precious)
    before = precious.read_bytes()
    with pytest.raises(SporelingError, match="outside the kit"):
        plants.add_to_kit(spire, kit, "stem", scale=2)
    assert precious.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scale": 0}, "scale"),
        ({"scale": -1}, "scale"),
        ({"scale": float("nan")}, "scale"),
        ({"scale": 1e6}, "Lower its scale"),
        ({"up": "x"}, "up axis"),
        ({"part": " "}, "cannot name a part"),
        ({"part": "a\nb"}, "cannot name a part"),
        ({"files": []}, "at least one"),
    ],
)
def test_bad_options_are_refused(kit, spire, options, cause):
    with pytest.raises(SporelingError, match=cause):
        plants.add_to_kit(**{"files": spire, "kit": kit, "part": "stem", **options})
    assert not kit.exists()


def test_the_installed_kits_are_never_written_to(spire, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "shipped", lambda name: tmp_path / "installed" / name)
    with pytest.raises(SporelingError, match="part of Sporeling itself"):
        plants.add_to_kit(spire, tmp_path / "installed" / "kits" / "mushroom", "cap")


def test_a_project_moves_with_its_kit_and_names_a_missing_one(kit, spire, tmp_path):
    plants.add_to_kit(spire, kit, "spike")
    project = plants.Project().with_kit(kit).add("Part", "Stem", kit="mushroom", part="stem")
    project.add("Part", "Spike", kit="mine", part="spike").connect("Spike", "Stem").save(
        kit.parent / "a.plant"
    )
    moved = shutil.move(kit.parent, tmp_path / "élsewhere")
    whole = plants.generate(plants.load(moved / "a.plant"))
    shutil.rmtree(moved / "mine")
    rest = plants.generate(plants.load(moved / "a.plant"))
    assert whole.warnings == [] and rest.triangles == whole.triangles - 6
    assert "'mine'" in rest.warnings[0]


def test_the_inspect_command(spire):
    found = json.loads(run("inspect", spire, "--json").stdout)
    assert (found["triangles"], found["size"], found["textures"], found["warnings"]) == (6, [2, 2, 3], [], [])
    assert found["area"] == pytest.approx(4 + 4 * 10**0.5)
    assert [(s["name"], s["position"]) for s in found["sockets"]] == [("base", [0, 0, 0]), ("tip", [0, 0, 3])]
    text = run("inspect", BLENDER / "stem.glb").stdout
    assert "48 (lower levels: 32, 16)" in text and "top at 0.03, 0.01, 0.2" in text


def test_the_kit_add_command(kit, spire):
    result = run("kit", "add", spire, "--kit", kit, "--part", "cap", "--scale", "0.01", "--up", "Z")
    assert result.exit_code == 0 and "mine/spire" in result.stdout
    assert_allclose(size(kit / "cap" / "spire.glb"), [0.02, 0.03, 0.02], atol=1e-6)
    result = run("kit", "add", spire.with_name("gone.fbx"), "--kit", kit, "--part", "cap")
    assert result.exit_code == 1 and "gone.fbx" in result.stderr

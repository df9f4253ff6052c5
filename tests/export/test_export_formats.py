import io
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from panda3d import core
from PIL import Image
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

import plants
from plants.encoding.gltf import mesh_glb
from plants.export.text import write_rows
from plants.geometry.material import Material, RenderState, Texture
from plants.geometry.model import Geometry
from tests.export.read_back import Gltf, column, drawn, farthest, geoms, load_panda, numbers, table

MODELS = (".glb", ".obj", ".egg", ".bam")


@pytest.fixture(scope="module")
def exported(troop, tmp_path_factory):
    """The troop in every format, in a folder that has since been moved."""
    folder = tmp_path_factory.mktemp("exports")
    patch = plants.generate(troop)
    patch.export(*(folder / "here" / f"my patch{suffix}" for suffix in (*MODELS, ".csv")))
    return patch, (folder / "here").rename(folder / "moved") / "my patch"


@pytest.mark.parametrize("suffix", MODELS)
def test_every_format_holds_the_same_upright_painted_triangles(exported, suffix):
    patch, stem = exported
    model, reference = drawn(stem.with_suffix(suffix)), drawn(stem.with_suffix(".glb"))
    assert len(model) == patch.triangles
    assert farthest(model.rows(), reference.rows()) < 1e-4
    assert np.allclose(np.linalg.norm(model.normals, axis=2), 1, atol=1e-4)
    assert np.mean((model.facing * model.normals.mean(axis=1)).sum(axis=1) > 0) > 0.99
    assert np.allclose(model.texels.mean(axis=(0, 1)), reference.texels.mean(axis=(0, 1)), atol=1)
    low, high = model.bounds[:, 2]
    assert -0.05 < low <= 0.001 and 0.05 < high < 0.5
    # The cap is brown, and the stem is pale.
    up, height = model.normals[..., 2] > 0.9, model.positions[..., 2]
    assert model.texels[up & (height > 0.6 * high)].mean() < 0.8 * model.texels[height < 0.3 * high].mean()


@pytest.mark.parametrize("suffix", [".bam", ".egg"])
def test_panda_formats_have_the_tint_and_wind_of_the_glb(exported, suffix):
    glb = Gltf(exported[1].with_suffix(".glb"))
    ((geom, _, _),) = geoms(load_panda(exported[1].with_suffix(suffix)))
    data = geom.get_vertex_data()
    here = np.hstack([column(data, "vertex", 3)[:, [0, 2, 1]] * (1, 1, -1), column(data, "texcoord", 2)])
    there = np.hstack([glb.attribute("POSITION"), glb.attribute("TEXCOORD_0") * (1, -1) + (0, 1)])
    nearest = cKDTree(there).query(here)[1]
    wind = glb.attribute("TEXCOORD_1")
    assert np.abs(column(data, "color", 3) ** 2.2 - glb.attribute("COLOR_0")[nearest]).max() < 0.02
    assert np.abs(column(data, "texcoord.wind", 2) - wind[nearest]).max() < 1e-3
    assert len(np.unique(wind[:, 1])) == 5
    height = glb.attribute("POSITION")[:, 1]
    assert wind[height < 0, 0].max() < 0.05 * wind[height.argmax(), 0]


def test_wind_can_be_left_out(troop, tmp_path):
    plants.generate_files(troop, tmp_path / "still.glb", wind=False)
    assert "TEXCOORD_1" not in Gltf(tmp_path / "still.glb").json["meshes"][0]["primitives"][0]["attributes"]


def test_glb_and_bam_need_no_other_file_and_have_one_material(exported, tmp_path):
    for suffix in (".glb", ".bam"):
        alone = tmp_path / f"alone{suffix}"
        alone.write_bytes(exported[1].with_suffix(suffix).read_bytes())
        assert drawn(alone).texels.std() > 10
        assert os.fsencode(exported[1].parent.parent) not in alone.read_bytes()
    (material,) = Gltf(tmp_path / "alone.glb").json["materials"]
    assert material["pbrMetallicRoughness"]["metallicFactor"] == 0
    assert material["name"].startswith("my_patch")  # Godot shares a folder's materials by name


def test_the_table_rebuilds_the_patch(boxes, tmp_path):
    patch = plants.generate(
        boxes.set("Seed.variants", 1).set("Seed.tilt", "0..90").set("Seed.scale", "0.5..2")
    )
    patch.export(tmp_path / "a.csv", tmp_path / "a.obj")
    assert (tmp_path / "a.csv").read_text().startswith("id,species,variant,x,y,z,qx,qy,qz,qw,scale\n")
    rows = table(tmp_path / "a.csv")
    turns = Rotation.from_quat(numbers(rows, "qx", "qy", "qz", "qw")).as_matrix()
    cube = trimesh.creation.box((0.1, 0.1, 0.1)).vertices
    corners = (
        cube @ turns.transpose(0, 2, 1) * numbers(rows, "scale")[:, None] + numbers(rows, *"xyz")[:, None]
    )
    assert farthest(corners.reshape(-1, 3), drawn(tmp_path / "a.obj").positions.reshape(-1, 3)) < 1e-4
    assert np.allclose([plant.position for plant in patch.placements], numbers(rows, *"xyz"), atol=1e-6)


def test_a_panda_model_is_what_the_bam_holds(troop):
    patch = plants.generate(troop)
    assert (
        sum(geom.get_primitive(0).get_num_faces() for geom, _, _ in geoms(patch.to_panda()))
        == patch.triangles
    )
    assert patch.to_panda(lods=2).find("**/+LODNode").get_num_children() == 2


def test_picture_and_project(troop, tmp_path):
    plants.generate_files(troop, tmp_path / "a.PNG", tmp_path / "a.plant")
    assert np.asarray(Image.open(tmp_path / "a.PNG")).max() > 180
    assert plants.generate(plants.load(tmp_path / "a.plant")).placements == plants.generate(troop).placements


def test_another_process_writes_the_same_bytes_without_qt(troop, tmp_path):
    troop.save(tmp_path / "a.plant")
    script = (
        "import sys, plants\n"
        "plants.generate(plants.load(sys.argv[1])).export(*sys.argv[2:], lods=2)\n"
        "assert not [name for name in sys.modules if 'PySide' in name]"
    )
    here, there = ([tmp_path / folder / f"a{suffix}" for suffix in MODELS[:3]] for folder in "12")
    command = [sys.executable, "-c", script, tmp_path / "a.plant", *there]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": "5"})
    for file in plants.generate_files(troop, *here, lods=2).files:
        assert file.read_bytes() == (tmp_path / "2" / file.name).read_bytes()


@pytest.fixture
def leaf(tmp_path):
    """One two-sided, cut-out triangle that faces up."""
    pixels = np.full((4, 4, 4), (40, 160, 40, 255), np.uint8)
    pixels[:2, :, 3] = 0
    look = Material("leaf", texture=Texture("leaf", pixels), state=RenderState(True, "mask"))
    mesh = Geometry.of([(0, 0, 1), (1, 0, 1), (0, 1, 1)], [(0, 1, 2)], uv=np.eye(3, 2, dtype=np.float32))
    (tmp_path / "leaf.glb").write_bytes(mesh_glb({"leaf": mesh.with_material(look)}))
    return plants.Project().add("Import Model", file=tmp_path / "leaf.glb")


def test_a_leaf_is_lit_from_both_sides_and_cut_out(leaf, tmp_path):
    plants.generate_files(leaf, *(tmp_path / f"a{suffix}" for suffix in MODELS))
    for suffix in (".obj", ".egg", ".bam"):
        model = drawn(tmp_path / f"a{suffix}")
        assert sorted(model.facing[:, 2]) == [-1, 1]
        assert np.allclose(model.normals, model.facing[:, None])
    model = drawn(tmp_path / "a.obj")
    back, front = model.centres[model.facing[:, 2].argsort(), 2]
    assert 1e-5 < front - back < 1e-4  # or a ray tracer would shade both black
    (material,) = Gltf(tmp_path / "a.glb").json["materials"]
    assert material["doubleSided"] and material["alphaMode"] == "MASK"
    for suffix in (".bam", ".egg"):
        _, state, _ = next(geoms(load_panda(tmp_path / f"a{suffix}")))
        assert state.get_attrib(core.TransparencyAttrib).mode == core.TransparencyAttrib.M_binary
    assert "map_d a_obj_leaf_opacity.png" in (tmp_path / "a.mtl").read_text()
    opacity = Image.open(tmp_path / "a_obj_leaf_opacity.png")
    for values in (opacity.convert("L"), opacity.getchannel("A")):
        assert np.asarray(values)[:, 0].tolist() == [0, 0, 255, 255]


def test_tiles_are_meshes_of_their_own_with_tangents(tmp_path):
    sphere = plants.Project().add("Cube Sphere", tiles=2, resolution=4)
    plants.generate_files(sphere, *(tmp_path / f"a{suffix}" for suffix in MODELS))
    glb = Gltf(tmp_path / "a.glb")
    assert len(glb.json["meshes"]) == (tmp_path / "a.obj").read_text().count("\no ") == 24
    assert np.abs((glb.attribute("TANGENT")[:, :3] * glb.attribute("NORMAL")).sum(axis=1)).max() < 1e-4
    for suffix in (".bam", ".egg"):
        found = list(geoms(load_panda(tmp_path / f"a{suffix}")))
        assert len({path for _, _, path in found}) == 24
        assert all(geom.get_vertex_data().has_column("tangent") for geom, _, _ in found)


def test_a_backdrop_is_exported_only_when_asked_for(boxes, tmp_path):
    project = boxes.add("Box", "Floor", size=(9, 9, 0.2)).connect("Floor", "Seed", "ground")
    plants.generate_files(project, tmp_path / "bare.glb")
    plants.generate_files(project.set("Seed.export_ground", True), tmp_path / "floored.glb")
    assert (len(drawn(tmp_path / "bare.glb")), len(drawn(tmp_path / "floored.glb"))) == (360, 372)


def test_an_empty_patch_gives_files_that_load_and_a_warning(boxes, tmp_path):
    files = [tmp_path / f"a{suffix}" for suffix in (*MODELS, ".csv")]
    report = plants.generate_files(boxes.set("Seed.count", 0), *files, lods=2, colliders=True, cards=True)
    assert "Export: there are no faces, so the model is empty." in report.warnings
    assert not trimesh.load_scene(files[0]).geometry and not table(files[4])
    assert not [*geoms(load_panda(files[2])), *geoms(load_panda(files[3]))]


@pytest.mark.parametrize("size", [0.001, 1000])
def test_text_formats_keep_tiny_and_huge_things(size, tmp_path):
    sphere = plants.Project().add("Cube Sphere", radius=size, resolution=3)
    plants.generate_files(sphere, tmp_path / "a.obj", tmp_path / "a.egg")
    for name in ("a.obj", "a.egg"):
        assert np.allclose(np.linalg.norm(drawn(tmp_path / name).positions, axis=2), size, rtol=1e-3)


def test_plain_meshes_keep_their_uvs_and_need_no_material():
    square = Geometry.of([(0, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0)], [(0, 1, 2, 3)])
    uv = np.array([(0, 0), (3, 0), (3, 0.25), (0, 0.25)], np.float32)
    painted = replace(square.with_corners(uv=uv), materials=(Material(),))
    found = trimesh.load_scene(
        io.BytesIO(mesh_glb({"a": square, "b": painted, "c": Geometry()})), "glb"
    ).geometry
    assert list(found) == ["a", "b"] and found["a"].area == 2
    assert np.array_equal(found["b"].visual.uv, uv)


def test_fast_text_is_what_python_would_format():
    random = np.random.default_rng(1)
    reals = np.float32(random.normal(size=9000) * 10.0 ** random.integers(-3, 10, 9000))
    whole = np.concatenate([10 ** np.arange(18), 10 ** np.arange(18) - 1, random.integers(0, 99_999, 8964)])
    template, stream = "é{{ {1},{0:.4f}/{2:.7f}{1} }}\n", io.BytesIO()
    columns = [reals, whole, np.float32(random.normal(size=9000))]
    write_rows(stream, template, columns)
    expected = "".join(map(template.format, *(values.tolist() for values in columns)))
    assert stream.getvalue().decode() == expected.replace("-0.0000/", "0.0000/")

"""Godot's package, read back from its files. scripts/engines/godot_walk.py runs one in Godot itself."""

import re
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import plants
from plants.export.packages import godot
from tests.export.read_godot import Project, drawn, solids, surface
from tests.levels.making import hilly, level

Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
ODD = 'Balls "é" 50%'
SMALL = {"preset": "godot", "texture_size": 64}
PLAIN = {**SMALL, "impostors": False, "lods": 1, "maps": "colour"}


def two_layers(**settings):
    """Small boxes that end at 20 m, and solid pairs of balls that become impostors."""
    project = level(
        {"density": 1.5, "draw_distance": 20}, **{"size": 48, "ground_material": "own", **settings}
    )
    project = project.add("Layer", ODD, density=0.03, variants=1, draw_distance=400).connect(ODD, "Level")
    project = project.add("Copy and Transform", "Pair", count=2, translate=(2, 0, 0)).connect("Pair", ODD)
    project = project.add("Collider", collider="hull").connect("Collider", "Pair")
    return project.add("Cube Sphere").connect("Cube Sphere", "Collider")


@pytest.fixture(scope="module", params=["nodes", "data"])
def wood(request, tmp_path_factory):
    """Moved after its export. As data it has no impostors, which take time."""
    folder, is_large = tmp_path_factory.mktemp("godot"), request.param == "data"
    project = hilly(two_layers(), size=48, height=3, resolution=17)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(godot, "MOST_PLAIN", 100 if is_large else 10_000)
        plants.generate_files(project, folder / "wood", impostors=not is_large, **SMALL)
    moved, files = shutil.move(folder / "wood", folder / "other name"), Project()
    files.load(moved / "walk.tscn")
    nodes, placed = files.load(moved / "wood.tscn"), plants.generate(project).instances()
    return SimpleNamespace(folder=moved, files=files.files, nodes=nodes, placed=placed, is_large=is_large)


def poses(placed, origin=0):
    """By layer and id: each plant's (3, 4) transform in Godot's axes."""
    turns = (
        Y_UP @ Rotation.from_quat(placed["rotation"]).as_matrix() @ Y_UP.T * placed["scale"][:, None, None]
    )
    rows = np.concatenate([turns, ((placed["position"] - origin) @ Y_UP.T)[..., None]], axis=2)
    return dict(zip(zip(placed["node"], placed["id"], strict=True), rows, strict=True))


def assert_each_plant_is_there_once(nodes, wanted):
    found = [
        ((m.node, i), row) for m in drawn(nodes) if is_first(m) for i, row in zip(m.ids, m.rows, strict=True)
    ]
    assert len(found) == len(wanted) and dict(found).keys() == wanted.keys()
    assert np.allclose([row for _, row in found], [wanted[key] for key, _ in found], atol=2e-3, rtol=0)


def span(multimesh):
    """Where its shader begins to show a plant, where it stops, and the draw distance."""
    return getattr(surface(multimesh.mesh["_surfaces"][0]), "custom3", np.zeros((1, 3)))[0]


def is_first(multimesh):
    return not multimesh.begin and not span(multimesh)[0]


def test_after_a_move_every_path_resolves_and_every_file_is_used(wood):
    files = {path for path in wood.folder.rglob("*") if path.is_file() and not path.name.startswith(".")}
    assert files - set(wood.files) == {
        wood.folder / "README.txt",
        *(path.with_suffix(".png.import") for path in files if path.suffix == ".png"),
    }
    assert set(wood.files) <= files
    assert any("script" in node for node in wood.nodes.values()) == wood.is_large


def test_each_plant_is_there_once_in_godots_axes(wood):
    assert_each_plant_is_there_once(wood.nodes, poses(wood.placed))
    assert {(each.node, each.species) for each in drawn(wood.nodes)} == {("A", "A_box"), (ODD, "Pair")}


def test_from_anywhere_a_plant_shows_at_one_level_up_to_its_draw_distance(wood):
    rng, every = np.random.default_rng(0), list(drawn(wood.nodes))
    eyes = rng.normal(size=(200, 3)) * np.geomspace(2, 300, 200)[:, None]
    for node, reach in (("A", 20), (ODD, 400)):
        ids = np.sort(wood.placed["id"][wood.placed["node"] == node])
        shown, away = np.zeros((2, len(ids), len(eyes)))
        own = [each for each in every if each.node == node]
        for each in own:
            rows, (first, last, gone) = np.searchsorted(ids, each.ids), span(each)
            to_tile = np.linalg.norm(eyes - each.box[:3] - each.box[3:] / 2, axis=1)
            away[rows] = far = np.linalg.norm(eyes - each.rows[:, None, :, 3], axis=2)
            shown[rows] += (
                (each.begin <= to_tile) & (to_tile < each.end) & (first <= far) & (far < (last or np.inf))
            )
            assert gone == reach and each.end < reach + 48
        assert (shown[away < reach] == 1).all() and shown.max() == 1
    assert len({id(each.mesh) for each in own}) == (3 if wood.is_large else 4)


def test_meshes_face_outwards_and_lie_in_their_tiles_boxes(wood):
    for each in drawn(wood.nodes):
        mesh = surface(each.mesh["_surfaces"][0])
        a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
        assert (np.sum(np.cross(c - a, b - a) * mesh.normals[mesh.triangles].sum(axis=1), axis=1) > 0).all()
        if span(each)[0]:  # an impostor is one card, with its corners and views
            assert len(mesh.triangles) == 2 and mesh.custom1[:, 3].min() > 0 and mesh.custom2[0, 1] >= 8
        elif not each.begin:
            points = mesh.positions @ each.rows[..., :3].transpose(0, 2, 1) + each.rows[:, None, :, 3]
            assert (points >= each.box[:3]).all() and (points <= each.box[:3] + each.box[3:]).all()


def test_the_gap_in_a_pair_stays_open_and_the_ground_is_solid_where_it_is_drawn(wood):
    found, wanted = list(solids(wood.nodes)), poses(wood.placed)
    assert sorted(each[:2] for each in found) == sorted(key for key in wanted if key[0] == ODD)
    assert all(np.allclose(pose, wanted[node, plant], atol=1e-3) for node, plant, pose, _ in found)
    assert {shape["type"] for *_, shape in found} == {"ConcavePolygonShape3D"}
    ground = surface(wood.nodes["Scenery/scenery_e0_n0"]["mesh"]["_surfaces"][0])
    shape = wood.nodes["Scenery/scenery_body/scenery_shape_e0_n0"]["shape"]
    a, b, c = shape["data"].reshape(-1, 3, 3).transpose(1, 0, 2)
    assert shape["type"] == "ConcavePolygonShape3D" and (np.cross(c - a, b - a)[:, 1] > 0).all()
    assert np.array_equal(
        np.unique(shape["data"].reshape(-1, 3), axis=0), np.unique(ground.positions, axis=0)
    )


def test_every_parameter_of_a_material_is_one_that_its_shader_has(wood):
    materials = [each for path, each in wood.files.items() if path.parent.name == "materials"]
    for material in materials:
        assert_parameters_are_uniforms(material)
    assert any("backlight" in "".join(each) for each in materials) != wood.is_large


def assert_parameters_are_uniforms(material):
    code = material["shader"].read_text()
    if "surface.gdshaderinc" in code:
        parts = ["surface", *["ground"] * ("#define GROUND" in code)]
        code = "".join(material["shader"].with_name(f"{part}.gdshaderinc").read_text() for part in parts)
    names = {name.partition("/")[2] for name in material if name.startswith("shader_parameter/")}
    assert names and names <= set(re.findall(r"^uniform \w+ (\w+)", code, re.MULTILINE))


def test_a_dressed_ground_gets_its_grain(tmp_path):
    project = level({"density": 0.1}, size=8, centre=(10, 30, 0))
    plants.generate_files(project, tmp_path / "a", **PLAIN)
    material = Project().load(tmp_path / "a" / "a.tscn")["Scenery/scenery_e0_n0"][
        "surface_material_override/0"
    ]
    assert_parameters_are_uniforms(material)
    assert material["shader_parameter/extent"].tolist() == [6, -34, 8, 8]
    assert "compress/mode=0" in (tmp_path / "a/textures/splat.png.import").read_text()


def test_exporting_again_keeps_godots_import_files_and_changes_only_the_edited_layer(tmp_path):
    project, folder = two_layers(size=16), tmp_path / "a"
    plants.generate_files(project, folder, **PLAIN)
    imports = list(folder.rglob("*.import"))
    assert imports and all("mipmaps/generate=true" in path.read_text() for path in imports)
    for path in imports:
        path.write_text("as Godot left it")
    report = plants.generate_files(project.place_plant("A", (1, 1, 0)), folder, strict=True, **PLAIN)
    assert {path.name for path in set(report.files) - set(report.unchanged)} == {"A.tscn"}
    assert {path.read_text() for path in imports} == {"as Godot left it"}


def test_a_far_level_in_several_blocks_is_measured_from_its_origin(tmp_path):
    project = level(
        {"density": 0.002}, {"density": 0}, size=400, centre=(500_100, 4_000_050, 30), ground_material="own"
    )
    plants.generate_files(project, tmp_path / "a", terrain=False, colliders=False, **PLAIN)
    nodes = Project().load(tmp_path / "a" / "a.tscn")
    origin = np.array(nodes["."]["metadata/origin"]) @ Y_UP
    assert_each_plant_is_there_once(nodes, poses(plants.generate(project).instances(), origin))
    assert origin[1] > 3e6 and "Scenery" not in nodes and not list(solids(nodes))


@pytest.mark.parametrize("wind", [True, False])
def test_a_patch_sways_and_never_ends(tmp_path, wind):
    project = plants.load("mushroom").set("Seed.count", 3).set("Seed.variants", 1)
    plants.generate_files(project, tmp_path / "walk", layout="package", wind=wind, **PLAIN)
    (each,) = drawn(Project().load(tmp_path / "walk" / "walk_2.tscn"))
    assert (len(each.ids), each.end, *span(each)) == (3, np.inf, 0, 0, 0)
    mesh = surface(each.mesh["_surfaces"][0])
    assert mesh.uv2[:, 0].max() > 0 and mesh.custom0[0, 0] > 0 if wind else not hasattr(mesh, "uv2")


def test_a_model_that_is_not_scattered_is_scenery(tmp_path):
    plants.generate_files(plants.Project().add("Box"), tmp_path / "a", layout="package", **PLAIN)
    kinds = [node["type"] for node in Project().load(tmp_path / "a" / "a.tscn").values()]
    assert "MeshInstance3D" in kinds and "CollisionShape3D" in kinds and "MultiMeshInstance3D" not in kinds

"""The packages for the programs that cannot run here, read as each one's documentation says that it reads them."""

import csv
import json
import re
import shutil
from functools import cache

import numpy as np
import pytest
import trimesh
import yaml
from PIL import Image
from pxr import UsdGeom
from scipy.spatial.transform import Rotation

import plants
from plants.export.packages.unity.colliders import plain_colliders
from plants.export.packed_maps import unity_images, unreal_images
from plants.geometry.combine import merge
from plants.geometry.material import Maps, Material, Texture
from plants.geometry.model import Geometry
from tests.export.read_back import drawn
from tests.export.read_dcc import Fbx, apart, instancers, usd_triangles, valid_stage, wedges
from tests.levels.making import hilly, level

NODE = 'NAME {0} "wedges", é'
SMALL = {"texture_size": 64, "layout": "package"}
# How each engine mirrors a model as it imports it, and where our x, y and z then lie, in its units.
MIRRORS = {"unity": (-1, 1, 1), "unreal": (1, -1, 1)}
OURS = {"unity": np.array([[-1, 0, 0], [0, 0, 1], [0, -1, 0]]), "unreal": 100 * np.diag([1, -1, 1])}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The packages, moved and renamed since, and the triangles that they should show."""
    folder = tmp_path_factory.mktemp("packages")
    patch = plants.generate(wedges(folder, NODE))
    patch.export(folder / "a.glb", texture_size=64)
    for preset in ("unity", "unreal", "blender"):
        patch.export(folder / "first" / "wood", preset=preset, cards=False, lods=2, **SMALL)
        shutil.move(folder / "first" / "wood", folder / preset)
    return folder, drawn(folder / "a.glb").positions, {plant.id for plant in patch.placements}


def posed(triangles, numbers):
    *pose, scale = map(float, numbers)
    return triangles * scale @ Rotation.from_quat(pose[3:]).as_matrix().T + pose[:3]


@cache
def objects(path):
    """A Unity file's objects by their ids, each as its class and its fields."""
    _, *parts = re.split(r"^--- !u!\d+ &(\d+).*\n", path.read_text("utf-8"), flags=re.MULTILINE)
    return {
        int(n): next(iter(yaml.safe_load(body).items()))
        for n, body in zip(parts[::2], parts[1::2], strict=True)
    }


@cache
def by_guid(folder):
    return {
        re.search(r"guid: (\w+)", meta.read_text("utf-8"))[1]: meta.with_suffix("")
        for meta in folder.rglob("*.meta")
    }


def mesh_named(folder, reference):
    """The .fbx and the name of the mesh that a reference leads to."""
    path = by_guid(folder)[reference["guid"]]
    table = yaml.safe_load(path.with_name(f"{path.name}.meta").read_text())["ModelImporter"][
        "internalIDToNameTable"
    ]
    return Fbx(path), {row["first"][43]: row["second"] for row in table}[reference["fileID"]]


@cache
def shown(folder, path):
    """The triangles of a prefab's first levels, in Unity's axes."""
    found, own = [], objects(path)
    for kind, fields in own.values():
        if kind == "MeshFilter" and not re.search(
            r"LOD[1-9]$", own[fields["m_GameObject"]["fileID"]][1]["m_Name"]
        ):
            fbx, name = mesh_named(folder, fields["m_Mesh"])
            found.append(fbx.stored(name) * fbx.unit * MIRRORS["unity"])
        elif kind == "PrefabInstance":
            source = by_guid(folder)[fields["m_SourcePrefab"]["guid"]]
            changes = fields["m_Modification"]["m_Modifications"]
            assert {objects(source)[each["target"]["fileID"]][0] for each in changes} == {
                "GameObject",
                "Transform",
            }
            values = {each["propertyPath"].removeprefix("m_Local"): each["value"] for each in changes}
            keys = [*(f"Position.{a}" for a in "xyz"), *(f"Rotation.{a}" for a in "xyzw"), "Scale.y"]
            found.append(posed(shown(folder, source), [values[key] for key in keys]))
    return np.concatenate(found)


@pytest.mark.parametrize("preset", ["unity", "unreal"])
def test_the_table_puts_each_mirrored_mesh_where_its_plant_stands(made, preset):
    folder, wanted, ids = made[0] / preset, *made[1:]
    (path,) = folder.glob("placements/*.csv")
    rows, found = list(csv.DictReader(path.read_text("utf-8").splitlines())), []
    for row in rows:
        mesh = Fbx(folder / "meshes" / f"{row['mesh']}.fbx").stored(f"{row['mesh']}_LOD0") * MIRRORS[preset]
        found.append(posed(mesh, list(row.values())[4:]))
    assert apart(np.concatenate(found) @ np.linalg.inv(OURS[preset]).T, wanted) < 1e-3
    assert {(row["node"], row["species"]) for row in rows} == {(NODE, "Wedge")}
    assert {int(row["id"]) for row in rows} == ids


def test_unitys_prefab_shows_every_plant_and_names_it(made):
    folder, wanted, ids = made[0] / "unity", *made[1:]
    assert apart(shown(folder, folder / "wood.prefab") @ OURS["unity"], wanted) < 1e-3
    block = objects(next(folder.glob("placements/*.prefab")))
    copies = {n: own["m_Modification"] for n, (kind, own) in block.items() if kind == "PrefabInstance"}
    assert {int(own["m_Modifications"][0]["value"].rpartition("_")[2]) for own in copies.values()} == ids
    assert block[100][1]["m_Name"] == NODE
    assert {
        block[child["fileID"]][1]["m_PrefabInstance"]["fileID"] for child in block[101][1]["m_Children"]
    } == set(copies)
    for path in (*folder.rglob("*.prefab"), *folder.rglob("*.fbx.meta")):
        assert set(re.findall(r"guid: (\w+)", path.read_text("utf-8"))) <= set(by_guid(folder))


def test_a_unity_variant_has_its_levels_and_collider_on_its_root(made):
    folder = made[0] / "unity"
    own = objects(folder / "prefabs" / "Wedge_v00.prefab")
    root = dict(own[each["component"]["fileID"]] for each in own[100][1]["m_Component"])
    assert list(root) == ["Transform", "LODGroup", "MeshCollider"] and root["MeshCollider"]["m_Convex"] == 1
    near, far = root["LODGroup"]["m_LODs"]
    assert 1 > near["screenRelativeHeight"] > far["screenRelativeHeight"] == 0
    kind, renderer = own[far["renderers"][0]["renderer"]["fileID"]]
    assert kind == "MeshRenderer" and own[renderer["m_GameObject"]["fileID"]][1]["m_Name"] == "Wedge_v00_LOD1"
    ((_, material),) = objects(by_guid(folder)[renderer["m_Materials"][0]["guid"]]).values()
    image = material["m_SavedProperties"]["m_TexEnvs"][0]["_BaseMap"]["m_Texture"]
    assert re.fullmatch(r"T_wood_\w+_BC.png", by_guid(folder)[image["guid"]].name)
    fbx, name = mesh_named(folder, root["MeshCollider"]["m_Mesh"])
    assert fbx.tops == ["Wedge_v00"] and fbx.children("Wedge_v00") == [
        "Wedge_v00_LOD0",
        "Wedge_v00_LOD1",
        name,
    ]
    assert not fbx.nodes[name].visible


def test_a_terrains_twin_has_a_box_round_the_mirrored_collider(made):
    folder = made[0] / "unity"
    own = objects(folder / "terrain_trees" / "Wedge_v00.prefab")
    root = dict(own[each["component"]["fileID"]] for each in own[100][1]["m_Component"])
    assert list(root) == ["Transform", "LODGroup", "BoxCollider"]
    corners = Fbx(folder / "meshes" / "Wedge_v00.fbx").stored("Wedge_v00_Collider").reshape(-1, 3)
    centre, size = (np.array([*root["BoxCollider"][key].values()]) for key in ("m_Center", "m_Size"))
    low, high = (end(corners * MIRRORS["unity"], axis=0) for end in (np.min, np.max))
    assert np.allclose([centre - size / 2, centre + size / 2], [low, high], atol=1e-4)


def test_a_leaning_trunk_gets_a_capsule_where_a_walker_meets_it():
    def stem(foot, lean):
        tube = trimesh.creation.cylinder(0.3, 8, sections=8)
        places = tube.vertices + np.add(foot, (0, 0, 4))
        places[:, 0] += lean * places[:, 2]
        return Geometry.of(places, tube.faces)

    ((kind, fields),) = plain_colliders(merge([stem((0, 2, 0), 0.2), stem((3, 0, 5), 0)]))
    assert (kind, fields["m_Direction"]) == ("CapsuleCollider", 1)
    found = [fields["m_Radius"], fields["m_Height"], *fields["m_Center"].values()]
    assert found == pytest.approx([0.3, 8, -0.2, 4, -2], abs=1e-4)


def test_an_unreal_variant_is_an_lod_group_beside_convex_hulls(made):
    folder = made[0] / "unreal" / "meshes"
    fbx = Fbx(folder / "SM_Wedge_v00.fbx")
    assert fbx.tops == ["SM_Wedge_v00", "UCX_SM_Wedge_v00_LOD0_00"] and len(fbx.scene.lod_groups) == 1
    assert trimesh.Trimesh(**trimesh.triangles.to_kwargs(fbx.stored(fbx.tops[1]))).is_convex
    assert fbx.images() and all(Image.open(folder / name).width for name in fbx.images())


@pytest.mark.parametrize(("preset", "unit"), [("unreal", 0.01), ("blender", 1)])
def test_the_usd_scene_has_every_plant_once(made, preset, unit):
    stage = valid_stage(made[0] / preset / "wood.usdc")
    assert apart(usd_triangles(stage), made[1]) < 0.01
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Z", unit)
    (instancer,) = instancers(stage)
    assert set(instancer.GetIdsAttr().Get()) == made[2]
    assert instancer.GetPrim().GetAttribute("userProperties:node").Get() == NODE


def test_maps_are_packed_each_engines_way():
    def image(*texel):
        return Texture(str(texel), np.array([[texel]], np.uint8))

    material = Material(
        texture=image(1, 2, 3, 4), map_source=Maps(image(120, 200, 240, 255), image(10, 20, 30, 40))
    )
    unity, unreal = (
        {role: t.pixels[0, 0].tolist() for role, t in f(material).items()}
        for f in (unity_images, unreal_images)
    )
    assert (unity["normal"], unity["mask"]) == ([120, 200, 240, 255], [30, 10, 40, 235])
    assert (unreal["normal"], unreal["orm"]) == ([120, 55, 240, 255], [10, 20, 30, 40])


def test_an_edit_leaves_unitys_own_settings_and_other_layers_alone(tmp_path, monkeypatch):
    project, options = (
        level({"density": 0.1}, {"density": 0.5}, size=10),
        {"terrain": False, "lods": 1, "cards": False},
    )
    plants.generate_files(project, tmp_path / "a", preset="unity", **options, **SMALL)
    meta = next(tmp_path.glob("a/meshes/*.meta"))
    meta.write_text(changed := meta.read_text() + "  assetBundleName: mine\n")
    monkeypatch.setattr("plants.export.packages.unity.MOST_OBJECTS", 25)
    report = plants.generate_files(
        project.set("B.density", 0.6), tmp_path / "a", preset="unity", **options, **SMALL
    )
    variants = {f"B_box_v0{number}.prefab" for number in range(4)}  # a denser layer ends sooner
    rewritten = {path.name for path in {*report.files} - {*report.unchanged}}
    assert rewritten == {"B_e0_n0.csv", "a.prefab", *variants}
    group = dict(objects(tmp_path / "a" / "prefabs" / "B_box_v00.prefab").values())["LODGroup"]
    assert group["m_LODs"][0]["screenRelativeHeight"] > 0  # so even a single level is culled
    assert meta.read_text() == changed and {path.stem for path in report.removed} == {
        "B_e0_n0",
        "B_e0_n0.prefab",
    }
    assert any("'B' are only in the tables" in warning for warning in report.warnings)


def test_a_levels_ground_collides_by_its_own_triangles(tmp_path):
    project = hilly(level({"density": 0.1}, size=6), size=6, height=1, resolution=9)
    options = {"lods": 1, "cards": False, "maps": "colour", **SMALL}
    patch = plants.generate(project)
    report = patch.export(tmp_path / "a", preset="unreal", **options)
    assert not report.warnings and Fbx(tmp_path / "a" / "meshes" / "SM_a_mesh.fbx").tops == ["SM_a_mesh"]
    assert re.search(r"Cull Distance.*\n- A: [1-9]\d+\n", (tmp_path / "a" / "README.txt").read_text())
    stage = valid_stage(tmp_path / "a" / "a.usdc")
    (ground,) = stage.GetPrimAtPath("/a/Scenery/SM_a_mesh").GetChildren()
    assert ground.GetAttribute("physics:approximation").Get() == "none"
    patch.export(tmp_path / "b", preset="blender", **options)
    look = json.loads((tmp_path / "b" / "look.json").read_text())
    assert valid_stage(tmp_path / "b" / look["scene"]).GetPrimAtPath(
        f"/b/Materials/{look['ground']['material']}"
    )
    assert all((tmp_path / "b" / each["texture"]).is_file() for each in look["ground"]["surfaces"])


def test_impostors_become_cards_where_no_shader_draws_them(tmp_path):
    options = {"preset": "unity", "lods": 1, "impostors": True, "maps": "colour", **SMALL}
    report = plants.generate_files(wedges(tmp_path), tmp_path / "a", **options)
    assert report.warnings == [
        "Export: Unity's package has no shader for impostors, so it has crossed cards."
    ]
    assert not any("impostor" in path.name for path in report.files)

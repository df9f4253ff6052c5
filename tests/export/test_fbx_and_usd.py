"""The two formats for other programs, against a .glb of the same patch as trimesh reads it."""

import json
import sys
import zipfile

import numpy as np
import pytest
import trimesh
import ufbx
from pxr import UsdGeom, UsdShade

import plants
from plants.encoding.axes import Y_UP
from plants.geometry import vectors
from plants.readers.formats.fbx.elements import keep_alive
from tests.export.read_back import drawn
from tests.export.read_dcc import Fbx, apart, instancers, rows, usd_triangles, valid_stage, wedges

SMALL = {"texture_size": 64}


@pytest.fixture(scope="module")
def patch(tmp_path_factory):
    return plants.generate(wedges(tmp_path_factory.mktemp("source"), "Odd wedges"))


@pytest.fixture(scope="module")
def ferns(tmp_path_factory):
    """With cut-outs, maps, tints and wind."""
    folder = tmp_path_factory.mktemp("ferns")
    project = plants.load("fern").set("Seed.count", 2).set("Seed.variants", 1)
    files = (folder / f"f.{suffix}" for suffix in ("glb", "fbx", "usdc", "usdz"))
    plants.generate_files(project, *files, lods=2, cards=True, texture_size=128)
    return folder


@pytest.mark.parametrize("options", [{}, {"layout": "merged"}, {"preset": "unreal", "layout": "instanced"}])
def test_each_has_every_plant_where_it_stands(patch, tmp_path, options):
    patch.export(*(tmp_path / f"a.{s}" for s in ("glb", "fbx", "usdc", "usdz")), **SMALL, **options)
    wanted, fbx = drawn(tmp_path / "a.glb").positions, Fbx(tmp_path / "a.fbx")
    assert apart(fbx.triangles(), wanted) < 1e-4
    assert len(fbx.scene.meshes) == 2 or options == {"layout": "merged"}
    assert (fbx.unit, fbx.axes[1]) == ((0.01, 4) if "preset" in options else (1, 2))
    for name in ("a.usdc", "a.usdz"):
        assert apart(usd_triangles(valid_stage(tmp_path / name)), wanted) < 0.01


def test_each_says_which_plant_is_which(patch, tmp_path):
    patch.export(tmp_path / "a.fbx", tmp_path / "a.usdz", **SMALL)
    wanted = {plant.id: plant.x for plant in patch.placements}
    stage = valid_stage(tmp_path / "a.usdz")
    (instancer,) = instancers(stage)
    east = np.array(instancer.GetPositionsAttr().Get())[:, 0]
    assert dict(zip(instancer.GetIdsAttr().Get(), east, strict=True)) == pytest.approx(wanted, abs=1e-5)
    assert instancer.GetPrim().GetAttribute("userProperties:node").Get() == "Odd wedges"
    nodes = [node for node in Fbx(tmp_path / "a.fbx").nodes.values() if node.node_depth == 3]
    found = {int(node.name.rpartition("_")[2]): node.local_transform.translation.x for node in nodes}
    assert found == pytest.approx(wanted, abs=1e-5)
    assert {p.value_str for node in nodes for p in node.props.props if p.name == "node"} == {"Odd wedges"}


def test_far_plants_and_their_colliders_keep_their_places(tmp_path):
    project = wedges(tmp_path).add("Transform", translate=(500_000, 0, 0)).connect("Seed", "Transform")
    plants.generate_files(
        project, *(tmp_path / f"a.{s}" for s in ("glb", "fbx", "usdc")), colliders=True, **SMALL
    )
    wanted, stage = drawn(tmp_path / "a.glb").positions, valid_stage(tmp_path / "a.usdc")
    assert wanted[..., 0].min() > 499_000 and apart(Fbx(tmp_path / "a.fbx").triangles(), wanted) < 1e-3
    solid = Fbx(tmp_path / "a_colliders.fbx").triangles()
    assert apart(usd_triangles(stage), wanted) < 0.01 and apart(usd_triangles(stage, "guide"), solid) < 0.01
    assert np.abs(solid.mean(axis=(0, 1)) - wanted.mean(axis=(0, 1))).max() < 0.5


def test_euler_angles_hold_at_a_quarter_turn():
    turns = vectors.from_euler([(0, 0, 90), (20, 0, -90), (0, 30, 90), (10, 20, 30)])
    wanted = Y_UP.matrix @ turns @ Y_UP.matrix.T
    assert np.allclose(vectors.from_euler(Y_UP.euler_degrees(turns)), wanted, atol=1e-5)


def test_each_holds_the_levels(ferns):
    fbx, stage = Fbx(ferns / "f.fbx"), valid_stage(ferns / "f.usdz")
    assert [len(keep_alive(group).lod_levels) for group in fbx.scene.lod_groups] == [3, 3]
    (path,) = instancers(stage)[0].GetPrototypesRel().GetTargets()
    for number, name in enumerate(("f.glb", "f_lod1.glb", "f_cards.glb")):
        wanted = drawn(ferns / name).positions
        assert apart(fbx.triangles(lambda name, n=number: name.endswith(f"_LOD{n}")), wanted) < 1e-4
        stage.GetPrimAtPath(path).GetVariantSet("LOD").SetVariantSelection(f"LOD{number}")
        assert apart(usd_triangles(stage), wanted) < 0.005


def test_an_fbx_has_the_columns_and_images_of_the_glb(ferns):
    fbx = Fbx(ferns / "f.fbx")
    mesh = fbx.mesh(next(name for name in fbx.nodes if name.endswith("_LOD0")))
    glb = next(iter(trimesh.load_scene(ferns / "f.glb", process=False).geometry.values()))
    assert np.allclose(rows(mesh.vertex_normal.values), glb.vertex_normals, atol=1e-4)
    assert np.allclose(rows(mesh.vertex_uv.values), glb.visual.uv, atol=1e-6)
    assert [each.name for each in mesh.uv_sets] == ["UVMap", "wind", "wind_plant"]
    assert rows(mesh.uv_sets[1].vertex_uv.values)[:, 0].max() > 0.3
    frame = [rows(each.values) for each in (mesh.vertex_tangent, mesh.vertex_bitangent, mesh.vertex_normal)]
    assert np.allclose(np.abs(np.linalg.det(np.stack(frame, axis=1))), 1, atol=0.02)
    assert 0.5 < rows(mesh.vertex_color.values).min() <= 1
    assert all((ferns / name).is_file() for name in fbx.images())
    cards = keep_alive(fbx.mesh(next(name for name in fbx.nodes if name.endswith("_LOD2"))).materials[0]).fbx
    colour, cut, bumps = (
        keep_alive(slot.texture) for slot in (cards.diffuse_color, cards.transparency_color, cards.normal_map)
    )
    assert colour.relative_filename == cut.relative_filename and "normal" in bumps.relative_filename
    assert colour.wrap_u == ufbx.WrapMode.CLAMP and not len(fbx.scene.metadata.warnings)


def test_import_model_reads_an_fbx_back(ferns, tmp_path):
    back = plants.Project().add("Import Model", "Model", file=ferns / "f.fbx")
    plants.generate_files(back, tmp_path / "back.glb")
    found, wanted = drawn(tmp_path / "back.glb"), drawn(ferns / "f.glb")
    assert len(found) == len(wanted) and np.allclose(
        np.ptp(found.bounds, axis=0), np.ptp(wanted.bounds, axis=0)
    )
    assert np.abs(found.texels.mean(axis=(0, 1)) - wanted.texels.mean(axis=(0, 1))).max() < 6


def test_usd_materials_have_cut_outs_and_maps(ferns):
    stage = valid_stage(ferns / "f.usdz")
    next(p for p in stage.Traverse() if p.HasVariantSets()).GetVariantSet("LOD").SetVariantSelection("LOD2")
    mesh = next(prim for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh))
    surface = UsdShade.MaterialBindingAPI(mesh).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    assert surface.GetInput("opacityThreshold").Get() == 0.5
    wires = {"diffuseColor": "rgb", "opacity": "a", "normal": "rgb", "occlusion": "r", "roughness": "g"}
    with zipfile.ZipFile(ferns / "f.usdz") as archive:
        for slot, channels in wires.items():
            image, output, _ = surface.GetInput(slot).GetConnectedSource()
            assert output == channels and archive.read(image.GetInput("file").Get().path[2:])[1:4] == b"PNG"
    assert {"st", "st1", "st2"} <= {each.GetPrimvarName() for each in UsdGeom.PrimvarsAPI(mesh).GetPrimvars()}


def test_the_same_patch_gives_the_same_bytes(patch, tmp_path, monkeypatch):
    names = ("a.fbx", "a.usdc", "a.usdz")
    patch.export(*(tmp_path / "one" / name for name in names), **SMALL)
    monkeypatch.setattr("time.time", lambda: 2e9)
    patch.export(*(tmp_path / "two" / name for name in names), **SMALL)
    for name in names:
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "options"), [("a.usdz", {}), ("a", {"preset": "blender", "layout": "package"})]
)
def test_a_missing_usd_core_is_named_before_any_work(boxes, tmp_path, monkeypatch, name, options):
    monkeypatch.setitem(sys.modules, "pxr", None)
    with pytest.raises(plants.SporelingError, match="`pip install usd-core`"):
        plants.generate_files(boxes, tmp_path / name, progress=lambda *_: pytest.fail("it began"), **options)
    with pytest.raises(plants.SporelingError, match="`pip install usd-core`"):
        plants.generate_batch(boxes, [1], tmp_path / "rolls", formats=["usdc"])
    assert not list(tmp_path.iterdir())


def test_a_variants_glb_has_its_mesh_on_its_root(patch, tmp_path):
    files = patch.export(tmp_path / "a.glb", preset="unity", **SMALL).files
    data = next(file for file in files if file.suffix == ".glb").read_bytes()
    gltf = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    assert [gltf["nodes"][root].get("mesh") for root in gltf["scenes"][0]["nodes"]] == [0]


@pytest.mark.parametrize("height", [0.1, 3])
def test_unreal_never_gets_a_ground_as_hulls(tmp_path, height):
    points = [f"v {x} {height * np.sin(x * y)} {y}" for x in range(0, 15, 3) for y in range(0, 15, 3)]
    faces = [f"f {n} {n + 1} {n + 6} {n + 5}" for n in range(1, 20) if n % 5]
    (tmp_path / "ground.obj").write_text("\n".join(points + faces))
    project = plants.Project().add("Import Model", file=tmp_path / "ground.obj")
    files = tmp_path / "a.fbx", tmp_path / "a.glb"
    report = plants.generate_files(project, *files, preset="unreal", colliders=True, **SMALL)
    assert list(Fbx(files[0]).nodes) == list(trimesh.load_scene(files[1]).geometry) == ["SM_a_mesh"]
    assert any("Use Complex Collision As Simple" in warning for warning in report.warnings)

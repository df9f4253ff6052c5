import zlib

import numpy as np
import pytest
from numpy.testing import assert_allclose
from panda3d import core

from plants import SporelingError
from plants.base import child_process, limits
from plants.readers import isolation
from plants.readers.model import read_model
from tests.readers.samples import facing, png, written

POOL = """<VertexPool> pool {
  <Vertex> 0 { 0 0 0 <UV> { 0 0 } <RGBA> { 1 0.5 0 1 } }
  <Vertex> 1 { 1 0 0 <UV> { 1 0 } <RGBA> { 1 1 1 1 } }
  <Vertex> 2 { 0 2 0 <UV> { 0 1 } <RGBA> { 1 1 1 1 } }
}
"""
LEAF = "<Group> Leaf { <Polygon> { <VertexRef> { 0 1 2 <Ref> { pool } } } }\n"


def moved(x, y, z):
    return f"<Transform> {{ <Translate> {{ {x} {y} {z} }} }}"


def test_an_egg_is_y_up_unless_it_says_otherwise(tmp_path):
    saved = (POOL + LEAF).rstrip().replace("\n", "\r\n").encode("utf-16")
    mesh = read_model(written(tmp_path / "fougère 1.EGG", saved)).meshes["Leaf"]
    assert_allclose(facing(mesh), [[0, -1, 0]], atol=1e-6)
    assert_allclose(mesh.points["colour"].min(axis=0), [1, 0.214, 0], atol=3e-3)
    packed = zlib.compress(("<CoordinateSystem> { Z-up }\n" + POOL + LEAF).encode())
    assert_allclose(facing(read_model(written(tmp_path / "leaf.egg.pz", packed)).geometry()), [[0, 0, 1]])


def test_an_eggs_joints_empties_references_and_cut_outs(tmp_path):
    written(tmp_path / "maps" / "Leaf.PNG", png())
    written(tmp_path / "other.egg", POOL + LEAF.replace("Leaf", "Other"))
    card = LEAF.replace("<Polygon> {", "<Polygon> { <TRef> { skin } <BFace> { 1 }")
    text = f"""<CoordinateSystem> {{ Z-up }}
    <Texture> skin {{ "C:\\Users\\someone\\maps\\leaf.png" }} <Texture> lost {{ "//server/share/lost.png" }}
    {POOL} {card} {LEAF.replace("<Polygon> {", "<Polygon> { <TRef> { lost }")}
    <Group> side {{ {moved(1, 2, 3)} }}
    <Group> rig {{ <Dart> {{ 1 }} <Joint> root {{ {moved(0, 0, 1)} <Joint> top {{ {moved(0, 0, 2)} }} }} }}
    <Instance> copy {{ {moved(10, 0, 0)} <File> {{ other }} }}"""
    model = read_model(written(tmp_path / "leaf.egg", text))
    sockets = dict(zip(model.sockets["name"].tolist(), model.sockets["position"].tolist(), strict=True))
    assert sockets == {"side": [1, 2, 3], "root": [0, 0, 1], "top": [0, 0, 3]}
    (material,) = model.meshes["Leaf"].materials
    assert material.cutout and material.state.two_sided and model.meshes["Leaf"].triangle_count == 1
    assert material.texture.pixels[0, 0].tolist() == [255, 0, 0, 255]
    assert_allclose(model.meshes["Other"].positions.max(axis=0), [11, 0, 2], atol=1e-6)
    (warning,) = model.warnings
    assert "'lost.png' is missing" in warning


def card(name, texture=None):
    maker = core.CardMaker(name)
    maker.set_frame(0, 1, 0, 2)
    path = core.NodePath(maker.generate())
    if texture:
        path.set_texture(texture)
    return path


def saved_bam(root, path):
    assert root.write_bam_file(core.Filename.from_os_specific(str(path)))
    return path


def test_a_bams_textures_levels_and_empties(tmp_path):
    beside = core.Texture()
    beside.read(core.Filename.from_os_specific(str(written(tmp_path / "old" / "bark.png", png()))))
    inside = core.Texture("inside")
    inside.setup_2d_texture(1, 2, core.Texture.T_unsigned_byte, core.Texture.F_rgb)
    inside.set_ram_image_as(bytes([0, 0, 255, 0, 255, 0]), "RGB")
    root = core.NodePath("plant")
    card("Bark", beside).reparent_to(root)
    levels = root.attach_new_node(core.LODNode("Cap"))
    for name, near, far in (("far", 10, 100), ("near", 0, 10)):
        level = card(name, inside)
        level.reparent_to(levels)
        level.set_x(near)
        levels.node().add_switch(far, near)
    root.attach_new_node("top").set_pos_hpr((0, 0, 2), (0, 0, 90))
    saved_bam(root, tmp_path / "old" / "plant.bam")
    (tmp_path / "old").rename(tmp_path / "new")

    model = read_model(tmp_path / "new" / "plant.bam")
    assert model.warnings == ()
    assert model.levels() == [["Bark", "Cap_LOD0"], ["Bark", "Cap_LOD1"]]
    assert model.meshes["Cap_LOD1"].positions[:, 0].min() == 10
    assert model.meshes["Bark"].materials[0].texture.pixels[0, 0].tolist() == [255, 0, 0, 255]
    assert model.meshes["Cap_LOD0"].materials[0].texture.pixels[:, 0, :3].tolist() == [
        [0, 255, 0],
        [0, 0, 255],
    ]
    assert_allclose(model.sockets["rotation"][:, :, 2], [[1, 0, 0]], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.egg", POOL + LEAF[:40], "truncated or corrupt .line [67]: syntax"),
        ("a.egg", POOL + LEAF.replace("0 1 2", "0 1 7"), "Undefined vertices"),
        ("a.egg", POOL + LEAF + "<File> { a.egg }", "cycle"),
        ("a.egg.pz", zlib.compress((POOL + LEAF).encode())[:-9], "truncated"),
        ("a.bam", np.random.default_rng(1).bytes(500), "not a bam"),
    ],
    ids=["cut", "index", "cycle", "packed", "noise"],
)
def test_a_fault_is_named_with_its_file(tmp_path, name, content, cause):
    with pytest.raises(SporelingError, match=f"{name}: .*{cause}"):
        read_model(written(tmp_path / name, content))


def test_a_truncated_bam_is_refused(tmp_path):
    data = saved_bam(card("Leaf"), tmp_path / "leaf.bam").read_bytes()
    for length in range(6, len(data)):
        with pytest.raises(SporelingError, match=r"leaf\.bam: .*ends early"):
            read_model(written(tmp_path / "leaf.bam", data[:length]))


def test_a_packed_file_cannot_swell_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MODEL_BYTES", 2**20)
    with pytest.raises(SporelingError, match="over the limit of 1 MB"):
        read_model(written(tmp_path / "a.egg.pz", zlib.compress(bytes(2**21))))


@pytest.mark.parametrize(("fault", "cause"), [("os.abort()", "crashed"), ("time.sleep(60)", "still at work")])
def test_a_loader_that_dies_or_hangs_costs_only_a_message(tmp_path, monkeypatch, fault, cause):
    monkeypatch.setattr(child_process, "_START", f"import os, time; {fault}")
    monkeypatch.setattr(isolation, "SECONDS", 0.3 if "sleep" in fault else 30)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SporelingError, match=f"a.egg: .*{cause}"):
        read_model(written(tmp_path / "a.egg", POOL + LEAF))

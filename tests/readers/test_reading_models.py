"""What all the formats share, and the rigged stem that Blender wrote."""

import struct
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from plants import SporelingError
from plants.readers.model import Model, read_model
from tests.readers.samples import BLENDER, Gltf, png, written


@pytest.mark.parametrize("name", ["stem.glb", "stem.fbx"])
def test_blenders_rigged_stem(name):
    model = read_model(BLENDER / name)
    assert [model.geometry(names).triangle_count for names in model.levels()] == [48, 32, 16]
    mesh = model.geometry()
    bounds = [mesh.positions.min(axis=0), mesh.positions.max(axis=0)]
    assert_allclose(bounds, [[-0.02, -0.02, 0], [0.04, 0.02, 0.2]], atol=1e-6)
    rows = [model.sockets["name"].tolist().index(socket) for socket in ("top", "side")]
    assert_allclose(model.sockets["position"][rows], [[0.03, 0.01, 0.2], [0.017, 0, 0.1]], atol=1e-6)
    assert_allclose(model.sockets["rotation"][rows, :, 2], [[0.6, 0, 0.8], [1, 0, 0]], atol=1e-5)
    heights = mesh.at_corners("position")[:, 2]
    assert_allclose(mesh.at_corners("uv")[:, 1], heights / 0.2, atol=1e-5)
    assert mesh.materials[0].texture.pixels[:, 0, :3].tolist() == [[0, 0, 255], [255, 0, 0]]
    foot = heights < 1e-4
    assert (np.sum(mesh.at_corners("normal")[foot] * mesh.at_corners("position")[foot], axis=1) > 0.018).all()


def test_a_truncated_fbx_is_refused(tmp_path):
    with pytest.raises(SporelingError, match=r"CUT\.FBX: it is truncated"):
        read_model(written(tmp_path / "CUT.FBX", (BLENDER / "stem.fbx").read_bytes()[:9000]))


@pytest.mark.parametrize(
    ("named", "found"),
    [
        ("C:\\Users\\someone\\Desktop\\bark.png", "bark.png"),
        ("/home/someone/art/maps/bark.png", "maps/bark.png"),
        (".\\Maps\\BARK.PNG", "maps/bark.png"),
        ("old%20bark.png", "old bark.png"),
        ("100%25.png", "100%25.png"),
        ("bark.png", "Textures/bark.png"),
        ("../art/bark.png", "../art/bark.png"),
        ("file:///D:/art/bark.png", "bark.png"),
        ("\\\\studio\\art\\bark.png", "bark.png"),
        ("écorce.png", unicodedata.normalize("NFD", "écorce.png")),
    ],
)
def test_a_texture_path_from_another_machine_is_found(tmp_path, named, found):
    written(tmp_path / "mes modèles" / found, png())
    model = read_model(written(tmp_path / "mes modèles" / "LEAF.GLB", Gltf().textured(named).binary()))
    assert model.warnings == ()
    assert model.geometry().materials[0].texture.pixels.shape == (2, 1, 4)


def claiming(width, height):
    """A PNG whose header gives this size."""
    header = b"IHDR" + struct.pack(">II", width, height) + png()[24:29]
    return png()[:12] + header + struct.pack(">I", zlib.crc32(header)) + png()[33:]


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ("gone.png", "'gone.png' is missing"),
        ("a\0b/" + "x" * 5000, "is missing"),
        (png()[:45], "corrupt"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not read"),
        (claiming(9000, 9000), "over the limit"),
        (claiming(90000, 90000), "over the limit"),
    ],
    ids=["missing", "no name", "cut", "program", "large", "huge"],
)
def test_a_texture_that_cannot_be_had_is_a_warning(tmp_path, image, cause):
    model = read_model(written(tmp_path / "leaf.glb", Gltf().textured(image).binary()))
    (warning,) = model.warnings
    assert cause in warning
    assert model.textures == () and model.geometry().triangle_count == 1


@pytest.mark.parametrize(
    "address", ["https://example.invalid/a", "\\\\example.invalid\\b\\a", "%2F%2Fexample.invalid/a"]
)
def test_a_network_address_is_never_looked_at(tmp_path, monkeypatch, address):
    looked = []
    monkeypatch.setattr(Path, "is_file", lambda path: looked.append(path))
    assert read_model(written(tmp_path / "a.glb", Gltf().textured(address).binary())).warnings
    with pytest.raises(SporelingError, match="is missing"):
        read_model(written(tmp_path / "a.gltf", Gltf().text(address)))
    assert looked and all(path.is_relative_to(tmp_path.parent) for path in looked)


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        (["Cap"], [["Cap"]]),
        (["Cap_LOD2", "Cap", "Cap_LOD1"], [["Cap"], ["Cap_LOD1"], ["Cap_LOD2"]]),
        (["Cap_LOD0", "Cap_lod1", "Stem"], [["Cap_LOD0", "Stem"], ["Cap_lod1", "Stem"]]),
        (["Cap.001", "Cap_LOD1.001"], [["Cap.001"], ["Cap_LOD1.001"]]),
        (["Sphere", "Cap_LOD1"], [["Sphere"], ["Cap_LOD1"]]),
        (["Cap_LOD1", "Cap_LOD2"], [["Cap_LOD1"], ["Cap_LOD2"]]),
        (["Clod1", "Clod2"], [["Clod1", "Clod2"]]),
    ],
)
def test_levels_of_detail_go_by_name(names, levels):
    assert Model(dict.fromkeys(names), {}, (), (), ()).levels() == levels


def test_other_files_and_folders_are_refused(tmp_path):
    with pytest.raises(SporelingError, match=r"cap\.blend: .*\.glb"):
        read_model(written(tmp_path / "cap.blend", "BLENDER"))
    (tmp_path / "folder.obj").mkdir()
    with pytest.raises(SporelingError, match="not an ordinary file"):
        read_model(tmp_path / "folder.obj")

"""`leaf.glb` is a skinned, textured and coloured leaf. glTF Transform and gltfpack made the others from it."""

import json
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import plants
from plants.base import optional
from plants.readers.model import read_model
from tests.readers.samples import INPUTS, Gltf, corners, facing, written

LEAVES = INPUTS.parent / "compressed"


def changed(name, folder, change):
    """A copy of a file, after `change(root, binary)`."""
    data = (LEAVES / name).read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    root, binary = json.loads(data[20:end]), bytearray(data[end + 8 :])
    change(root, binary)
    text = json.dumps(root).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + data[end : end + 8] + binary
    return written(folder / name, data[:12] + chunks)


def test_blenders_draco_cube():
    found = plants.inspect(INPUTS / "draco.glb")
    assert (found["triangles"], found["warnings"]) == (12, [])
    assert_allclose([*found["size"], found["area"]], [2, 2, 2, 24], atol=1e-3)


@pytest.mark.parametrize(
    "kind", ["draco", "draco_sequential", "meshopt", "meshopt_filters", "meshopt_khr", "quantised"]
)
def test_every_attribute_survives_compression(kind):
    model = read_model(LEAVES / f"leaf_{kind}.glb")
    plain, packed = read_model(LEAVES / "leaf.glb").geometry(), model.geometry()
    assert model.warnings == () and packed.triangle_count == 32
    nearest = cdist(packed.positions, plain.positions).argmin(axis=1)
    for name, error in (("position", 0.005), ("normal", 0.02), ("uv", 0.002), ("colour", 0.01)):
        assert_allclose(packed.points[name], plain.points[name][nearest], atol=error)
    twins = cdist(corners(packed).mean(axis=1), corners(plain).mean(axis=1)).argmin(axis=1)
    assert_allclose(facing(packed), facing(plain)[twins], atol=0.001)
    assert np.array_equal(packed.materials[0].texture.pixels, plain.materials[0].texture.pixels)


def draco_view(root):
    packed = root["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]
    return root["bufferViews"][packed["bufferView"]]


def meshopt_view(root):
    return next(v["extensions"]["EXT_meshopt_compression"] for v in root["bufferViews"] if "extensions" in v)


def claim_a_billion_faces(root, binary):
    start = draco_view(root).get("byteOffset", 0) + 11
    binary[start : start + 5] = b"\xff\xff\xff\xff\x03"


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("draco", lambda root, _: draco_view(root).update(byteLength=90), "Draco data is truncated"),
        ("draco_sequential", claim_a_billion_faces, "Draco data is truncated"),
        ("meshopt", lambda root, _: meshopt_view(root).update(byteLength=40), "meshopt data is truncated"),
        ("meshopt", lambda root, _: meshopt_view(root).update(count=2**40), "over the limit"),
    ],
)
def test_damaged_data_is_refused(tmp_path, name, change, cause):
    with pytest.raises(plants.SporelingError, match=rf"leaf_{name}\.glb: .*{cause}"):
        read_model(changed(f"leaf_{name}.glb", tmp_path, change))


@pytest.mark.parametrize("kind", ["draco", "meshopt"])
def test_data_that_decodes_to_another_size_is_reported(tmp_path, kind):
    def shrink(root, _):
        root["accessors"][root["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]["max"][1] = 0.5

    assert "may be damaged" in read_model(changed(f"leaf_{kind}.glb", tmp_path, shrink)).warnings[0]


def test_a_missing_decoder_is_named_unless_the_file_also_holds_plain_data(tmp_path, monkeypatch):
    monkeypatch.setattr(optional, "find_spec", lambda _: None)
    for kind, package in (("draco", "DracoPy"), ("meshopt", "meshopt")):
        with pytest.raises(plants.SporelingError, match=f"pip install {package}"):
            read_model(LEAVES / f"leaf_{kind}.glb")
    gltf = Gltf()
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}}
    gltf.root["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": {"buffer": 0}}
    assert read_model(written(tmp_path / "a.glb", gltf.binary())).geometry().triangle_count == 1

import json
import tracemalloc

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

from plants import SporelingError
from plants.readers.model import read_model
from tests.readers.samples import SQUARE, TRIANGLE, Gltf, corners, facing, png, written

QUARTER_TURN_ABOUT_Z = [0, 0, 0.5**0.5, 0.5**0.5]


@pytest.fixture
def read(tmp_path):
    return lambda gltf, **options: read_model(written(tmp_path / "leaf.glb", gltf.binary()), **options)


def test_a_scene_from_another_writer_comes_in_upright(tmp_path):
    scene = trimesh.Scene()
    move = trimesh.transformations.euler_matrix(0.3, 0.5, 0.7) + np.eye(4, k=3)
    scene.add_geometry(trimesh.creation.cone(0.5, 2), node_name="Cone", transform=move)
    mesh = read_model(written(tmp_path / "cone.glb", scene.export(file_type="glb"))).meshes["Cone"]
    x, y, z = np.moveaxis(scene.to_geometry().triangles, 2, 0)
    assert_allclose(corners(mesh), np.stack([x, -z, y], axis=2), atol=1e-6)


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 2, 1, 3]), (5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])])
@pytest.mark.parametrize("indexed", [True, False])
def test_lists_strips_and_fans_all_face_one_way(read, mode, order, indexed):
    gltf = Gltf(SQUARE if indexed else [SQUARE[i] for i in order])
    gltf.primitive |= {"mode": mode, **({"indices": gltf.accessor(order, "uint8")} if indexed else {})}
    mesh = read(gltf).geometry()
    assert_allclose(facing(mesh), [[0, -0.5, 0]] * 2)
    assert_allclose(mesh.at_corners("normal"), [[0, -1, 0]] * 6, atol=1e-6)


def test_a_sparse_accessor_replaces_its_rows(read):
    gltf = Gltf()
    indices = {"bufferView": gltf.view(bytes([2])), "componentType": 5121}
    values = {"bufferView": gltf.view(np.float32([0, 7, 0]).tobytes())}
    gltf.root["accessors"][0]["sparse"] = {"count": 1, "indices": indices, "values": values}
    assert read(gltf).geometry().positions[2].tolist() == [0, 0, 7]


def test_interleaved_and_normalised_attributes(read):
    rows = np.zeros(3, [("position", "f4", 3), ("colour", "u1", 4)])
    rows["position"], rows["colour"] = TRIANGLE, (255, 51, 0, 255)
    gltf = Gltf()
    view = gltf.root["accessors"][0]["bufferView"] = gltf.view(rows.tobytes(), byteStride=16)
    gltf.attribute("COLOR_0", np.zeros((3, 4)), "uint8", normalized=True, bufferView=view, byteOffset=12)
    mesh = read(gltf).geometry()
    assert_allclose(mesh.positions, [[0, 0, 0], [1, 0, 0], [0, 0, 2]])
    assert_allclose(mesh.points["colour"], [[1, 0.2, 0]] * 3)


def test_a_mirrored_node_is_not_inside_out(read):
    gltf = Gltf()
    gltf.attribute("NORMAL", [[0, 0, 1]] * 3)
    gltf.node["scale"] = [-3, 1, 5]
    mesh = read(gltf).geometry()
    assert_allclose(facing(mesh), [[0, -3, 0]])
    assert_allclose(mesh.points["normal"], [[0, -1, 0]] * 3)


def test_a_skinned_mesh_follows_its_bones_and_not_its_node(read):
    gltf = Gltf()
    gltf.attribute("JOINTS_0", [[0, 9, 0, 0]] * 3, "uint8")
    gltf.attribute("WEIGHTS_0", [[1, 0, 0, 0]] * 3)
    gltf.node |= {"skin": 0, "translation": [100, 0, 0]}
    gltf.root["nodes"] += [
        {"name": "Armature", "children": [2], "translation": [0, 1, 0]},
        {"name": "top", "rotation": QUARTER_TURN_ABOUT_Z},
    ]
    gltf.root["scenes"][0]["nodes"] = [0, 1]
    gltf.root["skins"] = [{"joints": [2], "inverseBindMatrices": gltf.accessor([np.diag([2, 2, 2, 1])])}]
    model = read(gltf)
    assert_allclose(model.geometry().positions, [[0, 0, 1], [0, 0, 3], [-4, 0, 1]], atol=1e-6)
    assert model.sockets["name"].tolist() == ["top"]
    assert_allclose(model.sockets["position"], [[0, 0, 1]])
    assert_allclose(model.sockets["rotation"][0, :, 2], [-1, 0, 0], atol=1e-6)


def test_named_empties_are_sockets_but_wrappers_and_cameras_are_not(read):
    gltf = Gltf()
    gltf.node |= {"children": [2, 3, 4, 5], "scale": [2, 2, 2]}
    leaf = {"name": "leaf", "translation": [0, 1, 0]}
    gltf.root["nodes"] += [
        {"name": "RootNode", "children": [0]},
        leaf,
        leaf,
        {},
        {"name": "eye", "camera": 0},
    ]
    gltf.root["scenes"][0]["nodes"] = [1]
    sockets = read(gltf).sockets
    assert sockets["name"].tolist() == ["leaf", "leaf.001"]
    assert_allclose(sockets["position"], [[0, 0, 2]] * 2)
    assert_allclose(sockets["rotation"], [np.eye(3)] * 2)


def test_default_morph_weights_apply(read):
    gltf = Gltf()
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor([[4, 0, 0]] * 3)}]
    gltf.root["meshes"][0]["weights"] = [0.5]
    assert read(gltf).geometry().positions[:, 0].tolist() == [2, 3, 2]


def test_gpu_instances_are_all_read(read):
    gltf = Gltf()
    attributes = {"TRANSLATION": gltf.accessor([[0, 0, 0], [5, 0, 0]])}
    gltf.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    assert read(gltf).geometry().positions[:, 0].tolist() == [0, 1, 0, 5, 6, 5]


def test_a_cut_out_keeps_its_texture_colour_and_sides(read):
    gltf = Gltf().textured(png(), alphaMode="MASK", doubleSided=True)
    gltf.root["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.2140, 1, 0, 1]
    mesh = read(gltf).geometry()
    (material,) = mesh.materials
    assert material.cutout and material.state.two_sided and material.separate
    assert_allclose(material.colour, (0.5, 1, 0), atol=1e-3)
    assert material.texture.pixels[:, 0].tolist() == [[255, 0, 0, 255], [0, 0, 255, 0]]
    assert_allclose(mesh.points["uv"], [[0, 0], [1, 0], [0, 0.75]])


def test_a_texture_transform_moves_the_uvs(read):
    gltf = Gltf().textured(png())
    placement = {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 1]}}
    gltf.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = placement
    assert_allclose(read(gltf).geometry().points["uv"][:, 0], [0.5, 2.5, 0.5])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda g: g.primitive.update(indices=g.accessor([0, 1, 3], "uint16")), "bad index: 3"),
        (lambda g: g.node.update(mesh=-1), "bad index: -1"),
        (lambda g: g.attribute("POSITION", [[0, 0, np.nan]] * 3), "NaN"),
        (lambda g: g.node.update(scale=[1, np.nan, 1]), "NaN"),
        (lambda g: g.node.update(scale=[1e30, 1, 1]), "from the origin"),
        (lambda g: g.node.update(children=[0]), "cycle"),
        (lambda g: g.root["nodes"].extend([{"children": [2]}, {"children": [1]}]), "cycle"),
        (lambda g: g.root["accessors"][0].update(count=30), "truncated"),
        (lambda g: g.root["accessors"][0].pop("type"), "'type' is missing"),
        (lambda g: g.attribute("NORMAL", [[0, 0, 1]]), "3 rows"),
        (lambda g: g.primitive.update(mode=1), "no faces"),
        (lambda g: g.root.update(asset={"version": "1.0"}), "glTF 1"),
    ],
)
def test_a_fault_is_named_with_its_file(read, change, cause):
    gltf = Gltf()
    change(gltf)
    with pytest.raises(SporelingError, match=rf"leaf\.glb: .*{cause}"):
        read(gltf)


def test_a_glb_cut_anywhere_says_so(tmp_path):
    data = Gltf().binary()
    for length in range(0, len(data), 7):
        with pytest.raises(SporelingError, match="truncated"):
            read_model(written(tmp_path / "cut.glb", data[:length]))


def test_a_small_file_that_claims_to_be_huge_is_refused_before_the_memory_is_taken(read):
    gltf = Gltf()
    gltf.root["accessors"][0] = {"componentType": 5126, "type": "VEC3", "count": 3_000_000}
    gltf.root["nodes"] *= 100
    del gltf.root["scenes"]
    tracemalloc.start()
    try:
        with pytest.raises(SporelingError, match="over the limit of 20,000,000"):
            read(gltf)
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def test_a_deep_chain_of_nodes_is_read(read):
    gltf = Gltf()
    gltf.root["nodes"] += [{"children": [n], "translation": [0, 1, 0]} for n in range(3000)]
    gltf.root["scenes"][0]["nodes"] = [3000]
    assert read(gltf).geometry().positions[0, 2] == 3000


def test_a_missing_buffer_is_named(tmp_path):
    gltf = Gltf()
    path = written(tmp_path / "leaf.gltf", gltf.text("my%20leaf.bin"))
    with pytest.raises(SporelingError, match=r"'my leaf\.bin' is missing"):
        read_model(path)
    written(tmp_path / "My Leaf.BIN", gltf.data)
    assert read_model(path).geometry().triangle_count == 1


def test_whole_numbers_may_have_a_decimal_point(tmp_path):
    text = json.dumps(json.loads(Gltf().text(), parse_int=float))
    assert read_model(written(tmp_path / "leaf.gltf", text.encode("utf-16"))).geometry().triangle_count == 1

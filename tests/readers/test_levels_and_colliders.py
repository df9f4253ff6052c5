"""How each engine and converter marks levels of detail and collision meshes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from panda3d import core

import plants
from plants.readers.model import read_model
from tests.readers.samples import INPUTS, Gltf, written

POINTS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


@pytest.fixture
def named(tmp_path):
    """An OBJ with a triangle for each of the names, which commas or bars part."""

    def read(names):
        objects = "".join(f"o {name}\nf 1 2 3\n" for name in names.replace("|", ",").split(","))
        return read_model(written(tmp_path / "a.obj", POINTS + objects))

    return read


def tree(tmp_path, nodes, roots=None, **options):
    gltf = Gltf()
    children = {child for node in nodes for child in node.get("children", ())}
    roots = roots or [number for number in range(len(nodes)) if number not in children]
    gltf.root |= {"nodes": nodes, "scenes": [{"nodes": roots}]}
    return read_model(written(tmp_path / "a.glb", gltf.binary()), **options)


def socket_names(model):
    return list(model.sockets.get("name", ()))


@pytest.mark.parametrize(
    "levels",
    [
        "Tree_LOD0|Tree_LOD1|Tree_LOD2",
        "Tree|Tree-lod1|Tree LOD 2",
        "TreeLOD0|TreeLod1",
        "LOD0|LOD1",
        "LOD_0|LOD_1",
        "LOD0_Tree|LOD1_Tree",
        "Tree_LOD00|Tree_LOD01",
        "Tree_LOD1|Tree_LOD2",
        "Tree_LOD0Shape|Tree_LOD1Shape",
        "Tree_LOD0_Cube.004|Tree_LOD1_Cube.007",
        "Tree_LOD0|Tree_LOD1.001|Tree_LOD2",
        "Tree_LOD0,Tree_LOD0.001|Tree_LOD1,Tree_LOD1.001",
        "Tree_LOD0 (1)|Tree_LOD1 (1)",
        "Oak_LOD0_Bark_0,Oak_LOD0_Leaves_0|Oak_LOD1_Atlas_0",
        "Bark_LOD0,Leaves_LOD0|Bark_LOD1,Leaves_LOD1|Tree_LOD2",
        "Trunk,Crown|Tree_LOD1",
        "Oak_LOD0|Oak_LOD1|Oak_Billboard",
        "Oak_LOD0|Oak_Billboard_LOD1",
        "Oak_Bark_LOD0,Oak_Leaves_LOD0|Oak_Impostor",
        "LOD0|Billboard",
        "Oak|Oak_billboard",
        "Clod1,Clod2,Lodgepole1,Phyllode2,LOD.001,Explod3",
        "Trunk,Leaves_Billboard",
        "Street,Billboard",
    ],
)
def test_levels_in_each_spelling(named, levels):
    assert named(levels).levels() == [level.split(",") for level in levels.split("|")]


def test_what_has_no_lower_level_is_drawn_at_them_all(named):
    assert named("Pot,Fern_LOD0,Fern_LOD1").levels() == [["Pot", "Fern_LOD0"], ["Pot", "Fern_LOD1"]]


@pytest.mark.parametrize(
    "name",
    [
        "UCX_Tree_00",
        "UBX_Tree",
        "USP_Tree_01",
        "UCP_Tree",
        "ns:UCX_Tree",
        "Tree-colonly",
        "Tree-convcolonly.001",
        "Tree_colonly",
        "Tree_collider",
        "Tree_Collision.002",
        "TreeCollider",
        "Collision_Tree",
        "Tree_Collider_Bark_0",
        "Tree_COL",
        "COL_Tree",
    ],
)
def test_a_collision_mesh_is_not_drawn(named, name):
    model = named(f"Tree,{name}")
    assert (model.levels(), model.colliders()) == ([["Tree"]], [name])


@pytest.mark.parametrize("name", ["Rock-col", "Rock-convcol", "Rock-col.001", "Tree-col"])
def test_godot_also_draws_some(named, name):
    model = named(f"Tree,{name}")
    assert (model.levels(), model.colliders()) == ([["Tree", name]], [name])


def test_innocent_names_are_only_drawn(named):
    names = "Columbine,collar,Tree_collar,broccoli,Tree-colour,moss_col,Uspallata,Collinsia,Fern_NoCollision"
    assert (named(names).levels(), named(names).colliders()) == ([names.split(",")], [])


def test_a_file_of_nothing_but_colliders_is_drawn(named):
    assert named("UCX_a,b_collider").levels() == [["b_collider"]]
    assert named("UCX_a,UCX_b").levels() == [["UCX_a", "UCX_b"]]


def test_one_plant_of_a_pack_keeps_its_own_levels_and_collider(named):
    model = named("Rock,Rock_LOD1,UCX_Rock_00,Rock_2,Rock_2_LOD1,UCX_Rock_2_00")
    for name in ("Rock", "Rock_2"):
        one = model.only([name])
        assert (one.levels(), one.colliders()) == ([[name], [f"{name}_LOD1"]], [f"UCX_{name}_00"])
    assert model.only(["Rock", "UCX_Rock_00"]).levels() == [["Rock", "UCX_Rock_00"]]


@pytest.mark.parametrize(
    "lines",
    ["o Oak;g LOD0;f;g LOD1;f;f;o Pot;g;f", "o LOD0;g bark;f;g pot;f;o LOD1;g bark;f;f;g pot;f"],
)
def test_levels_across_an_objs_objects_and_groups(tmp_path, lines):
    text = POINTS + "".join(("f 1 2 3" if line == "f" else line) + "\n" for line in lines.split(";"))
    assert plants.inspect(written(tmp_path / "a.obj", text))["levels"] == [2, 3]


def test_levels_named_on_parents_are_not_sockets():
    found = plants.inspect(INPUTS / "lods_on_parents.glb")
    assert (found["triangles"], found["levels"]) == (960, [960, 120, 24])
    assert all(socket["proposed"] for socket in found["sockets"])


def test_only_parents_are_named_and_true_sockets_stay(tmp_path):
    nodes = [
        {"name": "Oak_LOD0_with_collision", "children": [1, 8]},
        {"name": "Oak", "children": [2, 3], "translation": [1, 0, 0]},
        {"name": "LOD0", "children": [4, 5]},
        {"name": "LOD1", "children": [6, 7]},
        *({"name": "a", "mesh": 0}, {"name": "top"}, {"name": "b", "mesh": 0}, {"name": "top"}),
        *({"name": "Colliders", "children": [9]}, {"name": "Cube", "mesh": 0}),
    ]
    model = tree(tmp_path, nodes)
    assert (model.levels(), model.colliders(), socket_names(model)) == ([["a"], ["b"]], ["Cube"], ["top"])
    assert tree(tmp_path, nodes, conventions=False).levels() == [["a", "b", "Cube"]]


def test_names_that_a_converter_left_on_the_meshes(tmp_path):
    gltf = Gltf()
    gltf.root["meshes"] = [{"name": name, "primitives": [gltf.primitive]} for name in ("A_LOD0", "A_LOD1")]
    gltf.root["nodes"] = [{"name": f"Object_{number}", "mesh": number} for number in (0, 1)]
    del gltf.root["scenes"]
    assert read_model(written(tmp_path / "a.glb", gltf.binary())).levels() == [["Object_0"], ["Object_1"]]


def test_msft_lod_puts_nodes_from_outside_the_scene_in_their_owners_place(tmp_path):
    nodes = [
        {"name": "far", "children": [3]},
        {"children": [2], "translation": [5, 0, 0]},
        {"name": "near", "mesh": 0, "extensions": {"MSFT_lod": {"ids": [4, 0]}}},
        *({"name": "card", "mesh": 0}, {"name": "middle", "mesh": 0}),
    ]
    model = tree(tmp_path, nodes, roots=[1])
    assert (model.levels(), socket_names(model)) == ([["near"], ["middle"], ["card"]], [])
    assert [mesh.positions[:, 0].min() for mesh in model.meshes.values()] == [5, 5, 5]


def test_an_unknown_required_extension_is_named(tmp_path):
    gltf = Gltf()
    gltf.root["extensionsRequired"] = ["KHR_materials_unlit", "ACME_fractal_mesh"]
    path = written(tmp_path / "a.glb", gltf.binary())
    with pytest.raises(plants.SporelingError, match=r"a\.glb: .* extension 'ACME_fractal_mesh', which"):
        read_model(path)
    assert "ACME_fractal_mesh" in read_model(path, conventions=False).warnings[0]


def test_an_fbx_lod_group_whose_levels_are_groups(tmp_path):
    kinds = {"Oak": "LodGroup", "near": "Null", "far": "Null", "bark": "Mesh", "leaf": "Mesh", "card": "Mesh"}
    links = [(1, 0), (2, 1), (3, 1), (4, 2), (5, 2), (6, 3), (7, 1), (8, 4), (8, 5), (8, 6)]
    text = [
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {",
        *(f'Model: {n}, "Model::{name}", "{kinds[name]}" {{\n}}' for n, name in enumerate(kinds, 1)),
        'NodeAttribute: 7, "NodeAttribute::", "LodGroup" {\n}\nGeometry: 8, "Geometry::", "Mesh" {',
        "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n}\nConnections: {",
        *(f'C: "OO",{child},{parent}' for child, parent in links),
        "}",
    ]
    model = read_model(written(tmp_path / "a.fbx", "\n".join(text)))
    assert (model.levels(), socket_names(model)) == ([["bark", "leaf"], ["card"]], [])


def test_an_eggs_collide_groups_and_named_levels(tmp_path):
    pool = "<VertexPool> p { <Vertex> 0 { 0 0 0 } <Vertex> 1 { 1 0 0 } <Vertex> 2 { 0 1 0 } }\n"
    face = "<Polygon> { <VertexRef> { 0 1 2 <Ref> { p } } }"
    groups = [
        f"<Group> Oak_LOD0 {{ <Group> a {{ {face} }} }}",
        f"<Group> Oak_LOD1 {{ <Group> b {{ {face} }} }}",
        f"<Group> wall {{ <Collide> {{ Polyset descend }} {face} }}",
        f"<Group> step {{ <Collide> {{ Polyset keep descend }} {face} }}",
        f"<Group> trigger {{ <Collide> {{ Polyset intangible descend }} {face} }}",
    ]
    model = read_model(written(tmp_path / "step.egg", pool + "\n".join(groups)))
    assert model.levels() == [["a", "step"], ["b", "step"]]
    assert model.collider().triangle_count == 2 and not socket_names(model)


def test_a_bams_collision_solids(tmp_path):
    root = core.NodePath("plant")
    root.attach_new_node(core.CardMaker("leaf").generate())
    solids = {
        "box": (core.CollisionBox((0, 0, 1), 1, 2, 3), [[-1, -2, -2], [1, 2, 4]]),
        "ball": (core.CollisionSphere(0, 0, 1, 2), [[-2, -2, -1], [2, 2, 3]]),
        "trunk": (core.CollisionCapsule(0, 0, 0, 0, 0, 3, 1), [[-1, -1, -1], [1, 1, 4]]),
    }
    for name, (solid, _) in solids.items():
        node = root.attach_new_node(core.CollisionNode(name))
        node.node().add_solid(solid)
        node.set_x(10)
    root.write_bam_file(core.Filename.from_os_specific(str(tmp_path / "a.bam")))
    model = read_model(tmp_path / "a.bam")
    assert (model.levels(), model.colliders()) == ([["leaf"]], list(solids))
    for name, (_, bounds) in solids.items():
        points = model.meshes[name].positions
        assert_allclose([points.min(axis=0), points.max(axis=0)], np.add(bounds, (10, 0, 0)), atol=1e-5)

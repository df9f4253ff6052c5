"""Map coordinates. A far patch must be the near one, moved, to a tenth of a millimetre."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import plants
from plants.graph.values import to_text
from plants.readers.model import read_model
from tests.export.read_back import Gltf, column, drawn, farthest, geoms, load_panda, numbers, table

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"
FAR = np.array([612_345.125, 5_432_109.875, 321.5])  # float32's steps are 6 cm and 50 cm
SLOPE = np.array([[-5.01, -5.02, -1.003], [5.01, -5.02, 1.003], [5.01, 5.02, 1.003], [-5.01, 5.02, -1.003]])


def drawn_exactly(path, level=0):
    """(n, 3, 3) triangles. Panda would compose the nodes' transforms in float32, so they are composed here."""
    if path.suffix not in (".bam", ".egg"):
        return drawn(path).positions
    found = []
    for geom, _, node in geoms(load_panda(path), level):
        matrix = np.eye(4)
        for above in node.ancestors:
            matrix = matrix @ np.array(above.get_mat(), float)
        indices = [n for each in geom.decompose().get_primitives() for n in each.get_vertex_list()]
        found.append(column(geom.get_vertex_data(), "vertex", 3)[indices] @ matrix[:3, :3] + matrix[3, :3])
    return np.concatenate(found).reshape(-1, 3, 3)


def assert_moved(far, near, step=FAR):
    assert len(far) == len(near) and farthest(far.reshape(-1, 3) - step, near.reshape(-1, 3)) < 1e-4


def positions(project):
    return np.array([plant.position for plant in plants.generate(project).placements])


@pytest.fixture
def on_slope(boxes, model):
    def project(at, **settings):
        seed = boxes(size=("0.004..0.01", 0.01, 0.05), count=12, radius=3, centre=at, **settings)
        return seed.with_ground(model(f"slope{at[0]:.0f}", SLOPE + at, [[0, 1, 2, 3]]))

    return project


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_no_triangle_collapses_500_km_away(tmp_path, suffix):
    project = plants.load("bonnet").with_ground(INPUTS / "far.obj")
    plants.generate_files(project, path := tmp_path / f"a{suffix}")
    model = drawn(path)
    assert np.linalg.norm(model.facing, axis=1).min() > 0
    assert np.abs(model.bounds - (500_000, 500_000, 300)).max() < 2


@pytest.mark.parametrize("variants", [0, 2])
@pytest.mark.parametrize("suffix", [".glb", ".obj", ".egg", ".bam"])
def test_every_format_holds_the_plants_and_their_ground_in_the_artists_coordinates(
    on_slope, tmp_path, suffix, variants
):
    files = []
    for name, at in (("far", FAR), ("near", np.zeros(3))):
        project = on_slope(at, variants=variants).set("Seed.export_ground", True)
        plants.generate_files(project, tmp_path / f"{name}{suffix}", lods=2, colliders=True)
        files.append(tmp_path / f"{name}{suffix}")
    assert_moved(*map(drawn_exactly, files))
    if suffix in (".egg", ".bam"):
        assert_moved(*(drawn_exactly(file, 1) for file in files))


def test_placements_stand_on_the_artists_ground(on_slope, tmp_path):
    project = on_slope(FAR)
    x, _, z = (positions(project) - FAR).T
    assert np.allclose(z, x * 1.003 / 5.01, atol=1e-7, rtol=0) and np.ptp(x) > 2
    pooled = on_slope(FAR, variants=2)
    plants.generate_files(pooled, tmp_path / "a.glb", layout="variants")
    assert np.abs(numbers(table(tmp_path / "a.csv"), "x", "y", "z") - positions(pooled)).max() < 1e-6
    assert np.abs(drawn(next(tmp_path.glob("a_*_v00.glb"))).bounds).max() < 0.1
    plants.generate_files(pooled, tmp_path / "b.glb", gpu_instancing=True)
    file = Gltf(tmp_path / "b.glb")
    places = [
        file.accessor(node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"])
        + np.array(node["translation"])
        for node in file.json["nodes"]
        if "mesh" in node
    ]
    assert_moved(np.concatenate(places)[:, [0, 2, 1]] * (1, -1, 1), positions(pooled), 0)


def test_hand_edits_and_strokes_are_as_exact(on_slope):
    def edited(at):
        project = on_slope(at).set("Seed.count", 200).move_plant("Seed", 0, np.add(at, (0.013, 0.017, 0)))
        return positions(
            project.pin_plant("Seed", 1).paint("Seed", [np.add(at, (1.1, 0.2, 0))], 1).with_seed(4)
        )

    near = edited(np.zeros(3))
    assert len(near) < 190
    assert_moved(edited(FAR), near)


@pytest.mark.parametrize("after", [None, "Subdivide", "Fuse"])
def test_a_far_centre_or_transform_loses_nothing(boxes, tmp_path, after):
    near = boxes(size=0.01, count=5)
    moved = near.add("Transform", translate=FAR).connect("Seed", "Transform")
    found = []
    for project, last in ((near, "Seed"), (near.set("Seed.centre", FAR), "Seed"), (moved, "Transform")):
        plants.generate_files(
            project.add(after).connect(last, after) if after else project, tmp_path / "a.glb"
        )
        found.append(drawn_exactly(tmp_path / "a.glb"))
    assert_moved(found[1], found[0])
    assert_moved(found[2], found[0])


def test_layers_that_are_far_from_each_other_are_both_whole(boxes, tmp_path):
    project = (
        boxes(size=0.01, count=5).add("Seed", "Away", count=3, centre=FAR).connect("Box", "Away").add("Merge")
    )
    plants.generate_files(project.connect("Seed", "Merge").connect("Away", "Merge"), tmp_path / "a.glb")
    areas = np.linalg.norm(drawn(tmp_path / "a.glb").facing, axis=1)
    assert len(areas) == 8 * 12 and np.allclose(areas, 1e-4, rtol=0.01)


def test_the_picture_is_the_same(tmp_path):
    near = plants.load("bonnet").set("Seed.count", 4)
    for name, project in (
        ("near", near),
        ("far", near.add("Transform", translate=(6e5, 5e6, 300)).connect("Seed", "Transform")),
    ):
        plants.generate_files(project, tmp_path / f"{name}.png")
    far, near = (np.asarray(Image.open(tmp_path / f"{name}.png"), float) for name in ("far", "near"))
    assert near.std() > 10 and np.abs(far - near).mean() < 0.1


def egg_file(folder, place, head=""):
    vertices = "".join(
        f"<Vertex> {n} {{ {x!r} {y!r} {z!r} }}\n" for n, (x, y, z) in enumerate(place.tolist())
    )
    body = f"<VertexPool> p {{ {vertices} }} <Polygon> {{ <VertexRef> {{ 0 1 2 3 <Ref> {{ p }} }} }}"
    (folder / "a.egg").write_text(f"<CoordinateSystem> {{ Z-up }} {head or '<Group> {'} {body} }}")
    return folder / "a.egg"


def gltf_file(folder):
    """The fixture's square, under a node that is far away."""
    data = json.loads((INPUTS / "flipped_part.gltf").read_text())
    data["nodes"][0] |= {"translation": (FAR[[0, 2, 1]] * (1, 1, -1)).tolist(), "scale": [0.013] * 3}
    (folder / "a.gltf").write_text(json.dumps(data))
    return folder / "a.gltf"


def fbx_file(folder):
    numbers = ",".join(map(repr, ((SLOPE + FAR)[:, [0, 2, 1]] * (100, 100, -100)).ravel().tolist()))
    (folder / "a.fbx").write_text(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
        f'Geometry: 1, "Geometry::g", "Mesh" {{\nVertices: *12 {{\na: {numbers}\n}}\n'
        'PolygonVertexIndex: *4 {\na: 0,1,2,-4\n}\n}\nModel: 2, "Model::m", "Mesh" {\n}\n}\n'
        'Connections: {\nC: "OO",2,0\nC: "OO",1,2\n}\n'
    )
    return folder / "a.fbx"


def test_readers_keep_every_digit(tmp_path, model):
    def points(path):
        return np.unique(read_model(path).geometry().positions, axis=0)

    moving = "<Instance> {{ <Transform> {{ <Translate> {{ {} {} {} }} }}".format(*FAR + 0.01)
    assert_moved(points(model("a", SLOPE + FAR, [[0, 1, 2, 3]])), SLOPE)
    assert_moved(points(egg_file(tmp_path, SLOPE + FAR)), SLOPE)
    assert_moved(points(egg_file(tmp_path, SLOPE, moving)), SLOPE + 0.01)
    assert_moved(points(fbx_file(tmp_path)), SLOPE)
    assert_moved(points(gltf_file(tmp_path)), points(INPUTS / "flipped_part.gltf") * 0.013)


def test_a_far_place_is_shown_to_the_millimetre():
    assert to_text(tuple(FAR.tolist())) == "612345.125, 5432109.875, 321.5"

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import plants
from plants.geometry.model import Geometry
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.graph.values import Supplied
from plants.scene.bake import bake
from tests.export import read_back
from tests.readers.samples import BLENDER, PYRAMID, TRIANGLE, Gltf, png, written


def model(file, **settings):
    return plants.Project().add("Import Model", "Model", file=file, **settings)


def built(project, detail=0, cache=None):
    return Evaluator(project._document, cache or Cache()).evaluate(None, detail).geometry


def test_scale_axis_and_origin(tmp_path):
    path = written(tmp_path / "a.obj", PYRAMID.replace(" 0 ", " 1 ").replace("v 1 3 0", "v 0 4 0"))
    assert_allclose(np.ptp(built(model(path, scale=0.5)).positions, axis=0), [1, 1, 1.5])
    assert_allclose(np.ptp(built(model(path, up="z")).positions, axis=0), [2, 3, 2])
    assert [built(model(path, origin=origin)).positions[:, 2].min() for origin in ("file", "base")] == [1, 0]


def test_levels_sockets_and_the_checklist_of_meshes():
    project = model(BLENDER / "stem.glb", scale=2)
    assert [built(project, level).triangle_count for level in range(3)] == [48, 32, 16]
    sockets = built(project).sockets
    assert_allclose(sockets["position"][sockets["name"] == "top"], [[0.06, 0.02, 0.4]], atol=1e-6)
    assert built(project.set("Model.meshes", ["Stem_LOD1", "Stem_LOD2"])).triangle_count == 48
    with pytest.raises(plants.SporelingError, match="Did you mean 'Stem'"):
        project.set("Model.meshes", ["Stme"])


def test_a_mesh_that_has_gone_is_named(tmp_path):
    path = written(tmp_path / "a.obj", "o Old\n" + PYRAMID)
    project = model(path, meshes=["Old"])
    written(path, "o Newer\n" + PYRAMID)
    assert plants.generate(project).warnings == ["Model: a.obj has no mesh named 'Old'. Untick it."]


def test_a_uv_seam_stays_shut_and_smooth_under_distortion():
    project = model(BLENDER / "stem.glb").add("Distort", amount=0.3, bend=40).connect("Model", "Distort")
    mesh = bake(built(project)).fixed
    assert len(mesh) == 3 * 13
    assert len(np.unique(np.hstack([mesh.positions, mesh.points["normal"]]).round(5), axis=0)) == 3 * 12


def test_a_texture_that_appears_or_changes_is_seen(tmp_path):
    project, cache = model(written(tmp_path / "a.glb", Gltf().textured("bark.png").binary())), Cache()
    assert built(project, cache=cache).materials[0].texture is None
    for row in ([(9, 0, 0, 255)], [(0, 9, 0, 255)] * 40):
        written(tmp_path / "bark.png", png(row))
        assert built(project, cache=cache).materials[0].texture.pixels[0].tolist() == list(map(list, row))


def test_a_mesh_from_a_game():
    mesh = built(model(Supplied(Geometry.of(TRIANGLE, [[0, 1, 2]])), scale=3))
    assert mesh.positions.tolist() == [[0, 0, 0], [3, 0, 0], [0, 6, 0]]


def test_no_file_is_a_warning_and_a_missing_one_an_error(tmp_path):
    assert plants.generate(model("")).warnings == ["Model: Choose a model file."]
    with pytest.raises(plants.SporelingError, match=r"Model: .*gone\.glb"):
        plants.generate(model(tmp_path / "gone.glb"))


@pytest.mark.parametrize("size", [0.001, 1, 500])
def test_a_model_as_a_source_is_scattered_to_suit_its_size(tmp_path, size):
    box = trimesh.creation.box((size, 2 * size, size)).apply_translation((30 * size, 0, 0))
    project = plants.load(written(tmp_path / "Old Post.GLB", box.export(file_type="glb")))
    assert project.nodes == ("Seed", "Distort", "Model")
    for roll in (project, project.randomised(1), project.set("Seed.count", 40)):
        patch = plants.generate(roll)
        assert patch.warnings == [] and patch.triangles == 12 * roll.get("Seed.count")
    plants.generate(project).export(tmp_path / "patch.csv", tmp_path / "patch.glb")
    sites = np.loadtxt(tmp_path / "patch.csv", delimiter=",", skiprows=1, usecols=(3, 4))
    assert pdist(sites).min() > size and np.abs(sites).max() < 10 * size
    low = trimesh.load(tmp_path / "patch.glb").bounds[0, 1]
    assert -0.3 * size < low <= 1e-6 * size


def test_a_ground_leaves_out_its_cut_out_cards_and_says_so(tmp_path):
    written(tmp_path / "leaf.png", png())
    written(tmp_path / "level.mtl", "newmtl leaf\nmap_Kd leaf.png\nmap_d leaf.png")
    square = "v -5 {0} -5\nv -5 {0} 5\nv 5 {0} 5\nv 5 {0} -5\nf -4 -3 -2 -1\n".format
    level = written(
        tmp_path / "level.obj", f"mtllib level.mtl\no Soil\n{square(0)}o Canopy\nusemtl leaf\n{square(4)}"
    )
    project = plants.Project().add("Box", size=0.1).add("Seed", count=30, radius=3).connect("Box", "Seed")
    patch = plants.generate(project.with_ground(level))
    assert {round(plant.z) for plant in patch.placements} == {0}
    assert "leaves out 1 of its meshes, such as 'Canopy'" in patch.warnings[0]
    patch = plants.generate(project.with_ground(level).set("Ground.meshes", ["Soil", "Canopy"]))
    assert {round(plant.z) for plant in patch.placements} == {0, 4} and not patch.warnings
    assert not plants.generate(plants.load(level).set("Model.meshes", ["Soil"])).warnings


def test_a_scattered_model_sways_from_its_base_unless_it_is_stiff(tmp_path):
    project = plants.load(written(tmp_path / "spire.obj", PYRAMID)).set("Seed.count", 1)
    plants.generate_files(project, tmp_path / "a.glb")
    file = read_back.Gltf(tmp_path / "a.glb")
    heights, weights = file.attribute("POSITION")[:, 1], file.attribute("TEXCOORD_1")[:, 0]
    assert set(weights[heights < 1]) == {0} and set(weights[heights > 1]) == {0.5}
    plants.generate_files(project.set("Model.flex", 0), tmp_path / "a.glb")
    assert b"TEXCOORD_1" not in (tmp_path / "a.glb").read_bytes()

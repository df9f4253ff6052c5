"""Which plants get a collider, and how a species overrules that."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner

import plants
from plants.cli.program import program
from tests.readers.samples import INPUTS

RELEASED = Path(__file__).parents[1] / "fixtures" / "versions" / "1" / "templates"


def one(source, scale=1):
    return plants.load(source).set("Seed.count", 1).set("Seed.scale", scale)


def exported(project, folder, **options):
    """What is drawn, and the colliders if there are any, as another program reads them."""
    plants.generate(project).export(folder / "a.obj", colliders=True, maps="colour", **options)
    drawn, solid = folder / "a.obj", folder / "a_colliders.obj"
    return trimesh.load_mesh(drawn, skip_materials=True), trimesh.load_mesh(solid) if solid.exists() else None


def unreal_pieces(project, folder, **options):
    files = (
        plants.generate(project).export(folder / "u.glb", preset="unreal", colliders=True, **options).files
    )
    scene = trimesh.load_scene(next(file for file in files if file.suffix == ".glb"))
    return {name: mesh for name, mesh in scene.geometry.items() if name.startswith("UCX_")}


@pytest.mark.parametrize("name", ["fern", "grass", "shrub", "flower", "reeds", "leaf-litter"])
@pytest.mark.parametrize("is_released", [False, True])
def test_a_soft_plant_gets_none(tmp_path, name, is_released):
    drawn, solid = exported(one(RELEASED / f"{name}.plant" if is_released else name, 2), tmp_path)
    assert drawn.extents.max() > 0.5 and solid is None


def test_a_shrub_is_still_soft_without_its_leaves(tmp_path):
    bare = one("shrub").set("Leaves.chance", 0).set("Top leaves.chance", 0)
    assert exported(bare, tmp_path)[1] is None


@pytest.mark.parametrize(
    ("name", "scale"),
    [("stone", 1), ("log", 1), ("cactus", 1), ("fly-agaric", 8), ("bonnet", 12), ("shrub", 12)],
)
def test_a_firm_or_a_giant_plant_keeps_its_hull(tmp_path, name, scale):
    assert exported(one(name, scale), tmp_path)[1].is_volume


def test_a_fern_that_is_not_scattered_leaves_only_its_ground_solid(tmp_path):
    project = plants.Project().add("Merge").add("Grid").connect("Grid", "Merge")
    project = project.add("Part", "Fronds", kit="fern", part="frond", count=8, angle=30, flex=0.8)
    project = project.add("Part", "Leaflets", kit="fern", part="leaflet", count=30, two_sided=True)
    project = project.connect("Leaflets", "Fronds").connect("Fronds", "Merge")
    drawn, solid = exported(project, tmp_path)
    assert drawn.bounds[1, 1] > 0.25 and solid.bounds[1, 1] < 0.1 and solid.area > 0.9


@pytest.mark.parametrize("name", ["fern", "clover"])
def test_a_hull_that_is_asked_for_holds_the_leaves_at_any_size(tmp_path, name):
    drawn, solid = exported(one(name).set("Plant.collider", "hull"), tmp_path)
    assert solid.is_volume and len(solid.faces) <= 48
    assert np.abs(solid.bounds - drawn.bounds).max() < 0.12 * drawn.extents.max()


def test_the_command_line_asks_for_a_hull_and_says_how(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "generate fern --set Seed.count=1 --colliders --preset godot --maps colour -o a.glb"
    assert "collider is set to hull" in CliRunner().invoke(program, line).stderr
    assert b"colonly" not in Path("a.glb").read_bytes()
    assert CliRunner().invoke(program, f"{line} --set Plant.collider=hull").exit_code == 0
    assert b"colonly" in Path("a.glb").read_bytes()


def test_none_holds_for_all_that_grows_on_a_part(tmp_path):
    assert exported(one("log").set("Log.collider", "none"), tmp_path)[1] is None


@pytest.mark.parametrize("stem", ["auto", "hull"])
def test_a_cap_can_be_left_out_of_a_mushrooms_hull(tmp_path, stem):
    giant = one("porcini", 10).set("Stem.collider", stem)
    whole, part = (exported(giant.set("Cap.collider", cap), tmp_path)[1] for cap in ("auto", "none"))
    assert 0 < part.volume < 0.6 * whole.volume


def test_a_species_overrules_its_files_own_collider(tmp_path):
    tree = one(INPUTS / "collider.obj").set("Distort.amount", 0).set("Distort.bend", 0).set("Distort.lean", 0)
    assert exported(tree.set("Model.collider", "none"), tmp_path)[1] is None
    drawn, solid = exported(tree.set("Model.collider", "hull"), tmp_path)
    assert solid.volume == pytest.approx(drawn.volume, rel=1e-3)


def test_a_collider_node_speaks_for_a_modelled_species_or_a_layer(tmp_path):
    def under(project, collider):
        return project.add("Collider", collider=collider).connect("Seed", "Collider")

    assert exported(under(one("stone"), "none"), tmp_path)[1] is None
    ferns = under(one("fern").set("Seed.count", 3).set("Seed.variants", 2), "hull")
    assert exported(ferns, tmp_path)[1].body_count == 3


def test_asking_for_a_collider_changes_nothing_that_is_drawn(tmp_path):
    for collider in ("auto", "hull", "none"):
        patch = plants.generate(one("daisy").set("Plant.collider", collider))
        patch.export(tmp_path / collider / "a.glb", maps="colour", lods=3)
    for name in ("a.glb", "a_lod2.glb"):
        assert len({file.read_bytes() for file in tmp_path.glob(f"*/{name}")}) == 1


def test_a_models_own_collider_stays_with_it_in_map_coordinates(tmp_path):
    project = plants.Project().add("Transform", translate=(500_000, 0, 0))
    project = project.add("Import Model", "Model", file=INPUTS / "collider.obj").connect("Model", "Transform")
    drawn, solid = exported(project, tmp_path)
    assert np.abs(solid.bounds - drawn.bounds).max() < 1


def test_unreal_gets_a_hull_for_each_plant_of_a_chunk(tmp_path):
    pieces = unreal_pieces(one("stone").set("Seed.count", 3), tmp_path, layout="merged", maps="colour")
    assert [name[-3:] for name in pieces] == ["_00", "_01", "_02"]
    assert all(mesh.is_convex for mesh in pieces.values())


def test_unreal_gets_an_arch_in_pieces_that_leave_it_open(tmp_path):
    points = [(0, 0, 0), (0, 0, 3), (2, 0, 4), (4, 0, 3), (4, 0, 0)]
    project = plants.Project().add("Wire", radius=0.3).add("Curve", points=points).connect("Curve", "Wire")
    hulls = list(unreal_pieces(project, tmp_path).values())
    assert all(hull.is_convex for hull in hulls)
    tube = np.pi * 0.3**2 * 10.5
    assert 0.6 * tube < sum(hull.volume for hull in hulls) < 1.8 * tube

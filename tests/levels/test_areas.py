"""Areas and arrays, through the API."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import plants
from plants import SporelingError
from plants.base import limits
from tests.export.read_back import drawn, farthest
from tests.levels.making import are_same, hilly, level

FIELDS = ["id", "node", "species", "variant", "position", "rotation", "scale"]


def mixed():
    """Two layers, one of two species, and a Seed, on hills."""
    project = hilly(
        level(
            {"density": 0.05, "room": 1, "tilt": 8},
            {"density": 0.5},
            export_ground=True,
            ground_material="own",
        ),
        size=80,
        resolution=41,
    )
    project = project.add("Box", "Crate", size=0.3).connect("Crate", "B")
    project = project.add("Box", "Pebble").add("Seed", count=30, radius=35, variants=2)
    return project.connect("Pebble", "Seed").connect("Seed", "Level", "layers")


def together(tables):
    whole = {name: np.concatenate([table[name] for table in tables]) for name in FIELDS}
    order = np.lexsort((whole["id"], whole["node"].astype(str)))
    return {name: column[order] for name, column in whole.items()}


def test_areas_made_on_several_threads_add_up_to_exactly_the_whole():
    project = mixed()
    spans = product(pairwise((-100, -7.3, 0, 100)), pairwise((-100, 11.1, 100)))
    with ThreadPoolExecutor(4) as threads:
        areas = [(west, south, east, north) for (west, east), (south, north) in spans]
        patches = list(threads.map(lambda area: plants.generate(project, area=area), areas))
    whole = plants.generate(project)
    assert set(whole.instances()["node"]) == {"A", "B", "Seed"}
    assert are_same(together([patch.instances() for patch in patches]), together([whole.instances()]))
    assert sum(patch.triangles for patch in patches) == whole.triangles


@pytest.mark.parametrize("name", ["seed", "level", "far level"])
def test_instances_are_the_placements_as_columns(name):
    project = {
        "seed": lambda: plants.load("fly-agaric").set("Seed.count", 6),
        "level": mixed,
        "far level": lambda: level({"density": 0.2, "tilt": 20}, centre=(500_000, 4_000_000, 900)),
    }[name]()
    patch = plants.generate(project)
    found, rows = patch.instances(), patch.placements
    assert list(found) == FIELDS and len(rows) > 5
    for field in ("id", "species", "variant"):
        assert found[field].tolist() == [getattr(row, field) for row in rows]
    numbers = np.column_stack([found["position"], found["rotation"], found["scale"]])
    assert np.abs(numbers - [row[3:] for row in rows]).max() < 1e-6
    assert len(set(map(id, found["species"]))) == len(set(found["species"]))


def test_meshes_and_instances_rebuild_what_an_export_draws(tmp_path):
    patch = plants.generate(mixed(), area=(0, 0, 12, 12))
    meshes, found = patch.meshes(), patch.instances()
    corners = [mesh.positions[mesh.triangles] for mesh in meshes[None]]
    for species, variant, position, rotation, scale in zip(
        *(found[name] for name in FIELDS[2:]), strict=True
    ):
        for mesh in meshes[species, variant]:
            corners.append(
                (Rotation.from_quat(rotation).apply(mesh.positions * scale) + position)[mesh.triangles]
            )
    centres, exported = np.concatenate(corners).mean(axis=1), drawn(patch.export(tmp_path / "a.glb").files[0])
    assert len(found["id"]) > 30 and len(centres) == len(exported) == patch.triangles
    assert farthest(centres, exported.centres) < 1e-4


def test_areas_share_their_arrays_and_textures_and_all_goes_with_the_project():
    project = level({"density": 0.2}).add("Species", source="fly-agaric").connect("Species", "A")
    first = plants.generate(project, area=(0, 0, 9, 9)).meshes()
    gc.collect()
    nowhere = plants.generate(project, area=(500, 500, 509, 509))
    assert not len(nowhere.instances()["id"]) and nowhere.meshes().keys() == first.keys()
    for key, own in nowhere.meshes().items():
        for mesh, other in zip(own, first[key], strict=True):
            assert mesh.positions is other.positions and mesh.texture is other.texture
            assert not mesh.positions.flags.writeable and not mesh.texture.flags.writeable
    assert "normal" in mesh.maps and pickle.loads(pickle.dumps(project)) == project
    held = weakref.ref(mesh.positions)
    del project, first, nowhere, own, mesh, other
    gc.collect()
    assert held() is None


@pytest.mark.parametrize(
    "make",
    [lambda p, area: plants.generate(p, area=area).to_panda(), lambda p, area: plants.Live(p, area=area)],
)
def test_panda_models_of_areas_share_their_vertices_and_textures(make):
    project = level({"density": 1, "variants": 1})
    one, other = (make(project, area) for area in [(0, 0, 5, 5), (5, 0, 10, 5)])
    nodes = [model.find("**/+GeomNode").node() for model in (one, other)]
    assert nodes[0].this != nodes[1].this
    assert nodes[0].get_geom(0).get_vertex_data().this == nodes[1].get_geom(0).get_vertex_data().this
    assert one.find_all_textures()[0].this == other.find_all_textures()[0].this
    assert one.get_tight_bounds()[1].x < 5.2 and other.get_tight_bounds()[0].x > 4.8


def test_a_ground_and_a_mask_may_be_arrays():
    ramp, half = np.tile(np.linspace(0, 1, 33), (33, 1)), np.repeat([[0.0, 1.0]] * 2, 16, axis=1)
    project = level({"density": 1, "sink": 0}).with_ground(ramp, size=60, height=6).set("A.mask", half)
    x, _, z = plants.generate(project, area=(-30, 0, 30, 20)).instances()["position"].T
    assert x.min() > -2 and abs(len(x) / 600 - 1) < 0.1
    assert np.ptp(z - x / 10) < 1e-3


@pytest.mark.parametrize("area", [(0, 0, 0, 5), (5, 5, 0, 0), (0, 0, 5), (0, 0, np.nan, 1), "north", 3])
def test_a_wrong_area_is_refused(area):
    with pytest.raises(SporelingError, match="least x and y"):
        plants.generate(level({}), area=area)


def test_what_cannot_be_cut_into_areas_is_refused():
    with pytest.raises(SporelingError, match="Only a Level"):
        plants.generate("fern", area=(0, 0, 1, 1))
    beside = level({}).add("Merge").connect("Level", "Merge").add("Box", "Hut").connect("Hut", "Merge")
    with pytest.raises(SporelingError, match=r"Hut.*outside the Level"):
        plants.generate(beside, area=(0, 0, 1, 1))


def test_too_many_plants_for_objects_point_to_the_arrays(monkeypatch):
    patch = plants.generate(level({"density": 1}))
    monkeypatch.setattr(limits, "PLANTS", 1000)
    monkeypatch.setattr(limits, "PLACED_PLANTS", 1000)
    for ask in (lambda: patch.placements, patch.to_panda):
        with pytest.raises(SporelingError, match=r"1,000.*instances\(\)"):
            ask()

"""Where an imported model stands."""

import json

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose

import plants
from plants.geometry.model import Geometry
from plants.readers.pivots import find_foot
from tests.readers.samples import INPUTS, written

DROOP = INPUTS / "droop.obj"


def stem(bottom=0, top=1, radius=0.02):
    return trimesh.creation.cylinder(radius, segment=[(0, 0, bottom), (0, 0, top)], sections=8)


def leaf(tip):
    return trimesh.Trimesh([(0.02, 0.05, 0.5), (0.02, -0.05, 0.5), (0.6, 0, tip)], [(0, 1, 2)])


def stem_foot(project, folder):
    """The middle of the bottom of the first plant's stem, as another program reads it, with Y up."""
    plants.generate(project).export(folder / "a.glb")
    pieces = trimesh.load_mesh(folder / "a.glb", process=False)
    points = np.unique(pieces.vertices.round(5), axis=0)
    return points[np.argsort(points[:, 1])[1:5]].mean(axis=0)  # only the leaf's tip is lower


@pytest.mark.parametrize(
    ("mesh", "shift", "foot"),
    [
        (stem() + leaf(-0.05), (0, 0, 0), (0, 0, 0)),
        (stem() + leaf(-0.7), (0, 0, 0), (0, 0, 0)),
        (stem(-0.15), (0, 0, 0), (0, 0, 0)),
        (stem() + leaf(-0.05), (30, 4, 2), (30, 4, 2)),
        (stem() + leaf(-0.05), (-0.29, 0, -0.475), (-0.29, 0, -0.475)),
        (stem(-0.4, 0) + stem(0, 0.6), (0, 0, 0), (0, 0, -0.4)),
        (stem(), (0, 0, 3), (0, 0, 3)),
        (stem(), (0, 0, -3), (0, 0, -3)),
        (trimesh.creation.icosphere(1), (0, 0, 0), (0, 0, -1)),
        (trimesh.creation.box(), (0.5, 0.5, 0.5), (0.5, 0.5, 0)),
        (trimesh.creation.box(), (0.2, 0, 0.4), (0, 0, 0)),
    ],
    ids=[
        "droop",
        "weeping",
        "rooted",
        "far",
        "centred",
        "centre-of-mass",
        "above",
        "below",
        "ball",
        "corner",
        "sunk-rock",
    ],
)
def test_the_foot(mesh, shift, foot):
    assert_allclose(find_foot(Geometry.of(mesh.vertices + shift, mesh.faces)), foot, atol=1e-5)


def test_a_centred_rock_that_is_tilted_rests_on_its_middle_and_not_a_corner():
    tilt = trimesh.transformations.rotation_matrix(0.1, (1, 1, 0))
    rock = trimesh.creation.box((2, 2, 1), tilt)
    assert_allclose(find_foot(Geometry.of(rock.vertices, rock.faces)), [0, 0, -0.5 / np.cos(0.1)], atol=1e-5)


def test_a_scattered_plant_stands_on_its_stem_and_not_its_drooping_leaf(tmp_path):
    project = (
        plants.load(DROOP)
        .set("Seed.count", 1)
        .set("Seed.tilt", 0)
        .set("Distort.bend", 0)
        .set("Distort.amount", 0)
        .set("Distort.lean", 0)
    )
    x, y, z = plants.generate(project).placements[0].position
    assert_allclose(stem_foot(project, tmp_path), [x, z, -y], atol=1e-4)


def test_a_project_of_format_1_still_stands_it_on_the_leaf(tmp_path):
    node = {
        "name": "Model",
        "kind": "Import Model",
        "salt": 1,
        "settings": {"file": str(DROOP), "origin": "base"},
    }
    saved = json.loads((INPUTS.parent / "versions" / "1" / "patch.plant").read_text())
    nodes = [{**node, "randomise": {"origin": {"from": ["base"]}}}]
    text = json.dumps({"format": saved["format"], "version": 1, "output": "Model", "nodes": nodes})
    project = plants.load(written(tmp_path / "old.plant", text))
    for roll in (project, project.randomised(1)):
        assert_allclose(stem_foot(roll, tmp_path), [-0.6, 0.05, 0], atol=1e-4)


def test_a_kit_part_stands_on_its_stem_but_an_old_one_is_not_moved_by_a_reimport(tmp_path):
    kit = tmp_path / "kit"
    project = plants.Project()
    assert plants.add_to_kit(DROOP, kit, "herb")[0]["warnings"] == []
    project = project.with_kit(kit).add("Part", "Herb", kit="kit", part="herb")
    assert_allclose(stem_foot(project, tmp_path), [0, 0, 0], atol=1e-4)

    data = json.loads((kit / "kit.json").read_text())
    del data["parts"]["herb"]["shapes"]["droop"]["source"]["respects_origin"]
    written(kit / "kit.json", json.dumps(data))
    for _ in range(2):
        assert "keeps the base" in plants.add_to_kit(DROOP, kit, "herb")[0]["warnings"][0]
        base = json.loads((kit / "kit.json").read_text())["parts"]["herb"]["shapes"]["droop"]["sockets"][0]
        assert_allclose(base["position"], [0.6, 0, -0.05], atol=1e-5)

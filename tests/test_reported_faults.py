"""Faults that users report of similar tools, replayed through the API and read back from the files."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import pdist

import plants
from plants.cli import program
from plants.graph import edits
from tests.export.read_back import drawn, numbers, table
from tests.readers.samples import PYRAMID, png, written

MODELS = (".glb", ".obj", ".egg", ".bam")


def scattered(**settings):
    return plants.Project().add("Box", size=0.01).add("Seed", **settings).connect("Box", "Seed")


def test_one_seed_gives_the_same_colours_in_a_new_process(tmp_path):
    code = (
        "import sys, plants\n"
        "for name in sys.argv[2:]:\n"
        "    plants.generate_files(plants.load(name).randomised(7), f'{sys.argv[1]}/{name}.glb')"
    )
    # In another order too, so that nothing is owed to what the process did before.
    for hashes, names in (("1", ["mushroom", "flower"]), ("2", ["flower", "mushroom"])):
        command = [sys.executable, "-c", code, tmp_path / hashes, *names]
        subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": hashes})
    for name in ("mushroom.glb", "flower.glb"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


@pytest.mark.parametrize("scale", [0.01, 1, 100])
@pytest.mark.parametrize("clumping", [0, 0.5])
def test_spacing_holds_in_the_table_off_centre_and_at_any_scale(scale, clumping, tmp_path):
    centre = np.array([70, -40, 3]) * scale
    project = scattered(count=150, radius=scale, min_separation=0.1 * scale, centre=centre, clumping=clumping)
    plants.generate_files(project, tmp_path / "a.csv")
    sites = numbers(table(tmp_path / "a.csv"), "x", "y", "z")
    assert len(sites) > 100 and pdist(sites).min() >= 0.1 * scale - 2e-6  # the table is in micrometres
    assert np.linalg.norm(sites - centre, axis=1).max() <= scale * 1.001


@pytest.mark.parametrize("footprint", [0, 1])
def test_one_attempt_fills_the_whole_region_and_not_a_corner(footprint):
    project = scattered(count=400, radius=1, min_separation=0.08, attempts=1, footprint=footprint)
    sites = np.array([plant.position for plant in plants.generate(project).placements])
    assert len(sites) < 400
    outer = np.hypot(sites[:, 0], sites[:, 1]) ** 2 > 0.5
    shares = np.bincount((sites[:, 0] > 0) + 2 * (sites[:, 1] > 0) + 4 * outer, minlength=8) / len(sites)
    assert shares.min() > 0.07 and shares.max() < 0.19


@pytest.mark.parametrize("scale", [(-1, 1, 1), (-1, -1, -1), (0.01, 0.01, 0.01), (100, 3, -20)])
def test_mirrored_and_scaled_plants_face_outward_with_unit_normals(scale, tmp_path):
    project = scattered(count=1, tilt=20, scale=7).add("Transform", scale=scale).connect("Seed", "Transform")
    plants.generate_files(project, *(tmp_path / f"a{suffix}" for suffix in MODELS))
    for suffix in MODELS:
        box = drawn(tmp_path / f"a{suffix}")
        assert (
            len(box) == 12 and ((box.centres - box.centres.mean(axis=0)) * box.facing).sum(axis=1).min() > 0
        )
        square = box.facing / np.linalg.norm(box.facing, axis=1, keepdims=True)
        assert np.allclose(box.normals, square[:, None], atol=5e-3)


def test_a_texture_survives_a_bam_and_a_second_trip_through_one(tmp_path):
    written(tmp_path / "art" / "red.png", png([(255, 0, 0, 255)]))
    written(tmp_path / "art" / "a.mtl", "newmtl red\nKd 1 1 1\nmap_Kd red.png")
    source = written(tmp_path / "art" / "a.obj", f"mtllib a.mtl\nusemtl red\n{PYRAMID}")
    for trip in ("first", "second"):
        plants.generate_files(plants.load(source).set("Seed.count", 1), tmp_path / trip / "a.bam")
        shutil.rmtree(source.parent)
        source = tmp_path / trip / "a.bam"
        assert (drawn(source).texels == (255, 0, 0)).all()


def test_what_is_hidden_is_still_there_after_saving(tmp_path):
    whole = plants.load("fly-agaric").set("Seed.count", 3).add("Box", "Unwired", size=2)
    hidden = edits.update(whole.delete_plant("Seed", 1)._document, "Ring", bypassed=True)
    plants.Project(hidden).save(tmp_path / "a.plant")
    loaded = plants.load(tmp_path / "a.plant")
    assert [plant.id for plant in plants.generate(loaded).placements] == [0, 2]
    assert loaded.get("Unwired.size") == whole.get("Unwired.size")
    shown = plants.Project(edits.update(loaded.set("Seed.edits", [])._document, "Ring", bypassed=False))
    for name, project in (("before", whole), ("after", shown)):
        plants.generate_files(project, tmp_path / name / "a.glb")
    assert (tmp_path / "before" / "a.glb").read_bytes() == (tmp_path / "after" / "a.glb").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cure", "warning"),
    [
        ("--set Seed.width=3", "--set Seed.region=rectangle", "width has no effect while region is disc"),
        ("--collider-size 0.01", "--colliders", "collider_size has no effect while colliders is off"),
        ("--lod-distance 9", "--lods 2", "lod_distance has an effect only on"),
    ],
)
def test_a_setting_that_does_nothing_under_another_says_so(flags, cure, warning, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = f"generate porcini --set Seed.count=1 -o a.bam {flags}"
    assert warning in CliRunner().invoke(program, line).stderr
    cured = CliRunner().invoke(program, f"{line} {cure}")
    assert cured.exit_code == 0 and "effect" not in cured.stderr

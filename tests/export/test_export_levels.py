"""Levels, which are held if they are small, and otherwise placed as they are written."""

import csv
import gc
import json
import tracemalloc

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner

import plants
from plants import SporelingError
from plants.base import limits
from plants.cli import program
from plants.graph.cache import Cache
from tests.export.read_back import drawn, farthest, load_panda
from tests.levels.making import level
from tests.levels.test_areas import mixed


def by_id(table):
    order = np.lexsort((table["position"][:, 0], table["id"]))
    return [table[name][order].tolist() for name in ("id", "variant", "position", "rotation", "scale")], order


@pytest.mark.parametrize("area", [None, (-3, 2, 25, 90)])
def test_a_streamed_export_has_exactly_the_plants_of_the_patch(tmp_path, area):
    project = mixed().set("A.draw_distance", 120)
    report = plants.generate_files(
        project, tmp_path / "a.glb", tmp_path / "a.csv", layout="library", area=area
    )
    patch, table = plants.generate(project, area=area), np.load(tmp_path / "a.npy")
    species = json.loads((tmp_path / "a_species.json").read_text())["species"]
    (written, order), (expected, own) = by_id(table), by_id(patch.instances())
    assert written == expected and len(table) > 300
    assert [species[n]["name"] for n in table["species"][order]] == patch.instances()["species"][own].tolist()
    assert [entry["plants"] for entry in species] == np.bincount(table["species"]).tolist()
    assert (species[0]["node"], species[0]["draw_distance"]) == ("A", 120)
    assert (report.placed, report.triangles, report.vertices) == (len(table), patch.triangles, patch.vertices)
    with (tmp_path / "a.csv").open() as stream:
        assert [int(row["id"]) for row in csv.DictReader(stream)] == table["id"].tolist()
    nodes = trimesh.load_scene(tmp_path / "a.glb").graph.nodes
    assert {f"{species[row['species']]['name']}_v{row['variant']:02}" for row in table} <= set(nodes)


def test_a_small_level_has_its_plants_in_place_in_every_format(tmp_path):
    project, files = (
        level({"density": 1, "draw_distance": 40}, size=8),
        [tmp_path / f"a.{s}" for s in ("glb", "bam", "egg", "obj")],
    )
    report = plants.generate_files(project, *files)
    first, *others = map(drawn, files)
    assert len(first) == report.triangles == 12 * report.placed > 500 and not report.warnings
    assert all(farthest(first.centres, other.centres) < 1e-3 for other in others)
    assert b'"draw_distance":40' in files[0].read_bytes()
    merged = plants.generate(project).to_panda(layout="merged")
    for model in (load_panda(files[1]), load_panda(files[2]), merged):
        assert float(model.find("**/=draw_distance").get_tag("draw_distance")) == 40


def test_a_large_level_becomes_a_library_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "OPENED_PLANTS", 1000)
    project = level({"density": 1, "variants": 2})
    report = plants.generate_files(
        project, tmp_path / "a.glb", tmp_path / "a.png", lods=2, colliders=True, collider_size=0
    )
    assert "a.npy says where they stand" in report.warnings[-1]
    assert (
        len(drawn(tmp_path / "a.glb")) == 2 * 12 and len(np.load(tmp_path / "a.npy")) == report.placed > 3000
    )
    assert report.levels[0].triangles == report.triangles == 12 * report.placed
    assert not plants.generate_files(project, tmp_path / "a.glb", area=(0, 0, 20, 20)).warnings
    assert not (tmp_path / "a.npy").exists()


def test_what_cannot_fit_is_refused_before_any_species_is_built(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PLACED_PLANTS", 1000)
    steps = []
    for project, layout, words in [
        (level({"density": 1}, size=2000), "merged", "over 1,000 plants.*library layout"),
        (level({"density": 8}, size=30_000), "auto", "limit is 2,000,000,000.*an area at a time"),
    ]:
        with pytest.raises(SporelingError, match=words):
            plants.generate_files(
                project, tmp_path / "a.glb", layout=layout, progress=lambda step, _: steps.append(step)
            )
    assert "A box" not in steps and len(steps) < 5 and not list(tmp_path.iterdir())
    with pytest.raises(SporelingError, match=r"over the limit of 5,000.*library layout"):
        plants.generate_files(level({"density": 1}, size=30).with_triangle_limit(5000), tmp_path / "a.obj")


def test_progress_is_told_and_raising_in_it_cancels(tmp_path):
    shares = []

    def progress(step, share):
        if step == "Placing plants":
            shares.append(share)
            if share > 0.3:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        plants.generate_files(level({"density": 4}, size=400), tmp_path / "a.npy", progress=progress)
    assert len(shares) > 3 and shares == sorted(shares) and shares[-1] < 0.5 and not list(tmp_path.iterdir())


def test_a_streamed_level_is_never_held(tmp_path, monkeypatch):
    monkeypatch.setattr("plants.patch.Cache", lambda: Cache(4 * 2**20))
    monkeypatch.setattr("plants.geometry.blocks.cores", lambda: 2)

    def measured(size):
        gc.disable()  # which may come late
        tracemalloc.start()
        try:
            report = plants.generate_files(level({"density": 4}, size=size), tmp_path / "a.npy")
            return report.placed, tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            gc.enable()

    (few, small), (many, large) = measured(300), measured(750)
    assert many > 6 * few and large - small < 0.4 * 32 * (many - few)


def test_the_command_line_takes_an_area_for_one_patch_and_for_a_batch(tmp_path):
    project, source = level({"density": 1}), tmp_path / "level.plant"
    project.save(source)
    for words in (
        ["generate", "-o", tmp_path / "a.npy", "-o", tmp_path / "a.plant"],
        [
            "batch",
            "-o",
            tmp_path,
            "--seeds",
            project.seed,
            "--no-randomise",
            "--format",
            "npy",
            "--name",
            "b",
        ],
    ):
        result = CliRunner().invoke(program, [*map(str, words), str(source), "--area", "-9,0,3.5,8"])
        assert result.exit_code == 0, result.output
    expected = by_id(plants.generate(project, area=(-9, 0, 3.5, 8)).instances())[0]
    assert [by_id(np.load(file))[0] for file in tmp_path.glob("*.npy")] == [expected] * 2 and expected[0]
    assert plants.load(tmp_path / "a.plant") == plants.load(source)

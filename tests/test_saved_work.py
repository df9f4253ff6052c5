"""Files that a release saved must give the same plants for ever. Never save the fixtures again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import plants
from plants.graph.kinds import KINDS
from scripts.fingerprints import differences, fingerprint
from scripts.release_fixtures import FINGERPRINTS, ROLL
from tests.export.read_back import drawn, farthest
from tests.readers.samples import PYRAMID, written

VERSIONS = Path(__file__).parent / "fixtures" / "versions"
SAVED = {
    path.parent / f"{name}.plant": prints
    for path in sorted(VERSIONS.glob(f"*/{FINGERPRINTS}"))
    for name, prints in json.loads(path.read_text()).items()
}
# Release 1 itself gives these on a processor with AVX-512, whose sines round differently: one plant stands right
# on a crease of the ground, and leans with the triangle on one side of it or the other.
SAVED_ELSEWHERE = {
    VERSIONS / "1" / f"{name}.plant": prints["saved"]
    for name, prints in json.loads((VERSIONS / "1" / "fingerprints-avx512.json").read_text()).items()
}
every_project = pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parts[-3]}-{path.stem}")


def version_of(path):
    return json.loads(path.read_text())["version"]


@every_project
def test_a_saved_project_gives_the_same_plants_and_the_same_rolls(path):
    project = plants.load(path)
    found = fingerprint(project)
    if path not in SAVED_ELSEWHERE or differences(found, SAVED_ELSEWHERE[path]):
        assert differences(found, SAVED[path]["saved"]) == []
    if "rolled" in SAVED[path]:
        assert differences(fingerprint(project.randomised(ROLL)), SAVED[path]["rolled"]) == []


@every_project
def test_saving_an_old_project_again_changes_nothing(path, tmp_path):
    folder = shutil.copytree(path.parent, tmp_path / "moved")
    project = plants.load(folder / path.name)
    project.save(folder / "again.plant")
    assert plants.load(folder / "again.plant") == project


def test_the_saved_projects_use_every_kind_of_node_that_was_released():
    interface = (VERSIONS.parent / "public-interface.txt").read_text("utf-8").splitlines()
    released = {kind for kind in KINDS if any(line.startswith(f"node {kind}.") for line in interface)}
    used = {node["kind"] for path in SAVED for node in json.loads(path.read_text("utf-8"))["nodes"]}
    assert len(released) > 30 and released <= used


def test_a_fingerprint_notices_one_plant_among_hundreds_that_moves_two_millimetres():
    project = plants.load("bonnet").set("Seed.count", 300).set("Seed.radius", 3)
    x, y, z = plants.generate(project).placements[17].position
    before = fingerprint(project)
    assert differences(fingerprint(project.move_plant("Seed", 17, (x, y, z))), before) == []
    assert differences(fingerprint(project.move_plant("Seed", 17, (x + 0.002, y, z))), before)


def test_an_old_project_and_its_kit_export_the_same_plants_also_once_saved_again(tmp_path):
    folder = shutil.copytree(VERSIONS / "1", tmp_path / "moved")
    plants.load(folder / "patch.plant").save(folder / "again.plant")
    for name in ("patch.plant", "again.plant"):
        assert not plants.generate_files(plants.load(folder / name), folder / "a.glb").warnings
        model, expected = drawn(folder / "a.glb"), np.loadtxt(folder / "centres.txt")
        assert len(model) == len(expected) and farthest(model.centres, expected) < 2e-4
        red, green, _ = model.texels.reshape(-1, 3).T
        assert (red > 3 * green).any()  # the caps


def test_a_project_of_format_2_keeps_its_kit_revisions_in_a_later_sporeling(upgrade):
    before = fingerprint(plants.load(VERSIONS / "2" / "patch.plant"))
    upgrade()
    project = plants.load(VERSIONS / "2" / "patch.plant")
    assert project.outdated_kits == ("mushroom",) and not plants.generate(project).warnings
    assert differences(fingerprint(project), before) == []


def test_the_versions_that_are_written_today_have_fixtures(tmp_path):
    plants.Project().save(tmp_path / "patch.plant")
    plants.add_to_kit(written(tmp_path / "a.obj", PYRAMID), tmp_path / "kit", "cap")
    for file in ("patch.plant", "kit/kit.json"):
        assert version_of(tmp_path / file) in {version_of(path) for path in VERSIONS.glob(f"*/{file}")}

"""Files that a release saved must give the same plants for ever. Never save the fixtures again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import plants
from tests.export.read_back import drawn, farthest
from tests.readers.samples import PYRAMID, written

VERSIONS = Path(__file__).parent / "fixtures" / "versions"


def version_of(path):
    return json.loads(path.read_text())["version"]


@pytest.mark.parametrize("fixture", sorted(VERSIONS.iterdir()), ids=lambda path: path.name)
def test_an_old_project_and_its_kit_give_the_same_plants_also_once_saved_again(fixture, tmp_path):
    folder = shutil.copytree(fixture, tmp_path / "moved")
    plants.load(folder / "patch.plant").save(folder / "again.plant")
    for name in ("patch.plant", "again.plant"):
        assert not plants.generate_files(plants.load(folder / name), folder / "a.glb").warnings
        model, expected = drawn(folder / "a.glb"), np.loadtxt(folder / "centres.txt")
        assert len(model) == len(expected) and farthest(model.centres, expected) < 2e-4
        red, green, _ = model.texels.reshape(-1, 3).T
        assert (red > 3 * green).any()  # the caps


def test_the_versions_that_are_written_today_have_fixtures(tmp_path):
    plants.Project().save(tmp_path / "patch.plant")
    plants.add_to_kit(written(tmp_path / "a.obj", PYRAMID), tmp_path / "kit", "cap")
    for file in ("patch.plant", "kit/kit.json"):
        assert version_of(tmp_path / file) in {version_of(path) for path in VERSIONS.glob(f"*/{file}")}

"""`--view eye`."""

import numpy as np
import pytest
from PIL import Image

import plants
from tests.levels.making import level

POST = (
    level({"density": 1, "coverage": 0, "scale": 1}, size=30)
    .set("A box.size", (1, 1, 6))
    .place_plant("A", (0, 5))
)


@pytest.fixture
def seen(tmp_path, monkeypatch):
    monkeypatch.setattr("plants.export.views._EYE", (96, 60))

    def look(project, **options):
        plants.generate_files(project, tmp_path / "a.png", **options)
        return np.asarray(Image.open(tmp_path / "a.png"), int)[..., :3]

    return look


def is_sky(pixels):
    return pixels[..., 2] > pixels[..., 0] + 20


def test_it_stands_and_faces_where_it_is_told_under_a_sky(seen):
    north, south = seen(POST, eye=(0, 0, 0, 0)), seen(POST, eye="0,0,180,0")
    assert is_sky(south[:25]).mean() > 0.6 and not is_sky(south[40:]).any()
    changed = np.abs(north - seen(POST.set("A.visible", False), eye=(0, 0, 0, 0))).max(axis=2) > 25
    assert changed[20:28, 46:50].mean() > 0.9 and not changed[:28, :30].any()


def test_a_place_off_the_level_is_refused(seen):
    with pytest.raises(plants.SporelingError, match="no ground to stand on at 99, 0"):
        seen(POST, eye="99,0")

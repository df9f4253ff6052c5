import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import plants
from plants.cli.program import program
from plants.readers.rasters import read_mask
from tests.levels.making import level, plan, with_curve


@pytest.fixture
def project():
    """A path along y = 20, trees in the south-west, and a cliff in the east."""
    heights = np.tile(np.maximum(np.linspace(-30, 30, 61) - 20, 0) / 10, (61, 1))
    trees = {"density": "0.05 * (@x < -10) * (@y < -10)", "min_separation": 2, "canopy": 5, "room": 0}
    cover = {"density": 3, "likes_shade": -1, "max_slope": 30, "patchiness": 1}
    project = level(trees, cover, path_width=3).with_ground(heights, 60, 20).paint("B", [(0, -5, 0)], 6, 2)
    return with_curve(project, "paths", [(-40, 20, 0), (15, 20, 0)])


def exported(project, folder, side=60, **options):
    plants.generate_files(project, folder / "a.csv", ground_maps=side, **options)
    return json.loads((folder / "a_ground/ground.json").read_text())


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image)


def test_the_splat_map_has_north_at_the_top_and_adds_up(project, tmp_path):
    about = exported(project, tmp_path)
    assert about["extent"] == {"west": -30, "south": -30, "east": 30, "north": 30}
    assert [surface["name"] for surface in about["surfaces"]] == ["turf", "dirt", "litter", "rock"]
    splat = pixels(tmp_path / "a_ground" / about["splat"])
    assert splat.shape == (60, 60, 4) and (splat.sum(axis=2) == 255).all()
    assert [splat[place].argmax() for place in ((25, 30), (10, 10), (50, 10), (40, 56))] == [0, 1, 2, 3]
    for number, surface in enumerate(about["surfaces"]):
        mask = read_mask(tmp_path / "a_ground/splat.png", surface["channel"])
        assert np.allclose(mask.values, splat[..., number] / 255, atol=1e-6) and not mask.warnings
        assert all(pixels(tmp_path / "a_ground" / surface[kind]).std() for kind in ("texture", "normal"))


def test_the_splat_map_serves_as_a_mask(project, tmp_path):
    exported(project, tmp_path)
    x, y = plan(level({"mask": str(tmp_path / "a_ground/splat.png"), "mask_channel": "blue"})).T
    assert len(x) > 100 and x.max() < 0 and y.max() < 0


def test_a_density_image_counts_the_plants(project, tmp_path):
    about = exported(project, tmp_path, 120)["layers"][1]
    density = pixels(tmp_path / "a_ground" / about["density"]) / 65535 * about["white"]
    expected = density.reshape(6, 20, 6, 20).mean(axis=(1, 3)) * 100
    x, y = plan(project, "B").T
    counts = np.histogram2d(-y, x, 6, [(-30, 30)] * 2)[0]
    assert density.max() == pytest.approx(6) and expected.min() < 5 and expected.max() > 200
    assert (np.abs(counts - expected) < 3 + 3.5 * expected**0.5).all()


def test_the_maps_of_an_area_are_cut_from_the_whole(project, tmp_path):
    exported(project, tmp_path / "whole")
    about = exported(project, tmp_path / "area", 30, area="-20, -30, 10, -15")
    assert (about["width"], about["height"], about["extent"]["north"]) == (30, 15, -15)
    for name in ("splat.png", "density_A.png", "density_B.png"):
        whole, part = (pixels(tmp_path / each / "a_ground" / name) for each in ("whole", "area"))
        assert part.any() and np.array_equal(whole[45:, 10:40], part)


def test_the_command_line_writes_them_and_a_later_export_clears_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    level({}, size=8).save("a.plant")
    assert CliRunner().invoke(program, "generate a.plant -o a.glb --ground-maps 16").exit_code == 0
    assert pixels("a_ground/density_A.png").shape == (16, 16)
    assert CliRunner().invoke(program, "generate a.plant -o a.glb").exit_code == 0
    assert not list(tmp_path.glob("a_ground/*"))


def test_a_project_with_no_level_says_so(tmp_path):
    report = plants.generate_files(plants.Project().add("Box"), tmp_path / "a.glb", ground_maps=16)
    assert report.warnings == ["Export: ground_maps has an effect only on a project with a Level."]

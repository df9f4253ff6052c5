"""Bark on a Branch, from its settings or the artist's image to the scene."""

import numpy as np
import pytest
from PIL import Image

import plants
from plants.texturing.bark_patterns import BARKS


def trunk(**settings):
    return plants.Project().add("Branch", "Trunk", **settings)


def bark_of(project):
    (material,) = plants.generate(project)._build.scene.materials
    return material


@pytest.fixture
def image(tmp_path):
    """Three times as tall as it is wide, with a normal map beside it."""
    Image.new("RGB", (16, 48), (200, 40, 40)).save(tmp_path / "elm_color.png")
    Image.new("RGB", (16, 48), (160, 128, 250)).save(tmp_path / "elm_normal.png")
    return tmp_path / "elm_color.png"


@pytest.mark.parametrize("kind", BARKS)
def test_bark_tiles_and_has_relief_unless_bump_is_0(kind):
    bark = bark_of(trunk(bark=kind))
    assert (bark.texture.sampler.wrap_u, bark.texture.sampler.wrap_v) == ("repeat", "repeat")
    assert bark.maps.normal.pixels[..., :2].std() > 3 and not bark.uses_alpha
    assert bark_of(trunk(bark=kind, bump=0)).maps.normal is None


def test_a_change_of_colour_keeps_the_maps():
    brown, grey = bark_of(trunk()), bark_of(trunk(colour="#888888"))
    assert brown.texture != grey.texture and brown.maps.normal == grey.maps.normal


def test_a_hero_has_finer_bark_and_still_one_material():
    (bark,) = plants.generate(trunk(bark="ringed"), detail="hero")._build.scene.materials
    assert bark.texture.pixels.shape == bark.maps.normal.pixels.shape == (1024, 512, 4)


def test_an_image_replaces_the_paint_and_brings_its_maps(image):
    bark = bark_of(trunk(image=image))
    assert (bark.texture.pixels[..., :3] == (200, 40, 40)).all()
    assert np.abs(bark.maps.normal.pixels[..., 0].astype(int) - 160).max() <= 2
    image.with_name("elm_normal.png").unlink()
    assert bark_of(trunk(image=image)).maps.normal is None


def test_a_taller_image_repeats_less_often(image):
    heights = [
        np.ptp(plants.generate(project)._build.scene.fixed.points["uv"][:, 1])
        for project in (trunk(bark="furrowed"), trunk(image=image), trunk(bark="birch"))
    ]
    assert np.multiply(heights, (2, 3, 4)) == pytest.approx(2 * heights[0], rel=1e-3)


def test_an_image_that_cannot_be_read_is_named_and_the_paint_stays(tmp_path):
    (tmp_path / "bad.png").write_text("not a picture")
    project = trunk(image=tmp_path / "bad.png")
    assert any("bad.png" in str(warning) for warning in plants.generate(project).warnings)
    assert bark_of(project).texture == bark_of(trunk()).texture


def test_pack_takes_the_image_and_its_maps(image, tmp_path):
    plants.pack(trunk(image=image), tmp_path / "packed", name="elm")
    assert {file.name for file in (tmp_path / "packed").rglob("*.png")} == {"elm_color.png", "elm_normal.png"}


@pytest.mark.parametrize("is_painted", [True, False])
def test_palette_recolours_it(image, is_painted):
    project = trunk(image="" if is_painted else image).add("Palette", colours=1, colour="#3050d0", strength=1)
    red, _, blue, _ = bark_of(project.connect("Trunk", "Palette")).texture.pixels.mean(axis=(0, 1))
    assert blue > red + 40

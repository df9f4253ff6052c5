"""Palette."""

import colorsys

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageColor

import plants
from plants.editing import tree_edits
from plants.graph.evaluator import Evaluator
from plants.texturing.palette import Swatches


def lightness(pixels):
    """CIE L*, from 0 to 100, by Little CMS."""
    image = Image.fromarray(np.asarray(pixels, np.uint8).reshape(1, -1, 3))
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    return np.asarray(ImageCms.profileToProfile(image, *profiles, outputMode="LAB"))[0, :, 0] / 2.55


def hue_gap(colour, name):
    own, wanted = (colorsys.rgb_to_hsv(*rgb)[0] for rgb in (colour, ImageColor.getrgb(name)))
    return 360 * abs((own - wanted + 0.5) % 1 - 0.5)


def under_palette(project, **settings):
    return project.add("Palette", **settings).connect(project._document.output, "Palette")


def geometry(project):
    return Evaluator(project._document).evaluate().geometry


def test_every_texel_of_a_patch_takes_the_swatchs_hue_and_keeps_its_lightness():
    project = plants.load("fly-agaric")
    (old,), (new,) = (
        geometry(p).pools for p in (project, under_palette(project, colours=1, colour="#3070a0", strength=1))
    )
    assert np.array_equal(new.prototypes.positions, old.prototypes.positions)
    assert np.array_equal(new.placements["position"], old.placements["position"])
    for was, now in zip(old.prototypes.materials, new.prototypes.materials, strict=True):
        before, after = (m.texture.pixels[::7, ::7].reshape(-1, 4) for m in (was, now))
        assert np.array_equal(after[:, 3], before[:, 3])
        # Oklab and CIE disagree by a few steps on how light a strong red is.
        assert np.abs(lightness(after[:, :3]) - lightness(before[:, :3])).max() < 6
        assert hue_gap(after[:, :3].mean(axis=0), "#3070a0") < 12


def test_each_colour_goes_to_the_swatch_nearest_in_hue_however_dark_it_is():
    swatches = Swatches(("#a0b030", "#d06030"), 1)
    greens, reds = (
        [np.multiply(rgb, share) for share in (0.3, 0.6, 1)] for rgb in ((0.2, 0.8, 0.3), (0.9, 0.1, 0.2))
    )
    assert max(hue_gap(colour, "#a0b030") for colour in swatches.pull(greens)) < 10
    assert max(hue_gap(colour, "#d06030") for colour in swatches.pull(reds)) < 10


def test_black_white_and_a_swatch_itself_stay_and_a_gradient_gets_no_edge():
    swatches = Swatches(("#a0b030", "#d06030"), 1)
    kept = np.array([(0, 0, 0), (255, 255, 255), (160, 176, 48)]) / 255
    assert np.abs(swatches.pull(kept) - kept).max() < 0.03
    assert (
        np.abs(np.diff(swatches.pull(np.linspace((0.1, 0.8, 0.2), (0.9, 0.1, 0.1), 256)), axis=0)).max()
        < 0.03
    )


def test_strength_is_how_far_a_colour_goes():
    box = plants.Project().add("Box").add("Material", colour="#40a040").connect("Box", "Material")
    gaps = [
        hue_gap(
            geometry(under_palette(box, colours=1, colour="#b08020", strength=strength)).materials[0].colour,
            "#b08020",
        )
        for strength in (0, 0.5, 1)
    ]
    assert gaps[0] == pytest.approx(80) and 15 < gaps[1] < 50 and gaps[2] < 3


def test_a_model_that_has_only_vertex_colours_is_pulled_too():
    box = plants.Project().add("Box").add("Material").connect("Box", "Material")
    box = box.add("Add Attribute", name="colour", type="vector", vector=(0.6, 0.05, 0.05)).connect(
        "Material", "Add Attribute"
    )
    red, _, blue = (
        geometry(under_palette(box, colours=1, colour="#3070a0", strength=1)).at_corners("colour").T
    )
    assert (blue > 2 * red).all()


def test_swatches_come_from_a_picture_with_its_small_accent_and_without_its_holes(tmp_path):
    picture = np.full((40, 40, 4), (70, 120, 160, 255), np.uint8)
    picture[:4, :8], picture[20:] = (230, 150, 30, 255), (255, 0, 255, 0)
    Image.fromarray(picture).save(tmp_path / "mood.png")
    box = plants.Project().add("Box").add("Material").connect("Box", "Material")
    project = under_palette(box, image=tmp_path / "mood.png", strength=1)
    for own, swatch in (("#e04010", "#e6961e"), ("#30a090", "#4678a0"), ("#9030e0", "#4678a0")):
        assert hue_gap(geometry(project.set("Material.colour", own)).materials[0].colour, swatch) < 10


def test_a_picture_that_cannot_be_read_is_a_warning(tmp_path):
    (tmp_path / "mood.png").write_text("no picture")
    (warning,) = plants.generate(
        under_palette(plants.Project().add("Box"), image=tmp_path / "mood.png")
    ).warnings
    assert "mood.png" in warning and "its own swatches" in warning


@pytest.mark.parametrize("selected", ["Controls", "Seed"])
def test_a_palette_added_in_the_tree_goes_over_the_whole_patch(selected):
    document = tree_edits.add_node(plants.load("fern")._document, "Palette", tree_edits.Place(selected))
    assert document.output == "Palette" and document.node("Palette").children == ("Seed",)

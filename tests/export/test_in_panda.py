"""Exports drawn in a stock ShowBase: without a shader, with the shader generator, and with simplepbr."""

from dataclasses import replace

import numpy as np
import pytest

import plants
from plants.export.options import Options
from plants.export.panda_graph import scene_node
from plants.geometry.combine import merge
from plants.geometry.material import Maps, Material, Texture
from plants.geometry.model import Geometry
from plants.scene.bake import bake
from scripts.engines.views import PIPELINES, View, brightness, in_panda, mean_colour
from tests.render.scenes import block, leaf

PAINT = (150, 90, 50)
WHITE, BLACK = (1, 1, 1), (0, 0, 0)
SPECIES = ("fly-agaric", "fern")


def mirrored_ridge():
    """A square that faces -Y, with U running out from its middle to each side. The map leans every normal
    towards rising U and rising V: so the left half faces left and up, and the right half right and up."""
    corners = [(x, 0, z) for z in (0, 1) for x in (-0.5, 0, 0.5)]
    uv = np.array([(abs(x) * 2, z) for x, _, z in corners], np.float32)
    normal = Texture("lean", np.full((4, 4, 4), (191, 191, 218, 255), np.uint8))
    grey = Texture("grey", np.full((4, 4, 4), 200, np.uint8))
    material = Material(texture=grey, separate=True, roughness=1, map_source=Maps(normal))
    return Geometry.of(corners, [(0, 1, 4, 3), (1, 2, 5, 4)], uv=uv).with_material(material)


def shapes():
    lamp = Material("lamp", (0.3, 0.3, 0.3), emission=(0, 0.8, 0.2), emission_strength=1)
    return {
        "leaf": leaf(),
        "ridge": mirrored_ridge(),
        "paint": block(material=Material("paint", tuple(np.divide(PAINT, 255).tolist()), roughness=1)),
        "lamp": merge([block(high=(0, 0.5, 1), material=lamp), block(low=(0, -0.5, 0))]),
    }


@pytest.fixture(scope="module", params=PIPELINES)
def seen(request, tmp_path_factory):
    folder, simplepbr = tmp_path_factory.mktemp("panda"), request.param == "simplepbr"
    for name, shape in shapes().items():
        node = scene_node(bake(shape), name, Options.of({"simplepbr": simplepbr}))
        assert node.write_bam_file((folder / f"{name}.bam").as_posix())
    for name in SPECIES:
        project = (
            plants.load(name).set("Seed.count", 4).set("Seed.radius", 0.3).set("Seed.min_separation", 0.2)
        )
        plants.generate_files(project, folder / f"{name}.bam", lods=3, cards=True, simplepbr=simplepbr)
    plants.generate_files(
        plants.Project().add("Cube Sphere", radius=0.5), folder / "ball.bam", simplepbr=simplepbr
    )

    def view(name, side=-1, **more):
        return View(str(folder / f"{name}.bam"), (0, 3 * side, 0.5), (0, 0, 0.5), (64, 64), **more)

    ball = replace(view("ball"), eye=(0, -3, 1), target=(0, 0, 0))
    views = {
        "front": view("leaf", to_sun=(0, -0.8, 0.6), ambient=BLACK),
        "back": view("leaf", 1, to_sun=(0, 0.8, 0.6), ambient=BLACK),
        "shadowed leaf": view("leaf", to_sun=(0, -0.8, 0.6), ambient=BLACK, shadows=2),
        "from above": view("ridge", to_sun=(0, -0.6, 0.8), ambient=BLACK),
        "from below": view("ridge", to_sun=(0, -0.6, -0.8), ambient=BLACK),
        "from the right": view("ridge", to_sun=(0.8, -0.6, 0), ambient=BLACK),
        "paint": view("paint", sun=BLACK, ambient=WHITE),
        "lamp": view("lamp", sun=BLACK, ambient=BLACK),
        "ball": ball,
        "shadowed ball": replace(ball, shadows=2),
    }
    for name in SPECIES:
        for level in range(4):
            for label, eye in (("side", (1.3, -3, 0.7)), ("top", (0.3, -0.7, 3.3))):
                views[name, label, level] = View(
                    str(folder / f"{name}.bam"), eye, (0, 0, 0.1), (160, 160), 20, level=level
                )
    if request.param == "fixed":
        windy = ("front", "back", "from above", "from below", "from the right", "lamp")
        views |= {("wind", name): replace(views[name], wind_shader=True) for name in windy}
    pictures = dict(zip(views, in_panda(list(views.values()), request.param), strict=True))
    # Without a shader there are no bumps, so the shipped wind shader takes that pipeline's turn.
    bumps = {name: pictures.get(("wind", name), image) for name, image in pictures.items()}
    return pictures, bumps


def halves(picture):
    return brightness(picture[:, :30]), brightness(picture[:, 34:])


def test_a_leafs_back_is_lit_as_its_front_is(seen):
    for pictures in seen:
        assert mean_colour(pictures["front"])[0] > 100
        assert mean_colour(pictures["back"]) == pytest.approx(mean_colour(pictures["front"]), abs=3)
        assert not pictures["front"][:, :30, 3].any() and not pictures["back"][:, 34:, 3].any()


def test_white_light_shows_a_colour_as_it_was_painted(seen):
    assert mean_colour(seen[0]["paint"]) == pytest.approx(PAINT, abs=16)  # simplepbr has a film curve


def test_a_bump_lights_the_same_way_on_both_halves_of_a_mirrored_part(seen):
    above, below, aside = (halves(seen[1][f"from {side}"]) for side in ("above", "below", "the right"))
    assert above[0] == pytest.approx(above[1], abs=3) and below[0] == pytest.approx(below[1], abs=3)
    assert above[0] > below[0] + 60
    assert aside[1] == pytest.approx(above[1], abs=8) and aside[0] == pytest.approx(below[0], abs=8)


def test_in_the_dark_only_what_glows_shows(seen):
    for pictures in seen:
        assert mean_colour(pictures["lamp"][:, :30]) == pytest.approx((0, 204, 51), abs=25)
        assert mean_colour(pictures["lamp"][:, 34:]).max() < 3


@pytest.mark.parametrize(("plain", "shadowed"), [("ball", "shadowed ball"), ("front", "shadowed leaf")])
def test_stock_shadows_leave_no_acne(seen, plain, shadowed):
    lit, darker = seen[0][plain].astype(int), seen[0][shadowed]
    assert ((lit - darker)[..., 0] > 20).sum() < 0.01 * np.count_nonzero(lit[..., 3])


@pytest.mark.parametrize("name", SPECIES)
@pytest.mark.parametrize("label", ["side", "top"])
def test_no_level_is_15_per_cent_lighter_or_darker_than_the_last(seen, name, label):
    lights = np.array([brightness(seen[0][name, label, level]) for level in range(4)])
    assert lights[1:] / lights[:-1] == pytest.approx(1, abs=0.15)


def test_mushrooms_on_cards_keep_their_caps_from_above(seen):
    mesh, cards = (seen[0]["fly-agaric", "top", level][..., 3] > 0 for level in (0, 3))
    assert (mesh & cards).sum() > 0.7 * (mesh | cards).sum()
    assert mean_colour(seen[0]["fly-agaric", "top", 3]) @ (1, -1, 0) > 80

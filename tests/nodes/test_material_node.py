import numpy as np
import pytest
from PIL import Image
from pytest import approx

from plants.scene.bake import bake
from tests.modelling.measures import build, n, result


def seen(tree):
    """The middle of each baked triangle, and the colour that its texture shows there."""
    scene = bake(build(tree))
    mesh, colours = scene.fixed, []
    for corners, number in zip(mesh.triangles, mesh.face_materials, strict=True):
        pixels = scene.materials[number].texture.pixels
        u, v = mesh.points["uv"][corners].mean(axis=0) % 1
        colours.append(pixels[int((1 - v) * len(pixels)), int(u * pixels.shape[1]), :3])
    return mesh.positions[mesh.triangles].mean(axis=1), np.array(colours, int)


def test_where_paints_some_faces_and_the_rest_keep_their_colour():
    tree = n("Material", n("Material", n("Box"), colour="#0000ff"), colour="#ff0000", where="@normal.z > 0.5")
    middles, colours = seen(tree)
    assert colours.tolist() == [[255, 0, 0] if z == 0.5 else [0, 0, 255] for z in middles[:, 2]]
    assert len(bake(build(tree)).materials) == 1


def test_a_ramp_runs_from_the_lowest_point_to_the_highest():
    tower = n("Box", size=(1, 1, 8), divisions=(1, 1, 6))
    middles, colours = seen(n("Material", tower, paint="ramp", colour="#000000", colour_2="#ffffff"))
    assert colours[:, 0] == approx((middles[:, 2] / 8 + 0.5) * 255, abs=2)


def test_a_sharp_ramp_gives_each_colour_an_equal_band():
    strip = n("Grid", width=3, columns=12, rows=1)
    stops = {"colour": "#ff0000", "colour_2": "#00ff00", "colour_3": "#0000ff"}
    middles, colours = seen(
        n("Material", strip, paint="ramp", ramp="@x / 3 + 0.5", fit=False, sharpness=1, colours=3, **stops)
    )
    assert (colours == 255 * np.eye(3)[(middles[:, 0] + 1.5).astype(int)]).all()


@pytest.fixture
def image(tmp_path):
    pixels = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (9, 9, 9, 0)]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "four.png")
    return tmp_path / "four.png"


def test_an_image_is_upright_and_tiles(image):
    middles, colours = seen(
        n("Material", n("Grid", width=4, depth=4, columns=4, rows=4), image=image, tiling=2)
    )
    right, top = (np.floor(middles[:, :2]) % 2 == 1).T
    assert (colours[top & ~right] == (255, 0, 0)).all() and (colours[~top & ~right] == (0, 0, 255)).all()
    assert (colours[top & right] == (0, 255, 0)).all()


def test_a_leaf_keeps_its_holes_and_its_back(image):
    (leaf,) = bake(build(n("Material", n("Grid"), image=image, cutout=True, two_sided=True))).materials
    assert leaf.state.two_sided and leaf.cutout and leaf.texture.pixels[1, 1, 3] == 0


def test_a_changed_image_is_read_again_and_a_bad_one_is_a_warning(image):
    tree = n("Material", n("Grid"), image=image)
    build(tree)
    Image.new("RGB", (30, 30), (1, 2, 3)).save(image)
    assert (seen(tree)[1] == (1, 2, 3)).all()
    for spoil in (lambda: image.write_text("not a picture"), image.unlink):
        spoil()
        outcome = result(tree)
        assert len(outcome.geometry.faces) == 64 and "four.png" in str(outcome.notes[0])


@pytest.mark.parametrize(("tiling", "materials"), [(1, 1), (3, 2)])
def test_a_pattern_shares_the_atlas_unless_it_tiles(tiling, materials):
    tree = n("Merge", n("Box"), n("Material", n("Grid"), paint="planks", tiling=tiling))
    assert len(bake(build(tree)).materials) == materials

import numpy as np
import pytest
from panda3d import core
from PIL import Image

import plants
from plants.build import Build
from plants.readers.model import read_model
from plants.render.camera import Camera
from plants.render.cards import crossed_cards
from plants.render.picking import Picker
from plants.render.pictures import picture
from plants.render.scene_index import SceneIndex
from tests.export.read_back import load_panda
from tests.looks.cards import (
    FORMATS,
    GREEN,
    INPUTS,
    egg_card,
    exported,
    fbx_card,
    gltf_card,
    imported,
    obj_card,
    stripes,
)
from tests.readers.samples import png, written


def look_of(path):
    return exported(imported(path), path.with_name("out.glb"))


def greenness(project, centre):
    """How much green a picture of a square metre holds."""
    camera = Camera(centre, 3, 0, 0)
    scene = Build(project._document).scene
    pixels = np.asarray(picture(scene, (96, 96), ground=False, camera=camera)).astype(int)
    return (pixels[..., 1] - pixels[..., 2]).clip(0).sum()


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_leaf_with_a_low_cut_off_shows_in_every_format(tmp_path, suffix):
    look = exported(imported(INPUTS / "cutoff.gltf"), tmp_path / f"a{suffix}")
    assert (look.mode, look.cover) == ("mask", 0.375)


def test_a_kit_keeps_a_cut_off_and_so_do_its_cards(tmp_path):
    plants.add_to_kit(INPUTS / "cutoff.gltf", tmp_path / "kit", "leaf")
    project = plants.Project().with_kit(tmp_path / "kit").add("Part", "Leaf", kit="kit", part="leaf")
    assert exported(project, tmp_path / "a.glb").cover == 0.375
    cards = crossed_cards(Build(plants.load(INPUTS / "cutoff.gltf").set("Seed.count", 1)._document).scene)
    pixels = cards.materials[-1].texture.pixels
    assert ((pixels[..., 3] > 127) & (pixels[..., 1] > 2 * pixels[..., 0].astype(int))).sum() > 2000


@pytest.mark.parametrize(
    ("image", "material", "share"),
    [
        (stripes(100, 0), {"alphaMode": "MASK", "alphaCutoff": 0.2}, 0.5),
        (stripes(200, 255), {"alphaMode": "MASK", "alphaCutoff": 0.9}, 0.5),
        (stripes(77), {"alphaMode": "BLEND"}, 0.3),
    ],
    ids=["low", "high", "blend"],
)
def test_a_picture_shows_as_much_as_the_alpha_leaves(tmp_path, image, material, share):
    whole, part = (
        greenness(imported(written(tmp_path / name, gltf_card(image, **more).binary())), (0.5, 0, 0.5))
        for name, more in (("whole.glb", {}), ("part.glb", material))
    )
    assert part / whole == pytest.approx(share, abs=0.07)


@pytest.mark.parametrize(
    ("alphas", "material", "mode", "cover"),
    [
        ((0, 255), {}, "opaque", 1),
        ((0, 255), {"alphaMode": "OPAQUE", "factor": [1, 1, 1, 0.1]}, "opaque", 1),
        ((0, 255), {"alphaMode": "MASK", "alphaCutoff": 0}, "opaque", 1),
        ((50, 51, 254, 255), {"alphaMode": "MASK", "alphaCutoff": 0.2}, "mask", 0.75),
        ((50, 51, 254, 255), {"alphaMode": "MASK", "alphaCutoff": 1}, "mask", 0.25),
        ((0, 255), {"alphaMode": "MASK", "alphaCutoff": 1.1}, "mask", 0),
        ((150, 255), {"alphaMode": "MASK", "factor": [1, 1, 1, 0.6]}, "mask", 0.5),
        ((0, 255), {"alphaMode": "BLEND", "alphaCutoff": 2}, "mask", 0.5),
        ((255,), {"alphaMode": "BLEND"}, "opaque", 1),
        ((102, 255), {"alphaMode": "BLEND"}, "blend", 0.7),
        ((0, 255), {"alphaMode": "BLEND", "factor": [1, 1, 1, 0.4]}, "blend", 0.2),
        ((), {"alphaMode": "BLEND", "factor": [0, 1, 0, 0.4]}, "blend", 0.4),
    ],
)
def test_gltf_alpha_follows_the_specification(tmp_path, alphas, material, mode, cover):
    look = look_of(
        written(tmp_path / "a.glb", gltf_card((alphas and stripes(*alphas)) or None, **material).binary())
    )
    assert (look.mode, look.cover) == (mode, pytest.approx(cover))


def test_a_blended_leaf_that_is_only_soft_at_its_edge_is_a_cut_out(tmp_path):
    soft = stripes(*[0] * 14, 50, 100, 150, 200, *[255] * 14, width=1)
    look = look_of(written(tmp_path / "a.glb", gltf_card(soft, alphaMode="BLEND").binary()))
    assert (look.mode, look.cover) == ("mask", 0.5)


@pytest.mark.parametrize("suffix", [".glb", ".bam", ".egg"])
def test_what_is_seen_through_stays_so_in_a_kit_and_its_exports(tmp_path, suffix):
    jelly = written(tmp_path / "jelly.glb", gltf_card(factor=[1, 0, 0, 0.4], alphaMode="BLEND").binary())
    plants.add_to_kit(jelly, tmp_path / "kit", "cap")
    project = plants.Project().with_kit(tmp_path / "kit").add("Part", "Cap", kit="kit", part="cap")
    look = exported(project, tmp_path / f"a{suffix}")
    assert (look.mode, look.cover) == ("blend", pytest.approx(0.4))


def test_vertex_alpha_counts_if_it_is_even_and_is_named_if_not(tmp_path):
    file = gltf_card(alphaMode="BLEND", factor=[0, 1, 0, 1])
    file.attribute("COLOR_0", [[1, 1, 1, 0.4]] * 4)
    assert look_of(written(tmp_path / "a.glb", file.binary())).cover == pytest.approx(0.4)
    file.attribute("COLOR_0", [[1, 1, 1, 0.4], [1, 1, 1, 1]] * 2)
    look = look_of(written(tmp_path / "b.glb", file.binary()))
    assert look.cover == 1 and "alpha that differs between its vertices" in look.warnings[0]


@pytest.mark.parametrize(
    ("lines", "mode", "cover"),
    [
        ("Kd 0 1 0\nd 0.4", "blend", 0.4),
        ("Kd 0 1 0\nTr 0.6", "blend", 0.4),
        ("Kd 0 1 0\nd 1\nTr 0.6", "opaque", 1),
        ("Kd 0 1 0\nTr 1", "opaque", 1),
        ("map_Kd holes.png", "mask", 0.5),
        ("map_Kd smoothness.png", "opaque", 1),
        ("map_Kd smoothness.png\nmap_d smoothness.png", "blend", 0.4),
        ("map_Kd dot.png\nmap_d channels.png", "mask", 0.75),
        ("map_Kd dot.png\nmap_d -imfchan r channels.png", "mask", 0.25),
    ],
)
def test_mtl_opacity(tmp_path, lines, mode, cover):
    written(tmp_path / "holes.png", stripes(0, 255))
    written(tmp_path / "smoothness.png", stripes(51, 153))
    written(tmp_path / "dot.png", png([(*GREEN, 255)]))
    written(tmp_path / "channels.png", png([(255, 0, 0, 255), *[(0, 255, 0, 255)] * 3]))
    look = look_of(obj_card(tmp_path, lines))
    assert (look.mode, look.cover) == (mode, pytest.approx(cover))
    assert any("outlines nothing" in text for text in look.warnings) == (lines == "map_Kd smoothness.png")


def test_fbx_transparency(tmp_path):
    clear = (
        'P: "TransparentColor", "Color", "", "A",0.6,0.6,0.6\nP: "TransparencyFactor", "Number", "", "A",1'
    )
    look = look_of(fbx_card(tmp_path, clear))
    assert (look.mode, look.cover) == ("blend", pytest.approx(0.4))
    assert look_of(fbx_card(tmp_path, clear + '\nP: "Opacity", "double", "Number", "",1')).mode == "opaque"


def test_a_low_cut_off_holds_for_picking_voxels_and_lower_levels(tmp_path):
    card = gltf_card(stripes(100, 0), alphaMode="MASK", alphaCutoff=0.2)
    path = written(tmp_path / "a.glb", card.binary())
    picker = Picker(SceneIndex(Build(imported(path)._document).scene))
    hits = [picker.anything(np.array([x, -1, 0.5]), np.array([0.0, 1, 0])) for x in (0.25, 0.75)]
    assert [hit is not None for hit in hits] == [True, False]
    voxels = (
        plants.Project().add("Voxelise").add("Import Model", "Model", file=path).connect("Model", "Voxelise")
    )
    assert Build(voxels._document).scene.fixed.positions[:, 0].max() == pytest.approx(0.5, abs=0.1)
    plants.generate_files(imported(path), tmp_path / "out.glb", lods=2)
    assert [exported(imported(level), tmp_path / "b.glb").cover for level in tmp_path.glob("out*.glb")] == [
        0.5,
        0.5,
    ]


def test_a_veil_with_holes_is_no_more_a_ground_than_a_cut_out_is(tmp_path):
    veil = gltf_card(stripes(0, 102, 255), alphaMode="BLEND")
    water = gltf_card(factor=[0, 0, 1, 0.5], alphaMode="BLEND")
    assert [read_model(written(tmp_path / "a.glb", f.binary())).solid() for f in (veil, water)] == [
        [],
        ["Leaf"],
    ]


@pytest.mark.parametrize(
    ("texture", "mode", "cover"),
    [
        ("<Scalar> alpha { binary }", "mask", 0.5),
        ("<Scalar> alpha { off }", "opaque", 1),
        ("<Scalar> format { rgb } <Scalar> alpha { binary }", "opaque", 1),
        ("<Scalar> envtype { modulate_gloss } <Scalar> alpha { binary }", "opaque", 1),
        ("", "blend", 0.5),
    ],
)
def test_egg_alpha(tmp_path, texture, mode, cover):
    written(tmp_path / "leaf.png", stripes(0, 102, 153, 255))
    look = look_of(egg_card(tmp_path, texture))
    assert (look.mode, look.cover) == (mode, pytest.approx(cover))


@pytest.mark.parametrize(("test", "cover"), [("M_greater_equal", 0.75), ("M_greater", 0.5), ("M_always", 1)])
def test_a_bams_alpha_test(tmp_path, test, cover):
    written(tmp_path / "leaf.png", stripes(0, 51, 102, 255))
    card = load_panda(egg_card(tmp_path, "<Scalar> alpha { off }"))
    card.set_attrib(core.AlphaTestAttrib.make(getattr(core.AlphaTestAttrib, test), 0.2))
    card.write_bam_file(core.Filename.from_os_specific(str(tmp_path / "card.bam")))
    assert look_of(tmp_path / "card.bam").cover == cover


@pytest.mark.parametrize("suffix", FORMATS)
def test_leaf_colour_lies_under_the_holes_so_that_mipmaps_stay_green(tmp_path, suffix):
    look = exported(imported(INPUTS / "fringe.gltf"), tmp_path / f"a{suffix}")
    assert (look.pixels[..., :3] == GREEN).all()
    assert np.array_equal(look.pixels[..., 3], np.asarray(Image.open(INPUTS / "fringe.png"))[..., 3])


def test_a_material_nodes_image_is_bled_with_the_nearest_colour_only_as_a_cut_out(tmp_path):
    red, blue, hole = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
    image = written(tmp_path / "a.png", png([red, hole, hole, blue]))
    project = plants.Project().add("Material", image=image).add("Grid").connect("Grid", "Material")
    assert not exported(project, tmp_path / "a.glb").pixels[0, 1:3, :3].any()
    pixels = exported(project.set("Material.cutout", True), tmp_path / "a.glb").pixels
    assert pixels[0].tolist() == [[*red], [255, 0, 0, 0], [0, 0, 255, 0], [*blue]]


def test_cards_of_an_image_of_any_size_have_no_dark_fringe(tmp_path):
    leaf = png(*[[(*GREEN, 255), (0, 0, 0, 0), (*GREEN, 255)]] * 3)
    path = written(tmp_path / "a.glb", gltf_card(leaf, alphaMode="MASK", doubleSided=True).binary())
    project = plants.load(path).set("Seed.count", 1)
    pixels = crossed_cards(Build(project._document).scene).materials[-1].texture.pixels
    assert pixels[pixels[..., 3] > 127, 1].min() > 0.7 * GREEN[1]

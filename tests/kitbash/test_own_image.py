"""The artist's own image on a Part."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

import plants
from plants.base.detail import HERO
from plants.graph.evaluator import Evaluator
from plants.readers.materials.image_sets import side_files
from plants.readers.model import read_model
from scripts.leaf_photos import KINDS, draw_leaf, on_paper
from tests.readers.samples import corners, facing, written

LENGTH = 0.085  # of the flower kit's card


@cache
def leaf(kind="birch", stalk=True):
    return draw_leaf(kind, 192, stalk)


def turned(image, degrees):
    return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True)


def saved(image, path):
    image.save(path)
    return path


def part(path, **settings):
    return plants.Project().add("Part", kit="flower", part="leaf", shapes=["card"], image=path, **settings)


def mesh_of(project, detail=0):
    return Evaluator(project._document).evaluate(detail=detail).geometry


def tile(project):
    return mesh_of(project).materials[0].texture.pixels


def outline(alpha):
    """Cropped, at one size."""
    image = Image.fromarray(np.asarray(alpha)).point(lambda level: 255 * (level > 127))
    return np.asarray(image.crop(image.getbbox()).resize((32, 32), Image.Resampling.BOX)) > 127


def likeness(pixels, image):
    one, other = outline(pixels[..., 3]), outline(image.getchannel("A"))
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("degrees", [0, 90, 180, 235])
def test_a_leaf_stands_on_its_stalk_however_it_lies(tmp_path, kind, degrees):
    mesh = mesh_of(part(saved(turned(leaf(kind), degrees), tmp_path / "a.png")))
    alpha = mesh.materials[0].texture.pixels[..., 3] > 127
    assert alpha[-len(alpha) // 6 :].sum(axis=1).max() < 0.05 * len(alpha)
    assert mesh.positions[:, 2].max() == pytest.approx(LENGTH, rel=0.04)
    row, columns = len(alpha) - 5, np.flatnonzero(alpha[-5])
    uv = np.column_stack([mesh.points["uv"], np.ones(len(mesh))])
    foot = [columns.mean() / alpha.shape[1], 1 - row / len(alpha), 1] @ np.linalg.lstsq(uv, mesh.positions)[0]
    assert np.hypot(foot[0], foot[2]) < 0.04 * LENGTH


@pytest.mark.parametrize("kind", ["birch", "heart", "maple"])
def test_a_slanted_leaf_with_no_stalk_stands_on_its_broad_end(tmp_path, kind):
    upright = leaf(kind, stalk=False)
    assert likeness(tile(part(saved(turned(upright, 115), tmp_path / "a.png"))), upright) > 0.85


def test_the_guess_can_be_overruled(tmp_path):
    pixels = tile(part(saved(turned(leaf(), 90), tmp_path / "a.png"), stalk="left"))
    assert likeness(pixels, turned(leaf(), 180)) > 0.8 > likeness(pixels, leaf())


def test_the_stalk_side_is_as_a_camera_s_photograph_is_shown(tmp_path):
    exif = Image.Exif()
    exif[274] = 6  # shown a quarter turn clockwise
    on_paper(turned(leaf(), 90)).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert likeness(tile(part(tmp_path / "a.jpg", stalk="bottom")), leaf()) > 0.8


def test_it_is_two_sided_unmirrored_and_in_true_proportions(tmp_path):
    mesh = mesh_of(part(saved(leaf(), tmp_path / "a.png"), width=2))
    material, (left, top, right, bottom) = mesh.materials[0], leaf().getbbox()
    assert material.cutout and material.state.two_sided and not material.separate
    slopes = np.linalg.lstsq(np.column_stack([mesh.points["uv"], np.ones(len(mesh))]), mesh.positions)[0]
    across, up = slopes[0] * (1, 0, 1), slopes[1] * (1, 0, 1)
    assert np.linalg.norm(across) / np.linalg.norm(up) == pytest.approx(
        (right - left) / (bottom - top), rel=0.1
    )
    assert np.cross(across, up)[1] > 0 and (facing(mesh)[:, 1] > 0).all()


@pytest.mark.parametrize("kind", KINDS)
def test_every_level_covers_all_that_shows(tmp_path, kind):
    project, triangles = part(saved(leaf(kind), tmp_path / "a.png")), []
    for detail in (HERO, 0, 1, 2):
        mesh = mesh_of(project, detail)
        shown = mesh.materials[0].texture.pixels[..., 3] > 127
        cover = Image.new("1", shown.shape[::-1])
        for uv in mesh.points["uv"][mesh.triangles]:
            ImageDraw.Draw(cover).polygon([(u * cover.width, (1 - v) * cover.height) for u, v in uv], 1)
        assert not (shown & ~np.asarray(cover)).any()
        assert detail or np.asarray(cover).mean() < 0.9
        triangles.append(mesh.triangle_count)
    assert triangles == [112, 12, 4, 2]


@pytest.mark.parametrize("paper", [(238, 236, 230), (255, 255, 255), (6, 6, 8)])
def test_plain_paper_is_keyed_out_with_its_dust_and_shadow(tmp_path, paper):
    mesh = mesh_of(part(saved(on_paper(leaf(), paper), tmp_path / "a.png"), count=8))
    (material,) = mesh.materials
    pixels = material.texture.pixels.astype(int)
    assert likeness(material.texture.pixels, leaf()) > 0.85
    assert (pixels[..., 1] > pixels[..., 2] + 20).mean() > 0.99  # green, under the holes too


def test_a_sheet_gives_several_leaves(tmp_path):
    sheet = Image.new("RGBA", (600, 200))
    for number, kind in enumerate(KINDS[:3]):
        sheet.paste(leaf(kind).rotate(90 * number), (200 * number, 0))
    materials = mesh_of(part(saved(sheet, tmp_path / "a.png"), count=30)).materials
    found = [max(KINDS, key=lambda kind: likeness(m.texture.pixels, leaf(kind))) for m in materials]
    assert sorted(found) == sorted(KINDS[:3])


def test_it_droops_sways_and_turns_in_autumn(tmp_path):
    path = saved(leaf(), tmp_path / "a.png")
    mesh = mesh_of(part(path, droop=90, stiffness=0, flex=1, season=1, autumn=1, autumn_colour="#c03010"))
    assert mesh.positions[:, 2].max() < 0.85 * LENGTH
    assert np.ptp(mesh.points["wind"]) > 0.9
    red, green, _, _ = mesh.materials[0].texture.pixels.mean(axis=(0, 1))
    assert red > 3 * green
    red, green, _, _ = tile(part(path, health=0)).mean(axis=(0, 1))
    assert red > green


def test_an_opaque_image_is_wrapped_on_the_shape(tmp_path):
    bark = Image.effect_noise((32, 32), 60).convert("RGB")
    stem = plants.Project().add("Part", kit="flower", shapes=["slender"])
    mesh = mesh_of(stem.set("Part.image", saved(bark, tmp_path / "a.png")))
    assert np.array_equal(corners(mesh), corners(mesh_of(stem)))
    assert np.array_equal(mesh.materials[0].texture.pixels[..., :3], bark)
    assert mesh.points["uv"][:, 1].max() > 5  # repeated, since the stem is long and thin
    assert "no outline" in plants.generate(part(tmp_path / "a.png", image_use="leaf")).warnings[0]


def test_an_image_follows_a_swept_shape_round_its_bends(tmp_path):
    bark = saved(Image.effect_noise((32, 32), 60).convert("RGB"), tmp_path / "a.png")
    arch = plants.Project().add("Part", image=bark).add("Wire", radius=0.02)
    arch = arch.add("Curve", points=[(0, 0, 0), (0.1, 0, 0.5), (0.5, 0, 0.5), (0.6, 0, 0)])
    mesh = mesh_of(arch.connect("Curve", "Wire").connect("Wire", "Part", "shape"))
    along, x = mesh.at_corners("uv")[:, 1], mesh.positions[mesh.faces.indices, 0]
    assert np.corrcoef(along, x)[0, 1] > 0.85 and 8 < along.max() < 15  # 1.4 m long, and 0.13 m round


def test_a_cap_photographed_on_white_can_be_wrapped_without_the_white(tmp_path):
    photo = Image.new("RGB", (90, 60), "white")
    ImageDraw.Draw(photo).ellipse((10, 10, 40, 40), (200, 30, 20))
    project = plants.Project().add(
        "Part", part="cap", image=saved(photo, tmp_path / "a.png"), image_use="wrap"
    )
    (material,) = set(mesh_of(project).materials)
    assert not material.cutout and material.texture.pixels[..., 1].max() < 60


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "a.png"), (b"words", "not an image"), ("clear", "nothing shows")]
)
def test_an_image_that_cannot_be_used_is_a_warning(tmp_path, content, cause):
    if content == "clear":
        Image.new("RGBA", (9, 9)).save(content := io.BytesIO(), "PNG")
    if content:
        written(tmp_path / "a.png", content if isinstance(content, bytes) else content.getvalue())
    patch = plants.generate(part(tmp_path / "a.png"))
    assert cause in patch.warnings[0] and "a.png" in patch.warnings[0]
    assert patch.triangles == plants.generate(part("")).triangles


@pytest.mark.parametrize(
    "names",
    [
        "leaf.png leaf_opacity.png leaf_normal.png",
        "Leaf001_1K-JPG_Color.jpg Leaf001_1K-JPG_Opacity.jpg Leaf001_1K-JPG_NormalGL.jpg",
        "ivy_diff_4k.jpg ivy_alpha_4k.png ivy_nor_gl_4k.png",
        "T_Oak_Base_Color.tga T_Oak_A.tga T_Oak_Normal_OpenGL.tga",
    ],
)
def test_side_files_go_by_the_names_of_texture_libraries(tmp_path, names):
    colour, opacity, normal = (written(tmp_path / name, b"") for name in names.split())
    written(tmp_path / "leaf2_roughness.png", b"")
    assert side_files(colour) == {"opacity": opacity, "normal": normal}


@pytest.fixture
def library(tmp_path):
    """A leaf with its tip to the left, whose normals lean that way and up the image."""
    image = turned(leaf(), 90)
    saved(image.getchannel("A"), tmp_path / "leaf_opacity.png")
    saved(Image.new("RGB", image.size, (68, 98, 236)), tmp_path / "leaf_normal_dx.png")
    saved(Image.new("L", image.size, 77), tmp_path / "leaf_roughness.png")
    return saved(Image.new("RGB", image.size, (50, 150, 50)), tmp_path / "leaf_albedo.png")


def middle(texture):
    return texture.pixels[len(texture.pixels) // 2, texture.pixels.shape[1] // 2].astype(int)


def test_maps_beside_it_turn_with_the_leaf(library):
    material = mesh_of(part(library)).materials[0]
    assert likeness(material.texture.pixels, leaf()) > 0.85
    assert middle(material.maps.normal)[:3] == pytest.approx([157, 187, 236], abs=5)
    assert middle(material.maps.orm)[[1, 3]] == pytest.approx([77, 0.3 * 255], abs=1)


def test_a_material_takes_the_same_maps(library, tmp_path):
    project = (
        plants.Project().add("Grid").add("Material", image=library, cutout=True).connect("Grid", "Material")
    )
    plants.generate_files(project, tmp_path / "out.glb")
    (material,) = read_model(tmp_path / "out.glb").geometry().materials
    assert material.cutout and middle(material.maps.orm)[1] == 77
    assert middle(material.maps.normal)[:3] == pytest.approx([68, 157, 236], abs=2)


def test_another_leaf_named_a_is_not_an_opacity_map(tmp_path):
    saved(leaf("oak"), tmp_path / "leaf_a.png")
    assert likeness(tile(part(saved(on_paper(leaf()), tmp_path / "leaf.png"))), leaf()) > 0.85


def test_side_files_are_followed_packed_and_guarded(library, tmp_path):
    project = part(library)
    assert middle(mesh_of(project).materials[0].maps.orm)[1] == 77
    evaluator = Evaluator(project._document)
    before = evaluator.recipes["Part"].whole
    saved(Image.new("L", (4, 4), 99), tmp_path / "leaf_ao.png")
    assert Evaluator(project._document).recipes["Part"].whole != before
    packed = plants.pack(project, tmp_path / "pack")
    assert len(packed.files) == 6
    assert middle(mesh_of(plants.load(packed.project)).materials[0].maps.orm)[:2].tolist() == [99, 77]
    with pytest.raises(plants.SporelingError, match=r"leaf_opacity\.png"):
        plants.generate_files(project, tmp_path / "leaf_opacity.png")

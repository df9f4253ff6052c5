import io
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import plants
from plants.build import Build
from plants.readers.model import read_model
from plants.render.camera import Camera
from plants.render.cards import crossed_cards
from plants.render.pictures import picture
from tests.export.read_back import Gltf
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
from tests.render.scenes import planted, red

CLAMP, MIRROR, NEAREST = 33071, 33648, 9728
KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80)


@pytest.fixture
def folder(tmp_path):
    written(tmp_path / "leaf.png", stripes(255))
    return tmp_path


def look_of(path):
    return exported(imported(path), path.with_name("out.glb"))


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_clamping_nearest_sampler_is_kept_or_named(tmp_path, suffix):
    look = exported(imported(INPUTS / "clamped.gltf"), tmp_path / f"a{suffix}")
    assert look.wraps == ("clamp", "clamp")
    assert look.nearest or (suffix == ".obj" and "nearest filtering" in look.warnings[0])


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_axis_keeps_its_wrap_through_a_kit(tmp_path, suffix):
    card = gltf_card(stripes(255), sampler={"wrapS": MIRROR, "wrapT": CLAMP})
    plants.add_to_kit(written(tmp_path / "a.glb", card.binary()), tmp_path / "kit", "leaf")
    project = plants.Project().with_kit(tmp_path / "kit").add("Part", "Leaf", kit="kit", part="leaf")
    look = exported(project, tmp_path / f"out{suffix}")
    if suffix == ".obj":
        assert "is mirrored as it repeats and is clamped along one axis only" in look.warnings[0]
    else:
        assert (look.wraps, look.nearest, look.warnings) == (("mirror", "clamp"), False, [])


def test_a_palette_without_mipmaps_gets_none(tmp_path):
    look_of(written(tmp_path / "a.glb", gltf_card(stripes(255), sampler={"minFilter": 9729}).binary()))
    assert Gltf(tmp_path / "out.glb").json["samplers"][0]["minFilter"] == 9729


def card_runs(mesh):
    """Down a plant's first baked picture: the length of each run of holes and of leaf, in turn."""
    cards = crossed_cards(planted(mesh, [(0, 0, 0)]))
    low, _, high = cards.pools[0].prototypes.points["uv"][:3]
    shares = np.column_stack([np.full(112, 0.73), (111.5 - np.arange(112)) / 112])
    column = cards.materials[-1].texture.texels(low + (high - low) * shares)[:, 3] > 127
    return np.diff([0, *np.flatnonzero(np.diff(column)) + 1, len(column)]) / len(column)


def test_no_texels_stray_to_the_top_of_a_clamped_cards_picture():
    assert_allclose(card_runs(read_model(INPUTS / "clamped.gltf").geometry()), (0.625, 0.375), atol=0.02)


@pytest.mark.parametrize(
    ("wrap", "reach", "runs"),
    [(10497, 1, (0.75, 0.25)), (CLAMP, 2, (0.875, 0.125)), (MIRROR, 2, (0.02, 0.125, 0.735, 0.125))],
)
def test_cards_follow_the_sampler(tmp_path, wrap, reach, runs):
    image = png(*[[(*GREEN, 0)]] * 48, *[[(*GREEN, 255)]] * 16)
    card = gltf_card(image, sampler={"wrapT": wrap}, alphaMode="MASK")
    card.attribute("TEXCOORD_0", [(0, 1), (1, 1), (1, 1 - reach), (0, 1 - reach)])
    mesh = read_model(written(tmp_path / "a.glb", card.binary())).geometry()
    assert_allclose(card_runs(mesh), runs, atol=0.02)


@pytest.mark.parametrize(("wrap", "reds"), [(10497, "r-r-"), (CLAMP, "r---"), (MIRROR, "r--r")])
def test_a_picture_wraps_and_keeps_square_texels(tmp_path, wrap, reds):
    card = gltf_card(png([(220, 0, 0, 255), (0, 0, 220, 255)]), sampler={"wrapS": wrap, "magFilter": NEAREST})
    card.attribute("TEXCOORD_0", [(0, 1), (2, 1), (2, 0), (0, 0)])
    scene = Build(imported(written(tmp_path / "a.glb", card.binary()))._document).scene
    camera = Camera((0.5, 0, 0.5), 3, 0, 0)
    image = picture(scene, (128, 128), ground=False, camera=camera)
    places = np.array([((quarter + share) / 4, 0, 0.5) for quarter in range(4) for share in (0.2, 0.8)])
    columns = camera.project(places, (128, 128))[0][:, 0].astype(int)
    assert "".join("r" if each else "-" for each in red(image)[64, columns[::2]]) == reds
    assert np.abs(np.diff(np.asarray(image)[64, columns].astype(int), axis=0)[::2]).max() < 12


def test_samplers_of_mtl_egg_and_fbx(folder):
    assert look_of(obj_card(folder, "map_Kd -clamp on leaf.png")).wraps == ("clamp", "clamp")
    assert look_of(obj_card(folder, "map_Kd -clamp off leaf.png ")).wraps == ("repeat", "repeat")
    egg = look_of(
        egg_card(folder, "<Scalar> wrapu { mirror } <Scalar> wrapv { clamp } <Scalar> magfilter { nearest }")
    )
    assert (egg.wraps, egg.nearest) == (("mirror", "clamp"), True)
    assert look_of(fbx_card(folder, texture='P: "WrapModeV", "enum", "", "",1')).wraps == ("repeat", "clamp")


@pytest.mark.parametrize("suffix", [".bam", ".egg"])
def test_our_own_panda_files_come_back_with_their_sampler(tmp_path, suffix):
    plants.generate_files(imported(INPUTS / "clamped.gltf"), tmp_path / f"a{suffix}")
    look = look_of(tmp_path / f"a{suffix}")
    assert (look.wraps, look.nearest, look.cover) == (("clamp", "clamp"), True, 0.375)


def test_bark_from_blender_is_tiled_4_by_8(tmp_path):
    look = exported(imported(INPUTS / "tiled.fbx"), tmp_path / "a.glb")
    assert_allclose(np.ptp(look.uvs, axis=0), (4, 8))


def test_an_fbx_texture_picks_its_uv_set_and_is_scaled_turned_and_moved(folder):
    far = look_of(fbx_card(folder, texture='P: "UVSet", "KString", "", "", "far"'))
    assert_allclose(far.uv_at(1, 1), (6, 1))
    moves = {"Scaling": "2,3,1", "Rotation": "0,0,90", "Translation": "0.5,0,0"}
    lines = "\n".join(f'P: "{name}", "Vector", "", "A",{value}' for name, value in moves.items())
    assert_allclose(look_of(fbx_card(folder, texture=lines)).uv_at(1, 1), (-2.5, 2), atol=1e-5)


def test_an_egg_texture_picks_its_uv_set_and_matrix(folder):
    texture = "<Scalar> uv-name { far } <Transform> { <Scale> { 2 3 } <Translate> { 0.5 0 } }"
    assert_allclose(look_of(egg_card(folder, texture)).uv_at(1, 1), (12.5, 3))


@pytest.mark.parametrize("word", ["map_Kd", "map_d"])
def test_an_mtl_map_is_scaled_and_moved(folder, word):
    assert_allclose(look_of(obj_card(folder, f"{word} -s 2 3 1 -o 0.5 0 0 leaf.png")).uv_at(1, 1), (2.5, 3))


def test_a_gltf_transform_picks_its_uv_set_and_a_missing_set_is_named(tmp_path):
    card = gltf_card(stripes(255))
    moves = {"texCoord": 1, "scale": [2, 3], "rotation": math.pi / 2, "offset": [0.5, 0]}
    card.surface["baseColorTexture"]["extensions"] = {"KHR_texture_transform": moves}
    assert "needs the UVs 'TEXCOORD_1'" in look_of(written(tmp_path / "a.glb", card.binary())).warnings[0]
    card.attribute("TEXCOORD_1", [(0, 0), (1, 0), (1, 1), (0, 1)])
    # (1, 1) is scaled to (2, 3), turned to (3, -2) and moved to (3.5, -2), with V down.
    assert_allclose(look_of(written(tmp_path / "b.glb", card.binary())).uv_at(1, 1), (3.5, 3), atol=1e-5)


def test_spec_gloss_diffuse_takes_the_place_of_its_fallback(tmp_path):
    glossy = {"diffuseTexture": {"index": 0}, "glossinessFactor": 0.25}
    card = gltf_card(stripes(255), [1, 0, 0, 1], extensions={"KHR_materials_pbrSpecularGlossiness": glossy})
    assert (look_of(written(tmp_path / "a.glb", card.binary())).pixels[..., :3] == GREEN).all()
    assert Gltf(tmp_path / "out.glb").json["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] == 0.75


def test_webp_is_read_and_ktx2_falls_back_or_is_named(tmp_path):
    Image.new("RGB", (4, 4), GREEN).save(webp := io.BytesIO(), "WEBP", lossless=True)
    card = gltf_card(webp.getvalue(), extensions={"KHR_materials_unlit": {}})
    card.root["images"].append({"bufferView": card.view(KTX2), "name": "packed"})
    sources = {"KHR_texture_basisu": {"source": 1}, "EXT_texture_webp": {"source": 0}}
    card.root["textures"] = [{"extensions": sources}]
    card.root["extensionsRequired"] = ["KHR_materials_unlit", *sources]
    look = look_of(written(tmp_path / "a.glb", card.binary()))
    assert (look.pixels[..., :3] == GREEN).all() and not look.warnings
    del sources["EXT_texture_webp"]
    (warning,) = look_of(written(tmp_path / "b.glb", card.binary())).warnings
    assert "'packed'" in warning and "KTX2" in warning and "PNG" in warning

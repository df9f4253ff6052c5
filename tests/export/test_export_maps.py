"""What each format holds of a material's maps, read back by readers that are not ours."""

import io

import numpy as np
import pytest
import trimesh
from click.testing import CliRunner
from panda3d import core
from PIL import Image

import plants
from plants.cli import program
from plants.encoding.gltf import mesh_glb
from plants.geometry.material import Maps, Material, Texture
from plants.geometry.model import Geometry
from plants.scene import atlas
from tests.export.read_back import Gltf, column, geoms, load_panda


@pytest.fixture(scope="module")
def glowing(troop):
    return troop.set("Seed.count", 2).set("Cap.emission", "#00ff40").set("Cap.emission_strength", 3)


@pytest.fixture(scope="module")
def folder(glowing, tmp_path_factory):
    folder, patch = tmp_path_factory.mktemp("maps"), plants.generate(glowing)
    patch.export(*(folder / f"a.{suffix}" for suffix in ("glb", "obj", "bam", "egg")), lods=3, cards=True)
    patch.export(folder / "pbr.bam", folder / "pbr.egg", simplepbr=True)
    return folder


def glb_material(path):
    (mesh,) = trimesh.load_scene(path, process=False).geometry.values()
    return mesh.visual.material


def stage_textures(state):
    attrib = state.get_attrib(core.TextureAttrib)
    return {stage.mode: attrib.get_on_texture(stage) for stage in attrib.on_stages}


def pixels(texture):
    image = np.frombuffer(texture.get_ram_image_as("RGB"), np.uint8)
    return image.reshape(texture.y_size, texture.x_size, 3)[::-1]


def test_a_glb_holds_each_map_once_and_requires_no_extension(folder):
    file, material = Gltf(folder / "a.glb").json, glb_material(folder / "a.glb")
    (item,) = file["materials"]
    assert len(file["images"]) == 4 and "extensionsRequired" not in file
    assert item["occlusionTexture"] == item["pbrMetallicRoughness"]["metallicRoughnessTexture"]
    assert item["extensions"]["KHR_materials_emissive_strength"] == {"emissiveStrength": 3}
    assert set(item["extensions"]) == set(file["extensionsUsed"])
    normals = np.asarray(material.normalTexture)[..., :3] / 127.5 - 1
    assert normals[..., 2].min() > 0 and normals[..., :2].std() > 0.005
    red, green, _ = np.asarray(material.emissiveTexture).max(axis=(0, 1))[:3]
    assert red < 60 and green > 200


@pytest.mark.parametrize("name", ["a", "a_lod1", "a_lod2", "a_cards"])
def test_every_level_has_tangents_that_follow_its_uvs(folder, name):
    file = Gltf(folder / f"{name}.glb")
    (primitive,) = file.json["meshes"][0]["primitives"]
    corners = file.accessor(primitive["indices"]).reshape(-1, 3)
    place, normal, tangent, uv = (
        file.attribute(kind)[corners] for kind in ("POSITION", "NORMAL", "TANGENT", "TEXCOORD_0")
    )
    assert np.allclose(np.linalg.norm(tangent[..., :3], axis=2), 1, atol=1e-4)
    assert np.abs((tangent[..., :3] * normal).sum(axis=2)).max() < 1e-4
    steps = (uv[:, 1:] - uv[:, :1]).astype(float) * (1, -1)  # glTF's V runs down, and its bitangent up
    has_area = np.abs(np.linalg.det(steps)) > 1e-8
    along = np.linalg.solve(steps[has_area], (place[:, 1:] - place[:, :1])[has_area])
    bitangent = np.cross(normal, tangent[..., :3]) * tangent[..., 3:]
    assert set(tangent[..., 3].ravel()) == {-1, 1}
    assert np.ptp(tangent[has_area, :, 3], axis=1).max() == 0
    for axis, vectors in enumerate((tangent[..., :3], bitangent)):
        assert (
            np.mean((vectors[has_area] * along[:, None, axis]).sum(axis=2) > 0) > 0.95
        )  # but for sharp rims


@pytest.mark.parametrize("suffix", ["bam", "egg"])
def test_panda_gets_the_glbs_maps_as_stages(folder, suffix):
    material, modes = glb_material(folder / "a.glb"), core.TextureStage
    for name, glow, width in (("a", modes.M_add, 3), ("pbr", modes.M_emission, 4)):
        geom, state, _ = next(geoms(load_panda(folder / f"{name}.{suffix}")))
        textures = stage_textures(state)
        assert list(textures) == [modes.M_modulate, modes.M_normal, modes.M_selector, glow]
        assert np.array_equal(pixels(textures[modes.M_normal]), material.normalTexture.convert("RGB"))
        assert np.array_equal(pixels(textures[modes.M_selector]), material.occlusionTexture.convert("RGB"))
        is_srgb = ["srgb" in core.Texture.format_format(texture.format) for texture in textures.values()]
        assert is_srgb == [name == "pbr", False, False, name == "pbr"]
        assert geom.get_vertex_data().format.get_column("tangent").get_num_components() == width
    assert tuple(state.get_attrib(core.MaterialAttrib).material.emission)[:3] == (3, 3, 3)
    assert set(column(geom.get_vertex_data(), "tangent", 4)[:, 3]) == {-1, 1}


@pytest.mark.parametrize("simplepbr", [False, True])
def test_tangents_survive_moving_and_flattening(glowing, simplepbr):
    model = plants.generate(glowing).to_panda(simplepbr=simplepbr)
    before = column(next(geoms(model))[0].get_vertex_data(), "tangent", 3)
    model.set_pos(30, 40, 5)
    model.clear_model_nodes()
    model.flatten_light()
    assert np.allclose(column(next(geoms(model))[0].get_vertex_data(), "tangent", 3), before, atol=1e-5)


def test_an_mtl_names_an_image_for_each_value(folder):
    material = glb_material(folder / "a.glb")
    entry = (folder / "a.mtl").read_text().split("newmtl")[1]
    said = dict(line.split(" ", 1) for line in entry.splitlines()[1:])
    assert said["norm"] == said["map_Bump"] and said["Ke"] == "3 3 3" and "map_d" not in said
    for word, expected in (
        ("norm", material.normalTexture),
        ("map_Ke", material.emissiveTexture),
        ("map_Pr", material.metallicRoughnessTexture.getchannel("G")),
    ):
        assert np.array_equal(Image.open(folder / said[word]).convert(expected.mode), expected)


def test_a_glbs_cards_are_lighter_for_ray_tracers_and_occluded_for_the_rest(folder):
    material = glb_material(folder / "a_cards.glb")
    textures = stage_textures(next(geoms(load_panda(folder / "a.bam"), 3))[1])
    colour, orm = (
        pixels(textures[mode]) for mode in (core.TextureStage.M_modulate, core.TextureStage.M_selector)
    )
    assert 1.05 < np.mean(material.baseColorTexture.convert("RGB")) / colour.mean() < 1.4
    assert 0.4 < np.mean(material.occlusionTexture.getchannel("R")) / orm[..., 0].mean() < 0.85


def test_light_comes_through_a_leaf_in_its_colour(tmp_path):
    plants.generate_files(plants.load("fern").set("Seed.count", 1), tmp_path / "a.glb")
    file = Gltf(tmp_path / "a.glb").json
    leaf = next(item for item in file["materials"] if item.get("alphaMode") == "MASK")
    through = leaf["extensions"]["KHR_materials_diffuse_transmission"]
    assert through["diffuseTransmissionFactor"] > 0 and "extensionsRequired" not in file
    assert through["diffuseTransmissionColorTexture"] == leaf["pbrMetallicRoughness"]["baseColorTexture"]


@pytest.mark.parametrize("word", ["colour", "color"])
def test_colour_alone_paints_no_map_and_writes_no_tangent(word, tmp_path, monkeypatch):
    monkeypatch.setattr(atlas, "_pack_maps", lambda _: pytest.fail("maps were painted"))
    files = [f"-o{tmp_path}/a.{suffix}" for suffix in ("glb", "obj", "bam")]
    command = ["generate", "porcini", "--set", "Seed.count=1", "--maps", word, "--cards", *files]
    assert CliRunner().invoke(program, command, catch_exceptions=False).exit_code == 0
    for name in ("a.glb", "a_cards.glb"):
        file = Gltf(tmp_path / name).json
        assert len(file["images"]) == 1 and "TANGENT" not in file["meshes"][0]["primitives"][0]["attributes"]
    images = {path.stem for path in tmp_path.glob("*.png")}
    assert images == {"a_obj_atlas", "a_obj_cards", "a_obj_cards_opacity"}
    for model in (load_panda(tmp_path / "a.bam"), plants.Live("porcini", maps=word)):
        geom, state, _ = next(geoms(model))
        assert len(stage_textures(state)) == 1 and not geom.get_vertex_data().has_column("tangent")


def test_a_live_model_has_its_maps(glowing):
    geom, state, _ = next(geoms(plants.Live(glowing, simplepbr=True)))
    assert core.TextureStage.M_emission in stage_textures(state) and len(stage_textures(state)) == 4
    assert geom.get_vertex_data().has_column("tangent")


def test_an_option_for_panda_says_when_it_is_idle(boxes, tmp_path):
    warnings = plants.generate_files(boxes, tmp_path / "a.glb", simplepbr=True).warnings
    assert warnings == ["Export: simplepbr has an effect only on .bam and .egg files."]


def test_a_kits_mesh_keeps_its_maps_or_else_its_plain_values():
    def image(*texel):
        return Texture(str(texel), np.full((2, 2, 4), texel, np.uint8))

    mapped = Material(map_source=Maps(image(100, 128, 240, 255), image(200, 90, 255, 0)))
    plain = Material(metalness=0.5, roughness=0.25, emission=(1, 0.5, 0), emission_strength=1)
    triangle = Geometry.of(np.eye(3), [(0, 1, 2)])
    data = mesh_glb({"mapped": triangle.with_material(mapped), "plain": triangle.with_material(plain)})
    one, other = (m.visual.material for m in trimesh.load_scene(io.BytesIO(data), "glb").geometry.values())
    assert one.normalTexture.getpixel((0, 0)) == (100, 128, 240)
    assert one.metallicRoughnessTexture.getpixel((0, 0)) == (200, 90, 255)
    assert (one.metallicFactor, one.roughnessFactor) == (1, 1)
    assert (other.metallicFactor, other.roughnessFactor) == (0.5, 0.25)
    assert other.emissiveFactor == pytest.approx((1, 0.214, 0), abs=1e-3)

"""A model's own maps, in final values."""

import numpy as np
import pytest

import plants
from plants.dependencies import files_read
from plants.readers.model import read_model
from tests.looks.cards import FORMATS, egg_card, fbx_card, gltf_card, imported, obj_card, stripes
from tests.readers.samples import png, written

LEANS_RIGHT = (204, 128, 230, 255)  # 0.6 towards U
RISING = png([(grey, grey, grey, 255) for grey in range(0, 256, 4)])


def even(texel):
    return png(*[[texel] * 4] * 4)


def slot(file, image, **extra):
    file.root["images"].append({"bufferView": file.view(image)})
    file.root["textures"].append({"source": len(file.root["images"]) - 1})
    return {"index": len(file.root["textures"]) - 1, **extra}


def read(path):
    model = read_model(path)
    return model.geometry().materials[0], model.warnings


def saved(file, folder):
    return written(folder / "card.glb", file.binary())


def texel(texture):
    rows, columns, _ = texture.pixels.shape
    return pytest.approx(texture.pixels[rows // 2, columns // 2].tolist(), abs=1.01)


def transformed(**values):
    return {"extensions": {"KHR_texture_transform": values}}


def test_gltf_factors_are_worked_into_the_maps(tmp_path):
    file = gltf_card(stripes(255))
    packed = slot(file, even((0, 200, 100, 120)))
    file.surface |= {"metallicRoughnessTexture": packed, "roughnessFactor": 0.5, "metallicFactor": 0.2}
    file.root["materials"][0] |= {
        "normalTexture": slot(file, even(LEANS_RIGHT), scale=4 / 3),
        "occlusionTexture": slot(file, png([(55, 0, 0, 255)]), strength=0.5),
        "emissiveTexture": slot(file, even((255, 255, 0, 255))),
        "emissiveFactor": [1, 0.216, 1],
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 3},
            "KHR_materials_diffuse_transmission": {
                "diffuseTransmissionFactor": 0.5,
                "diffuseTransmissionTexture": packed,
            },
        },
    }
    material, warnings = read(saved(file, tmp_path))
    assert not warnings
    assert texel(material.maps.normal) == [218, 128, 218, 255]  # at 45°
    assert texel(material.maps.orm) == [155, 100, 20, 60]
    assert texel(material.maps.emission) == [255, 128, 0, 255]
    assert (material.emission_strength, material.roughness) == (3, pytest.approx(100 / 255, abs=0.01))


def test_glossiness_becomes_roughness(tmp_path):
    file = gltf_card(stripes(255))
    glossy = {"specularGlossinessTexture": slot(file, even((9, 9, 9, 200))), "glossinessFactor": 0.5}
    file.root["materials"][0]["extensions"] = {"KHR_materials_pbrSpecularGlossiness": glossy}
    assert texel(read(saved(file, tmp_path))[0].maps.orm) == [255, 155, 0, 0]


@pytest.mark.parametrize(
    ("surface", "metalness"),
    [({}, 0), ({"metallicFactor": 1}, 0), ({"metallicFactor": 1, "roughnessFactor": 0.3}, 1)],
)
def test_only_metal_that_is_meant_is_kept(tmp_path, surface, metalness):
    file = gltf_card()
    file.surface |= surface
    assert read(saved(file, tmp_path))[0].metalness == metalness


@pytest.mark.parametrize("placement", [{"rotation": np.pi / 2}, {"scale": [-1, 1]}, {"scale": [2, 2]}])
@pytest.mark.parametrize("with_colour", [False, True])
def test_a_turned_normal_map_leans_the_way_that_its_image_lies(tmp_path, placement, with_colour):
    def card(colour):
        file = gltf_card(stripes(255))
        file.surface["baseColorTexture"] |= transformed(**placement) if colour else {}
        file.root["materials"][0]["normalTexture"] = slot(file, even(LEANS_RIGHT), **transformed(**placement))
        return read_model(saved(file, tmp_path)).geometry()

    def tangents(mesh):
        """(2, 3) directions of U and V."""
        uv = mesh.points["uv"]
        slopes = np.linalg.lstsq(uv - uv[0], mesh.positions - mesh.positions[0])[0]
        return slopes / np.linalg.norm(slopes, axis=1, keepdims=True)

    mesh = card(with_colour)
    lean = (mesh.materials[0].maps.normal.pixels[0, 0, :2] / 127.5 - 1) @ tangents(mesh)
    assert lean == pytest.approx(0.6 * tangents(card(True))[0], abs=0.02)


def test_a_shifted_map_is_resampled(tmp_path):
    file = gltf_card(stripes(255))
    column = png(*[[(red, 0, 0, 255)] for red in (10, 20, 30, 40)])
    file.root["materials"][0]["occlusionTexture"] = slot(file, column, **transformed(offset=[0, 0.25]))
    assert read(saved(file, tmp_path))[0].maps.orm.pixels[:, 0, 0].tolist() == [20, 30, 40, 10]


@pytest.mark.parametrize("placement", [{"texCoord": 1}, transformed(scale=[0.3, 1])])
def test_a_map_that_cannot_share_the_uvs_is_left_out_with_a_warning(tmp_path, placement):
    file = gltf_card(stripes(255))
    file.root["materials"][0]["occlusionTexture"] = slot(file, even((9, 9, 9, 255)), **placement)
    material, (warning,) = read(saved(file, tmp_path))
    assert material.maps.orm is None
    assert "occlusion map" in warning


def test_mtl_maps(tmp_path):
    for name, value in {"n": LEANS_RIGHT, "r": (70, 70, 70, 255), "e": (0, 255, 0, 255)}.items():
        written(tmp_path / f"{name}.png", even(value))
    path = obj_card(tmp_path, "Kd 1 0 0\nmap_Bump n.png\nmap_Pr r.png\nPm 0.2\nKe 2 2 2\nmap_Ke e.png")
    material, _ = read(path)
    assert texel(material.maps.normal) == list(LEANS_RIGHT)
    assert texel(material.maps.orm) == [255, 70, 51, 0]
    assert (texel(material.maps.emission), material.emission_strength) == ([0, 255, 0, 255], 2)
    assert tmp_path / "r.png" in files_read(imported(path)._document)


def test_a_grey_bump_map_is_heights(tmp_path):
    written(tmp_path / "h.png", RISING)
    red, green, _, _ = read(obj_card(tmp_path, "bump -bm 10 h.png"))[0].maps.normal.pixels[0, 30]
    assert (red, green) == (pytest.approx(102, abs=2), 128)  # a slope of 0.2, which leans away from the rise


@pytest.mark.parametrize(("name", "roughness"), [("shine", 55), ("Roughness", 200)])
def test_map_ns_is_shininess_unless_it_is_named_roughness(tmp_path, name, roughness):
    written(tmp_path / f"{name}.png", even((200, 200, 200, 255)))
    assert read(obj_card(tmp_path, f"map_Ns {name}.png"))[0].maps.orm.pixels[0, 0, 1] == roughness


@pytest.mark.parametrize(
    ("link", "role", "expected"),
    [
        ("NormalMap", "normal", LEANS_RIGHT),
        ("Bump", "normal", LEANS_RIGHT),
        ("EmissiveColor", "emission", LEANS_RIGHT),
        ("ShininessExponent", "orm", (255, 127, 0, 0)),
    ],
)
def test_fbx_maps(tmp_path, link, role, expected):
    written(tmp_path / "leaf.png", even(LEANS_RIGHT))
    path = fbx_card(tmp_path, texture="")
    path.write_text(path.read_text().replace("DiffuseColor", link).replace("lambert", "phong"))
    assert texel(getattr(read(path)[0].maps, role)) == list(expected)


def test_egg_stages(tmp_path):
    images = {"normal": LEANS_RIGHT, "selector": (200, 90, 0, 255), "glow": (128, 128, 128, 255)}
    written(tmp_path / "leaf.png", even((200, 100, 0, 255)))
    head = polygon = ""
    for mode, value in images.items():
        written(tmp_path / f"{mode}.png", even(value))
        head += f'<Texture> {mode} {{ "{mode}.png" <Scalar> envtype {{ {mode} }} }}\n'
        polygon += f"<TRef> {{ {mode} }} "
    maps = read(egg_card(tmp_path, polygon=polygon, head=head))[0].maps
    assert texel(maps.normal) == list(LEANS_RIGHT)
    assert texel(maps.orm) == [200, 90, 0, 0]
    assert texel(maps.emission) == [100, 50, 0, 255]


@pytest.fixture
def full_model(tmp_path):
    file = gltf_card(stripes(255))
    packed = slot(file, png([(200, 90, 0, 60), (200, 90, 0, 80)]))
    file.surface["metallicRoughnessTexture"] = packed
    through = {"diffuseTransmissionFactor": 1, "diffuseTransmissionTexture": packed}
    file.root["materials"][0] |= {
        "normalTexture": slot(file, even(LEANS_RIGHT)),
        "occlusionTexture": packed,
        "emissiveTexture": slot(file, even((0, 200, 50, 255))),
        "emissiveFactor": [1, 1, 1],
        "extensions": {"KHR_materials_diffuse_transmission": through},
    }
    return saved(file, tmp_path)


@pytest.mark.parametrize("suffix", FORMATS)
def test_maps_read_back_from_our_exports(tmp_path, full_model, suffix):
    plants.generate_files(imported(full_model), path := tmp_path / f"out{suffix}")
    material, warnings = read(path)
    assert not warnings
    assert texel(material.maps.normal) == list(LEANS_RIGHT)
    assert texel(material.maps.orm) == ([255, 90, 0, 0] if suffix == ".obj" else [200, 90, 0, 80])
    assert (texel(material.maps.emission), material.emission_strength) == ([0, 200, 50, 255], 1)


def test_maps_survive_a_kit_distort_a_palette_and_levels(tmp_path, full_model):
    plants.add_to_kit(full_model, tmp_path / "own", "leaf")
    plants.Project().save(tmp_path / "a.plant")
    project = plants.load(tmp_path / "a.plant").add("Part", kit="own", part="leaf")
    project = project.add("Distort").connect("Part", "Distort").add("Palette").connect("Distort", "Palette")
    files = plants.generate_files(project, tmp_path / "out.bam", lods=2).files
    model = read_model(files[0])
    assert len(model.levels()) == 2
    for mesh in model.meshes.values():
        assert texel(mesh.materials[0].maps.normal) == list(LEANS_RIGHT)
        assert texel(mesh.materials[0].maps.orm) == [200, 90, 0, 80]
        assert mesh.materials[0].maps.emission

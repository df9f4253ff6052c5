"""Impostors in each format and layout, drawn by the shipped shader, and what an export says of its levels."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from panda3d import core

import plants
from plants.base.errors import SporelingError
from plants.cli import program
from scripts.engines.views import View, brightness, in_panda, mean_colour
from tests.export import read_back

SMALL = {"impostors": True, "texture_size": 512}
EYES = {
    "merged": {"side": (2.1, -2.3, 0.3), "above": (0.2, 0.1, 3.1)},
    "instanced": {"hill": (-1.2, 2.2, 1.9)},
}


@pytest.fixture(scope="module")
def few(troop):
    """Three of one variant, each tilted, turned and scaled in its own way."""
    return plants.generate(troop.set("Seed.count", 3).set("Seed.radius", 0.25).set("Seed.variants", 1))


@pytest.fixture(scope="module")
def lamps():
    project = plants.Project().add("Box", size=0.2).add("Material", emission="#00c040", emission_strength=1)
    return project.add("Seed", count=1).connect("Box", "Material").connect("Material", "Seed")


def overlap(one, other):
    return (one & other)[..., 3].sum() / (one | other)[..., 3].sum()


@pytest.mark.parametrize(
    ("pipeline", "files"),
    [
        ("fixed", {"a.bam": "merged", "b.egg": "instanced"}),
        ("simplepbr", {"a.egg": "merged", "b.bam": "instanced"}),
    ],
)
def test_in_panda_an_impostor_stands_and_shines_as_its_mesh_does(few, lamps, tmp_path, pipeline, files):
    options, views = {**SMALL, "simplepbr": pipeline == "simplepbr"}, {}
    for name, layout in files.items():
        few.export(tmp_path / name, layout=layout, **options)
        for label, eye in EYES[layout].items():
            for shown, level, shader in (("mesh", 0, False), ("impostor", 1, True), ("cards", 1, False)):
                views[name, label, shown] = View(
                    str(tmp_path / name),
                    eye,
                    (0, 0, 0.1),
                    (128, 128),
                    14,
                    level=level,
                    impostor_shader=shader,
                )
    plants.generate_files(lamps, tmp_path / "lamp.bam", **options)
    for level in (0, 1):
        dark = {"sun": (0, 0, 0), "ambient": (0, 0, 0), "level": level}
        views[level] = View(str(tmp_path / "lamp.bam"), (5, 5, 3), (0, 0, 0), (128, 128), **dark)
    seen = dict(zip(views, in_panda(list(views.values()), pipeline), strict=True))
    for name, layout in files.items():
        for label in EYES[layout]:
            mesh, impostor, cards = (seen[name, label, shown] for shown in ("mesh", "impostor", "cards"))
            assert overlap(mesh, impostor) > 0.88 and overlap(mesh, impostor) > overlap(mesh, cards) > 0.6
            assert brightness(impostor) == pytest.approx(brightness(mesh), rel=0.08)
    assert mean_colour(seen[0])[1] > 150
    assert mean_colour(seen[1]) == pytest.approx(mean_colour(seen[0]), abs=6)


def test_a_glb_gives_each_merged_plant_its_centre_and_size_and_is_not_metal(few, tmp_path):
    report = few.export(tmp_path / "a.glb", layout="merged", cards=True, wind=False, maps="colour", **SMALL)
    assert [file.name for file in report.files] == ["a.glb", "a_cards.glb", "a_impostors.glb"]
    file = read_back.Gltf(tmp_path / "a_impostors.glb")
    (material,) = file.json["materials"]
    assert material["pbrMetallicRoughness"]["metallicFactor"] == 0 and "normalTexture" in material
    assert not any(file.attribute(f"TEXCOORD_{n}").any() for n in (1, 2, 3))
    corner = np.hstack([file.attribute("TEXCOORD_4"), file.attribute("TEXCOORD_5")])
    top = corner[:, 3] > 0
    x, z = file.attribute("TANGENT")[top, :3], file.attribute("NORMAL")[top]
    offsets = np.einsum("ni,inj->nj", corner[top, :3], [x, np.cross(z, x), z])
    centres = (file.attribute("POSITION")[top] - offsets).reshape(3, 4, 3)
    assert np.ptp(centres, axis=1).max() < 1e-5
    ratios = corner[top, 3][::4] / [plant.scale for plant in few.placements]
    assert ratios == pytest.approx(ratios[0])


def test_a_variants_file_holds_only_its_own_views(troop, tmp_path):
    project = troop.set("Seed.variants", 2)
    report = plants.generate_files(
        project, tmp_path / "a.glb", layout="variants", impostors=True, texture_size=256
    )
    files = [read_back.Gltf(path) for path in report.files if path.stem.endswith("_impostors")]
    assert len({file.json["materials"][0]["name"] for file in files}) == len(files) == 2
    assert not any(file.attribute("TEXCOORD_6")[:, 0].any() for file in files)


def test_a_file_that_switches_ends_in_impostors_and_an_obj_in_cards(few, tmp_path):
    report = few.export(tmp_path / "a.obj", lods=2, **SMALL)
    assert (tmp_path / "a_cards.obj").exists() and "cannot hold impostors" in report.warnings[0]
    assert [level.name for level in report.levels] == ["lod0", "lod1", "cards"]
    levels = few.to_panda(lods=2, cards=True, **SMALL).find("**/+LODNode").children
    assert [level.node().has_attrib(core.ShaderAttrib) for level in levels] == [False, False, True]


def test_the_command_line_reports_each_level(tmp_path):
    def said(*flags):
        words = ["generate", "porcini", "--set", "Seed.count=1", "-o", str(tmp_path / "a.glb"), *flags]
        return CliRunner().invoke(program, words, catch_exceptions=False).output

    full, lower = json.loads(said("--lods", "2", "--json"))["levels"]
    assert full["overlap"] == 1 and 0.85 < lower["overlap"] < 1
    assert lower["triangles"] == len(read_back.drawn(tmp_path / "a_lod1.glb"))
    assert f"lod1 {lower['triangles']:,}, {lower['overlap']:.0%}" in said("--lods", "2")
    assert "levels" not in json.loads(said("--json"))


def test_a_machine_that_cannot_draw_still_exports_levels(few, tmp_path, monkeypatch):
    def refuse():
        raise SporelingError("Cannot draw")

    monkeypatch.setattr("plants.render.card_pictures._target", refuse)
    assert few.export(tmp_path / "a.glb", lods=2).levels[1].overlap is None
    assert (tmp_path / "a_lod1.glb").exists()


def test_variants_beyond_those_that_are_pictured_borrow_with_a_warning(troop, tmp_path, monkeypatch):
    monkeypatch.setattr("plants.render.impostors._MOST_VARIANTS", 1)
    report = plants.generate_files(troop, tmp_path / "a.glb", impostors=True, texture_size=256)
    assert "impostors of 4 of the variants are borrowed" in report.warnings[0]
    assert 0.5 < report.levels[1].overlap < 0.9


def test_all_else_stays_as_it_is_in_the_level_before(lamps, tmp_path):
    project = lamps.add("Cube Sphere", "Ball").add("Merge").connect("Seed", "Merge").connect("Ball", "Merge")
    full, lower, last = plants.generate_files(project, tmp_path / "a.glb", lods=2, **SMALL).levels
    assert last.triangles <= lower.triangles + 12 < full.triangles / 2

"""A packed project gives the same plants once its originals are gone."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import plants
from plants.cli import program
from plants.dependencies import files_read
from plants.graph import edits
from tests.readers.samples import PYRAMID, Gltf, png, written

RELEASE_1 = Path(__file__).parents[1] / "fixtures" / "versions" / "1" / "projects"
RED, GREEN, BLUE = (png([(*colour, 255)]) for colour in ((255, 0, 0), (0, 255, 0), (0, 0, 255)))


@pytest.fixture
def work(tmp_path):
    """All the originals are in here."""
    return tmp_path / "work"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def obj(path, *textures, mtl="leaf.mtl"):
    """A triangle for each texture."""
    materials = [f"newmtl m{n}\nmap_Kd {texture}\n" for n, texture in enumerate(textures)]
    written(Path(os.path.normpath(path.parent / mtl)), "".join(materials))
    faces = [
        f"v 0 0 {n}\nv 1 0 {n}\nv 0 1 {n}\nusemtl m{n}\nf -3/1 -2/2 -1/3\n" for n in range(len(textures))
    ]
    return written(path, f"mtllib {mtl}\nvt 0 0\nvt 1 0\nvt 0 1\n" + "".join(faces))


def of_models(*files):
    project = plants.Project().add("Merge")
    for number, file in enumerate(files):
        project = project.add("Import Model", f"M{number}", file=file).connect(f"M{number}", "Merge")
    return project


def with_cap(kit, **settings):
    return plants.Project().with_kit(kit).add("Part", kit=kit.name, part="cap", **settings)


def saved(project, path):
    project.save(path)
    return path


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def exported(project, folder):
    """Its meshes and textures, and its warnings."""
    report = plants.generate_files(project, folder / "a.glb")
    return (folder / "a.glb").read_bytes(), report.warnings


def handed_on(source, work, out, change=lambda project: project):
    """Pack it, delete the originals, move the pack, and compare the plants. Returns the pack's files."""
    expected = exported(change(plants.load(source)), work.parent)
    report = plants.pack(source, out)
    files = contents(out)
    assert report.project == out / source.name and not report.warnings
    assert {file.relative_to(out).as_posix() for file in report.files} == files.keys()
    assert len({name.casefold() for name in files}) == len(files)
    shutil.rmtree(work)
    there = shutil.move(out, work.parent / "far" / "away")
    assert exported(change(plants.load(Path(there, source.name))), work.parent) == expected
    return set(files)


@pytest.mark.parametrize("name", ["own-kit", "heightmap", "regions", "scattered-model"])
def test_what_release_1_saved_can_be_handed_on(name, work, out):
    shutil.copytree(RELEASE_1, work)
    assert len(handed_on(work / f"{name}.plant", work, out)) > 1


@pytest.mark.parametrize(
    ("lies", "named"),
    [
        ("art/leaf/t.png", "t.png"),
        ("art/leaf/a/b/c/d/t.png", "a/b/c/d/t.png"),
        ("art/leaf/a/b/c/d/t.png", "{work}/art/leaf/a/b/c/d/t.png"),
        ("art/leaf/Maps/T.PNG", "C:\\Users\\me\\t.png"),
        ("art/textures/t.png", "t.png"),
        ("library/bark/t.png", "../../library/bark/t.png"),
        ("library/bark/t.png", "{work}/library/bark/t.png"),
    ],
)
def test_a_texture_comes_along_wherever_it_lies_and_however_it_is_named(lies, named, work, out):
    written(work / lies, RED)
    model = obj(work / "art" / "leaf" / "leaf.obj", named.format(work=work))
    assert len(handed_on(saved(of_models(model), work / "level" / "My Glade.plant"), work, out)) == 4


def test_buffers_and_far_material_files_come_along(work, out):
    gltf = Gltf().textured("../my%20maps/t%201.png")
    written(work / "my maps" / "t 1.png", RED)
    written(work / "a" / "leaf.bin", gltf.data)
    written(work / "shared" / "maps" / "t.png", GREEN)
    models = (
        written(work / "a" / "leaf.gltf", gltf.text("leaf.bin")),
        obj(work / "b" / "c" / "leaf.obj", "maps/t.png", mtl="../../shared/all.mtl"),
    )
    assert len(handed_on(saved(of_models(*models), work / "a.plant"), work, out)) == 7


def test_namesakes_stay_apart_also_where_the_disk_ignores_case(work, out):
    written(work / "x" / "t.png", RED)
    written(work / "y" / "T.png", GREEN)
    written(work / "z" / "t.png", BLUE)
    models = [
        obj(work / "x" / "leaf.obj", "t.png", work / "y" / "T.png", "../z/t.png"),
        obj(work / "y" / "Leaf.obj", "T.png"),
    ]
    models += [
        written(work / place, PYRAMID.replace("3 0\n", f"{n + 4} 0\n"))
        for n, place in enumerate(["x/a.obj", "y/A.obj", "z/a.obj"])
    ]
    project = of_models(*models, models[-1])
    for number, kit in enumerate([work / "x" / "mine", work / "y" / "Mine"]):
        plants.add_to_kit(models[2 + number], kit, "cap")
        project = project.add("Part", f"P{number}", kit=kit, part="cap").connect(f"P{number}", "Merge")
    files = handed_on(saved(project, work / "a.plant"), work, out)
    assert {
        "models/a.obj",
        "models/2/A.obj",
        "models/3/a.obj",
        "kits/Mine/kit.json",
        "kits/2/mine/kit.json",
    } < files


def test_textures_that_no_layout_can_tell_apart_are_refused(work, out):
    written(work / "a" / "maps" / "t.png", RED)
    written(work / "maps" / "t.png", GREEN)
    model = obj(work / "a" / "b" / "leaf.obj", "../maps/t.png", "../../maps/t.png")
    with pytest.raises(plants.SporelingError, match=r"Cannot pack both .*t.png and .*t.png.*Rename 't.png'"):
        plants.pack(of_models(model), out)
    assert not out.exists()


def test_a_handwritten_kit_among_the_users_own_brings_its_textures(work, out, monkeypatch):
    monkeypatch.setenv("SPORELING_HOME", str(work / "home"))
    kit = work / "home" / "kits" / "mushroom"
    obj(kit / "leaf.obj", written(work / "t.png", RED))
    parts = {"stem": {"shapes": {"leaf": {"file": "leaf.obj"}}}}
    written(kit / "kit.json", json.dumps({"format": "sporeling-kit", "version": 1, "parts": parts}))
    project = plants.Project().add("Part")
    assert work / "t.png" in files_read(project._document)
    assert "kits/2/mushroom/kit.json" in handed_on(saved(project, work / "a.plant"), work, out)


def test_what_only_randomise_or_a_bypassed_node_names_comes_along(work, out):
    plants.add_to_kit(written(work / "spike.obj", PYRAMID), work / "kits" / "rare", "cap")
    plants.add_to_kit(work / "spike.obj", work / "kits" / "unused", "cap")
    project = of_models(work / "spike.obj").add("Part", part="cap").connect("Part", "Merge")
    document = replace(edits.update(project._document, "M0", bypassed=True), folder=work)
    document = edits.set_range(document, "Part", "shapes", {"from": [["rare/spike"]]})

    def with_everything(project):
        return plants.Project(edits.update(project._document, "M0", bypassed=False)).randomised(1)

    files = handed_on(saved(plants.Project(document), work / "a.plant"), work, out, with_everything)
    assert files == {"a.plant", "models/spike.obj", "kits/rare/kit.json", "kits/rare/cap/spike.glb"}


def test_the_pack_names_nothing_outside_itself(work, out):
    document = replace(
        plants.load("bonnet")._document,
        export={"path": str(work / "game" / "a.glb"), "lods": 2},
        kits=(work / "gone",),
    )
    data = json.loads(plants.pack(plants.Project(document), out).project.read_text("utf-8"))
    assert set(contents(out)) == {"bonnet.plant"}
    assert data["export"] == {"lods": 2} and "kits" not in data and "mushroom" in data["kit_revisions"]


def test_a_missing_file_stops_the_pack_only_if_the_patch_needs_it(work, out):
    project = of_models(obj(work / "leaf.obj", "lost.png"), written(work / "gone.obj", PYRAMID))
    (work / "gone.obj").unlink()
    with pytest.raises(plants.SporelingError, match=r"Nothing was packed.*gone.obj is missing"):
        plants.pack(project, out)
    assert not out.exists()
    report = plants.pack(plants.Project(edits.update(project._document, "M1", bypassed=True)), out)
    assert "lost.png" in report.warnings[0] and "gone.obj" in report.warnings[1]
    assert plants.load(report.project).get("M1.file") == str(out / "models" / "gone.obj")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (shutil.rmtree, "Unknown kit 'mine'"),
        (lambda kit: written(kit / "kit.json", "{"), "not valid JSON"),
        (lambda kit: shutil.rmtree(kit / "cap"), "spike.glb is missing"),
    ],
)
def test_a_kit_that_is_missing_or_broken_stops_the_pack(spoil, cause, work, out):
    plants.add_to_kit(written(work / "spike.obj", PYRAMID), work / "mine", "cap")
    project = with_cap(work / "mine")
    spoil(work / "mine")
    with pytest.raises(plants.SporelingError, match=f"Nothing was packed.*{cause}"):
        plants.pack(project, out)


def test_packing_again_loses_nothing_that_is_in_the_folder(work, out):
    model = written(work / "spike.obj", PYRAMID)
    plants.add_to_kit(model, work / "mine", "cap")
    source = saved(with_cap(work / "mine").add("Import Model", file=model), work / "a.plant")
    written(out / "Models" / "Spike.obj", "somebody's")
    plants.pack(source, out)
    first = contents(out)
    assert first["Models/Spike.obj"] == b"somebody's" and "models/2/spike.obj" in first
    plants.pack(source, out)
    assert contents(out) == first

    plants.add_to_kit(model, work / "mine", "cap", scale=2)
    with pytest.raises(plants.SporelingError, match=r"a.plant is already there.*overwrite"):
        plants.pack(source, out)
    assert contents(out) == first
    plants.pack(source, out, overwrite=True)
    assert {name for name, data in first.items() if contents(out)[name] != data} == {"a.plant"}
    assert exported(plants.load(out / "a.plant"), work) == exported(plants.load(source), work)


def test_a_folder_whose_kit_would_hide_a_built_in_one_is_refused(work, out):
    plants.add_to_kit(written(work / "spike.obj", PYRAMID), out / "kits" / "mushroom", "cap")
    with pytest.raises(plants.SporelingError, match=r"would take .* for its kit mushroom. Choose another"):
        plants.pack("bonnet", out)


def test_a_project_is_never_packed_onto_itself(work):
    source = saved(of_models(written(work / "spike.obj", PYRAMID)), work / "a.plant")
    before = contents(work)
    with pytest.raises(plants.SporelingError, match="the project's own file"):
        plants.pack(plants.load(source), work / "sub" / "..", overwrite=True)
    assert contents(work) == before
    assert plants.pack(source, work, name="copy").project == work / "copy.plant"
    assert before.items() < contents(work).items()


@pytest.mark.parametrize("name", ["", "../a.plant", "a/b", "a\0"])
def test_a_name_with_a_folder_in_it_is_refused(name, out):
    with pytest.raises(plants.SporelingError, match="cannot name a project's file"):
        plants.pack("bonnet", out, name=name)


def test_the_command(work, out):
    def run(folder, *flags):
        return CliRunner().invoke(program, ["pack", str(source), "-o", str(folder), *flags])

    source = saved(of_models(obj(work / "leaf.obj", "lost.png")), work / "Лес.plant")
    result = run(out)
    assert result.stdout == f"Packed {out / source.name}, with 2 files.\n" and "lost.png" in result.stderr
    plants.load(source).with_seed(4).save(source)
    assert run(out).exit_code == 1
    assert run(out, "--overwrite").exit_code == 0 and plants.load(out / source.name).seed == 4
    assert "a file stands where its folder should be" in run(work / "leaf.obj").stderr


def test_a_copy_of_a_built_in_kit_keeps_its_hero_detail(tmp_path):
    kit = shutil.copytree(Path(__file__).parents[2] / "kits" / "mushroom", tmp_path / "mine")
    project = plants.Project().with_kit(kit).add("Part", kit="mine", part="cap", shapes=["dome"])
    usual, hero = (plants.generate(project, detail=detail).triangles for detail in ("usual", "hero"))
    packed = plants.pack(project, tmp_path / "pack").project
    shutil.rmtree(kit)
    assert plants.generate(packed, detail="hero").triangles == hero > usual

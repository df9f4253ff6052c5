import errno
import json
import os
import re
import subprocess
import sys

import pytest

import plants
from plants.base.errors import CancelledError
from plants.patch import Patch
from tests.export.read_back import drawn, table
from tests.readers.samples import PYRAMID, png, written

SUFFIXES = (".glb", ".obj", ".egg", ".bam", ".csv")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def old(boxes, tmp_path):
    """Files of an earlier export, and what they hold."""
    paths = [tmp_path / f"a{suffix}" for suffix in SUFFIXES]
    plants.generate_files(boxes.set("Seed.count", 3), *paths)
    return paths, contents(tmp_path)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), plants.SporelingError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_full_disk_or_ctrl_c_at_the_last_file_leaves_all_the_old_ones(
    boxes, old, monkeypatch, failure, raised
):
    (paths, before), calls = old, []

    def fsync(_):
        calls.append(1)
        if len(calls) == len(before):
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(raised):
        plants.generate_files(boxes, *paths)
    assert contents(paths[0].parent) == before


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_bam_that_loses_its_last_byte_does_not_replace_the_old_one(boxes, tmp_path):
    boxes.save(tmp_path / "a.plant")
    plants.generate_files(boxes, tmp_path / "a.bam")
    before = contents(tmp_path)
    script = (
        "import resource, sys, plants\n"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({len(before['a.bam']) - 1},) * 2)\n"
        "plants.generate_files(plants.load(sys.argv[1]), sys.argv[2])"
    )
    command = [sys.executable, "-B", "-c", script, tmp_path / "a.plant", tmp_path / "a.bam"]
    assert b"may be full" in subprocess.run(command, capture_output=True).stderr
    assert contents(tmp_path) == before


def test_cancelling_while_it_writes_leaves_the_old_files(boxes, old):
    def progress(step, share):
        if step == "Writing" and share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        Patch(boxes._document, None, progress).export(*old[0], chunk_size=1)
    assert contents(old[0][0].parent) == old[1]


@pytest.mark.parametrize(
    ("last", "options", "cause"),
    [
        ("a.dae", {}, "'.dae' is not a known extension. Choose from: .bam"),
        ("a", {}, "it has no extension"),
        ("a.glb/b.glb", {}, "a file stands where its folder should be"),
        ("a_lod1.glb", {"lods": 2}, "would both be"),
        ("b.glb", {"lods": 9}, "lods: 9 is outside the limits, 1 to 3"),
        ("b.glb", {"lods": "1..3"}, "not a plain number"),
        ("b.glb", {"chunk_size": float("nan")}, "not a finite number"),
        ("b.glb", {"layout": "instance"}, "Did you mean 'instanced'"),
        ("b.glb", {"lod": 2}, "Did you mean 'lods'"),
        ("b.glb", {"fit_budget": True}, "no budget to fit"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(boxes, old, tmp_path, last, options, cause):
    with pytest.raises(plants.SporelingError, match=re.escape(cause)):
        plants.generate_files(boxes, *old[0], tmp_path / last, **options)
    assert contents(tmp_path) == old[1]


@pytest.mark.parametrize("layout", ["instanced", "variants"])
def test_typed_names_stay_plain_text_inside_the_folder(layout, tmp_path):
    names = ['=SUM(1,2)" } {0} <Ref>', "../../up\\x", "гриб 茸", "a/b", "-a/b", "b, c'"]
    project = plants.Project().add("Seed", count=40, radius=3, variants=1)
    for name in names:
        project = project.add("Box", f"{name} box", size=0.1).add("Material", name)
        project = project.connect(f"{name} box", name).connect(name, "Seed")
    folder = tmp_path / "in" / "here"
    report = plants.generate_files(project, *(folder / f"{{it's}} #1{s}" for s in SUFFIXES), layout=layout)
    inside = {path for path in tmp_path.rglob("*") if path.is_file()}
    assert inside == set(folder.iterdir()) == {*report.files, *folder.glob(".*.sporeling")}
    species = {row["species"] for row in table(folder / "{it's} #1.csv")}
    assert len({name.lower() for name in species}) == 6 and all(name[0].isalnum() for name in species)
    assert any("гриб_茸" in name for name in species)
    for suffix in SUFFIXES[:4]:
        total = sum(len(drawn(file)) for file in report.files if file.suffix == suffix)
        assert total == 12 * (6 if layout == "variants" else 40)


def test_a_later_export_does_not_repaint_an_earlier_one(troop, tmp_path):
    plants.generate_files(troop, tmp_path / "a b.obj")
    before = contents(tmp_path)
    plants.generate_files(
        troop.randomised(3), tmp_path / "a b.egg", tmp_path / "a_b.obj", tmp_path / "a+b.obj"
    )
    assert before.items() <= contents(tmp_path).items()


@pytest.mark.parametrize("target", ["tree.obj", "tree.png", "hills.png", "./art/../tree.obj"])
def test_the_artists_own_files_are_not_overwritten(target, tmp_path):
    for image in ("tree.png", "hills.png"):
        written(tmp_path / image, png(*[[(0, 0, 0, 255), (255, 255, 255, 255)]] * 2))
    written(tmp_path / "bark.mtl", "newmtl bark\nmap_Kd tree.png")
    (tmp_path / "art").mkdir()
    project = plants.load(written(tmp_path / "tree.obj", f"mtllib bark.mtl\nusemtl bark\n{PYRAMID}"))
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    with pytest.raises(plants.SporelingError, match="the patch is made from that file"):
        plants.generate_files(project.with_ground(tmp_path / "hills.png", 50), tmp_path / target)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


@pytest.mark.parametrize("file", ["slab.glb", "a/b/slab.glb", "./cap/é.glb"])
def test_a_shape_is_not_overwritten_however_a_handwritten_kit_names_it(file, tmp_path):
    patch = plants.generate(plants.Project().add("Box"))
    patch.export(tmp_path / file, tmp_path / "cap" / "other.glb")
    kit = {"format": "sporeling-kit", "version": 1, "description": "cap/other.glb"}
    (tmp_path / "kit.json").write_text(
        json.dumps({**kit, "parts": {"cap": {"shapes": {"a": {"file": file}}}}})
    )
    with pytest.raises(plants.SporelingError, match="one of a kit's shapes"):
        patch.export(tmp_path / file)
    patch.export(tmp_path / "cap" / "other.glb")


def test_a_kits_shape_is_not_overwritten(tmp_path):
    patch = plants.generate(plants.Project().add("Box"))
    patch.export(tmp_path / "slab.glb")
    plants.add_to_kit([tmp_path / "slab.glb"], tmp_path / "mine", "cap")
    with pytest.raises(plants.SporelingError, match="one of a kit's shapes"):
        patch.export(tmp_path / "mine" / "cap" / "slab.glb")

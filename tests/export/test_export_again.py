"""Exporting again removes what the earlier export of that target wrote, and nothing else."""

import hashlib
import json
import shutil

import pytest
from click.testing import CliRunner

import plants
from plants.cli import program
from tests.disks import hold_open, ignore_case, tree


def visible(folder):
    return {name for name in tree(folder) if not name.startswith(".")}


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"lods": 3, "colliders": True, "collider_size": 0.05}, {"lods": 2}),
        ({"lods": 2}, {}),
        ({"layout": "variants", "lods": 2}, {"layout": "variants"}),
        ({"layout": "variants", "preset": "unreal"}, {"layout": "merged"}),
        ({"layout": "merged"}, {"layout": "variants"}),
    ],
)
def test_the_folder_ends_as_a_first_export_would_leave_it(boxes, first, second, suffix, tmp_path):
    fewer = boxes.set("Seed.variants", 2)
    old = plants.generate_files(boxes.set("Seed.variants", 4), tmp_path / "again" / f"a{suffix}", **first)
    new = plants.generate_files(fewer, tmp_path / "again" / f"a{suffix}", **second)
    plants.generate_files(fewer, tmp_path / "fresh" / f"a{suffix}", **second)
    assert tree(tmp_path / "again") == tree(tmp_path / "fresh")
    assert set(new.removed) == set(old.files) - set(new.files) != set()


def test_a_single_file_has_no_clutter_and_several_have_one_hidden_record(boxes, tmp_path):
    plants.generate_files(boxes, tmp_path / "a.glb", tmp_path / "a.csv")
    assert set(tree(tmp_path)) == {"a.glb", "a.csv"}
    plants.generate_files(boxes, tmp_path / "a.glb", lods=2)
    files = tree(tmp_path)
    record = json.loads(files.pop(".a.glb.sporeling"))["files"]
    assert record == {
        name: hashlib.sha256(data).hexdigest() for name, data in files.items() if ".glb" in name
    }


def test_the_record_travels_with_its_folder_and_the_command_says_what_went(boxes, tmp_path):
    boxes.save(tmp_path / "a.plant")
    plants.generate_files(boxes, tmp_path / "here" / "a.glb", lods=3)
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    result = CliRunner().invoke(
        program, ["generate", str(tmp_path / "a.plant"), "-o", f"{tmp_path}/there/a.glb"]
    )
    assert "Removed 2 files" in result.output and visible(tmp_path / "there") == {"a.glb"}
    assert len(visible(tmp_path / "here")) == 3


def test_files_that_the_user_changed_or_made_stay(boxes, tmp_path):
    plants.generate_files(boxes, tmp_path / "a.glb", lods=3)
    for name in ("a_lod1.glb", "a_lod3.glb", "a_lod2.glb.meta"):
        (tmp_path / name).write_text("mine")
    (warning,) = plants.generate_files(boxes, tmp_path / "a.glb").warnings
    assert "kept a_lod1.glb" in warning and "changed since" in warning
    assert visible(tmp_path) == {"a.glb", "a_lod1.glb", "a_lod3.glb", "a_lod2.glb.meta"}
    (tmp_path / "a.glb").write_text("mine")
    plants.generate_files(boxes, tmp_path / "a.glb", layout="variants")
    assert (tmp_path / "a.glb").read_text() == "mine"


def test_a_file_that_the_patch_is_now_made_from_stays(boxes, tmp_path):
    plants.generate_files(boxes, tmp_path / "a.glb", lods=2)
    plants.generate_files(plants.load(tmp_path / "a_lod1.glb").set("Seed.count", 1), tmp_path / "a.glb")
    assert visible(tmp_path) == {"a.glb", "a_lod1.glb"}


@pytest.mark.parametrize("other", ["a.obj", "a.csv"])
def test_a_file_that_another_export_also_wrote_stays(boxes, other, tmp_path):
    for name in ("a.glb", other):
        plants.generate_files(boxes, tmp_path / name, layout="variants")
    assert not plants.generate_files(boxes, tmp_path / "a.glb").warnings
    assert (tmp_path / "a.csv").is_file() and [path.name for path in tmp_path.glob("*.glb")] == ["a.glb"]


def test_a_shared_file_goes_with_the_last_of_its_owners(boxes, tmp_path):
    targets = (tmp_path / "a.glb", tmp_path / "a.bam")
    plants.generate_files(boxes, *targets, layout="variants")
    plants.generate_files(boxes, *targets)
    assert set(tree(tmp_path)) == {"a.glb", "a.bam"}


def test_on_a_disk_that_ignores_case_a_respelt_export_keeps_its_new_files(boxes, tmp_path, monkeypatch):
    plants.generate_files(boxes, tmp_path / "a.glb", lods=2)
    (record := tmp_path / ".a.glb.sporeling").write_text(record.read_text().replace("a_lod1", "A_LOD1"))
    ignore_case(monkeypatch)
    assert not plants.generate_files(boxes, tmp_path / "a.glb", lods=2).removed
    assert visible(tmp_path) == {"a.glb", "a_lod1.glb"}


def test_an_edited_record_removes_nothing_outside_its_folder(boxes, tmp_path):
    out, precious = tmp_path / "out", tmp_path / "precious"
    precious.write_text("mine")
    plants.generate_files(boxes, out / "a.glb", lods=2)
    (out / "up").symlink_to(tmp_path)
    (out / "link").symlink_to(precious)
    data = json.loads((out / ".a.glb.sporeling").read_text())
    names = ["../precious", "..\\precious", str(precious), "up/precious", "link", "", ".", "\0", "x" * 999]
    data["files"] |= dict.fromkeys(names, hashlib.sha256(b"mine").hexdigest())
    (out / ".a.glb.sporeling").write_text(json.dumps(data))
    assert plants.generate_files(boxes, out / "a.glb").removed == [out / "a_lod1.glb"]
    (out / ".a.glb.sporeling").symlink_to(precious)
    plants.generate_files(boxes, out / "a.glb", lods=2)
    assert precious.read_text() == (out / "link").read_text() == "mine"


@pytest.mark.parametrize(
    "text", ["", "[]", "7", '{"format": "sporeling-export", "version": 1, "files": [1]}']
)
def test_a_damaged_record_removes_nothing(boxes, text, tmp_path):
    plants.generate_files(boxes, tmp_path / "a.glb", lods=2)
    (tmp_path / ".a.glb.sporeling").write_text(text)
    plants.generate_files(boxes, tmp_path / "a.glb")
    assert set(tree(tmp_path)) == {"a.glb", "a_lod1.glb"}


def test_an_old_file_that_cannot_be_removed_rolls_the_export_back(boxes, tmp_path, monkeypatch):
    plants.generate_files(boxes, tmp_path / "a.glb", lods=3)
    before = tree(tmp_path)
    hold_open(monkeypatch, "a_lod2.glb")
    with pytest.raises(plants.SporelingError, match=r"Cannot remove .*a_lod2.*open in another program"):
        plants.generate_files(boxes.set("Seed.count", 2), tmp_path / "a.glb")
    assert tree(tmp_path) == before


def test_it_works_with_a_long_name_and_no_folder_of_the_users_own(boxes, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SPORELING_HOME", str(tmp_path / "file"))
    target = tmp_path / "out" / f"{'a' * 245}.glb"
    for lods in (2, 1):
        plants.generate_files(boxes, target, lods=lods)
    assert set(tree(tmp_path / "out")) == {target.name}


def test_the_users_own_records_do_not_pile_up(boxes, tmp_path, sporeling_home, monkeypatch):
    monkeypatch.setattr("plants.export.records._MOST_PERSONAL", 4)
    plants.generate_files(boxes, *(tmp_path / f"{number}.csv" for number in range(9)))
    assert 1 <= len(tree(sporeling_home / "exports")) <= 4

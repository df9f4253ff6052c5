"""A rename that fails part-way."""

import errno
import os
import shutil

import pytest

import plants
from plants.base.writing import staged
from tests.disks import hold_open, tree
from tests.readers.samples import PYRAMID, written

BOXES = plants.Project().add("Box", size=0.1).add("Seed", count=3).connect("Box", "Seed")


def refuse(*_, **__):
    raise OSError(errno.EIO, "Input/output error")


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("busy", ["a.glb", "a_lod1.glb", "a.csv"])
def test_an_export_is_rolled_back_and_names_the_open_file(busy, has_links, tmp_path, monkeypatch):
    plants.generate_files(BOXES, tmp_path / "a.glb", tmp_path / "a.csv", lods=2)
    before = tree(tmp_path)
    hold_open(monkeypatch, busy)
    if not has_links:
        monkeypatch.setattr(os, "link", refuse)
    targets = (tmp_path / "new" / "b.glb", tmp_path / "a.glb", tmp_path / "a.csv")
    with pytest.raises(plants.SporelingError, match=f"{busy}.*open in another program.*No file was changed"):
        plants.generate_files(BOXES.set("Seed.count", 5), *targets, lods=3)
    assert tree(tmp_path) == before


def test_a_kit_is_rolled_back(tmp_path, monkeypatch):
    models = [written(tmp_path / f"{name}.obj", PYRAMID) for name in "ab"]
    plants.add_to_kit(models[0], tmp_path / "kit", "cap")
    before = tree(tmp_path)
    hold_open(monkeypatch, "kit.json")
    with pytest.raises(plants.SporelingError, match="open in another program"):
        plants.add_to_kit(models, tmp_path / "kit", "cap", scale=2)
    assert tree(tmp_path) == before


def test_a_pack_is_rolled_back(tmp_path, monkeypatch):
    plants.pack(BOXES, tmp_path / "out", name="a")
    project = plants.load(written(tmp_path / "rock.obj", PYRAMID))
    before = tree(tmp_path)
    hold_open(monkeypatch, "a.plant")
    with pytest.raises(plants.SporelingError, match="open in another program"):
        plants.pack(project, tmp_path / "out", name="a", overwrite=True)
    assert tree(tmp_path) == before


def test_a_roll_of_a_batch_is_rolled_back(tmp_path, monkeypatch):
    plants.generate_batch(BOXES, [1], tmp_path, workers=1, lods=2, randomise=False)
    before = {name: data for name, data in tree(tmp_path).items() if "0001" in name}
    hold_open(monkeypatch, "patch_0001_lod1.glb")
    report = plants.generate_batch(
        BOXES.set("Seed.count", 5), [1], tmp_path, workers=1, lods=2, randomise=False
    )
    assert "open in another program" in report.failed[0]["error"]
    assert before.items() <= tree(tmp_path).items()


def replace_both(folder):
    for name in "ab":
        (folder / name).write_text("old")
    with staged() as staging:
        for name in "ab":
            staging.write(folder / name, b"new")


@pytest.mark.parametrize("last", ["a", "b"])
def test_ctrl_c_between_renames_is_rolled_back(last, tmp_path, monkeypatch):
    def replace(old, new, real=os.replace):
        real(old, new)
        if new == tmp_path / last and new.read_text() == "new":
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(KeyboardInterrupt):
        replace_both(tmp_path)
    assert tree(tmp_path) == {"a": b"old", "b": b"old"}


def test_old_contents_that_cannot_be_put_back_are_kept_and_named(tmp_path, monkeypatch):
    def replace_once(old, new, real=os.replace):
        monkeypatch.setattr(os, "replace", refuse)
        real(old, new)

    monkeypatch.setattr(os, "replace", replace_once)
    monkeypatch.setattr(shutil, "copy2", refuse)
    with pytest.raises(plants.SporelingError, match="a could not be put back") as caught:
        replace_both(tmp_path)
    monkeypatch.undo()
    BOXES.save(tmp_path / "later.plant")
    (kept,) = tmp_path.glob(".*")
    assert str(kept) in str(caught.value) and kept.read_text() == "old"

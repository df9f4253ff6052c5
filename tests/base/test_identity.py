"""The guards against overwriting know a file by any of its names."""

import json
import os

import pytest

import plants
from plants.base import folders
from plants.kitbash.importing import shapes
from tests.disks import ignore_case, tree
from tests.readers.samples import PYRAMID, written

BOX = plants.Project().add("Box")


@pytest.mark.parametrize(
    ("source", "target"),
    [("Rock.obj", "art/rock.obj"), ("rock.obj", "ART/rock.OBJ"), ("ros\xe9.obj", "art/rose\u0301.obj")],
)
def test_a_source_is_spared_in_another_spelling(source, target, tmp_path, monkeypatch):
    (tmp_path / "art").mkdir()
    project = plants.load(written(tmp_path / "art" / source, PYRAMID))
    before = tree(tmp_path)
    ignore_case(monkeypatch)
    with pytest.raises(plants.SporelingError, match="the patch is made from that file"):
        plants.generate_files(project, tmp_path / target)
    assert tree(tmp_path) == before


def test_a_source_is_spared_under_a_hard_link(tmp_path):
    project = plants.load(written(tmp_path / "rock.obj", PYRAMID))
    os.link(tmp_path / "rock.obj", tmp_path / "other.obj")
    with pytest.raises(plants.SporelingError, match="the patch is made from that file"):
        plants.generate_files(project, tmp_path / "other.obj")


def test_a_kits_shape_is_spared_in_another_spelling(tmp_path, monkeypatch):
    plants.add_to_kit(written(tmp_path / "Slab.obj", PYRAMID), tmp_path / "mine", "cap")
    ignore_case(monkeypatch)
    with pytest.raises(plants.SporelingError, match="one of a kit's shapes"):
        plants.generate_files(BOX, tmp_path / "mine" / "CAP" / "slab.glb")


def test_a_built_in_kit_is_known_in_another_spelling(monkeypatch):
    ignore_case(monkeypatch)
    assert folders.is_built_in(folders.shipped("kits").with_name("KITS") / "mushroom")


def test_a_model_added_again_in_another_spelling_updates_its_shape(tmp_path, monkeypatch):
    model = written(tmp_path / "Rock.obj", PYRAMID)
    plants.add_to_kit(model, tmp_path / "mine", "cap")
    os.link(model, tmp_path / "stone.obj")
    assert plants.add_to_kit(tmp_path / "stone.obj", tmp_path / "mine", "cap")[0]["name"] == "Rock"


def test_a_mesh_that_another_shape_spells_differently_is_not_deleted(tmp_path):
    kit = tmp_path / "mine"
    plants.add_to_kit(written(tmp_path / "a.obj", PYRAMID), kit, "cap")
    data = json.loads((kit / "kit.json").read_text())
    data["parts"]["cap"]["shapes"]["b"] = {"file": "./cap/a.glb"}
    (kit / "kit.json").write_text(json.dumps(data))
    shapes.remove_shape(kit, "cap", "a")
    assert (kit / "cap" / "a.glb").is_file()


@pytest.mark.parametrize(
    "names", [("Rock.glb", "rock.glb"), ("\xe9.glb", "e\u0301.glb"), ("a.glb", "b/../a.glb")]
)
def test_two_outputs_that_some_disk_takes_for_one_are_refused(names, tmp_path):
    with pytest.raises(plants.SporelingError, match="would both be"):
        plants.generate_files(BOX, *(tmp_path / name for name in names))
    assert not tree(tmp_path)

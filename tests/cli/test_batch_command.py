import json
import os

import pytest
from click.testing import CliRunner
from PIL import Image

import plants
from plants.base.processes import in_processes
from plants.batch import generate_batch, parse_seeds
from plants.cli import program
from tests.disks import finish, started


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def boxes():
    return plants.Project().add("Box", size="0.1..0.2").add("Seed", count=3).connect("Box", "Seed")


def test_rolls_are_those_of_generate_on_any_number_of_workers(tmp_path):
    for workers in "12":
        line = f"batch mushroom --seeds 1-3 --format glb --format CSV --set Seed.count=2 -j {workers} -o"
        assert CliRunner().invoke(program, [*line.split(), str(tmp_path / workers)]).exit_code == 0
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    roll = plants.load("mushroom").randomised(2).set("Seed.count", 2)
    report = plants.generate_files(roll, tmp_path / "mushroom_0002.glb")
    assert report.files[0].read_bytes() == contents(tmp_path / "2")["mushroom_0002.glb"]
    manifest = json.loads((tmp_path / "2/manifest.json").read_text())
    assert manifest["complete"] and [entry["seed"] for entry in manifest["rolls"]] == [1, 2, 3]
    assert manifest["rolls"][1]["files"] == ["mushroom_0002.glb", "mushroom_0002.csv"]
    assert manifest["rolls"][1]["triangles"] == report.triangles
    assert Image.open(tmp_path / "2/contact-sheet.png").width > 300


def test_one_failure_does_not_stop_the_rest(boxes, tmp_path):
    boxes.save(tmp_path / "b.plant")
    (tmp_path / "b_0002.glb").mkdir()
    line = ["batch", str(tmp_path / "b.plant"), "--seeds", "1-3", "-j", "1", "-o", str(tmp_path)]
    result = CliRunner().invoke(program, line)
    assert result.exit_code == 1 and "Seed 2 failed: Cannot write" in result.stderr
    assert (tmp_path / "b_0001.glb").is_file() and (tmp_path / "b_0003.glb").is_file()
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert not manifest["complete"] and ["error" in roll for roll in manifest["rolls"]] == [
        False,
        True,
        False,
    ]


def test_a_worker_that_dies_loses_only_its_own_item():
    assert dict(in_processes(os._exit, [3, 4, 5], 2)) == {3: None, 4: None, 5: None}


def test_a_rerun_does_only_what_is_missing_or_changed(boxes, tmp_path):
    def interrupt(done, _):
        if done == 2:
            raise KeyboardInterrupt

    def rerun(project=boxes, **options):
        return generate_batch(project, range(3), tmp_path, workers=1, **options).skipped

    with pytest.raises(KeyboardInterrupt):
        rerun(progress=interrupt)
    assert len(json.loads((tmp_path / "manifest.json").read_text())["rolls"]) == 2
    first = (tmp_path / "patch_0000.glb").stat().st_ino
    assert rerun() == 2 and (tmp_path / "patch_0000.glb").stat().st_ino == first
    (tmp_path / "patch_0001.glb").unlink()
    (tmp_path / ".sporeling/patch_0002.json").write_text("[")
    assert rerun() == 1
    assert rerun(layout="instanced") == 0
    assert rerun(boxes.set("Box.size", 0.3).lock("Box.size"), layout="instanced") == 0


def test_seeds_as_people_type_them():
    assert parse_seeds(" 7, 1 - 3,2..4") == [1, 2, 3, 4, 7]
    for text in ("", "a", "-1", "5-2", "1-2-3", "1-99999999999"):
        with pytest.raises(plants.SporelingError, match="seeds"):
            parse_seeds(text)


@pytest.mark.parametrize("mistake", [{"formats": ["stl"]}, {"settings": {"Seed.cuont": 1}}, {"workers": 0}])
def test_a_mistake_is_one_error_before_any_work(boxes, mistake, tmp_path):
    with pytest.raises(plants.SporelingError):
        generate_batch(boxes, [1, 2], tmp_path / "out", **mistake)
    assert not (tmp_path / "out").exists()


def listed(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    return [(roll["name"], roll["seed"], *roll["files"]) for roll in manifest["rolls"]]


def test_two_batches_at_once_are_both_in_the_manifest_and_on_the_sheet(tmp_path):
    code = (
        "os.replace = lambda *paths, real=os.replace: (time.sleep(0.02), real(*paths))\n"
        "box, run = plants.Project().add('Box'), plants.generate_batch; wait()\n"
        "run(box, [1], arguments[0], name=arguments[1], workers=1)"
    )
    finish(*(started(code, tmp_path / "both", name) for name in "ab"))
    assert listed(tmp_path / "both") == [("a", 1, "a_0001.glb"), ("b", 1, "b_0001.glb")]
    batches = json.loads((tmp_path / "both/manifest.json").read_text())["batches"]
    assert {name: batch["complete"] for name, batch in batches.items()} == {"a": True, "b": True}
    two = generate_batch(plants.Project().add("Box"), [1, 2], tmp_path / "one", workers=1)
    assert Image.open(tmp_path / "both/contact-sheet.png").size == Image.open(two.sheets[0]).size


def test_later_batches_add_to_the_manifest_and_clear_up_after_earlier_ones(boxes, tmp_path, monkeypatch):
    monkeypatch.setattr("plants.export.manifest._SHEET", 2)
    generate_batch(boxes, [1, 2, 3], tmp_path, workers=1, lods=2)
    for file in tmp_path.glob("patch_0003*"):
        file.unlink()
    generate_batch(boxes, [1], tmp_path, workers=1)
    generate_batch(boxes, [1], tmp_path, workers=1, formats=["csv"])
    assert listed(tmp_path) == [
        ("patch", 1, "patch_0001.glb"),
        ("patch", 1, "patch_0001.csv"),
        ("patch", 2, "patch_0002.glb", "patch_0002_lod1.glb"),
    ]
    files = {file for _, _, *files in listed(tmp_path) for file in files}
    assert set(contents(tmp_path)) == {*files, "manifest.json", "contact-sheet.png"}


def test_release_1s_manifest_is_added_to_and_another_programs_is_refused(boxes, tmp_path):
    (tmp_path / "old_0007.glb").touch()
    old = {"sporeling": "1.0.0", "name": "old", "rolls": [{"seed": 7, "files": ["old_0007.glb"]}, 3, {}]}
    (tmp_path / "manifest.json").write_text(json.dumps(old))
    generate_batch(boxes, [1], tmp_path, workers=1)
    assert listed(tmp_path) == [("old", 7, "old_0007.glb"), ("patch", 1, "patch_0001.glb")]
    (tmp_path / "manifest.json").write_text('{"dependencies": {}}')
    with pytest.raises(plants.SporelingError, match="another program's"):
        generate_batch(boxes, [1], tmp_path, workers=1)
    assert (tmp_path / "manifest.json").read_text() == '{"dependencies": {}}'

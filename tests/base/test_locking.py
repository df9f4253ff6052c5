"""Several processes that write to one place."""

import errno
import json
import os

import pytest

import plants
from plants.kitbash.importing import shapes
from tests.disks import finish, kill, started, tree
from tests.readers.samples import PYRAMID, written

BOX = plants.Project().add("Box")
# Dawdling before each rename leaves every other process time to get in between.
SLOW = "os.replace = lambda *paths, real=os.replace: (time.sleep(0.05), real(*paths))\n"
WRITING = (
    "from plants.base.writing import staged\n"
    "with staged() as staging: staging.write(Path(arguments[0]), b'theirs'); wait()"
)


def caps(kit):
    return sorted(json.loads((kit / "kit.json").read_text())["parts"]["cap"]["shapes"])


def test_four_imports_at_once_into_a_new_kit_all_survive(tmp_path):
    code = SLOW + "add = plants.add_to_kit; wait(); add(*arguments, 'cap')"
    finish(*(started(code, written(tmp_path / f"{n}.obj", PYRAMID), tmp_path / "kit") for n in "abcd"))
    assert caps(tmp_path / "kit") == list("abcd")
    assert set(tree(tmp_path / "kit")) == {"kit.json", "cap", *(f"cap/{n}.glb" for n in "abcd")}


def test_every_change_to_a_kit_waits_for_another_but_not_for_a_killed_one(tmp_path, monkeypatch):
    kit, models = tmp_path / "kit", [written(tmp_path / f"{n}.obj", PYRAMID) for n in "abc"]
    plants.add_to_kit(models[0], kit, "cap")
    holder = started("plants.add_to_kit(*arguments, 'cap', progress=wait)", models[1], kit)
    try:
        monkeypatch.setattr("plants.base.locking.PATIENCE", 0.02)
        for change in (
            lambda: plants.add_to_kit(models[2], kit, "cap"),
            lambda: shapes.reimport(kit, "cap", "a"),
            lambda: shapes.reorient(kit, "cap", "a", 2, "z"),
            lambda: shapes.set_sockets(kit, "cap", "a", []),
            lambda: shapes.remove_shape(kit, "cap", "a"),
        ):
            with pytest.raises(plants.SporelingError, match="another Sporeling is still changing"):
                change()
    finally:
        kill(holder)
    monkeypatch.undo()
    plants.add_to_kit(models[2], kit, "cap")
    assert caps(kit) == ["a", "c"] and not list(kit.rglob(".*"))


def test_two_exports_to_one_target_leave_all_of_one_of_them(tmp_path):
    # The first dawdles after its first rename, for as long as the second needs for all of its own.
    code = (
        "patch = plants.generate(plants.Project().add('Box', size=float(arguments[1])))\n"
        "names = ['a.glb', 'b.glb', 'c.glb']; patch.export(*(Path(arguments[0] + arguments[1], n) for n in names))\n"
        "pauses = [0.3 * (arguments[1] == '1')]\n"
        "os.replace = lambda *paths, real=os.replace: (real(*paths), time.sleep(pauses.pop() if pauses else 0))\n"
        "wait(); time.sleep(0.1 * (arguments[1] == '2')); patch.export(*(Path(arguments[0], n) for n in names))"
    )
    finish(*(started(code, tmp_path / "out", size) for size in (1, 2)))
    assert tree(tmp_path / "out") in (tree(tmp_path / "out1"), tree(tmp_path / "out2"))


def test_two_packs_at_once_keep_their_own_models(tmp_path):
    models = []
    for number in (1, 2):
        (tmp_path / str(number)).mkdir()
        models.append(written(tmp_path / str(number) / "rock.obj", f"# {number}\n{PYRAMID}"))
    code = SLOW + "pack, project = plants.pack, plants.load(arguments[0]); wait()\n"
    code += "pack(project, arguments[1], name=arguments[2])"
    finish(*(started(code, model, tmp_path / "out", model.parent.name) for model in models))
    assert {path.read_bytes() for path in (tmp_path / "out").rglob("*.obj")} == {
        m.read_bytes() for m in models
    }
    assert not list((tmp_path / "out").rglob(".*"))


def test_a_killed_writers_parts_are_cleared_and_a_running_ones_are_not(tmp_path):
    kill(started(WRITING, tmp_path / "dead"))
    assert list(tmp_path.glob("*.sporeling-part"))
    running = started(WRITING, tmp_path / "alive")
    (tmp_path / ".0123456789ab.sporeling-part").write_text("as release 1 left them")
    plants.generate_files(BOX, tmp_path / "a.glb")
    finish(running)
    assert set(tree(tmp_path)) == {"a.glb", "alive"}


def test_a_folder_that_cannot_be_locked_is_named_at_once(tmp_path, monkeypatch):
    def refuse(path, flags, *rest, real=os.open, **keywords):
        if flags & os.O_CREAT:  # permissions do not bind root, who may be running this
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, flags, *rest, **keywords)

    model = written(tmp_path / "a.obj", PYRAMID)
    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(plants.SporelingError, match=r"kit: Permission denied\. Make the folder writable"):
        plants.add_to_kit(model, tmp_path / "kit", "cap")
    assert set(tree(tmp_path)) == {"a.obj"}

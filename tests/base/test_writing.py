import errno
import os
import subprocess
import sys

import pytest

import plants
from plants.base.writing import safe_name, staged, write_file

ROOT = str(plants.base.folders.shipped("kits").parent)


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_in_the_last_file_changes_none(tmp_path, failure):
    for name in "ab":
        (tmp_path / name).write_text("old")
    with pytest.raises((plants.SporelingError, KeyboardInterrupt)), staged() as staging:
        staging.write(tmp_path / "a", b"new")
        with staging.open(tmp_path / "b") as stream:
            stream.write(b"ne")
            raise failure
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old", "b": "old"}


def test_a_process_that_dies_while_writing_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    code = (
        "import os, pathlib, sys; from plants.base.writing import staged\n"
        "with staged() as s, s.open(pathlib.Path(sys.argv[1])) as f: f.write(b'ne'); f.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "a"], cwd=ROOT).returncode == 9
    assert (tmp_path / "a").read_text() == "old"


def test_a_read_only_folder_is_named(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    # Permissions do not bind root, who may be running this.
    monkeypatch.setattr(type(tmp_path), "open", refuse)
    with pytest.raises(plants.SporelingError, match=r"a\.plant: Permission denied"):
        write_file(tmp_path / "a.plant", b"")


def test_a_folder_or_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(plants.SporelingError, match="it is a folder"):
        write_file(tmp_path, b"")
    with pytest.raises(plants.SporelingError, match="a file stands where its folder should be"):
        write_file(tmp_path / "file" / "a", b"")


@pytest.mark.parametrize("name", ["../../x", "a/b\\c", "CON", "", ".", 'a"\n{b}', "蘑菇" * 200, "=1+1"])
def test_any_name_becomes_one_file_in_its_folder(tmp_path, name):
    write_file(tmp_path / safe_name(name), b"x")
    assert os.listdir(tmp_path) == [safe_name(name)] != ["CON"]  # noqa: PTH208

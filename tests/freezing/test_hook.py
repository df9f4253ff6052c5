"""What PyInstaller's hook gives a frozen program, and how that program starts its children."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import plants
from plants.base import child_process
from plants.base.optional import require
from plants.freezing import contents

HOOK = contents.PACKAGE / "freezing" / "rthooks" / "pyi_rth_plants.py"
STEM = Path(__file__).parents[1] / "fixtures" / "blender" / "stem.fbx"


def test_it_takes_the_modules_that_are_found_by_name_but_not_the_editor():
    modules = contents.modules()
    assert {"plants", "plants.nodes.seed", "plants.readers.formats.fbx.reader"} <= set(modules)
    assert not [name for name in modules if re.search("editor|freezing", name)]


def test_it_takes_kits_templates_and_what_exports_copy():
    places = {Path(folder, Path(file).name).as_posix() for file, folder in contents.files()}
    assert {
        "plants/kits/mushroom/kit.json",
        "plants/templates/bonnet.plant",
        "plants/export/packages/web/module/plants.js",
        "plants/export/packages/blender/script/open_in_blender.py",
    } <= places


def test_it_knows_every_library_that_is_imported_by_name():
    source = "".join(path.read_text("utf-8") for path in contents.PACKAGE.rglob("*.py"))
    named = re.findall(r'(?:\brequire\(|\bcheck_installed\(|_LIBRARY = \(?)"(\w+)', source)
    assert set(named) == set(contents.OPTIONAL)


def test_a_frozen_game_reads_a_model_by_starting_itself_and_never_plays_twice(tmp_path, monkeypatch):
    game = tmp_path / "game.py"
    game.write_text(f"{HOOK.read_text('utf-8')}\nraise SystemExit('the game started')")
    monkeypatch.setenv("PYTHONPATH", str(contents.PACKAGE.parent), os.pathsep)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(plants.SporelingError, match="Freeze it with PyInstaller"):
        plants.inspect(STEM)

    monkeypatch.setattr(sys, child_process._HOOK_FLAG, None, raising=False)  # so that it is removed again
    runpy.run_path(str(HOOK))
    run = subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda line, **more: run([line[0], game, *line[1:]], **more))
    assert plants.inspect(STEM)["levels"] == [48, 32, 16]


def test_a_frozen_program_is_not_told_to_use_pip(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(plants.SporelingError, match=r"Wonk needs the library wonky.*this build") as raised:
        require("wonky", "Wonk")
    assert "pip" not in str(raised.value)

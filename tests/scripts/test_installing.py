"""What goes into the packaged program. `scripts/smoke.py` tries a built one."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import panda3d
import pytest
from PIL import Image

from scripts.environment import ROOT
from scripts.installing import icon, installer, licences, pruning

LIBRARIES = ("PIL", "PySide6", "pxr", "qtawesome", "scipy", "superqt", "tifffile")


def test_no_module_that_the_program_imports_is_pruned():
    """Nor one that those import, which differs between the libraries' versions."""
    lines = set()
    for path in (*(ROOT / "plants").rglob("*.py"), *(ROOT / "editor").rglob("*.py")):
        for line in path.read_text("utf-8").splitlines():
            if (found := re.match(r" *(?:from|import) (\w+)", line)) and found[1] in LIBRARIES:
                lines.add(line.strip().replace("import (", "import __name__"))
    assert "from pxr import Gf, Sdf, Tf, Vt" in lines
    blocked = f"import sys; sys.modules.update(dict.fromkeys({pruning.MODULES!r}))"
    done = subprocess.run(
        [sys.executable, "-c", "\n".join([blocked, *sorted(lines)])], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_pruning_takes_the_libraries_that_only_the_unused_were_linked_to():
    links = {
        "panda3d/libp3ffmpeg.so": {"libcodec.so", "libshared.so"},
        "libcodec.so": {"libdeep.so"},
        "libdeep.so": set(),
        "panda3d/libpanda.so.1.10": {"libshared.so", "libcg.so"},
        "panda3d/libCg.so": set(),
        "libshared.so": set(),
        "panda3d/libp3tinydisplay.so": set(),  # loaded by name
    }
    binaries = [(name, name, "BINARY") for name in links]
    shortcuts = [
        (Path(name).name, name, "SYMLINK") for name in ("panda3d/libp3ffmpeg.so", "panda3d/libCg.so")
    ]
    kept, datas = pruning.pruned(binaries, shortcuts, links.__getitem__)
    assert [name for name, _, _ in kept] == list(links)[3:]
    assert [name for name, _, _ in datas] == ["libCg.so"]


def test_the_uninstaller_removes_each_installed_file_and_nothing_else(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "b" / "$5.txt").touch()
    (tmp_path / "a.exe").touch()
    lines = installer.removals(tmp_path).splitlines()
    lines.remove(r'Delete "$INSTDIR\a.exe"')
    assert lines == [r'Delete "$INSTDIR\a\b\$$5.txt"', r'RMDir "$INSTDIR\a\b"', r'RMDir "$INSTDIR\a"']


def test_a_missing_nsis_is_named_with_the_way_out(monkeypatch):
    monkeypatch.setattr(installer.shutil, "which", lambda *_, **__: None)
    with pytest.raises(SystemExit, match=r"needs NSIS.*--folder-only"):
        installer.find_makensis()


def test_licences_are_those_of_what_was_frozen(tmp_path):
    licences.gather([("panda3d", panda3d.__file__, "PYMODULE")], tmp_path)
    assert [line.split()[0] for line in (tmp_path / "CONTENTS.txt").read_text().splitlines()] == [
        "Panda3D",
        "Python",
    ]
    assert any("Carnegie Mellon" in path.read_text("utf-8") for path in tmp_path.glob("Panda3D/**/LICENSE*"))
    assert "Python Software Foundation" in (tmp_path / "Python" / "LICENSE.txt").read_text("utf-8")


def test_the_icon_is_a_green_mushroom_on_a_dark_tile(tmp_path):
    with Image.open(icon.write(tmp_path / "a.ico")) as picture:
        assert {(16, 16), (256, 256)} <= picture.info["sizes"]
        green = np.array(picture)[..., 1] > 150
    assert green[130].sum() > 1.5 * green[200].sum() > 0  # the cap is wider than the stem

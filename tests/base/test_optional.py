"""Optional libraries: a missing one is named, and never stops the rest from installing."""

import sys

import pytest

import plants
from plants.base.optional import require
from scripts import environment


def test_a_missing_library_is_named_with_the_line_that_installs_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ufbx", None)
    (tmp_path / "a.fbx").write_bytes(b"Kaydara FBX Binary  \0")
    with pytest.raises(plants.SporelingError, match=r"a\.fbx.*FBX needs.*`pip install ufbx`"):
        plants.generate(plants.load(tmp_path / "a.fbx"))


def test_a_library_that_does_not_load_is_named_with_the_cause(tmp_path, monkeypatch):
    (tmp_path / "wonky.py").write_text("raise ImportError('libwonky.so is missing')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(plants.SporelingError, match=r"Wonk needs.*libwonky\.so.*`pip install Wonky-py`"):
        require("wonky", "Wonk", "Wonky-py")


def test_set_up_installs_the_other_libraries_where_one_has_no_wheel(tmp_path, monkeypatch, capsys):
    (tmp_path / "setup.cfg").write_text(
        "[options.extras_require]\nall =\n  good>=1\n  bad; os_name == 'x'\n  fine\n"
    )
    installed = []

    def pip(*command):
        works = not any(str(word).startswith("bad") for word in command)
        installed.extend(command if works else ())
        return works

    monkeypatch.setattr(environment, "ROOT", tmp_path)
    monkeypatch.setattr(environment, "_quietly", pip)
    environment.install_packages(environment.PYTHON, tmp_path)
    assert {tmp_path, "good>=1", "fine"} <= set(installed)
    assert "Left out bad" in capsys.readouterr().err

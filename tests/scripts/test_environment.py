"""The set-up scripts refuse a Python that cannot work, before they start."""

import configparser
import sys

import pytest
from packaging.specifiers import SpecifierSet

from scripts import environment, package


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The set-up steps that were begun. Each one fails."""
    steps = []
    monkeypatch.setattr(environment, "_system_libraries", lambda _: None)
    monkeypatch.setattr(environment, "_quietly", lambda *command: steps.append(command))
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setattr(package, "SCRATCH", tmp_path)
    monkeypatch.setattr(sys, "argv", ["package.py", "--folder-only"])
    monkeypatch.setenv("PYTHONPATH", "")  # so that it is put back
    return steps


@pytest.mark.parametrize("script", [lambda: environment.prepare(testing=True), package.main])
@pytest.mark.parametrize("minor", range(9, 17))
def test_set_up_starts_on_just_the_declared_pythons(started, monkeypatch, script, minor):
    config = configparser.ConfigParser(interpolation=None)
    config.read(environment.ROOT / "setup.cfg", "utf-8")
    is_declared = f"3.{minor}.1" in SpecifierSet(config["options"]["python_requires"])
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
        patch.setattr(sys, "version_info", (3, minor, 1))
        script()
    assert bool(started) == is_declared
    assert (f"this is 3.{minor}." in stopped.value.code) != is_declared
    assert ("Panda3D has no build" in stopped.value.code) == (minor > 14)


def test_windows_on_arm_is_told_which_python_to_get(started, monkeypatch):
    monkeypatch.setattr(environment.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="x64"):
        environment.prepare(testing=False)
    assert not started

"""The editor as a process: with no display, killed, and in a real window."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import ImageGrab

import plants
from editor.project.autosave import Leftovers
from plants.base import folders

ROOT = Path(__file__).parents[2]
DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
WORK_THEN_WAIT = """
import sys
from editor.application import start
from editor.window.main_window import Window

application = start()
window = Window()
window.open(sys.argv[1]).roll(7)
application.exec()
"""


def sporeling(*arguments, **environment):
    bare = {key: value for key, value in os.environ.items() if key not in DISPLAYS}
    command = [sys.executable, ROOT / "main.py", *arguments]
    return subprocess.run(command, env=bare | environment, capture_output=True, text=True, timeout=120)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("environment", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_with_no_display_it_points_to_generate(environment):
    result = sporeling(**environment)
    assert result.returncode == 1
    assert "sporeling generate" in result.stderr and "Traceback" not in result.stderr


def test_a_broken_project_is_refused_before_the_window_opens(tmp_path):
    (tmp_path / "bad.plant").write_text("[]")
    result = sporeling(tmp_path / "bad.plant", QT_QPA_PLATFORM="offscreen")
    assert result.returncode == 1
    assert "not a Sporeling project" in result.stderr and "Traceback" not in result.stderr


def test_a_killed_editors_work_is_recovered(artist, tmp_path):
    saved = plants.Project().add("Box", size=0.02).add("Seed").connect("Box", "Seed")
    saved.save(path := tmp_path / "work.plant")
    with subprocess.Popen([sys.executable, "-c", WORK_THEN_WAIT, path], cwd=ROOT) as other:
        try:
            artist.qtbot.waitUntil(
                lambda: any(folders.personal("autosave").glob("*/*.json")), timeout=120_000
            )
            assert Leftovers().projects == [], "a running editor's work is its own"
        finally:
            other.kill()
    artist.launch().close()  # an offer that is ignored is made again
    notice = artist.launch().notice
    assert "work" in notice.text.text()
    artist.click(notice.buttons["Recover"])
    assert artist.project.document == saved.randomised(7)._document
    assert artist.project.path == path and artist.project.unsaved
    assert plants.load(path) == saved
    artist.press("Ctrl+S")
    assert artist.window.close()
    assert not artist.launch().notice.isVisible() and list(folders.personal("autosave").iterdir()) == []


def test_an_error_in_an_event_handler_does_not_kill_the_process():
    script = """
from editor.application import start
from PySide6.QtWidgets import QWidget

application = start()

class Faulty(QWidget):
    def showEvent(self, event):
        1 / 0

try:
    Faulty().show()
except ZeroDivisionError:
    pass
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only there do the two allocators share the break")
def test_panda_and_the_system_can_allocate_at_once():
    script = """
import ctypes, threading
from panda3d import core
import plants

drawing = threading.Thread(target=lambda: [core.PTA_float.empty_array(15_000) for _ in range(1500)])
drawing.start()
malloc = ctypes.CDLL(None).malloc
for _ in range(6000):
    malloc(70_000)
drawing.join()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, timeout=120).returncode == 0


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that pip has installed the program in. It builds from a copy, to leave the checkout clean."""
    tmp_path = tmp_path_factory.mktemp("installed")
    source = tmp_path / "source"
    for name in ("plants", "editor", "kits", "templates"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("setup.cfg", "pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", source], check=True
    )
    return tmp_path / "site"


def test_the_installed_program_generates_away_from_the_checkout(installed, tmp_path):
    command = [installed / "bin" / "sporeling", "generate", "mushroom", "-o", tmp_path / "a.glb"]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(installed)}, cwd=tmp_path, check=True)
    assert len(trimesh.load(tmp_path / "a.glb", force="mesh").faces) > 1000
    assert (installed / "plants" / "editor" / "pictures" / "tick.svg").exists()


def test_the_wheel_has_every_file_of_the_library(installed):
    """Shaders and the engines' files need their lines under `package_data` in setup.cfg."""
    files = [path for path in (ROOT / "plants").rglob("*.*") if "__pycache__" not in path.parts]
    assert [path for path in files if not (installed / path.relative_to(ROOT)).exists()] == []


@pytest.mark.skipif(sys.platform != "linux", reason="Xvfb is an X server")
def test_the_installed_editor_in_a_real_window(qtbot, display, installed, tmp_path):
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "PYTHONPATH": str(installed)}
    template = plants.load("fly-agaric")
    template.save(path := tmp_path / "patch.plant")

    def xdotool(*arguments):
        return subprocess.run(
            ["xdotool", *arguments], env=environment, capture_output=True, text=True
        ).stdout.strip()

    def wait(condition):
        qtbot.waitUntil(
            lambda: qtbot.wait(100) or bool(condition()) or editor.poll() is not None, timeout=120_000
        )

    def red_pixels():
        red, green, _ = np.array(ImageGrab.grab(xdisplay=display), int).T
        return np.count_nonzero(red > 2 * green + 30)

    command = [installed / "bin" / "sporeling", path]
    with subprocess.Popen(
        command, env=environment, cwd=tmp_path, stderr=subprocess.PIPE, text=True
    ) as editor:
        try:
            wait(lambda: red_pixels() > 2000)
            window = xdotool("search", "--onlyvisible", "--name", "patch.*Sporeling")
            xdotool("windowfocus", "--sync", window)
            xdotool("key", "ctrl+r")
            wait(lambda: "patch*" in xdotool("getwindowname", window))
            xdotool("key", "ctrl+r", "ctrl+z", "ctrl+s", "ctrl+g", "ctrl+q")
            errors = editor.communicate(timeout=120)[1]
        finally:
            editor.kill()
    assert editor.returncode == 0 and "Traceback" not in errors, errors
    saved = plants.load(path)
    assert saved.seed != template.seed and saved == template.randomised(saved.seed)
    assert list(folders.personal("autosave").glob("*/*.json")) == []

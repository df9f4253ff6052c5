"""How quickly the editor shows a change, how soon it shows its first picture, and whether its memory levels off.

It drives the real window, 1366 × 768, on Qt's offscreen platform unless QT_QPA_PLATFORM names another.
Memory is read from /proc, so away from Linux pass `--clicks 0`.
"""

import mmap
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median, quantiles

import click
import numpy as np
from PySide6.QtCore import QEventLoop, QSize, Qt, QTimer
from PySide6.QtTest import QTest

import plants
from editor.application import start
from editor.inspector.fields import NumberField
from editor.inspector.grid import Inspector
from editor.project.open_project import OpenProject
from editor.window.main_window import Window
from editor.window.project_tab import ProjectTab
from plants.editing import seed_edits
from plants.graph import edits

Actions = dict[str, Callable[[], Callable[[], None]]]  # each prepares a step that can be repeated

# The real entry point, but for leaving as soon as the first picture is on the screen.
_LAUNCH = """
import os
from editor import application, launch

def start_and_watch(start=application.start):
    started = start()
    from PySide6.QtCore import QTimer

    def look():
        tab = next(w for w in started.topLevelWidgets() if hasattr(w, "tabs")).tab
        if tab is None or tab.status.figures.text():
            started.processEvents()
            os._exit(0)

    QTimer(started, interval=10, timeout=look).start()
    return started

application.start = start_and_watch
launch.main()
"""


def _first_picture(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", _LAUNCH, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def _until_drawn(tab: ProjectTab, act: Callable[[], object]) -> float:
    """Seconds from an action until the viewport has painted the document that it made."""
    loop, project = QEventLoop(), tab.project

    def drawn() -> None:
        if project.outcome.document is project.document:
            loop.quit()

    tab.viewport.drawn.connect(drawn)
    began = time.perf_counter()
    QTimer.singleShot(0, act)
    loop.exec()
    tab.viewport.view.repaint()
    seconds = time.perf_counter() - began
    tab.viewport.drawn.disconnect(drawn)
    return seconds


def _open(window: Window, project: plants.Project) -> ProjectTab:
    tab = window.add(OpenProject(project._document))
    _until_drawn(tab, lambda: None)
    return tab


def _slider_step(window: Window, tab: ProjectTab, node: str, setting: str) -> Callable[[], None]:
    tab.project.select(node)
    inspector = window.workspace.properties.panel(tab)
    assert isinstance(inspector, Inspector)
    field = inspector.rows[setting].field
    assert isinstance(field, NumberField)
    field.slider.setFocus()
    assert field.slider.handles is not None
    key = (
        Qt.Key.Key_Right if np.mean(field.slider.handles.value()) < 0.5 else Qt.Key.Key_Left
    )  # the longer way
    return lambda: QTest.keyClick(field.slider, key)


def _report(what: str, seconds: list[float], note: str = "") -> None:
    slow = quantiles(seconds, n=10, method="inclusive")[-1]
    print(f"{what:<42}{median(seconds) * 1000:6.0f} ms median {slow * 1000:6.0f} ms 90th percentile  {note}")


def _latency(window: Window, steps: int) -> None:
    patch = (
        plants.load("mushroom")
        .set("Seed.count", 50)
        .set("Seed.radius", 1)
        .lock("Seed.count")
        .lock("Seed.radius")
    )
    tab, seeds = _open(window, patch), count(1)
    actions: Actions = {
        "Slider step, Cap height": lambda: _slider_step(window, tab, "Cap", "height"),
        "Slider step, Cap base reach (a colour)": lambda: _slider_step(window, tab, "Cap", "base_reach"),
        "Slider step, Distort amount": lambda: _slider_step(window, tab, "Distort", "amount"),
        "Randomise": lambda: lambda: tab.roll(next(seeds)),
    }
    _measure(tab, actions, steps)


def _tree_latency(window: Window, steps: int) -> None:
    tab, seeds, greens = _open(window, plants.load("oak")), count(2), count(100)

    def recolour() -> None:
        colour = f"#5f{next(greens):02x}36"
        tab.project.edit(lambda document: edits.set_value(document, "Leaves", "colour", colour), "Colour")

    actions: Actions = {
        "Oak: slider step, Limbs angle": lambda: _slider_step(window, tab, "Limbs", "angle"),
        "Oak: slider step, age": lambda: _slider_step(window, tab, "Controls", "age"),
        "Oak: a new leaf colour": lambda: recolour,
        "Oak: Randomise": lambda: lambda: tab.roll(next(seeds)),
        "Oak: slider step, season": lambda: _slider_step(window, tab, "Controls", "season"),
    }
    _measure(tab, actions, steps)


def _level_latency(window: Window, steps: int) -> None:
    began = time.perf_counter()
    tab = _open(window, plants.load("woodland").set("Level.size", 1000))
    print(f"{'Woodland at 1 km: the first picture':<42}{time.perf_counter() - began:6.1f} s")
    view, places = tab.viewport.view, count()
    _until_drawn(tab, lambda: tab.viewport.walker.walk(True))
    while tab.project.busy or not tab.project.walking:
        QTest.qWait(1)
        time.sleep(0.01)

    def stroke(layer: str) -> Callable[[], None]:
        def paint() -> None:
            across, along = view.camera.axes[0], -view.camera.axes[2]
            place = view.origin + view.camera.feet + 9 * along + (next(places) % 7 - 3) * across
            change = partial(
                seed_edits.paint, name=layer, points=[place], radius=1.5, density=next(places) % 4
            )
            tab.project.edit(change, "Paint")

        return paint

    _measure(
        tab, {f"Woodland: a stroke of {n}": partial(stroke, n) for n in ("Grass", "Ferns", "Oaks")}, steps
    )


def _measure(tab: ProjectTab, actions: Actions, steps: int) -> None:
    for what, prepare in actions.items():
        act, times, generating, triangles = prepare(), [], [], []
        for _ in range(steps):
            times.append(_until_drawn(tab, act))
            generating.append(tab.project.outcome.seconds)
            triangles.append(tab.project.scene.triangle_count)
        size = f"{tab.project.scene.plant_count} plants, {median(triangles):,.0f} triangles"
        _report(what, times, f"({median(generating) * 1000:.0f} ms generating; {size})")


def _resident_megabytes() -> float:
    """With software GL this takes in the buffers and textures too."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20


def _memory(window: Window, clicks: int) -> None:
    tab = _open(window, plants.load("mushroom"))
    for done in range(1, clicks + 1):
        _until_drawn(tab, window.menus.roll_button.click)
        while done % 10 == 0 and tab.viewport.view.frames.busy:  # now and then, pause for the fine picture
            QTest.qWait(1)
            time.sleep(0.01)
        if done % max(clicks // 10, 1) == 0:
            print(
                f"After {done:>5,} clicks of Randomise: {_resident_megabytes():5.0f} MB",
                flush=True,
            )


@click.command(help=__doc__)
@click.option("--launches", default=5, show_default=True)
@click.option(
    "--steps",
    default=20,
    type=click.IntRange(0, 40),
    show_default=True,
    help="Of each slider, and of Randomise.",
)
@click.option("--clicks", default=1000, show_default=True, help="Of Randomise, while memory is watched.")
def main(launches: int, steps: int, clicks: int) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["SPORELING_HOME"] = home
        if launches:
            _report("Launch to the start page", [_first_picture() for _ in range(launches)])
            _report(
                "Launch to a picture of `mushroom`", [_first_picture("mushroom") for _ in range(launches)]
            )
        application, window = start(), Window()
        window.resize(QSize(1366, 768))
        window.show()
        if steps:
            _latency(window, steps)
            _tree_latency(window, steps)
            _level_latency(window, steps)
        _memory(window, clicks)
        for tab in window.tabs:
            tab.release()
        window.autosave.close()
        application.processEvents()


if __name__ == "__main__":
    main()

"""Generating in the background."""

import threading
import time

import pytest

import plants
from plants.graph import edits
from plants.nodes.box import Box

BOX = plants.Project().add("Box")


@pytest.fixture
def runs(monkeypatch):
    """The width and thread of each Box that is built. One that is 100 m wide never finishes."""
    seen, run = [], Box.run

    def watched(self, context):
        wide = context.node.value("size")[0]
        seen.append((wide, threading.current_thread()))
        while wide == 100:
            context.progress(0.25)
            time.sleep(0.005)
        if wide == 13:
            raise ZeroDivisionError("unlucky")
        return run(self, context)

    monkeypatch.setattr(Box, "run", watched)
    return seen


def resize(project, width):
    project.edit(lambda document: edits.set_value(document, "Box", "size", width), "Resize")


def width(project):
    return project.scene.bounds[1][0] * 2


def test_the_newest_edit_wins(artist, runs):
    project = artist.open(BOX)
    resize(project, 100)
    artist.qtbot.waitUntil(lambda: len(runs) == 2)
    for size in range(2, 10):
        resize(project, size)
    artist.settle()
    assert [size for size, _ in runs] == [1, 100, 9] and width(project) == 9
    assert threading.main_thread() not in {thread for _, thread in runs}


def test_long_work_shows_progress_and_can_be_cancelled(artist, runs):
    project = artist.open(BOX)
    status = artist.window.tab.status
    assert not status.cancel.isVisible()
    resize(project, 100)
    artist.qtbot.waitUntil(lambda: status.bar.isVisible() and status.bar.value() == 25)
    assert "Box" in status.doing.text()
    artist.click(status.cancel)
    artist.settle()
    assert width(project) == 1 and "out of date" in artist.window.tab.problems.text.text()
    artist.click(artist.window.tab.problems.buttons["Undo"])
    artist.settle()
    assert project.error is None and not status.bar.isVisible()


def test_a_fault_in_a_node_is_a_message(artist, runs):
    project = artist.open(BOX)
    resize(project, 13)
    artist.settle()
    assert "unlucky" in artist.window.tab.problems.text.text() and width(project) == 1
    resize(project, 2)
    artist.settle()
    assert project.error is None and width(project) == 2


def test_an_idle_editor_generates_and_draws_nothing(artist, runs):
    project = artist.open(BOX)
    viewport = artist.window.tab.viewport
    artist.qtbot.waitUntil(lambda: "12 triangles" in artist.window.tab.status.figures.text(), timeout=60_000)
    artist.qtbot.waitUntil(lambda: not viewport.view.frames.busy, timeout=60_000)
    draws = viewport.view.frames.count
    with artist.qtbot.assertNotEmitted(project.generated, wait=600):
        artist.click(artist.row("Box.size").lock)
        project.refresh()
        artist.settle()
    assert len(runs) == 1 and viewport.view.frames.count == draws

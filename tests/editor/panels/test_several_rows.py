"""Selecting, copying, moving and hiding several rows of the node tree, and the room that it has."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import plants
from editor.panels import tree_rows

BOXES = plants.Project().add("Merge", "Top").add("Merge", "Shelf").connect("Shelf", "Top")
for box in "ABC":
    BOXES = BOXES.add("Box", box).connect(box, "Top")


def inside(artist, name):
    return " ".join(artist.project.document.node(name).children)


def click(artist, name, column=0, keys=Qt.KeyboardModifier.NoModifier):
    view = artist.tree.tree
    spot = view.visualRect(view.indexFromItem(artist.tree.item(name), column)).center()
    artist.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, keys, spot)


@pytest.fixture
def two(artist):
    artist.open(BOXES)
    artist.select("A")
    click(artist, "C", keys=Qt.KeyboardModifier.ControlModifier)
    return artist


def test_several_rows_are_hidden_dragged_and_removed_in_one_step_each(two):
    click(two, "A", tree_rows.EYE)
    two.settle()
    assert two.project.scene.triangle_count == 12 and not two.project.document.node("A").bypassed
    two.press("Ctrl+Z")
    two.settle()
    assert two.project.scene.triangle_count == 36
    two.tree.tree.dropped.emit(two.tree.item("C").place, two.tree.item("B").place, 1)
    assert inside(two, "Top") == "Shelf B A C"
    two.tree.tree.dropped.emit(two.tree.item("C").place, two.tree.item("Shelf").place, 0)
    assert inside(two, "Shelf") == "A C"
    two.press("Backspace")
    assert list(two.project.document.by_name) == ["Top", "Shelf", "B"]
    two.press("Ctrl+Z")
    assert inside(two, "Shelf") == "A C"


def test_rows_are_cut_and_pasted_within_a_tab_and_into_another_tree_or_graph(two):
    two.press("Ctrl+X")
    assert inside(two, "Top") == "Shelf B"
    two.select("Shelf")
    two.press("Ctrl+V")
    assert inside(two, "Shelf") == "A C" and [place.name for place in two.tree.places] == ["A", "C"]
    two.select("Shelf")
    two.press("Ctrl+C")
    two.press("Ctrl+V")
    assert inside(two, "Top") == "Shelf B Shelf 2" and inside(two, "Shelf 2") == "A 2 C 2"
    two.press("Ctrl+Shift+N")
    two.tree.tree.setFocus()
    two.press("Ctrl+V")
    assert two.project.document.output == "Shelf" and inside(two, "Shelf") == "A C"
    two.press("Ctrl+G")
    two.press("Ctrl+V")
    assert inside(two, "Shelf 2") == "A 2 C 2"
    QApplication.clipboard().setText("a shopping list")
    two.select("A")
    two.press("Ctrl+V")
    assert "no nodes" in two.window.tab.passing.text.text()


def test_long_names_are_whole_and_the_graph_leaves_the_viewport_room(artist):
    name = "Flowers on the upper side shoots"
    artist.open(BOXES.add("Box", name).connect(name, "Shelf"))
    view, workspace = artist.tree.tree, artist.window.workspace
    index = view.indexFromItem(artist.tree.item(name))
    artist.qtbot.waitUntil(lambda: view.visualRect(index).width() >= view.sizeHintForIndex(index).width())
    artist.press("Ctrl+G")
    QApplication.processEvents()
    assert artist.window.tab.viewport.view.height() >= 360 and workspace.graph.height() >= 210
    workspace.graph.close()
    artist.qtbot.waitUntil(workspace.rolls.isVisible)

"""An image dropped on a node, sent as the system would send it."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

import plants
from editor.inspector.entry import Entry
from editor.network.canvas import Canvas
from editor.project.open_project import OpenProject
from editor.window.ground_dialog import HeightmapSize
from scripts.leaf_photos import draw_leaf
from tests.editing.saplings import LEAFY

PROJECT = plants.Project().add("Part", "Leaves").add("Material", paint="ramp").connect("Leaves", "Material")
PROJECT = PROJECT.add("Palette").connect("Material", "Palette")
# Older Qt takes only whole pixels for a drag's entry, and the newest deprecates them.
pytestmark = pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")


def drop(artist, widget, point, *paths):
    data, window = QMimeData(), artist.window
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    place = widget.mapTo(window, point)
    for kind, at in ((QDragEnterEvent, place), (QDropEvent, QPointF(place))):
        how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(window.windowHandle(), kind(at, *how))
    artist.qtbot.wait(10)


def in_tree(window, name):
    panel = window.workspace.nodes.panel(window.tab)
    return panel.tree.viewport(), panel.tree.visualItemRect(panel.item(name)).center()


def in_graph(window, name):
    window.workspace.graph.toggleViewAction().trigger()
    QApplication.processEvents()
    canvas = window.workspace.graph.panel(window.tab).findChild(Canvas)
    (item,) = (
        item
        for item in canvas.scene().items()
        if getattr(item, "appearance", None) and item.appearance.name == name
    )
    canvas.centerOn(item)
    return canvas.viewport(), canvas.mapFromScene(item.sceneBoundingRect().center())


def in_inspector(window, name):
    window.tab.project.select(name)
    QApplication.processEvents()
    entry = next(
        e
        for e in window.workspace.properties.panel(window.tab).findChildren(Entry)
        if not e.visibleRegion().isEmpty()
    )
    return entry, entry.rect().center()


@pytest.mark.parametrize(
    ("place", "name"),
    [
        (in_tree, "Leaves"),
        (in_graph, "Leaves"),
        (in_inspector, "Leaves"),
        (in_tree, "Material"),
        (in_graph, "Palette"),
    ],
)
def test_a_node_takes_an_image_and_its_maps_in_one_undo_step(artist, tmp_path, place, name):
    leaf, paths = draw_leaf("oak", 64), [tmp_path / "oak_opacity.png", tmp_path / "oak_color.png"]
    leaf.getchannel("A").save(paths[0])
    leaf.convert("RGB").save(paths[1])
    PROJECT.save(tmp_path / "a.plant")
    project = artist.window.open(tmp_path / "a.plant").project
    QApplication.processEvents()
    before = project.document
    drop(artist, *place(artist.window, name), *paths)
    node = project.document.node(name)
    assert (node.value("image"), node.overruled_by("image")) == (str(paths[1]), None)
    project.undo()
    assert project.document.nodes == before.nodes


def test_a_leaf_picture_finds_the_leaves_from_their_foliage_or_the_viewport(artist, tmp_path):
    draw_leaf("oak", 64).save(path := tmp_path / "oak.png")
    project = artist.window.add(OpenProject(LEAFY._document)).project
    QApplication.processEvents()

    def wearing():
        return [node.name for node in project.document.nodes if node.values.get("image")]

    drop(artist, *in_tree(artist.window, "Foliage"), path)
    assert wearing() == ["Leaves"] and project.selected == "Leaves"
    project.undo()
    for answer, expected in (("Use It as the Leaves", ["Leaves"]), ("Use It as a Heightmap", [])):
        artist.will_answer(answer)
        artist.window.take_files([path])
        assert wearing() == expected
        project.undo()
    assert artist.dialog(HeightmapSize)

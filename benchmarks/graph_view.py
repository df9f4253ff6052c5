"""How quickly the graph view answers with 500 nodes, and the attribute table with millions of rows.

Each figure is the interface thread's processor time for one action and the painting that follows it, in a
view of 1200 × 700, on Qt's offscreen platform unless QT_QPA_PLATFORM names another.
"""

import os
import time
from collections.abc import Callable
from itertools import cycle
from statistics import median

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import plants
from editor.network import AttributeTable, GraphView
from editor.project.open_project import OpenProject
from editor.widgets import theme
from plants.graph import edits
from plants.graph.document import Document, NodeData

_LEFT = Qt.MouseButton.LeftButton


def _network() -> Document:
    """55 chains of 9 nodes, merged by four Merge nodes into a fifth."""
    nodes: list[NodeData] = []
    ends = []
    for chain in range(55):
        nodes.append(NodeData(f"Box {chain}", "Box", len(nodes)))
        for step in range(8):
            inputs = {"geometry": (nodes[-1].name,)}
            nodes.append(NodeData(f"Transform {chain} {step}", "Transform", len(nodes), inputs=inputs))
        ends.append(nodes[-1].name)
    groups = {f"Merge {number}": tuple(ends[number::4]) for number in range(4)}
    for name, sources in (groups | {"All": tuple(groups)}).items():
        nodes.append(NodeData(name, "Merge", len(nodes), inputs={"inputs": sources}))
    return Document(tuple(nodes), output="All")


def _settle(project: OpenProject) -> None:
    while project.busy:
        QApplication.processEvents()
        time.sleep(0.005)
    QApplication.processEvents()


def _time(what: str, project: OpenProject, act: Callable[[], object], times: int = 9) -> None:
    seconds = []
    for _ in range(times):
        _settle(project)
        began = time.thread_time()
        act()
        for _ in range(2):  # the scene reports its changes, and then the view paints them
            QApplication.processEvents()
        seconds.append(time.thread_time() - began)
    print(f"{what:<44}{median(seconds) * 1000:6.0f} ms", flush=True)


def _show(widget: QWidget) -> None:
    widget.resize(1200, 700)
    widget.show()


def _graph() -> None:
    project = OpenProject(_network())
    view = GraphView(project)
    canvas, viewport = view.canvas, view.canvas.viewport()
    signs = cycle((1, -1))
    _time("Open 500 nodes", project, lambda: _show(view), 1)

    def drag(what: str, start: QPoint) -> None:
        QTest.mousePress(viewport, _LEFT, pos=start)
        _time(what, project, lambda: QTest.mouseMove(viewport, start + QPoint(40, 40) * next(signs)))
        _time("  and let go", project, lambda: QTest.mouseRelease(viewport, _LEFT, pos=start), 1)

    def name_of(node: str) -> QPoint:
        return canvas.mapFromScene(canvas.graph_scene.nodes[node].card.adjusted(0, 0, -40, -20).center())

    for zoom in (canvas.zoom, 0.32, 1.0):
        canvas.zoom_by(zoom / canvas.zoom)
        canvas.centerOn(canvas.graph_scene.nodes["Transform 24 5"])
        _time(f"Pan at {zoom:.0%}", project, lambda: canvas.pan(QPoint(20, 20) * next(signs)))
        _time(f"Zoom at {zoom:.0%}", project, lambda: canvas.zoom_by(1.05 ** next(signs)), 8)
    drag("Drag a node", name_of("Transform 24 5"))
    canvas.graph_scene.select(canvas.graph_scene.nodes)
    drag("Drag all nodes", name_of("Transform 24 5"))

    def resize() -> None:
        project.edit(lambda d: edits.set_value(d, "Box 0", "size", (3 + next(signs), 1, 1)), "Set")

    _time("Change a setting", project, resize)
    for what in ("bypass", "copy", "paste", "remove", "tidy"):
        canvas.graph_scene.select(list(canvas.graph_scene.nodes)[-500:])
        _time(f"{what.capitalize()} 500 nodes", project, canvas.commands.named[what].trigger, 1)
    project.close()


def _table() -> None:
    project = OpenProject(plants.Project().add("Grid", columns=1400, rows=1400)._document)
    panel = AttributeTable(project)
    _settle(project)
    points = len(project.outcome.geometry)
    _time(f"Open the table of {points:,} points", project, lambda: _show(panel), 1)
    bar = panel.table.verticalScrollBar()
    for index, title in enumerate(("points", "faces", "corners")):
        panel.tabs.setCurrentIndex(index)
        _time(f"Scroll through its {title}", project, lambda: bar.setValue(bar.value() + 100_000))
    project.close()


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    theme.apply_theme(QApplication([]))
    _graph()
    _table()


if __name__ == "__main__":
    main()

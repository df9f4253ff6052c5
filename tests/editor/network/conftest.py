"""A real graph view, and a hand to work it with mouse and keys."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

import plants
from editor.network import GraphView
from editor.project.open_project import OpenProject
from editor.widgets import theme

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Hand:
    def __init__(self, qtbot, project):
        self.qtbot, self.project = qtbot, project
        self.view = GraphView(project)
        self.canvas = self.view.canvas
        self.graph_scene = self.canvas.graph_scene
        qtbot.addWidget(self.view)
        self.view.resize(1200, 700)
        self.view.show()
        self.focus()
        self.settle()

    def focus(self):
        self.view.activateWindow()
        self.qtbot.waitUntil(self.view.isActiveWindow)
        self.canvas.setFocus()

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.project.busy, timeout=60_000)

    @property
    def document(self):
        return self.project.document

    @property
    def notice(self):
        return self.canvas.notice.text() if self.canvas.notice.isVisible() else ""

    def inputs(self, name):
        return {slot: list(sources) for slot, sources in self.document.node(name).inputs.items()}

    def positions(self):
        return {name: (item.x(), item.y()) for name, item in self.graph_scene.nodes.items()}

    def on(self, name, x=60, y=14):
        """A pixel on a node, by default on its name."""
        return self.canvas.mapFromScene(self.graph_scene.nodes[name].pos() + QPointF(x, y))

    def outlet(self, name):
        return self.canvas.mapFromScene(self.graph_scene.nodes[name].outlet)

    def inlet(self, name, slot=None, index=0):
        item = self.graph_scene.nodes[name]
        return self.canvas.mapFromScene(item.inlet(slot or item.appearance.sockets[0].entry.name, index))

    def wire(self, source, target):
        (item,) = [item for wire, item in self.graph_scene.wires.items() if wire[:2] == (source, target)]
        return self.canvas.mapFromScene(item.path().pointAtPercent(0.5))

    def _mouse(self, kind, pixel, button, held, keys):
        viewport = self.canvas.viewport()
        event = QMouseEvent(kind, QPointF(pixel), QPointF(viewport.mapToGlobal(pixel)), button, held, keys)
        QApplication.sendEvent(viewport, event)

    def move(self, pixel, held=Qt.MouseButton.NoButton):
        self._mouse(QEvent.Type.MouseMove, pixel, Qt.MouseButton.NoButton, held, PLAIN)

    def hold(self, *pixels, button=LEFT, keys=PLAIN):
        self._mouse(QEvent.Type.MouseButtonPress, pixels[0], button, button, keys)
        for pixel in pixels[1:]:
            self.move(pixel, button)

    def let_go(self, pixel, button=LEFT):
        self._mouse(QEvent.Type.MouseButtonRelease, pixel, button, Qt.MouseButton.NoButton, PLAIN)

    def drag(self, start, end, button=LEFT, keys=PLAIN):
        self.hold(start, (start + end) / 2, end, button=button, keys=keys)
        self.let_go(end, button)

    def click(self, pixel, button=LEFT, keys=PLAIN):
        self.drag(pixel, pixel, button, keys)

    def double_click(self, pixel):
        self.click(pixel)
        self._mouse(QEvent.Type.MouseButtonDblClick, pixel, LEFT, LEFT, PLAIN)
        self.let_go(pixel)

    def select(self, *names):
        self.click(QPoint(3, 3))
        for name in names:
            self.click(self.on(name), keys=Qt.KeyboardModifier.ShiftModifier)

    def press(self, keys):
        self.qtbot.keySequence(self.canvas, keys)

    def will_search(self, text):
        """Type into the search that the next step opens, or close it. Returns what it offered at first."""
        offered = []

        def answer():
            search = QApplication.activePopupWidget()
            offered.extend(search.list.item(row).text() for row in range(search.list.count()))
            self.qtbot.keyClicks(search.search, text)
            self.qtbot.keyClick(search.search, Qt.Key.Key_Return if text else Qt.Key.Key_Escape)

        QTimer.singleShot(0, self.view, answer)
        return offered

    def undo_all(self):
        """Returns how many steps there were."""
        steps = 0
        while self.project.undo_label is not None:
            self.project.undo()
            steps += 1
        return steps


@pytest.fixture
def opened(qapp):
    """Opens a `plants.Project` or a document."""
    if not qapp.styleSheet():
        theme.apply_theme(qapp)
    projects = []

    def open_project(source):
        # With no parent, Python's collector could destroy it on a worker thread, and deadlock with Qt.
        projects.append(OpenProject(getattr(source, "_document", source), parent=qapp))
        return projects[-1]

    yield open_project
    for project in projects:
        project.close()
        project.deleteLater()


@pytest.fixture
def graph(qtbot, opened):
    return lambda source: Hand(qtbot, opened(source))


@pytest.fixture
def hand(graph):
    """Box > Transform > Merge, which is the output; Grid > Merge; and Circle, Sweep and Flip, unwired."""
    project = plants.Project().add("Box").add("Transform").connect("Box", "Transform")
    project = project.add("Merge").connect("Transform", "Merge").add("Grid").connect("Grid", "Merge")
    return graph(project.add("Circle").add("Sweep").add("Flip"))

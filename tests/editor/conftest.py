"""The editor's real window, and an artist to work it with mouse and keys."""

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox
from threadpoolctl import threadpool_limits

from editor.system.handler_guard import guard_handlers
from editor.widgets import theme

guard_handlers()
LEFT = Qt.MouseButton.LeftButton


class Artist:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch = qtbot, monkeypatch
        self.windows = []
        self.asked = []
        self.launch()

    def launch(self):
        from editor.window.main_window import Window

        self.window = Window()
        self.windows.append(self.window)
        self.window.resize(1366, 730)
        self.window.show()
        self.focus()
        return self.window

    def focus(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    @property
    def project(self):
        return self.window.tab.project

    @property
    def tree(self):
        return self.window.workspace.nodes.panel(self.window.tab)

    @property
    def inspector(self):
        return self.window.workspace.properties.panel(self.window.tab)

    def value(self, path):
        node, setting = self.project.document.locate(path)
        return node.value(setting)

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.project.busy, timeout=60_000)

    def open(self, source):
        """A template's name, a file, or a `plants.Project`."""
        from editor.project.open_project import OpenProject

        if hasattr(source, "_document"):
            self.window.add(OpenProject(source._document))
        else:
            self.window.open(source)
        self.settle()
        return self.project

    def click(self, widget, position=None):
        QApplication.processEvents()  # lays out what the last step added
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=position or widget.rect().center())

    def press(self, keys):
        self.focus()
        self.qtbot.keySequence(QApplication.focusWidget() or self.window, keys)

    def type(self, entry, text, enter=True):
        entry.setFocus()
        entry.selectAll()
        self.qtbot.keyClick(entry, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(entry, text) if text.isascii() else entry.insert(text)
        if enter:
            self.qtbot.keyClick(entry, Qt.Key.Key_Return)

    def drag(self, widget, *shares):
        """Along a slider, through these shares of its width."""
        points = [QPoint(round(share * widget.width()), widget.height() // 2) for share in shares]
        self.qtbot.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            self.qtbot.mouseMove(widget, point)
        self.qtbot.mouseRelease(widget, LEFT, pos=points[-1])

    def select(self, name, column=0):
        view = self.tree.tree
        QApplication.processEvents()
        self.click(
            view.viewport(), view.visualRect(view.indexFromItem(self.tree.item(name), column)).center()
        )
        assert self.project.selected == name

    def row(self, path):
        name, setting = path.rsplit(".", 1)
        if self.project.selected != name:
            self.select(name)
        if setting not in self.inspector.rows or self.inspector.rows[setting].isHidden():
            self.inspector.search.setText(setting)
        QApplication.processEvents()
        return self.inspector.rows[setting]

    def soon(self, act):
        """Act on the dialog or pop-up that the next step opens and waits for."""

        def look():
            top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
            act(top) if top is not None else QTimer.singleShot(5, look)

        QTimer.singleShot(0, look)

    def will_answer(self, title):
        def answer(box):
            self.asked.append(box.text())
            next(button for button in box.buttons() if button.text().replace("&", "") == title).click()

        self.soon(answer)

    def will_choose(self, path):
        """In the platform's file dialog."""
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))
        self.monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), ""))
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([str(path)], ""))

    def dialog(self, kind=QDialog):
        (shown,) = [dialog for dialog in self.window.findChildren(kind) if dialog.isVisible()]
        return shown

    def read_message(self):
        box = self.dialog(QMessageBox)
        assert box.textFormat() == Qt.TextFormat.PlainText
        text = box.text()
        box.accept()
        return text


@pytest.fixture
def artist(qtbot, qapp, monkeypatch):
    if not qapp.styleSheet():
        theme.apply_theme(qapp)
        threadpool_limits(1, "blas")
    monkeypatch.setattr("editor.viewport.frames._SAMPLES", 1)  # refining is tested with the viewport
    artist = Artist(qtbot, monkeypatch)
    yield artist
    monkeypatch.setattr("editor.window.files.may_close", lambda *_: True)
    for window in artist.windows:
        for dialog in window.findChildren(QDialog):
            dialog.close()
        window.close()
        window.deleteLater()

"""Typing a node's new name in place."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from plants.base import limits

from .editing import Editing
from .metrics import HEADER, WIDTH


class NameEntry(QLineEdit):
    def __init__(self, editing: Editing) -> None:
        super().__init__(editing.view)
        self._editing = editing
        self._old = ""  # the node that is being renamed, if any
        self.setMaxLength(limits.NAME_CHARACTERS)
        self.setAccessibleName("Node name")
        self.hide()
        self.editingFinished.connect(self.finish)

    def begin(self, name: str) -> None:
        view, card = self._editing.view, self._editing.graph_scene.nodes[name].card
        view.ensureVisible(card, 10, 10)
        box = view.mapFromScene(QRectF(card.x(), card.y(), WIDTH, HEADER)).boundingRect()
        centre = box.center()
        box.setSize(box.size().expandedTo(self.sizeHint()))
        box.moveCenter(centre)
        self._old = name
        self.setGeometry(box)
        self.setText(name)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        old = self._old
        self.abandon()
        if old and self.text() != old:
            self._editing.rename(old, self.text())

    def abandon(self) -> None:
        self._old = ""
        if self.hasFocus():
            self._editing.view.setFocus()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.abandon()
        else:
            super().keyPressEvent(event)
        event.accept()  # no key may fall through to the graph's commands

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()

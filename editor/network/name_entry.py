"""Typing a node's or a group's new name in place."""

from collections.abc import Callable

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
        self._old = ""  # the name that is being changed, if any
        self._rename: Callable[[str, str], bool] = editing.rename
        self.setMaxLength(limits.NAME_CHARACTERS)
        self.setAccessibleName("Node name")
        self.hide()
        self.editingFinished.connect(self.finish)

    def begin(self, name: str) -> None:
        self._begin(name, self._editing.graph_scene.nodes[name].card, self._editing.rename)

    def begin_group(self, name: str) -> None:
        self._begin(name, self._editing.graph_scene.groups[name].title, self._editing.rename_group)

    def begin_selected(self) -> None:
        """The group, if just that is selected or it has the node folded away. Otherwise the node."""
        scene = self._editing.graph_scene
        group = scene.groups.get(scene.project.document.node(scene.project.selected).group)
        if group is not None and (
            group.folded or (group.members == scene.selected and len(group.members) > 1)
        ):
            self.begin_group(group.name)
        else:
            self.begin(scene.project.selected)

    def _begin(self, name: str, card: QRectF, rename: Callable[[str, str], bool]) -> None:
        view, self._rename = self._editing.view, rename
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
            self._rename(old, self.text())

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

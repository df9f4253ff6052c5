"""Choosing a kind of node by typing part of its name."""

from collections.abc import Callable
from inspect import getdoc

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from plants.graph.kinds import KINDS, Node

from ..widgets import popups, theme
from .node_icons import node_icon

Offered = Callable[[type[Node]], bool]  # which kinds to list
_FIRST = ("Plants", "Grounds", "General")


def summary(declaration: type[Node]) -> str:
    """The first paragraph of a kind's help."""
    return " ".join((getdoc(declaration) or "").split("\n\n")[0].replace("`", "").split())


def _rank(declaration: type[Node], words: list[str]) -> int | None:
    """Lower is a better match, and None is no match."""
    name = declaration.kind.casefold()
    if name.startswith(" ".join(words)):
        return 0
    texts = (name, f"{name} {declaration.category} {summary(declaration)}".casefold())
    return next((rank for rank, text in enumerate(texts, 1) if all(word in text for word in words)), None)


class NodeSearch(QDialog):
    def __init__(self, parent: QWidget, offered: Offered | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("popup", True)
        self.kind: str | None = None
        self._kinds = list(filter(offered, KINDS.values()))
        self.search = QLineEdit(placeholderText="Search for a node")
        self.list = QListWidget()
        self.list.setIconSize(QSize(16, 16))
        self.list.setSpacing(1)
        self.list.setMouseTracking(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._help = theme.label(tone="muted", wrap=True)
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._help.setFixedHeight(4 * self.fontMetrics().lineSpacing())
        layout = QVBoxLayout(self)
        for widget in (self.search, self.list, self._help):
            layout.addWidget(widget)
        self.resize(320, 460)
        self.search.textChanged.connect(self._fill)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.currentItemChanged.connect(self._explain)
        self.list.itemClicked.connect(self._choose)
        self._fill()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.list.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.list.currentItem())
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        words = self.search.text().casefold().split()
        found = [(rank, kind) for kind in self._kinds if (rank := _rank(kind, words)) is not None]
        found.sort(
            key=lambda f: (f[0], (*_FIRST, f[1].category).index(f[1].category), f[1].category, f[1].kind)
        )
        self.list.clear()
        category = None
        for _, kind in found:
            if not words and kind.category != category:
                category = kind.category
                QListWidgetItem(category, self.list).setFlags(Qt.ItemFlag.NoItemFlags)
            QListWidgetItem(node_icon(kind), kind.kind, self.list)
        self.list.setCurrentRow(0 if words else 1)
        self._explain(self.list.currentItem())

    def _explain(self, item: QListWidgetItem | None) -> None:
        kind = KINDS.get(item.text()) if item else None
        self._help.setText(summary(kind) if kind else "" if self.list.count() else "No node matches that.")

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item is not None and item.flags() & Qt.ItemFlag.ItemIsEnabled:
            self.kind = item.text()
            self.accept()


def ask_kind(parent: QWidget, position: QPoint, offered: Offered | None = None) -> str | None:
    """Let the user choose, in a list that opens at this place on the screen."""
    search = NodeSearch(parent, offered)
    popups.place(search, position)
    search.exec()
    search.deleteLater()
    return search.kind

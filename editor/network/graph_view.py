"""The graph view: the canvas under its strip of tools."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolBar, QVBoxLayout, QWidget

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.commands import add_actions
from .canvas import Canvas

_HINT = "Tab: add a node     Y-drag: cut wires"


class GraphView(QWidget):
    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.canvas = Canvas(project)
        tools = QToolBar(iconSize=QSize(16, 16))
        add_actions(
            tools,
            self.canvas.commands.listed(
                "add duplicate remove - preview hide bypass output - group fold - tidy home"
            ),
        )
        hint = theme.label(_HINT, "muted")
        hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        hint.setContentsMargins(0, 0, 6, 0)
        hint.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._hint = tools.addWidget(hint)
        self._room_for_hint = tools.sizeHint().width()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(tools)
        layout.addWidget(self.canvas)
        self.setFocusProxy(self.canvas)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hint.setVisible(self.width() >= self._room_for_hint)

    def sizeHint(self) -> QSize:
        return QSize(720, 300)

"""The rows of the node tree, and the widget that lets them be dragged."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QDropEvent, QIcon, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from plants.editing.row_edits import is_hidden
from plants.editing.tree_edits import Place
from plants.graph.document import NodeData

from ..widgets import theme
from ..widgets.cell_editing import TypingDelegate
from .node_icons import BYPASS_ICON, node_icon

NAME, STATUS, EYE = range(3)
Mark = tuple[str, str, str]  # an icon, its colour and its meaning
_BYPASSED: Mark = (
    BYPASS_ICON,
    theme.WARNING,
    "Bypassed, as if it were not there. Ctrl+B switches it on again.",
)
_HIDE = "Hide it, here and in exports. All else stays where it is."
_ROUND_NAME = 34  # pixels for a row's icon and margins


class NodeRow(QTreeWidgetItem):
    def __init__(self, place: Place, role: str) -> None:
        """`role` is shown after its name: the input that it feeds, unless that is its parent's first."""
        super().__init__([place.name])
        self.place, self.role = place, role
        self._state: object = None
        self.setFlags(self.flags() | Qt.ItemFlag.ItemIsEditable)

    def show_state(self, node: NodeData, loose: bool, has_eye: bool, mark: Mark | None) -> None:
        hidden = is_hidden(node)
        if self._state == (state := (loose, node.bypassed, hidden, has_eye, mark)):
            return
        self._state = state
        dim, place = loose or node.bypassed or hidden, self.place
        mark = mark or (_BYPASSED if node.bypassed else None)
        feeds = f"Feeds the {place.slot} of {place.parent}." if place.parent else ""
        about = f"{node.name} ({node.kind})\n{'Not connected to the output.' if loose else feeds}"
        self.setToolTip(NAME, theme.tip(about.strip()))
        self.setIcon(NAME, node_icon(node.declaration, theme.FAINT if dim else theme.MUTED))
        self.setForeground(NAME, QColor(theme.FAINT if dim else theme.TEXT))
        self.setIcon(STATUS, theme.icon(*mark[:2]) if mark else QIcon())
        self.setToolTip(STATUS, theme.tip(mark[2] if mark else ""))
        eye = ("eye-off-outline", theme.WARNING) if hidden else ("eye-outline", theme.FAINT)
        self.setIcon(EYE, theme.icon(*eye) if has_eye else QIcon())
        self.setToolTip(
            EYE, "" if not has_eye else "Hidden, here and in exports. Click to show it." if hidden else _HIDE
        )


class NodeRows(QTreeWidget):
    dropped = Signal(
        object, object, int
    )  # the dragged place; the place it fell on, or None; -1 above, 0 on, 1 below

    def __init__(self) -> None:
        super().__init__(columnCount=3)
        self.ensurePolished()  # before any row is measured
        self.setItemDelegate(TypingDelegate(self))
        self.setHeaderHidden(True)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setIndentation(10)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(20)
        self.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.setColumnWidth(STATUS, 20)
        self.setColumnWidth(EYE, 24)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setExpandsOnDoubleClick(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def width_for(self, rows: Iterable[NodeRow]) -> int:
        """The width at which none of these names is cut short, even with a scroll bar."""

        def indent(item: QTreeWidgetItem | None) -> int:
            return 0 if item is None else self.indentation() + indent(item.parent())

        names = (indent(row) + self.fontMetrics().horizontalAdvance(row.place.name) for row in rows)
        beside = (
            self.columnWidth(STATUS) + self.columnWidth(EYE) + self.verticalScrollBar().sizeHint().width()
        )
        return max(names, default=0) + _ROUND_NAME + beside + 2 * self.frameWidth()

    def selectionCommand(
        self, index: QModelIndex | QPersistentModelIndex, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        # The eye of one of several selected rows is for them all.
        if (
            index.column() == EYE
            and isinstance(event, QMouseEvent)
            and self.selectionModel().isSelected(index)
        ):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def drawRow(
        self, painter: QPainter, options: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().drawRow(painter, options, index)
        if isinstance(item := self.itemFromIndex(index), NodeRow) and item.role:
            metrics = self.fontMetrics()
            room = self.visualRect(index).adjusted(metrics.horizontalAdvance(item.text(NAME)) + 32, 0, 0, 0)
            if room.width() >= metrics.horizontalAdvance(item.role):
                painter.setPen(QColor(theme.FAINT))
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, item.role)

    def dropEvent(self, event: QDropEvent) -> None:
        # The document moves the node, and the tree follows that; so Qt must not move the row itself.
        source, target = self.currentItem(), self.itemAt(event.position().toPoint())
        where = self.DropIndicatorPosition
        side = {where.AboveItem: -1, where.BelowItem: 1}.get(self.dropIndicatorPosition(), 0)
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(self.State.NoState)
        self.viewport().update()
        if isinstance(source, NodeRow) and source is not target:
            places = (source.place, target.place if isinstance(target, NodeRow) else None)
            QTimer.singleShot(0, self, lambda: self.dropped.emit(*places, side))

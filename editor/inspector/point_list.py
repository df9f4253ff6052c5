"""Editing a list of points, by dragging them in a plot or by typing them in a table."""

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTabBar, QTableView, QVBoxLayout, QWidget

from plants.geometry.tables import Array
from plants.graph.parsing import typed_number
from plants.graph.values import Value, to_text

from ..widgets import theme
from ..widgets.cell_editing import TypingDelegate
from .fields import Field

Points = tuple[tuple[float, ...], ...]
_Index = QModelIndex | QPersistentModelIndex
_VIEWS = {"Front": (0, 2), "Side": (1, 2), "Top": (0, 1)}
_REACH = 10  # pixels
_MOST_DRAWN = 2000


class PointPlot(QWidget):
    """The points seen along one axis. Drag one to move it; double-click to add one."""

    moved = Signal(int, object)  # a point's number, and where it is now
    added = Signal(int, object)
    picked = Signal(int)
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.current = -1
        self._points: Array = np.zeros((0, 3))
        self._axes = list(_VIEWS["Front"])
        self._centre: Array = np.zeros(2)
        self._span: Array = np.ones(2)
        self._dragging = False
        self.setFixedHeight(190)
        self.setToolTip("Drag a point to move it. Double-click to add one.")

    def show_points(self, points: Points, axes: tuple[int, int]) -> None:
        self._points, self._axes = np.array(points, float).reshape(-1, 3), list(axes)
        if not self._dragging:  # the frame must hold still under the pointer
            self._frame()

    def _frame(self) -> None:
        flat = self._points[:, self._axes]
        low, high = flat.min(axis=0, initial=0), flat.max(axis=0, initial=0)
        self._centre, self._span = (low + high) / 2, np.maximum(high - low, (high - low).max() / 100 or 1)
        self.update()

    @property
    def _scale(self) -> Array:
        """Pixels a metre, across and down."""
        scale = float(np.min(np.array([self.width(), self.height()]) * 0.76 / self._span))
        return np.array([scale, -scale])

    def pixels(self, points: Array) -> Array:
        """(n, 2) places in the widget for (n, 3) points."""
        offsets: Array = (points[:, self._axes] - self._centre) * self._scale
        return np.asarray(offsets + np.array([self.width(), self.height()]) / 2)

    def _point_at(self, position: QPointF, like: Array) -> tuple[float, ...]:
        offset = np.array([position.x() - self.width() / 2, position.y() - self.height() / 2])
        point = like.copy()
        point[self._axes] = np.round(
            offset / self._scale + self._centre, int(np.ceil(np.log10(self._scale[0])))
        )
        return tuple(point.tolist())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        away = np.hypot(*(self.pixels(self._points) - (event.position().x(), event.position().y())).T)
        self._dragging = event.button() == Qt.MouseButton.LeftButton and away.min(initial=np.inf) < _REACH
        if self._dragging:
            self.picked.emit(int(away.argmin()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and 0 <= self.current < len(self._points):
            self.moved.emit(self.current, self._point_at(event.position(), self._points[self.current]))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        self._frame()
        self.released.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The new point goes where it makes the line least longer.
        pixels = self.pixels(self._points)
        away = np.hypot(*(pixels - (event.position().x(), event.position().y())).T)
        between = away[:-1] + away[1:] - np.hypot(*np.diff(pixels, axis=0).T)
        index = (
            len(away) - int(np.concatenate([away[:1], between, away[-1:]])[::-1].argmin()) if len(away) else 0
        )
        like = self._points[max(index - 1, 0)] if len(away) else np.zeros(3)
        self.added.emit(index, self._point_at(event.position(), like))

    def paintEvent(self, event: QPaintEvent) -> None:
        points = [QPointF(x, y) for x, y in self.pixels(self._points[:_MOST_DRAWN]).tolist()]
        x, y = self.pixels(np.zeros((1, 3)))[0].tolist()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.FIELD))
            painter.drawRoundedRect(self.rect(), 4, 4)
            painter.setPen(QColor(theme.LINE))
            painter.drawLine(QPointF(0, y), QPointF(self.width(), y))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            painter.setPen(QColor(theme.FAINT))
            painter.drawText(QPointF(self.width() - 14, y - 4), "XYZ"[self._axes[0]])
            painter.drawText(QPointF(x + 5, 14), "XYZ"[self._axes[1]])
            painter.setPen(QPen(QColor(theme.MUTED), 1.5))
            painter.drawPolyline(points)
            painter.setPen(Qt.PenStyle.NoPen)
            for number, point in enumerate(points):
                painter.setBrush(QColor("white" if number == self.current else theme.ACCENT))
                painter.drawEllipse(point, 4.5, 4.5)


class _PointsModel(QAbstractTableModel):
    typed = Signal(int, object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.points: Points = ()

    def show_points(self, points: Points) -> None:
        if len(points) == len(self.points):
            self.points = points
            self.dataChanged.emit(self.index(0, 0), self.index(len(points) - 1, 2))
        else:
            self.beginResetModel()
            self.points = points
            self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.points)

    def columnCount(self, parent: _Index | None = None) -> int:
        return 3

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return "XYZ"[section] if orientation == Qt.Orientation.Horizontal else str(section + 1)

    def data(self, index: _Index, role: int = 0) -> str | None:
        wanted = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole)
        return to_text(float(self.points[index.row()][index.column()])) if wanted else None

    def setData(self, index: _Index, value: str, role: int = 0) -> bool:
        if value != self.data(index):
            point: list[float | None] = list(self.points[index.row()])
            point[index.column()] = typed_number(value)
            self.typed.emit(index.row(), tuple(point))
        return True


class PointsField(Field):
    def __init__(self) -> None:
        body = QWidget()
        super().__init__(body)
        self.plot, self.table, self.views, self._rows = (
            PointPlot(),
            QTableView(),
            QTabBar(),
            _PointsModel(self),
        )
        self.add = theme.tool_button("plus", "Add a point after this one")
        self.remove = theme.tool_button("minus", "Remove this point")
        self.copy = theme.tool_button("content-copy", "Copy all the points as text")
        self.paste = theme.tool_button(
            "content-paste", "Paste points in place of these: X, Y and Z on each line"
        )
        for name in _VIEWS:
            self.views.addTab(name)
        self.table.setModel(self._rows)
        self.table.setItemDelegate(TypingDelegate(self))
        self.table.setFixedHeight(150)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        tools = QHBoxLayout()
        tools.addWidget(self.views)
        tools.addStretch()
        for button in (self.copy, self.paste, self.add, self.remove):
            tools.addWidget(button)
        layout = QVBoxLayout(body)
        layout.setContentsMargins(0, 0, 0, 4)
        layout.setSpacing(3)
        layout.addLayout(tools)
        layout.addWidget(self.plot)
        layout.addWidget(self.table)
        self.views.currentChanged.connect(self._draw)
        self.add.clicked.connect(self._add_next)
        self.remove.clicked.connect(self._remove)
        self.copy.clicked.connect(self._copy)
        self.paste.clicked.connect(self._paste)
        self.plot.moved.connect(lambda index, point: self.dragged.emit(self._spliced(index, 1, point)))
        self.plot.added.connect(self._insert)
        self.plot.picked.connect(self._pick)
        self.plot.released.connect(self.released)
        self._rows.typed.connect(lambda index, point: self.edited.emit(self._spliced(index, 1, point)))
        self.table.selectionModel().currentRowChanged.connect(self._draw)

    def show_value(self, value: Value) -> None:
        if not self._rows.points and len(value) > 1:
            extent = np.ptp(np.array(value), axis=0)
            self.views.setCurrentIndex(
                int(np.argmax([extent[list(axes)].prod() for axes in _VIEWS.values()]))
            )
        elif not value:
            self.views.setCurrentIndex(list(_VIEWS).index("Top"))  # an empty list is an area or a path
        self._rows.show_points(value)
        self._draw()

    def _draw(self) -> None:
        self.plot.current = self.table.currentIndex().row()
        self.plot.show_points(self._rows.points, _VIEWS[self.views.tabText(self.views.currentIndex())])
        self.plot.update()
        for widget in (self.plot, self.table, self.views, self.copy, self.remove):
            widget.setVisible(bool(self._rows.points))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(", ".join(map(repr, p)) for p in self._rows.points))

    def _paste(self) -> None:
        """Rows of a spreadsheet, or of a list in Python."""
        lines = (
            line.partition("#")[0].strip(" \t,") for line in QGuiApplication.clipboard().text().splitlines()
        )
        if text := "\n".join(filter(None, lines)):
            self.edited.emit(text)

    def _pick(self, index: int) -> None:
        self.table.setCurrentIndex(self._rows.index(index, 0))

    def _spliced(self, index: int, count: int, *points: tuple[float, ...]) -> Points:
        return (*self._rows.points[:index], *points, *self._rows.points[index + count :])

    def _insert(self, index: int, point: tuple[float, ...]) -> None:
        self.edited.emit(self._spliced(index, 0, point))
        self._pick(index)

    def _selected_rows(self) -> int:
        return self.plot.current if self.plot.current >= 0 else len(self._rows.points) - 1

    def _add_next(self) -> None:
        points, index = np.array(self._rows.points), self._selected_rows()
        if len(points) < 2:
            point = points[0] + (1, 0, 0) if len(points) else np.zeros(3)
        else:
            point = (
                points[index : index + 2].mean(axis=0)
                if index + 1 < len(points)
                else 2 * points[-1] - points[-2]
            )
        self._insert(index + 1, tuple(point.round(6).tolist()))

    def _remove(self) -> None:
        index = self._selected_rows()
        self.edited.emit(self._spliced(index, 1))
        self._pick(min(index, len(self._rows.points) - 1))

"""A group in the scene: a frame behind its nodes, or once folded, a box in their place."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from ..widgets import theme
from . import painting
from .metrics import GROUP_PADDING, GROUP_TITLE, WIDTH

_FOLDED_HEIGHT = 62
_ARROW = 32  # the width of the corner that folds it
_FILL, _BAND, _EDGE = "#222a33", "#33465a", "#4c6580"


class GroupItem(QGraphicsRectItem):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.members: frozenset[str] = frozenset()
        self.folded = self.selected = False
        self.problem_colour = ""  # of the worst that a node of it has

    def surround(self, nodes: QRectF) -> None:
        frame = nodes.adjusted(-GROUP_PADDING, -GROUP_PADDING - GROUP_TITLE, GROUP_PADDING, GROUP_PADDING)
        if self.folded:
            frame = QRectF(frame.x(), frame.y(), WIDTH + 2 * GROUP_PADDING, _FOLDED_HEIGHT)
        self.setRect(frame)
        self.setZValue(0 if self.folded else -2)
        self.update()

    @property
    def handle(self) -> QRectF:
        """What it is picked up by."""
        return self.rect() if self.folded else self.title

    @property
    def title(self) -> QRectF:
        return QRectF(self.rect().x(), self.rect().y(), self.rect().width(), GROUP_TITLE)

    @property
    def inlet(self) -> QPointF:
        """Where wires to its nodes end while it is folded."""
        return QPointF(self.rect().left(), self.rect().center().y())

    @property
    def outlet(self) -> QPointF:
        return QPointF(self.rect().right(), self.rect().center().y())

    def is_on_arrow(self, point: QPointF) -> bool:
        return self.title.contains(point) and point.x() < self.rect().left() + _ARROW

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        zoom, box = (
            option.levelOfDetailFromTransform(painter.worldTransform()),
            self.rect().adjusted(1, 1, -1, -1),
        )
        painting.paint_box(painter, box, _FILL)
        painting.paint_box(painter, self.title.intersected(box), theme.SELECTED if self.selected else _BAND)
        edge = theme.ACCENT if self.selected else (self.folded and self.problem_colour) or _EDGE
        painting.paint_box(painter, box, edge=QPen(QColor(edge), 1.5, Qt.PenStyle.SolidLine))
        if zoom < painting.READABLE:
            return
        arrow = theme.icon("chevron-right" if self.folded else "chevron-down", theme.TEXT)
        painting.paint_icon(painter, arrow, self.title.topLeft() + QPointF(_ARROW / 2, GROUP_TITLE / 2), 24)
        pixels = min(max(round(11 / zoom), 13), 22)
        words = self.title.adjusted(_ARROW, 0, -6, 0)
        painting.paint_text(painter, words, self.name, painting.font(pixels, bold=True), theme.TEXT)
        if self.folded:
            count = f"{len(self.members)} node{'s' * (len(self.members) > 1)}"
            under = words.translated(0, GROUP_TITLE - 4)
            painting.paint_text(painter, under, count, painting.font(pixels - 2), theme.MUTED)

"""A wire as it is drawn."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from ..widgets import theme

_COLOURS = {"points": "#d9a273", "lines": "#82b6de", "mesh": "#74b89c"}


def data_colour(data: str) -> str:
    """The colour of sockets and wires for points, lines or a mesh. It is grey where they may carry any."""
    return _COLOURS.get(data, theme.MUTED)


def hit_outline(path: QPainterPath) -> QPainterPath:
    """A thin outline round a line. Qt would test the line itself as the area that it encloses."""
    return QPainterPathStroker().createStroke(path)


class WireItem(QGraphicsPathItem):
    """Qt paints it without calling back into Python, which keeps large networks quick."""

    def __init__(self) -> None:
        super().__init__()
        self._ends: tuple[QPointF, QPointF] | None = None
        self._outline: QPainterPath | None = None
        self.setZValue(-1)

    def set_ends(self, start: QPointF, end: QPointF) -> None:
        """From an output to an input."""
        if (start, end) == self._ends:
            return
        across, down = end.x() - start.x(), abs(end.y() - start.y())
        pull = QPointF(max(across / 2, min(40 - across / 3, 160), min(down / 4, 50)), 0)
        path = QPainterPath(start)
        path.cubicTo(start + pull, end - pull, end)
        self.setPath(path)
        self._ends, self._outline = (start, end), None

    def set_style(self, colour: str, strength: float = 1.0, width: float = 1.6, dashed: bool = False) -> None:
        tint = QColor(colour)
        tint.setAlphaF(strength)
        pen = QPen(
            tint,
            width * QGuiApplication.primaryScreen().devicePixelRatio(),
            Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine,
        )
        pen.setCosmetic(True)  # as thick at any zoom, and measured in the screen's own pixels
        self.setPen(pen)

    def touches(self, area: QPainterPath) -> bool:
        if self._outline is None:
            self._outline = hit_outline(self.path())
        return self._outline.intersects(area)

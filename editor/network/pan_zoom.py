"""The endless plane that the graph lies on: its pan and zoom, its dots, and notices beside the pointer."""

import math

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QNativeGestureEvent, QPainter, QPen, QPolygonF, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsView, QWidget

from ..widgets import theme
from .layout import FARTHEST
from .painting import READABLE

LEAST_ZOOM, MOST_ZOOM = 0.01, 2.5
_MARGIN = 20  # pixels round what is framed
_NOTICE_WIDTH = 340
_NOTICE_TIME = 5000  # milliseconds


class PanZoomView(QGraphicsView):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.moved_by_user = False  # whether the user has taken charge of what is in view
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSceneRect(QRectF(-2 * FARTHEST, -2 * FARTHEST, 4 * FARTHEST, 4 * FARTHEST))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.NoAnchor)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setAcceptDrops(False)  # so that dropped files reach the window
        self.notice = theme.label(wrap=True)
        self.notice.setParent(self)
        self.notice.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.notice.hide()
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_TIME)
        self._notice_timer.timeout.connect(self.notice.hide)

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def in_view(self) -> QRectF:
        return self.mapToScene(self.viewport().rect()).boundingRect()

    def pan(self, pixels: QPoint) -> None:
        """Slide the graph by this much."""
        self.moved_by_user = True
        for bar, step in ((self.horizontalScrollBar(), pixels.x()), (self.verticalScrollBar(), pixels.y())):
            bar.setValue(bar.value() - step)

    def zoom_by(self, factor: float, about: QPoint | None = None) -> None:
        """Zoom, keeping still what is at a pixel, by default the middle one."""
        about = self.viewport().rect().center() if about is None else about
        anchor = self.mapToScene(about)
        self._set_zoom(self.zoom * factor)
        self.pan(about - self.mapFromScene(anchor))

    def frame(self, area: QRectF) -> None:
        """Bring all of an area into view, at no more than full size."""
        room = self.viewport().rect().adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self._set_zoom(min(room.width() / max(area.width(), 1), room.height() / max(area.height(), 1), 1))
        self.centerOn(area.center())

    def _set_zoom(self, zoom: float) -> None:
        zoom = min(max(zoom, LEAST_ZOOM), MOST_ZOOM)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.setRenderHint(QPainter.RenderHint.Antialiasing, zoom >= READABLE)

    def show_notice(self, text: str, near: QPoint, colour: str = theme.ERROR) -> None:
        """Show a line for a while, such as why something cannot be done."""
        notice, room = self.notice, self.viewport().rect()
        notice.setStyleSheet(
            f"background: {theme.PANEL}; border: 1px solid {colour}; border-radius: 4px; padding: 5px;"
        )
        notice.setText(text)
        notice.ensurePolished()
        width = min(notice.fontMetrics().horizontalAdvance(text) + 30, _NOTICE_WIDTH, room.width())
        notice.resize(width, notice.heightForWidth(width))
        below = near.y() + 20 + notice.height() <= room.bottom()
        y = near.y() + 20 if below else near.y() - 14 - notice.height()
        notice.move(max(min(near.x() + 12, room.right() - width), 0), max(y, 0))
        notice.show()
        self._notice_timer.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(event.angleDelta() / 2 if event.pixelDelta().isNull() else event.pixelDelta())
        else:
            self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position().toPoint())
            return True
        return super().viewportEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(theme.FIELD))
        step = 20 * 2 ** max(math.ceil(math.log2(1.4 / self.zoom)), 0)
        across = range(math.floor(rect.left() / step) * step, math.ceil(rect.right()) + 1, step)
        row = QPolygonF([QPointF(x, 0) for x in across])
        pen = QPen(QColor("#2a2f34"), 2)
        pen.setCosmetic(True)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen)
        for y in range(math.floor(rect.top() / step) * step, math.ceil(rect.bottom()) + 1, step):
            painter.drawPoints(row.translated(0, y))
        painter.restore()

"""A node in the scene, and what lies where on it."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from . import painting
from .measures import FIRST_ROW, ROW, WIDTH, Socket
from .painting import FLAGS, LINE, Look, Zone

_MARGIN = 8  # for the sockets, which stand out


class NodeItem(QGraphicsRectItem):
    """Its `rect` bounds all that it paints, and `card` is the node itself."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsRectItem.CacheMode.DeviceCoordinateCache)
        self.look = look
        self._fit()

    def wear(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self._fit()
            self.update()

    @property
    def card(self) -> QRectF:
        """In the scene."""
        return QRectF(self.x(), self.y(), WIDTH, self.look.height)

    @property
    def outlet(self) -> QPointF:
        return self.pos() + QPointF(WIDTH, FIRST_ROW)

    def socket(self, slot: str) -> Socket:
        return next(socket for socket in self.look.sockets if socket.entry.name == slot)

    def inlet(self, slot: str, index: float = 0) -> QPointF:
        return self.pos() + QPointF(0, self.socket(slot).height_of(index))

    def socket_beside(self, point: QPointF) -> Socket | None:
        """The input whose row is at the height of a point in the scene."""
        y = point.y() - self.y()
        return next((s for s in self.look.sockets if -ROW / 2 <= y - s.top <= s.length + ROW / 2), None)

    def zone_at(self, point: QPointF, reach: float) -> Zone | None:
        """What is at a point in the scene. Sockets are hit from as far outside as `reach`."""
        local, gives = point - self.pos(), self.look.data != "nothing"
        if -reach <= local.x() <= 10 and self.socket_beside(point):
            return Zone.INPUT
        if gives and -10 <= local.x() - WIDTH <= reach and abs(local.y() - FIRST_ROW) <= 12:
            return Zone.OUTPUT
        if self.card.contains(point):
            return next((zone for zone, box in FLAGS.items() if gives and box.contains(local)), Zone.BODY)
        return Zone.PROBLEM if self.look.problem and painting.caption_box(self.look).contains(local) else None

    def _fit(self) -> None:
        look = self.look
        bounds = QRectF(0, -LINE, WIDTH, look.height + LINE)
        if look.problem:
            bounds = bounds.united(painting.caption_box(look))
        self.setRect(bounds.adjusted(-_MARGIN, 0, _MARGIN, 3))
        self.setZValue(look.chosen + 2 * (look.hover is not None))

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painting.paint(painter, self.look, option.levelOfDetailFromTransform(painter.worldTransform()))

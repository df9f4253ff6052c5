"""A node in the scene, and what lies where on it."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from . import painting
from .metrics import FIRST_ROW, ROW, WIDTH, Socket
from .painting import FLAGS, LINE, NodeAppearance, Zone

_MARGIN = 8  # for the sockets, which stand out


class NodeItem(QGraphicsRectItem):
    """Its `rect` bounds all that it paints, and `card` is the node itself."""

    def __init__(self, appearance: NodeAppearance) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsRectItem.CacheMode.DeviceCoordinateCache)
        self.appearance = appearance
        self._update_bounds()

    def set_appearance(self, appearance: NodeAppearance) -> None:
        if appearance != self.appearance:
            self.appearance = appearance
            self._update_bounds()
            self.update()

    @property
    def card(self) -> QRectF:
        """In the scene."""
        return QRectF(self.x(), self.y(), WIDTH, self.appearance.height)

    @property
    def outlet(self) -> QPointF:
        return self.pos() + QPointF(WIDTH, FIRST_ROW)

    def socket(self, slot: str) -> Socket:
        return next(socket for socket in self.appearance.sockets if socket.entry.name == slot)

    def inlet(self, slot: str, index: float = 0) -> QPointF:
        return self.pos() + QPointF(0, self.socket(slot).height_of(index))

    def socket_beside(self, point: QPointF) -> Socket | None:
        """The input whose row is at the height of a point in the scene."""
        y = point.y() - self.y()
        return next((s for s in self.appearance.sockets if -ROW / 2 <= y - s.top <= s.length + ROW / 2), None)

    def zone_at(self, point: QPointF, reach: float) -> Zone | None:
        """What is at a point in the scene. Sockets are hit from as far outside as `reach`."""
        local, gives = point - self.pos(), self.appearance.data != "nothing"
        if -reach <= local.x() <= 10 and self.socket_beside(point):
            return Zone.INPUT
        if gives and -10 <= local.x() - WIDTH <= reach and abs(local.y() - FIRST_ROW) <= 12:
            return Zone.OUTPUT
        if self.card.contains(point):
            return next((zone for zone, box in FLAGS.items() if gives and box.contains(local)), Zone.BODY)
        return (
            Zone.PROBLEM
            if self.appearance.problem and painting.caption_box(self.appearance).contains(local)
            else None
        )

    def _update_bounds(self) -> None:
        appearance = self.appearance
        bounds = QRectF(0, -LINE, WIDTH, appearance.height + LINE)
        if appearance.problem:
            bounds = bounds.united(painting.caption_box(appearance))
        self.setRect(bounds.adjusted(-_MARGIN, 0, _MARGIN, 3))
        self.setZValue(appearance.selected + 2 * (appearance.hover is not None))

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painting.paint(painter, self.appearance, option.levelOfDetailFromTransform(painter.worldTransform()))

"""A node as it is drawn, and what lies where on it."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QIcon, QPainter, QPen
from PySide6.QtWidgets import QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from plants.graph.kinds import kind_named

from .. import theme
from ..panels.node_icons import node_icon
from .measures import FIRST_ROW, HEADER, ROW, WIDTH, Socket
from .wire_item import data_colour

READABLE = 0.3  # the zoom under which nodes are plain boxes
_BODY, _HEAD, _EDGE, _QUIET = "#2b3036", "#3a4149", "#474e57", "#818a93"
_CORNER = 5
_MARGIN = 8  # for the sockets, which stand out
_LINE = 16
_CAPTION_WIDTH, _CAPTION_LINES = 300, 8
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Zone(Enum):
    BODY = auto()
    INPUT = auto()
    OUTPUT = auto()
    BYPASS = auto()
    PREVIEW = auto()
    PROBLEM = auto()


_FLAGS = {Zone.BYPASS: QRectF(WIDTH - 48, 3, 22, 22), Zone.PREVIEW: QRectF(WIDTH - 26, 3, 22, 22)}


@dataclass(frozen=True)
class Look:
    """All that the picture of a node depends on."""

    name: str
    kind: str
    sockets: tuple[Socket, ...]
    height: float
    data: str  # what it gives
    remark: str  # beside its output
    bypassed: bool = False
    idle: bool = False  # it reaches neither the output nor the preview
    output: bool = False
    previewed: bool = False
    problem: str = ""
    failed: bool = False  # whether the problem is an error
    chosen: bool = False
    hover: Zone | None = None


@cache
def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(
        QFont.HintingPreference.PreferNoHinting
    )  # so that text keeps its width in a zoom
    return font


def _write(painter: QPainter, box: QRectF, text: str, font: QFont, colour: str, right: bool = False) -> float:
    """Write one line, cut short to fit, and return its width."""
    metrics = QFontMetricsF(font)
    line = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, _RIGHT if right else _LEFT, line)
    return metrics.horizontalAdvance(line)


def _stamp(painter: QPainter, icon: QIcon, centre: QPointF, size: int = 16) -> None:
    icon.paint(painter, round(centre.x() - size / 2), round(centre.y() - size / 2), size, size)


def _box(
    painter: QPainter, box: QRectF, fill: str | None, edge: QPen | None = None, corner: float = _CORNER
) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, corner, corner)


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
            return next((zone for zone, box in _FLAGS.items() if gives and box.contains(local)), Zone.BODY)
        return Zone.PROBLEM if self.look.problem and self._caption.contains(local) else None

    def _fit(self) -> None:
        look = self.look
        self._caption = QRectF(0, look.height + 4, WIDTH, _LINE + 4)
        if look.problem and look.hover is not None:
            room = QRectF(0, 0, _CAPTION_WIDTH - 30, 0)
            text = QFontMetricsF(_font(11)).boundingRect(room, Qt.TextFlag.TextWordWrap, look.problem)
            self._caption.setWidth(min(max(text.width() + 31, WIDTH), _CAPTION_WIDTH))
            self._caption.setHeight(min(max(text.height() + 7, _LINE + 4), _CAPTION_LINES * _LINE))
        bounds = QRectF(0, -_LINE, WIDTH, look.height + _LINE)
        self.setRect(
            (bounds.united(self._caption) if look.problem else bounds).adjusted(-_MARGIN, -2, _MARGIN, 3)
        )
        self.setZValue(look.chosen + 2 * (look.hover is not None))

    @property
    def _problem_colour(self) -> str:
        return theme.ERROR if self.look.failed else theme.WARNING

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        look, card = self.look, QRectF(0, 0, WIDTH, self.look.height)
        if option.levelOfDetailFromTransform(painter.worldTransform()) < READABLE:
            marks = (
                (look.chosen, theme.TEXT),
                (look.problem, self._problem_colour),
                (look.previewed, theme.FORMULA),
                (look.output, theme.ACCENT),
            )
            plain = theme.LINE if look.idle or look.bypassed else theme.FAINT
            painter.fillRect(card, QColor(next((colour for on, colour in marks if on), plain)))
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_card(painter, card)
        self._paint_header(painter)
        self._paint_sockets(painter)
        self._paint_labels(painter)
        self._paint_tag(painter)
        if look.problem:
            self._paint_problem(painter)

    def _paint_card(self, painter: QPainter, card: QRectF) -> None:
        look = self.look
        dim = look.idle or look.bypassed
        _box(painter, card, theme.WINDOW if dim else _BODY)
        painter.save()
        painter.setClipRect(QRectF(0, 0, WIDTH, HEADER))
        _box(painter, card, theme.SELECTED if look.chosen else _BODY if dim else _HEAD)
        painter.restore()
        edge = QPen(QColor(theme.FAINT if look.hover or look.bypassed else _EDGE), 1)
        if look.chosen or look.failed or look.previewed:
            colour = theme.ACCENT if look.chosen else theme.ERROR if look.failed else theme.FORMULA
            edge = QPen(QColor(colour), 1.6)
        if look.bypassed:
            edge.setStyle(Qt.PenStyle.DashLine)
        _box(painter, card, None, edge)

    def _paint_header(self, painter: QPainter) -> None:
        look = self.look
        ink = theme.MUTED if look.idle or look.bypassed else theme.TEXT
        _stamp(painter, node_icon(kind_named(look.kind), ink), QPointF(16, HEADER / 2))
        flags = (
            (Zone.PREVIEW, "monitor-eye", look.previewed, theme.FORMULA),
            (Zone.BYPASS, "eye-off-outline", look.bypassed, theme.WARNING),
        )
        end = WIDTH - 6.0
        for zone, picture, on, colour in flags if look.data != "nothing" else ():
            if on or look.hover:
                tint = colour if on else theme.TEXT if look.hover is zone else theme.MUTED
                _stamp(painter, theme.icon(picture, tint), _FLAGS[zone].center())
                end = _FLAGS[zone].left()
        _write(painter, QRectF(29, 0, end - 29, HEADER), look.name, _font(12), ink)

    def _paint_sockets(self, painter: QPainter) -> None:
        look, rim = self.look, QPen(QColor(theme.FIELD), 1.5)
        for socket in look.sockets:
            accepts = socket.entry.accepts
            colour = data_colour(accepts[0] if len(accepts) == 1 else "same")
            tall = socket.length + (14 if socket.entry.many else 10)
            shape = QRectF(-5, socket.top + (socket.length - tall) / 2, 10, tall)
            _box(painter, shape, colour, rim)
            if not socket.sources:
                _box(painter, shape.adjusted(2.4, 2.4, -2.4, -2.4), theme.FIELD, corner=2.6)
        if look.data != "nothing":
            _box(painter, QRectF(WIDTH - 5, FIRST_ROW - 5, 10, 10), data_colour(look.data), rim)

    def _paint_labels(self, painter: QPainter) -> None:
        look, font = self.look, _font(11)
        first = QRectF(12, FIRST_ROW - ROW / 2, WIDTH - 24, ROW)
        labelled, used = look.sockets, 0.0
        width = QFontMetricsF(font).horizontalAdvance
        if len(labelled) == 1 and width(f"{labelled[0].entry.name}   {look.remark}") > first.width():
            labelled = ()  # the name of an only input says less than the remark
        for socket in reversed(labelled):
            row = first.translated(0, socket.top - FIRST_ROW)
            used = (
                _write(painter, row, socket.entry.name, font, theme.MUTED if socket.sources else _QUIET) + 8
            )
        _write(painter, first.adjusted(used, 0, 0, 0), look.remark, font, _QUIET, look.data != "nothing")

    def _paint_tag(self, painter: QPainter) -> None:
        if self.look.output or self.look.previewed:
            text, colour = ("Output", theme.ACCENT) if self.look.output else ("Preview", theme.FORMULA)
            _write(painter, QRectF(0, -_LINE - 1, WIDTH - 4, _LINE), text, _font(10, True), colour, True)

    def _paint_problem(self, painter: QPainter) -> None:
        """One line under the node, which opens out while the pointer is on the node."""
        look, box, colour = self.look, self._caption, self._problem_colour
        _box(painter, box, "#3a2a2a" if look.failed else "#352f22", corner=4)
        picture = theme.icon("alert-circle" if look.failed else "alert", colour)
        _stamp(painter, picture, box.topLeft() + QPointF(12, 10), 14)
        if look.hover is None:
            _write(painter, box.adjusted(24, 0, -4, 0), look.problem, _font(11), colour)
        else:
            painter.setFont(_font(11))
            painter.setPen(QColor(colour))
            painter.drawText(box.adjusted(24, 3.5, -6, 0), Qt.TextFlag.TextWordWrap, look.problem)

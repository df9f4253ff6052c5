"""The picture of a node. The farther out the view is, the less it shows, and the larger its name."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QIcon, QPainter, QPen

from plants.graph.kinds import kind_named

from ..panels.node_icons import node_icon
from ..widgets import theme
from .measures import FIRST_ROW, HEADER, ROW, WIDTH, Socket
from .wire_item import data_colour

DETAILED = 0.66  # the zoom under which a node shows only its name and its sockets
READABLE = 0.22  # and under which it is a plain box
LINE = 20  # the height of the words over and under a node
_BODY, _HEAD, _EDGE, _QUIET = "#2b3036", "#3a4149", "#474e57", "#818a93"
_CORNER = 5
_CAPTION_WIDTH, _CAPTION_HEIGHT = 300, 130
_ALIGN = Qt.AlignmentFlag


class Zone(Enum):
    BODY = auto()
    INPUT = auto()
    OUTPUT = auto()
    BYPASS = auto()
    PREVIEW = auto()
    PROBLEM = auto()


FLAGS = {Zone.BYPASS: QRectF(WIDTH - 48, 3, 22, 22), Zone.PREVIEW: QRectF(WIDTH - 26, 3, 22, 22)}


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

    @property
    def dim(self) -> bool:
        return self.idle or self.bypassed

    @property
    def problem_colour(self) -> str:
        return theme.ERROR if self.failed else theme.WARNING


def caption_box(look: Look) -> QRectF:
    """Where its problem is written: one line, which opens out while the pointer is on the node."""
    box = QRectF(0, look.height + 4, WIDTH, LINE)
    if look.problem and look.hover is not None:
        room = QRectF(0, 0, _CAPTION_WIDTH - 30, 0)
        text = QFontMetricsF(_font(11)).boundingRect(room, Qt.TextFlag.TextWordWrap, look.problem)
        box.setWidth(min(max(text.width() + 31, WIDTH), _CAPTION_WIDTH))
        box.setHeight(min(max(text.height() + 7, LINE), _CAPTION_HEIGHT))
    return box


def paint(painter: QPainter, look: Look, zoom: float) -> None:
    if zoom < READABLE:
        _paint_speck(painter, look)
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    near = zoom >= DETAILED
    _paint_card(painter, look, HEADER if near else look.height)
    _paint_sockets(painter, look)
    if near:
        _paint_header(painter, look)
        _paint_labels(painter, look)
    else:
        _paint_large_name(painter, look, min(round(11 / zoom), 24))
    if look.output or look.previewed:
        text, colour = ("Output", theme.ACCENT) if look.output else ("Preview", theme.FORMULA)
        box = QRectF(0, -LINE + 2 * near, WIDTH - 4, LINE)
        _write(painter, box, text, _font(10 if near else 15, bold=True), colour, right=True)
    if look.problem:
        _paint_problem(painter, look, near)


@cache
def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same width at any zoom
    return font


def _width(text: str, pixels: int) -> float:
    return QFontMetricsF(_font(pixels)).horizontalAdvance(text)


def _write(painter: QPainter, box: QRectF, text: str, font: QFont, colour: str, right: bool = False) -> None:
    """Write one line, cut short to fit."""
    line = QFontMetricsF(font).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, _ALIGN.AlignVCenter | (_ALIGN.AlignRight if right else _ALIGN.AlignLeft), line)


def _stamp(painter: QPainter, icon: QIcon, centre: QPointF, size: int = 16) -> None:
    icon.paint(painter, round(centre.x() - size / 2), round(centre.y() - size / 2), size, size)


def _box(painter: QPainter, box: QRectF, fill: str = "", edge: QPen | None = None) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, _CORNER, _CORNER)


def _paint_speck(painter: QPainter, look: Look) -> None:
    marks = (
        (look.chosen, theme.TEXT),
        (look.problem, look.problem_colour),
        (look.previewed, theme.FORMULA),
        (look.output, theme.ACCENT),
    )
    colour = next((colour for on, colour in marks if on), theme.LINE if look.dim else theme.FAINT)
    painter.fillRect(QRectF(0, 0, WIDTH, look.height), QColor(colour))


def _paint_card(painter: QPainter, look: Look, header: float) -> None:
    card = QRectF(0, 0, WIDTH, look.height)
    _box(painter, card, theme.WINDOW if look.dim else _BODY)
    painter.save()
    painter.setClipRect(QRectF(0, 0, WIDTH, header))
    _box(painter, card, theme.SELECTED if look.chosen else theme.PANEL if look.dim else _HEAD)
    painter.restore()
    edge = QPen(QColor(theme.FAINT if look.hover else _EDGE), 1)
    marks = (
        (look.chosen, theme.ACCENT),
        (look.failed, theme.ERROR),
        (look.previewed, theme.FORMULA),
        (look.bypassed, theme.MUTED),
    )
    if colour := next((colour for on, colour in marks if on), None):
        edge = QPen(QColor(colour), 1.5, Qt.PenStyle.DashLine if look.bypassed else Qt.PenStyle.SolidLine)
    _box(painter, card, edge=edge)


def _paint_header(painter: QPainter, look: Look) -> None:
    ink = theme.MUTED if look.dim else theme.TEXT
    _stamp(painter, node_icon(kind_named(look.kind), ink), QPointF(16, HEADER / 2))
    flags = (
        (Zone.PREVIEW, "monitor-eye", look.previewed, theme.FORMULA),
        (Zone.BYPASS, "eye-off-outline", look.bypassed, theme.WARNING),
    )
    end = WIDTH - 6.0
    for zone, picture, on, colour in flags if look.data != "nothing" else ():
        if on or look.hover:
            tint = colour if on else theme.TEXT if look.hover is zone else theme.MUTED
            _stamp(painter, theme.icon(picture, tint), FLAGS[zone].center())
            end = FLAGS[zone].left()
    _write(painter, QRectF(29, 0, end - 29, HEADER), look.name, _font(12), ink)


def _paint_large_name(painter: QPainter, look: Look, pixels: int) -> None:
    box, words = QRectF(9, 0, WIDTH - 18, look.height), look.name.split()
    name, longest = " ".join(words), max(_width(word, pixels) for word in words)
    if _width(name, pixels) > box.width():
        pixels = max(min(int(pixels * box.width() / max(longest, 1)), pixels, 21), 15)
    painter.setFont(_font(pixels))
    painter.setPen(QColor(theme.MUTED if look.dim else theme.TEXT))
    painter.drawText(box, _ALIGN.AlignCenter | Qt.TextFlag.TextWordWrap, name)


def _paint_sockets(painter: QPainter, look: Look) -> None:
    rim = QPen(QColor(theme.FIELD), 1.5)
    for socket in look.sockets:
        tall = socket.length + (14 if socket.entry.many else 10)
        shape = QRectF(-5, socket.top + (socket.length - tall) / 2, 10, tall)
        _box(painter, shape, data_colour(socket.data), rim)
        if not socket.sources:
            _box(painter, shape.adjusted(2.4, 2.4, -2.4, -2.4), theme.FIELD)
    if look.data != "nothing":
        _box(painter, QRectF(WIDTH - 5, FIRST_ROW - 5, 10, 10), data_colour(look.data), rim)


def _paint_labels(painter: QPainter, look: Look) -> None:
    row, labelled = QRectF(12, FIRST_ROW - ROW / 2, WIDTH - 24, ROW), look.sockets
    used = _width(labelled[0].entry.name, 11) + 8 if labelled else 0
    if len(labelled) == 1 and used + _width(look.remark, 11) > row.width():
        labelled, used = (), 0  # the name of an only input says less than the remark
    for socket in labelled:
        ink = theme.MUTED if socket.sources else _QUIET
        _write(painter, row.translated(0, socket.top - FIRST_ROW), socket.entry.name, _font(11), ink)
    _write(painter, row.adjusted(used, 0, 0, 0), look.remark, _font(11), _QUIET, look.data != "nothing")


def _paint_problem(painter: QPainter, look: Look, near: bool) -> None:
    box, colour = caption_box(look), look.problem_colour
    if not near:
        box = QRectF(box.x(), box.y(), WIDTH, LINE)
    _box(painter, box, "#3a2a2a" if look.failed else "#352f22")
    picture = theme.icon("alert-circle" if look.failed else "alert", colour)
    _stamp(painter, picture, box.topLeft() + QPointF(12, LINE / 2), 14)
    if not near:
        _write(painter, box.adjusted(24, 0, 0, 0), "Error" if look.failed else "Warning", _font(16), colour)
    elif look.hover is None:
        _write(painter, box.adjusted(24, 0, -4, 0), look.problem, _font(11), colour)
    else:
        painter.setFont(_font(11))
        painter.setPen(QColor(colour))
        painter.drawText(box.adjusted(24, 3.5, -6, 0), Qt.TextFlag.TextWordWrap, look.problem)

"""The picture of a node. The farther out the view is, the less it shows, and the larger its name."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QIcon, QPainter, QPen

from plants.graph.kinds import kind_named

from ..panels.node_icons import BYPASS_ICON, node_icon
from ..widgets import theme
from .metrics import FIRST_ROW, HEADER, ROW, WIDTH, Socket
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
class NodeAppearance:
    """All that the picture of a node depends on."""

    name: str
    kind: str
    sockets: tuple[Socket, ...]
    height: float
    data: str  # what it gives
    subtitle: str  # beside its output
    bypassed: bool = False
    hidden: bool = False
    idle: bool = False  # it reaches neither the output nor the preview
    output: bool = False
    previewed: bool = False
    problem: str = ""
    failed: bool = False  # whether the problem is an error
    selected: bool = False
    hover: Zone | None = None

    @property
    def dim(self) -> bool:
        return self.idle or self.bypassed or self.hidden

    @property
    def problem_colour(self) -> str:
        return theme.ERROR if self.failed else theme.WARNING


def caption_box(node: NodeAppearance) -> QRectF:
    """Where its problem is written: one line, which opens out while the pointer is on the node."""
    box = QRectF(0, node.height + 4, WIDTH, LINE)
    if node.problem and node.hover is not None:
        room = QRectF(0, 0, _CAPTION_WIDTH - 30, 0)
        text = QFontMetricsF(font(11)).boundingRect(room, Qt.TextFlag.TextWordWrap, node.problem)
        box.setWidth(min(max(text.width() + 31, WIDTH), _CAPTION_WIDTH))
        box.setHeight(min(max(text.height() + 7, LINE), _CAPTION_HEIGHT))
    return box


def paint(painter: QPainter, node: NodeAppearance, zoom: float) -> None:
    if zoom < READABLE:
        _paint_distant(painter, node)
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    near = zoom >= DETAILED
    _paint_card(painter, node, HEADER if near else node.height)
    _paint_sockets(painter, node)
    if near:
        _paint_header(painter, node)
        _paint_labels(painter, node)
    else:
        _paint_large_name(painter, node, min(round(11 / zoom), 24))
    if node.output or node.previewed:
        text, colour = ("Output", theme.ACCENT) if node.output else ("Preview", theme.FORMULA)
        box = QRectF(0, -LINE + 2 * near, WIDTH - 4, LINE)
        paint_text(painter, box, text, font(10 if near else 15, bold=True), colour, right=True)
    if node.hidden:
        box = QRectF(4, -LINE + 2 * near, WIDTH / 2, LINE)
        paint_text(painter, box, "Hidden", font(10 if near else 15, bold=True), theme.WARNING)
    if node.problem:
        _paint_problem(painter, node, near)


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # the same width at any zoom
    return made


def _width(text: str, pixels: int) -> float:
    return QFontMetricsF(font(pixels)).horizontalAdvance(text)


def paint_text(
    painter: QPainter, box: QRectF, text: str, face: QFont, colour: str, right: bool = False
) -> None:
    """Write one line, cut short to fit."""
    line = QFontMetricsF(face).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
    painter.setFont(face)
    painter.setPen(QColor(colour))
    painter.drawText(box, _ALIGN.AlignVCenter | (_ALIGN.AlignRight if right else _ALIGN.AlignLeft), line)


def paint_icon(painter: QPainter, icon: QIcon, centre: QPointF, size: int = 16) -> None:
    icon.paint(painter, round(centre.x() - size / 2), round(centre.y() - size / 2), size, size)


def paint_box(painter: QPainter, box: QRectF, fill: str = "", edge: QPen | None = None) -> None:
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, _CORNER, _CORNER)


def _paint_distant(painter: QPainter, node: NodeAppearance) -> None:
    marks = (
        (node.selected, theme.TEXT),
        (node.problem, node.problem_colour),
        (node.previewed, theme.FORMULA),
        (node.output, theme.ACCENT),
    )
    colour = next((colour for on, colour in marks if on), theme.LINE if node.dim else theme.FAINT)
    painter.fillRect(QRectF(0, 0, WIDTH, node.height), QColor(colour))


def _paint_card(painter: QPainter, node: NodeAppearance, header: float) -> None:
    card = QRectF(0, 0, WIDTH, node.height)
    paint_box(painter, card, theme.WINDOW if node.dim else _BODY)
    painter.save()
    painter.setClipRect(QRectF(0, 0, WIDTH, header))
    paint_box(painter, card, theme.SELECTED if node.selected else theme.PANEL if node.dim else _HEAD)
    painter.restore()
    edge = QPen(QColor(theme.FAINT if node.hover else _EDGE), 1)
    marks = (
        (node.selected, theme.ACCENT),
        (node.failed, theme.ERROR),
        (node.previewed, theme.FORMULA),
        (node.bypassed, theme.MUTED),
    )
    if colour := next((colour for on, colour in marks if on), None):
        edge = QPen(QColor(colour), 1.5, Qt.PenStyle.DashLine if node.bypassed else Qt.PenStyle.SolidLine)
    paint_box(painter, card, edge=edge)


def _paint_header(painter: QPainter, node: NodeAppearance) -> None:
    ink = theme.MUTED if node.dim else theme.TEXT
    paint_icon(painter, node_icon(kind_named(node.kind), ink), QPointF(16, HEADER / 2))
    flags = (
        (Zone.PREVIEW, "monitor-eye", node.previewed, theme.FORMULA),
        (Zone.BYPASS, BYPASS_ICON, node.bypassed, theme.WARNING),
    )
    end = WIDTH - 6.0
    for zone, picture, on, colour in flags if node.data != "nothing" else ():
        if on or node.hover:
            tint = colour if on else theme.TEXT if node.hover is zone else theme.MUTED
            paint_icon(painter, theme.icon(picture, tint), FLAGS[zone].center())
            end = FLAGS[zone].left()
    paint_text(painter, QRectF(29, 0, end - 29, HEADER), node.name, font(12), ink)


def _paint_large_name(painter: QPainter, node: NodeAppearance, pixels: int) -> None:
    box, words = QRectF(9, 0, WIDTH - 18, node.height), node.name.split()
    name, longest = " ".join(words), max(_width(word, pixels) for word in words)
    if _width(name, pixels) > box.width():
        pixels = max(min(int(pixels * box.width() / max(longest, 1)), pixels, 21), 15)
    painter.setFont(font(pixels))
    painter.setPen(QColor(theme.MUTED if node.dim else theme.TEXT))
    painter.drawText(box, _ALIGN.AlignCenter | Qt.TextFlag.TextWordWrap, name)


def _paint_sockets(painter: QPainter, node: NodeAppearance) -> None:
    rim = QPen(QColor(theme.FIELD), 1.5)
    for socket in node.sockets:
        tall = socket.length + (14 if socket.entry.many else 10)
        shape = QRectF(-5, socket.top + (socket.length - tall) / 2, 10, tall)
        paint_box(painter, shape, data_colour(socket.data), rim)
        if not socket.sources:
            paint_box(painter, shape.adjusted(2.4, 2.4, -2.4, -2.4), theme.FIELD)
    if node.data != "nothing":
        paint_box(painter, QRectF(WIDTH - 5, FIRST_ROW - 5, 10, 10), data_colour(node.data), rim)


def _paint_labels(painter: QPainter, node: NodeAppearance) -> None:
    row, labelled = QRectF(12, FIRST_ROW - ROW / 2, WIDTH - 24, ROW), node.sockets
    used = _width(labelled[0].entry.name, 11) + 8 if labelled else 0
    if len(labelled) == 1 and used + _width(node.subtitle, 11) > row.width():
        labelled, used = (), 0  # the name of an only input says less than the remark
    for socket in labelled:
        ink = theme.MUTED if socket.sources else _QUIET
        paint_text(painter, row.translated(0, socket.top - FIRST_ROW), socket.entry.name, font(11), ink)
    paint_text(painter, row.adjusted(used, 0, 0, 0), node.subtitle, font(11), _QUIET, node.data != "nothing")


def _paint_problem(painter: QPainter, node: NodeAppearance, near: bool) -> None:
    box, colour = caption_box(node), node.problem_colour
    if not near:
        box = QRectF(box.x(), box.y(), WIDTH, LINE)
    paint_box(painter, box, "#3a2a2a" if node.failed else "#352f22")
    picture = theme.icon("alert-circle" if node.failed else "alert", colour)
    paint_icon(painter, picture, box.topLeft() + QPointF(12, LINE / 2), 14)
    if not near:
        paint_text(
            painter, box.adjusted(24, 0, 0, 0), "Error" if node.failed else "Warning", font(16), colour
        )
    elif node.hover is None:
        paint_text(painter, box.adjusted(24, 0, -4, 0), node.problem, font(11), colour)
    else:
        painter.setFont(font(11))
        painter.setPen(QColor(colour))
        painter.drawText(box.adjusted(24, 3.5, -6, 0), Qt.TextFlag.TextWordWrap, node.problem)

"""A patch of colour, and a picker small enough to leave the viewport in sight."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHideEvent,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QColorDialog, QFrame, QWidget

from ..widgets import popups, theme

SHADES = QRectF(10, 10, 220, 150)  # saturation across, brightness up
HUES = QRectF(10, 172, 190, 16)


def _share(position: float, start: float, length: float) -> float:
    return min(max((position - start) / length, 0), 1)


class ColourPicker(QFrame):
    """Clicking elsewhere keeps the colour, and Escape puts the first one back."""

    picked = Signal(object)
    closed = Signal()

    def __init__(self, colour: str, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("popup", True)
        self.setFixedSize(240, 198)
        self.more = theme.tool_button("eyedropper", "More ways to choose a colour")
        self.more.setParent(self)
        self.more.move(206, 168)
        self._first, start = colour, QColor(colour)
        self._hue, self._saturation, self._brightness = (
            max(start.hueF(), 0),
            start.saturationF(),
            start.valueF(),
        )
        self._held: QRectF | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = next(
            (a for a in (SHADES, HUES) if a.adjusted(-5, -5, 5, 5).contains(event.position())), None
        )
        if self._held is None:
            super().mousePressEvent(event)
        else:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            return
        across = _share(event.position().x(), self._held.left(), self._held.width())
        if self._held is HUES:
            self._hue = across
        else:
            self._saturation = across
            self._brightness = 1 - _share(event.position().y(), SHADES.top(), SHADES.height())
        self.picked.emit(QColor.fromHsvF(self._hue, self._saturation, self._brightness).name())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.picked.emit(self._first)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.close()

    def hideEvent(self, event: QHideEvent) -> None:
        self.closed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        layers = (
            (SHADES, SHADES.topRight(), [QColor("white"), QColor.fromHsvF(self._hue, 1, 1)]),
            (SHADES, SHADES.bottomLeft(), [QColor(0, 0, 0, 0), QColor("black")]),
            (HUES, HUES.topRight(), [QColor.fromHsvF(sixth / 6, 1, 1) for sixth in range(7)]),
        )
        shade = QPointF(self._saturation * SHADES.width(), -self._brightness * SHADES.height())
        marks = (
            SHADES.bottomLeft() + shade,
            QPointF(HUES.left() + self._hue * HUES.width(), HUES.center().y()),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for area, end, colours in layers:
                gradient = QLinearGradient(area.topLeft(), end)
                gradient.setStops([(n / (len(colours) - 1), colour) for n, colour in enumerate(colours)])
                painter.fillRect(area, gradient)
            for colour, width in (("black", 4), ("white", 2)):
                painter.setPen(QPen(QColor(colour), width))
                for mark in marks:
                    painter.drawEllipse(mark, 6, 6)


class Swatch(QAbstractButton):
    """Opens a picker, whose every move shows at once."""

    dragged = Signal(object)
    settled = Signal()  # the picker has closed

    def __init__(self) -> None:
        super().__init__()
        self.colour = "#000000"
        self.is_picking = False
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Choose a colour")
        self.clicked.connect(self.pick)

    def sizeHint(self) -> QSize:
        return QSize(24, 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.TEXT if self.hasFocus() else theme.LINE))
            painter.setBrush(QColor(self.colour))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def show_colour(self, colour: str) -> None:
        self.colour = colour
        self.update()

    def pick(self) -> None:
        picker = ColourPicker(self.colour, self)
        picker.picked.connect(self.dragged)
        picker.closed.connect(self._finish)
        picker.more.clicked.connect(picker.close)
        picker.more.clicked.connect(self._pick_in_dialog)
        popups.place(picker, self.mapToGlobal(QPoint(0, self.height() + 2)))
        self.is_picking = True
        picker.show()

    def _pick_in_dialog(self) -> None:
        first, dialog = self.colour, QColorDialog(QColor(self.colour), self)
        dialog.setWindowTitle("Colour")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.currentColorChanged.connect(lambda colour: self.dragged.emit(colour.name()))
        dialog.finished.connect(lambda kept: self._finish(None if kept else first))
        self.is_picking = True
        dialog.open()

    def _finish(self, restore: str | None = None) -> None:
        if restore is not None:
            self.dragged.emit(restore)
        self.is_picking = False
        self.settled.emit()

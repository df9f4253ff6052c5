"""Pictures to click on, and a grid of them: for the gallery, past rolls, variations and shapes."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QKeyEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QWidget

from . import theme

_RADIUS = 6


class Tile(QAbstractButton):
    """A picture over a caption of plain text. If checkable, it wears a tick."""

    hovered = Signal(bool)

    def __init__(self, caption: str = "", placeholder: str = "", parent: QWidget | None = None) -> None:
        """`placeholder` names an icon to show while there is no picture."""
        super().__init__(parent)
        self.caption = " ".join(caption.split())
        self.picture = QPixmap()
        self.current = False
        self.placeholder = placeholder
        self._fitted = QPixmap()
        self.setAccessibleName(self.caption)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def caption_height(self) -> int:
        return self.fontMetrics().height() + 6 if self.caption else 0

    def show_picture(self, picture: QPixmap) -> None:
        self.picture, self._fitted = picture, QPixmap()
        self.update()

    def mark_current(self, current: bool) -> None:
        if current != self.current:
            self.current = current
            self.update()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hovered.emit(True)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.rect().adjusted(0, 0, 0, -self.caption_height)
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(frame).adjusted(1, 1, -1, -1), _RADIUS, _RADIUS)
        lit, on = self.underMouse() or self.hasFocus(), self.current or self.isChecked()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor(theme.RAISED))
            painter.setClipPath(outline)
            painter.setOpacity(0.55 if self.isCheckable() and not (on or lit) else 1)
            if not self.picture.isNull():
                painter.drawPixmap(0, 0, self._fitted_picture(frame.size()))
            elif self.placeholder:
                theme.icon(self.placeholder, theme.FAINT).paint(painter, _centred(frame, 32))
            painter.setOpacity(1)
            painter.setClipping(False)
            edge = theme.ACCENT if on else theme.MUTED if lit else theme.LINE
            painter.strokePath(outline, QPen(QColor(edge), 2 if on or lit else 1))
            if self.isChecked():
                painter.fillRect(6, 6, 13, 13, QColor(theme.FIELD))
                theme.icon("checkbox-marked", theme.ACCENT).paint(painter, QRect(3, 3, 19, 19))
            elif self.isCheckable():
                theme.icon("checkbox-blank-outline", theme.MUTED).paint(painter, QRect(3, 3, 19, 19))
            painter.setPen(QColor(theme.TEXT if on or lit else theme.MUTED))
            text = self.fontMetrics().elidedText(self.caption, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(
                self.rect().adjusted(0, frame.height(), 0, 0), Qt.AlignmentFlag.AlignCenter, text
            )

    def _fitted_picture(self, size: QSize) -> QPixmap:
        size = size * self.devicePixelRatioF()
        if self._fitted.size() != size:
            self._fitted = crop_to_fill(self.picture, size)
            self._fitted.setDevicePixelRatio(self.devicePixelRatioF())
        return self._fitted


def _centred(frame: QRect, side: int) -> QRect:
    return QRect(frame.center().x() - side // 2, frame.center().y() - side // 2, side, side)


def crop_to_fill(picture: QPixmap, size: QSize) -> QPixmap:
    """The middle of the picture, scaled to fill `size` pixels."""
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding
    large = picture.scaled(size, mode, Qt.TransformationMode.SmoothTransformation)
    spare = large.size() - size
    return large.copy(spare.width() // 2, spare.height() // 2, size.width(), size.height())


class TileGrid(QWidget):
    """As many columns as fit its width, and as tall as that makes it."""

    def __init__(self, narrowest: int, aspect: float = 4 / 3, gap: int = 10) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._narrowest, self._aspect, self._gap = narrowest, aspect, gap

    def show_tiles(self, tiles: Iterable[Tile]) -> None:
        """Show these, and hide any that it showed before."""
        before, self.tiles = self.tiles, list(tiles)
        for tile in set(before) - set(self.tiles):
            tile.hide()
        for tile in self.tiles:
            if tile.parent() is not self:
                tile.setParent(self)
            tile.show()
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = max((self.width() + self._gap) // (self._narrowest + self._gap), 1)
        width = (self.width() + self._gap) // columns - self._gap
        bottom = 0
        for number, tile in enumerate(self.tiles):
            row, column = divmod(number, columns)
            height = round(width / self._aspect) + tile.caption_height
            tile.setGeometry(column * (width + self._gap), row * (height + self._gap), width, height)
            bottom = tile.geometry().bottom() + 1
        self.setFixedHeight(bottom)

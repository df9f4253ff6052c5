"""Sliders for a number and for a `low..high` range."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget
from superqt import QDoubleRangeSlider, QDoubleSlider

from plants.graph.settings import LARGEST, Setting
from plants.graph.values import Range

from ..widgets import theme

_MARGIN = 7  # half a handle
_KEYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


def ends_of(value: float | Range) -> tuple[float, ...]:
    return (value.low, value.high) if isinstance(value, Range) else (value,)


@dataclass(frozen=True)
class Track:
    """Turns places along a slider, from 0 to 1, into tidy values and back."""

    low: float
    high: float
    whole: bool
    power: float  # over 1 gives more of the slider to small values

    @staticmethod
    def of(setting: Setting, value: float | Range) -> "Track":
        """The setting's soft limits, widened to hold the value unless that is far beyond them."""
        low, high = setting.slider
        usual = ends_of(setting.default) if isinstance(setting.default, int | float | Range) else (0,)
        whole = setting.type == "integer"
        if setting.soft is None and max(-low, high) >= LARGEST:
            reach = max(10 if whole else 1, *(4 * abs(end) for end in usual))
            low, high = max(low, -reach), min(high, max(low, 0) + reach)
        crowded = low >= 0 and high - low > (50 if whole else 0) and 0 < max(usual) - low < (high - low) / 6
        near = [end for end in ends_of(value) if low - 10 * (high - low) <= end <= high + 10 * (high - low)]
        return Track(min([low, *near]), max([high, *near]), whole, 2 if crowded else 1)

    def place(self, value: float) -> float:
        return math.pow(min(max((value - self.low) / (self.high - self.low or 1), 0), 1), 1 / self.power)

    def value(self, place: float) -> float:
        exact = self._exact(place)
        step = abs(self._exact(place + 0.005) - exact)
        if self.whole:
            return round(exact)
        tidy = round(exact, -math.floor(math.log10(step))) if step and 0 < place < 1 else exact
        return min(max(tidy, self.low), self.high)

    def _exact(self, place: float) -> float:
        return self.low + (self.high - self.low) * math.pow(max(place, 0), self.power)


class LogTrack(Track):
    """Each tenfold step has as much of the slider. Values keep two digits."""

    def place(self, value: float) -> float:
        return min(math.log(max(value / self.low, 1), self.high / self.low), 1)

    def value(self, place: float) -> float:
        return float(f"{self.low * (self.high / self.low) ** place:.2g}")


def _paint(slider: QSlider, places: tuple[float, ...], colour: str, limit: float = 1) -> None:
    width, middle = slider.width() - 2 * _MARGIN, slider.height() / 2
    points = [QPointF(_MARGIN + place * width, middle) for place in (0, *places, 1)]
    with QPainter(slider) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shade, start, end in ((theme.LINE, points[0], points[-1]), (colour, points[-3], points[-2])):
            painter.setPen(QPen(QColor(shade), 3, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(start, end)
        if limit < 1:
            mark = QPointF(_MARGIN + limit * width, middle)
            painter.setPen(QPen(QColor(theme.WARNING if places[-1] > limit else theme.MUTED), 1.5))
            painter.drawLine(mark - QPointF(0, 4), mark + QPointF(0, 4))
            painter.setPen(QPen(QColor(theme.WARNING), 3))
            if places[-1] > limit:
                painter.drawLine(mark, points[-2])
        painter.setPen(QPen(QColor(theme.PANEL), 1))
        painter.setBrush(QColor("white" if slider.underMouse() or slider.hasFocus() else "#b9c0c7"))
        for point in points[1:-1]:
            painter.drawEllipse(point, 5.5, 5.5)


class _ValueSlider(QDoubleSlider):
    limit = 1.0  # the place past which a value has no further effect

    def paintEvent(self, event: QPaintEvent) -> None:
        _paint(self, (self.value(),), "#5d8a5c", self.limit)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change what passes under the pointer

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


class _RangeSlider(QDoubleRangeSlider):
    def paintEvent(self, event: QPaintEvent) -> None:
        _paint(self, self.value(), theme.ACCENT)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()


class Slider(QWidget):
    """One handle for a number, or two for a range."""

    moved = Signal(object)
    released = Signal()

    def __init__(self, setting: Setting, track: Track | None = None) -> None:
        """Without a `track`, it finds one that suits each value."""
        super().__init__()
        self._fixed = track
        self.handles: _ValueSlider | _RangeSlider | None = None
        self._setting = setting
        self._value: float | Range = 0
        self._track = Track.of(setting, 0)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setMinimumWidth(50)

    def show_value(self, value: float | Range) -> None:
        self._value = value
        if self.handles is not None and self.handles.isSliderDown():
            return
        kind = _RangeSlider if isinstance(value, Range) else _ValueSlider
        if self.handles is None or not isinstance(self.handles, kind):
            if self.handles is not None:
                self.handles.hide()
                self.handles.deleteLater()
            self.handles = kind(Qt.Orientation.Horizontal)
            self.handles.setRange(0, 1)
            self.handles.setSingleStep(0.001)
            self.handles.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            self.handles.valueChanged.connect(self._dragged)
            self.handles.sliderReleased.connect(self._end_drag)
            self._layout.addWidget(self.handles)
        self._track = self._fixed or Track.of(self._setting, value)
        places = tuple(map(self._track.place, ends_of(value)))
        self.handles.blockSignals(True)
        self.handles.setValue(places if len(places) == 2 else places[0])
        self.handles.blockSignals(False)

    def show_limit(self, value: float) -> None:
        if isinstance(self.handles, _ValueSlider):
            self.handles.limit = self._track.place(value)
            self.handles.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        track, direction = self._track, _KEYS.get(Qt.Key(event.key()))
        if direction is None:
            super().keyPressEvent(event)
        elif track.whole:
            self._emit_value(
                [min(max(end + direction, track.low), track.high) for end in ends_of(self._value)]
            )
        else:
            self._dragged([min(max(track.place(e) + direction / 100, 0), 1) for e in ends_of(self._value)])

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self.released.emit()

    def _end_drag(self) -> None:
        self.released.emit()
        QTimer.singleShot(0, self, lambda: self.show_value(self._value))  # which an undo may have changed

    def _dragged(self, places: float | list[float]) -> None:
        self._emit_value(
            [self._track.value(place) for place in ([places] if isinstance(places, float) else places)]
        )

    def _emit_value(self, ends: list[float]) -> None:
        self.moved.emit(Range(min(ends), max(ends)) if len(ends) == 2 else ends[0])

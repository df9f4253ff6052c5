"""A widget for each simple type of setting."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from plants.graph.settings import Setting
from plants.graph.values import Expression, Range, Value, to_text

from ..widgets import theme
from .colour_picker import Swatch
from .entry import Entry
from .sliders import Slider, ends_of

Words = Callable[[], Iterable[str]]
ENTRY_WIDTH = 80


def short_text(value: Value) -> str:
    """A value as it would be typed, without the digits that would not fit."""
    if isinstance(value, float | Range):
        return "..".join(to_text(float(end)) if abs(end) >= 100 else f"{end:.3g}" for end in ends_of(value))
    return to_text(value)


class Field(QWidget):
    """Shows a value, and says what the user would have instead. It checks nothing and stores nothing."""

    edited = Signal(object)  # anything that `parse` takes
    dragged = Signal(object)  # the same, as one step of a gesture
    released = Signal()  # the gesture is over

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for widget in widgets:
            layout.addWidget(widget)

    def show_value(self, value: Value) -> None:
        raise NotImplementedError


class NumberField(Field):
    """A slider and a typed entry. A formula takes the whole width."""

    def __init__(self, setting: Setting, words: Words | None = None) -> None:
        self.slider, self.entry = Slider(setting), Entry(setting.unit, words)
        super().__init__(self.slider, self.entry)
        self.slider.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.slider.moved.connect(self.dragged)
        self.slider.released.connect(self.released)
        self.entry.entered.connect(self.edited)
        self.entry.textEdited.connect(self._make_room)
        self.entry.editingFinished.connect(self._fit)
        self._formula = False

    def show_value(self, value: Value) -> None:
        self._formula = isinstance(value, Expression)
        if not self._formula:
            self.slider.show_value(value)
        self.entry.show_text(short_text(value))
        self.entry.setToolTip(theme.tip(to_text(value)))
        self._fit()

    def begin_formula(self) -> None:
        self._widen(True)
        self.entry.setFocus()
        self.entry.end(False)

    def _make_room(self, text: str) -> None:
        if len(text) > 12 or text.lstrip()[:1] in ("=", "@", "(") or text.lstrip()[:1].isalpha():
            self._widen(True)

    def _fit(self) -> None:
        self._widen(self._formula)

    def _widen(self, wide: bool) -> None:
        self.slider.setHidden(wide)
        needed = (
            self.fontMetrics().horizontalAdvance(self.entry.text()) + self.entry.textMargins().right() + 16
        )
        width = max(ENTRY_WIDTH, needed)
        self.entry.setMinimumWidth(40 if wide else width)
        self.entry.setMaximumWidth(10_000 if wide else width)
        theme.set_style_property(self.entry, "formula", wide)


class VectorField(Field):
    def __init__(self, setting: Setting, words: Words | None = None) -> None:
        self.entries = [Entry(setting.unit if axis == "Z" else "", words) for axis in "XYZ"]
        super().__init__(*self.entries)
        self._value: tuple[Value, ...] = ()
        for axis, entry in enumerate(self.entries):
            entry.entered.connect(lambda text, axis=axis: self._enter(axis, text))

    def show_value(self, value: Value) -> None:
        self._value = value
        for axis, entry, part in zip("XYZ", self.entries, value, strict=True):
            entry.show_text(short_text(part))
            entry.setToolTip(theme.tip(f"{axis}: {to_text(part)}"))
            theme.set_style_property(entry, "formula", isinstance(part, Expression))

    def _enter(self, axis: int, text: str) -> None:
        self.edited.emit((*self._value[:axis], text, *self._value[axis + 1 :]))


class ToggleField(Field):
    def __init__(self) -> None:
        self.box = QCheckBox()
        super().__init__(self.box)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))

    def show_value(self, value: Value) -> None:
        self.box.setChecked(value)


class _Menu(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChoiceField(Field):
    def __init__(self, setting: Setting) -> None:
        self.box = _Menu()
        super().__init__(self.box)
        self.box.addItems(setting.choices)
        self.box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.textActivated.connect(lambda text: self.edited.emit(text))

    def show_value(self, value: Value) -> None:
        self.box.setCurrentText(value)


class TextField(Field):
    """Free text, with a list of suggestions where the node has any."""

    def __init__(self, options: Callable[[], Sequence[str] | None] = lambda: None) -> None:
        self.entry, self.more = Entry(), theme.tool_button("menu-down", "Choose")
        super().__init__(self.entry, self.more)
        self._options = options
        self.more.setProperty("quiet", True)
        self.more.setVisible(options() is not None)
        self.more.clicked.connect(self._suggest)
        self.entry.entered.connect(self.edited)

    def show_value(self, value: Value) -> None:
        self.entry.show_text(to_text(value))

    def _suggest(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for option in self._options() or ():
            menu.addAction(theme.escape_mnemonics(option) or "(none)", partial(self.edited.emit, option))
        if menu.isEmpty():
            menu.addAction("Nothing to choose from").setEnabled(False)
        menu.popup(self.entry.mapToGlobal(self.entry.rect().bottomLeft()))


class ColourField(Field):
    def __init__(self) -> None:
        self.swatch, self.entry = Swatch(), Entry()
        super().__init__(self.swatch, self.entry)
        self.swatch.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.entry.setFixedWidth(ENTRY_WIDTH)
        self.swatch.dragged.connect(self.dragged)
        self.swatch.settled.connect(self.released)
        self.entry.entered.connect(self.edited)

    def show_value(self, value: Value) -> None:
        self.swatch.show_colour(value)
        self.entry.show_text(value)


class FileField(Field):
    def __init__(self, setting: Setting) -> None:
        self.entry, self.browse = Entry(), theme.tool_button("folder-open-outline", "Choose a file")
        super().__init__(self.entry, self.browse)
        self._patterns = " ".join(f"*.{extension.lstrip('.')}" for extension in setting.choices) or "*"
        self.entry.setPlaceholderText("No file")
        self.entry.entered.connect(lambda text: self.edited.emit(text.strip().strip('"')))
        self.browse.clicked.connect(self._browse)

    def show_value(self, value: Value) -> None:
        self.entry.show_text(str(value), from_end=True)  # the file's name says more than its drive's
        self.entry.setToolTip(theme.tip(str(value)))

    def _browse(self) -> None:
        start = str(Path(self.entry.text()).parent) if self.entry.text() else ""
        kinds = f"Suitable files ({self._patterns});;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "Choose a file", start, kinds)[0]:
            self.edited.emit(path)


class RecordsField(Field):
    """What is edited in the viewport can only be counted and cleared here."""

    def __init__(self) -> None:
        self.count, self.clear = theme.label(tone="muted"), QPushButton("Clear")
        super().__init__(self.count, self.clear)
        self.clear.clicked.connect(lambda: self.edited.emit(()))

    def show_value(self, value: Value) -> None:
        self.count.setText(f"{len(value):,}" if value else "None")
        self.clear.setEnabled(bool(value))

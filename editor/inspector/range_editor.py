"""Editing what Randomise may draw for one setting."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QHBoxLayout, QPushButton, QWidget
from superqt import QFlowLayout

from plants.base.errors import SporelingError
from plants.graph.random_range import RandomRange
from plants.graph.settings import Setting
from plants.graph.values import Value

from ..widgets import theme
from . import ranges
from .checklist import NamesField
from .colour_picker import Swatch
from .fields import Field, NumberField, TextField, VectorField

_SHARE = Setting("number", 0.0, "", low=0, high=1)
_HOW_MANY = Setting("integer", 1, "", low=0, high=1000, soft=(1, 12))
_HELP = {
    "between": "Each roll draws a value from this range.",
    "spread": "Turns the drawn value into a range from plant to plant, this share to either side.",
    "from": "Each roll draws from these.",
    "pick": "How many of them each roll ticks.",
    "jitter": "How far a roll may stray from the colour that it drew.",
    "with": "Settings with the same word here rise and fall together, so that they suit each other.",
    "text": "The whole range, as a project file writes it.",
}


class _Palette(Field):
    """A list of colours. A right click removes one."""

    def __init__(self) -> None:
        body = QWidget()
        super().__init__(body)
        self.swatches: list[Swatch] = []
        self.add = theme.tool_button("plus", "Add a colour")
        self.add.clicked.connect(self._add)
        self._flow = QFlowLayout(body)
        self._flow.setContentsMargins(0, 0, 0, 0)
        self._flow.setHorizontalSpacing(3)
        self._flow.setVerticalSpacing(3)
        self._flow.addWidget(self.add)
        self._colours: tuple[str, ...] = ()

    def show_value(self, value: Value) -> None:
        if any(swatch.is_picking for swatch in self.swatches) and len(value) < len(self._colours):
            return  # the colour being picked is passing through another of the list
        self._colours = value
        while len(self.swatches) > len(value):
            self._flow.removeWidget(self.swatches[-1])
            self.swatches[-1].hide()
            self.swatches.pop().deleteLater()
        for number in range(len(self.swatches), len(value)):
            swatch = Swatch()
            swatch.setToolTip("Click to change it. Right-click to remove it.")
            swatch.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            swatch.customContextMenuRequested.connect(lambda _, n=number: self.edited.emit(self._with(n)))
            swatch.dragged.connect(lambda colour, n=number: self.dragged.emit(self._with(n, colour)))
            swatch.settled.connect(self.released)
            self.swatches.append(swatch)
            self._flow.addWidget(swatch)
        for swatch, colour in zip(self.swatches, value, strict=True):
            swatch.show_colour(colour)

    def _with(self, number: int, *colours: str) -> tuple[str, ...]:
        return (*self._colours[:number], *colours, *self._colours[number + 1 :])

    def _add(self) -> None:
        greys = (f"#{level:02x}{level:02x}{level:02x}" for level in (*range(128, 256), 0))
        self.edited.emit(
            (*self._colours, next((grey for grey in greys if grey not in self._colours), "#000000"))
        )
        self.swatches[-1].pick()


class RangeEditor(QFrame):
    edited = Signal(object)  # a `RandomRange`, or None for no range
    dragged = Signal(object)
    released = Signal()
    refused = Signal(str)
    begun = Signal()  # the user wants a range where there is none

    def __init__(self, setting: Setting, names: Callable[[], Field]) -> None:
        """`names` makes the field that ticks the options of a list of names."""
        super().__init__()
        self.setProperty("inset", True)
        self.fields: dict[str, Field] = {}
        self._setting, self._names = setting, names
        self._range: RandomRange | None = None
        self._dragged_from: RandomRange | None = None
        self._form = QFormLayout(self)
        self._form.setContentsMargins(8, 6, 8, 6)
        self._form.setVerticalSpacing(3)
        self.switch = QPushButton()
        self.switch.clicked.connect(lambda: self.edited.emit(None) if self._range else self.begun.emit())
        self.as_text = theme.tool_button("code-braces", "Edit the whole range as text")
        self.as_text.setCheckable(True)
        self.as_text.toggled.connect(lambda: self.show_range(self._range))
        self._title = theme.label(tone="muted")
        top = QHBoxLayout()
        top.addWidget(self._title, 1)
        top.addWidget(self.as_text)
        top.addWidget(self.switch)
        self._form.addRow(top)

    def show_range(self, random_range: RandomRange | None) -> None:
        self._range = random_range
        self._title.setText("Randomise range" if random_range else "Randomise leaves this alone")
        self.switch.setText("Remove" if random_range else "Add a range")
        self.as_text.setVisible(random_range is not None)
        values = {} if random_range is None else ranges.overview(self._setting, random_range)
        if random_range is not None and self.as_text.isChecked():
            values = ranges.as_text(random_range)
        for key, value in values.items():
            if key not in self.fields:
                self._add_field(key)
            self.fields[key].show_value(value)
        for key, field in self.fields.items():
            self._form.setRowVisible(field, key in values)

    def _add_field(self, key: str) -> None:
        setting = self._setting
        field: Field
        if key == "between":
            field = VectorField(setting) if setting.type == "vector" else NumberField(setting)
        elif key == "from" and setting.type in ("toggle", "choice"):
            field = NamesField(lambda: setting.choices or ("on", "off"), wildcard=False)
        elif key == "from":
            field = _Palette() if setting.type == "colour" else self._names()
        elif key in ("with", "text"):
            field = TextField()
        else:
            field = NumberField(_HOW_MANY if key == "pick" else _SHARE)
        field.edited.connect(partial(self._emit_change, key, False))
        field.dragged.connect(partial(self._emit_change, key, True))
        field.released.connect(self._release)
        label = theme.label("Linked by" if key == "with" else key.capitalize(), "muted")
        label.setToolTip(theme.tip(_HELP[key]))
        self.fields[key] = field
        self._form.addRow(label, field)

    def _emit_change(self, key: str, dragging: bool, value: Value) -> None:
        # Every step of a drag starts from the range as it was, so that rounding does not add up.
        start = (self._dragged_from if dragging else None) or self._range
        self._dragged_from = start if dragging else None
        if start is not None:
            try:
                (self.dragged if dragging else self.edited).emit(
                    ranges.with_field(self._setting, start, key, value)
                )
            except SporelingError as error:
                self.refused.emit(str(error))

    def _release(self) -> None:
        self._dragged_from = None
        self.released.emit()

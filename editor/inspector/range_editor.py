"""Editing what Randomise may draw for one setting."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QHBoxLayout, QPushButton, QWidget
from superqt import QFlowLayout

from plants.graph.settings import Setting
from plants.graph.values import Expression, Range, Value, to_json, to_text
from plants.graph.vary import Vary, vary_to_json

from .. import theme
from .checklist import ALL, NamesField
from .fields import Field, NumberField, Swatch, TextField, VectorField
from .sliders import Track, ends_of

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


def first_range(setting: Setting, value: Value, options: tuple[str, ...]) -> Any:
    """A range to start from, round the present value."""
    if setting.type == "vector":
        axis = replace(setting, type="number", default=0.0)
        return [first_range(axis, part, ()) if part else 0 for part in value]
    if setting.is_numeric:
        plain = setting.default if isinstance(value, Expression) else value
        plain = max(setting.low, 0) if isinstance(plain, Expression) else plain
        track, ends = Track.of(setting, plain), ends_of(plain)
        places = (max(track.place(ends[0]) - 0.15, 0), min(track.place(ends[-1]) + 0.15, 1))
        return str(Range(*map(track.value, places)))
    if setting.type == "names":
        return {"from": list(options if ALL in value or not value else value), "pick": "1..3"}
    offered = {"toggle": [True, False], "choice": list(setting.choices)}.get(setting.type, [to_json(value)])
    return {"from": offered, "jitter": 0.2 if setting.type == "colour" else 0}


def described(vary: Vary) -> str:
    if vary.between is not None:
        return f"a value within {to_text(vary.between)}"
    return f"{'one' if vary.pick is None else to_text(vary.pick)} of {len(vary.options)} choices"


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
        self._colours = value
        while len(self.swatches) > len(value):
            self._flow.removeWidget(self.swatches[-1])
            self.swatches.pop().deleteLater()
        for number in range(len(self.swatches), len(value)):
            swatch = Swatch()
            swatch.setToolTip("Click to change it. Right-click to remove it.")
            swatch.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            swatch.customContextMenuRequested.connect(lambda _, n=number: self.edited.emit(self._with(n)))
            swatch.dragged.connect(lambda colour, n=number: self.dragged.emit(self._with(n, colour)))
            swatch.released.connect(self.released)
            self.swatches.append(swatch)
            self._flow.addWidget(swatch)
        for swatch, colour in zip(self.swatches, value, strict=True):
            swatch.show_colour(colour)

    def _with(self, number: int, *colours: str) -> tuple[str, ...]:
        return (*self._colours[:number], *colours, *self._colours[number + 1 :])

    def _add(self) -> None:
        self.edited.emit((*self._colours, self._colours[-1]))
        self.swatches[-1].pick()


class RangeEditor(QFrame):
    edited = Signal(object)  # anything that `parse_vary` takes, or None for no range
    dragged = Signal(object)
    released = Signal()
    begun = Signal()  # the user wants a range where there is none

    def __init__(self, setting: Setting, names: Callable[[], Field]) -> None:
        """`names` makes the field that ticks the options of a list of names."""
        super().__init__()
        self.setProperty("inset", True)
        self.fields: dict[str, Field] = {}
        self._setting, self._names = setting, names
        self._vary: Vary | None = None
        self._form = QFormLayout(self)
        self._form.setContentsMargins(8, 6, 8, 6)
        self._form.setVerticalSpacing(3)
        self.switch = QPushButton()
        self.switch.clicked.connect(lambda: self.edited.emit(None) if self._vary else self.begun.emit())
        self.as_text = theme.tool_button("code-braces", "Edit the whole range as text")
        self.as_text.setCheckable(True)
        self.as_text.toggled.connect(lambda: self.show_range(self._vary))
        self._title = theme.label(tone="muted")
        top = QHBoxLayout()
        top.addWidget(self._title, 1)
        top.addWidget(self.as_text)
        top.addWidget(self.switch)
        self._form.addRow(top)

    def show_range(self, vary: Vary | None) -> None:
        self._vary = vary
        self._title.setText("Randomise range" if vary else "Randomise leaves this alone")
        self.switch.setText("Remove" if vary else "Add a range")
        self.as_text.setVisible(vary is not None)
        values = self._values(vary) if vary else {}
        for key, value in values.items():
            if key not in self.fields:
                self._add_field(key)
            self.fields[key].show_value(value)
        for key, field in self.fields.items():
            self._form.setRowVisible(field, key in values)

    def _values(self, vary: Vary) -> dict[str, Value]:
        kind, options = self._setting.type, vary.options
        simple = not any(isinstance(option, Vary) for option in options) and not self.as_text.isChecked()
        if simple and vary.between is not None:
            return {"between": vary.between, "spread": vary.spread, "with": vary.link}
        if simple and kind == "colour":
            return {"from": options, "jitter": vary.jitter, "with": vary.link}
        if simple and vary.pick is not None:
            return {"from": options, "pick": vary.pick, "with": vary.link}
        if simple and kind in ("toggle", "choice"):
            return {"from": tuple(dict.fromkeys(map(to_text, options))), "with": vary.link}
        return {"text": json.dumps(vary_to_json(vary), ensure_ascii=False)}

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
        field.edited.connect(partial(self._say, key, False))
        field.dragged.connect(partial(self._say, key, True))
        field.released.connect(self.released)
        label = theme.label("Linked by" if key == "with" else key.capitalize(), "muted")
        label.setToolTip(theme.tip(_HELP[key]))
        self.fields[key] = field
        self._form.addRow(label, field)

    def _say(self, key: str, dragging: bool, value: Value) -> None:
        if key != "text":
            raw = {**(vary_to_json(self._vary) if self._vary else {}), key: to_json(value)}
        else:
            try:
                raw = json.loads(value)
            except (ValueError, RecursionError):
                raw = value  # plain text is a range too, and is refused with a reason if it is not
        (self.dragged if dragging else self.edited).emit(raw)

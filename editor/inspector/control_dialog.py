"""Declaring a setting of the user's own on a Controls node."""

from contextlib import suppress

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from plants.base.errors import SporelingError
from plants.graph import edits
from plants.graph.expressions import word_for
from plants.graph.settings import CONTROL_TYPES, LARGEST, Setting
from plants.graph.values import to_text

from ..project.open_project import OpenProject
from ..widgets.form_dialog import FormDialog, number_in

# Each type's name, and the default and the highest value that a new control of it starts with.
_TYPES = {
    "number": ("Number", "0.5", "1"),
    "integer": ("Whole number", "1", "10"),
    "vector": ("X, Y and Z", "0.5", "1"),
    "toggle": ("On or off", "on", "1"),
    "colour": ("Colour", "#c8402a", "1"),
    "choice": ("Choice", "", "1"),
    "points": ("List of points", "0, 0, 0; 0, 0, 1", "1"),
}
_LIMITED = ("number", "integer", "vector")


class ControlDialog(FormDialog):
    def __init__(self, project: OpenProject, node: str, control: str | None, parent: QWidget) -> None:
        """For a new control if `control` is None."""
        super().__init__("Edit Control" if control else "Add Control", parent.window())
        self._project, self._node, self._control = project, node, control
        old = (
            project.document.node(node).controls[control] if control else Setting("number", 0.5, "", 0.0, 1.0)
        )
        self.name = self.add("Name", QLineEdit(control or "", placeholderText="such as height"))
        self.name.setEnabled(control is None)
        self.type = self.add("Type", QComboBox())
        for kind in CONTROL_TYPES:
            self.type.addItem(_TYPES[kind][0], kind)
        self.type.setCurrentIndex(CONTROL_TYPES.index(old.type))
        self.choices = self.add(
            "Choices", QLineEdit(", ".join(old.choices), placeholderText="such as spiral, whorls, opposite")
        )
        self.default = self.add("Default", QLineEdit(to_text(old.default)))
        self.low = self.add("Lowest", QLineEdit(to_text(old.low)))
        self.high = self.add("Highest", QLineEdit(to_text(old.high)))
        self.unit = self.add("Unit", QLineEdit(old.unit, placeholderText="such as m"))
        self.help = self.add("Help", QLineEdit(old.help, placeholderText="what it changes"))
        self.type.currentIndexChanged.connect(self._suggest_for_type)
        self._enable_for_type()

    def _suggest_for_type(self) -> None:
        _, default, high = _TYPES[self.type.currentData()]
        for entry, text in ((self.default, default), (self.low, "0"), (self.high, high)):
            if not entry.isModified():
                entry.setText(text)
        self._enable_for_type()

    def _enable_for_type(self) -> None:
        kind = self.type.currentData()
        self.choices.setEnabled(kind == "choice")
        self.default.setPlaceholderText("the first" if kind == "choice" else "")
        for entry in (self.low, self.high, self.unit):
            entry.setEnabled(kind in _LIMITED)

    def submit(self) -> None:
        document = self._project.document
        node, name = document.node(self._node), self._control or word_for(self.name.text().strip())
        if not self.name.text().strip() or (self._control is None and name in node.settings):
            raise SporelingError(f"Give it a name that {node.name} does not have yet.")
        kind, low, high = self.type.currentData(), -LARGEST, LARGEST
        if kind in _LIMITED:
            low, high = number_in(self.low, "Lowest"), number_in(self.high, "Highest")
        if low >= high:
            raise SporelingError("Lowest must be under Highest.")
        choices = (
            tuple(filter(None, map(str.strip, self.choices.text().split(",")))) if kind == "choice" else ()
        )
        default = self.default.text().strip() or next(iter(choices), "")
        unit = self.unit.text().strip() if kind in _LIMITED else ""
        setting = Setting(kind, default, self.help.text(), low, high, unit=unit, choices=choices)
        document = edits.set_control(document, node.name, name, setting)
        # Its value, range and lock stay wherever the new declaration allows them.
        with suppress(KeyError, SporelingError):
            document = edits.set_value(document, node.name, name, node.links.get(name) or node.values[name])
        with suppress(KeyError, SporelingError):
            document = edits.set_range(document, node.name, name, node.ranges[name])
        document = edits.set_locked(document, node.name, name, name in node.locked)
        self._project.apply(document, f"{'Edit' if self._control else 'Add'} control {name}")

"""The list of a shape's sockets, and the typed values of the picked one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QListWidget, QMenu, QToolButton, QVBoxLayout, QWidget

from plants.base.errors import SporelingError
from plants.kitbash.importing.sockets import aimed, direction
from plants.kitbash.kit import BASE, Socket

from ..inspector.entry import Entry
from ..widgets import theme
from ..widgets.form_dialog import number_in

_AIMS = {
    "Up (+Z)": (0, 0, 1), "Down (−Z)": (0, 0, -1), "Right (+X)": (1, 0, 0),
    "Left (−X)": (-1, 0, 0), "Back (+Y)": (0, 1, 0), "Front (−Y)": (0, -1, 0),
}  # fmt: skip


class SocketForm(QWidget):
    picked = Signal(int)
    changed = Signal(object)  # the picked socket, with what was typed
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.list = QListWidget()
        self.add = theme.tool_button("plus", "Add a socket at the top of the shape")
        self.remove = theme.tool_button("minus", "Remove this socket")
        self.name, self.radius = Entry(), Entry("m")
        self.position, self.aim = [Entry(axis) for axis in "xyz"], [Entry(axis) for axis in "xyz"]
        self.aims = theme.tool_button("axis-arrow", "Aim along an axis")
        self._about = theme.label(tone="muted", wrap=True)
        self._values = QWidget()
        self._socket: Socket | None = None
        self._lay_out()
        menu = QMenu(self.aims)
        for name, vector in _AIMS.items():
            menu.addAction(name, partial(self._aim, vector))
        self.aims.setMenu(menu)
        self.aims.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.list.currentRowChanged.connect(self.picked)
        self.name.entered.connect(partial(self._typed, "name"))
        for field, entries in (("position", self.position), ("aim", self.aim), ("radius", [self.radius])):
            for entry in entries:
                entry.entered.connect(partial(self._typed, field))

    def show_sockets(self, sockets: Sequence[Socket], row: int, editable: bool) -> None:
        names = [socket.name for socket in sockets]
        with QSignalBlocker(self.list):
            if names != [self.list.item(number).text() for number in range(self.list.count())]:
                self.list.clear()
                self.list.addItems(names)
            self.list.setCurrentRow(row)
        self._socket = socket = sockets[row] if row >= 0 else None
        self.add.setEnabled(editable)
        for widget in (self.remove, self._values):
            widget.setEnabled(editable and socket is not None)
        self.name.show_text(socket.name if socket else "")
        values = [*socket.position, *direction(socket).round(3), socket.radius] if socket else []
        for number, entry in enumerate([*self.position, *self.aim, self.radius]):
            entry.show_text(f"{round(values[number], 5) + 0.0:.5g}" if socket else "")
        if socket is None:
            self._about.setText("")
        elif socket.name.lower() == BASE:
            self._about.setText("The shape sits on its parent by this socket.")
        else:
            self._about.setText("A child grows from here, along the arrow. It finds the socket by its name.")

    def _lay_out(self) -> None:
        heading = QHBoxLayout()
        heading.addWidget(theme.label("Sockets", "heading"), 1)
        heading.addWidget(self.add)
        heading.addWidget(self.remove)
        form = QFormLayout(self._values)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", self.name)
        rows: dict[str, list[QWidget]] = {"Position": [*self.position], "Aim": [*self.aim, self.aims]}
        for name, widgets in rows.items():
            row = QHBoxLayout()
            row.setSpacing(3)
            for widget in widgets:
                row.addWidget(widget)
            form.addRow(name, row)
        form.addRow("Radius", self.radius)
        self.radius.setToolTip("A child's base is fitted to this radius. 0 leaves the child as it is.")
        self.list.setMinimumHeight(60)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(heading)
        column.addWidget(self.list, 1)
        column.addWidget(self._values)
        column.addWidget(self._about)

    def _aim(self, vector: Sequence[float]) -> None:
        if not any(vector):
            self.refused.emit("A socket must point somewhere: its aim cannot be 0, 0, 0.")
        elif self._socket is not None:
            self.changed.emit(aimed(self._socket, vector))

    def _typed(self, field: str, text: str) -> None:
        if self._socket is None:
            return
        try:
            if field == "aim":
                self._aim([number_in(entry, "Aim") for entry in self.aim])
            elif field == "position":
                position = tuple(number_in(entry, "Position") for entry in self.position)
                self.changed.emit(replace(self._socket, position=position))
            elif field == "radius":
                self.changed.emit(replace(self._socket, radius=number_in(self.radius, "Radius")))
            else:
                self.changed.emit(replace(self._socket, name=text.strip()))
        except SporelingError as error:
            self.refused.emit(str(error))

"""The base of small dialogs: labelled fields, and a refusal that leaves them open to be mended."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from plants.base.errors import SporelingError
from plants.graph.parsing import parse
from plants.graph.settings import Setting

from . import theme

_Widget = TypeVar("_Widget", bound=QWidget)
_ANY_NUMBER = Setting("number", 0.0, "")


def number_in(entry: QLineEdit, what: str, setting: Setting = _ANY_NUMBER) -> float:
    """The one plain number that has been typed."""
    try:
        value = parse(setting, entry.text())
    except SporelingError as error:
        raise SporelingError(f"{what}: {error}") from error
    if not isinstance(value, int | float):
        raise SporelingError(f"{what} must be one plain number.")
    return value


class FormDialog(QDialog):
    def __init__(self, title: str, parent: QWidget, about: str = "", verb: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout()
        self.refusal = theme.label(tone="error", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 12)
        if about:
            layout.addWidget(theme.label(about, "muted", wrap=True))
        layout.addLayout(self.form)
        layout.addWidget(self.refusal)
        layout.addWidget(buttons)
        buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        self.setMinimumWidth(440)

    def add(self, name: str, widget: _Widget) -> _Widget:
        self.form.addRow(name, widget)
        return widget

    def submit(self) -> None:
        """Do what the dialog is for, or raise a `SporelingError`."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.submit()
        except SporelingError as error:
            self.refusal.setText(str(error))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            super().accept()

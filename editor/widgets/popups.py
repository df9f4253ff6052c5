"""Messages, questions and pop-up lists. Whatever they are given is shown as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget


def place(popup: QWidget, position: QPoint) -> None:
    """Move a pop-up as near to a place on the screen as keeps all of it in view."""
    room = (QGuiApplication.screenAt(position) or popup.screen()).availableGeometry()
    x = max(min(position.x(), room.right() - popup.width()), room.left())
    popup.move(x, max(min(position.y(), room.bottom() - popup.height()), room.top()))


def _box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Sporeling")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget | None, text: str, details: str = "") -> QMessageBox:
    """Show a message, and return without waiting for it to be read."""
    box = _box(parent, text)
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
    return box


def ask(parent: QWidget, text: str, answers: Sequence[str]) -> str | None:
    """One of the answers, of which the first is the default, or None for Cancel."""
    box = _box(parent, text)
    role = QMessageBox.ButtonRole
    buttons = [
        box.addButton(a, role.DestructiveRole if n else role.AcceptRole) for n, a in enumerate(answers)
    ]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next(
        (a for a, button in zip(answers, buttons, strict=True) if button is box.clickedButton()), None
    )

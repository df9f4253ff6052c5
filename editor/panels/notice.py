"""A bar that says one thing, with buttons to act on it."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton

from ..widgets import theme

_STYLES = {
    "error": ("alert-circle", theme.ERROR),
    "warning": ("alert", theme.WARNING),
    "news": ("information-outline", theme.FORMULA),
}
_LONGEST = 600  # characters


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("notice", True)
        self.text = theme.label(wrap=True)
        self.text.setMinimumWidth(100)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: dict[str, QPushButton] = {}
        self._icon = QLabel()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 5, 6, 5)
        self._row.addWidget(self._icon)
        self._row.addWidget(self.text, 1)
        self.hide()

    def show_message(
        self, text: str, tone: str, choices: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        """Tones: error, warning, news."""
        for button in self.buttons.values():
            button.hide()
            button.deleteLater()
        self.buttons = {title: QPushButton(title) for title in choices or {}}
        for title, run in (choices or {}).items():
            self.buttons[title].clicked.connect(lambda _=False, run=run: run())
            self._row.addWidget(self.buttons[title])
        self._icon.setPixmap(theme.icon(*_STYLES[tone]).pixmap(18))
        self.text.setText(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
        self.show()

"""A line to type a value in."""

import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from ..widgets import theme

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_EDITING = (
    QKeySequence.StandardKey.Copy,
    QKeySequence.StandardKey.Cut,
    QKeySequence.StandardKey.Paste,
    QKeySequence.StandardKey.SelectAll,
)


class Entry(QLineEdit):
    """Says `entered` on Enter or on leaving, if the text was changed. Escape takes the change back."""

    entered = Signal(object)  # the text

    def __init__(self, unit: str = "", words: Callable[[], Iterable[str]] | None = None) -> None:
        """`words` gives what to offer while a formula is typed."""
        super().__init__()
        self._unit = unit
        self._words = words
        self._completer: QCompleter | None = None
        self._shown = ""
        self._focused_by_click = False
        self.setMinimumWidth(40)
        self.setAcceptDrops(False)  # so that a dropped file reaches the window, and is not typed in
        self.setTextMargins(0, 0, self.fontMetrics().horizontalAdvance(unit) + 2 if unit else 0, 0)
        self.editingFinished.connect(self._finish)
        self.textEdited.connect(self._offer)

    @property
    def is_typing(self) -> bool:
        """Whether it holds text that has not been entered yet."""
        return self.text() != self._shown

    def show_text(self, text: str, from_end: bool = False) -> None:
        """Being shown the same value again disturbs neither the typing nor the selection."""
        if text != self._shown:
            self._shown = text
            self._revert(from_end)

    def _revert(self, from_end: bool = False) -> None:
        self.setText(self._shown)
        self.setCursorPosition(len(self._shown) if from_end else 0)

    def _finish(self) -> None:
        if self.is_typing:
            self._shown = self.text()
            self.entered.emit(self.text())

    def event(self, event: QEvent) -> bool:
        # A line edit claims keys such as Ctrl+Z and Ctrl+E, which the window's menus need more.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            command = event.modifiers() & Qt.KeyboardModifier.ControlModifier and event.key() <= Qt.Key.Key_Z
            typing = self.is_typing and event.matches(QKeySequence.StandardKey.Undo)
            if command and not typing and not any(map(event.matches, _EDITING)):
                event.ignore()
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer and self._completer.popup()
        if popup and popup.isVisible() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # the list of words takes it
        elif event.key() == Qt.Key.Key_Escape and self.is_typing:
            self._revert()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._focused_by_click = event.reason() == Qt.FocusReason.MouseFocusReason

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        # Now, and not by a timer: keys that queued up while the editor was busy come before any timer.
        if self._focused_by_click and not self.property("formula"):
            self.selectAll()
        self._focused_by_click = False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._unit and self.text():
            with QPainter(self) as painter:
                painter.setPen(QColor(theme.FAINT))
                after_text = self.fontMetrics().horizontalAdvance(self.text()) + 11
                left = min(after_text, self.width() - self.textMargins().right() - 3)
                painter.drawText(
                    self.rect().adjusted(left, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._unit
                )

    def _word(self) -> str:
        """The name that is being typed. A word straight after a number is its unit."""
        found = re.search(r"(?<![\w.])(?<!\d )(?:@|[^\W\d])[\w.]*$", self.text()[: self.cursorPosition()])
        return found[0] if found else ""

    def _offer(self) -> None:
        word = self._word().casefold()
        offered = [w for w in self._words() if w.casefold().startswith(word)] if self._words and word else []
        if self._word() in offered:
            offered = []
        if offered and self._completer is None:
            self._completer = QCompleter(self)
            self._completer.setWidget(self)
            self._completer.activated.connect(self._complete)
        if self._completer is not None and (popup := self._completer.popup()):
            self._completer.setModel(QStringListModel(offered, self._completer))
            if offered:
                popup.setMinimumWidth(220)
                self._completer.complete()
                popup.setCurrentIndex(popup.model().index(0, 0))
            else:
                popup.hide()

    def _complete(self, word: str) -> None:
        self.cursorBackward(True, len(self._word()))
        self.insert(word)

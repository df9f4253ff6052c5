"""A command's title, key, icon and effect, kept as one record."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QToolBar

from . import theme

Keys = str | QKeySequence.StandardKey
# A Mac's delete key is Backspace to Qt, and its laptops have no other.
DELETE_KEYS = ("Del", "Backspace")


@dataclass(frozen=True)
class Command:
    title: str
    run: Callable[[], object]
    keys: Keys | tuple[Keys, ...] = ()
    icon: str = ""
    help: str = ""
    checkable: bool = False
    repeats: bool = False  # whether holding its key down runs it again and again

    def action(self, parent: QObject) -> QAction:
        action = QAction(self.title, parent, checkable=self.checkable, autoRepeat=self.repeats)
        sequences: list[QKeySequence] = []
        for keys in self.keys if isinstance(self.keys, tuple) else (self.keys,):
            found = [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
            sequences += [sequence for sequence in found if sequence not in sequences]
        action.setShortcuts(sequences)
        if self.icon:
            action.setIcon(theme.icon(self.icon))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((self.help or action.toolTip()) + (f" ({shortcut})" if shortcut else ""))
        action.triggered.connect(lambda: self._trigger())
        return action

    def _trigger(self) -> None:
        finish_typing()
        self.run()


def describe_nodes(names: Collection[str]) -> str:
    """For the name of an undo step."""
    return next(iter(names)) if len(names) == 1 else f"{len(names)} nodes"


def finish_typing() -> None:
    """Take a value that has been typed but not entered, so that Save or Export does not miss it."""
    if isinstance(entry := QApplication.focusWidget(), QLineEdit):
        entry.editingFinished.emit()


def add_actions(holder: QMenu | QToolBar, actions: Iterable[QAction | None]) -> None:
    """Add actions to a menu or tool bar, with a separator for each None."""
    for action in actions:
        if action is None:
            holder.addSeparator()
        else:
            holder.addAction(action)

"""Choosing what a Species or a new Layer grows: from the gallery, or a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QVBoxLayout, QWidget

from plants.graph.storage import SUFFIX
from plants.readers.model import model_suffixes

from ..system import preferences
from .gallery import Entry, Gallery, entries

_HINT = "Pick a template, or open a project or a model of your own."
_FIRST = ("Your templates", "Trees", "Ground cover", "Plants", "Mushrooms", "Recent")
_MIXED = ("Levels", "Landscapes")  # no one density suits all that is in these
_ADD = "Add These"


def _for_layers() -> list[Entry]:
    found = [entry for entry in entries() if entry.heading not in _MIXED]
    return sorted(found, key=lambda entry: (*_FIRST, entry.heading).index(entry.heading))


class SourcePicker(QDialog):
    def __init__(
        self, parent: QWidget, take: Callable[[list[str | Path]], object], several: bool = False
    ) -> None:
        """`take` is given templates' names, or paths of projects or models: `several`, for layers, or one."""
        super().__init__(parent.window())
        self.setWindowTitle("Add Layers" if several else "Choose a Species")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(980, 680).boundedTo(parent.window().size()))
        self._take, self._several = take, several
        self._marked: list[str | Path] = []
        buttons: dict[str, tuple[str, Callable[[], object]]] = {"Open…": ("folder-open-outline", self.browse)}
        if several:
            buttons[_ADD] = ("check", partial(self._finish, []))
            hint = f"{_HINT} For several, hold Ctrl or Shift as you click."
            self.gallery = Gallery(buttons, hint, _for_layers, 110)
            self.gallery.buttons[_ADD].setEnabled(False)
        else:
            self.gallery = Gallery(buttons, _HINT)
        self.gallery.chosen.connect(self._choose)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.gallery)
        self.gallery.search.setFocus()

    def browse(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *model_suffixes()))
        kinds, start = f"Projects and models ({patterns});;All files (*)", str(preferences.usual_folder())
        if name := QFileDialog.getOpenFileName(self, "Choose a Species", start, kinds)[0]:
            self._finish([Path(name)])

    def _choose(self, source: str | Path) -> None:
        held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        if not (self._several and QApplication.keyboardModifiers() & held):
            self._finish([source])
            return
        others = [other for other in self._marked if other != source]
        self._marked = others if source in self._marked else [*others, source]
        self.gallery.tile(source).mark_current(source in self._marked)
        self.gallery.buttons[_ADD].setEnabled(bool(self._marked))

    def _finish(self, last: list[str | Path]) -> None:
        take, chosen = self._take, list(dict.fromkeys([*self._marked, *last]))
        self.accept()
        take(chosen)

"""Choosing what a Species grows: from the gallery, or a file."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QVBoxLayout, QWidget

from plants.graph.storage import SUFFIX
from plants.readers.model import model_suffixes

from ..system import preferences
from .gallery import Gallery


class SourcePicker(QDialog):
    def __init__(self, parent: QWidget, take: Callable[[str | Path], object]) -> None:
        """`take` is given a template's name, or the path of a project or a model."""
        super().__init__(parent.window())
        self.setWindowTitle("Choose a Species")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(980, 680).boundedTo(parent.window().size()))
        self._take = take
        self.gallery = Gallery(
            None, self.browse, "Pick a template, or open a project or a model of your own."
        )
        self.gallery.chosen.connect(self._choose)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.gallery)
        self.gallery.search.setFocus()

    def browse(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *model_suffixes()))
        kinds, start = f"Projects and models ({patterns});;All files (*)", str(preferences.usual_folder())
        if name := QFileDialog.getOpenFileName(self, "Choose a Species", start, kinds)[0]:
            self._choose(Path(name))

    def _choose(self, source: str | Path) -> None:
        self.accept()
        self._take(source)

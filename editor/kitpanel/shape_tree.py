"""Every kit in reach, with its parts and their shapes."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from plants.base.errors import SporelingError
from plants.base.folders import is_built_in
from plants.graph import kit_use
from plants.graph.document import Document
from plants.kitbash.kit import read_kit

from ..widgets import theme
from .chosen import Chosen


class ShapeTree(QTreeWidget):
    chose = Signal(object)  # a Chosen

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.shapes: dict[Chosen, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._say)

    def show_kits(self, document: Document, current: Chosen | None) -> None:
        opened = {(c.kit, c.part) for c, item in self.shapes.items() if self._is_in_view(item)}
        with QSignalBlocker(self):
            self.shapes = {}
            self.clear()
            for folder in kit_use.kit_folders(document).values():
                self._add_kit(folder, kit_use.revision_of(document, folder), opened)
            if current in self.shapes:
                self.setCurrentItem(self.shapes[current])

    def _add_kit(self, folder: Path, revision: int, opened: set[tuple[Path, str]]) -> None:
        own, top = not is_built_in(folder), QTreeWidgetItem(self, [folder.name])
        top.setIcon(0, theme.icon("folder-outline") if own else theme.icon("lock-outline", theme.FAINT))
        top.setToolTip(0, theme.tip(str(folder) if own else f"Built in, revision {revision}"))
        try:
            parts = read_kit(folder, revision).parts
        except SporelingError as error:
            top.setIcon(0, theme.icon("alert-outline", theme.ERROR))
            top.setToolTip(0, theme.tip(str(error)))
            return
        for name, part in parts.items():
            branch = QTreeWidgetItem(top, [name])
            self.shapes |= {
                Chosen(folder, name, s, revision): QTreeWidgetItem(branch, [s]) for s in part.shapes
            }
            branch.setExpanded(own or (folder, name) in opened)
            top.setExpanded(top.isExpanded() or branch.isExpanded())

    @staticmethod
    def _is_in_view(item: QTreeWidgetItem) -> bool:
        branch = item.parent()
        return bool(branch and branch.isExpanded() and (top := branch.parent()) and top.isExpanded())

    def _say(self, current: QTreeWidgetItem | None) -> None:
        if chosen := next((chosen for chosen, item in self.shapes.items() if item is current), None):
            self.chose.emit(chosen)

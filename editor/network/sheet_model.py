"""A sheet as a Qt model, which reads only the rows that are looked at."""

from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from plants.geometry.tables import Array

from .sheets import Sheet, cell_texts

MOST_ROWS = 60_000_000  # Qt measures a table's height in 32-bit pixels
_BLOCK = 64  # rows that are read together
_KEPT_BLOCKS = 1024
_Index: TypeAlias = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_TEXT, _ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet = Sheet()
        self._order: Array | None = None
        self._arrows: dict[int, str] = {}  # for the heading of the column that is sorted
        self._blocks: dict[tuple[int, int], list[str]] = {}

    def show(self, sheet: Sheet, by: int = -1, descending: bool = False) -> None:
        """Show a sheet, sorted by the column numbered `by`, or in its own order."""
        self.beginResetModel()
        self.sheet, self._order, self._blocks = sheet, None, {}
        self._arrows = {by: "↓ " if descending else "↑ "}
        if by >= 0:
            order = np.argsort(sheet.columns[by].read(np.arange(sheet.rows)), kind="stable")
            self._order = order[::-1] if descending else order
        self.endResetModel()

    def elements(self, start: int, stop: int) -> Array:
        """The numbers of the elements in these rows."""
        stop = min(stop, self.sheet.rows)
        return np.arange(start, stop) if self._order is None else self._order[start:stop]

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else min(self.sheet.rows, MOST_ROWS)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() or not self.sheet.rows else len(self.sheet.columns)

    def data(self, index: _Index, role: int = _TEXT) -> Any:
        if role != _TEXT:
            return _RIGHT if role == _ALIGNMENT else None
        block, row = divmod(index.row(), _BLOCK)
        key = (block, index.column())
        if key not in self._blocks:
            if len(self._blocks) >= _KEPT_BLOCKS:
                self._blocks.clear()
            rows = self.elements(block * _BLOCK, (block + 1) * _BLOCK)
            column = self.sheet.columns[index.column()]
            self._blocks[key] = cell_texts(column.read(rows), column.decimals)
        return self._blocks[key][row]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role != _TEXT:
            return _RIGHT if role == _ALIGNMENT else None
        if orientation == Qt.Orientation.Horizontal:
            return self._arrows.get(section, "") + self.sheet.columns[section].title
        return str(section if self._order is None else self._order[section])

"""The attributes of whatever the viewport shows, as a spreadsheet."""

from PySide6.QtCore import QItemSelectionModel, QSize, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QHeaderView,
    QSizePolicy,
    QTabBar,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from ..project.open_project import OpenProject
from ..widgets import theme
from . import sheets
from .sheet_model import MOST_ROWS, SheetModel
from .sheets import TITLES, Sheet, Source

_MOST_COPIED = 1_000_000  # cells
_STYLE = f"""
QTableView {{ background: {theme.FIELD}; alternate-background-color: #1d2024; border: none; outline: none; }}
QHeaderView, QTableCornerButton::section {{ background: {theme.PANEL}; border: none; }}
QHeaderView::section {{ background: {theme.PANEL}; color: {theme.MUTED}; border: none; padding: 3px 4px; }}
QHeaderView::section:horizontal {{ border-left: 1px solid {theme.WINDOW}; }}
"""


class _Table(QTableView):
    def __init__(self, project: OpenProject) -> None:
        super().__init__()
        self._project = project
        self.rows = SheetModel(self)
        self.setModel(self.rows)
        self.setStyleSheet(_STYLE)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that knows the selection visits every selected cell each time that it is painted.
            header.setSelectionModel(QItemSelectionModel(self.rows, self))
        self.horizontalHeader().sectionPressed.disconnect()  # a click sorts, and selects nothing
        self.horizontalHeader().sectionEntered.disconnect()

    def fit_columns(self) -> None:
        metrics, rows = self.fontMetrics(), self.rows
        last = rows.rowCount() - 1
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance(f"{last:04}") + 16)
        for column in range(rows.columnCount()):
            cells = [rows.data(rows.index(row, column)) for row in (0, last // 2, last)]
            widest = max(metrics.horizontalAdvance(f"-{text}") for text in cells)
            title = metrics.horizontalAdvance(rows.sheet.columns[column].title)
            self.setColumnWidth(column, max(widest + 16, title + 28))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        """Copy the selected cells under their titles, with tabs between, as spreadsheets take them."""
        selection = self.selectionModel().selection()
        if selection.isEmpty():
            return
        area = selection.first()
        columns = self.rows.sheet.columns[area.left() : area.right() + 1]
        count = min(area.height(), _MOST_COPIED // len(columns))
        elements = self.rows.elements(area.top(), area.top() + count)
        cells = [[_cell(c.title), *map(_cell, c.read(elements).astype(str).tolist())] for c in columns]
        QGuiApplication.clipboard().setText(
            "".join("\t".join(row) + "\n" for row in zip(*cells, strict=True))
        )
        if count < area.height():
            self._project.message.emit(f"Copied the first {count:,} of {area.height():,} rows.")


def _cell(text: str) -> str:
    """Text that stays one cell in a spreadsheet, and is not taken for a formula there."""
    text = " ".join(text.split())
    number = text[1:2].isdigit() and not text.strip("+-.e0123456789")
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) and not number else text


class AttributeTable(QWidget):
    def __init__(self, project: OpenProject, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._project = project
        self._sources: list[Source] = []
        self._wanted = TITLES[0]  # the user's choice, to come back to when there are such elements again
        self._sorting = ("", False)  # a column's title, and whether the largest comes first
        self._titles: list[str] = []
        self.tabs = QTabBar(expanding=False)
        for title in TITLES:
            self.tabs.addTab(title)
        self.source = QComboBox()
        self.source.setToolTip("A node's own geometry, or the plants of one species before they are placed")
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.source.setMaximumWidth(240)
        self.caption = theme.label(tone="muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.warning = theme.label(tone="warning", wrap=True)
        self.warning.setMargin(3)
        self.table = _Table(project)
        strip = QHBoxLayout()
        strip.setContentsMargins(0, 0, 8, 0)
        strip.setSpacing(8)
        strip.addWidget(self.tabs)
        strip.addWidget(self.caption, 1)
        strip.addWidget(self.source)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(strip)
        layout.addWidget(self.table)
        layout.addWidget(self.warning)
        self.tabs.currentChanged.connect(self._choose)
        self.source.activated.connect(self._show_source)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        project.generated.connect(self._sync)
        project.problems_changed.connect(self._explain)

    def sizeHint(self) -> QSize:
        return QSize(720, 300)

    def showEvent(self, event: QShowEvent) -> None:
        self._sync()

    def hideEvent(self, event: QHideEvent) -> None:
        self._sources = []  # so as not to keep a mesh that the project has done with
        self.table.rows.show(Sheet())

    def _sync(self) -> None:
        if not self.isVisible():
            return
        self._sources = sheets.sources(self._project.outcome.geometry)
        titles = [" ".join(source.title.split()) for source in self._sources]
        if titles != [self.source.itemText(index) for index in range(self.source.count())]:
            before = self.source.currentText()
            self.source.clear()
            self.source.addItems(titles)
            self.source.setCurrentText(before)
        self.source.setVisible(bool(self._project.outcome.geometry.pools))
        self._show_source()

    def _show_source(self) -> None:
        found = self._sources[self.source.currentIndex()].sheets
        filled = [title for title in TITLES if found[title].rows] or [TITLES[0]]
        self.tabs.blockSignals(True)
        for index, title in enumerate(TITLES):
            self.tabs.setTabText(index, f"{title}  {found[title].rows:,}")
            self.tabs.setTabVisible(index, title in filled)
        self.tabs.setCurrentIndex(TITLES.index(self._wanted if self._wanted in filled else filled[0]))
        self.tabs.blockSignals(False)
        self._show_sheet()

    def _choose(self, index: int) -> None:
        self._wanted, self._sorting = TITLES[index], ("", False)
        self._show_sheet()
        self.table.scrollToTop()

    def _sort(self, section: int) -> None:
        """Upwards, then downwards, then not at all."""
        column = self.table.rows.sheet.columns[section]
        if column.sortable:
            turns = {(column.title, False): (column.title, True), (column.title, True): ("", False)}
            self._sorting = turns.get(self._sorting, (column.title, False))
            self.table.scrollToTop()
        self._show_sheet()

    def _show_sheet(self) -> None:
        table, (title, descending) = self.table, self._sorting
        sheet = self._sources[self.source.currentIndex()].sheets[TITLES[self.tabs.currentIndex()]]
        titles = [column.title for column in sheet.columns] if sheet.rows else []
        by = titles.index(title) if title in titles else -1
        bars = [(bar, bar.value()) for bar in (table.verticalScrollBar(), table.horizontalScrollBar())]
        widths = [table.columnWidth(column) for column in range(table.rows.columnCount())]
        table.rows.show(sheet, by, descending)
        table.fit_columns()
        for column, width in enumerate(widths if titles == self._titles else ()):
            table.setColumnWidth(column, max(width, table.columnWidth(column)))
        self._titles = titles
        table.updateGeometries()
        for bar, value in bars:
            bar.setValue(value)
        self._explain()

    def _explain(self) -> None:
        name, rows = " ".join(self._project.outcome.node.split()), self.table.rows.sheet.rows
        text = name if rows else f"{name} gives no geometry" if name else "Nothing to show"
        self.caption.setText("" if rows and self.source.currentText().endswith(f" in {name}") else text)
        remarks = (
            (self._project.error and name, f"This is {name} as it was before the error."),
            (rows > MOST_ROWS, f"Only the first {MOST_ROWS:,} rows are shown."),
        )
        self.warning.setText(" ".join(remark for due, remark in remarks if due))
        self.warning.setVisible(bool(self.warning.text()))

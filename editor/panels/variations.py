"""Variations: twelve candidates to breed from, and the starred ones to export."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from plants.editing.rolling import brought_back, fresh_seed, rolled
from plants.graph.document import Document
from plants.graph.randomise import randomised
from plants.graph.settings import Setting

from .. import exporting
from ..inspector.sliders import Slider
from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.thumbnails import Thumbnails, scene_of
from ..widgets.tiles import Tile

CANDIDATES = 12
_COLUMNS = 4
_PICTURE = QSize(280, 200)


class Candidate(Tile):
    def __init__(self) -> None:
        super().__init__(placeholder="sprout-outline")
        self.document = Document()
        self.star = theme.tool_button("star-outline", "Star it, to export with the others")
        self.star.setCheckable(True)
        self.star.setIconSize(QSize(20, 20))
        self.star.setProperty("floating", True)
        self.star.toggled.connect(self._show_star)
        self._show_star(False)
        self.setMinimumSize(140, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        corner = QVBoxLayout(self)
        corner.setContentsMargins(6, 6, 6, 6)
        corner.addWidget(self.star, alignment=Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)

    def _show_star(self, lit: bool) -> None:
        self.star.setIcon(theme.icon("star", theme.WARNING) if lit else theme.icon("star-outline"))


class Variations(QDialog):
    def __init__(self, project: OpenProject, adopt: Callable[[Document, str], None], parent: QWidget) -> None:
        """`adopt` makes a candidate the project's document, as one undo step with this label."""
        super().__init__(parent)
        self.setWindowTitle("Variations")
        self.starred: list[Document] = []
        self.amount = 0.5
        self._project, self._adopt = project, adopt
        self._bred_from: Document | None = None
        self.thumbnails = Thumbnails(self)
        self.candidates = [Candidate() for _ in range(CANDIDATES)]
        self.parent_tile = Tile(placeholder="sprout-outline")
        self.parent_tile.setFixedSize(98, 70)
        self.parent_tile.setEnabled(False)
        self.slider = Slider(Setting("number", 0.5, "", low=0, high=1))
        self.slider.show_value(self.amount)
        self.more = QPushButton(theme.icon("dice-multiple-outline"), "Twelve More")
        self.export, self.unstar, self.close_button = (
            QPushButton(),
            QPushButton("Clear Stars"),
            QPushButton("Done"),
        )
        self.back = QPushButton(theme.icon("undo"), "Back")
        self.back.setShortcut(QKeySequence.StandardKey.Undo)
        self.back.setToolTip("Take the last choice back")
        self.back.clicked.connect(self._go_back)
        self._ancestors: list[Document] = []
        self.close_button.setDefault(True)
        self._lay_out()
        self.resize(QSize(1000, 680).boundedTo(self.screen().availableSize() - QSize(40, 70)))
        for candidate in self.candidates:
            candidate.clicked.connect(partial(self._choose, candidate))
            candidate.star.clicked.connect(partial(self._star, candidate))
        self.slider.moved.connect(self._set_amount)
        self.slider.released.connect(self.breed)
        self.more.clicked.connect(self.breed)
        self.export.clicked.connect(self._export)
        self.unstar.clicked.connect(self._clear_stars)
        self.close_button.clicked.connect(self.accept)
        self.finished.connect(self.thumbnails.clear)
        self.thumbnails.ready.connect(self._show_picture)
        self.thumbnails.failed.connect(self._show_failure)

    def begin(self) -> None:
        self._ancestors = []
        self.open()
        self.breed()

    def breed(self) -> None:
        """Draw twelve new candidates from the project as it is now."""
        document, cache, size = (
            self._project.document,
            self._project.cache,
            _PICTURE * self.devicePixelRatioF(),
        )
        self.back.setEnabled(bool(self._ancestors))
        self.thumbnails.clear()
        if self._bred_from is not document:
            self.thumbnails.request(self.parent_tile, scene_of(document, cache), size, light=document.light)
        for candidate in self.candidates:
            seed = fresh_seed()
            whole = self.amount >= 1
            candidate.document = (
                rolled(document, seed, self._project.source)
                if whole
                else randomised(document, seed, amount=self.amount)
            )
            candidate.show_picture(QPixmap())
            candidate.placeholder = "sprout-outline"
            candidate.setToolTip("")
            self.thumbnails.request(
                candidate, scene_of(candidate.document, cache), size, light=document.light
            )
        self._show_stars()

    def _lay_out(self) -> None:
        scale = QHBoxLayout()
        scale.addWidget(theme.label("Like this one"))
        scale.addWidget(self.slider, 1)
        scale.addWidget(theme.label("Anything"))
        scale.addSpacing(16)
        scale.addWidget(self.back)
        scale.addWidget(self.more)
        beside = QVBoxLayout()
        beside.addWidget(
            theme.label(
                "Click the one you like best: it becomes your patch, and breeds twelve more.", "muted"
            )
        )
        beside.addLayout(scale)
        top = QHBoxLayout()
        top.setSpacing(12)
        top.addWidget(self.parent_tile)
        top.addLayout(beside, 1)
        grid = QGridLayout()
        for number, candidate in enumerate(self.candidates):
            grid.addWidget(candidate, *divmod(number, _COLUMNS))
        bottom = QHBoxLayout()
        bottom.addWidget(self.export)
        bottom.addWidget(self.unstar)
        bottom.addStretch()
        bottom.addWidget(self.close_button)
        layout = QVBoxLayout(self)
        layout.setSpacing(8)
        layout.addLayout(top)
        layout.addLayout(grid, 1)
        layout.addLayout(bottom)
        for button in (self.back, self.more, self.export, self.unstar):
            button.setAutoDefault(False)

    def _set_amount(self, amount: float) -> None:
        self.amount = amount
        self.slider.show_value(amount)

    def _choose(self, candidate: Candidate) -> None:
        self._ancestors.append(self._project.document)
        self._adopt(brought_back(self._project.document, candidate.document), "Choose a variation")
        if not candidate.picture.isNull():
            self._show_picture(self.parent_tile, candidate.picture)
        self.breed()

    def _go_back(self) -> None:
        self._adopt(brought_back(self._project.document, self._ancestors.pop()), "Take a variation back")
        self.breed()

    def _star(self, candidate: Candidate) -> None:
        others = [document for document in self.starred if document is not candidate.document]
        self.starred = [*others, candidate.document] if candidate.star.isChecked() else others
        self._show_stars()

    def _clear_stars(self) -> None:
        self.starred = []
        self._show_stars()

    def _show_stars(self) -> None:
        for candidate in self.candidates:
            candidate.star.setChecked(any(document is candidate.document for document in self.starred))
        self.export.setText(f"Export {len(self.starred)} Starred…" if self.starred else "Export Starred…")
        self.export.setEnabled(bool(self.starred))
        self.unstar.setVisible(bool(self.starred))

    def _export(self) -> None:
        exporting.export_several(
            self._project, [brought_back(self._project.document, d) for d in self.starred], self
        )

    def _show_picture(self, tile: Tile, picture: QPixmap) -> None:
        tile.show_picture(picture)
        if tile is self.parent_tile:
            self._bred_from = self._project.document

    def _show_failure(self, tile: Tile, reason: str) -> None:
        tile.placeholder = "alert-circle-outline"
        tile.update()
        tile.setToolTip(theme.tip(reason))

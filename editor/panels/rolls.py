"""The strip of past rolls. A click brings one back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollArea, QWidget

from plants.editing.rolling import brought_back, look_of
from plants.graph.document import Document

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.thumbnails import Thumbnails, scene_of
from ..widgets.tiles import Tile, crop_to_fill

MOST_ROLLS = 60
_PICTURE = QSize(104, 72)
_IDLE_DELAY = 350  # milliseconds


class RollStrip(QScrollArea):
    def __init__(self, project: OpenProject, snapshot: Callable[[], QImage]) -> None:
        """`snapshot` gives the viewport's last picture. Call `drawn` whenever there is a new one."""
        super().__init__(widgetResizable=True)
        self.rolls: dict[Tile, Document] = {}  # the oldest first
        self._project, self._snapshot = project, snapshot
        self._shown: Document | None = None
        self._thumbnails = Thumbnails(self)
        self._thumbnails.ready.connect(self._show_picture)
        self._idle_timer = QTimer(self, singleShot=True, interval=_IDLE_DELAY)
        self._idle_timer.timeout.connect(self._draw_missed)
        self._hint = theme.label("Each roll is kept here. Click one to bring it back.", "muted")
        strip = QWidget()
        self._row = QHBoxLayout(strip)
        self._row.setContentsMargins(6, 4, 6, 0)
        self._row.setSpacing(5)
        self._row.addWidget(self._hint)
        self._row.addStretch()
        self.setWidget(strip)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_PICTURE.height() + 16)
        self.horizontalScrollBar().rangeChanged.connect(self._scroll_to_end)
        project.document_changed.connect(self._mark_current)
        project.document_changed.connect(self._idle_timer.stop)
        project.document_changed.connect(self._thumbnails.clear)

    def apply(self, document: Document, label: str) -> None:
        """Make a roll the project's document, and keep both it and what it replaces."""
        self._keep()
        self._project.apply(document, label)
        self._keep()

    def drawn(self) -> None:
        outcome = self._project.outcome
        whole = outcome.node == outcome.document.output and not outcome.detail
        self._shown = outcome.document if whole else None
        self._take_picture()
        self._idle_timer.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar()
        bar.setValue(bar.value() - event.angleDelta().y() - event.angleDelta().x())

    def _current_rolls(self) -> list[Tile]:
        """The roll that is the project's patch just now, if any is."""
        look = look_of(self._project.document)
        return [
            tile
            for tile, roll in self.rolls.items()
            if roll.seed == self._project.document.seed and look_of(roll) == look
        ]

    def _keep(self) -> None:
        document = self._project.document
        if document.nodes and not self._current_rolls():
            tile = Tile(placeholder="dice-5-outline")
            tile.setFixedSize(_PICTURE)
            tile.setToolTip(f"Roll {document.seed}")
            tile.clicked.connect(partial(self._restore, tile))
            self.rolls[tile] = document
            self._hint.hide()
            self._row.insertWidget(self._row.count() - 1, tile)
            if len(self.rolls) > MOST_ROLLS:
                oldest = next(iter(self.rolls))
                del self.rolls[oldest]
                oldest.hide()
                oldest.deleteLater()
            self._take_picture()
            self._mark_current()
            self._scroll_to_end()

    def _take_picture(self) -> None:
        for tile, document in self.rolls.items():
            if (
                tile.picture.isNull()
                and self._shown is not None
                and look_of(document) == look_of(self._shown)
            ):
                picture = QPixmap.fromImage(self._snapshot())
                tile.show_picture(picture if picture.isNull() else crop_to_fill(picture, self._pixels()))

    def _draw_missed(self) -> None:
        """Rolls that came too fast for the viewport get their pictures once it is at rest."""
        self._thumbnails.clear()
        for tile, document in reversed(self.rolls.items()):
            if tile.picture.isNull() and not self._project.busy and not self._project.stopped:
                build = scene_of(document, self._project.cache)
                self._thumbnails.request(tile, build, self._pixels(), light=document.light)

    def _pixels(self) -> QSize:
        return _PICTURE * self.devicePixelRatioF()

    def _show_picture(self, tile: Tile, picture: QPixmap) -> None:
        if tile in self.rolls:
            tile.show_picture(picture)

    def _restore(self, tile: Tile) -> None:
        document = self.rolls[tile]
        self.apply(brought_back(self._project.document, document), f"Bring back roll {document.seed}")

    def _mark_current(self) -> None:
        holding = self._current_rolls()
        for tile in self.rolls:
            tile.mark_current(tile in holding)

    def _scroll_to_end(self) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

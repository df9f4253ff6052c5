"""The start page: recent projects, and the templates under their headings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QScrollArea, QVBoxLayout, QWidget

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.folders import template_files
from plants.base.reading import read_json, stamp
from plants.base.times_of_day import DAY
from plants.graph import storage
from plants.graph.evaluator import Progress
from plants.scene.scene import Scene

from ..system import preferences
from ..widgets import theme
from ..widgets.thumbnails import Thumbnails, scene_of
from ..widgets.tiles import Tile, TileGrid

PICTURE = QSize(384, 288)
_ORDER = ("Recent", "Your templates", "Mushrooms", "Plants", "Trees", "Ground cover", "Landscapes", "Models")
_HINT = "Pick a template, randomise it until a patch pleases, and export."
_FEATURED = (
    "mushroom",
    "flower",
    "tree",
    "forest-floor",
)  # the widest of each kind, and so the best to start from


@dataclass(frozen=True)
class Entry:
    source: str | Path  # what `plants.load` takes
    file: Path
    heading: str
    title: str
    about: str


def _labels(file: Path) -> dict[str, str]:
    """A project's words about itself. A broken one is still listed, and says what is wrong when opened."""
    try:
        data = read_json(file)
    except SporelingError:
        data = {}
    return {k: v for k, v in data.items() if isinstance(v, str) and v} if isinstance(data, dict) else {}


def _template(name: str, file: Path) -> Entry:
    labels = _labels(file)
    heading = (
        labels.get("category", "Other") if file.parent == folders.shipped("templates") else "Your templates"
    )
    return Entry(name, file, heading, labels.get("title", name), labels.get("description", ""))


def entries() -> list[Entry]:
    templates = [_template(name, file) for name, file in template_files().items()]
    templates.sort(key=lambda e: ((*_ORDER, e.heading).index(e.heading), e.source not in _FEATURED, e.title))
    return [*(Entry(p, p, "Recent", p.stem, str(p)) for p in preferences.recent_projects()), *templates]


def shipped_picture(name: str) -> Path:
    return folders.shipped("templates") / "thumbnails" / f"{name}.jpg"


def _scene(file: Path, progress: Progress) -> Scene:
    return scene_of(storage.load(file))(progress)


class Gallery(QScrollArea):
    chosen = Signal(object)  # a template's name, or a project's path

    def __init__(
        self,
        buttons: Mapping[str, tuple[str, Callable[[], object]]],
        hint: str = _HINT,
        listed: Callable[[], list[Entry]] = entries,
        narrowest: int = 150,
    ) -> None:
        """`buttons` has an icon and an effect for each title. A tile is at least `narrowest` pixels wide."""
        super().__init__(widgetResizable=True)
        self._listed, self._narrowest = listed, narrowest
        self.buttons: dict[str, QPushButton] = {}
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tiles: dict[Entry, Tile] = {}
        self.thumbnails = Thumbnails(self)
        self.thumbnails.ready.connect(self._show_picture)
        self._stamps: object = None
        self._sections: dict[str, tuple[QWidget, TileGrid]] = {}
        self.search = QLineEdit(placeholderText="Search templates", clearButtonEnabled=True)
        self.search.setFixedSize(220, 28)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose_first)
        self._nothing = theme.label("No template matches that.", "muted")
        top = QHBoxLayout()
        top.addWidget(theme.label("What shall we grow?", "title"), 1)
        top.addWidget(self.search)
        for title, (picture, run) in buttons.items():
            self.buttons[title] = button = QPushButton(theme.icon(picture), title, autoDefault=False)
            button.clicked.connect(lambda _=False, run=run: run())
            top.addWidget(button)
        page = QWidget()
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(36, 20, 36, 24)
        self._column.addLayout(top)
        self._column.addWidget(theme.label(hint, "muted"))
        self._column.addWidget(self._nothing)
        self._column.addStretch()
        self.setWidget(page)

    def tile(self, source: str | Path) -> Tile:
        return next(tile for entry, tile in self.tiles.items() if entry.source == source)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.thumbnails.clear()

    def refresh(self) -> None:
        found = self._listed()
        if (
            stamps := [(e, stamp(e.file), stamp(preferences.picture_file(e.file))) for e in found]
        ) != self._stamps:
            self._stamps = stamps
            self._rebuild(found)
        self.thumbnails.clear()
        for entry, tile in self.tiles.items():
            # A recent project may be a whole level, so its picture is kept from its viewport instead.
            if tile.picture.isNull() and entry.heading != "Recent":
                self.thumbnails.request(
                    entry, partial(_scene, entry.file), PICTURE, light=_labels(entry.file).get("light", DAY)
                )

    def _rebuild(self, found: list[Entry]) -> None:
        for widgets in self._sections.values():
            for widget in widgets:
                widget.hide()
                widget.deleteLater()
        self._sections, self.tiles = {}, {}
        for entry in found:
            if entry.heading not in self._sections:
                heading = theme.label(entry.heading, "heading")
                heading.setContentsMargins(0, 12, 0, 2)
                grid = TileGrid(112 if entry.heading == "Recent" else self._narrowest, gap=12)
                self._sections[entry.heading] = (heading, grid)
                for widget in (heading, grid):
                    self._column.insertWidget(self._column.count() - 1, widget)
            self.tiles[entry] = tile = Tile(entry.title, "sprout-outline", self._sections[entry.heading][1])
            tile.setToolTip(theme.tip(entry.about))
            tile.clicked.connect(lambda _=False, entry=entry: self.chosen.emit(entry.source))
            built_in = entry.heading not in _ORDER[:2]
            picture = QPixmap(str(shipped_picture(entry.file.stem))) if built_in else QPixmap()
            tile.show_picture(preferences.picture_of(entry.file) if picture.isNull() else picture)
        self._filter()

    def _matching_entries(self) -> list[Entry]:
        words = self.search.text().casefold().split()
        return [
            e for e in self.tiles if all(w in f"{e.title} {e.heading} {e.about}".casefold() for w in words)
        ]

    def _choose_first(self) -> None:
        typed = self.search.text().casefold().strip()
        if typed and (found := self._matching_entries()):
            self.chosen.emit(min(found, key=lambda entry: typed not in entry.title.casefold()).source)
            self.search.clear()

    def _filter(self) -> None:
        shown = self._matching_entries()
        for name, (heading, grid) in self._sections.items():
            grid.show_tiles(self.tiles[entry] for entry in shown if entry.heading == name)
            heading.setVisible(bool(grid.tiles))
            grid.setVisible(bool(grid.tiles))
        self._nothing.setVisible(not shown)

    def _show_picture(self, entry: Entry, picture: QPixmap) -> None:
        preferences.keep_picture(entry.file, picture)
        if entry in self.tiles:
            self.tiles[entry].show_picture(picture)

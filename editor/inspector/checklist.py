"""A drop-down of names to tick, with a picture of each where they are shapes."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from plants.graph.values import Value

from ..widgets import popups, theme
from ..widgets.thumbnails import Builder, Thumbnails
from ..widgets.tiles import Tile, TileGrid
from .fields import Field

ALL = "*"
_LARGE = QSize(240, 240)
Previews = Callable[[str], Builder]


def own_names(options: Sequence[str], shapes: bool) -> set[str]:
    """What `*` stands for: every name, but for the shapes of other kits, which are written `kit/shape`."""
    return {name for name in options if not (shapes and "/" in name)}


class Checklist(QFrame):
    changed = Signal(object)  # the names that are ticked now

    def __init__(
        self, parent: QWidget, options: Sequence[str], ticked: Sequence[str], previews: Previews | None
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("popup", True)
        self.search = QLineEdit(placeholderText="Search")
        self.all, self.none = QPushButton("All"), QPushButton("None")
        self.thumbnails = Thumbnails(self)
        self.large = Tile(" ", parent=self)
        self.large.setWindowFlags(Qt.WindowType.ToolTip)
        self._options, self._own = options, own_names(options, previews is not None)
        # A name that is no longer on offer stays in the list, so that it can be unticked.
        names = dict.fromkeys([*options, *(name for name in ticked if name != ALL)])
        self.boxes = {name: self._box(name, previews) for name in names}
        self._grid = TileGrid(78, 1, 6) if previews else None
        self._lay_out()
        self.show_ticked(ticked)
        self.search.textChanged.connect(self._filter)
        self.all.clicked.connect(partial(self._tick_shown, True))
        self.none.clicked.connect(partial(self._tick_shown, False))
        self.thumbnails.ready.connect(self._show_picture)
        self.search.setFocus()

    def show_ticked(self, ticked: Sequence[str]) -> None:
        for name, box in self.boxes.items():
            box.setChecked(name in ticked or (ALL in ticked and name in self._own))

    def hideEvent(self, event: QHideEvent) -> None:
        self.thumbnails.clear()
        self.large.hide()

    def _box(self, name: str, previews: Previews | None) -> QAbstractButton:
        box: QAbstractButton = QCheckBox(theme.escape_mnemonics(name))
        if previews is not None:
            box = tile = Tile(name, "" if name in self._options else "help-circle-outline")
            tile.setCheckable(True)
            tile.hovered.connect(partial(self._enlarge, name))
            if name in self._options:
                self.thumbnails.request(
                    name, previews(name), _LARGE * self.devicePixelRatioF(), elevation=12, ground=False
                )
        if name not in self._options:
            box.setToolTip(theme.tip(f"{name} is missing."))
        box.clicked.connect(self._emit_names)
        return box

    def _lay_out(self) -> None:
        body, scroll = QWidget(), QScrollArea(widgetResizable=True)
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 2, 0)
        for widget in [self._grid] if self._grid else self.boxes.values():
            column.addWidget(widget)
        if not self.boxes:
            column.addWidget(theme.label("There is nothing to choose from.", "muted"))
        column.addStretch()
        scroll.setWidget(body)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        top = QHBoxLayout()
        for tool in (self.search, self.all, self.none):
            top.addWidget(tool)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(scroll)
        self._filter()
        tall = -(-len(self.boxes) // 4) * 113 if self._grid else len(self.boxes) * 28
        self.resize(400, min(max(tall, 40) + 60, 520))

    def _shown(self) -> list[str]:
        words = self.search.text().casefold().split()
        return [name for name in self.boxes if all(word in name.casefold() for word in words)]

    def _filter(self) -> None:
        shown = [self.boxes[name] for name in self._shown()]
        if self._grid:
            self._grid.show_tiles(box for box in shown if isinstance(box, Tile))
        else:
            for box in self.boxes.values():
                box.setVisible(box in shown)

    def _tick_shown(self, on: bool) -> None:
        for name in self._shown():
            self.boxes[name].setChecked(on and name in self._options)
        self._emit_names()

    def _emit_names(self) -> None:
        self.changed.emit(tuple(name for name, box in self.boxes.items() if box.isChecked()))

    def _show_picture(self, name: str, picture: QPixmap) -> None:
        if isinstance(tile := self.boxes[name], Tile):
            tile.show_picture(picture)
        if self.large.caption == name:
            self.large.show_picture(picture)

    def _enlarge(self, name: str, hovered: bool) -> None:
        if isinstance(tile := self.boxes[name], Tile):
            self.large.caption = name
            self.large.show_picture(tile.picture)
            self.large.setFixedSize(_LARGE + QSize(0, self.large.caption_height))
            left = self.x() - self.large.width() - 6
            beside = left if left > self.screen().geometry().left() else self.geometry().right() + 6
            popups.place(self.large, QPoint(beside, tile.mapToGlobal(QPoint()).y() - 60))
            self.large.setVisible(hovered and self.isVisible())


class NamesField(Field):
    def __init__(
        self, options: Callable[[], Sequence[str]], previews: Previews | None = None, wildcard: bool = True
    ) -> None:
        """With `wildcard`, ticking every name gives `*`, which also takes in those added to a kit later."""
        self.button = QPushButton()
        super().__init__(self.button)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.button.setProperty("dropdown", True)
        self.button.setIcon(theme.icon("menu-down", theme.MUTED))
        self.button.clicked.connect(self.open)
        self._options, self._previews, self._wildcard = options, previews, wildcard
        self._ticked: tuple[str, ...] = ()

    def show_value(self, value: Value) -> None:
        self._ticked = value
        listed = ", ".join("All" if name == ALL else name for name in value)
        text = f"All, and {len(value) - 1} more" if ALL in value else f"{len(value)} ticked"
        text = listed if len(listed) < 24 else text
        self.button.setText(theme.escape_mnemonics(text or "None"))
        self.button.setToolTip(theme.tip(listed))
        for checklist in self.findChildren(Checklist):
            checklist.show_ticked(value)

    def open(self) -> Checklist:
        checklist = Checklist(self, self._options(), self._ticked, self._previews)
        checklist.changed.connect(self._emit_names)
        popups.place(
            checklist, self.mapToGlobal(QPoint(self.width() + 76 - checklist.width(), self.height()))
        )
        checklist.show()
        return checklist

    def _emit_names(self, names: tuple[str, ...]) -> None:
        own = own_names(self._options(), self._previews is not None)
        if self._wildcard and own and own <= set(names):
            names = (ALL, *(name for name in names if name not in own))
        self.edited.emit(names)

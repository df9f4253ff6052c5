"""The layers of a level, in the order in which they take their room, and its paths and clearings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from plants.base.errors import SporelingError
from plants.editing import curve_edits, layer_edits, level_edits, source_edits
from plants.graph import edits, sources
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Progress
from plants.levels.costs import Cost

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.commands import DELETE_KEYS, Command, add_actions
from ..widgets.progress import run_with_progress
from ..widgets.thumbnails import Thumbnails, scene_of
from .gallery import shipped_picture
from .layer_costs import LayerCosts
from .layer_row import PICTURE, LayerRow, cost_text
from .source_picker import SourcePicker

_EMPTY = "Press Add Layer, and pick trees, shrubs and ground cover. Or drop a project or a model here."
_COLUMNS = 3  # of buttons for the Level and its curves
_ICONS = {"": "terrain", "paths": "vector-curve", "clearings": "lasso"}


def add_layers(project: OpenProject, parent: QWidget, chosen: Sequence[str | Path]) -> None:
    """One for each template or file, as one undo step. The last is selected."""
    before, cache, own_file = project.document, project.cache, project.path
    level = level_edits.level_of(before, project.selected)

    def work(progress: Progress) -> Document:
        document = layer_edits.add_layers(before, chosen, level, cache, progress)
        if own_file and source_edits.user_of(document, own_file):
            raise SporelingError(f"A project cannot be its own source, and that leads to {own_file.name}.")
        return document

    if project.edit(lambda _: run_with_progress(parent, "Growing the plants", work, True), "Add Layer"):
        project.select(project.document.nodes[-1].name)


class LayerList(QWidget):
    def __init__(self, project: OpenProject) -> None:
        super().__init__()
        self._project = project
        self.rows: dict[str, LayerRow] = {}
        self.others: dict[str, QToolButton] = {}  # for the Level itself, and its paths and clearings
        self._outline: object = None
        self._selected = ""
        self._pictured: dict[str, tuple[NodeData, ...]] = {}  # the nodes that each row's picture is of
        self._drop = 0
        self.costs, self.thumbnails = LayerCosts(project, self), Thumbnails(self)
        self.add = QPushButton(theme.icon("plus", theme.ON_ACCENT), "Add Layer…")
        self.total, self._empty = theme.label("", "small"), theme.label(_EMPTY, "muted", wrap=True)
        commands = {
            "up": Command(
                "Move Up", partial(self._shift, -1), (), "arrow-up", "Earlier layers take room first"
            ),
            "down": Command("Move Down", partial(self._shift, 1), (), "arrow-down"),
            "duplicate": Command("Duplicate", self._duplicate, (), "content-duplicate"),
            "remove": Command("Remove", self._remove, DELETE_KEYS, "delete-outline"),
        }
        self.commands = {name: command.action(self) for name, command in commands.items()}
        self.commands["remove"].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addActions(list(self.commands.values()))
        self._lay_out()
        self.add.clicked.connect(self._pick)
        self.costs.changed.connect(self._show_costs)
        self.costs.resting.connect(self._draw_pictures)
        self.thumbnails.ready.connect(self._show_picture)
        for signal in (project.document_changed, project.selection_changed, project.view_changed):
            signal.connect(self._sync)
        self._sync()

    def _lay_out(self) -> None:
        self.add.setProperty("primary", True)
        self.add.setProperty("dropdown", True)
        tools = QToolBar(iconSize=QSize(16, 16))
        tools.setStyleSheet("QToolBar { spacing: 0; }")
        tools.addWidget(self.add)
        add_actions(tools, self.commands.values())
        self._page, self._scroll = QWidget(), QScrollArea(widgetResizable=True)
        self._column = QVBoxLayout(self._page)
        self._column.setContentsMargins(0, 2, 0, 2)
        self._column.setSpacing(1)
        self._buttons = QGridLayout()
        self._column.addLayout(self._buttons)
        self._column.addWidget(self._empty)
        self._column.addStretch()
        self._marker = QFrame(self._page)
        self._marker.setStyleSheet(f"background: {theme.ACCENT}")
        self._marker.hide()
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self._page)
        self._empty.setMargin(10)
        self.total.setContentsMargins(8, 4, 4, 4)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setProperty("panel", True)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget in (tools, self._scroll, self.total):
            layout.addWidget(widget)

    @property
    def _level(self) -> str:
        """That of the selected node, or else the first."""
        document = self._project.document
        own, found = level_edits.level_of(document, self._project.selected), level_edits.levels(document)
        return own if own in found else next(iter(found), "")

    @property
    def _layer(self) -> str:
        layer = level_edits.layer_of(self._project.document, self._project.selected)
        return layer if layer in self.rows else ""

    def _sync(self) -> None:
        project, level = self._project, self._level
        names = list(dict.fromkeys(level_edits.layers(project.document, level))) if level else []
        others = {level: "", **curve_edits.curves(project.document, level)} if level else {}
        if (names, others) != self._outline:
            self._outline = (names, others)
            self._rebuild(names, others)
        layer = self._layer
        for name, row in self.rows.items():
            row.show_node(project.document.node(name), name == layer)
        for name, button in self.others.items():
            button.setChecked(name == project.selected)
        for key, allowed in (
            ("up", layer in names[1:]),
            ("down", layer in names[:-1]),
            ("duplicate", layer),
            ("remove", layer or others.get(project.selected)),
        ):
            self.commands[key].setEnabled(bool(allowed))
        if layer and layer != self._selected:
            self._column.activate()
            self._page.resize(self._page.width(), max(self._page.height(), self._page.sizeHint().height()))
            self._scroll.ensureWidgetVisible(self.rows[layer], 0, 0)
        self._selected = layer
        self._show_costs()
        self._show_shipped_pictures()

    def _rebuild(self, names: Sequence[str], others: dict[str, str]) -> None:
        old = self.rows
        for widget in [*(row for name, row in old.items() if name not in names), *self.others.values()]:
            self._column.removeWidget(widget)
            self._buttons.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        self._pictured = {name: nodes for name, nodes in self._pictured.items() if name in names}
        self.rows = {name: old.get(name) or self._row(name) for name in names}
        self.others = {name: self._button(name, slot) for name, slot in others.items()}
        for index, button in enumerate(self.others.values()):
            self._buttons.addWidget(button, *divmod(index, _COLUMNS))
        for index, widget in enumerate(self.rows.values(), 1):
            self._column.removeWidget(widget)
            self._column.insertWidget(index, widget)
            widget.show()
        self._empty.setVisible(not names)

    def _row(self, name: str) -> LayerRow:
        row = LayerRow(self._project, self._project.document.node(name))
        row.dragged.connect(self._show_drop)
        row.dropped.connect(partial(self._dropped, name))
        return row

    def _button(self, name: str, slot: str) -> QToolButton:
        button = theme.tool_button(
            _ICONS[slot], theme.tip(f"Shape {name}" if slot else "Its size and season")
        )
        button.setText(theme.escape_mnemonics(name))
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        button.setMinimumWidth(40)
        button.setAccessibleName(name)
        button.setToolButtonStyle(theme.TEXT_BESIDE_ICON)
        button.setCheckable(True)
        button.clicked.connect(partial(self._choose, name))
        return button

    def _choose(self, name: str) -> None:
        self.setFocus()
        self._project.select(name)
        self._sync()

    def _show_costs(self) -> None:
        document, costs = self._project.document, self.costs.costs
        known = [name for name in self.rows if name in costs]
        for name in known:
            self.rows[name].show_cost(costs[name])
        shown = [costs[name] for name in known if document.node(name).value("visible")]
        plants, triangles = sum(c.plants for c in shown), sum(c.triangles for c in shown)
        total = Cost(plants, triangles, all(cost.is_exact for cost in shown))
        self.total.setText(f"In all: {cost_text(total)}" if known else "")

    def _unpictured(self) -> dict[str, tuple[NodeData, ...]]:
        """The nodes of the first species of each layer whose picture is out of date."""
        document = self._project.document
        firsts = {name: document.node(name).children[:1] for name in self.rows}
        nodes = {name: tuple(document.below(first[0])) for name, first in firsts.items() if first}
        return {name: own for name, own in nodes.items() if own != self._pictured.get(name)}

    def _show_shipped_pictures(self) -> None:
        for name, nodes in self._unpictured().items():
            source = nodes[0].value("source") if nodes[0].declaration.has_source else ""
            if (
                sources.is_built_in(source)
                and not (picture := QPixmap(str(shipped_picture(source)))).isNull()
            ):
                self._pictured[name] = nodes
                self.rows[name].show_picture(picture)

    def _draw_pictures(self) -> None:
        project = self._project
        for name, nodes in self._unpictured().items():
            self._pictured[name] = nodes
            build = scene_of(replace(project.document, output=nodes[0].name), project.cache)
            self.thumbnails.request(name, build, PICTURE * 2 * self.devicePixelRatioF())

    def _show_picture(self, name: str, picture: QPixmap) -> None:
        if name in self.rows:
            self.rows[name].show_picture(picture)

    def _pick(self) -> None:
        SourcePicker(self, partial(add_layers, self._project, self), several=True).open()

    def _move(self, name: str, position: int) -> None:
        self._project.edit(partial(layer_edits.reordered, name=name, position=position), f"Move {name}")

    def _shift(self, step: int) -> None:
        self._move(self._layer, list(self.rows).index(self._layer) + step)

    def _show_drop(self, place: QPoint) -> None:
        y, boxes = self._page.mapFromGlobal(place).y(), [row.geometry() for row in self.rows.values()]
        self._drop = sum(box.center().y() < y for box in boxes)
        edge = [boxes[0].top(), *(box.bottom() for box in boxes)][self._drop]
        self._marker.setGeometry(0, edge - 1, self._page.width(), 2)
        self._marker.show()
        self._marker.raise_()
        self._scroll.ensureVisible(0, edge, 0, 30)

    def _dropped(self, name: str) -> None:
        self._marker.hide()
        self._move(name, self._drop - (list(self.rows).index(name) < self._drop))

    def _duplicate(self) -> None:
        project, name = self._project, self._layer
        count = len(project.document.nodes)
        if project.edit(partial(edits.duplicate, name=name), f"Duplicate {name}"):
            project.select(project.document.nodes[count].name)

    def _remove(self) -> None:
        name = self._layer or self._project.selected
        self._project.edit(partial(layer_edits.without, name=name), f"Remove {name}")

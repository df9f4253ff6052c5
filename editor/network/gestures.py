"""What a drag does, from the press to the release. The document changes only at the release."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsRectItem

from plants.base.errors import SporelingError
from plants.graph.document import Document

from ..widgets import theme
from ..widgets.commands import describe_nodes
from . import changes, groups, layout
from .changes import Wire
from .editing import Editing
from .group_item import GroupItem
from .metrics import Position, snap_to_grid
from .wire_item import hit_outline


class Gesture:
    """It gets `drag` as the pointer moves, then `clear`, then `drop` or `click` unless it was given up."""

    scrolls = True  # whether the view follows the pointer past its edge
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, editing: Editing) -> None:
        self.editing, self.graph_scene = editing, editing.graph_scene
        self.start = editing.point

    def drag(self, point: QPointF) -> None:
        """The pointer has moved to this point in the scene."""

    def clear(self) -> None:
        """Take away all that `drag` showed."""

    def drop(self) -> None:
        """The button was let go after a drag."""

    def click(self) -> None:
        """The button was let go where it was pressed."""


def _pen(colour: str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    pen = QPen(QColor(colour), width, style)
    pen.setCosmetic(True)
    return pen


class Pan(Gesture):
    scrolls = False
    cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, editing: Editing, clicked: Callable[[], None] | None = None) -> None:
        super().__init__(editing)
        self._clicked = clicked

    def drag(self, point: QPointF) -> None:
        view = self.editing.view
        view.pan(view.mapFromScene(point) - view.mapFromScene(self.start))

    def click(self) -> None:
        if self._clicked is not None:
            self._clicked()


class BoxSelect(Gesture):
    """Selects the nodes that a rectangle touches, by `combine` with those that were selected."""

    def __init__(
        self, editing: Editing, combine: Callable[[frozenset[str], set[str]], frozenset[str]]
    ) -> None:
        super().__init__(editing)
        self._before, self._combine = self.graph_scene.selected, combine
        self._names = combine(self._before, set())
        self._band = QGraphicsRectItem()
        self._band.setPen(_pen(theme.ACCENT, 1))
        self._band.setBrush(QColor(127, 191, 122, 24))
        self._band.setZValue(10)
        self.graph_scene.addItem(self._band)

    def drag(self, point: QPointF) -> None:
        area = QRectF(self.start, point).normalized().adjusted(0, 0, 0.1, 0.1)
        self._band.setRect(area)
        inside = {
            item.appearance.name for item in self.graph_scene.nodes_in(area) if item.card.intersects(area)
        }
        for group in self.graph_scene.groups.values():
            inside |= group.members if group.folded and group.rect().intersects(area) else set()
        self._names = self._combine(self._before, inside)
        self.graph_scene.show_selection(self._names)

    def clear(self) -> None:
        self.graph_scene.removeItem(self._band)
        self.graph_scene.show_selection(self._before)

    def drop(self) -> None:
        self.graph_scene.select(self._names)

    click = drop


class Move(Gesture):
    """Moves the selected nodes. One that has no wires goes into a wire that it is let go on."""

    def __init__(self, editing: Editing, name: str, extend: bool) -> None:
        super().__init__(editing)
        scene = self.graph_scene
        self._name, self._extend, self._was_selected = name, extend, name in scene.selected
        scene.select(scene.selected | {name} if extend or self._was_selected else {name}, name)
        self._positions: dict[str, Position] = {}
        self._loose = len(scene.selected) == 1 and not any(name in wire[:2] for wire in scene.wires)
        self._wire: Wire | None = None
        self._splices: dict[Wire, bool] = {}

    def drag(self, point: QPointF) -> None:
        scene, shift = self.graph_scene, point - self.start
        x, y = scene.positions[self._name]
        across, down = snap_to_grid(x + shift.x()) - x, snap_to_grid(y + shift.y()) - y
        self._positions = {
            n: layout.clamp_position((scene.positions[n][0] + across, scene.positions[n][1] + down))
            for n in scene.selected
        }
        scene.move(self._positions)
        if self._loose:
            card = scene.nodes[self._name].card
            wire = scene.wire_at(card.center(), card.height() / 2)
            self._wire = wire if wire is not None and self._fits_wire(wire) else None
            scene.highlight_wires([self._wire] if self._wire else [])

    def _fits_wire(self, wire: Wire) -> bool:
        if wire not in self._splices:
            self._splices[wire] = False
            with suppress(SporelingError):
                changes.splice_node(self.graph_scene.project.document, self._name, wire)
                self._splices[wire] = True
        return self._splices[wire]

    def clear(self) -> None:
        self.graph_scene.highlight_wires(())
        self.graph_scene.move({name: self.graph_scene.positions[name] for name in self._positions})

    def drop(self) -> None:
        if self._wire is None:
            self.editing.attempt(self._moved, f"Move {describe_nodes(self._positions)}")
        else:
            self.editing.attempt(partial(self._spliced, wire=self._wire), f"Insert {self._name}")

    def _moved(self, document: Document) -> Document:
        """A node of no group joins the open one that it is let go in."""
        scene, joining = self.graph_scene, {}
        for name, position in self._positions.items():
            middle = scene.nodes[name].card.center() - scene.nodes[name].pos() + QPointF(*position)
            for group in scene.groups.values():
                stays = not group.folded and group.members.isdisjoint(self._positions)
                if stays and not document.node(name).group and group.rect().contains(middle):
                    joining[name] = group.name
        return groups.with_groups(changes.place_nodes(document, self._positions), joining)

    def _spliced(self, document: Document, wire: Wire) -> Document:
        return changes.splice_node(self._moved(document), self._name, wire)

    def click(self) -> None:
        if not self._extend:
            self.graph_scene.select({self._name}, self._name)
        elif self._was_selected:
            self.graph_scene.select(self.graph_scene.selected - {self._name})


class MoveGroup(Move):
    """Selects a group's nodes, and moves them."""

    def __init__(self, editing: Editing, group: GroupItem, extend: bool) -> None:
        scene = editing.graph_scene
        scene.select(scene.selected | group.members if extend or group.selected else group.members)
        super().__init__(
            editing,
            scene.project.selected if scene.project.selected in group.members else min(group.members),
            extend,
        )
        self._group, self._loose = group, False

    def click(self) -> None:
        if not self._extend:
            self.graph_scene.select(self._group.members)


class Knife(Gesture):
    """Cuts every wire that the pointer crosses."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, editing: Editing) -> None:
        super().__init__(editing)
        self._path = QPainterPath(self.start)
        self._crossed: set[Wire] = set()
        self._trail = QGraphicsPathItem()
        self._trail.setPen(_pen(theme.ERROR, 1.5, Qt.PenStyle.DashLine))
        self._trail.setZValue(10)
        self.graph_scene.addItem(self._trail)

    def drag(self, point: QPointF) -> None:
        step = QPainterPath(self._path.currentPosition())
        for path in (step, self._path):
            path.lineTo(point)
        self._trail.setPath(self._path)
        self._crossed.update(self.graph_scene.wires_in(hit_outline(step)))
        self.graph_scene.highlight_wires(self._crossed)

    def clear(self) -> None:
        self.graph_scene.removeItem(self._trail)
        self.graph_scene.highlight_wires(())

    def drop(self) -> None:
        self.editing.cut_wires(self._crossed)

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
from . import changes, layout
from .changes import Wire
from .editing import Editing, described
from .measures import Spot, snapped
from .wire_item import stroke


class Gesture:
    """It gets `drag` as the pointer moves, then `clear`, then `drop` or `click` unless it was given up."""

    scrolls = True  # whether the view follows the pointer past its edge
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, editing: Editing) -> None:
        self.editing, self.board = editing, editing.board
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
        surface = self.editing.surface
        surface.pan(surface.mapFromScene(point) - surface.mapFromScene(self.start))

    def click(self) -> None:
        if self._clicked is not None:
            self._clicked()


class Box(Gesture):
    """Selects the nodes that a rectangle touches, by `combine` with those that were selected."""

    def __init__(
        self, editing: Editing, combine: Callable[[frozenset[str], set[str]], frozenset[str]]
    ) -> None:
        super().__init__(editing)
        self._before, self._combine = self.board.chosen, combine
        self._names = combine(self._before, set())
        self._band = QGraphicsRectItem()
        self._band.setPen(_pen(theme.ACCENT, 1))
        self._band.setBrush(QColor(127, 191, 122, 24))
        self._band.setZValue(10)
        self.board.addItem(self._band)

    def drag(self, point: QPointF) -> None:
        area = QRectF(self.start, point).normalized().adjusted(0, 0, 0.1, 0.1)
        self._band.setRect(area)
        inside = {item.look.name for item in self.board.nodes_in(area) if item.card.intersects(area)}
        self._names = self._combine(self._before, inside)
        self.board.mark(self._names)

    def clear(self) -> None:
        self.board.removeItem(self._band)
        self.board.mark(self._before)

    def drop(self) -> None:
        self.board.choose(self._names)

    click = drop


class Move(Gesture):
    """Moves the selected nodes. One that has no wires goes into a wire that it is let go on."""

    def __init__(self, editing: Editing, name: str, extend: bool) -> None:
        super().__init__(editing)
        board = self.board
        self._name, self._extend, self._was_chosen = name, extend, name in board.chosen
        board.choose(board.chosen | {name} if extend or self._was_chosen else {name}, name)
        self._spots: dict[str, Spot] = {}
        self._loose = len(board.chosen) == 1 and not any(name in wire[:2] for wire in board.wires)
        self._wire: Wire | None = None
        self._splices: dict[Wire, bool] = {}

    def drag(self, point: QPointF) -> None:
        board, shift = self.board, point - self.start
        x, y = board.spots[self._name]
        across, down = snapped(x + shift.x()) - x, snapped(y + shift.y()) - y
        self._spots = {
            n: layout.held((board.spots[n][0] + across, board.spots[n][1] + down)) for n in board.chosen
        }
        board.move(self._spots)
        if self._loose:
            card = board.nodes[self._name].card
            wire = board.wire_at(card.center(), card.height() / 2)
            self._wire = wire if wire is not None and self._takes(wire) else None
            board.light([self._wire] if self._wire else [])

    def _takes(self, wire: Wire) -> bool:
        if wire not in self._splices:
            self._splices[wire] = False
            with suppress(SporelingError):
                changes.inserted(self.board.project.document, self._name, wire)
                self._splices[wire] = True
        return self._splices[wire]

    def clear(self) -> None:
        self.board.light(())
        self.board.move({name: self.board.spots[name] for name in self._spots})

    def drop(self) -> None:
        if self._wire is None:
            self.editing.attempt(partial(changes.placed, spots=self._spots), f"Move {described(self._spots)}")
        else:
            self.editing.attempt(partial(self._spliced, wire=self._wire), f"Insert {self._name}")

    def _spliced(self, document: Document, wire: Wire) -> Document:
        return changes.inserted(changes.placed(document, self._spots), self._name, wire)

    def click(self) -> None:
        if not self._extend:
            self.board.choose({self._name}, self._name)
        elif self._was_chosen:
            self.board.choose(self.board.chosen - {self._name})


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
        self.board.addItem(self._trail)

    def drag(self, point: QPointF) -> None:
        step = QPainterPath(self._path.currentPosition())
        for path in (step, self._path):
            path.lineTo(point)
        self._trail.setPath(self._path)
        self._crossed.update(self.board.wires_in(stroke(step)))
        self.board.light(self._crossed)

    def clear(self) -> None:
        self.board.removeItem(self._trail)
        self.board.light(())

    def drop(self) -> None:
        self.editing.cut_wires(self._crossed)

"""Carrying out what the user asks of the graph. Each method is one undo step."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QPoint, QPointF

from plants.base.errors import SporelingError
from plants.graph import edits, wiring
from plants.graph.document import Document
from plants.graph.kinds import Node

from ..panels.node_search import Offered, ask_kind
from . import changes, clipboard
from .board import Board
from .changes import Wire
from .measures import FIRST_ROW, GRID, WIDTH
from .surface import Surface

Change = Callable[[Document], Document]
Join = Callable[[Document, str], Document]  # wires up the node of that name
_INSIDE = QPointF(WIDTH / 2, FIRST_ROW)  # from the corner of new nodes to a point that must be in view


def described(names: Collection[str]) -> str:
    return next(iter(names)) if len(names) == 1 else f"{len(names)} nodes"


class Editing:
    def __init__(self, board: Board, surface: Surface) -> None:
        self.board, self.surface, self.project = board, surface, board.project
        self.last_pixel: QPoint | None = None  # where the pointer is, while it is over the graph

    @property
    def pixel(self) -> QPoint:
        return self.surface.viewport().rect().center() if self.last_pixel is None else self.last_pixel

    @property
    def point(self) -> QPointF:
        """Where the pointer is in the scene, or else the middle of the view."""
        return self.surface.mapToScene(self.pixel)

    @property
    def reach(self) -> float:
        """How near the pointer must come to a socket or a wire, in the scene."""
        return min(10 / self.surface.zoom, 28)

    def refuse(self, error: SporelingError) -> None:
        self.surface.tell(str(error), self.pixel)

    def attempt(self, change: Change, label: str, pin: bool = True, merge: object = None) -> bool:
        """Apply a change, or say why not. Unless `pin` is off, it first fixes all nodes where they are."""
        before = changes.placed(self.project.document, self.board.spots if pin else {})
        try:
            after = change(before)
        except SporelingError as error:
            self.refuse(error)
            return False
        self.surface.notice.hide()
        if after != before:
            self.surface.steered |= pin
            self.project.apply(after, label, merge)
        return True

    def _grow(self, change: Change, label: str) -> None:
        """Apply a change that adds nodes, and select those."""
        count = len(self.project.document.nodes)
        if self.attempt(change, label):
            self.board.choose(node.name for node in self.project.document.nodes[count:])
            if not self.surface.in_view.contains(
                corner := self.board.bounds(self.board.chosen).topLeft() + _INSIDE
            ):
                self.surface.centerOn(corner)

    def _add(
        self, offset: float, offered: Offered | None = None, join: Join | None = None, aside: bool = True
    ) -> None:
        """Ask for a kind, put a node of it `offset` to the left of the pointer, and `join` it up."""
        spot, pixel = (self.point.x() - offset, self.point.y() - FIRST_ROW), self.last_pixel
        kind = ask_kind(self.surface, self.surface.viewport().mapToGlobal(self.pixel), offered)
        self.last_pixel = pixel  # opening the list took the pointer off the graph
        self.surface.setFocus()
        if kind is None:
            return

        def change(document: Document) -> Document:
            result = changes.added(document, kind, spot, aside)
            return join(result, result.nodes[-1].name) if join else result

        self._grow(change, f"Add {kind}")

    def add(self) -> None:
        """Add a node at the pointer. Over a wire, it goes into that wire."""
        board, point, reach = self.board, self.point, self.reach
        pointing = self.last_pixel is not None and not board.node_at(point, reach)
        if pointing and (wire := board.wire_at(point, reach / 2)):
            data = board.nodes[wire.source].look.data
            entry = board.nodes[wire.target].socket(wire.slot).entry

            def fits(kind: type[Node]) -> bool:
                return changes.can_follow(data, kind) and changes.fits(kind.gives, entry)

            self._add(WIDTH / 2, fits, partial(changes.inserted, wire=wire), aside=False)
        else:
            self._add(WIDTH / 2)

    def add_after(self, source: str) -> None:
        def join(document: Document, name: str) -> Document:
            return edits.connect(document, source, name, changes.best_slot(document, source, name))

        self._add(0, partial(changes.can_follow, self.board.nodes[source].look.data), join)

    def add_before(self, target: str, slot: str) -> None:
        entry = wiring.input_named(self.project.document.node(target), slot)
        self._add(
            WIDTH,
            lambda kind: changes.fits(kind.gives, entry),
            lambda document, name: edits.connect(document, name, target, slot),
        )

    def cut_wires(self, wires: Collection[Wire]) -> None:
        self.attempt(partial(changes.cut, gone=wires), "Cut Wire" if len(wires) == 1 else "Cut Wires")

    def remove(self) -> None:
        names = self.board.chosen
        if self.board.chosen_wire is not None:
            self.cut_wires([self.board.chosen_wire])
        elif self.attempt(partial(changes.removed, names=names), f"Remove {described(names)}"):
            self.board.choose(())

    def bypass(self, names: Collection[str]) -> None:
        self.attempt(partial(changes.bypassed, names=names), f"Bypass {described(names)}", pin=False)

    def preview(self, name: str) -> None:
        self.project.preview("" if self.project.previewed == name else name)

    def make_output(self, name: str) -> None:
        if self.attempt(partial(changes.with_output, name=name), f"Output {name}"):
            self.project.preview("")

    def rename(self, old: str, new: str) -> bool:
        return self.attempt(partial(edits.rename, old=old, new=new), f"Rename {old}", pin=False)

    def tidy(self) -> None:
        self.attempt(partial(changes.tidied, names=self.board.chosen), "Tidy Nodes", pin=False)
        if not self.surface.in_view.contains(self.board.bounds(self.board.chosen or self.board.nodes)):
            self.frame(self.board.chosen if len(self.board.chosen) > 1 else ())

    def frame(self, names: Collection[str] = ()) -> None:
        """Bring these nodes into view, or all of them."""
        self.surface.frame(self.board.bounds(names or self.board.nodes))
        self.surface.steered = bool(names)

    def copy(self) -> bool:
        try:
            clipboard.copy(self.project.document, self.board.chosen)
        except SporelingError as error:
            self.refuse(error)
            return False
        return True

    def cut(self) -> None:
        if self.copy():
            self.remove()

    def paste(self) -> None:
        spots, corner = self.board.spots, (self.point.x() - WIDTH / 2, self.point.y() - FIRST_ROW)
        # A second paste with the pointer still would hide exactly behind the first.
        while any(abs(x - corner[0]) <= GRID and abs(y - corner[1]) <= GRID for x, y in spots.values()):
            corner = (corner[0] + 3 * GRID, corner[1] + 3 * GRID)
        self._grow(partial(clipboard.pasted, corner=corner, tell=self.project.message.emit), "Paste")

    def duplicate(self) -> None:
        names = self.board.chosen
        self._grow(partial(changes.duplicated, names=names), f"Duplicate {described(names)}")

    def nudge(self, across: int, down: int) -> None:
        """Move the selected nodes by steps of the grid. A key that is held down makes one undo step."""
        spots = self.board.spots
        moved = {n: (spots[n][0] + across * GRID, spots[n][1] + down * GRID) for n in self.board.chosen}
        self.attempt(partial(changes.placed, spots=moved), f"Move {described(moved)}", merge="nudge")

"""Dragging a wire, from either end. What would come of letting go is worked out on the way."""

from PySide6.QtCore import QPointF, Qt

from plants.base.errors import SporelingError
from plants.graph.document import Document

from ..widgets import theme
from . import changes
from .changes import Wire
from .editing import Editing
from .gestures import Gesture
from .graph_scene import Hit
from .painting import DETAILED, Zone
from .wire_item import WireItem, data_colour


class _WireDrag(Gesture):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, editing: Editing, data: str) -> None:
        super().__init__(editing)
        self._colour = data_colour(data)
        self._hit: Hit | None = None
        self._over_own_node = False  # whether the pointer is back on the node that the wire comes from
        self._destination: object = None
        self._refusal: SporelingError | None = None
        self._line = WireItem()
        self._line.setZValue(10)
        self.graph_scene.addItem(self._line)

    def _with_wire(self, document: Document) -> Document:
        """With the wire let go on the node that is under the pointer."""
        raise NotImplementedError

    def _drop_on_background(self) -> None:
        raise NotImplementedError

    def _find(self, point: QPointF, own: str, far_end: Zone) -> Hit | None:
        """The node at a point. The wire's own node counts only at the socket that would make a loop."""
        hit = self.graph_scene.node_at(point, self.editing.reach)
        self._over_own_node = hit is not None and hit.name == own and hit.zone is not far_end
        self._hit = None if hit is None or self._over_own_node or hit.zone is Zone.PROBLEM else hit
        return self._hit

    def _show(self, start: QPointF, end: QPointF, destination: object) -> None:
        """Draw the wire. `destination` stands for where it would go, and is None if that is nowhere."""
        if destination != self._destination:
            self._destination, self._refusal = destination, None
            try:
                if destination is not None:
                    self._with_wire(self.graph_scene.project.document)
            except SporelingError as error:
                self._refusal = error
        if self._refusal is not None:
            self.editing.refuse(self._refusal)
        else:
            self.editing.view.notice.hide()
        self._line.set_style(theme.ERROR if self._refusal else self._colour, dashed=destination is None)
        self._line.set_ends(start, end)

    def clear(self) -> None:
        self.graph_scene.removeItem(self._line)
        self.editing.view.notice.hide()

    def drop(self) -> None:
        if self._hit is not None:
            self.editing.attempt(self._with_wire, "Connect")
        elif not self._over_own_node and self.editing.view.viewport().rect().contains(self.editing.pixel):
            self._drop_on_background()


class FromOutput(_WireDrag):
    """A new wire from a node's output, or `old` pulled off its input."""

    def __init__(self, editing: Editing, source: str, old: Wire | None = None) -> None:
        super().__init__(editing, editing.graph_scene.nodes[source].appearance.data)
        self._source, self._old = source, old
        self._target, self._slot = "", ""
        self._index: int | None = None

    def drag(self, point: QPointF) -> None:
        if self._old is not None:
            self.graph_scene.wires[self._old].hide()
        start, hit = self.graph_scene.nodes[self._source].outlet, self._find(point, self._source, Zone.INPUT)
        if hit is None:
            self._show(start, point, None)
            return
        item, socket = hit.item, hit.item.socket_beside(point)
        self._target, self._slot, self._index = hit.name, "", None
        if socket is not None and point.x() < item.card.center().x():
            self._slot = socket.entry.name
            if hit.zone is Zone.INPUT and socket.entry.many:
                self._index = socket.index_at(point.y() - item.y())
        elif item.appearance.sockets:
            self._slot = changes.best_slot(self.graph_scene.project.document, self._source, hit.name)
        if self._slot:
            count = len(item.socket(self._slot).sources) if item.socket(self._slot).entry.many else 0
            point = item.inlet(
                self._slot, (count if self._index is None else self._index) - 0.5 if count else 0
            )
        self._show(start, point, (self._target, self._slot, self._index))
        if (
            self._slot and self._refusal is None and self.editing.view.zoom < DETAILED
        ):  # inputs have no labels
            self.editing.view.show_notice(f"{self._target}: {self._slot}", self.editing.pixel, self._colour)

    def _with_wire(self, document: Document) -> Document:
        wire = Wire(self._source, self._target, self._slot)
        if self._index is None and wire in self.graph_scene.wires and self._old in (None, wire):
            return document
        return changes.rewire(document, wire, self._index, self._old)

    def clear(self) -> None:
        super().clear()
        if self._old is not None:
            self.graph_scene.wires[self._old].show()

    def _drop_on_background(self) -> None:
        if self._old is None:
            self.editing.add_after(self._source)
        else:
            self.editing.cut_wires([self._old])

    def click(self) -> None:
        if self._old is not None:
            self.graph_scene.select(())
            self.graph_scene.show_selection((), self._old)


class FromInput(_WireDrag):
    def __init__(self, editing: Editing, target: str, slot: str) -> None:
        super().__init__(editing, editing.graph_scene.nodes[target].socket(slot).data)
        self._target, self._slot, self._source = target, slot, ""

    def drag(self, point: QPointF) -> None:
        hit, target = self._find(point, self._target, Zone.OUTPUT), self.graph_scene.nodes[self._target]
        self._source = hit.name if hit else ""
        end = target.inlet(self._slot, max(len(target.socket(self._slot).sources) - 1, 0))
        self._show(hit.item.outlet if hit else point, end, self._source or None)

    def _with_wire(self, document: Document) -> Document:
        wire = Wire(self._source, self._target, self._slot)
        return document if wire in self.graph_scene.wires else changes.rewire(document, wire, None, None)

    def _drop_on_background(self) -> None:
        self.editing.add_before(self._target, self._slot)

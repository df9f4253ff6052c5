"""The graph's items, kept in step with an open project, and which of them are selected."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsScene

from plants.base.errors import NodeError
from plants.graph import wiring
from plants.graph.document import NodeData

from ..project.open_project import OpenProject
from ..widgets import theme
from . import changes, layout, measures
from .changes import Wire
from .measures import Spot
from .node_item import NodeItem
from .painting import Look, Zone
from .wire_item import WireItem, data_colour


class Hit(NamedTuple):
    item: NodeItem
    zone: Zone

    @property
    def name(self) -> str:
        return self.item.look.name


def _remark(node: NodeData, data: str) -> str:
    """Its kind, where its name does not say that; or else what it holds or gives."""
    if data == "nothing":
        return ", ".join(node.controls)
    if not node.name.startswith(node.kind):
        return node.kind
    return "" if data == "same" else data


class Board(QGraphicsScene):
    """Several nodes can be selected here. The project knows only one of them, for the other panels."""

    chosen_changed = Signal()

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # items move too often for one
        self.project = project
        self.nodes: dict[str, NodeItem] = {}
        self.wires: dict[Wire, WireItem] = {}
        self.spots: dict[str, Spot] = {}  # as the document has them; a drag moves only the items
        self.chosen: frozenset[str] = frozenset()
        self.chosen_wire: Wire | None = None
        self._hovered: NodeItem | None = None
        self._lit: Collection[Wire] = ()
        self._shown: object = None

    def follow(self) -> bool:
        """Catch up with the project, and say whether any node has moved, come or gone."""
        project, document = self.project, self.project.document
        outline = [(node.name, node.kind, node.inputs, node.place, node.bypassed) for node in document.nodes]
        shown = (outline, document.output, project.previewed, project.notes, project.error)
        if shown == self._shown:  # as after most changes of a setting
            return False
        self._shown, before, self.spots = shown, self.spots, layout.spots(document)
        self.hover(None)
        self.chosen = self.chosen.intersection(document.by_name)
        self._follow_nodes()
        self._follow_wires()
        self.move(self.spots)
        self.chosen_changed.emit()
        return self.spots != before

    def _follow_nodes(self) -> None:
        project, document = self.project, self.project.document
        for name in self.nodes.keys() - document.by_name.keys():
            self.removeItem(self.nodes.pop(name))
        ends = filter(None, (document.output, project.previewed))
        used = {node.name for end in ends for node in document.below(end)}
        warnings: dict[str, list[str]] = {}
        for note in project.notes:
            warnings.setdefault(note.node, []).append(note.text)
        errors = {project.error.node: [project.error.cause]} if isinstance(project.error, NodeError) else {}
        for name, node in document.by_name.items():
            data = wiring.data_from(document, name)
            problem = "\n".join(errors.get(name) or warnings.get(name, ()))
            look = Look(
                name,
                node.kind,
                tuple(measures.sockets(node)),
                measures.height(node),
                data,
                _remark(node, data),
                bypassed=node.bypassed,
                idle=name not in used and data != "nothing",
                output=name == document.output,
                previewed=name == project.previewed,
                problem=problem[:1].upper() + problem[1:],
                failed=name in errors,
                chosen=name in self.chosen,
            )
            if name not in self.nodes:
                self.nodes[name] = NodeItem(look)
                self.addItem(self.nodes[name])
            self.nodes[name].wear(look)

    def _follow_wires(self) -> None:
        wires = changes.wires(self.project.document)
        for wire in self.wires.keys() - set(wires):
            self.removeItem(self.wires.pop(wire))
        for wire in wires:
            if wire not in self.wires:
                self.wires[wire] = WireItem()
                self.addItem(self.wires[wire])
        if self.chosen_wire not in self.wires:
            self.chosen_wire = None
        self._dress(wires)

    def _dress(self, wires: Iterable[Wire | None]) -> None:
        for wire in wires:
            if wire is None or wire not in self.wires:
                continue
            if wire == self.chosen_wire or wire in self._lit:
                self.wires[wire].dress(theme.TEXT, width=2.6)
            else:
                source, target = self.nodes[wire.source].look, self.nodes[wire.target].look
                strength = 1.0 if source.chosen or target.chosen else 0.3 if target.idle else 0.6
                self.wires[wire].dress(data_colour(source.data), strength)

    def move(self, spots: Mapping[str, Spot]) -> None:
        """Move items and their wires, leaving the document as it is."""
        for name, spot in spots.items():
            self.nodes[name].setPos(*spot)
        for wire, item in self.wires.items():
            if wire.source in spots or wire.target in spots:
                target = self.nodes[wire.target]
                index = target.socket(wire.slot).sources.index(wire.source)
                item.run(self.nodes[wire.source].outlet, target.inlet(wire.slot, index))

    def mark(self, names: Iterable[str], wire: Wire | None = None) -> None:
        """Show these as selected, without telling the project."""
        before, self.chosen = self.chosen, frozenset(names)
        changed = before ^ self.chosen
        for name in changed:
            self.nodes[name].wear(replace(self.nodes[name].look, chosen=name in self.chosen))
        wire_before, self.chosen_wire = self.chosen_wire, wire
        self._dress(
            (wire_before, wire, *(w for w in self.wires if w.source in changed or w.target in changed))
        )
        self.chosen_changed.emit()

    def choose(self, names: Iterable[str], active: str = "") -> None:
        """Select these nodes, and show one of them in the other panels: `active`, if it is given."""
        self.mark(names)
        if not active and self.project.selected in self.chosen:
            return
        self.project.select(active or max(self.chosen, key=lambda name: (self.spots[name], name), default=""))

    def hover(self, hit: Hit | None) -> None:
        if self._hovered is not None and (hit is None or hit.item is not self._hovered):
            self._hovered.wear(replace(self._hovered.look, hover=None))
        self._hovered = hit.item if hit else None
        if hit:
            hit.item.wear(replace(hit.item.look, hover=hit.zone))

    def light(self, wires: Collection[Wire]) -> None:
        """Pick out the wires that a gesture is about to act on."""
        before, self._lit = self._lit, set(wires)
        self._dress(self._lit ^ set(before))

    def bounds(self, names: Iterable[str]) -> QRectF:
        whole = QRectF()
        for name in names:
            whole = whole.united(self.nodes[name].sceneBoundingRect())
        return whole

    def nodes_in(self, area: QRectF) -> list[NodeItem]:
        """Those that paint near an area, the topmost first."""
        near = self.items(area, Qt.ItemSelectionMode.IntersectsItemBoundingRect)
        return [item for item in near if isinstance(item, NodeItem)]

    def node_at(self, point: QPointF, reach: float) -> Hit | None:
        near = self.nodes_in(QRectF(point.x() - reach, point.y() - 1, 2 * reach, 2))
        hits = [Hit(item, zone) for item in near if (zone := item.zone_at(point, reach))]
        # A message that has opened out must not keep the pointer from the node under it.
        return min(hits, key=lambda hit: hit.zone is Zone.PROBLEM, default=None)

    def wires_in(self, area: QPainterPath) -> list[Wire]:
        near = set(self.items(area.boundingRect(), Qt.ItemSelectionMode.IntersectsItemBoundingRect))
        return [wire for wire, item in self.wires.items() if item in near and item.touches(area)]

    def wire_at(self, point: QPointF, reach: float) -> Wire | None:
        """The nearest wire within `reach`."""
        found: list[Wire] = []
        for size in (reach, reach / 2, reach / 4):
            area = QPainterPath()
            area.addRect(QRectF(point.x() - size, point.y() - size, 2 * size, 2 * size))
            found = [wire for wire in found if self.wires[wire].touches(area)] or found or self.wires_in(area)
            if len(found) < 2:
                break
        return found[0] if found else None

"""The graph's items, kept in step with an open project, and which of them are selected."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainterPath
from PySide6.QtWidgets import QGraphicsScene

from plants.base.errors import NodeError
from plants.editing.row_edits import is_hidden
from plants.graph import wiring
from plants.graph.document import NodeData

from ..project.open_project import OpenProject
from ..widgets import theme
from . import changes, groups, layout, metrics
from .changes import Wire
from .group_item import GroupItem
from .metrics import Position
from .node_item import NodeItem
from .painting import NodeAppearance, Zone
from .wire_item import WireItem, data_colour


class Hit(NamedTuple):
    item: NodeItem
    zone: Zone

    @property
    def name(self) -> str:
        return self.item.appearance.name


def _subtitle(node: NodeData, data: str) -> str:
    """Its kind, where its name does not say that; or else what it holds or gives."""
    if data == "nothing":
        return ", ".join(node.controls)
    if not node.name.startswith(node.kind):
        return node.kind
    return "" if data == "same" else data


class GraphScene(QGraphicsScene):
    """Several nodes can be selected here. The project knows only one of them, for the other panels."""

    selection_changed = Signal()

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # items move too often for one
        self.project = project
        self.nodes: dict[str, NodeItem] = {}
        self.wires: dict[Wire, WireItem] = {}
        self.groups: dict[str, GroupItem] = {}
        self._folded_into: dict[str, GroupItem] = {}  # by node
        self.positions: dict[str, Position] = {}  # as the document has them; a drag moves only the items
        self.selected: frozenset[str] = frozenset()
        self.selected_wire: Wire | None = None
        self._hovered: NodeItem | None = None
        self._highlighted: Collection[Wire] = ()
        self._shown: object = None

    def sync(self) -> bool:
        """Catch up with the project, and say whether any node has moved, come or gone."""
        project, document = self.project, self.project.document
        outline = [
            (n.name, n.kind, n.inputs, n.place, n.bypassed, is_hidden(n), n.group) for n in document.nodes
        ]
        shown = (outline, document.output, document.folded, project.previewed, project.notes, project.error)
        if shown == self._shown:  # as after most changes of a setting
            return False
        self._shown, before, self.positions = shown, self.positions, layout.node_positions(document)
        self.hover(None)
        self.selected = self.selected.intersection(document.by_name)
        self._sync_nodes()
        self._sync_groups()
        self._sync_wires()
        self.move(self.positions)
        self.selection_changed.emit()
        return self.positions != before

    def _sync_nodes(self) -> None:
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
            appearance = NodeAppearance(
                name,
                node.kind,
                tuple(metrics.sockets(node)),
                metrics.node_height(node),
                data,
                _subtitle(node, data),
                bypassed=node.bypassed,
                hidden=is_hidden(node),
                idle=name not in used and data != "nothing",
                output=name == document.output,
                previewed=name == project.previewed,
                problem=problem[:1].upper() + problem[1:],
                failed=name in errors,
                selected=name in self.selected,
            )
            if name not in self.nodes:
                self.nodes[name] = NodeItem(appearance)
                self.addItem(self.nodes[name])
            self.nodes[name].set_appearance(appearance)

    def _sync_groups(self) -> None:
        document = self.project.document
        present = groups.members(document)
        for name in self.groups.keys() - present.keys():
            self.removeItem(self.groups.pop(name))
        for name, members in present.items():
            if name not in self.groups:
                self.groups[name] = GroupItem(name)
                self.addItem(self.groups[name])
            item, looks = self.groups[name], [self.nodes[member].appearance for member in members]
            item.members, item.folded, item.selected = (
                members,
                name in document.folded,
                members <= self.selected,
            )
            worst = max(looks, key=lambda look: (look.failed, bool(look.problem)))
            item.problem_colour = worst.problem_colour if worst.problem else ""
        self._folded_into = {
            name: item for item in self.groups.values() if item.folded for name in item.members
        }
        for name, node in self.nodes.items():
            node.setVisible(name not in self._folded_into)

    def _sync_wires(self) -> None:
        wires = changes.wires(self.project.document)
        for wire in self.wires.keys() - set(wires):
            self.removeItem(self.wires.pop(wire))
        for wire in wires:
            if wire not in self.wires:
                self.wires[wire] = WireItem()
                self.addItem(self.wires[wire])
        if self.selected_wire not in self.wires:
            self.selected_wire = None
        self._style_wires(wires)

    def _style_wires(self, wires: Iterable[Wire | None]) -> None:
        for wire in wires:
            if wire is None or wire not in self.wires:
                continue
            if wire == self.selected_wire or wire in self._highlighted:
                self.wires[wire].set_style(theme.TEXT, width=2.6)
            else:
                source, target = self.nodes[wire.source].appearance, self.nodes[wire.target].appearance
                strength = 1.0 if source.selected or target.selected else 0.3 if target.idle else 0.6
                self.wires[wire].set_style(data_colour(source.data), strength)

    def move(self, positions: Mapping[str, Position]) -> None:
        """Move items and their wires, leaving the document as it is."""
        for name, position in positions.items():
            self.nodes[name].setPos(*position)
        for group in self.groups.values():
            if not group.members.isdisjoint(positions):
                group.surround(reduce(QRectF.united, (self.nodes[name].card for name in group.members)))
        for wire, item in self.wires.items():
            start, end = self._folded_into.get(wire.source), self._folded_into.get(wire.target)
            if wire.source in positions or wire.target in positions or start or end:
                target = self.nodes[wire.target]
                index = target.socket(wire.slot).sources.index(wire.source)
                inlet = end.inlet if end else target.inlet(wire.slot, index)
                item.set_ends((start or self.nodes[wire.source]).outlet, inlet)
                item.setVisible(start is None or start is not end)

    def show_selection(self, names: Iterable[str], wire: Wire | None = None) -> None:
        """Show these as selected, without telling the project."""
        before, self.selected = self.selected, frozenset(names)
        changed = before ^ self.selected
        for name in changed:
            self.nodes[name].set_appearance(
                replace(self.nodes[name].appearance, selected=name in self.selected)
            )
        for group in self.groups.values():
            if not group.members.isdisjoint(changed):
                group.selected = group.members <= self.selected
                group.update()
        wire_before, self.selected_wire = self.selected_wire, wire
        self._style_wires(
            (wire_before, wire, *(w for w in self.wires if w.source in changed or w.target in changed))
        )
        self.selection_changed.emit()

    def select(self, names: Iterable[str], active: str = "") -> None:
        """Select these nodes, and show one of them in the other panels: `active`, if it is given."""
        self.show_selection(names)
        if not active and self.project.selected in self.selected:
            return
        self.project.select(
            active or max(self.selected, key=lambda name: (self.positions[name], name), default="")
        )

    def hover(self, hit: Hit | None) -> None:
        if self._hovered is not None and (hit is None or hit.item is not self._hovered):
            self._hovered.set_appearance(replace(self._hovered.appearance, hover=None))
        self._hovered = hit.item if hit else None
        if hit:
            hit.item.set_appearance(replace(hit.item.appearance, hover=hit.zone))

    def highlight_wires(self, wires: Collection[Wire]) -> None:
        """Pick out the wires that a gesture is about to act on."""
        before, self._highlighted = self._highlighted, set(wires)
        self._style_wires(self._highlighted ^ set(before))

    def bounds(self, names: Iterable[str]) -> QRectF:
        whole = QRectF()
        for name in names:
            for group in (group for group in self.groups.values() if name in group.members):
                whole = whole.united(group.rect())
            if name not in self._folded_into:
                whole = whole.united(self.nodes[name].sceneBoundingRect())
        return whole

    def shown_at(self, name: str) -> QRectF:
        """A node's card, or the box that it is folded into."""
        return self._folded_into[name].rect() if name in self._folded_into else self.nodes[name].card

    def group_at(self, point: QPointF) -> GroupItem | None:
        """The one whose title or folded box is there."""
        found = [group for group in self.groups.values() if group.handle.contains(point)]
        return max(found, key=lambda group: group.folded, default=None)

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

"""Carrying out what the user asks of the graph. Each method is one undo step."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QPoint, QPointF

from plants.base.errors import SporelingError
from plants.editing import row_edits
from plants.editing.starters import furnished
from plants.graph import edits, wiring
from plants.graph.document import Document
from plants.graph.kinds import Node

from ..panels.node_search import Offered, ask_kind
from ..project import clipboard
from ..widgets.commands import describe_nodes
from . import changes, groups
from .changes import Wire
from .graph_scene import GraphScene
from .metrics import FIRST_ROW, GRID, WIDTH
from .pan_zoom import PanZoomView

Change = Callable[[Document], Document]
Join = Callable[[Document, str], Document]  # wires up the node of that name
_INSIDE = QPointF(WIDTH / 2, FIRST_ROW)  # from the corner of new nodes to a point that must be in view


class Editing:
    def __init__(self, scene: GraphScene, view: PanZoomView) -> None:
        self.graph_scene, self.view, self.project = scene, view, scene.project
        self.last_pixel: QPoint | None = None  # where the pointer is, while it is over the graph

    @property
    def pixel(self) -> QPoint:
        return self.view.viewport().rect().center() if self.last_pixel is None else self.last_pixel

    @property
    def point(self) -> QPointF:
        """Where the pointer is in the scene, or else the middle of the view."""
        return self.view.mapToScene(self.pixel)

    @property
    def reach(self) -> float:
        """How near the pointer must come to a socket or a wire, in the scene."""
        return min(10 / self.view.zoom, 28)

    def refuse(self, error: SporelingError) -> None:
        self.view.show_notice(str(error), self.pixel)

    def attempt(self, change: Change, label: str, freeze: bool = True, merge: object = None) -> bool:
        """Apply a change, or say why not. Unless `freeze` is off, it first fixes all nodes where they are."""
        before = changes.place_nodes(self.project.document, self.graph_scene.positions if freeze else {})
        try:
            after = change(before)
        except SporelingError as error:
            self.refuse(error)
            return False
        self.view.notice.hide()
        if after != before:
            self.view.moved_by_user |= freeze
            self.project.apply(after, label, merge)
        return True

    def _add_and_select(self, change: Change, label: str) -> None:
        """Apply a change that adds nodes, and select those."""
        count = len(self.project.document.nodes)
        if self.attempt(change, label):
            self.graph_scene.select(node.name for node in self.project.document.nodes[count:])
            if not self.view.in_view.contains(
                corner := self.graph_scene.bounds(self.graph_scene.selected).topLeft() + _INSIDE
            ):
                self.view.centerOn(corner)

    def _add(
        self, offset: float, offered: Offered | None = None, join: Join | None = None, aside: bool = True
    ) -> None:
        """Ask for a kind, put a node of it `offset` to the left of the pointer, and `join` it up."""
        position, pixel = (self.point.x() - offset, self.point.y() - FIRST_ROW), self.last_pixel
        kind = ask_kind(self.view, self.view.viewport().mapToGlobal(self.pixel), offered)
        self.last_pixel = pixel  # opening the list took the pointer off the graph
        self.view.setFocus()
        if kind is None:
            return

        def change(document: Document) -> Document:
            result = changes.add_node(document, kind, position, aside)
            return furnished(join(result, result.nodes[-1].name) if join else result)

        self._add_and_select(change, f"Add {kind}")

    def add(self) -> None:
        """Add a node at the pointer. Over a wire, it goes into that wire."""
        scene, point, reach = self.graph_scene, self.point, self.reach
        pointing = self.last_pixel is not None and not scene.node_at(point, reach)
        if pointing and (wire := scene.wire_at(point, reach / 2)):
            data = scene.nodes[wire.source].appearance.data
            entry = scene.nodes[wire.target].socket(wire.slot).entry

            def fits(kind: type[Node]) -> bool:
                return changes.can_follow(data, kind) and changes.fits(kind.gives, entry)

            self._add(WIDTH / 2, fits, partial(changes.splice_node, wire=wire), aside=False)
        else:
            self._add(WIDTH / 2)

    def add_after(self, source: str) -> None:
        def join(document: Document, name: str) -> Document:
            return edits.connect(document, source, name, changes.best_slot(document, source, name))

        self._add(0, partial(changes.can_follow, self.graph_scene.nodes[source].appearance.data), join)

    def add_before(self, target: str, slot: str) -> None:
        entry = wiring.input_named(self.project.document.node(target), slot)
        self._add(
            WIDTH,
            lambda kind: changes.fits(kind.gives, entry),
            lambda document, name: edits.connect(document, name, target, slot),
        )

    def cut_wires(self, wires: Collection[Wire]) -> None:
        self.attempt(partial(changes.cut_wires, gone=wires), "Cut Wire" if len(wires) == 1 else "Cut Wires")

    def remove(self) -> None:
        names = self.graph_scene.selected
        if self.graph_scene.selected_wire is not None:
            self.cut_wires([self.graph_scene.selected_wire])
        elif self.attempt(partial(changes.remove_nodes, names=names), f"Remove {describe_nodes(names)}"):
            self.graph_scene.select(())

    def bypass(self, names: Collection[str]) -> None:
        self.attempt(
            partial(row_edits.toggle_bypass, names=names), f"Bypass {describe_nodes(names)}", freeze=False
        )

    def hide(self, names: Collection[str]) -> None:
        self.attempt(
            partial(row_edits.toggle_hidden, names=names),
            f"Hide or show {describe_nodes(names)}",
            freeze=False,
        )

    def preview(self, name: str) -> None:
        self.project.preview("" if self.project.previewed == name else name)

    def make_output(self, name: str) -> None:
        if self.attempt(partial(changes.with_output, name=name), f"Output {name}"):
            self.project.preview("")

    def rename(self, old: str, new: str) -> bool:
        return self.attempt(partial(edits.rename, old=old, new=new), f"Rename {old}", freeze=False)

    def group(self) -> None:
        names = self.graph_scene.selected
        self.attempt(partial(changes.group_nodes, names=names), f"Group {describe_nodes(names)}")

    def ungroup(self) -> None:
        names = self.graph_scene.selected
        self.attempt(
            partial(groups.with_groups, groups=dict.fromkeys(names, "")), f"Ungroup {describe_nodes(names)}"
        )

    def fold(self, names: Collection[str]) -> None:
        """Fold or open the groups that these nodes are in."""
        chosen = sorted({self.project.document.node(name).group for name in names} - {""})
        self.attempt(
            partial(groups.toggle_folded, groups=chosen), f"Fold or open {', '.join(chosen)}", freeze=False
        )

    def rename_group(self, old: str, new: str) -> bool:
        return self.attempt(partial(groups.renamed, old=old, new=new), f"Rename {old}", freeze=False)

    def tidy(self) -> None:
        self.attempt(partial(changes.tidy_nodes, names=self.graph_scene.selected), "Tidy Nodes", freeze=False)
        if not self.view.in_view.contains(
            self.graph_scene.bounds(self.graph_scene.selected or self.graph_scene.nodes)
        ):
            self.frame(self.graph_scene.selected if len(self.graph_scene.selected) > 1 else ())

    def frame(self, names: Collection[str] = ()) -> None:
        """Bring these nodes into view, or all of them."""
        self.view.frame(self.graph_scene.bounds(names or self.graph_scene.nodes))
        self.view.moved_by_user = bool(names)

    def copy(self) -> bool:
        try:
            clipboard.copy(changes.freeze_layout(self.project.document), self.graph_scene.selected)
        except SporelingError as error:
            self.refuse(error)
            return False
        return True

    def cut(self) -> None:
        if self.copy():
            self.remove()

    def paste(self) -> None:
        positions, corner = (
            self.graph_scene.positions,
            (self.point.x() - WIDTH / 2, self.point.y() - FIRST_ROW),
        )
        # A second paste with the pointer still would hide exactly behind the first.
        while any(abs(x - corner[0]) <= GRID and abs(y - corner[1]) <= GRID for x, y in positions.values()):
            corner = (corner[0] + 3 * GRID, corner[1] + 3 * GRID)
        self._add_and_select(
            partial(
                clipboard.pasted,
                put=partial(changes.paste_nodes, corner=corner),
                tell=self.project.message.emit,
            ),
            "Paste",
        )

    def duplicate(self) -> None:
        names = self.graph_scene.selected
        self._add_and_select(
            partial(changes.duplicate_nodes, names=names), f"Duplicate {describe_nodes(names)}"
        )

    def nudge(self, across: int, down: int) -> None:
        """Move the selected nodes by steps of the grid. A key that is held down makes one undo step."""
        positions = self.graph_scene.positions
        moved = {
            n: (positions[n][0] + across * GRID, positions[n][1] + down * GRID)
            for n in self.graph_scene.selected
        }
        self.attempt(
            partial(changes.place_nodes, positions=moved), f"Move {describe_nodes(moved)}", merge="nudge"
        )

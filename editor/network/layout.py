"""Where nodes stand when the user has not placed them. Geometry flows from left to right."""

import math
from collections import deque
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from plants.graph.document import Document

from .metrics import GRID, WIDTH, Position, node_height, snap_to_grid

COLUMN = WIDTH + 60
FARTHEST = 1_000_000  # Qt scrolls in 32-bit pixels
_GAP = 26  # under a node, with room for a line of warning


@dataclass
class _Block:
    """Nodes that are laid out among themselves."""

    heights: dict[str, float] = field(default_factory=dict)  # of each node's top
    spans: dict[int, tuple[float, float]] = field(default_factory=dict)  # top and bottom, by column

    def stack(self, other: "_Block", room: float = 0) -> None:
        """Take in another block, as high up as it fits under this one."""
        shared = self.spans.keys() & other.spans.keys()
        shift = _clear_of(max(self.spans[c][1] - other.spans[c][0] for c in shared) + room) if shared else 0
        self.heights.update((name, y + shift) for name, y in other.heights.items())
        for column, (top, bottom) in other.spans.items():
            self.spans[column] = (self.spans[column][0] if column in shared else top + shift, bottom + shift)


def _clear_of(bottom: float) -> int:
    return math.ceil((bottom + _GAP) / GRID) * GRID


def _parents(document: Document) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {node.name: [] for node in document.nodes}
    for node in document.nodes:
        for child in node.children:
            parents[child].append(node.name)
    return parents


def _columns(document: Document, parents: dict[str, list[str]]) -> dict[str, int]:
    """Each node's column, counted leftwards."""
    columns: dict[str, int] = {}
    for name in TopologicalSorter(parents).static_order():
        columns[name] = max((columns[parent] + 1 for parent in parents[name]), default=0)
    alone = []
    for node in document.nodes:
        if not parents[node.name] and node.children:
            columns[node.name] = min(columns[child] for child in node.children) - 1
        elif not parents[node.name]:
            alone.append(node.name)
    rows = max(3, math.isqrt(2 * len(alone)))
    return columns | {name: -(number // rows) for number, name in enumerate(alone)}


def tidy(document: Document) -> dict[str, Position]:
    """A position for every node, whatever its `place`: each stands level with the middle of its inputs."""
    parents = _parents(document)
    columns = _columns(document, parents)
    taken: set[str] = set()

    def grown(name: str) -> _Block:
        node, block, tops = document.node(name), _Block(), []
        for child in node.children:
            # A node that feeds several goes with the first of those in the next column.
            if columns[child] == columns[name] + 1 and child not in taken:
                taken.add(child)
                block.stack(grown(child))
                tops.append(block.heights[child])
        top = snap_to_grid((tops[0] + tops[-1]) / 2) if tops else 0
        block.heights[name], block.spans[columns[name]] = top, (top, top + node_height(node))
        return block

    whole = _Block()
    for root in sorted(document.roots, key=lambda node: not node.children):
        if not parents[root.name]:
            whole.stack(grown(root.name), room=GRID)
    return {name: (-columns[name] * COLUMN, y) for name, y in whole.heights.items()}


def clamp_position(position: Position) -> Position:
    return min(max(position[0], -FARTHEST), FARTHEST), min(max(position[1], -FARTHEST), FARTHEST)


def free_position(document: Document, taken: dict[str, Position], wanted: Position, tall: float) -> Position:
    """`wanted`, or else the first position under it where a node of this height covers no other."""
    x, y = snap_to_grid(wanted[0]), snap_to_grid(wanted[1])
    for top, name in sorted(
        (position[1], name) for name, position in taken.items() if abs(position[0] - x) < WIDTH + GRID
    ):
        if top >= y + tall + GRID:
            break
        y = max(y, _clear_of(top + node_height(document.node(name))))
    return x, y


def node_positions(document: Document) -> dict[str, Position]:
    """Where each node is shown: at its `place`, or else beside a node that it is wired to."""
    found = {node.name: clamp_position(node.place) for node in document.nodes if node.place is not None}
    if not found:
        return tidy(document)
    parents = _parents(document)
    pending, strays = deque(found), (root.name for root in document.roots)

    def settle(name: str, wanted: Position) -> None:
        if name not in found:
            found[name] = free_position(document, found, wanted, node_height(document.node(name)))
            pending.append(name)

    while len(found) < len(document.nodes):
        if not pending:
            settle(next(strays), max(found.values()))
            continue
        name = pending.popleft()
        x, y = found[name]
        for child in document.node(name).children:
            settle(child, (x - COLUMN, y))
        for parent in parents[name]:
            settle(parent, (x + COLUMN, y))
    return found

"""How large a node is in the graph, and where its sockets are. Lengths are pixels at full size."""

from typing import NamedTuple, TypeAlias

from plants.graph.document import NodeData
from plants.graph.kinds import Input

Position: TypeAlias = tuple[float, float]  # a node's top left corner

GRID = 10
WIDTH = 170
HEADER = 28
ROW = 20
FIRST_ROW = 40  # from a node's top to its output and its first input, so that a chain's wires lie straight
GROUP_PADDING, GROUP_TITLE = 16, 34  # of a group's frame
_WIRE_GAP = 10
_LONGEST_SOCKET = 40


class Socket(NamedTuple):
    """An input. One that has several wires is drawn long, with the wires in their order."""

    entry: Input
    top: float  # the height of its first wire
    length: float
    sources: tuple[str, ...]

    @property
    def data(self) -> str:
        """What it takes, or `same` if that is not one thing."""
        return self.entry.accepts[0] if len(self.entry.accepts) == 1 else "same"

    @property
    def step(self) -> float:
        return self.length / (len(self.sources) - 1) if self.length else _WIRE_GAP

    def height_of(self, index: float) -> float:
        return self.top + index * self.step

    def nearest(self, y: float) -> str:
        """The source of the wire that is nearest to this height."""
        return self.sources[min(max(round((y - self.top) / self.step), 0), len(self.sources) - 1)]

    def index_at(self, y: float) -> int:
        """How many of its wires come before one that is let go at this height."""
        return sum(self.height_of(index - 0.35) <= y for index in range(len(self.sources)))


def sockets(node: NodeData) -> list[Socket]:
    found, top = [], FIRST_ROW
    for entry in node.declaration.inputs:
        sources = node.inputs.get(entry.name, ())
        length = min(max(len(sources) - 1, 0) * _WIRE_GAP, _LONGEST_SOCKET)
        found.append(Socket(entry, top, length, sources))
        top += length + ROW
    return found


def node_height(node: NodeData) -> float:
    return max((socket.top + socket.length for socket in sockets(node)), default=FIRST_ROW) + 14


def snap_to_grid(length: float) -> int:
    return round(length / GRID) * GRID

"""Points, Connect Points and Fuse."""

import numpy as np

from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, at_points
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling import neighbours


@node("Points", "Points")
class Points(Node):
    """Points at the positions that you list."""

    gives = "points"

    points: tuple[tuple[float, float, float], ...] = s.points(
        [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], "Where they are.", unit="m"
    )

    def run(self, context: Context) -> Geometry:
        return Geometry.of(self.points)


@node("Connect Points", "Points")
class ConnectPoints(Node):
    """Joins points with lines, in their order or to their nearest neighbours. Old lines and faces go."""

    inputs = GEOMETRY
    gives = "lines"
    counts_elements = True

    method: str = s.choice(["in order", "nearest"], "One line through them all, or a web of short ones.")
    closed: bool = s.toggle(False, "Joins the last point back to the first.", when=("method", ("in order",)))
    group: Varying = s.integer(
        0, "Points with the same number get a line of their own: try @index // 4.",
        soft=(0, 10), varies=True, when=("method", ("in order",)),
    )  # fmt: skip
    neighbours: int = s.integer(
        3, "How many others each point reaches for.",
        low=1, high=64, soft=(1, 8), randomise="2..4", when=("method", ("nearest",)),
    )  # fmt: skip
    reach: float = s.number(
        0, "The longest line. 0 is no limit.", low=0, soft=(0, 2), unit="m", when=("method", ("nearest",))
    )

    def run(self, context: Context) -> Geometry:
        source = context.input()
        if self.method == "nearest":
            context.reserve(len(source) * self.neighbours, "lines")
            lines = neighbours.nearest_links(source.positions, self.neighbours, self.reach or np.inf)
        else:
            lines = neighbours.ordered_links(at_points(self.group, source), self.closed)
        return Geometry(source.points, lines=lines)


@node("Fuse", "Points")
class Fuse(Node):
    """Makes one point of those that lie close together, which shuts seams. Faces that shrink to nothing go."""

    inputs = GEOMETRY

    distance: float = s.number(
        0.001, "Points this near to each other become one.", low=0, soft=(0, 0.1), unit="m"
    )

    def run(self, context: Context) -> Geometry:
        return neighbours.fuse(context.input(), self.distance, context.reserve)

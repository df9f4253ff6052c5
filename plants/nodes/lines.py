"""Line, Circle and Curve."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.transform import transform
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import for_each_plant, round_steps
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling import lines
from plants.modelling.spline import spline

_PLANES = {"xy": (0, 1, 2), "xz": (0, 2, 1), "yz": (1, 2, 0)}


@node("Line", "Lines")
class Line(Node):
    """A straight line, in equal segments."""

    gives = "lines"
    batch = True

    start: Varying = s.vector((0, 0, 0), "Where it starts.", soft=(-2, 2), unit="m", varies=True)
    end: Varying = s.vector(
        (0, 0, 1), "Where it ends.", soft=(-2, 2), unit="m", varies=True, randomise=[0, 0, "0.6..1.4"]
    )
    segments: int = s.integer(8, "How many pieces it has.", low=1, soft=(1, 64))

    def run(self, context: Context) -> Geometry:
        context.reserve((self.segments + 1) * len(context.scope), "points")
        diagonal = lines.polyline(np.linspace(np.zeros(3), 1, self.segments + 1))
        start = self.start.per_plant()
        return for_each_plant(context, diagonal, self.end.per_plant() - start, start)


@node("Circle", "Lines")
class Circle(Node):
    """A circle, a regular polygon or an arc round the origin, counter-clockwise from its plane's first axis."""

    gives = "lines"
    batch = True

    radius: Varying = s.number(
        0.5, "From the origin to each point.", low=0, soft=(0, 2), unit="m", varies=True, randomise="0.3..0.7"
    )
    segments: int = s.integer(16, "How many pieces it has.", low=3, soft=(3, 64))
    arc: float = s.number(360, "How far round it goes. Under 360° it is open.", low=0, high=360, unit="°")
    start: float = s.number(0, "The angle of its first point.", low=-360, high=360, unit="°")
    plane: str = s.choice(list(_PLANES), "Its plane: xy for a Sweep's section, xz for a Revolve's profile.")

    def run(self, context: Context) -> Geometry:
        segments = round_steps(context, self.segments, 9, 48)
        context.reserve((segments + 1) * len(context.scope), "points")
        circle = transform(lines.arc(segments, self.start, self.arc), np.eye(3)[:, _PLANES[self.plane]])
        return for_each_plant(context, circle, self.radius.per_plant()[:, None] * np.ones(3))


@node("Curve", "Lines")
class Curve(Node):
    """A smooth line through the points that you list. It makes no loops, however unevenly they lie."""

    gives = "lines"

    points: tuple[tuple[float, float, float], ...] = s.points(
        [(0.2, 0, 0), (0.4, 0, 0.3), (0.15, 0, 0.7), (0.25, 0, 1)],
        "What it passes through, in order.",
        unit="m",
    )
    segments: int = s.integer(6, "How many pieces it has from each point to the next.", low=1, soft=(1, 32))
    closed: bool = s.toggle(False, "Carries on from the last point round to the first.")
    smoothness: float = s.share(1, "0 goes straight from point to point.", randomise="0.6..1")

    def run(self, context: Context) -> Geometry:
        context.reserve(len(self.points) * self.segments, "points")
        knots = np.array(self.points, float).reshape(-1, 3)
        return lines.polyline(spline(knots, self.segments, self.closed, self.smoothness), self.closed)

"""Resample, Reverse and Triangulate."""

from dataclasses import replace

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.triangulate import triangulate
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import LINES, keeping_pools
from plants.graph.kinds import Input, Node, node
from plants.graph.varying import Varying
from plants.modelling import lines
from plants.modelling.projection import project


@node("Resample", "Lines")
class Resample(Node):
    """Gives each line new points, evenly spaced along it. Its ends stay, and attributes are carried over."""

    inputs = LINES
    gives = "lines"
    batch = True

    method: str = s.choice(["count", "spacing"], "A fixed number of segments, or segments of a fixed length.")
    segments: Varying = s.integer(
        12,
        "How many pieces each line gets.",
        low=1,
        soft=(1, 64),
        varies=True,
        when=("method", ("count",)),
        randomise="8..16",
    )
    spacing: Varying = s.number(
        0.1, "The length of a piece, adjusted so that a whole number of them fit.",
        low=1e-6, soft=(0.01, 2), unit="m", varies=True, when=("method", ("spacing",)),
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        source = context.input()
        plants = source.plants[source.lines.firsts]
        if self.method == "count":
            segments = self.segments.per_plant()[plants]
        else:
            lengths = lines.arc_lengths(source)[0][source.lines.offsets[1:] - 1]
            segments = np.rint(lengths / self.spacing.per_plant()[plants])
        context.reserve(float(segments.sum()), "points")
        return lines.resample(source, segments.astype(np.int64))


@node("Reverse", "Lines")
class Reverse(Node):
    """Makes each line run the other way."""

    inputs = LINES
    batch = True

    def run(self, context: Context) -> Geometry:
        source = context.input()
        return replace(source, lines=lines.reverse(source.lines))


@node("Triangulate", "Lines")
class Triangulate(Node):
    """Fills each outline with triangles, and cuts polygons into triangles. Concave ones work too.

    An open line is filled as if it were closed. The front is the side from which it runs counter-clockwise.
    """

    inputs = (Input("outlines", "Lines to fill, or faces to cut.", ("lines", "mesh"), many=True),)
    gives = "mesh"
    batch = True
    keeps_pools = True

    def run(self, context: Context) -> Geometry:
        return keeping_pools(self, context, Triangulate._cut)

    def _cut(self, geometry: Geometry) -> Geometry:
        filled = lines.fill(geometry, np.ones(len(geometry.lines), bool))
        if len(filled.faces) and not len(geometry.faces):
            filled = filled.with_corners(uv=project(filled, "box", 2, None).astype(np.float32))
        return triangulate(filled)

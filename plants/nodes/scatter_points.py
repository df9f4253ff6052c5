"""Scatter Points."""

import numpy as np

from plants.geometry import hashing, tables
from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, at_faces, at_points, in_full_detail
from plants.graph.kinds import Node, node
from plants.graph.varying import Varying
from plants.modelling import sampling


@node("Scatter Points", "General")
class ScatterPoints(Node):
    """Random points, spread evenly over faces; with no faces, along lines; with neither, picked from points.

    They carry the surface's normal and attributes. A higher count keeps the points already there. To
    scatter whole plants with room between them, use Seed.
    """

    inputs = GEOMETRY
    gives = "points"
    batch = True
    individual = True

    count: Varying = s.integer(
        50, "How many points.", low=0, high=10_000_000, soft=(1, 500), varies=True, randomise="20..80"
    )
    density: Varying = s.number(
        1, "Where they gather: a place with twice the value gets twice the points. Try @normal.z.",
        low=0, soft=(0, 1), varies=True,
    )  # fmt: skip

    def run(self, context: Context) -> Geometry:
        source, counts = in_full_detail(context), self.count.per_plant()
        context.reserve(float(counts.sum()), "points")
        if not len(source.faces) and not len(source.lines):
            seeds = context.seeds("pick", source.points)
            return sampling.among_points(source, at_points(self.density, source), counts, seeds)
        plants = np.repeat(np.arange(len(counts)), counts)
        seeds = hashing.hashed(context.seeds("points")[plants], tables.rank_within(plants))
        if len(source.faces):
            return sampling.on_faces(source, at_faces(self.density, source), plants, seeds)
        return sampling.on_lines(source, at_points(self.density, source), plants, seeds)

"""Select Input, Delete and Sort Vertices."""

from dataclasses import replace

import numpy as np

from plants.geometry.combine import PlantIndex, merge, relabel, take_faces, take_points
from plants.geometry.model import Geometry
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, at_faces, at_points
from plants.graph.kinds import Input, Node, node
from plants.graph.varying import Varying
from plants.modelling import lines


@node("Select Input", "General")
class SelectInput(Node):
    """Passes on one of its inputs. With a range such as 0..2, each plant gets one of those at random."""

    inputs = (Input("inputs", "What to choose from, in order.", many=True),)
    batch = True
    keeps_pools = True
    routes = True

    index: Varying = s.integer(
        0, "Which input, counted from 0.", low=0, soft=(0, 5), varies=True, randomise="0..1"
    )

    def run(self, context: Context) -> Geometry:
        sources, wanted = context.sources(), self.index.per_plant()
        if not sources:
            return Geometry()
        if wanted.max() >= len(sources):
            context.warn(
                f"it has no input {wanted.max()}, so it takes its last, which is {len(sources) - 1}."
            )
        wanted = np.minimum(wanted, len(sources) - 1)
        if not np.ptp(wanted):
            return merge([*context.grounds(), context.build(sources[wanted[0]])])
        pieces = context.grounds()
        for index in np.unique(wanted):
            plants = np.flatnonzero(wanted == index)
            pieces.append(
                relabel(PlantIndex(context.build(sources[index]), len(wanted)).copies(plants), plants)
            )
        return merge(pieces)


@node("Delete", "General")
class Delete(Node):
    """Removes the points or faces for which a formula is true. Faces on a deleted point go, and lines are cut."""

    inputs = GEOMETRY
    batch = True
    per_element = True

    where: Varying = s.number(
        "@height < 0", "What goes: whatever this is not 0 for.", soft=(0, 1), varies=True
    )
    over: str = s.choice(["points", "faces"], "What the formula looks at.")
    invert: bool = s.toggle(False, "Keeps those instead, and removes the rest.")

    def run(self, context: Context) -> Geometry:
        source = context.input()
        if self.over == "points":
            gone = (at_points(self.where, source) != 0) ^ self.invert
            return take_points(replace(source, lines=lines.cut(source.lines, gone)), ~gone)
        left = take_faces(source, (at_faces(self.where, source) == 0) ^ self.invert)
        # Points that were loose to begin with stay.
        keep = np.ones(len(source), bool)
        keep[source.faces.indices] = False
        keep[left.faces.indices] = keep[left.lines.indices] = True
        return take_points(left, keep)


@node("Sort Vertices", "General")
class SortVertices(Node):
    """Renumbers points by a formula. The shape stays, but @index, Connect Points and copies follow the new order."""

    inputs = GEOMETRY
    batch = True

    key: Varying = s.number(
        "@height",
        "The lowest comes first. Try atan2(@y, @x) to go round, or rand() to shuffle.",
        soft=(0, 1),
        varies=True,
    )
    descending: bool = s.toggle(False, "The highest comes first.")

    def run(self, context: Context) -> Geometry:
        source = context.input()
        keys = at_points(self.key, source)
        return take_points(source, np.lexsort((-keys if self.descending else keys, source.plants)))

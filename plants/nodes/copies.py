"""Copy and Transform, and Copy to Points."""

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.combine import PlantIndex, relabel
from plants.geometry.model import Geometry
from plants.geometry.pools import triangles_each
from plants.geometry.tables import Array
from plants.geometry.transform import transform_plants
from plants.geometry.wind import with_plant_sizes
from plants.graph import settings as s
from plants.graph.context import Context
from plants.graph.elements import GEOMETRY, at_points, in_full_detail
from plants.graph.kinds import Input, Node, node
from plants.graph.scope import Scope
from plants.graph.varying import Varying
from plants.modelling.attributes import inherited_columns
from plants.modelling.frames import line_frames
from plants.modelling.lines import drop_zero_segments


def _copies(context: Context, shape: Geometry, plants: Array) -> Geometry:
    """One copy of its own plant's shape for each entry of `plants`, numbered from 0."""
    count = len(context.scope)
    sizes = np.bincount(shape.plants, minlength=count) / 3
    triangles = triangles_each(shape, count)
    context.reserve(float(np.maximum(sizes, triangles)[plants].sum()))
    return PlantIndex(with_plant_sizes(shape), count).copies(plants)


def _placed(copies: Geometry, matrices: Array, offsets: Array, plants: Array) -> Geometry:
    if not len(copies):
        return Geometry()
    number = tables.rank_within(plants)[copies.plants]
    moved = transform_plants(copies, matrices, offsets)
    return relabel(moved.with_points(copy=number), plants)


@node("Copy and Transform", "General")
class CopyAndTransform(Node):
    """Repeats its input, each copy one step on from the last: rows, rings and spirals.

    Each copy's points get the attribute @copy, counted from 0.
    """

    inputs = GEOMETRY
    batch = True

    count: Varying = s.integer(
        3, "How many there are, the original included.", low=0, soft=(1, 24), varies=True, randomise="2..6"
    )
    translate: Varying = s.vector(
        (1.2, 0, 0), "How far each step moves.", soft=(-2, 2), unit="m", varies=True
    )
    rotate: Varying = s.vector(
        (0, 0, 0),
        "How far each step turns about the origin's X, Y and Z.",
        soft=(-180, 180),
        unit="°",
        varies=True,
    )
    scale: Varying = s.vector(
        (1, 1, 1), "What each step multiplies the size by.", soft=(0.5, 1.5), varies=True
    )

    def run(self, context: Context) -> Geometry:
        counts = self.count.per_plant()
        context.reserve(float(counts.sum()), "copies")
        plants = np.repeat(np.arange(len(counts)), counts)
        copies = _copies(context, context.input(), plants)
        step = tables.rank_within(plants)[:, None]
        scales = (self.scale.per_plant()[plants] ** step).clip(-1e20, 1e20)
        matrices = vectors.from_euler(self.rotate.per_plant()[plants] * step) * scales[:, None]
        return _placed(copies, matrices, self.translate.per_plant()[plants] * step, plants)


@node("Copy to Points", "General")
class CopyToPoints(Node):
    """Puts a copy of a shape on every point. Each copy gets its point's attributes, and @copy, counted from 0.

    Ranges and formulas in scale and rotate are worked out for each point.
    """

    inputs = (Input("shape", "What to copy.", many=True), Input("points", "Where the copies go.", many=True))
    batch = True
    individual = True
    relocates = True

    align: str = s.choice(
        ["normal", "line", "none"],
        "Points each copy's Z along the normal, or its X along the line with Z up.",
    )
    scale: Varying = s.number(
        1,
        "Multiplies each copy's size.",
        low=0,
        soft=(0, 2),
        varies=True,
        randomise={"between": "0.7..1.1", "spread": 0.25},
    )
    rotate: Varying = s.vector(
        (0, 0, 0), "Turns each copy about its own X, Y and Z.", soft=(-180, 180), unit="°", varies=True
    )
    unique: bool = s.toggle(
        False,
        "Builds each copy afresh, so that the shape's ranges differ and its formulas see the point's attributes.",
    )

    def run(self, context: Context) -> Geometry:
        targets = in_full_detail(context, "points")
        if context.sources("shape") and not context.sources("points"):
            context.warn("it has nowhere to copy to. Wire something into its points input.")
        if not len(targets):
            return Geometry()
        plants = targets.plants
        attributes = tables.without(inherited_columns(targets.points), "position", "plant", "colour")
        # Shapes that grow on a parent are there already, and each differs from the next.
        is_grown = "shape" in context.supplies and context.evaluator.recipes[context.node.name].attaches
        if self.unique and not is_grown:
            columns = {**tables.take(context.scope.sites, plants), **tables.without(targets.points, "plant")}
            scope = Scope.of(
                context.seeds("copy", targets.points),
                context.scope.detail,
                **tables.without(columns, "id", "ids", "detail"),
            )
            copies = context.input("shape", scope)
        else:
            copies = _copies(context, context.input("shape"), plants)
        copies = copies.with_points(**tables.take(tables.without(attributes, *copies.points), copies.plants))
        matrices = self._axes(targets) @ vectors.from_euler(at_points(self.rotate, targets))
        return _placed(
            copies, matrices * at_points(self.scale, targets)[:, None, None], targets.positions, plants
        )

    def _axes(self, targets: Geometry) -> Array:
        if self.align == "normal":
            normal = normals.point_normals(targets)
            return vectors.between((0, 0, 1), vectors.unit(targets.points.get("normal", normal), normal))
        axes = np.tile(np.eye(3), (len(targets), 1, 1))
        paths = drop_zero_segments(targets)
        if self.align == "line" and len(paths.lines):
            axes[paths.lines.indices] = np.stack(line_frames(paths, upright=True)[:3], axis=2)
        return axes

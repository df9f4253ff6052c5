"""Evaluating a node that does not grow by itself, under a parent's attachment.

There a result lies in the plant's space, has a table of anchors, and its `plant` column holds their rows. A node
that works on its input takes each anchor for a plant, standing at the origin. So a Transform above leaflets
scales each about its own base, and no node needs to know that it is between two Parts.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.combine import PlantIndex, relabel
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.transform import transform_plants
from plants.geometry.wind import without_plant_sizes
from plants.graph.attachment import ANCHORS, INHERITED, Attachment
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.scope import Scope

_LEAST_SCALE = 1e-6  # so that an anchor's space can be undone


def carry_to_tips(context: Context, parent: Attachment) -> Geometry:
    """For a node with nothing below it that grows: it is built at the origin for each tip, and moved there."""
    tips = context.anchors = parent.tips()
    scope = Scope.of(tips["id"], context.scope.detail, **{name: tips[name] for name in INHERITED})
    built = context.realise(context.build(context.node, scope))
    if not len(built):
        return Geometry()
    base = tips["wind"][built.plants]
    wind = base + (1 - base) * built.points.get("wind", np.float32(0))
    return parent.carry(_from_anchors(replace(built.with_points(wind=wind), pools=()), tips), tips)


def run_per_anchor(context: Context, parent: Attachment, run: Callable[[Context], Geometry]) -> Geometry:
    """For a node above one that grows: it is `run` once, with a row of its scope for each anchor."""
    node, scope = context.node, context.scope
    slot = context.evaluator.recipes[node.name].attached_input
    sources = context.sources(slot)
    found = tables.concatenate([context.result(source, scope).anchors for source in sources])
    if not tables.rows(found):
        return Geometry()
    anchors = context.anchors = tables.take(found, tables.distinct_rows(found["id"])[0])
    passes_on = node.bypassed or node.declaration.routes
    supplied: list[tuple[Array, Array]] = []  # each source's positions, on its anchors and on the plant

    def supply(source: NodeData, detail: int) -> Geometry:
        result = context.result(source, scope.at_detail(detail))
        if result.geometry.is_empty:
            return Geometry()
        geometry = result.geometry
        if not passes_on:
            # A node may scale a thing's own swing, but not that of the limb which carries it.
            if "_sway" in geometry.points:
                geometry = _with_more_sway(geometry, _wind_at(parent, result.anchors), -1)
            geometry = _to_anchors(geometry, result.anchors)
        supplied.append((geometry.positions, result.geometry.positions))
        return _match_anchors(geometry, result.anchors["id"], anchors["id"])

    # A choice between inputs is made once for each of the parent's elements, and not for each leaf on it.
    rows = tables.take(parent.elements, anchors["parent"]) if passes_on else anchors
    inner = scope.for_elements(
        parent.elements["plant"][anchors["parent"]], rows["id"], {name: rows[name] for name in INHERITED}
    )
    geometry = run(Context(context.evaluator, node, inner, context.notes, {slot: supply}))
    geometry = replace(context.realise(geometry), pools=())
    if passes_on or not len(geometry):
        return geometry
    held = _wind_at(parent, anchors)
    if "wind" not in geometry.points:
        geometry = geometry.with_points(wind=held["wind"][geometry.plants])
    moved = _with_more_sway(_from_anchors(geometry, anchors), held, 1)
    # Going there and back rounds, which a footprint could magnify. So points that stayed put stay exactly.
    if supplied and np.array_equal(geometry.positions, np.concatenate([local for local, _ in supplied])):
        return moved.with_points(position=np.concatenate([placed for _, placed in supplied]))
    return moved


def anchors_of(elements: Table, positions: Array, rotations: Array) -> Table:
    """`ANCHORS` for the elements that a node has placed on its parent."""
    return ANCHORS.select({**elements, "position": positions, "rotation": rotations})


def _wind_at(parent: Attachment, anchors: Table) -> Table:
    """The point columns of something stiff at each anchor."""
    plants = np.arange(tables.rows(anchors), dtype=np.int32)
    return parent.carry(Geometry.of(anchors["position"], plant=plants, wind=anchors["wind"]), anchors).points


def _with_more_sway(geometry: Geometry, held: Table, sign: int) -> Geometry:
    if "_sway" not in held:
        return geometry
    more = np.take(sign * held["_sway"], geometry.plants, axis=0)
    return geometry.with_points(_sway=geometry.points.get("_sway", 0) + more)


def _scales(anchors: Table) -> Array:
    return np.maximum(anchors["scale"], _LEAST_SCALE)[:, None, None]


def _from_anchors(geometry: Geometry, anchors: Table) -> Geometry:
    geometry = without_plant_sizes(geometry)
    return transform_plants(geometry, anchors["rotation"] * _scales(anchors), anchors["position"])


def _to_anchors(geometry: Geometry, anchors: Table) -> Geometry:
    inverse = anchors["rotation"].transpose(0, 2, 1) / _scales(anchors)
    return transform_plants(geometry, inverse, -vectors.apply(inverse, anchors["position"]))


def _match_anchors(geometry: Geometry, own: Array, wanted: Array) -> Geometry:
    """With its `plant` column counting the anchors of the ids `wanted`, and without what is on any other."""
    if np.array_equal(own, wanted):
        return geometry
    _, kept, rows = np.intersect1d(own, wanted, return_indices=True)
    if len(kept) < len(own):
        return relabel(PlantIndex(geometry, len(own)).copies(kept), rows)
    return relabel(geometry, rows[np.argsort(kept)])

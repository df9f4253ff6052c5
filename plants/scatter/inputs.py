"""What is wired into a scatterer's `ground`, `avoid` and `gather`.

They are read in full detail, and as they were before any of their plants was deleted or painted away, so
that neither the level of detail nor thinning one layer moves the plants of another.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import merge, without_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph.cache import Result
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.scatter import records
from plants.scatter.errors import NoRoomError
from plants.scatter.grounds.ground import GroundSurface
from plants.scatter.grounds.height_inputs import height_surface
from plants.scatter.grounds.height_surface import HeightSurface
from plants.scatter.grounds.surface import Surface


def input_geometries(context: Context, slot: str) -> list[Geometry]:
    """What is wired into an input, less the grounds that it brought along."""
    return [_own_geometry(context, input_result(context, source)) for source in context.sources(slot)]


def merged_input(context: Context, slot: str) -> Geometry:
    return merge(map(context.realise, input_geometries(context, slot)))


def ground_surface(context: Context) -> GroundSurface | None:
    """What is wired into `ground`, if anything is."""
    for source in context.sources("ground"):
        result = input_result(context, source)
        if (heights := heights_of(context, source)) is not None:
            return heights
        if not len(surface := _surface_of(context, result)):
            raise NoRoomError(f"its ground, {source.name}, has no faces to grow on.")
        return surface
    return None


def still_on_ground(context: Context, positions: Array) -> Array:
    """Which (n, 3) positions still have their ground, where that is a layer that has lost some plants."""
    for source in context.sources("ground"):
        if len(positions) and _holds_thinned(context.document, source):
            left = _surface_of(context, _result(context, context.evaluator, source))
            if not len(left):
                return np.zeros(len(positions), bool)
            gaps = vectors.lengths(left.nearest(positions)[0] - positions)
            return np.asarray(gaps < 0.01 * np.sqrt(left.area / len(left)) + 1e-3)
    return np.ones(len(positions), bool)


def _own_geometry(context: Context, result: Result) -> Geometry:
    return context.evaluator.memo.get(
        ("own geometry", result.geometry), partial(without_faces, result.geometry, "ground")
    )


def _surface_of(context: Context, result: Result) -> Surface:
    """Kept with the result, since layers mostly share one ground and it seldom changes between edits."""
    repair, outward = context.node.value("repair_ground"), context.node.value("up") == "outward"

    def surface() -> Surface:
        mesh = context.realise(_own_geometry(context, result))
        if repair:
            return Surface.repaired(mesh, outward)
        # As in release 1, whose rounding of a far ground chose where its plants stand.
        return Surface.of(mesh.with_points(position=mesh.positions.astype(np.float32, copy=False)))

    return result.memo.get(("surface", repair, repair and outward), surface)


def heights_of(context: Context, source: NodeData) -> HeightSurface | None:
    """Kept only for this evaluation, since the cache would not count the memory of its images."""
    scope = _input_scope(context)
    surface, warning = context.evaluator.memo.get(
        ("heights", source.name, scope.key),
        partial(height_surface, context, source, scope, lambda node: input_result(context, node).geometry),
    )
    if warning:
        context.warn(warning)
    return surface


def _input_scope(context: Context) -> Scope:
    columns = dict(context.scope.sites)
    return Scope.of(columns.pop("id"), 0, **columns)


def input_result(context: Context, source: NodeData) -> Result:
    evaluator = context.evaluator
    if _holds_thinned(context.document, source):
        evaluator = evaluator.memo.get("unthinned", partial(_unthinned_evaluator, evaluator))
    return _result(context, evaluator, source)


def _result(context: Context, evaluator: Evaluator, source: NodeData) -> Result:
    scope = _input_scope(context)
    # A ground too large for the cache would otherwise be built again for every layer.
    result = evaluator.memo.get(
        ("input", source.name, scope.key), partial(evaluator.result, source.name, scope)
    )
    context.notes.extend(result.notes)
    return result


def _unthinned_evaluator(evaluator: Evaluator) -> Evaluator:
    nodes = tuple(_unthinned_node(node) if _is_thinned(node) else node for node in evaluator.document.nodes)
    return evaluator.sibling(replace(evaluator.document, nodes=nodes))


def _unthinned_node(node: NodeData) -> NodeData:
    edits = records.checked_edits([{**edit, "deleted": False} for edit in node.value("edits")])
    values = {name: value for name, value in node.values.items() if name not in ("strokes", "edits")}
    return replace(node, values={**values, "edits": edits} if edits else values)


def _is_thinned(node: NodeData) -> bool:
    return node.declaration.scatters and bool(
        node.value("strokes") or any("deleted" in edit for edit in node.value("edits"))
    )


def _holds_thinned(document: Document, source: NodeData) -> bool:
    return any(map(_is_thinned, document.below(source.name)))

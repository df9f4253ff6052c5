"""From a Level's node to its `Landscape`, and from that to each Layer's pools."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError
from plants.geometry import hashing, tables, vectors
from plants.geometry.combine import without_faces
from plants.geometry.model import Geometry, Pool
from plants.geometry.precision import is_far
from plants.geometry.tables import Array, Table
from plants.graph.cache import Result
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import blamed_on
from plants.graph.recipes import Recipes
from plants.graph.scope import Scope
from plants.levels.area import Area
from plants.levels.curves import Curves
from plants.levels.ground import level_ground
from plants.levels.instances import Instances
from plants.levels.landscape import Landscape
from plants.levels.layer_plan import LayerPlan, plan_layer
from plants.levels.settings import AllLayerSettings, LevelSettings
from plants.scatter import inputs
from plants.scatter.instancing.species import species_name

# These change no tile, or only those that they touch.
_NOT_PLACING = ("strokes", "edits", "visible", "draw_distance")


def layers_under(document: Document, sources: Sequence[str]) -> Iterator[NodeData]:
    """The Layers among some nodes, in order, and those under any that only pass their plants on."""
    for node in map(document.node, sources):
        if node.declaration.is_layer:
            yield from () if node.bypassed else (node,)
        elif not (node.declaration.scatters or node.declaration.grows or node.declaration.holds_layers):
            yield from layers_under(document, node.children)


def landscape_of(level: LevelSettings, context: Context, layers: Sequence[NodeData]) -> Landscape:
    """That of the context's node, which may have a ground, paths and clearings. All levels of detail share it."""
    scope, evaluator = context.scope.at_detail(0), context.evaluator
    own = Context(evaluator, context.node, scope)
    key = ("landscape", evaluator.recipes[context.node.name].whole, scope.key)
    landscape, notes = evaluator.memo.get(key, lambda: (_landscape(level, own, layers), own.notes))
    context.notes.extend(notes)
    return landscape


def _landscape(level: LevelSettings, context: Context, layers: Sequence[NodeData]) -> Landscape:
    evaluator, centre = context.evaluator, np.array(level.centre)
    ground, square = level_ground(context, level.centre[2]), Area.around(*level.centre[:2], level.size / 2)
    bounds = square.within(ground.extent.widened(1e-3)) if ground.extent else square
    if not bounds.size:
        context.warn("its square does not meet its ground. Move its centre, or raise its size.")
    curves = {
        kind: Curves.of(inputs.merged_input(context, kind), level.path_width, closed=kind == "clearings")
        for kind in ("paths", "clearings")
    }
    shared = [evaluator.recipes[source.name].whole for source in context.sources("ground")]
    shared.append(str((level.centre, level.path_edge, level.clearing_edge)))
    recipes = Recipes(replace(context.document, nodes=tuple(map(_placing_only, context.document.nodes))))
    plans: list[LayerPlan] = []
    for node in {node.name: node for node in layers}.values():
        with blamed_on(node):
            settings = cast(AllLayerSettings, evaluator.resolve(node, context.scope))
            own = Context(evaluator, node, context.scope, context.notes)
            recipe = hashing.digest(shared, recipes.own_key(node.name))
            plan = plan_layer(settings, own, recipe, plans, ground.extent or square, centre)
            plans.append(
                replace(plan, pattern=plan.pattern.for_sight(plan.draw_distance)) if level.viewpoint else plan
            )
    # Float32 would round a fine spacing away, even before positions count as far.
    precision = np.float64 if is_far(np.array([*square, centre[2]]) * 2) else np.float32
    return Landscape(level, bounds, ground, curves, plans, precision, evaluator.cache)


def _placing_only(node: NodeData) -> NodeData:
    if not node.declaration.is_layer:
        return node
    return replace(
        node, values={name: value for name, value in node.values.items() if name not in _NOT_PLACING}
    )


def wanted_area(landscape: Landscape, whole: Area | None = None) -> Area:
    """The level's bounds, or another whole, or as much of that as was asked for."""
    whole, corners = whole or landscape.bounds, landscape.level.area
    return whole.within(Area(*corners[0][:2], *corners[-1][:2])) if corners else whole


def _in_sight(landscape: Landscape, layer: LayerPlan) -> tuple[Area, float]:
    """The area to place a layer in, and the distance from the viewpoint, seen from above, to keep it to."""
    area = Area(0, 0, 0, 0) if landscape.level.specimens else wanted_area(landscape)
    for x, y, z in landscape.level.viewpoint[:1]:
        under = np.clip([[x, y]], landscape.bounds[:2], np.subtract(landscape.bounds[2:], 0.01))
        above = z - np.nan_to_num(landscape.ground.drop(under)[0][0], nan=z)
        reach = float(np.sqrt(max(layer.draw_distance**2 - above**2, 0)))
        return area.within(Area.around(x, y, reach)), reach
    return area, np.inf


def most_plants(landscape: Landscape) -> dict[str, float]:
    """Of each layer that shows, were it at its densest everywhere that is asked for."""
    return {
        layer.node.name: layer.most * layer.settings.coverage * _in_sight(landscape, layer)[0].size
        for layer in landscape.layers
        if layer.settings.visible
    }


def check_size(landscape: Landscape, limit: int = limits.LEVEL_PLANTS) -> None:
    """Refuse, before any work, what could not be held."""
    if sum((most := most_plants(landscape)).values()) > limit:
        raise SporelingError(
            f"this may come to {sum(most.values()):,.0f} plants, most of them of {max(most, key=most.__getitem__)}, "
            f"and the limit is {limit:,} at once. Make it an area at a time, or lower the density. "
            "A density that is a formula counts as all that its min_separation allows."
        )


def layer_pools(landscape: Landscape, layer: LayerPlan, context: Context) -> tuple[Pool, ...]:
    """A pool for each species, even one with no plant here, so that every area has the same prototypes."""
    if can_wait(landscape, layer, context):
        return ()
    own, (area, reach) = layer.settings, _in_sight(landscape, layer)
    sources = context.sources()
    pieces: list[list[Table]] = [[] for _ in sources]
    for table in landscape.plants(layer, area, context.progress):
        kept: Array | bool = True
        if reach < np.inf:
            kept = vectors.lengths(table["position"][:, :2] - landscape.level.viewpoint[0][:2]) < reach
        for number, found in enumerate(pieces):
            rows = kept & (table["prototype"] // own.variants == number) if len(sources) > 1 else kept
            found.append(table if rows is True else tables.take(table, np.asarray(rows)))
    rest = [_at_centre(landscape, layer, own.variants * landscape.level.specimens)]
    pools = tuple(
        Pool(
            species_name(source, context),
            prototypes_of(source, context, own.variants, landscape.level.season),
            own.variants,
            Instances(tables.concatenate(found + rest), own.variants, own.sink),
            shared=True,
            source=context.node.name,
            draw_distance=layer.draw_distance,
            level_scale=layer.usual_scale,
        )
        for source, found in zip(sources, pieces, strict=True)
    )
    is_whole = not landscape.level.area and not landscape.level.viewpoint
    if (
        is_whole
        and own.coverage
        and layer.most * area.size > 20
        and not any(len(p.placements["id"]) for p in pools)
    ):
        context.warn("no place in the level suits it, so it is empty. Widen its limits or its likings.")
    return pools


def _at_centre(landscape: Landscape, layer: LayerPlan, count: int) -> Table:
    """`INSTANCES` for the first so many variants."""
    return {
        "id": np.arange(count, dtype=np.int64),
        "position": np.full((count, 3), landscape.level.centre, landscape.precision),
        "scale": np.full(count, layer.usual_scale, np.float32),
        "pose": np.zeros((count, 3), np.int16),
        "prototype": np.arange(count, dtype=np.uint16),
    }


def lately_made(
    landscape: Landscape, context: Context, make: Callable[[], Geometry], own: str = ""
) -> Geometry:
    """A hasty view takes what the node last made from that viewpoint, unless its `own` recipe has changed."""
    level, latest = landscape.level, context.evaluator.cache.latest
    if not level.viewpoint:
        return make()
    view = (level.viewpoint, context.scope.detail, context.scope.ids.tolist(), own)
    if not (level.hasty and (found := latest.get(context.node.name)) and found[0] == view):
        latest[context.node.name] = found = view, make()
    return found[1]


def can_wait(landscape: Landscape, layer: LayerPlan, context: Context) -> bool:
    """Whether a hasty view does without a layer, because it is out of sight and its species are yet to be built."""
    if not landscape.level.hasty or _in_sight(landscape, layer)[1]:
        return False
    count, season = layer.settings.variants, landscape.level.season
    keys = (_variants(source, context, count, season)[1] for source in context.sources())
    return not all(map(context.evaluator.cache.lasting.get, keys))


def _variants(source: NodeData, context: Context, count: int, season: float) -> tuple[Scope, str]:
    """A species' scope, and its key in the cache."""
    ids = hashing.hashed("variant", context.scope.ids, np.arange(count))
    scope = Scope.of(ids, context.scope.detail, season=np.full(count, season))
    return scope, context.evaluator.recipes[source.name].whole + scope.key


def prototypes_of(source: NodeData, context: Context, count: int, season: float) -> Geometry:
    """The same object for as long as the cache holds the species, so that what is baked from it can be kept."""
    shelf, (scope, key) = context.evaluator.cache.lasting, _variants(source, context, count, season)
    if (kept := shelf.get(key)) is None:
        result = context.evaluator.result(source.name, scope)
        alone = without_faces(replace(context.realise(result.geometry), pools=()), "backdrop")
        kept = shelf.put(key, Result(alone, result.notes))
    context.notes.extend(kept.notes)
    return kept.geometry

"""Where a Seed's plants may grow, and which Seed shows a ground that several share."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import vectors
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph.cache import Result
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.readers import rasters
from plants.scatter import records
from plants.scatter.sites import density, distances, regions
from plants.scatter.sites.habitat import Habitat, Rule
from plants.scatter.surface import Surface

if TYPE_CHECKING:
    from plants.nodes.seed import Seed

_SURFACES: WeakKeyDictionary[Geometry, Surface] = WeakKeyDictionary()  # layers mostly share one ground
# A ground too large for the cache would otherwise be built again for every layer, and for each that it avoids.
_INPUTS: WeakKeyDictionary[Evaluator, dict[tuple[str, str], Result]] = WeakKeyDictionary()
_UNTHINNED: WeakKeyDictionary[Evaluator, Evaluator] = WeakKeyDictionary()


def _unthinned(of: Evaluator) -> Evaluator:
    """The same evaluation before any plant was painted away or deleted."""
    nodes = tuple(_restored(node) if _is_thinned(node) else node for node in of.document.nodes)
    return of.sibling(replace(of.document, nodes=nodes))


def _is_thinned(node: NodeData) -> bool:
    return node.kind == "Seed" and bool(
        node.value("strokes") or any("deleted" in e for e in node.value("edits"))
    )


def _restored(node: NodeData) -> NodeData:
    edits = records.checked_edits([{**edit, "deleted": False} for edit in node.value("edits")])
    values = {name: value for name, value in node.values.items() if name not in ("strokes", "edits")}
    return replace(node, values={**values, "edits": edits} if edits else values)


def _holds_thinned(document: Document, source: NodeData) -> bool:
    return any(map(_is_thinned, document.below(source.name)))


def top_level(document: Document, through: Collection[str] = ()) -> list[NodeData]:
    """The nodes whose results make up the patch itself, and those in the Seeds' inputs named in `through`."""
    found: dict[str, NodeData] = {}
    pending = [document.output] if document.output else []
    while pending:
        node = document.node(pending.pop())
        if node.name not in found:
            found[node.name] = node
            children = node.children
            if node.kind == "Seed":
                slots = ("plant",) if node.bypassed else through
                children = tuple(name for slot in slots for name in node.inputs.get(slot, ()))
            pending.extend(reversed(children if node.kind != "Part" or node.bypassed else ()))
    return list(found.values())


def role(node: NodeData, document: Document) -> Literal["none", "shown", "exported"]:
    """What this Seed does with its ground. Of those that share one, only the first brings it along."""
    ground = node.inputs.get("ground")
    if not ground:
        return "none"
    sharing = [node]
    patch = top_level(document, ["ground"])
    if any(other.name == node.name for other in patch):
        sharing = [
            n for n in patch if n.kind == "Seed" and not n.bypassed and n.inputs.get("ground") == ground
        ]
        if any(other.name == ground[0] for other in top_level(document)) or sharing[:1] != [node]:
            return "none"
    return "exported" if any(other.value("export_ground") for other in sharing) else "shown"


def shown(context: Context) -> Geometry:
    """The ground, if it falls to this Seed, marked so that other layers can tell it from the plants."""
    duty = role(context.node, context.document)
    if duty == "none":
        return Geometry()
    ground = context.build(context.sources("ground")[0], _scope(context, context.scope.detail))
    if not len(ground.faces):
        return ground
    everywhere = np.ones(len(ground.faces), bool)
    if duty == "shown":
        ground = ground.with_faces(backdrop=everywhere)
    return ground.with_faces(ground=everywhere)


def _scope(context: Context, detail: int) -> Scope:
    columns = dict(context.scope.sites)
    return Scope.of(columns.pop("id"), detail, **columns)


def without(geometry: Geometry, column: str) -> Geometry:
    """Less the faces on which a column is true."""
    if column not in geometry.face_data:
        return geometry
    return compact(take_faces(geometry, np.logical_not(geometry.face_data[column])))


def _things(context: Context, slot: str) -> list[Geometry]:
    """What is wired into an input, in full detail and unthinned, so that neither moves a plant."""
    known, scope = _INPUTS.setdefault(context.evaluator, {}), _scope(context, 0)
    things = []
    for source in context.sources(slot):
        if (source.name, scope.key) not in known:
            evaluator = context.evaluator
            if _holds_thinned(context.document, source):
                if evaluator not in _UNTHINNED:
                    _UNTHINNED[evaluator] = _unthinned(evaluator)
                evaluator = _UNTHINNED[evaluator]
            result = evaluator.result(source.name, scope)
            known[source.name, scope.key] = replace(result, geometry=without(result.geometry, "ground"))
        context.notes.extend(known[source.name, scope.key].notes)
        things.append(known[source.name, scope.key].geometry)
    return things


def _surface(context: Context) -> Surface | None:
    for ground in _things(context, "ground"):
        if ground not in _SURFACES:
            _SURFACES[ground] = Surface.of(context.realise(ground))
        if not len(_SURFACES[ground]):
            raise SporelingError(f"its ground, {context.sources('ground')[0].name}, has no faces to grow on.")
        return _SURFACES[ground]
    return None


def supported(context: Context, positions: Array) -> Array:
    """Which places still have their ground, where that is another layer's plants and some have gone."""
    for source in context.sources("ground"):
        if len(positions) and _holds_thinned(context.document, source):
            left = Surface.of(context.realise(without(context.build(source, _scope(context, 0)), "ground")))
            if not len(left):
                return np.zeros(len(positions), bool)
            gaps = vectors.lengths(left.nearest(positions)[0] - positions)
            return np.asarray(gaps < 0.01 * np.sqrt(left.area / len(left)) + 1e-3)
    return np.ones(len(positions), bool)


def _region(seed: Seed, ground: Surface | None) -> regions.Region:
    centre = np.array(seed.centre)
    match seed.region:
        case "disc":
            return regions.disc(centre, seed.radius)
        case "ring":
            return regions.ring(centre, seed.radius, seed.band)
        case "rectangle":
            return regions.rectangle(centre, (seed.width, seed.length))
        case "tile":
            return regions.rectangle(centre, (seed.width, seed.width), tiles=True)
        case "path" if seed.path:
            return regions.path(np.array(seed.path), seed.band)
        case "path":
            raise SporelingError("the path has no points. Write some, as in 0, 0, 0; 1, 0, 0.")
    if ground is None:
        raise SporelingError("the region is the whole ground, but it has none. Wire a mesh into ground.")
    low, high = ground.bounds
    # A little larger, so that upright faces at the rim are inside it.
    whole = regions.rectangle((low + high) / 2, (high - low)[:2] + 1e-6 * (high - low).max())
    return replace(whole, girth=np.inf)


def _rules(seed: Seed, region: regions.Region, key: Array) -> list[Rule]:
    rules = [
        density.by_height(
            seed.min_height, seed.max_height, np.array(seed.centre) if seed.up == "outward" else None
        )
    ]
    if not isinstance(seed.mask, str):
        raise SporelingError("mask takes an image file, not a mesh.")
    if seed.mask:
        rules.append(
            density.by_image(rasters.read_greys(Path(seed.mask), mask=True), region, Path(seed.mask).name)
        )
    if seed.edge and not region.tiles:
        rules.append(density.by_edge(region, seed.edge))
    if seed.patchiness:
        rules.append(density.by_noise(seed.patchiness, seed.patch_size, int(key[0]) % 2**32))
    return rules


def _avoided(seed: Seed, context: Context) -> distances.Distance | None:
    parts = [distances.distance_to(things)] if (things := _things(context, "avoid")) else []
    if seed.keep_out_area:
        if len(seed.keep_out_area) < 3:
            raise SporelingError(
                "keep_out_area needs three corners or more, as in 0, 0, 0; 1, 0, 0; 0, 1, 0."
            )
        outline = regions.segments(np.array(seed.keep_out_area), closed=True)
        parts.append(lambda points, _: regions.distance_to_area(points, outline))
    if seed.keep_out_path:
        trail = regions.path(np.array(seed.keep_out_path), seed.keep_out_width)
        parts.append(lambda points, _: -trail.depth(points))
    return distances.nearest_of(parts) if parts else None


def habitat(seed: Seed, context: Context, key: Array) -> Habitat:
    ground = _surface(context)
    region = _region(seed, ground)
    avoided, gathered = _avoided(seed, context), _things(context, "gather")
    return Habitat(
        region,
        ground,
        np.array(seed.centre),
        seed.up == "outward" and ground is not None,
        (seed.min_slope, seed.max_slope),
        _rules(seed, region, key),
        (avoided, seed.avoid_distance) if avoided else None,
        (distances.distance_to(gathered), seed.gather_distance) if gathered else None,
    )

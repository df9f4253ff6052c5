"""One layer of a level, ready to be placed anywhere."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from plants.base.errors import SporelingError, unknown
from plants.geometry import hashing
from plants.geometry.tables import Array, Table
from plants.graph import wire_keys
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.values import Range
from plants.graph.weights import weights_of
from plants.levels.area import Area
from plants.levels.habitat import LIKINGS
from plants.levels.pattern import Pattern, capacity
from plants.levels.settings import AllLayerSettings
from plants.scatter.records import Record
from plants.scatter.sites import regions
from plants.scatter.sites.from_settings import mask_rule

_IN_SIGHT = 20_000  # plants, within a draw distance that is left to the density
_LEAST_RADIUS = 1.0  # metres, of shade: a finer grid would cost more than it showed
_MOST_PROTOTYPES = 2**16


@dataclass(frozen=True, eq=False)
class LayerPlan:
    node: NodeData
    settings: AllLayerSettings
    recipe: (
        str  # a key for all that its plants depend on everywhere: not strokes, edits, curves or other layers
    )
    key: int  # that its plants' chances are drawn from
    pattern: Pattern
    most: float  # plants a square metre, which no rule exceeds
    painted: float  # and that the brush lays down at a density of 1
    reads: frozenset[str]  # the attributes that it depends on
    salts: Sequence[int]  # of its species
    weights: Array
    mask: Callable[[Array], Array] | None
    neighbour: LayerPlan | None
    usual_scale: float

    @property
    def canopy(self) -> float:
        return max(self.settings.canopy, _LEAST_RADIUS)

    @property
    def draw_distance(self) -> float:
        return self.settings.draw_distance or float(np.sqrt(_IN_SIGHT / np.pi / max(self.painted, 1e-6)))

    @cached_property
    def edits(self) -> Mapping[int, Record]:
        return {edit["plant"]: edit for edit in self.settings.edits}

    @cached_property
    def gone(self) -> Array:
        """The ids of those that have left their own places."""
        return np.array(
            [p for p, edit in self.edits.items() if "deleted" in edit or "position" in edit], np.int64
        )

    def _by_tile(self, edits: Sequence[Record], plan: Array) -> Mapping[tuple[int, ...], list[Record]]:
        found: dict[tuple[int, ...], list[Record]] = {}
        for edit, tile in zip(edits, self.pattern.tiles_at(plan.reshape(-1, 2)).tolist(), strict=True):
            found.setdefault(tuple(tile), []).append(edit)
        return found

    @cached_property
    def _destinations(self) -> Mapping[tuple[int, ...], list[Record]]:
        moved = [edit for edit in self.settings.edits if "position" in edit and "deleted" not in edit]
        return self._by_tile(moved, np.array([edit["position"][:2] for edit in moved]))

    @cached_property
    def _origins(self) -> Mapping[tuple[int, ...], list[Record]]:
        return self._by_tile(self.settings.edits, self.pattern.places(np.array(list(self.edits), np.int64)))

    def moved_into(self, tile: tuple[int, int]) -> list[Record]:
        return self._destinations.get(tile, [])

    def edits_in(self, tile: tuple[int, int]) -> list[Record]:
        """Those of the plants that come from it, or stand in it."""
        return self._origins.get(tile, []) + self.moved_into(tile)

    @cached_property
    def _stroke_boxes(self) -> Array:
        boxes = [
            [
                *(np.min(s["points"], axis=0)[:2] - s["radius"]),
                *(np.max(s["points"], axis=0)[:2] + s["radius"]),
            ]
            for s in self.settings.strokes
        ]
        return np.array(boxes).reshape(-1, 4)

    def strokes_in(self, area: Area) -> list[Record]:
        boxes = self._stroke_boxes
        meets = ((boxes[:, :2] <= area[2:]) & (boxes[:, 2:] >= area[:2])).all(axis=1)
        return [self.settings.strokes[row] for row in np.flatnonzero(meets).tolist()]


def plan_layer(
    own: AllLayerSettings,
    context: Context,
    recipe: str,
    earlier: Sequence[LayerPlan],
    extent: Area,
    centre: Array,
) -> LayerPlan:
    """A mask is laid over the `extent`."""
    node, document, fits = context.node, context.document, capacity(own.min_separation)
    wanted, is_bounded = _density_bound(own, context)
    if is_bounded and wanted > fits:
        context.warn(
            f"{wanted:.3g} plants a square metre cannot fit {own.min_separation:g} m apart, so it has {fits:.3g}. "
            "Lower the density or min_separation."
        )
    most = min(wanted, fits) if is_bounded else fits
    if len(context.sources()) * own.variants > _MOST_PROTOTYPES:
        raise SporelingError(f"its species have over {_MOST_PROTOTYPES:,} variants in all. Lower variants.")
    key = int(hashing.hashed(node.salt, context.scope.ids)[0])
    salts = [source.salt for source in wire_keys.keys(document, node)]
    reads = {name for name, setting in LIKINGS.items() if getattr(own, setting)}
    reads |= context.evaluator.recipes.attributes_of(node)
    region = regions.rectangle(np.add(extent[:2], extent[2:]) / 2, np.subtract(extent[2:], extent[:2]))
    return LayerPlan(
        node,
        own,
        hashing.digest(recipe, key, salts, extent if own.mask else None),
        key,
        Pattern.of(int(hashing.hashed(key, own.layout)[0]), own.min_separation, most, centre),
        most,
        most if is_bounded else min(wanted, fits),
        frozenset(reads),
        salts,
        weights_of(own.weights, document, node) if salts else np.zeros(0),
        mask_rule(own, region, context.warn).density if own.mask else None,
        _neighbour(own, context, earlier, "near" in reads),
        max(round(float(own.scale.over(_trials()).mean()), 2), 0.01),
    )


def _density_bound(own: AllLayerSettings, context: Context) -> tuple[float, bool]:
    """The highest density, and whether that is sure. For a formula of the place, it is the highest of many trials."""
    stored = own.density.stored
    if isinstance(stored, Range):
        return float(stored.high), True
    if "density" not in context.evaluator.recipes[context.node.name].varying:
        return float(own.density.per_plant()[0]), True
    return float(own.density.over(_trials()).max()), False


@cache
def _trials() -> Table:
    """The attributes of all sorts of places."""
    trials = np.arange(256)
    table = {name: hashing.uniform(name, trials).round(1) for name in (*LIKINGS, "clearing")}
    table |= {"id": hashing.hashed(trials), "slope": hashing.uniform("slope", trials) * 60}
    table["position"] = hashing.signed("position", trials[:, None], np.arange(3)) * 100
    return table


def _neighbour(
    own: AllLayerSettings, context: Context, earlier: Sequence[LayerPlan], is_used: bool
) -> LayerPlan | None:
    found = next((plan for plan in earlier if plan.node.name == own.neighbour), None)
    if found is None and is_used:
        if not own.neighbour:
            context.warn("it has no neighbour to be near. Choose an earlier layer as its neighbour.")
        elif own.neighbour in context.document.by_name:
            context.warn(f"its neighbour, {own.neighbour}, is not an earlier layer of its level. Move it up.")
        else:
            context.warn(str(unknown("neighbour", own.neighbour, [plan.node.name for plan in earlier])))
    return found

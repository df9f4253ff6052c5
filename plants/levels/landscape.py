"""A level's ground, curves and layers, from which any area can be made alone, in any order and on any thread."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from plants.geometry import hashing, tables
from plants.geometry.blocks import parallel_map
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.cache import Cache, Memo, Result
from plants.levels import fields
from plants.levels.area import Area
from plants.levels.curves import Curves
from plants.levels.ground import LevelGround
from plants.levels.habitat import BESIDE, BROAD, Habitat, suited
from plants.levels.layer_plan import LayerPlan
from plants.levels.placing import place_tile
from plants.levels.settings import LevelSettings

_Tile = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Landscape:
    """Layers go on beyond its `bounds`, unseen. So a larger level has the same shade and room inside the old one."""

    level: LevelSettings
    bounds: Area  # the level's square, less where it has no ground
    ground: LevelGround
    curves: Mapping[str, Curves]  # its "paths" and its "clearings"
    layers: Sequence[LayerPlan]
    precision: type[np.floating]  # of positions
    cache: Cache  # keeps tiles, by all that each depends on
    memo: Memo = field(default_factory=Memo)

    def before(self, layer: LayerPlan | None) -> Sequence[LayerPlan]:
        return self.layers if layer is None else self.layers[: self.layers.index(layer)]

    def bears_on_others(self, layer: LayerPlan) -> bool:
        """Whether any later layer looks at its plants."""
        return any(any(_reaches(later, layer)) for later in self.layers[self.layers.index(layer) + 1 :])

    def curves_near(self, kind: str, layer: LayerPlan | None, area: Area) -> tuple[Curves, float]:
        """Those that bear on a layer in an area, and the distance up to which they do."""
        reach = 2 * self.level.clearing_edge + 2
        if kind == "paths":
            reach = max(BESIDE, self.level.path_edge + (layer.settings.path_gap if layer else 0))
        return self.curves[kind].near(area, reach), reach

    def habitat(self, plan: Array, layer: LayerPlan | None = None) -> Habitat:
        """What (n, 2) places are like, for a layer or after all of them. They should lie close together."""
        area = Area(*plan.min(axis=0).tolist(), *plan.max(axis=0).tolist()).widened(1e-3)
        ids = hashing.hashed(*np.rint(plan.T * 1000).astype(np.int64))
        return Habitat(self, layer, {"id": ids, "_plan": plan}, area)

    def density(self, layer: LayerPlan, plan: Array) -> Array:
        """Its plants a square metre at (n, 2) places, before earlier layers take their room."""
        found = suited(layer, self, self.habitat(plan, layer))[2]
        return np.minimum(found, layer.pattern.capacity)

    def plants(
        self, layer: LayerPlan, area: Area, progress: Callable[[float], None] | None = None
    ) -> Iterator[Table]:
        """`INSTANCES`, a tile at a time, on all cores. Only a few tiles are held at once."""
        area = area.within(self.bounds)
        tiles = layer.pattern.tiles(area)
        # A large area would only push what is worth keeping out of the cache.
        keep = area.size * layer.most < 1_000_000
        work = partial(self.tile_within, layer, area, keep)
        # A viewer's tiles are small and mostly cached, so threads would only wait for each other.
        is_shared = len(tiles) > 2 and not self.level.viewpoint
        for number, table in enumerate((parallel_map if is_shared else map)(work, tiles)):
            if progress:
                progress(number / len(tiles))
            yield table

    def positions(self, layer: LayerPlan, area: Area) -> Array:
        """The (n, 3) positions of its plants in an area, even beyond the level's bounds."""
        found = [self._tile(layer, tile, keep=True)["position"] for tile in layer.pattern.tiles(area)]
        joined = np.concatenate([np.zeros((0, 3), self.precision), *found])
        return joined.compress(area.holds(joined), axis=0)

    def tile_within(self, layer: LayerPlan, area: Area, keep: bool, tile: _Tile) -> Table:
        table, own = self._tile(layer, tile, keep), layer.pattern.area_of(tile)
        return table if own.within(area) == own else tables.take(table, area.holds(table["position"]))

    def _tile(self, layer: LayerPlan, tile: _Tile, keep: bool) -> Table:
        quick = self.memo.get((layer, tile, "quick"), partial(self._quick_key, layer, tile))
        if (result := self.cache.tiles.get(quick)) is None:
            key = self.memo.get((layer, tile), partial(self._tile_key, layer, tile))
            with np.errstate(invalid="ignore"):
                result = self.cache.tiles.get(key) or Result(Geometry(place_tile(layer, self, tile)))
            for name in (key, quick) if keep else ():
                self.cache.tiles.put(name, result)
        return result.geometry.points

    def _quick_key(self, layer: LayerPlan, tile: _Tile) -> str:
        """It changes whenever `_tile_key` does, and more often, but it looks at no other layer's plants."""
        layers = [*self.before(layer), layer]

        def but_for_strokes() -> str:
            own = [(each.recipe, each.pattern.side, each.settings.edits) for each in layers]
            return hashing.digest(own, self.precision, [curves.key for curves in self.curves.values()])

        area, painted = layer.pattern.area_of(tile), (each for each in layers if each.settings.strokes)
        near = (
            (each.recipe, each.strokes_in(area.widened(self._whole_reach(layer, each)))) for each in painted
        )
        strokes = [found for found in near if found[1]]
        return hashing.digest(self.memo.get((layer, "key"), but_for_strokes), tile, strokes)

    def _whole_reach(self, layer: LayerPlan, changed: LayerPlan) -> float:
        """Metres from which a change in that layer can reach this one, even by way of those between."""

        def longest() -> float:
            between = self.before(layer)[self.layers.index(changed) :]
            ways = (max(_reaches(layer, other)) + self._whole_reach(other, changed) for other in between)
            return max(ways, default=0.0)

        return self.memo.get((layer, changed, "reach"), longest)

    def _tile_key(self, layer: LayerPlan, tile: _Tile) -> str:
        """Only what is in or near a tile goes into its key, so an edit elsewhere leaves it in the cache."""
        area = layer.pattern.area_of(tile)
        parts: list[object] = [
            layer.recipe,
            self.precision,
            layer.pattern.side,
            tile,
            layer.strokes_in(area),
            layer.edits_in(tile),
        ]
        parts += [self.curves_near(kind, layer, area)[0].key for kind in self.curves]
        for other in self.before(layer):
            if any(reaches := _reaches(layer, other)):
                parts += [reaches, self.positions(other, area.widened(max(reaches)))]
        return hashing.digest(*parts)


def _reaches(layer: LayerPlan, other: LayerPlan) -> tuple[float, float, float]:
    """Metres over which an earlier layer's plants bear on it: by their room, their shade, and as its neighbour."""
    own, shades = layer.settings, other.settings.canopy and not layer.reads.isdisjoint(("shade", "edge"))
    return (
        max(other.settings.room, own.room) if other.settings.room else 0,
        fields.reach_of(other.canopy * BROAD) if shades else 0,
        fields.reach_of(own.neighbour_distance) if other is layer.neighbour else 0,
    )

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
        for number, table in enumerate(parallel_map(work, tiles) if len(tiles) > 2 else map(work, tiles)):
            if progress:
                progress(number / len(tiles))
            yield table

    def positions(self, layer: LayerPlan, area: Area) -> Array:
        """The (n, 3) positions of its plants in an area, even beyond the level's bounds."""
        found = [self._tile(layer, tile, keep=True)["position"] for tile in layer.pattern.tiles(area)]
        return np.concatenate([np.zeros((0, 3), self.precision), *(each[area.holds(each)] for each in found)])

    def tile_within(self, layer: LayerPlan, area: Area, keep: bool, tile: _Tile) -> Table:
        table, own = self._tile(layer, tile, keep), layer.pattern.area_of(tile)
        return table if own.within(area) == own else tables.take(table, area.holds(table["position"]))

    def _tile(self, layer: LayerPlan, tile: _Tile, keep: bool) -> Table:
        key = self.memo.get((layer, tile), partial(self._tile_key, layer, tile))
        if (cached := self.cache.get(key)) is not None:
            return cached.geometry.points
        with np.errstate(invalid="ignore"):
            table = place_tile(layer, self, tile)
        if keep:
            self.cache.put(key, Result(Geometry(table)))
        return table

    def _tile_key(self, layer: LayerPlan, tile: _Tile) -> str:
        """Only what is in or near a tile goes into its key, so an edit elsewhere leaves it in the cache."""
        area, own = layer.pattern.area_of(tile), layer.settings
        parts: list[object] = [
            layer.recipe,
            self.precision,
            tile,
            layer.strokes_in(area),
            layer.edits_in(tile),
        ]
        parts += [self.curves_near(kind, layer, area)[0].key for kind in self.curves]
        for other in self.before(layer):
            shades = other.settings.canopy and not layer.reads.isdisjoint(("shade", "edge"))
            reaches = (
                max(other.settings.room, own.room) if other.settings.room else 0,
                fields.reach_of(other.canopy * BROAD) if shades else 0,
                fields.reach_of(own.neighbour_distance) if other is layer.neighbour else 0,
            )
            if any(reaches):
                parts += [reaches, self.positions(other, area.widened(max(reaches)))]
        return hashing.digest(*parts)

"""The shade and the plant cover of a level, on a lattice that is fixed to the world and cached in tiles."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.vectors import smoothstep
from plants.graph.cache import Cache, Memo, Result
from plants.levels import fields
from plants.levels.area import Area
from plants.levels.dressing_looks import Look
from plants.levels.dressing_weights import box_round
from plants.levels.habitat import BROAD, Habitat, suited
from plants.levels.landscape import Landscape
from plants.levels.layer_plan import LayerPlan

SHADE, COVER, TALL = (
    0,
    slice(1, 5),
    5,
)  # a survey's channels. From `TALL` on, each is one tall layer's thickness
_TILE = 64  # points along a side
_SLANT = 2.5  # plants hide more of the ground from a walker than from above
_SELF_SHADE = 0.8  # of their colour is left, in one another's shadow
_DISC = 2.1  # times the square of its radius: the area of the soft disc in `fields.nearness`
_SAME_FOR_ALL = ("height", "_normal", "slope", "hollow", "_clearing", "clearing")
_MOST_HOLLOW_CELL = 4.0  # metres: on a coarser lattice, all ground counts as even


def cached(cache: Cache, key: str, make: Callable[[], Table]) -> Table:
    if (found := cache.get(key)) is None:
        cache.put(key, found := Result(Geometry(make())))
    return found.geometry.points


@dataclass(frozen=True, eq=False)
class Lattice:
    values: Array  # (channels, rows, columns), with rows towards +Y
    first: Array  # the (column, row) of its first point, counted from the origin
    cell: float

    @staticmethod
    def span(area: Area, cell: float) -> tuple[Array, Array]:
        """The first (column, row) round an area, and those just past the last."""
        low, high = np.floor(np.reshape(area, (2, 2)) / cell).astype(np.int64)
        return low, high + 2

    def window(self, area: Area) -> Lattice:
        (west, south), (east, north) = (end - self.first for end in self.span(area, self.cell))
        return Lattice(
            self.values[:, south:north, west:east], self.first + np.array([west, south]), self.cell
        )

    def at(self, plan: Array) -> Array:
        """(channels, n) at (n, 2) places."""
        (column, across), (row, up) = (self._steps(plan[:, axis], axis) for axis in (0, 1))
        flat, width = self.values.reshape(len(self.values), -1), self.values.shape[2]
        a, b, c, d = (flat.take(row * width + column + step, axis=1) for step in (0, 1, width, width + 1))
        a, c = a + (b - a) * across, c + (d - c) * across
        return np.asarray(a + (c - a) * up)

    def on_grid(self, x: Array, y: Array) -> Array:
        """`at` every x for each y, but faster."""
        (column, across), (row, up) = self._steps(x, 0), self._steps(y, 1)
        wide = self.values[:, :, column] * (1 - across) + self.values[:, :, column + 1] * across
        return np.asarray(wide[:, row] * (1 - up[:, None]) + wide[:, row + 1] * up[:, None]).reshape(
            len(wide), -1
        )

    def _steps(self, places: Array, axis: int) -> tuple[Array, Array]:
        steps = places / self.cell - self.first[axis]
        whole = np.floor(steps).clip(0, self.values.shape[2 - axis] - 2)
        return whole.astype(np.intp), (steps - whole).clip(0, 1).astype(np.float32)


def grid_places(x: Array, y: Array) -> Array:
    """(n, 2): every x for each y."""
    return np.column_stack([np.tile(x, len(y)), np.repeat(y, len(x))])


class _SharedHabitat(Habitat):
    """One of several layers' views of the same places. They share what is near, and estimate what is too small to see."""

    def __init__(self, tile: _Tile, layer: LayerPlan | None) -> None:
        super().__init__(tile.landscape, layer, dict(tile.known), tile.area)
        self._tile = tile

    def _nearness(self, other: LayerPlan, radius: float) -> Array:
        tile = self._tile
        if radius < 1.5 * tile.cell:
            return tile.density(other) * _DISC * radius**2
        return tile.memo.get((other, radius), partial(super()._nearness, other, radius))


class _Tile:
    def __init__(self, landscape: Landscape, plan: Array, cell: float) -> None:
        self.landscape, self.cell, self.area, self.memo = landscape, cell, box_round(plan), Memo()
        self.known = {"id": hashing.hashed(*np.rint(plan.T * 1000).astype(np.int64)), "_plan": plan}
        if cell > _MOST_HOLLOW_CELL:
            self.known["hollow"] = np.full(len(plan), 0.5)
        common = _SharedHabitat(self, None)
        reads = {name for layer in landscape.layers for name in layer.reads}
        self.known |= {name: common[name] for name in _SAME_FOR_ALL if name != "hollow" or name in reads}

    def density(self, layer: LayerPlan) -> Array:
        def find() -> Array:
            found = suited(layer, self.landscape, _SharedHabitat(self, layer))[2]
            return np.asarray(np.nan_to_num(found).clip(0, layer.pattern.capacity))

        return self.memo.get(layer, find)


@dataclass(frozen=True, eq=False)
class Survey:
    landscape: Landscape
    looks: Mapping[LayerPlan, Look]
    progress: Callable[[float], None]

    @property
    def tall(self) -> list[LayerPlan]:
        return [layer for layer, look in self.looks.items() if look.is_tall]

    def over(self, area: Area, cell: float) -> Lattice:
        """Beyond the level's bounds, nothing grows."""
        first, last = Lattice.span(area, cell)
        values = np.zeros((TALL + len(self.tall), *(last - first)[::-1]), np.float32)
        least, most = Lattice.span(self.landscape.bounds, cell)
        low, high = np.maximum(first, least), np.minimum(last, most)
        # The origin is in the middle of a tile, so that a small level has only one.
        tiles = list(Area(*low, *(high - 0.5)).squares(_TILE, (-_TILE // 2,) * 2))
        for number, tile in enumerate(tiles):
            self.progress(number / len(tiles))
            corner = np.array(tile) * _TILE - _TILE // 2
            start, end = np.maximum(corner, least), np.minimum(corner + _TILE, most)
            own = self._tile(start, end, cell)
            a, b = np.maximum(start, low), np.minimum(end, high)
            into, out_of = ((slice(None), *map(slice, (a - o)[::-1], (b - o)[::-1])) for o in (first, start))
            values[into] = own[out_of]
        return Lattice(values, first, cell)

    def hidden_by_tall(self, values: Array, distances: Array) -> Array:
        """(4, n), as the cover is: the tall layers, where they are too far away to be drawn."""
        thickness = values[TALL:].copy()
        for own, layer in zip(thickness, self.tall, strict=True):
            own *= smoothstep(0.75 * layer.draw_distance, layer.draw_distance, distances)
        return _mixed(thickness, [self.looks[layer] for layer in self.tall])

    def _tile(self, start: Array, end: Array, cell: float) -> Array:
        landscape, area = self.landscape, Area(*(start * cell), *(end * cell))
        parts: list[object] = ["survey", start, end, cell, landscape.bounds]
        reach = 0.0  # how far away an edit to a layer may be, and still show here
        for layer in reversed(landscape.layers):
            own, is_neighbour = layer.settings, any(other.neighbour is layer for other in landscape.layers)
            reach += fields.reach_of(layer.canopy * BROAD) * bool(own.canopy) + own.room * bool(reach)
            edits = layer.settings.edits if own.canopy or is_neighbour or (own.room and reach) else ()
            parts += [
                layer.recipe,
                self.looks.get(layer),
                layer.strokes_in(area.widened(reach)),
                edits and _near(layer, area.widened(reach)),
            ]
            reach += fields.reach_of(own.neighbour_distance) * bool(layer.neighbour)
        gap = max((layer.settings.path_gap for layer in landscape.layers), default=0)
        parts += [
            landscape.curves_near(kind, None, area.widened(reach + gap))[0].key for kind in landscape.curves
        ]
        make = partial(self._surveyed, start, end, cell)
        return cached(landscape.cache, hashing.digest(*parts), make)["values"]

    def _surveyed(self, start: Array, end: Array, cell: float) -> Table:
        plan = grid_places(*(np.arange(a, b) * cell for a, b in zip(start, end, strict=True)))
        bounds = self.landscape.bounds
        tile = _Tile(self.landscape, plan.clip(bounds[:2], np.subtract(bounds[2:], 2e-3)), cell)
        low = [layer for layer, look in self.looks.items() if not look.is_tall]
        thickness = np.zeros((len(self.looks), len(plan)), np.float32)
        for own, layer in zip(thickness, low + self.tall, strict=True):
            own[:] = tile.density(layer) * self.looks[layer].area * _SLANT
        cover = _mixed(thickness[: len(low)], [self.looks[layer] for layer in low])
        values = np.vstack([_SharedHabitat(tile, None)["shade"], cover, thickness[len(low) :]])
        return {"values": values.astype(np.float32).reshape(-1, *(end - start)[::-1])}


def _near(layer: LayerPlan, area: Area) -> list[object]:
    """Its hand edits that may be in an area."""
    return [layer.edits_in(tile) for tile in layer.pattern.tiles(area)]


def _mixed(thickness: Array, looks: list[Look]) -> Array:
    """(4, n) colour times share, and share, of layers that hide the ground (layers, n) times over."""
    total = thickness.sum(axis=0)
    share = 1 - np.exp(-total)
    colours = np.array([look.colour for look in looks], np.float32).reshape(-1, 3) * _SELF_SHADE
    return np.vstack([np.einsum("lc,ln->cn", colours, thickness) * (share / np.maximum(total, 1e-9)), share])

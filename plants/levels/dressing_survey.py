"""The shade and the plant cover of a level, on a lattice that is fixed to the world and cached in tiles."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.vectors import smoothstep
from plants.graph.cache import Cache, Memo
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
_SLANT = 1.8  # plants hide more of the ground from a walker than from above
_SELF_SHADE = 0.8  # of their colour is left, in one another's shadow
_DISC = 2.1  # times the square of its radius: the area of the soft disc in `fields.nearness`
_SAME_FOR_ALL = ("height", "_normal", "slope", "hollow", "_clearing", "clearing")
_MOST_HOLLOW_CELL = 4.0  # metres: on a coarser lattice, all ground counts as even


def cached(cache: Cache, key: str, make: Callable[[], Table]) -> Table:
    return cache.geometry(key, lambda: Geometry(make())).points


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
    """One layer's view of a tile. It shares what all layers see alike, and estimates what is too small to see."""

    def __init__(self, tile: _Tile, layer: LayerPlan | None) -> None:
        super().__init__(tile.landscape, layer, dict(tile.known), tile.area)
        self._tile = tile

    def __getitem__(self, name: str) -> Array:
        found = super().__getitem__(name)
        if name in _SAME_FOR_ALL:
            self._tile.known[name] = found
        return found

    def _nearness(self, other: LayerPlan, radius: float) -> Array:
        tile = self._tile
        if radius < 1.5 * tile.cell:
            return tile.density(other) * _DISC * radius**2
        return tile.memo.get((other, radius), partial(super()._nearness, other, radius))


class _Tile:
    """Each layer's density is cached apart, so a stroke on one leaves the others alone."""

    def __init__(self, landscape: Landscape, plan: Array, cell: float, keys: Mapping[object, str]) -> None:
        self.landscape, self.cell, self.area, self.memo = landscape, cell, box_round(plan), Memo()
        self.known = {"id": hashing.hashed(*np.rint(plan.T * 1000).astype(np.int64)), "_plan": plan}
        if cell > _MOST_HOLLOW_CELL:
            self.known["hollow"] = np.full(len(plan), 0.5)
        self._keys = keys

    def density(self, layer: LayerPlan) -> Array:
        def find() -> Array:
            found = suited(layer, self.landscape, _SharedHabitat(self, layer))[2]
            return np.asarray(np.nan_to_num(found).clip(0, layer.pattern.capacity))

        return self._kept(layer, find)

    def shade(self) -> Array:
        return self._kept(None, lambda: _SharedHabitat(self, None)["shade"])

    def _kept(self, layer: LayerPlan | None, find: Callable[[], Array]) -> Array:
        return cached(self.landscape.cache, self._keys[layer], lambda: {"of": find().astype(np.float32)})[
            "of"
        ]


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

    @cached_property
    def _reaches(self) -> dict[LayerPlan, float]:
        """For each layer that bears on the shade or on a later one: the metres over which a change to it may."""
        layers, reach = self.landscape.layers, 0.0
        reaches: dict[LayerPlan, float] = {}
        for layer in reversed(layers):
            own = layer.settings
            near = [other.settings.neighbour_distance for other in layers if other.neighbour is layer]
            if own.canopy or near or (own.room and reach):
                room = max(other.settings.room for other in (layer, *reaches))
                reach += max(room, fields.reach_of(max([layer.canopy * BROAD * bool(own.canopy), *near])))
                reaches[layer] = reach
        return reaches

    @cached_property
    def _key(self) -> str:
        return hashing.digest([(layer.recipe, self.looks.get(layer)) for layer in self.landscape.layers])

    def _tile(self, start: Array, end: Array, cell: float) -> Array:
        landscape, area = self.landscape, Area(*(start * cell), *(end * cell))
        wide = area.widened(max(self._reaches.values(), default=0))
        gap = max((layer.settings.path_gap for layer in landscape.layers), default=0)
        curves = [landscape.curves_near(kind, None, wide.widened(gap))[0].key for kind in landscape.curves]
        earlier = hashing.digest("survey", start, end, cell, landscape.bounds, curves)
        keys: dict[object, str] = {}
        for layer in landscape.layers:
            own, wide = layer.settings, area.widened(self._reaches.get(layer, 0))
            strokes = layer.strokes_in(wide) if own.strokes else []
            keys[layer] = earlier + layer.recipe + (hashing.digest(strokes) if strokes else "")
            if layer in self._reaches:
                edits = [layer.edits_in(tile) for tile in layer.pattern.tiles(wide)] if own.edits else []
                earlier = hashing.digest(keys[layer], [found for found in edits if found])
        keys[None] = earlier
        make = partial(self._surveyed, start, end, cell, keys)
        return cached(landscape.cache, hashing.digest(self._key, *keys.values()), make)["values"]

    def _surveyed(self, start: Array, end: Array, cell: float, keys: Mapping[object, str]) -> Table:
        plan = grid_places(*(np.arange(a, b) * cell for a, b in zip(start, end, strict=True)))
        bounds = self.landscape.bounds
        tile = _Tile(self.landscape, plan.clip(bounds[:2], np.subtract(bounds[2:], 2e-3)), cell, keys)
        low = [layer for layer, look in self.looks.items() if not look.is_tall]
        thickness = np.zeros((len(self.looks), len(plan)), np.float32)
        for own, layer in zip(thickness, low + self.tall, strict=True):
            own[:] = tile.density(layer) * self.looks[layer].area * _SLANT
        cover = _mixed(thickness[: len(low)], [self.looks[layer] for layer in low])
        values = np.vstack([tile.shade(), cover, thickness[len(low) :]])
        return {"values": values.astype(np.float32).reshape(-1, *(end - start)[::-1])}


def _mixed(thickness: Array, looks: list[Look]) -> Array:
    """(4, n) colour times share, and share, of layers that hide the ground (layers, n) times over."""
    total = thickness.sum(axis=0)
    share = 1 - np.exp(-total)
    colours = np.array([look.colour for look in looks], np.float32).reshape(-1, 3) * _SELF_SHADE
    return np.vstack([np.einsum("lc,ln->cn", colours, thickness) * (share / np.maximum(total, 1e-9)), share])

"""The candidates of a layer: one Poisson-disk pattern that wraps round, repeated over the world.

So spacing holds across every edge by construction. Each cell ranks the pattern's points in an order of its own, and a
density takes the first so many. That is why nothing repeats, a higher density only adds, and a sparse layer does not
pay for the points that it leaves out.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.levels.area import Area

_INDEX_BITS, _CELL_BITS = 10, 21  # of an id, which is then exact in any JSON reader
POINTS = 2**_INDEX_BITS
_MIDDLE = 2 ** (_CELL_BITS - 1)  # the number of the cell at the level's centre
_SIDE = 40.0  # separations. So many points fill nine tenths of the room that random ones ever can
FINEST = 0.05  # metres: the separation of a layer that asks for less
FIRST_ID = 2**40  # lower ones are for plants placed by hand
_PER_TILE = 30_000  # candidates, about
_NARROWEST_TILE, _WIDEST_TILE = 30.0, 220.0  # metres, about
_SEEN_TILE = 0.7  # of a draw distance


@cache
def unit_pattern() -> Array:
    """(2, POINTS) places in a square of side 1, 1.004 separations apart, to allow for rounding to float32.

    Saved levels depend on every one of them. They are stored, since the last few take long to find by throwing darts.
    """
    with files(__package__).joinpath("pattern.npy").open("rb") as stream:
        return np.asarray(np.load(stream))


def capacity(separation: float) -> float:
    """The most plants a square metre."""
    return float(POINTS / (_SIDE * max(separation, FINEST)) ** 2)


@dataclass(frozen=True)
class Pattern:
    """A tile is a square that is worked at once: some cells, or a part of one. Its size changes no plant."""

    key: int
    cell: float  # metres
    origin: tuple[float, float]
    side: float  # metres, of a tile: the cell's times a power of two

    @staticmethod
    def of(key: int, separation: float, density: float, centre: Array) -> Pattern:
        cell = _SIDE * max(separation, FINEST)
        x, y = (centre[:2] + hashing.uniform(key, "origin", np.arange(2)) * cell).tolist()
        side = min(np.sqrt(_PER_TILE / max(density, 1 / cell**2)), _WIDEST_TILE)
        return Pattern(key, cell, (x, y), cell * 2.0 ** round(np.log2(side / cell)))

    def for_sight(self, distance: float) -> Pattern:
        """With tiles that suit a viewer who sees so far: little is placed unseen, and an edit places little again."""
        side = self.cell * 2.0 ** round(np.log2(max(_SEEN_TILE * distance, _NARROWEST_TILE) / self.cell))
        return replace(self, side=min(self.side, side))

    @property
    def capacity(self) -> float:
        return float(POINTS / self.cell**2)

    def tiles(self, area: Area) -> list[tuple[int, int]]:
        """Those whose plants may lie in it, once their positions are rounded."""
        return list(area.widened(1e-3).squares(self.side, self.origin)) if area.size else []

    def tiles_at(self, plan: Array) -> Array:
        """The (n, 2) tiles that hold (n, 2) places."""
        return np.asarray(np.floor((plan - self.origin) / self.side).astype(np.int64))

    def area_of(self, tile: tuple[int, int]) -> Area:
        west, south = (start + number * self.side for start, number in zip(self.origin, tile, strict=True))
        return Area(west, south, west + self.side, south + self.side).widened(1e-3)

    def places(self, ids: Array) -> Array:
        """The (n, 2) places of candidates."""
        cells = np.column_stack([ids >> _INDEX_BITS + _CELL_BITS, ids >> _INDEX_BITS & 2**_CELL_BITS - 1])
        return np.asarray((unit_pattern().T[ids % POINTS] + (cells - _MIDDLE)) * self.cell + self.origin)

    def candidates(self, tile: tuple[int, int], density: float) -> tuple[Array, Array, Array]:
        """The int64 ids and (n, 2) places of those that this density takes, and the density that each needs."""
        share = self.side / self.cell
        steps = np.arange(max(round(share), 1))
        columns = np.tile(steps + int(np.floor(tile[0] * share)), len(steps))
        rows = np.repeat(steps + int(np.floor(tile[1] * share)), len(steps))
        cells = (columns + _MIDDLE << _CELL_BITS | rows + _MIDDLE) << _INDEX_BITS
        draws = hashing.hashed(self.key, cells).astype("<u8").view("<u2").reshape(-1, 4).astype(np.int32)
        ranks = np.arange(min(int(np.ceil(density * self.cell**2)), POINTS), dtype=np.int32)
        index = ((draws[:, :1] | 1) * ranks + draws[:, 1:2]) & (POINTS - 1)
        needs = ((ranks + (draws[:, 2:3] + 0.5) / 2**16) / self.cell**2).reshape(-1)
        plan = np.empty((*index.shape, 2))
        for axis, numbers in enumerate((columns, rows)):
            plan[..., axis] = (unit_pattern()[axis].take(index) + numbers[:, None]) * self.cell + self.origin[
                axis
            ]
        plan, kept = plan.reshape(-1, 2), needs < density
        kept = np.flatnonzero(kept if share >= 1 else kept & (self.tiles_at(plan) == tile).all(axis=1))
        return (cells[:, None] | index).take(kept), plan.take(kept, axis=0), needs.take(kept)

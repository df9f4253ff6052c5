"""Plants that stand somewhere, and which others would clash with them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.sites.space import Space
from plants.scatter.sites.sweeps import Bands
from plants.scatter.sites.table import Candidates

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

_NEAREST = 6  # neighbours that are asked for at first


@dataclass(frozen=True, eq=False)
class Packed(Candidates):
    """Candidates that plants have taken, or are trying."""

    row: Array  # (n,) the plant at each
    clump: Array  # (n,) the first plant of its clump
    offset: Array  # (n, 3) metres from the site to the centre of its footprint
    radius: Array  # (n,) of that footprint
    reach: Array  # (n,) see `reaches_of`


def reaches_of(radii: Array, offsets: Array, least: float) -> Array:
    """Two plants can clash only if their centres are nearer than the sum of these."""
    return np.asarray(np.maximum(radii, max(least, 1e-12) / 2 + vectors.lengths(offsets)) * 1.001)


class Crowd:
    """Two plants clash if their sites are under `least` apart, or their footprints overlap."""

    def __init__(self, plants: Packed, space: Space, least: float) -> None:
        self.plants, self._space, self._least = plants, space, max(least, 1e-12)

    def clear_rows(self, trial: Packed, of_earlier: bool) -> Array:
        """The rows of the trial that clash with none of these plants, or with none of the earlier ones."""
        tried, blocked, asked = Crowd(trial, self._space, self._least), np.zeros(len(trial), bool), 0
        unsure = np.arange(len(trial) if len(self.plants) else 0)
        # In a clump most fail on their nearest neighbours, so farther ones are asked for only as needed.
        while len(unsure):
            ranks, points = range(asked + 1, 4 * asked + _NEAREST + 1), tried._centres.take(unsure, axis=0)
            answer = self._tree.query(points, list(ranks), distance_upper_bound=self._widest + tried._widest)
            gaps, found = (
                np.asarray(answer[0]) - tried.plants.reach.take(unsure)[:, None],
                np.asarray(answer[1]),
            )
            pairs = np.flatnonzero(gaps < self.plants.reach.take(found, mode="clip"))
            a, b = unsure.take(pairs // len(ranks)), found.take(pairs)
            clash = tried._clashing(a, self, b)
            if of_earlier:
                clash &= self.plants.row.take(b) < trial.row.take(a)
            blocked[a[clash]] = True
            unsure, asked = unsure[(gaps[:, -1] < self._widest) & ~blocked[unsure]], ranks[-1]
        return np.flatnonzero(~blocked)

    def losers(self, others: Crowd) -> Array:
        """The later plant of each pair that clashes, among these or between one of these and one of the others."""
        own = self._tree.query_pairs(2 * self._widest, output_type="ndarray").T
        if not len(others.plants):
            return np.asarray(self.plants.row[own[:, self._clashing(own[0], self, own[1])]].max(axis=0))
        near = self._tree.sparse_distance_matrix(
            others._tree, self._widest + others._widest, output_type="ndarray"
        )
        near = near[near["v"] < self.plants.reach.take(near["i"]) + others.plants.reach.take(near["j"])]
        found = []
        for a, b, theirs in ((own[0], own[1], self), (near["i"], near["j"], others)):
            clash = self._clashing(a, theirs, b)
            found.append(np.maximum(self.plants.row[a[clash]], theirs.plants.row[b[clash]]))
        return np.concatenate(found)

    @cached_property
    def _centres(self) -> Array:
        return self._space.coordinates(self.plants.position + self.plants.offset)

    @cached_property
    def _tree(self) -> cKDTree:
        return self._space.tree(self._centres)

    @cached_property
    def _widest(self) -> float:
        return float(self.plants.reach.max(initial=0))

    def _clashing(self, a: Array, others: Crowd, b: Array) -> Array:
        ours, theirs = self.plants, others.plants
        steps = self._space.between(ours.position.take(a, axis=0), theirs.position.take(b, axis=0))
        apart = vectors.lengths(steps + theirs.offset.take(b, axis=0) - ours.offset.take(a, axis=0))
        overlap = apart < ours.radius.take(a) + theirs.radius.take(b)
        return np.asarray(overlap | (vectors.lengths(steps) < self._least))


class SweptCrowd(Crowd):
    """The same, where the ground is level and the plants are of like size. None reaches further than `widest`."""

    def __init__(self, plants: Packed, space: Space, least: float, widest: float) -> None:
        super().__init__(plants, space, least)
        self._widest = widest

    def clear_rows(self, trial: Packed, of_earlier: bool) -> Array:
        clear = np.ones(len(trial), bool)
        clear[self._clashes(Crowd(trial, self._space, self._least), of_earlier)[0]] = False
        return np.flatnonzero(clear)

    def losers(self, others: Crowd) -> Array:
        assert isinstance(others, SweptCrowd)
        rows, (a, b) = self.plants.row, others._clashes(self, of_earlier=False)
        return np.append(
            rows[self._clashes(self, of_earlier=True)[0]], np.maximum(rows[a], others.plants.row[b])
        )

    def _clashes(self, tried: Crowd, of_earlier: bool) -> tuple[Array, Array]:
        """The rows of the tried plants and of these, for each pair that clashes."""
        ours, theirs = tried.plants, self.plants
        if not (len(ours) and len(theirs)):
            return ours.row[:0], theirs.row[:0]
        a, b, squares = self._bands.near(tried._centres, ours.reach + self._widest)
        may = squares < (ours.reach.take(a) + theirs.reach.take(b)) ** 2
        if of_earlier:
            may &= theirs.row.take(b) < ours.row.take(a)
        may = np.flatnonzero(may)
        a, b = a.take(may), b.take(may)
        clash = squares.take(may) < 0.999 * (ours.radius.take(a) + theirs.radius.take(b)) ** 2
        unsure = np.flatnonzero(~clash)
        clash[unsure] = tried._clashing(a.take(unsure), self, b.take(unsure))
        return a[clash], b[clash]

    @cached_property
    def _bands(self) -> Bands:
        return Bands(self._space, self._centres, 2 * self._widest)

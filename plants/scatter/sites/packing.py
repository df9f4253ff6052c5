"""Finding each plant a place in turn, for when the place depends on the plant or on those before it.

Plants go in blocks, whose sizes do not depend on the count. Each tries its own row of places, and gives
way only to earlier plants. So a higher count only adds, and wide plants are not crowded out by narrow ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.tables import Array
from plants.scatter.sites.habitat import Habitat
from plants.scatter.sites.table import NO_CANDIDATES, Candidates, Sites

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

_LARGEST_BLOCK = 65_536
_TRIES_AT_ONCE = 32_768


@dataclass(frozen=True)
class Spacing:
    least: float  # metres between any two sites
    most: float = 0.0  # metres from each to an earlier one; 0 is off
    clumping: float = 0.0
    attempts: int = 100


@dataclass(frozen=True, eq=False)
class _Packed(Candidates):
    """Candidates that plants have taken, or are trying."""

    row: Array  # (n,) the plant at each
    clump: Array  # (n,) the first plant of its clump
    offset: Array  # (n, 3) metres from the site to the centre of its footprint


class CirclePacker:
    """Plant i keeps clear a circle of `radii[i]`, whose centre is `offsets[i]` from its site."""

    def __init__(self, habitat: Habitat, spacing: Spacing, key: Array, offsets: Array, radii: Array) -> None:
        self._habitat, self._spacing, self._key = habitat, spacing, key
        self._space = habitat.space
        self._offsets, self._radii = offsets, radii
        self._widest = float(radii.max(initial=0))
        self._reach = radii + vectors.lengths(offsets)
        self._supply = habitat.candidates(key, self._widest)
        self._candidates = NO_CANDIDATES
        self._available = 0  # how many of them the present block may try
        self._founder_share = (1 - spacing.clumping) ** 1.6  # the share of plants that start a clump

    def pack_sites(self, count: int, fixed: Sites, progress: Callable[[float], None]) -> Sites:
        """Sites for those of the first `count` plants that fit. A plant's id is its row of `radii`.

        The `fixed` plants stand already, and are left out of the result.
        """
        taken = Candidates(fixed.position, fixed.normal, np.full(len(fixed), np.inf))
        self._set_settled(self._with_plants(taken, fixed.id, fixed.id))
        start = failures = 0
        while start < count and failures < 64:
            progress(start / count)
            size = self._block_size(start)
            self._draw_candidates(2000 + 6 * (start + size))
            rows = np.setdiff1d(np.arange(start, min(start + size, count)), fixed.id)
            placed = self._pack_block(rows, partial(progress, start / count))
            self._set_settled(_Packed.concatenate([self._settled, placed]))
            failures = failures + len(rows) if len(placed) < 0.15 * len(rows) else 0
            start += size
        packed = self._settled.take(slice(len(fixed), None))
        return Sites(packed.row, packed.position, packed.normal)

    def _block_size(self, start: int) -> int:
        spacing = self._spacing
        size = min(start // 2, _LARGEST_BLOCK)
        # Followers must find room round the rims of the earlier blocks, which grow as a square root.
        if spacing.most:
            each = max(spacing.least, 2 * self._radii[: start + 1].mean(), spacing.most / 1000)
            size = min(size, max(int(0.5 * np.sqrt(start) * spacing.most / each), start // 200))
        elif spacing.clumping:
            clumps = 1 + start * self._founder_share
            size = min(size, max(int(3 * np.sqrt(start * clumps)), start // 50))
        return max(size, 1 if spacing.most or spacing.clumping else 32)

    def _set_settled(self, plants: _Packed) -> None:
        self._settled = plants
        self._tree = self._tree_of(plants)
        # Small clumps draw the most newcomers. Otherwise the first few would swallow a whole level.
        self._parent_weights = np.cumsum(np.bincount(plants.clump)[plants.clump] ** -1.5)

    def _draw_candidates(self, count: int) -> None:
        """Have this many to choose from, if there are so many."""
        batches, total = [self._candidates], len(self._candidates)
        while total < count and (batch := next(self._supply, None)) is not None:
            batches.append(batch)
            total += len(batch)
        self._candidates = Candidates.concatenate(batches) if len(batches) > 1 else self._candidates
        self._available = min(count, total)

    def _with_plants(self, candidates: Candidates, rows: Array, clumps: Array) -> _Packed:
        """With a plant on each candidate. Its footprint leans as it does."""
        offsets, ground = self._offsets[rows], self._habitat.ground
        if self._widest and ground.leans_plants:
            offsets = vectors.apply(ground.lean_rotations(candidates.position, candidates.normal), offsets)
        return _Packed(candidates.position, candidates.normal, candidates.room, rows, clumps, offsets)

    def _pack_block(self, rows: Array, check: Callable[[], None]) -> _Packed:
        """Where the plants of one block come to stand."""
        tried = np.zeros(len(rows), int)
        standing = self._settled.take(rows[:0])
        moving = np.arange(len(rows))
        while len(moving):
            standing = _Packed.concatenate(
                [standing, *self._advance_plants(rows, moving, tried, standing, check)]
            )
            if len(standing) < 2:
                break
            tree = self._tree_of(standing)
            a, b = tree.query_pairs(self._clash_range(standing, standing), output_type="ndarray").T
            clash = self._pairs_clash(standing, a, standing, b)
            rejected = np.unique(np.maximum(standing.row[a[clash]], standing.row[b[clash]]))
            standing = standing.take(~np.isin(standing.row, rejected))
            moving = np.searchsorted(rows, rejected)
        return standing.take(np.argsort(standing.row))

    def _advance_plants(
        self, rows: Array, moving: Array, tried: Array, standing: _Packed, check: Callable[[], None]
    ) -> Iterator[_Packed]:
        """The moving plants at their next places that are clear of earlier plants. It counts up `tried`."""
        tree = self._tree_of(standing) if len(standing) else None
        width = max(1, min(32, 512 // len(moving)))
        while len(moving := moving[tried[moving] < self._spacing.attempts]):
            check()
            who = np.repeat(moving, width)
            attempt = tried[who] + np.tile(np.arange(width), len(moving))
            who, attempt = who[attempt < self._spacing.attempts], attempt[attempt < self._spacing.attempts]
            offered, trial = self._propose_sites(rows[who], attempt)
            free = np.flatnonzero(trial.room >= self._radii[trial.row])
            free = self._unblocked_rows(trial, free, self._settled, self._tree, any_row=True)
            if tree is not None:
                free = self._unblocked_rows(trial, free, standing, tree, any_row=False)
            free = free[np.argsort(offered[free])]
            first = free[np.unique(who[offered[free]], return_index=True)[1]]
            yield trial.take(first)
            tried[moving] += width
            tried[who[offered[first]]] = attempt[offered[first]] + 1
            moving = np.setdiff1d(moving, who[offered[first]], assume_unique=True)
            width = max(1, min(width * 3, _TRIES_AT_ONCE // max(len(moving), 1)))

    def _propose_sites(self, rows: Array, attempts: Array) -> tuple[Array, _Packed]:
        """Which of these attempts lead to a usable candidate, and those candidates."""
        spacing, hashes = self._spacing, hashing.hashed(self._key, rows, attempts)
        follows = np.full(len(rows), bool(spacing.most))
        if spacing.clumping and not spacing.most:
            # A plant that finds no room beside the others starts a clump of its own.
            joins = hashing.uniform(self._key, "follows", rows) >= self._founder_share
            follows = joins & (attempts < spacing.attempts * 0.6)
        follows &= len(self._settled) > 0
        loners, followers = np.flatnonzero(~follows), np.flatnonzero(follows)
        picks = (hashes[loners] % np.uint64(self._available)).astype(np.intp)
        if rows[0] == attempts[0] == 0 and len(loners) and (spacing.most or spacing.clumping):
            picks[0] = self._central_candidate()
        alone = self._with_plants(self._candidates.take(picks), rows[loners], rows[loners])
        if not len(followers):
            return loners, alone
        usable, beside = self._propose_neighbours(rows[followers], attempts[followers], hashes[followers])
        return np.concatenate([loners, followers[usable]]), _Packed.concatenate([alone, beside])

    def _central_candidate(self) -> int:
        """Where the first clump starts: the tighter it is, the nearer the middle, with room on all sides."""
        region, pull = self._habitat.region, 1 if self._spacing.most else self._spacing.clumping
        choices = self._candidates.position[: 1 + int(500 * pull**4), :2]
        return int(vectors.lengths(choices - (region.low + region.high) / 2).argmin())

    def _propose_neighbours(self, rows: Array, attempts: Array, hashes: Array) -> tuple[Array, _Packed]:
        """Which attempts find a candidate next to a plant of an earlier block, and those candidates."""
        spacing, settled = self._spacing, self._settled
        pick, turn, far, chance = hashing.uniform(hashes, np.arange(4)[:, None])
        if spacing.most:  # the newest plants are at the rim, where there is still room
            pick = 1 - pick ** (1 + attempts % 4 * 2)
        parent = np.searchsorted(self._parent_weights[:-1], pick * self._parent_weights[-1])
        near = np.maximum(spacing.least, self._radii[rows] + self._radii[settled.row[parent]])
        if spacing.most:
            near = np.minimum(near, spacing.most)
            distance = near + (spacing.most - near) * far ** (1 + 3 * spacing.clumping)
        else:
            near = np.where(near > 0, near, np.sqrt(self._habitat.surface.area) / 100)
            distance = near * (1 + far * (1.6 - 1.3 * spacing.clumping + attempts / 30))
        steps = np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi), np.zeros(len(rows))])
        if self._habitat.ground.surface is not None:
            steps = vectors.apply(vectors.between((0, 0, 1), settled.normal[parent]), steps)
        origins = settled.position[parent]
        usable, found = self._habitat.candidates_near(
            origins + steps * distance[:, None], chance, self._widest
        )
        places = self._with_plants(found, rows[usable], settled.clump[parent[usable]])
        if spacing.most:
            close = vectors.lengths(self._space.between(origins[usable], places.position)) <= spacing.most
            return usable[close], places.take(close)
        return usable, places

    def _clash_range(self, some: _Packed, others: _Packed) -> float:
        """Metres beyond which none of these plants can clash with any of those."""
        reach = sum(self._reach[plants.row].max(initial=0) for plants in (some, others))
        return float(max(self._spacing.least, reach, 1e-12))

    def _tree_of(self, plants: _Packed) -> cKDTree:
        return self._space.tree(self._space.coordinates(plants.position))

    def _unblocked_rows(
        self, trial: _Packed, rows: Array, others: _Packed, tree: cKDTree, any_row: bool
    ) -> Array:
        """Those of the trial's rows that clash with none of the others, or with none of the earlier ones."""
        points, reach = self._space.coordinates(trial.position), self._clash_range(trial, others)
        blocked, unsure, asked = np.zeros(len(points), bool), rows, 0
        # In a clump most fail on their nearest neighbours, so farther ones are asked for only as needed.
        while len(unsure):
            ranks = range(asked + 1, 6 * asked + 3)
            answer = tree.query(points[unsure], list(ranks), distance_upper_bound=reach)
            distance, found = np.asarray(answer[0]), np.asarray(answer[1])
            who, rank = np.nonzero(np.isfinite(distance))
            ours, theirs = unsure[who], found[who, rank]
            counts = any_row or others.row[theirs] < trial.row[ours]
            blocked[ours[self._pairs_clash(trial, ours, others, theirs) & counts]] = True
            unsure, asked = unsure[np.isfinite(distance[:, -1]) & ~blocked[unsure]], ranks[-1]
        return np.asarray(rows[~blocked[rows]])

    def _pairs_clash(self, some: _Packed, a: Array, others: _Packed, b: Array) -> Array:
        steps = self._space.between(some.position.take(a, axis=0), others.position.take(b, axis=0))
        close = vectors.lengths(steps) < max(self._spacing.least, 1e-12)
        apart = vectors.lengths(steps + others.offset.take(b, axis=0) - some.offset.take(a, axis=0))
        return np.asarray(close | (apart < self._radii[some.row[a]] + self._radii[others.row[b]]))

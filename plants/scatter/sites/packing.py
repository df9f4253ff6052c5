"""Finding each plant a place in turn, for when the place depends on the plant or on those before it.

Plants go in blocks, whose sizes do not depend on the count. Each tries its own row of places, and gives
way only to earlier plants. So a higher count only adds, and wide plants are not crowded out by narrow ones.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array
from plants.scatter.sites.blockers import Blockers
from plants.scatter.sites.chooser import Chooser
from plants.scatter.sites.crowds import Crowd, Packed, SweptCrowd, reaches_of
from plants.scatter.sites.habitat import Habitat
from plants.scatter.sites.sweeps import can_sweep
from plants.scatter.sites.table import NO_CANDIDATES, Candidates, Sites

_LARGEST_BLOCK = 65_536
_TRIES_AT_ONCE = 32_768
_MANY = 3000  # plants, from which shortcuts pay
_FEW = 1000  # tries, which one search does as quickly as two
_ALIKE = 2.5  # of the usual spacing: the furthest that any plant reaches, among plants of like size


@dataclass(frozen=True)
class Spacing:
    least: float  # metres between any two sites
    most: float = 0.0  # metres from each to an earlier one; 0 is off
    clumping: float = 0.0
    attempts: int = 100


class CirclePacker:
    """Plant i keeps clear a circle of `radii[i]`, whose centre is `offsets[i]` from its site."""

    def __init__(self, habitat: Habitat, spacing: Spacing, key: Array, offsets: Array, radii: Array) -> None:
        self._habitat, self._spacing, self._key = habitat, spacing, key
        self._space = habitat.space
        self._offsets, self._radii = offsets, radii
        self._widest = float(radii.max(initial=0))
        self._reaches = reaches_of(radii, offsets, spacing.least)
        self._supply = habitat.candidates(key, self._widest)
        self._candidates = NO_CANDIDATES
        self._available = 0  # how many of them the present block may try
        self._founder_share = (1 - spacing.clumping) ** 1.6  # the share of plants that start a clump
        self._joins = hashing.uniform(key, "follows", np.arange(len(radii))) >= self._founder_share
        self._crowd: Callable[[Packed], Crowd] = partial(Crowd, space=self._space, least=spacing.least)
        self._blockers: Blockers | None = None
        if len(radii) > _MANY:
            self._choose_shortcuts()

    def _choose_shortcuts(self) -> None:
        """They give the same sites sooner, on level ground."""
        spacing, space, radii = self._spacing, self._space, self._radii
        usual = max(spacing.least, 2 * float(np.median(radii)))
        if self._habitat.ground.surface is not None or not can_sweep(space, usual):
            return
        if (widest := float(self._reaches.max())) < _ALIKE * usual:
            self._crowd = partial(SweptCrowd, space=space, least=spacing.least, widest=widest)
        if spacing.clumping or spacing.most:
            self._blockers = Blockers(self._offsets, radii, spacing.least, usual)

    def pack_sites(self, count: int, fixed: Sites, progress: Callable[[float], None]) -> Sites:
        """Sites for those of the first `count` plants that fit. A plant's id is its row of `radii`.

        The `fixed` plants stand already, and are left out of the result.
        """
        taken = Candidates(fixed.position, fixed.normal, np.full(len(fixed), np.inf))
        self._set_settled(self._with_plants(taken, fixed.id, fixed.id))
        store, start, failures = self._settled.plants.with_room_for(count), 0, 0
        while start < count and failures < 64:
            progress(start / count)
            size = self._block_size(start)
            self._draw_candidates(2000 + 6 * (start + size))
            rows = np.setdiff1d(np.arange(start, min(start + size, count)), fixed.id, assume_unique=True)
            placed = self._pack_block(rows, partial(progress, start / count))
            self._set_settled(store.put(len(self._settled.plants), placed))
            if self._blockers:
                self._blockers.settle(placed.row)
            failures = failures + len(rows) if len(placed) < 0.15 * len(rows) else 0
            start += size
        packed = self._settled.plants.take(slice(len(fixed), None))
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

    def _set_settled(self, plants: Packed) -> None:
        self._settled = self._crowd(plants)
        # Small clumps draw the most newcomers. Otherwise the first few would swallow a whole level.
        self._parents = Chooser((np.bincount(plants.clump).clip(1) ** -1.5).take(plants.clump))

    def _draw_candidates(self, count: int) -> None:
        """Have this many to choose from, if there are so many."""
        batches, total = [self._candidates], len(self._candidates)
        while total < count and (batch := next(self._supply, None)) is not None:
            batches.append(batch)
            total += len(batch)
        self._candidates = Candidates.concatenate(batches) if len(batches) > 1 else self._candidates
        self._available = min(count, total)

    def _with_plants(self, candidates: Candidates, rows: Array, clumps: Array) -> Packed:
        """With a plant on each candidate. Its footprint leans as it does."""
        offsets, ground = self._offsets.take(rows, axis=0), self._habitat.ground
        if self._widest and ground.leans_plants:
            offsets = vectors.apply(ground.lean_rotations(candidates.position, candidates.normal), offsets)
        sizes = {"radius": self._radii.take(rows), "reach": self._reaches.take(rows)}
        return Packed(**vars(candidates), row=rows, clump=clumps, offset=offsets, **sizes)

    def _pack_block(self, rows: Array, check: Callable[[], None]) -> Packed:
        """Where the plants of one block come to stand."""
        tried, moving = np.zeros(len(rows), int), np.arange(len(rows))
        standing = self._crowd(self._settled.plants.take(rows[:0]))
        if self._blockers:
            self._blockers.start_block(len(rows))
        while len(moving):
            found = self._advance_plants(rows, moving, tried, standing, check)
            arrived = Packed.concatenate([standing.plants.take(rows[:0]), *found])
            is_alone = len(arrived) + len(standing.plants) < 2
            rejected = rows[:0] if is_alone else self._crowd(arrived).losers(standing)
            everyone = Packed.concatenate([standing.plants, arrived])
            stays = np.ones(rows[-1] + 1 - rows[0], bool)
            stays[rejected - rows[0]] = False
            moving = np.flatnonzero(~stays.take(rows - rows[0]))
            standing = self._crowd(everyone.take(stays.take(everyone.row - rows[0])))
            if self._blockers:
                self._blockers.stand(arrived, rejected)
        return standing.plants.take(np.argsort(standing.plants.row))

    def _advance_plants(
        self, rows: Array, moving: Array, tried: Array, standing: Crowd, check: Callable[[], None]
    ) -> Iterator[Packed]:
        """The moving plants at their next places that are clear of earlier plants. It counts up `tried`."""
        width = max(1, min(32, 512 // len(moving)))
        if self._blockers:  # tries are then cheap, beside a turn of this loop
            width = max(3, 4096 // len(moving))
        while len(moving := moving[tried[moving] < self._spacing.attempts]):
            check()
            sizes = np.minimum(width, self._spacing.attempts - tried[moving])
            who, attempt = np.repeat(moving, sizes), tables.runs(tried[moving], sizes)
            offered, trial = self._propose_sites(rows.take(who), attempt)
            roomy = np.flatnonzero(trial.room >= trial.radius)
            first = self._first_clear(trial, roomy[np.argsort(offered[roomy], kind="stable")], standing)
            yield trial.take(first)
            tried[moving] += width
            tried[who[offered[first]]] = attempt[offered[first]] + 1
            moving = np.delete(moving, np.searchsorted(moving, who[offered[first]]))
            width = max(1, min(width * 3, _TRIES_AT_ONCE // max(len(moving), 1)))

    def _first_clear(self, trial: Packed, order: Array, standing: Crowd) -> Array:
        """Each plant's first row that is clear of earlier plants. `order` has the rows to try, plant by plant."""

        def leading(some: Array) -> Array:
            return np.asarray(np.diff(trial.row.take(some), prepend=-1) != 0)

        def clear(some: Array) -> Array:
            some = some.take(standing.clear_rows(trial.take(some), of_earlier=True))
            return some.take(self._settled.clear_rows(trial.take(some), of_earlier=False))

        if not self._blockers or len(order) < _FEW:
            return np.asarray((order := clear(order))[leading(order)])
        # What passed the guesses is mostly clear, and then the plant's other rows need no search.
        leads = leading(order)
        found = clear(order[leads])
        is_done = np.zeros(len(trial), bool)
        is_done[found] = True
        rest = clear(order[~leads & ~is_done[order[leads]].take(np.cumsum(leads) - 1)])
        return np.concatenate([found, rest[leading(rest)]])

    def _propose_sites(self, rows: Array, attempts: Array) -> tuple[Array, Packed]:
        """Which of these attempts lead to a usable candidate, and those candidates."""
        spacing, hashes = self._spacing, hashing.hashed(self._key, rows, attempts)
        follows = np.full(len(rows), bool(spacing.most))
        if spacing.clumping and not spacing.most:
            # A plant that finds no room beside the others starts a clump of its own.
            follows = self._joins.take(rows) & (attempts < spacing.attempts * 0.6)
        follows &= len(self._settled.plants) > 0
        loners, followers = np.flatnonzero(~follows), np.flatnonzero(follows)
        picks = (hashes[loners] % np.uint64(self._available)).astype(np.intp)
        if rows[0] == attempts[0] == 0 and len(loners) and (spacing.most or spacing.clumping):
            picks[0] = self._central_candidate()
        alone = self._with_plants(self._candidates.take(picks), rows[loners], rows[loners])
        if not len(followers):
            return loners, alone
        usable, beside = self._propose_neighbours(
            *(each.take(followers) for each in (rows, attempts, hashes))
        )
        if not len(loners):
            return usable, beside
        return np.concatenate([loners, followers[usable]]), Packed.concatenate([alone, beside])

    def _central_candidate(self) -> int:
        """Where the first clump starts: the tighter it is, the nearer the middle, with room on all sides."""
        region, pull = self._habitat.region, 1 if self._spacing.most else self._spacing.clumping
        choices = self._candidates.position[: 1 + int(500 * pull**4), :2]
        return int(vectors.lengths(choices - (region.low + region.high) / 2).argmin())

    def _propose_neighbours(self, rows: Array, attempts: Array, hashes: Array) -> tuple[Array, Packed]:
        """Which attempts find a candidate next to a plant of an earlier block, and those candidates."""
        spacing, settled = self._spacing, self._settled.plants
        pick, turn, far = hashing.uniform(hashes, np.arange(3)[:, None])
        if spacing.most:  # the newest plants are at the rim, where there is still room
            pick = 1 - pick ** (1 + attempts % 4 * 2)
        parent = self._parents(pick)
        near = np.maximum(spacing.least, self._radii.take(rows) + settled.radius.take(parent))
        if spacing.most:
            near = np.minimum(near, spacing.most)
            distance = near + (spacing.most - near) * far ** (1 + 3 * spacing.clumping)
        else:
            near = np.where(near > 0, near, np.sqrt(self._habitat.surface.area) / 100)
            distance = near * (1 + far * (1.6 - 1.3 * spacing.clumping + attempts / 30))
        origins = settled.position.take(parent, axis=0)
        tried = np.arange(len(rows))
        if self._blockers:
            tried = self._blockers.unblocked(rows, origins, turn * 2 * np.pi, distance)
        rows, parent, origins, turn, distance, hashes = (
            column.take(tried, axis=0) for column in (rows, parent, origins, turn, distance, hashes)
        )
        steps = np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi), np.zeros(len(rows))])
        if self._habitat.ground.surface is not None:
            steps = vectors.apply(vectors.between((0, 0, 1), settled.normal[parent]), steps)
        usable, found = self._habitat.candidates_near(
            origins + steps * distance[:, None], hashing.uniform(hashes, 3), self._widest
        )
        places = self._with_plants(found, rows.take(usable), settled.clump.take(parent.take(usable)))
        if spacing.most:
            close = vectors.lengths(self._space.between(origins[usable], places.position)) <= spacing.most
            return tried[usable[close]], places.take(close)
        return tried[usable], places

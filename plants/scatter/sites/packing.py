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

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table
from plants.scatter.orientation import leanings
from plants.scatter.sites.habitat import NOWHERE, Habitat
from plants.scatter.sites.space import Space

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
    align: float = 0.0  # how far plants, and so their footprints, lean with the ground


class Fitting:
    """Plant i keeps clear a circle of `radii[i]`, whose centre is `offsets[i]` from its site."""

    def __init__(self, habitat: Habitat, spacing: Spacing, key: Array, offsets: Array, radii: Array) -> None:
        self._habitat, self._spacing, self._key = habitat, spacing, key
        self._space = Space(habitat.region, habitat.ground is None)
        self._offsets, self._radii = offsets, radii
        self._widest = float(radii.max(initial=0))
        self._reach = radii + vectors.lengths(offsets)
        self._supply: Iterator[Table] = habitat.places(key, self._widest)
        self._deck: Table = NOWHERE
        self._cards = 0
        self._founders = (1 - spacing.clumping) ** 1.6  # the share of plants that start a clump

    def run(self, count: int, fixed: Table, progress: Callable[[float], None]) -> Table:
        """Places, with the `row` of the plant at each, for those of the first `count` that fit.

        `fixed` has the rows and places of plants that stand already. They are left out of the result.
        """
        self._settle(self._standing(fixed["row"], fixed))
        start = failures = 0
        while start < count and failures < 64:
            progress(start / count)
            size = self._block_size(start)
            self._deal(2000 + 6 * (start + size))
            rows = np.setdiff1d(np.arange(start, min(start + size, count)), fixed["row"])
            placed = self._block(rows, partial(progress, start / count))
            self._settle(tables.concatenate([self._settled, placed]))
            failures = failures + len(rows) if tables.rows(placed) < 0.15 * len(rows) else 0
            start += size
        return {name: self._settled[name][len(fixed["row"]) :] for name in ("row", *NOWHERE)}

    def _block_size(self, start: int) -> int:
        spacing = self._spacing
        size = min(start // 2, _LARGEST_BLOCK)
        # Followers must find room round the rims of the earlier blocks, which grow as a square root.
        if spacing.most:
            each = max(spacing.least, 2 * self._radii[: start + 1].mean(), spacing.most / 1000)
            size = min(size, max(int(0.5 * np.sqrt(start) * spacing.most / each), start // 200))
        elif spacing.clumping:
            clumps = 1 + start * self._founders
            size = min(size, max(int(3 * np.sqrt(start * clumps)), start // 50))
        return max(size, 1 if spacing.most or spacing.clumping else 32)

    def _settle(self, plants: Table) -> None:
        self._settled = plants
        self._tree = self._tree_of(plants)
        # Small clumps draw the most newcomers. Otherwise the first few would swallow a whole level.
        self._appeal = np.cumsum(np.bincount(plants["clump"])[plants["clump"]] ** -1.5)

    def _deal(self, cards: int) -> None:
        """Have this many places to choose from, if there are so many."""
        batches, total = [self._deck], tables.rows(self._deck)
        while total < cards and (batch := next(self._supply, None)) is not None:
            batches.append(batch)
            total += tables.rows(batch)
        self._deck = tables.concatenate(batches) if len(batches) > 1 else self._deck
        self._cards = min(cards, total)

    def _standing(self, rows: Array, places: Table) -> dict[str, Array]:
        """The places, with the plant at each, the first plant of its clump, and its footprint's centre."""
        offsets, habitat = self._offsets[rows], self._habitat
        if self._widest and habitat.ground is not None and (self._spacing.align or habitat.outward):
            lean = leanings(habitat.ups(places["position"]), places["normal"], self._spacing.align)
            offsets = vectors.apply(lean, offsets)
        return {
            **{name: places[name] for name in NOWHERE},
            "row": rows,
            "clump": places.get("clump", rows),
            "offset": offsets,
        }

    def _block(self, rows: Array, check: Callable[[], None]) -> Table:
        """Where the plants of one block come to stand."""
        tried = np.zeros(len(rows), int)
        standing: Table = tables.take(self._settled, rows[:0])
        moving = np.arange(len(rows))
        while len(moving):
            standing = tables.concatenate([standing, *self._advance(rows, moving, tried, standing, check)])
            if tables.rows(standing) < 2:
                break
            tree = self._tree_of(standing)
            a, b = tree.query_pairs(self._range(standing, standing), output_type="ndarray").T
            clash = self._clash(standing, a, standing, b)
            ousted = np.unique(np.maximum(standing["row"][a[clash]], standing["row"][b[clash]]))
            standing = tables.take(standing, ~np.isin(standing["row"], ousted))
            moving = np.searchsorted(rows, ousted)
        return tables.take(standing, np.argsort(standing["row"]))

    def _advance(
        self, rows: Array, moving: Array, tried: Array, standing: Table, check: Callable[[], None]
    ) -> Iterator[Table]:
        """The moving plants at their next places that are clear of earlier plants. It counts up `tried`."""
        tree = self._tree_of(standing) if tables.rows(standing) else None
        width = max(1, min(32, 512 // len(moving)))
        while len(moving := moving[tried[moving] < self._spacing.attempts]):
            check()
            who = np.repeat(moving, width)
            attempt = tried[who] + np.tile(np.arange(width), len(moving))
            who, attempt = who[attempt < self._spacing.attempts], attempt[attempt < self._spacing.attempts]
            offered, places = self._offers(rows[who], attempt)
            trial = self._standing(rows[who[offered]], places)
            free = np.flatnonzero(trial["room"] >= self._radii[trial["row"]])
            free = self._clear(trial, free, self._settled, self._tree, any_row=True)
            if tree is not None:
                free = self._clear(trial, free, standing, tree, any_row=False)
            free = free[np.argsort(offered[free])]
            first = free[np.unique(who[offered[free]], return_index=True)[1]]
            yield tables.take(trial, first)
            tried[moving] += width
            tried[who[offered[first]]] = attempt[offered[first]] + 1
            moving = np.setdiff1d(moving, who[offered[first]], assume_unique=True)
            width = max(1, min(width * 3, _TRIES_AT_ONCE // max(len(moving), 1)))

    def _offers(self, rows: Array, attempts: Array) -> tuple[Array, Table]:
        """Which of these attempts lead to a usable place, and the places."""
        spacing, words = self._spacing, hashing.hashed(self._key, rows, attempts)
        follows = np.full(len(rows), bool(spacing.most))
        if spacing.clumping and not spacing.most:
            # A plant that finds no room beside the others starts a clump of its own.
            sociable = hashing.uniform(self._key, "follows", rows) >= self._founders
            follows = sociable & (attempts < spacing.attempts * 0.6)
        follows &= tables.rows(self._settled) > 0
        loners, followers = np.flatnonzero(~follows), np.flatnonzero(follows)
        cards = (words[loners] % np.uint64(self._cards)).astype(np.intp)
        if rows[0] == attempts[0] == 0 and len(loners) and (spacing.most or spacing.clumping):
            cards[0] = self._central_card()
        places = tables.take(self._deck, cards)
        places["clump"] = rows[loners]
        if not len(followers):
            return loners, places
        usable, beside = self._beside(rows[followers], attempts[followers], words[followers])
        return np.concatenate([loners, followers[usable]]), tables.concatenate([places, beside])

    def _central_card(self) -> int:
        """Where the first clump starts: the tighter it is, the nearer the middle, with room on all sides."""
        region, pull = self._habitat.region, 1 if self._spacing.most else self._spacing.clumping
        choices = self._deck["position"][: 1 + int(500 * pull**4), :2]
        return int(vectors.lengths(choices - (region.low + region.high) / 2).argmin())

    def _beside(self, rows: Array, attempts: Array, words: Array) -> tuple[Array, Table]:
        """Places next to plants of earlier blocks."""
        spacing, settled = self._spacing, self._settled
        pick, turn, far, chance = hashing.uniform(words, np.arange(4)[:, None])
        if spacing.most:  # the newest plants are at the rim, where there is still room
            pick = 1 - pick ** (1 + attempts % 4 * 2)
        parent = np.searchsorted(self._appeal[:-1], pick * self._appeal[-1])
        near = np.maximum(spacing.least, self._radii[rows] + self._radii[settled["row"][parent]])
        if spacing.most:
            near = np.minimum(near, spacing.most)
            distance = near + (spacing.most - near) * far ** (1 + 3 * spacing.clumping)
        else:
            near = np.where(near > 0, near, np.sqrt(self._habitat.surface.area) / 100)
            distance = near * (1 + far * (1.6 - 1.3 * spacing.clumping + attempts / 30))
        steps = np.column_stack([np.cos(turn * 2 * np.pi), np.sin(turn * 2 * np.pi), np.zeros(len(rows))])
        if self._habitat.ground is not None:
            steps = vectors.apply(vectors.between((0, 0, 1), settled["normal"][parent]), steps)
        origins = settled["position"][parent]
        usable, places = self._habitat.near(origins + steps * distance[:, None], chance, self._widest)
        places = {**places, "clump": settled["clump"][parent[usable]]}
        if spacing.most:
            close = vectors.lengths(self._space.between(origins[usable], places["position"])) <= spacing.most
            return usable[close], tables.take(places, close)
        return usable, places

    def _range(self, some: Table, others: Table) -> float:
        """Metres beyond which none of these plants can clash with any of those."""
        reach = sum(self._reach[plants["row"]].max(initial=0) for plants in (some, others))
        return float(max(self._spacing.least, reach, 1e-12))

    def _tree_of(self, plants: Table) -> cKDTree:
        return self._space.tree(self._space.coordinates(plants["position"]))

    def _clear(self, trial: Table, rows: Array, others: Table, tree: cKDTree, any_row: bool) -> Array:
        """Those of the trial's rows that clash with none of the others, or with none of the earlier ones."""
        points, reach = self._space.coordinates(trial["position"]), self._range(trial, others)
        blocked, unsure, asked = np.zeros(len(points), bool), rows, 0
        # In a clump most fail on their nearest neighbours, so farther ones are asked for only as needed.
        while len(unsure):
            ranks = range(asked + 1, 6 * asked + 3)
            answer = tree.query(points[unsure], list(ranks), distance_upper_bound=reach)
            distance, found = np.asarray(answer[0]), np.asarray(answer[1])
            who, rank = np.nonzero(np.isfinite(distance))
            ours, theirs = unsure[who], found[who, rank]
            counts = any_row or others["row"][theirs] < trial["row"][ours]
            blocked[ours[self._clash(trial, ours, others, theirs) & counts]] = True
            unsure, asked = unsure[np.isfinite(distance[:, -1]) & ~blocked[unsure]], ranks[-1]
        return np.asarray(rows[~blocked[rows]])

    def _clash(self, some: Table, a: Array, others: Table, b: Array) -> Array:
        ours, theirs = (
            tables.take({name: plants[name] for name in ("position", "offset", "row")}, rows)
            for plants, rows in ((some, a), (others, b))
        )
        steps = self._space.between(ours["position"], theirs["position"])
        close = vectors.lengths(steps) < max(self._spacing.least, 1e-12)
        apart = vectors.lengths(steps + theirs["offset"] - ours["offset"])
        return np.asarray(close | (apart < self._radii[ours["row"]] + self._radii[theirs["row"]]))

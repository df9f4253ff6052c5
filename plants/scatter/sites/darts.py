"""Poisson-disk sampling by ordered dart throwing: a candidate stays unless one that stayed is too near.

The result is that of throwing one dart at a time, however they are batched. So a higher count only adds.
"""

from collections.abc import Callable, Iterator

import numpy as np

from plants.geometry.blocks import parallel_map
from plants.geometry.tables import Array
from plants.scatter.sites.space import Space
from plants.scatter.sites.sweeps import can_sweep, swept_pairs
from plants.scatter.sites.table import NO_CANDIDATES, Candidates

_STRIP = 40_000  # points
_OPEN, _FEW = 0.15, 5000  # the share of darts that stayed last time, and darts in a batch
_FULL = 20  # the region is full once this many plants' attempts in a row have failed


def throw_darts(
    candidates: Iterator[Candidates],
    space: Space,
    count: int,
    separation: float,
    attempts: int,
    taken: Array,
    progress: Callable[[float], None],
) -> Candidates:
    """Up to `count` of the candidates, `separation` apart and as far from the (n, 3) positions `taken`."""
    kept, accepted = [NO_CANDIDATES], space.coordinates(taken)
    waiting: Candidates = NO_CANDIDATES
    thrown, found, last, rate = 0, 0, -1, 1.0
    while found < count and thrown < count * attempts:
        progress(found / count)
        wanted = min(
            int((count - found) / rate * 1.2) + 64 + found // 8,  # spare darts cost less than another tree
            # Crowded darts make many pairs, so batches grow fast only while nearly all of them stay.
            max(min(int(thrown * np.clip(0.4 / max(1 - rate, 1e-3), 2, 100)), 1_000_000), 1024),
            count * attempts - thrown,
        )
        darts, waiting = _next_candidates(candidates, waiting, wanted)
        points = space.coordinates(darts.position)
        # Where most darts miss, their pairs would be many, so a tree first drops those near the accepted ones.
        is_open = rate > _OPEN and len(points) > _FEW and can_sweep(space, separation)
        conflicts = _swept_conflicts if is_open else _searched_conflicts
        rows = (
            _accepted_darts(*conflicts(points, accepted, space, separation))
            if separation
            else np.arange(len(points))
        )
        saturated = np.diff(thrown + rows, prepend=last, append=thrown + len(points)) > _FULL * attempts
        rate = max(len(rows), 1) / max(len(points), 1)
        rows = rows[: min(count - found, saturated.argmax() if saturated.any() else count)]
        kept.append(darts.take(rows))
        if saturated.any() or len(points) < wanted:
            break
        accepted = np.concatenate([accepted, np.take(points, rows, axis=0)])
        last = thrown + rows[-1] if len(rows) else last
        thrown, found = thrown + len(points), found + len(rows)
    return Candidates.concatenate(kept)


def _next_candidates(
    candidates: Iterator[Candidates], waiting: Candidates, count: int
) -> tuple[Candidates, Candidates]:
    """The next `count` candidates, or all that there are, and those left waiting."""
    batches, total = [waiting], len(waiting)
    while total < count and (batch := next(candidates, None)) is not None:
        batches.append(batch)
        total += len(batch)
    joined = Candidates.concatenate(batches)
    return joined.take(slice(count)), joined.take(slice(count, None))


def _swept_conflicts(points: Array, accepted: Array, space: Space, separation: float) -> tuple[Array, ...]:
    """Which darts are clear of the accepted ones, and both rows of each close pair among those."""
    a, b = swept_pairs(space, np.concatenate([accepted, points]), separation)
    clear = np.arange(len(accepted) + len(points)) >= len(accepted)
    clear[np.maximum(a, b).compress(np.minimum(a, b) < len(accepted))] = False
    both = clear.take(a) & clear.take(b)
    return clear[len(accepted) :], a.compress(both) - len(accepted), b.compress(both) - len(accepted)


def _searched_conflicts(points: Array, accepted: Array, space: Space, separation: float) -> tuple[Array, ...]:
    """The same, in any space and however crowded."""
    # The trees work without the interpreter's lock, so large batches are cut into strips for all cores.
    total = len(points) + len(accepted)
    strips = (
        1 if space.region.tiles or total < _STRIP or not len(points) else min(max(4, total // _STRIP), 16)
    )
    cuts = np.quantile(points[:1000, 0], np.arange(1, strips) / strips) if strips > 1 else np.zeros(0)
    edges = [-np.inf, *cuts, np.inf]
    stays = np.zeros(len(points), bool)

    def within(some: Array, strip: int, margin: float) -> tuple[Array, Array]:
        x = some[:, 0]
        rows = np.flatnonzero((x >= edges[strip] - margin) & (x <= edges[strip + 1] + margin))
        inside = np.take(some, rows, axis=0)
        order = space.local_order(inside)
        return rows[order], np.take(inside, order, axis=0)

    def conflicts(strip: int) -> Array:
        # With these margins, strips that share a dart agree on it, and every pair is in one strip or more.
        rows, darts = within(points, strip, separation)
        others = within(accepted, strip, 2 * separation)[1]
        if 20 * len(others) > len(darts):
            free = np.isinf(space.tree(others).query(darts, distance_upper_bound=separation)[0])
            rows, darts, others = rows[free], np.compress(free, darts, axis=0), others[:0]
        tree, free = space.tree(darts), np.ones(len(rows), bool)
        # A few accepted darts are quicker asked about the darts than the other way round.
        free[tree.sparse_distance_matrix(space.tree(others), separation, output_type="ndarray")["i"]] = False
        close = tree.query_pairs(separation, output_type="ndarray")
        stays[rows[free]] = True
        return np.asarray(rows[close if free.all() else close[free[close[:, 0]] & free[close[:, 1]]]])

    pairs = list(parallel_map(conflicts, range(strips))) if strips > 1 else [conflicts(0)]
    return stays, *np.concatenate(pairs).T


def _accepted_darts(stays: Array, a: Array, b: Array) -> Array:
    """The rows of the darts that stay, in order."""
    earlier, later = np.minimum(a, b), np.maximum(a, b)
    while len(earlier):
        # A dart that no undecided earlier one threatens is sure to stay, and removes its later neighbours.
        threatened = np.zeros(len(stays), bool)
        threatened[later] = True
        stays[later.compress(~threatened.take(earlier))] = False
        undecided = stays.take(earlier) & stays.take(later)
        earlier, later = earlier.compress(undecided), later.compress(undecided)
    return np.flatnonzero(stays)

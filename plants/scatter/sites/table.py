"""The tables of the first step, and what it hands to the second."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from plants.geometry.tables import Array
from plants.scatter.columns import Columns
from plants.scatter.grounds.ground import Ground
from plants.scatter.sites.space import Space


@dataclass(frozen=True, eq=False)
class Candidates(Columns):
    """Places where a plant may grow, if no other is too near."""

    position: Array  # (n, 3) metres
    normal: Array  # (n, 3) of the ground
    room: Array  # (n,) metres to spare from whatever is avoided


@dataclass(frozen=True, eq=False)
class Sites(Columns):
    """Where plants stand."""

    id: Array  # (n,) int64: which plant. Its looks and its hand edits are keyed on this
    position: Array  # (n, 3) metres, on the ground
    normal: Array  # (n, 3) of the ground

    @staticmethod
    def by_hand(positions: Mapping[int, Sequence[float]], ground: Ground) -> Sites:
        """On the ground under or over a point for each id, whatever the spacing and the region."""
        if not positions:
            return NO_SITES
        ids = sorted(positions)
        return Sites(np.array(ids, np.int64), *ground.drop_points(np.array([positions[n] for n in ids])))

    def overridden_by(self, others: Sites) -> Sites:
        """With the others added, in place of any that have their ids, and in order of id."""
        if not len(others):
            return self
        joined = Sites.concatenate([self.take(~np.isin(self.id, others.id)), others])
        return joined.take(np.argsort(joined.id))


@dataclass(frozen=True, eq=False)
class Layout:
    """All that instancing knows of how the sites were chosen."""

    sites: Sites  # in order of id. A moved plant has its old site here, so that moving one moves no other
    ground: Ground
    space: Space
    separation: float = 0.0  # metres that plants must still keep once they have sunk
    missing: int = 0  # how many more plants were asked for than would fit
    scale_at: Callable[[Array], Array] | None = None  # multiplies the size of plants at (n, 3) positions
    has_ground: bool = True  # if not, even a plant that was placed by hand has nothing to stand on


NO_CANDIDATES = Candidates(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0))
NO_SITES = Sites(np.zeros(0, np.int64), np.zeros((0, 3)), np.zeros((0, 3)))

"""Fewer cards for the same crown: those that lie together give way to one, which grows to cover them."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table

_MOST_GROWTH = 2.5
_SPARE = 1.12  # cells for each card that is kept, so that the most hidden cells can go
_SPREAD = 25.0  # how much a cluster's variance, in card lengths squared, adds to the area that it covers
_HALVINGS = 7


@dataclass(frozen=True, eq=False)
class Thinned:
    rows: Array  # ascending
    growth: Array  # what the size of each is multiplied by
    middles: Array  # (n, 3) where each now lies


def thinned(sprays: Table, kept: Array) -> Thinned:
    """At most that share of each tree's sprays."""
    plants, middles = sprays["plant"], sprays["middle"]
    counts = np.bincount(plants, minlength=len(kept))
    quotas = np.floor(counts * kept.clip(0, 1) + 1e-9)
    if (quotas == counts).all():
        return Thinned(np.arange(len(plants)), np.ones(len(plants)), middles)
    cluster = _clusters(sprays, np.where(quotas < counts, quotas * _SPARE, counts))
    weights, members = 0.1 + sprays["light"], np.bincount(cluster)
    total = np.bincount(cluster, weights)
    centres = np.column_stack([np.bincount(cluster, axis * weights) / total for axis in middles.T])
    apart = vectors.dot(middles - centres[cluster], middles - centres[cluster]) / sprays["length"] ** 2
    order = np.lexsort((apart, cluster))
    leaders = order[tables.offsets_of(members)[:-1]]
    growth = np.sqrt(np.minimum(1 + _SPREAD * np.bincount(cluster, apart * weights) / total, members))
    growth = np.minimum(growth * members**0.06, _MOST_GROWTH)
    seen = np.argsort(-total / members**0.6, kind="stable")
    owners = plants[leaders[seen]]
    seen = seen[tables.rank_within(owners) < quotas[owners]]
    seen = seen[np.argsort(leaders[seen])]
    return Thinned(leaders[seen], growth[seen], centres[seen].astype(np.float32))


def _clusters(sprays: Table, wanted: Array) -> Array:
    """The number of each spray's cell, in a grid for each tree that has about so many cells in use."""
    plants, count = sprays["plant"], len(wanted)
    places = (sprays["middle"] - sprays["crown"]).astype(float)
    unit = np.bincount(plants, sprays["length"], count) / np.bincount(plants, minlength=count).clip(1)
    # In octaves of a card's length. Where every card is wanted, each is its own cluster.
    low, high = np.full(count, -4.0), np.full(count, 4.0)
    alone = (wanted >= np.bincount(plants, minlength=count))[plants] * sprays["id"]

    def cells(octaves: Array) -> tuple[Array, Array]:
        grid = np.floor(places / (unit * 2**octaves)[plants, None]).astype(np.int64)
        _, firsts, numbers = np.unique(hashing.hashed(plants, alone, *grid.T), True, True)
        return numbers, np.bincount(plants[firsts], minlength=count)

    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        enough = cells(middle)[1] >= wanted
        low, high = np.where(enough, middle, low), np.where(enough, high, middle)
    return cells(low)[0]

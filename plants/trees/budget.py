"""Sharing out a tree's triangles between its wood and its cards, at one level of detail."""

from dataclasses import dataclass, field

import numpy as np

from plants.base.detail import HERO
from plants.geometry import tables
from plants.geometry.tables import Array, Table
from plants.graph.cache import Memo
from plants.scene.levels import OWN_LEVELS, SHARES
from plants.trees import rings
from plants.trees.foliage import Sprays
from plants.trees.thinning import Thinned, thinned
from plants.trees.tree import Level, Trees

_TOLERANCE = 0.0011  # of a tree's height, at a smoothness of 1
_HERO_TOLERANCE = 0.2  # of that
# Wood gives way first, since cards make the outline: its share is the tree's to this power.
_WOOD_FIRST = 1.6


@dataclass(frozen=True, eq=False)
class Plan:
    rings: dict[Level, Table]  # those that are meshed, with their `sides`
    cards: dict[Sprays, Thinned]
    segments: dict[Sprays, int]
    memo: Memo = field(default_factory=Memo)


def plan(trees: Trees, detail: int) -> Plan:
    level = min(detail, OWN_LEVELS - 1)
    return trees.memo.get(("plan", level), lambda: _plan(trees, level))


def _plan(trees: Trees, detail: int) -> Plan:
    branch, levels = trees.trunks.branch, list(trees.trunks.walk())
    possible = trees.memo.get("rings", lambda: [rings.candidates(trees, level) for level in levels])
    tolerances = trees.table["height"] * _TOLERANCE / branch.smoothness**2
    segments = {
        sprays: int(np.ceil(sprays.foliage.segments * SHARES[max(detail, 0)])) for sprays in trees.sprays
    }
    kept = np.ones(len(trees))
    if detail == HERO:
        tolerances = tolerances * _HERO_TOLERANCE
    else:
        wood = rings.triangle_counts(possible, tolerances)
        leaves = _card_triangles(trees, {sprays: sprays.foliage.segments for sprays in segments})
        allowed = np.minimum(wood + leaves, branch.triangles) * SHARES[detail]
        share = allowed / (wood + leaves).clip(1)
        if (share < 1).any():
            leaves = _card_triangles(trees, segments)
            tolerances = rings.fitted_tolerances(
                possible, tolerances, np.maximum(wood * share**_WOOD_FIRST, allowed - leaves)
            )
            kept = (allowed - rings.triangle_counts(possible, tolerances)) / leaves.clip(1)
    meshed: dict[Level, Table] = {}
    for level, table in zip(levels, possible, strict=True):
        sides = rings.sides(table, tolerances[table["plant"]])
        meshed[level] = tables.take({**table, "sides": sides}, sides >= 0)
    return Plan(meshed, {sprays: thinned(sprays.table, kept) for sprays in segments}, segments)


def _card_triangles(trees: Trees, segments: dict[Sprays, int]) -> Array:
    """Those of each tree, backs and all."""
    total = np.zeros(len(trees))
    for sprays, count in segments.items():
        total += np.bincount(sprays.table["plant"], minlength=len(trees)) * 2 * (4 * count - 2)
    return total

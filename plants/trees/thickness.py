"""The pipe rule: at each join, a stem's radius to some power is the sum of those that it feeds.

A stem's load is estimated from its length and its forks, and not summed from all that it carries. So twigs shape the
taper of the stems that they are on, and of no others.
"""

from collections.abc import Sequence

import numpy as np

from plants.geometry.tables import Array
from plants.trees.stems import Stems

_THINNER = 0.85  # the most that a child's radius may be of its parent's


def loads(stems: Stems, children: Sequence[Stems] = ()) -> Array:
    """(n, rings) what each ring feeds: the rest of its own stem, its forks and the `children`."""
    rings = stems.segments + 1
    own = ((stems["reach"][:, None] - stems.shares).clip(0) * stems["length"][:, None]) ** 2
    added = np.zeros(own.size)
    for child in children:
        rows = np.flatnonzero(child["fork_of"] < 0)
        ring = np.minimum((child["seat"][rows] * stems.segments).astype(np.intp), stems.segments - 1)
        added += np.bincount(child["parent"][rows] * rings + ring, child["load"][rows], own.size)
    total = own + np.cumsum(added.reshape(own.shape)[:, ::-1], axis=1)[:, ::-1]
    for tier in range(stems["tier"].max(initial=0), 0, -1):
        rows = np.flatnonzero(stems["tier"] == tier)
        first = stems["first"][rows]
        total[stems["fork_of"][rows]] += total[rows, first][:, None] * (np.arange(rings) <= first[:, None])
    return np.asarray(total)


def thickened(stems: Stems, fed: Array, girths: Array, exponents: Array, tapers: Array) -> Stems:
    """With a `radius` at each ring, from its `loads`. Each stem that is not a fork starts at its girth."""
    main = np.arange(len(stems))
    for _ in range(stems["tier"].max(initial=0)):
        main = np.where(stems["fork_of"][main] < 0, main, stems["fork_of"][main])
    whole, girths, tapers = fed[main, 0].clip(1e-30), girths[main], tapers[main]
    piped = (fed / whole[:, None]) ** (1 / exponents[:, None])
    radii = girths[:, None] * (1 + (piped - 1) * tapers[:, None])
    table = {**stems.table, "girth": girths, "feeds": whole}
    return Stems(table, {**stems.rings, "radius": radii.astype(np.float32)})


def child_girths(child: Stems, parent: Stems, exponents: Array, factors: Array) -> Array:
    """The radius at the base of each, from its share of all that its parent feeds."""
    rows = child["parent"]
    girths = parent["girth"][rows] * (child["load"] / parent["feeds"][rows]) ** (1 / exponents) * factors
    return np.asarray(np.minimum(girths, _THINNER * parent.at(rows, child["seat"], "radius")[0]))

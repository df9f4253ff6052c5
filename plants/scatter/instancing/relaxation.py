"""Keeping the spacing after plants have sunk: on curved ground, sinking brings neighbours a little closer."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.sites.space import Space
from plants.scatter.sites.table import Sites

_ROUNDS = 40
_SIDEWAYS = 12  # rounds of pushing along the ground, after which a plant counts as wedged
_SLACK = 0.1  # of the spacing: how far a plant may go before its neighbours are looked for again


def relax_pivots(pivots: Array, sites: Sites, ranks: Array, least: float, space: Space) -> Array:
    """(n, 3) pivots, moved so that those of sites `least` apart are as far apart themselves.

    A plant gives way only to those of lower rank: along the ground or, if it is wedged, deeper into it.
    """
    pivots, anchors = pivots.copy(), np.full_like(pivots, np.inf)
    active = np.ones(len(pivots), bool)
    for attempt in range(_ROUNDS if len(pivots) else 0):
        if (vectors.lengths(pivots[active] - anchors[active]) > _SLACK * least).any():
            anchors = pivots.copy()
            tree = space.tree(space.coordinates(pivots))
            a, b = tree.query_pairs(least * (1 + 2 * _SLACK), output_type="ndarray").T
            spaced = vectors.lengths(space.between(sites.position[a], sites.position[b])) >= least
            pairs = np.where(ranks[a] < ranks[b], (a, b), (b, a))[:, spaced]
        firsts, laters = pairs[:, active[pairs].any(axis=0)]
        steps = space.between(pivots[firsts], pivots[laters])
        apart = vectors.lengths(steps)
        close = apart < least
        if not close.any():
            break
        laters, steps, apart = laters[close], steps[close], apart[close, None]
        normals, wanted = sites.normal[laters], least * (1 + 1e-4)
        if attempt < _SIDEWAYS:
            along = steps - normals * vectors.dot(steps, normals)[:, None]
            pushes = along * ((wanted - apart) / np.maximum(apart, least / 2))
        else:
            pushes = -normals * np.sqrt(wanted**2 - apart**2)
        np.add.at(pivots, laters, pushes)
        active[:] = False
        active[laters] = True
    return pivots

"""Keeping the spacing after plants have sunk: on curved ground, sinking brings neighbours a little closer."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array, Table
from plants.scatter.sites.space import Space

_SIDEWAYS, _ROUNDS = 12, 40
_SLACK = 0.1  # of the spacing: how far a plant may go before its neighbours are looked for again


def eased(pivots: Array, places: Table, ranks: Array, least: float, space: Space) -> Array:
    """(n, 3) pivots, moved so that those of places `least` apart are as far apart themselves.

    A plant gives way only to those of lower rank: along the ground or, if it is wedged, deeper into it.
    """
    pivots, anchors = pivots.copy(), np.full_like(pivots, np.inf)
    stirred = np.ones(len(pivots), bool)
    for attempt in range(_ROUNDS if len(pivots) else 0):
        if (vectors.lengths(pivots[stirred] - anchors[stirred]) > _SLACK * least).any():
            anchors = pivots.copy()
            tree = space.tree(space.coordinates(pivots))
            a, b = tree.query_pairs(least * (1 + 2 * _SLACK), output_type="ndarray").T
            spaced = vectors.lengths(space.between(places["position"][a], places["position"][b])) >= least
            pairs = np.where(ranks[a] < ranks[b], (a, b), (b, a))[:, spaced]
        firsts, laters = pairs[:, stirred[pairs].any(axis=0)]
        steps = space.between(pivots[firsts], pivots[laters])
        apart = vectors.lengths(steps)
        close = apart < least
        if not close.any():
            break
        laters, steps, apart = laters[close], steps[close], apart[close, None]
        normals, wanted = places["normal"][laters], least * (1 + 1e-4)
        if attempt < _SIDEWAYS:
            along = steps - normals * vectors.dot(steps, normals)[:, None]
            pushes = along * ((wanted - apart) / np.maximum(apart, least / 2))
        else:
            pushes = -normals * np.sqrt(wanted**2 - apart**2)
        np.add.at(pivots, laters, pushes)
        stirred[:] = False
        stirred[laters] = True
    return pivots

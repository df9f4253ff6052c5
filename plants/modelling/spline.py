"""A smooth curve through points."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array


def spline(knots: Array, segments: int, closed: bool, smoothness: float = 1.0) -> Array:
    """(m, 3) positions through (n, 3) knots, `segments` from each to the next. A closed one has no last point.

    It is the centripetal Catmull-Rom spline, which makes no loop or cusp between two knots, however
    unevenly they lie, and in which moving a knot changes only the spans near it.
    """
    moved = np.ones(len(knots), bool)
    moved[1:] = (knots[1:] != knots[:-1]).any(axis=1)
    knots = knots[moved]
    if closed and len(knots) > 1 and (knots[0] == knots[-1]).all():
        knots = knots[:-1]
    if len(knots) < 2:
        return knots
    closed = closed and len(knots) > 2
    chords = (np.roll(knots, -1, axis=0) - knots)[: len(knots) - (not closed)]
    times = np.maximum(np.sqrt(vectors.lengths(chords)), 1e-12)[:, None]
    slopes = chords / times
    earlier = np.roll(times, 1, axis=0)
    leaving = (slopes * earlier + np.roll(slopes, 1, axis=0) * times) / (earlier + times)
    arriving = np.roll(leaving, -1, axis=0)
    if not closed and len(chords) > 1:
        # The end spans are parabolas.
        leaving[0], arriving[-1] = 2 * slopes[0] - arriving[0], 2 * slopes[-1] - leaving[-1]
    t = (np.arange(segments) / segments)[:, None]
    early, late = (((tangents - slopes) * times)[:, None] for tangents in (leaving, arriving))
    bulge = t * (1 - t) * (early * (1 - t) - late * t)
    positions = (knots[: len(chords), None] + chords[:, None] * t + bulge * smoothness).reshape(-1, 3)
    return np.asarray(positions if closed else np.concatenate([positions, knots[-1:]]))

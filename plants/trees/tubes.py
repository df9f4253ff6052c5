"""Triangles between rings that may differ in their numbers of sides."""

import numpy as np

from plants.geometry import tables
from plants.geometry.tables import Array


def tube_triangles(sides: Array, opens: Array) -> tuple[Array, Array]:
    """(n, 3) point numbers, and the ring that each triangle rises to.

    Rings lie one after another, each with one more point than it has sides, for the seam. So one with no sides is a
    tip. Each is joined to the one before unless it `opens` a tube.
    """
    starts, upper = tables.offsets_of(sides + 1), np.flatnonzero(~opens).astype(np.int32)
    triangles, rings = [], []
    # The edges of both rings are merged in order round the tube, and each takes the other's current point.
    for own, other, is_lower in ((upper - 1, upper, 1), (upper, upper - 1, 0)):
        counts = sides[own]
        edge = tables.runs(np.zeros_like(counts), counts)
        first, far, near_count, far_count, ring = (
            np.repeat(column, counts) for column in (starts[own], starts[other], counts, sides[other], upper)
        )
        apex = far + ((2 * edge + 1) * far_count + near_count - is_lower) // (2 * near_count)
        first += edge
        triangles.append(np.stack([first + 1 - is_lower, first + is_lower, apex], axis=1))
        rings.append(ring)
    return np.concatenate(triangles), np.concatenate(rings)

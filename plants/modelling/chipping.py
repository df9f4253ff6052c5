"""Knocking flakes off a finely divided mesh, wherever it stands out."""

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.model import Geometry
from plants.modelling.chains import edges

_BLOWS = 30
_DEPTH = (0.012, 0.034)  # of a chip, as a share of the plant's width that way


def chip_corners(mesh: Geometry) -> Geometry:
    """Each plant with its outermost corner cut off flat, from one side after another."""
    number = np.arange(_BLOWS)
    ways = vectors.unit(np.column_stack([hashing.signed(axis, number) for axis in "xyz"]))
    depths = np.interp(hashing.uniform("depth", number), (0, 1), _DEPTH)
    ends = edges(mesh.faces)[0]
    here, there = np.concatenate([ends, ends[:, ::-1]]).T
    points, plants = mesh.positions.copy(), mesh.plants
    for way, depth in zip(ways.astype(np.float32), depths, strict=True):
        # Measured before any cut, so that two blows on one corner do not go twice as deep.
        before, (high, low) = mesh.positions @ way, np.full((2, plants.max() + 1), -np.inf, np.float32)
        np.maximum.at(high, plants, before)
        np.maximum.at(low, plants, -before)
        above = points @ way - (high - depth * (high + low))[plants]
        # A point at the scar's border slides along its nearest edge to the cut, which keeps that border straight.
        crossing = np.flatnonzero((above[here] > 0) & (above[there] <= 0))
        outer, inner = here[crossing], there[crossing]
        slide = (points[inner] - points[outer]) * (above[outer] / (above[outer] - above[inner]))[:, None]
        order = np.lexsort([vectors.lengths(slide), outer])
        nearest = order[np.unique(outer[order], return_index=True)[1]]
        points[outer[nearest]] += slide[nearest]
        above[outer] = 0
        points -= np.outer(above.clip(0), way)
    return mesh.with_points(position=points)

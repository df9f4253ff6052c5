"""Fusing and connecting points that lie near each other, within one plant."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.connectivity import component_labels
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.modelling.attributes import promote_to_corners
from plants.modelling.chains import distinct_pairs, renumber


def fuse(geometry: Geometry, distance: float, reserve: Callable[[float, str], None]) -> Geometry:
    """With points that are linked by steps of at most `distance` made one, at their mean. UV seams stay."""
    from scipy.spatial import KDTree

    if not len(geometry):
        return geometry
    first, number = tables.distinct_rows(geometry.positions)
    tree = KDTree(geometry.positions[first])
    # A sample tells whether the pairs would fit in memory, in far less time than counting them all.
    sample = tree.data[:: len(first) // 200 + 1]
    near = np.mean(tree.query_ball_point(sample, distance, return_length=True)) - 1
    reserve(float(near) * len(first) / 2, "pairs of points")
    pairs = tree.query_pairs(distance, output_type="ndarray")
    groups = component_labels(pairs[:, 0], pairs[:, 1], len(first))[number]
    first, number = tables.distinct_rows(groups)
    sums = np.column_stack([np.bincount(number, axis) for axis in geometry.positions.T])
    if len(geometry.faces):
        geometry = promote_to_corners(geometry, "uv", "colour", "normal")
    points = tables.take(geometry.points, first)
    points["position"] = stored_positions(sums / np.bincount(number)[:, None])
    return replace(renumber(geometry, number), points=points)


def nearest_links(positions: Array, neighbours: int, reach: float) -> Chains:
    """A line from each point to each of its nearest others within `reach`, each pair once."""
    from scipy.spatial import KDTree

    if len(positions) < 2:
        return Chains()
    count = min(neighbours + 1, len(positions))
    found = np.asarray(KDTree(positions).query(positions, count, distance_upper_bound=reach)[1]).reshape(-1)
    own = np.repeat(np.arange(len(positions)), count)
    real = (found < len(positions)) & (found != own)
    return Chains.of(distinct_pairs(own[real], found[real])[0])


def ordered_links(groups: Array, closed: bool) -> Chains:
    """A line through the points of each group, in their order."""
    order = np.argsort(groups, kind="stable")
    starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)[1:]
    starts, sizes = starts[sizes > 1], sizes[sizes > 1]
    corners = sizes + (closed & (sizes > 2))
    steps = tables.runs(np.zeros_like(sizes), corners) % np.repeat(sizes, corners)
    return Chains.sized(order[np.repeat(starts, corners) + steps], corners)

"""How deep plants go into the ground."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.grounds.ground import GroundSurface
from plants.scatter.sites.table import Sites


def level_sink_offsets(bases: Array, variants: Array, rises: Array) -> Array:
    """`sink_offsets` on level ground. `rises` are the (n, 2) heights that each plant's own X and Y reach."""
    result, (across, along) = np.zeros((len(variants), 3)), np.ascontiguousarray(rises.T)
    highest, variants = np.zeros(len(variants)), variants.astype(np.intp)
    for x, y, _ in bases.transpose(1, 2, 0):
        np.maximum(highest, x.take(variants) * across + y.take(variants) * along, out=highest)
    result[:, 2] = 0 - highest
    return result


def sink_offsets(bases: Array, matrices: Array, sites: Sites, ground: GroundSurface) -> Array:
    """The (n, 3) steps that put each plant's whole base at or under the ground.

    `bases` are (n, corners, 3) in each plant's own space, and `matrices` turn and scale them. The steps
    are square to the ground, so they bring no two plants on one slope closer together.
    """
    down = -sites.normal[:, None]
    spokes = bases @ matrices.transpose(0, 2, 1)
    depth = np.max(-vectors.dot(spokes, down), axis=1, initial=0)
    widths = vectors.lengths(spokes).max(axis=1, initial=0)
    bends = ground.bends(sites.position, sites.normal)
    # Under a small base on smooth ground, an allowance for the bend is far quicker than probing.
    smooth = (widths < 0.8 * np.sqrt(ground.area / len(ground))) & (bends < 0.3)
    depth += widths * np.tan(bends * smooth)
    rows = np.flatnonzero(~smooth)
    for _ in range(2):
        probes = sites.position[rows, None] + spokes[rows] + depth[rows, None, None] * down[rows]
        under, normals = (found.reshape(probes.shape) for found in ground.nearest(probes.reshape(-1, 3)))
        above = vectors.dot(probes - under, normals) / np.maximum(-vectors.dot(down[rows], normals), 0.3)
        more = above.max(axis=1, initial=0)
        depth[rows] += more
        rows = rows[more > 0.02 * widths[rows]]
    return np.asarray(down[:, 0] * depth[:, None])

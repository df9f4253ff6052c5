"""Standing plants on the ground: which way they point, and how deep they go."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.blocks import in_blocks
from plants.geometry.tables import Array, Table
from plants.scatter.surface import Surface

_UP = (0.0, 0.0, 1.0)


def poses(turns: Array, tilts: Array, bearings: Array) -> Array:
    """(n, 3, 3) rotations: about Z by `turns`, then tipped by `tilts` towards `bearings`. In radians."""
    result = np.empty((len(turns), 3, 3))

    def work(block: slice) -> None:
        angles = np.array([bearings[block], tilts[block], turns[block] - bearings[block]])
        (cos_b, cos_t, cos_s), (sin_b, sin_t, sin_s) = np.cos(angles), np.sin(angles)
        rows = [
            [cos_b * cos_t * cos_s - sin_b * sin_s, -cos_b * cos_t * sin_s - sin_b * cos_s, cos_b * sin_t],
            [sin_b * cos_t * cos_s + cos_b * sin_s, -sin_b * cos_t * sin_s + cos_b * cos_s, sin_b * sin_t],
            [-sin_t * cos_s, sin_t * sin_s, cos_t],
        ]
        result[block] = np.array(rows).transpose(2, 0, 1)

    in_blocks(len(turns), work, 8192, alone=30_000)
    return result


def leanings(ups: Array, normals: Array, align: float) -> Array:
    """(n, 3, 3) rotations that take Z to up, and then `align` of the way on to the normal."""
    leaning = vectors.between(ups, normals, align)
    return leaning if (ups[:, 2] == 1).all() else np.asarray(leaning @ vectors.between(_UP, ups))


def sinkings(bases: Array, matrices: Array, places: Table, ground: Surface | None) -> Array:
    """The (n, 3) steps that put each plant's whole base at or under the ground.

    `bases` are (n, corners, 3) in each plant's own space, and `matrices` turn and scale them. The steps
    are square to the ground, so they bring no two plants on one slope closer together.
    """
    down = -places["normal"][:, None]
    spokes = bases @ matrices.transpose(0, 2, 1)
    depth = np.max(-vectors.dot(spokes, down), axis=1, initial=0)
    if ground is not None:
        widths = vectors.lengths(spokes).max(axis=1, initial=0)
        bends = ground.bends(places["position"], places["normal"])
        # Under a small base on smooth ground, an allowance for the bend is far quicker than probing.
        smooth = (widths < 0.8 * np.sqrt(ground.area / len(ground))) & (bends < 0.3)
        depth += widths * np.tan(bends * smooth)
        rows = np.flatnonzero(~smooth)
        for _ in range(2):
            probes = places["position"][rows, None] + spokes[rows] + depth[rows, None, None] * down[rows]
            under, normals = (found.reshape(probes.shape) for found in ground.nearest(probes.reshape(-1, 3)))
            above = vectors.dot(probes - under, normals) / np.maximum(-vectors.dot(down[rows], normals), 0.3)
            more = above.max(axis=1, initial=0)
            depth[rows] += more
            rows = rows[more > 0.02 * widths[rows]]
    return np.asarray(down[:, 0] * depth[:, None])

"""Which way plants point."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.blocks import in_blocks
from plants.geometry.tables import Array

_UP = (0.0, 0.0, 1.0)


def pose_rotations(turns: Array, tilts: Array, bearings: Array) -> Array:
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


def align_rotations(ups: Array, normals: Array, align: float) -> Array:
    """(n, 3, 3) rotations that take Z to up, and then `align` of the way on to the normal."""
    leaning = vectors.between(ups, normals, align)
    return leaning if (ups[:, 2] == 1).all() else np.asarray(leaning @ vectors.between(_UP, ups))

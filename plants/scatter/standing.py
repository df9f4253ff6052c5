"""Standing plants on the ground: which way they point, and how deep they go."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array, Table
from plants.scatter.surface import Surface

_UP = (0.0, 0.0, 1.0)


def poses(turns: Array, tilts: Array, bearings: Array) -> Array:
    """(n, 3, 3) rotations: about Z by `turns`, then tipped by `tilts` towards `bearings`. In radians."""
    spin = turns - bearings
    (cos_b, cos_t, cos_s), (sin_b, sin_t, sin_s) = (
        np.cos([bearings, tilts, spin]),
        np.sin([bearings, tilts, spin]),
    )
    rows = [
        [cos_b * cos_t * cos_s - sin_b * sin_s, -cos_b * cos_t * sin_s - sin_b * cos_s, cos_b * sin_t],
        [sin_b * cos_t * cos_s + cos_b * sin_s, -sin_b * cos_t * sin_s + cos_b * cos_s, sin_b * sin_t],
        [-sin_t * cos_s, sin_t * sin_s, cos_t],
    ]
    return np.ascontiguousarray(np.array(rows).transpose(2, 0, 1))


def leanings(ups: Array, normals: Array, align: float) -> Array:
    """(n, 3, 3) rotations that take Z to up, and then `align` of the way on to the normal."""
    leaning = vectors.between(ups, normals, align)
    return leaning if (ups[:, 2] == 1).all() else np.asarray(leaning @ vectors.between(_UP, ups))


def depths(bases: Array, matrices: Array, places: Table, ground: Surface | None) -> Array:
    """Metres that each plant must sink along its own axis to have its whole base at or under the ground.

    `bases` are (n, corners, 3) in each plant's own space, and `matrices` turn and scale them.
    """
    axes = vectors.unit(matrices[:, :, 2])[:, None]
    spokes = bases @ matrices.transpose(0, 2, 1)
    depth = _lift(spokes, places["normal"][:, None], axes)
    if ground is None:
        return depth
    # Under a base that is small beside the triangles, the plane of one triangle is the ground.
    widths = vectors.lengths(spokes).max(axis=1, initial=0)
    rows = np.flatnonzero(widths > 0.05 * np.sqrt(ground.area / len(ground)))
    for _ in range(2):
        probes = places["position"][rows, None] + spokes[rows] - depth[rows, None, None] * axes[rows]
        under, normals = (found.reshape(probes.shape) for found in ground.nearest(probes.reshape(-1, 3)))
        more = _lift(probes - under, normals, axes[rows])
        depth[rows] += more
        rows = rows[more > 0.02 * widths[rows]]
    return depth


def _lift(steps: Array, normals: Array, axes: Array) -> Array:
    """How far along its axis each plant's highest corner is above its plane."""
    heights = vectors.dot(steps, normals) / np.maximum(vectors.dot(axes, normals), 0.3)
    return np.asarray(heights.max(axis=1, initial=0))

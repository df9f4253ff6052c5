"""Rows of vectors and rotation matrices. A matrix multiplies a column vector: `matrix @ v`."""

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.blocks import in_blocks
from plants.geometry.tables import Array

_QUATERNION_ROWS = np.array([(0, 4, 5, 7), (4, 1, 6, 8), (5, 6, 2, 9), (7, 8, 9, 3)])  # of ten products


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def cross(a: Array, b: Array) -> Array:
    """As `np.cross`, which takes longer to begin than a small array takes to work."""
    (ax, ay, az), (bx, by, bz) = ((v[..., 0], v[..., 1], v[..., 2]) for v in (a, b))
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=-1)


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def unit(vectors: Array, otherwise: ArrayLike = (0, 0, 1)) -> Array:
    """(..., 3) vectors of length 1, with `otherwise` for those that have no direction."""
    length = lengths(vectors)
    if vectors.ndim == 2 and length.min(initial=1) > 1e-18:
        return np.asarray(
            vectors / length.repeat(vectors.shape[1]).reshape(vectors.shape)
        )  # quicker than broadcasting
    lost = ~(length > 1e-18)
    result: Array = vectors / np.where(lost, 1, length)[..., None]
    if lost.any():
        result[lost] = np.broadcast_to(otherwise, result.shape)[lost]
    return result


def apply(matrices: Array, vectors: Array) -> Array:
    """Each of the (n, 3, 3) matrices times its own (n, 3) vector."""
    return np.asarray(np.einsum("...ij,...j->...i", matrices, vectors))


def about(axes: ArrayLike, radians: ArrayLike) -> Array:
    """(..., 3, 3) right-handed rotations about unit axes."""
    axis, angle = np.asarray(axes, float), np.asarray(radians, float)[..., None, None]
    skew = np.cross(np.eye(3), axis[..., None, :])
    return np.asarray(np.eye(3) + np.sin(angle) * skew + (1 - np.cos(angle)) * (skew @ skew))


def from_euler(degrees: ArrayLike) -> Array:
    """(..., 3, 3) rotations about X, then Y, then Z."""
    angles = np.moveaxis(np.radians(np.asarray(degrees, float)), -1, 0)
    (sx, sy, sz), (cx, cy, cz) = np.sin(angles), np.cos(angles)
    rows = [
        [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
        [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
        [-sy, sx * cy, cx * cy],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def from_quaternions(quaternions: Array) -> Array:
    """(n, 3, 3) rotations from (n, 4) quaternions x, y, z, w of any length."""
    parts = np.array(quaternions.T, float, order="C")
    x, y, z, w = parts * np.sqrt(2 / np.maximum((parts * parts).sum(axis=0), 1e-300))
    rows = [
        [1 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
    ]
    return np.ascontiguousarray(np.array(rows).transpose(2, 0, 1))


def to_quaternions(rotations: Array) -> Array:
    """(n, 4) float64 unit quaternions x, y, z, w from (n, 3, 3) rotations. Of q and -q, w is the positive one.

    Importing scipy's Rotation would take longer than a whole small export.
    """
    result = np.empty((len(rotations), 4))

    def work(block: slice) -> None:
        (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.array(
            rotations[block].transpose(1, 2, 0), float, order="C"
        )
        # Each row of this matrix is the quaternion times a number. The largest row is the most exact.
        squares = np.array([1 + xx - yy - zz, 1 - xx + yy - zz, 1 - xx - yy + zz, 1 + xx + yy + zz])
        products = np.array([*squares, xy + yx, xz + zx, yz + zy, zy - yz, xz - zx, yx - xy])
        best = products.take(
            _QUATERNION_ROWS.take(squares.argmax(axis=0), axis=1) * len(xx) + np.arange(len(xx))
        )
        # A half turn has w = 0, and rounding must not choose its sign.
        result[block] = (best * (np.where(best[3] < -1e-12, -1, 1) / np.sqrt((best * best).sum(axis=0)))).T

    in_blocks(len(rotations), work, 4096, alone=30_000)
    return result


def frames(z: Array, across: Array, otherwise: ArrayLike = (0, 1, 0)) -> Array:
    """(n, 3, 3) rotations with this unit Z, and X as near `across` as it can be; failing that, Y is `otherwise`."""
    y = unit(np.cross(z, across), otherwise)
    return np.stack([np.cross(y, z), y, z], axis=2)


def between(start: ArrayLike, end: ArrayLike, share: ArrayLike = 1.0) -> Array:
    """(..., 3, 3) shortest rotations that take unit vectors `share` of the way from `start` to `end`."""
    a, b = np.broadcast_arrays(np.asarray(start, float), np.asarray(end, float))
    axis = np.cross(a, b)
    sideways = unit(np.cross(a, (0.0, 1.0, 0.0)), (1, 0, 0))
    return about(unit(axis, sideways), np.arctan2(lengths(axis), dot(a, b)) * np.asarray(share))


def smoothstep(low: ArrayLike, high: ArrayLike, value: ArrayLike) -> Array:
    t = np.clip(np.subtract(value, low) / np.subtract(high, low), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))

"""Smooth noise over whole arrays. Values lie within about -1..1, with features about 1 unit across."""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import hashing, vectors
from plants.geometry.blocks import ALONE, in_blocks
from plants.geometry.tables import Array

KINDS = ("perlin", "opensimplex")

_PRIMES = np.array([0x8DA6B343, 0xD8163841, 0xCB1AB31F], np.uint32)[:, None]
_COARSE = 2**20  # beyond this, float32 has too few places in a feature
_SIDE = 16  # samples along each edge of the OpenSimplex lattice
_STEPS = 2  # of those samples in one unit


def noise(
    positions: Array, seeds: ArrayLike = 0, *, octaves: int = 1, kind: str = "perlin", channels: int = 1
) -> Array:
    """(n, channels) noise at (n, 3) positions, for up to three channels.

    `seeds` is one whole number, or one for each position: each seed has a field of its own. Every
    further octave has twice the frequency and half the strength.
    """
    result = np.empty((len(positions), channels), np.float32)
    words = np.broadcast_to(np.asarray(seeds).astype(np.uint32), len(positions))
    kept = np.float64 if np.abs(positions).max(initial=0) > _COARSE else np.float32

    def work(block: slice) -> None:
        points = np.ascontiguousarray(positions[block].T, kept)
        result[block] = noise_rows(points, words[block], octaves, kind, channels).T

    in_blocks(len(positions), work, 8192 if len(positions) <= ALONE else 40_000)
    return result


def noise_rows(points: Array, seeds: Array, octaves: int, kind: str, channels: int) -> Array:
    """`noise` for one block: (3, n) points and (n,) uint32 seeds give (channels, n)."""
    field = _perlin if kind == "perlin" else _opensimplex
    total = field(points, seeds, channels)
    for octave in range(1, octaves):
        shifted = points * np.float32(2**octave) + np.float32(0.37 * octave)
        total += field(shifted, seeds + np.uint32(octave * 7919), channels) * np.float32(0.5**octave)
    return total


@cache
def _gradients() -> Array:
    """(3 channels, 3 axes, 256) gradients, long enough that the noise fills about -1..1."""
    directions = vectors.unit(hashing.signed("gradients", np.arange(256 * 9)).reshape(3, 256, 3))
    return np.ascontiguousarray(directions.transpose(0, 2, 1) * 1.5, np.float32)


def _perlin(points: Array, seeds: Array, channels: int) -> Array:
    """Perlin's gradient noise (2002), with hashed corners in place of a permutation, so it never repeats."""
    cell = np.floor(points)
    near = points - cell
    fade = near * near * near * (near * (near * 6 - 15) + 10)
    offsets, weights = (near, near - 1), (1 - fade, fade)
    low = cell.astype(np.int32).view(np.uint32) * _PRIMES
    low[0] += seeds * np.uint32(0x9E3779B1)
    words = (low, low + _PRIMES)
    table = _gradients()[:channels].reshape(-1, 256)
    total = np.zeros((channels, points.shape[1]), np.float32)
    reach = np.empty_like(near)
    for i, j in product((0, 1), repeat=2):
        word, weight = words[i][0] ^ words[j][1], weights[i][0] * weights[j][1]
        for k in (0, 1):
            index = ((word ^ words[k][2]) * np.uint32(0x85EBCA6B)) >> np.uint32(24)
            share = weight * weights[k][2]
            for axis, side in enumerate((i, j, k)):
                np.multiply(offsets[side][axis], share, out=reach[axis])
            gradients = np.take(table, index.astype(np.intp), axis=1, mode="wrap")
            total += np.einsum("can,an->cn", gradients.reshape(channels, 3, -1), reach)
    return total


@cache
def _lattice() -> Array:
    """OpenSimplex costs tens of microseconds a sample, so it is sampled once and interpolated."""
    from opensimplex import OpenSimplex
    from scipy.ndimage import zoom

    axis = np.arange(_SIDE) / _STEPS
    coarse = OpenSimplex(7).noise3array(axis * 1.3, axis * 1.3, axis * 1.3)
    return np.asarray(zoom(coarse * 1.15, 4, order=3, mode="grid-wrap", grid_mode=True), np.float32)


def _opensimplex(points: Array, seeds: Array, channels: int) -> Array:
    from scipy.ndimage import map_coordinates

    lattice = _lattice()
    # The lattice repeats. Seen at a slant, it does not do so along the ground or up a stem.
    slanted = vectors.from_euler((31, 47, 17)) @ points * (_STEPS * 4)
    rows = []
    for channel in range(channels):
        start = np.stack([hashing.uniform(channel, axis, seeds) for axis in range(3)]) * len(lattice)
        rows.append(map_coordinates(lattice, slanted + start, order=1, mode="grid-wrap"))
    return np.stack(rows)

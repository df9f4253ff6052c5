"""Value noise as images: hashed values on a lattice, smoothly enlarged."""

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.geometry.vectors import smoothstep

_GAIN = 0.66  # each octave's strength beside the one before: rougher than the usual half, as soil is


def lattice(rows: int, columns: int, *keys: str | int) -> Array:
    """(rows, columns) independent values within -1..1. Other keys give other values."""
    return hashing.signed(*keys, np.arange(rows * columns)).reshape(rows, columns)


def tiling_noise(key: str, columns: int, rows: int, size: int, aspect: int = 1) -> Array:
    """(size * aspect, size) noise within -1..1 that repeats without a seam.

    It has so many features across, and down each square of it.
    """

    def weights(count: int, pixels: int) -> Array:
        apart = np.abs((np.arange(pixels)[:, None] + 0.5) / pixels * count - np.arange(count))
        return smoothstep(1, 0, np.minimum(apart, count - apart))

    rows *= aspect
    return np.asarray(weights(rows, size * aspect) @ lattice(rows, columns, key) @ weights(columns, size).T)


def fractal_noise(seed: int, cells: int, octaves: int, size: int) -> Array:
    """(size, size) float32 noise within about -1..1, with `cells` of the largest features across.

    It does not tile. Each octave is added at its own resolution, which keeps large images quick.
    """
    from PIL import Image

    def enlarged(values: Array, side: int) -> Array:
        return np.asarray(Image.fromarray(values).resize((side, side), Image.Resampling.BICUBIC))

    total = np.zeros((1, 1), np.float32)
    for octave in range(octaves):
        side = min(cells * 2**octave, size // 2)
        values = lattice(side, side, seed, octave).astype(np.float32)
        total = enlarged(total, side) + values * np.float32(_GAIN**octave)
    return enlarged(total, size)

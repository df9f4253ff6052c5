"""Triangles into pixels, on the CPU. Places are in pixels, x then y, and a pixel's centre is at a half."""

from typing import NamedTuple

import numpy as np

from plants.geometry.tables import Array, runs


class Fragments(NamedTuple):
    """Where triangles meet pixels."""

    pixel: Array  # row × width + column
    triangle: Array
    second: Array  # the weight of the triangle's second corner
    third: Array  # and of its third

    def take(self, index: Array) -> "Fragments":
        return Fragments(*(column.take(index) for column in self))

    def interpolate(self, corners: Array) -> Array:
        """(n,) or (n, k) values, from those at the corners of each triangle: (triangles, 3) or (triangles, 3, k)."""
        if corners.ndim == 3:
            return np.stack([self.interpolate(channel) for channel in np.moveaxis(corners, 2, 0)], axis=1)
        first, second, third = corners.T.astype(np.float32)
        own = self.triangle
        return np.asarray(
            first.take(own)
            + (second - first).take(own) * self.second
            + (third - first).take(own) * self.third
        )


def doubled_areas(corners: Array) -> Array:
    """Twice the signed area of each of (n, 3, 2) triangles."""
    u, v = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    return np.asarray(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])


def fill_triangles(corners: Array, height: int, width: int) -> Fragments:
    """The pixels whose centres lie in (n, 3, 2) triangles, found row by row."""
    areas = doubled_areas(corners)
    top, bottom = (np.ceil(y - 0.5).clip(0, height).astype(np.intp) for y in np.sort(corners[..., 1]).T[::2])
    counts = np.where(np.abs(areas) > 1e-9, bottom - top, 0)
    owner, row = np.repeat(np.arange(len(corners)), counts), runs(top, counts)
    x, y = corners.take(owner, axis=0).transpose(2, 1, 0)
    y = y - (row + 0.5)
    left, right = np.full(len(row), np.inf), np.full(len(row), -np.inf)
    for a, b in ((0, 1), (1, 2), (2, 0)):
        crosses = (y[a] > 0) != (y[b] > 0)
        # The same sum from either end, so that two triangles leave no crack along the edge that they share.
        crossing = (x[a] * y[b] - x[b] * y[a]) / np.where(crosses, y[b] - y[a], 1)
        left = np.where(crosses, np.minimum(left, crossing), left)
        right = np.where(crosses, np.maximum(right, crossing), right)
    first, last = (np.ceil(end - 0.5).clip(0, width).astype(np.intp) for end in (left, right))
    sizes, x, areas = (last - first).clip(0), x - (first + 0.5), areas.take(owner)
    steps = runs(np.zeros_like(sizes), sizes)
    across = steps.astype(np.float32)

    def weight(a: int, b: int) -> Array:
        start, slope = (x[a] * y[b] - x[b] * y[a]) / areas, (y[a] - y[b]) / areas
        return np.asarray(
            np.repeat(start.astype(np.float32), sizes) + np.repeat(slope.astype(np.float32), sizes) * across
        )

    return Fragments(
        np.repeat(row * width + first, sizes) + steps, np.repeat(owner, sizes), weight(2, 0), weight(0, 1)
    )


def stroke_slivers(corners: Array, height: int, width: int, least: float) -> tuple[Fragments, Array]:
    """A smooth line along each of (n, 3, 2) triangles that is under `least` pixels wide, and its fragments' alphas.

    Cut at an alpha of a half, the line is that wide. `least` is at most 2.
    """
    edges = np.roll(corners, -1, axis=1) - corners
    lengths = np.hypot(edges[..., 0], edges[..., 1])
    thin = np.flatnonzero(np.abs(doubled_areas(corners)) < least * lengths.max(axis=1))
    side = lengths[thin].argmax(axis=1)
    start, edge, length = corners[thin, side], edges[thin, side], lengths[thin, side]
    # With x and y swapped for the steep ones, every line can be stepped along x.
    steep = np.abs(edge[:, 1]) > np.abs(edge[:, 0])
    (x, y), (run, rise) = (np.where(steep[:, None], v[:, ::-1], v).T for v in (start, edge))
    first, last = (np.floor(end).astype(np.intp) for end in np.sort([x, x + run], axis=0))
    line, major = np.repeat(np.arange(len(thin)), last - first + 1), runs(first, last - first + 1)
    along = ((major + 0.5 - x[line]) / run[line]).clip(0, 1)
    middle = y[line] + along * rise[line]
    minor = np.floor(middle).astype(np.intp) + np.array([[-1], [0], [1]])
    alpha = (least / 2 + 0.5 - np.abs(minor + 0.5 - middle) * (np.abs(run) / length)[line]).clip(0, 1)
    row, column = np.where(steep[line], major, minor), np.where(steep[line], minor, major)
    kept = (alpha > 0) & (row >= 0) & (row < height) & (column >= 0) & (column < width)
    step = kept.nonzero()[1]
    along, side = along[step].astype(np.float32), side[line[step]]
    second, third = (np.where(side == n, 1 - along, along * (side == n - 1)) for n in (1, 2))
    return Fragments((row * width + column)[kept], thin[line[step]], second, third), alpha[kept]


def highest(pixel: Array, values: Array, size: int) -> Array:
    """The z-buffer: for each of `size` pixels that has fragments, the number of the one with the highest value."""
    best = np.full(size, -np.inf, values.dtype)
    np.maximum.at(best, pixel, values)
    leaders, winner = np.flatnonzero(values == best.take(pixel)), np.full(size, -1)
    winner[pixel.take(leaders)] = leaders
    return winner[winner >= 0]

"""Shapes seen from above, each known by how far inside it a point lies."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.grounds.surface import on_segments


@dataclass(frozen=True, eq=False)
class Region:
    depth: Callable[[Array], Array]  # metres inside its border, for (n, 3) points; negative outside
    low: Array  # the (x, y) corners of a box round it
    high: Array
    girth: float  # about the width of its narrow parts
    tiles: bool = False  # whether its opposite sides are joined


def disc(centre: Array, radius: float) -> Region:
    middle = centre[:2]
    return Region(
        lambda p: radius - vectors.lengths(p[:, :2] - middle), middle - radius, middle + radius, 2 * radius
    )


def ring(centre: Array, radius: float, band: float) -> Region:
    """`radius` runs along the middle of the band."""
    middle, outer = centre[:2], radius + band / 2

    def depth(points: Array) -> Array:
        return np.asarray(band / 2 - np.abs(vectors.lengths(points[:, :2] - middle) - radius))

    return Region(depth, middle - outer, middle + outer, band)


def rectangle(centre: Array, size: ArrayLike, tiles: bool = False) -> Region:
    middle, half = centre[:2], np.asarray(size, float) / 2

    def depth(points: Array) -> Array:
        x, y = (half[axis] - np.abs(points[:, axis] - middle[axis]) for axis in (0, 1))
        return np.asarray(np.minimum(x, y))

    return Region(depth, middle - half, middle + half, float(half.min() * 2), tiles)


def path(stops: Array, band: float) -> Region:
    """A band along the line through (n, 3) stops."""
    line = segments(stops)
    low, high = stops[:, :2].min(axis=0) - band / 2, stops[:, :2].max(axis=0) + band / 2
    return Region(lambda points: band / 2 - distance_to_segments(points, line), low, high, band)


def segments(stops: Array, closed: bool = False) -> Array:
    """The (n, 2 ends, 2) segments of a line seen from above. One stop is a segment of no length."""
    flat = stops[:, :2].astype(float)
    pairs = np.stack([flat, np.roll(flat, -1, axis=0)], axis=1)
    return pairs if closed or len(stops) == 1 else pairs[:-1]


def _batches(points: Array, line: Array) -> list[Array]:
    """Points as (n, 1, 2), few enough at a time to set against every segment."""
    return np.array_split(points[:, None, :2], 1 + len(points) * len(line) // 100_000)


def distance_to_segments(points: Array, line: Array) -> Array:
    gaps = (
        vectors.lengths(on_segments(some, line[:, 0], line[:, 1]) - some) for some in _batches(points, line)
    )
    return np.concatenate([gap.min(axis=1) for gap in gaps])


def distance_to_area(points: Array, outline: Array) -> Array:
    """Metres from the area that closed segments surround; negative inside it."""
    inside = []
    for some in _batches(points, outline):
        a, b = outline[:, 0] - some, outline[:, 1] - some
        rising = b[..., 1] > 0
        crossed = ((a[..., 1] > 0) != rising) & ((a[..., 0] * b[..., 1] > a[..., 1] * b[..., 0]) == rising)
        inside.append(crossed.sum(axis=1) % 2 == 1)
    return np.asarray(np.where(np.concatenate(inside), -1, 1) * distance_to_segments(points, outline))

"""Making, measuring and respacing polylines."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import tables, vectors
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.modelling.attributes import blend_rows
from plants.modelling.chains import corner_ranks, keep_corners


def polyline(positions: ArrayLike, closed: bool = False) -> Geometry:
    """One line through (n, 3) positions. A single point stays a point, and two cannot close."""
    points = Geometry.of(positions)
    if len(points) < 2:
        return points
    indices = np.arange(len(points) + (closed and len(points) > 2)) % len(points)
    return replace(points, lines=Chains.of(indices[None]))


def arc(segments: int, start: float, degrees: float) -> Geometry:
    """Part or all of the unit circle, counter-clockwise from `start` degrees."""
    closed = degrees >= 360
    angles = np.radians(start + np.linspace(0, degrees, segments + 1)[: segments + (not closed)])
    return polyline(np.column_stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)]), closed)


def is_closed(lines: Chains) -> Array:
    return np.asarray((lines.sizes > 2) & (lines.firsts == lines.indices[lines.offsets[1:] - 1]))


def _segment_lengths(geometry: Geometry) -> Array:
    """For each corner of the lines, its distance from the one before; zero at a line's start."""
    positions = geometry.positions[geometry.lines.indices].astype(float)
    steps = np.zeros(len(positions))
    steps[1:] = vectors.lengths(positions[1:] - positions[:-1])
    steps[geometry.lines.offsets[:-1]] = 0
    return steps


def running_total(lines: Chains, values: Array) -> Array:
    """For each corner, the sum of the values along its line, from the second corner up to it."""
    total = np.cumsum(values)
    return np.asarray(total - np.repeat(total[lines.offsets[:-1]], lines.sizes))


def arc_lengths(geometry: Geometry) -> tuple[Array, Array]:
    """For each corner of the lines: the metres from its line's start, and that as a share of the line."""
    lines = geometry.lines
    distance = running_total(lines, _segment_lengths(geometry))
    length = np.repeat(distance[lines.offsets[1:] - 1], lines.sizes)
    return distance, distance / np.where(length > 0, length, 1)


def drop_zero_segments(geometry: Geometry) -> Geometry:
    """Without segments of no length, which have no direction. Closed lines stay closed."""
    lines = geometry.lines
    keep = _segment_lengths(geometry) > 0
    keep[lines.offsets[:-1]] = True
    if keep.all():
        return geometry
    result, whole, _ = keep_corners(lines, keep, 2)
    indices, closed = result.indices.copy(), is_closed(lines)[whole]
    indices[result.offsets[1:][closed] - 1] = result.firsts[closed]
    return replace(geometry, lines=Chains(indices, result.offsets))


def reverse(lines: Chains, chosen: Array | None = None) -> Chains:
    """With the chosen lines (a mask; all by default) running the other way."""
    order = np.repeat(lines.offsets[1:] - 1, lines.sizes) - corner_ranks(lines)
    if chosen is not None:
        order = np.where(chosen[lines.owners], order, np.arange(len(order)))
    return Chains(lines.indices[order], lines.offsets)


def resample(geometry: Geometry, segments: Array) -> Geometry:
    """Each line with its own number of segments, at equal steps along the old one."""
    lines, closed = geometry.lines, is_closed(geometry.lines)
    segments = np.maximum(segments, np.where(closed, 3, 1))
    counts = segments + ~closed
    owners = np.repeat(np.arange(len(lines)), counts)
    wanted = tables.runs(np.zeros_like(counts), counts) / segments[owners]
    along = arc_lengths(geometry)[1]
    # Adding twice the line's number makes one rising sequence of all the lines.
    after = np.searchsorted(along + 2 * lines.owners, wanted + 2 * owners, side="right")
    after = np.clip(after, lines.offsets[:-1][owners] + 1, lines.offsets[1:][owners] - 1)
    span = along[after] - along[after - 1]
    share = np.clip((wanted - along[after - 1]) / np.where(span > 0, span, 1), 0, 1)
    ends = lines.indices[np.column_stack([after - 1, after])]
    points = blend_rows(geometry.points, ends, np.column_stack([1 - share, share]))
    steps = tables.runs(np.zeros_like(counts), segments + 1) % np.repeat(counts, segments + 1)
    indices = steps + np.repeat(tables.offsets_of(counts)[:-1], segments + 1)
    return Geometry({**points, "along": wanted.astype(np.float32)}, lines=Chains.sized(indices, segments + 1))


def cut(lines: Chains, gone: Array) -> Chains:
    """The stretches of line that are left when the points in a mask are taken out."""
    keep = ~gone[lines.indices]
    starts = ~np.roll(keep, 1)
    starts[lines.offsets[:-1]] = True
    stretches = Chains(lines.indices, np.append(np.flatnonzero(starts), len(keep)).astype(np.int32))
    return keep_corners(stretches, keep, 2)[0]


def fill(geometry: Geometry, chosen: Array) -> Geometry:
    """A polygon on the same points for each line in a mask that has three corners or more."""
    lines = geometry.lines
    keep = chosen[lines.owners]
    keep[lines.offsets[1:][is_closed(lines)] - 1] = False
    faces, filled, _ = keep_corners(lines, keep, 3)

    def padded(table: tables.Table, count: int) -> dict[str, Array]:
        return {name: np.concatenate([c, tables.filler(name, c, count)]) for name, c in table.items()}

    old = geometry.faces
    return replace(
        geometry,
        faces=Chains.sized(np.append(old.indices, faces.indices), np.append(old.sizes, faces.sizes)),
        lines=lines.take(~filled)[0],
        face_data=padded(geometry.face_data, len(faces)),
        corner_data=padded(geometry.corner_data, len(faces.indices)),
    )

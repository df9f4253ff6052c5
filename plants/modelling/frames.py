"""Axes that travel along lines."""

from typing import NamedTuple

import numpy as np

from plants.geometry import vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.modelling.lines import arc_lengths, is_closed, running_total


class Frames(NamedTuple):
    """(n, 3) unit vectors for each corner of some lines. The first three are right-handed."""

    ahead: Array
    left: Array
    up: Array
    leaving: Array  # the direction of the next segment, where `ahead` lies between that and the last


def line_frames(geometry: Geometry, upright: bool = False, twist: Array | float = 0.0) -> Frames:
    """Frames that turn about the line as little as they can, or that keep `up` towards +Z.

    `twist` adds radians about the line at each corner. Every segment must have a length.
    """
    lines = geometry.lines
    first, last, closed = lines.offsets[:-1], lines.offsets[1:] - 1, is_closed(lines)
    positions = geometry.positions[lines.indices].astype(float)
    leaving = vectors.unit(np.roll(positions, -1, axis=0) - positions)
    arriving = np.roll(leaving, 1, axis=0)
    leaving[last] = leaving[np.where(closed, first, last - 1)]
    arriving[first] = leaving[np.where(closed, last - 1, first)]
    ahead = vectors.unit(arriving + leaving, leaving)
    steep = np.abs(ahead[:, 2:]) > (1 - 1e-9 if upright else 0.9)
    left = vectors.unit(np.cross(np.where(steep, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)), ahead))
    up = np.cross(ahead, left)
    angle = np.zeros(len(ahead))
    if not upright:
        # Each frame so far is arbitrary. The turn from one to the next, summed, undoes that for all at once.
        carried = np.roll(_parallel_transport(up, ahead, leaving), 1, axis=0)
        carried = _parallel_transport(carried, arriving, ahead)
        angle = running_total(lines, np.arctan2(-vectors.dot(carried, left), vectors.dot(carried, up)))
        if closed.any():
            mismatch = ((angle[last] + np.pi) % (2 * np.pi) - np.pi) * closed
            angle -= np.repeat(mismatch, lines.sizes) * arc_lengths(geometry)[1]
    cos, sin = np.cos(angle + twist)[:, None], np.sin(angle + twist)[:, None]
    return Frames(ahead, left * cos + up * sin, up * cos - left * sin, leaving)


def _parallel_transport(across: Array, start: Array, end: Array) -> Array:
    """Vectors at right angles to `start`, after the shortest rotation from `start` to `end`."""
    share = vectors.dot(across, end) / np.maximum(1 + vectors.dot(start, end), 1e-9)
    return np.asarray(across - share[:, None] * (start + end))

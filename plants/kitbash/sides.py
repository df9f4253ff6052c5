"""The sides of a parent's elements, as a surface to grow on: a lathe or a spine, behind one interface.

A place on a side is a share `t` of the way along it, and an angle round it. All results are sized but not yet
posed, for n `rows` of the elements and v places on each.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array, Table
from plants.kitbash.shape import Shape
from plants.kitbash.sizing import sized
from plants.kitbash.spine import straight_spine

_SAMPLES = np.linspace(0, 1, 33)[None]  # along a spine, to measure it once it is sized
_PROBE = 1e-2  # of a spine's length: a step along it that float32 still resolves


class Sides(Protocol):
    def lengths(self, rows: Array) -> Array:
        """(n,) metres from base to tip."""

    def sections(self, rows: Array, t: Array) -> tuple[Array, Array]:
        """The (n, v) radius, and distance from the base, in metres."""

    def points(self, rows: Array, t: Array, distance: Array, radius: Array, angle: Array) -> Array:
        """(3, n, v) points this far from the middle. A `distance` beyond an end carries straight on."""

    def frames(self, rows: Array, t: Array) -> Array:
        """(n, 3, 3) rotations with Z along the side, for (n,) shares."""

    def distances(self, rows: Array, points: Array) -> Array:
        """(n,) metres along the side, at which (3, n) points lie."""


def sides_of(shapes: Sequence[Shape], numbers: Array, sizes: Table) -> Sides:
    """For elements that each have the shape of its number."""
    kind = Spines if any(shape.spine for shape in shapes) else Lathes
    return kind(shapes, numbers, sizes)


def interpolate(numbers: Array, t: Array, knots: Sequence[Array], values: Sequence[Array]) -> Array:
    """The `values` of each row's shape at (n, v) `t`: one call, with the shapes laid end to end."""
    ends = np.concatenate([2.0 * number + column for number, column in enumerate(knots)])
    return np.asarray(np.interp(2.0 * numbers[:, None] + t.clip(0, 1), ends, np.concatenate(values)))


class Lathes:
    """A radius at each height. The middle may stray from the Z axis, where a shape was modelled bent."""

    def __init__(self, shapes: Sequence[Shape], numbers: Array, sizes: Table) -> None:
        self._shapes, self._numbers, self._sizes = shapes, numbers, sizes

    @cached_property
    def _profiles(self) -> list[Array]:
        """Rows of radius, z and t, and if any middle strays, its x and y. Measuring them takes time."""
        profiles = [shape.profile("side")[0] for shape in self._shapes]
        widest = max(profile.shape[1] for profile in profiles)
        return [p if p.shape[1] == widest else np.pad(p, ((0, 0), (0, 2))) for p in profiles]

    def _column(self, rows: Array, t: Array, column: int) -> Array:
        knots, values = ([profile[:, index] for profile in self._profiles] for index in (2, column))
        return interpolate(self._numbers[rows], t, knots, values)

    def lengths(self, rows: Array) -> Array:
        return np.asarray(self._sizes["length"][rows])

    def sections(self, rows: Array, t: Array) -> tuple[Array, Array]:
        radius, z = self._column(rows, t, 0), self._column(rows, t, 1)
        points = sized(self._sizes, rows, np.stack([radius, np.zeros_like(z), z], axis=-1))
        return points[0], points[2]

    def points(self, rows: Array, t: Array, distance: Array, radius: Array, angle: Array) -> Array:
        points = np.stack([radius * np.cos(angle), radius * np.sin(angle), distance]).astype(np.float32)
        for axis in range(self._profiles[0].shape[1] - 3):
            points[axis] += self._column(rows, t, 3 + axis) * self._sizes["width"][rows, None]
        return points

    def frames(self, rows: Array, t: Array) -> Array:
        return np.broadcast_to(np.eye(3), (len(rows), 3, 3))

    def distances(self, rows: Array, points: Array) -> Array:
        return np.asarray(points[2])


class Spines:
    """A polyline with frames and radii, which may run any way."""

    def __init__(self, shapes: Sequence[Shape], numbers: Array, sizes: Table) -> None:
        self._spines = [shape.spine or straight_spine(shape.profile("side")[0]) for shape in shapes]
        self._numbers, self._sizes = numbers, sizes
        own = np.array([spine.length for spine in self._spines])
        self._probes = own[numbers] * _PROBE
        self._samples = self._centres(np.arange(len(numbers)), _SAMPLES)
        self._lengths = np.linalg.norm(np.diff(self._samples), axis=0).sum(axis=1).clip(1e-9)

    def _vectors(self, rows: Array, t: Array, values: Sequence[Array]) -> Array:
        knots = [spine.shares for spine in self._spines]
        columns = [
            interpolate(self._numbers[rows], t, knots, [v[:, axis] for v in values]) for axis in range(3)
        ]
        return np.stack(columns, axis=-1)

    def _centres(self, rows: Array, t: Array, offset: Array | float = 0) -> Array:
        return sized(self._sizes, rows, self._vectors(rows, t, [s.centres for s in self._spines]) + offset)

    def _arms(self, rows: Array, t: Array) -> tuple[Array, Array, Array, Array]:
        """The (3, n, v) centres and two semi-axes, and the (n, v) radius."""
        centres = self._centres(rows, t)
        arms = (self._vectors(rows, t, [s.semi_axes[:, :, axis] for s in self._spines]) for axis in (0, 1))
        x, y = (self._centres(rows, t, arm) - centres for arm in arms)
        return centres, x, y, np.sqrt((x * x + y * y).sum(axis=0) / 2)

    def _axis(self, rows: Array, t: Array, axis: int) -> Array:
        """(n, v, 3) unit vectors: one axis of the frames, as sizing has turned it."""
        step = self._vectors(rows, t, [s.rotations[:, :, axis] for s in self._spines])
        moved = self._centres(rows, t, step * self._probes[rows, None, None]) - self._centres(rows, t)
        return vectors.unit(np.moveaxis(moved, 0, -1).astype(float), np.eye(3)[axis])

    def lengths(self, rows: Array) -> Array:
        return np.asarray(self._lengths[rows])

    def sections(self, rows: Array, t: Array) -> tuple[Array, Array]:
        return self._arms(rows, t)[3], t.clip(0, 1) * self._lengths[rows, None]

    def points(self, rows: Array, t: Array, distance: Array, radius: Array, angle: Array) -> Array:
        centres, x, y, own = self._arms(rows, t)
        beyond = distance - t.clip(0, 1) * self._lengths[rows, None]
        out = (x * np.cos(angle) + y * np.sin(angle)) * (radius / np.maximum(own, 1e-12))
        return np.asarray(centres + out + np.moveaxis(self._axis(rows, t, 2), -1, 0) * beyond, np.float32)

    def frames(self, rows: Array, t: Array) -> Array:
        return vectors.frames(self._axis(rows, t[:, None], 2)[:, 0], self._axis(rows, t[:, None], 0)[:, 0])

    def distances(self, rows: Array, points: Array) -> Array:
        nearest = np.linalg.norm(self._samples[:, rows] - points[:, :, None], axis=0).argmin(axis=1)
        return np.asarray(_SAMPLES[0, nearest] * self._lengths[rows])

"""Where plants may grow, and an endless supply of candidate sites there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.tables import Array
from plants.scatter.errors import NoRoomError
from plants.scatter.grounds.ground import Ground, GroundSurface
from plants.scatter.grounds.surface import Surface
from plants.scatter.sites.distances import Distance
from plants.scatter.sites.regions import Region
from plants.scatter.sites.space import Space
from plants.scatter.sites.table import Candidates

_COVERED = "the ground here lies under another of its meshes. Move the region."
_FIRST_DRAWS = 300_000  # draws allowed before any is usable
_DRAWS_A_CANDIDATE = 300  # and how many more each usable one earns


@dataclass(frozen=True)
class Rule:
    density: Callable[[Array], Array]  # from 0 to 1, at (n, 3) positions
    refusal: str  # what to say if it allows no place at all


@dataclass(frozen=True, eq=False)
class Habitat:
    region: Region
    ground: Ground
    slopes: tuple[float, float] = (0, 180)  # degrees
    rules: Sequence[Rule] = ()
    avoid: tuple[Distance, float] | None = None  # and the metres to keep from it
    gather: tuple[Distance, float] | None = None  # and the metres to stay within

    @property
    def space(self) -> Space:
        return Space(self.region, self.ground.surface is None)

    @cached_property
    def surface(self) -> GroundSurface:
        """The ground, less most of what is of no use."""
        region = self.region
        surface = self.ground.surface or Surface.flat(region.low, region.high, self.ground.centre[2])
        surface = surface.cropped(lambda points, _: region.depth(points), region.girth)
        if not surface.area:
            low, high = (
                f"{round(x, 2):.10g}, {round(y, 2):.10g}"
                for x, y, _ in (self.ground.surface or surface).bounds
            )
            raise NoRoomError(
                f"the region misses the ground, which runs from ({low}) to ({high}). "
                "Move centre onto it, or set region to ground."
            )
        surface = surface if self.ground.outward else surface.near_slopes(*self.slopes)
        slopes = self._slopes(*surface.facets)
        if not (usable := self._usable(slopes)).any():
            raise NoRoomError(
                f"the ground has no usable slope: it slopes {slopes.min():.0f}° to {slopes.max():.0f}° here, "
                f"and plants may grow from {self.slopes[0]:g}° to {self.slopes[1]:g}°. "
                "Change min_slope or max_slope"
                + (", or if its faces are flipped, turn on repair_ground." if slopes.min() > 90 else ".")
            )
        surface = surface.narrowed(usable)
        if self.gather is not None:
            distance, within = self.gather
            surface = surface.cropped(lambda points, reach: within - distance(points, within + reach), within)
        return surface

    def _slopes(self, positions: Array, normals: Array) -> Array:
        return np.asarray(
            np.degrees(np.arccos(vectors.dot(normals, self.ground.up_vectors(positions)).clip(-1, 1)))
        )

    def _usable(self, slopes: Array) -> Array:
        return np.asarray((slopes >= self.slopes[0] - 1e-4) & (slopes <= self.slopes[1] + 1e-4))

    def _filter_samples(
        self, positions: Array, normals: Array, chances: Array, widest: float
    ) -> tuple[Array, Array, str | None]:
        """The rows that may grow, the room at each, and the refusal of a rule that left none."""
        rows = np.flatnonzero(self.region.depth(positions) > 0)
        if self.ground.surface is not None:
            rows = rows[~self.ground.surface.in_holes(positions[rows])]
        if not len(rows):
            return rows, np.zeros(0), "the region misses the ground. Move centre, or set region to ground."
        if self.ground.surface is not None:
            rows = rows[self._usable(self._slopes(positions[rows], normals[rows]))]
        if not len(rows):
            return rows, np.zeros(0), "the region has no usable slope. Change min_slope or max_slope."
        if self.ground.surface is not None and not self.ground.outward and self.ground.surface.buries:
            rows = rows[~self.ground.surface.buried(positions[rows])]
        if not len(rows):
            return rows, np.zeros(0), _COVERED
        # What is left of a chance that passed one rule is again spread evenly, and serves for the next.
        chances = chances[rows]
        for rule in self.rules:
            density = rule.density(positions[rows])
            passed = chances < density
            rows, chances = rows[passed], chances[passed] / density[passed]
            if not len(rows):
                return rows, np.zeros(0), rule.refusal
        if self.gather is not None:
            distance, within = self.gather
            gap = distance(positions[rows], within)
            rows = rows[(gap > 0) & (chances < 1 - gap / within)]
        # Rays cost the most, so they are cast last.
        if len(rows) and isinstance(self.ground.surface, Surface) and self.ground.surface.solids is not None:
            rows = rows[~self.ground.surface.solids.contain(positions[rows], normals[rows])]
            if not len(rows):
                return rows, np.zeros(0), _COVERED
        if self.avoid is None:
            return rows, np.full(len(rows), np.inf), None
        distance, clear = self.avoid
        room = distance(positions[rows], clear + widest) - clear
        return rows[room > 1e-9], room[room > 1e-9], None

    def candidates(self, key: Array, widest: float = 0.0) -> Iterator[Candidates]:
        """Batches in a fixed order. `room` is right up to `widest`. It ends if they are rare."""
        surface, drawn, found = self.surface, 0, 0
        refusals = set()
        while len(surface) and drawn < _FIRST_DRAWS + _DRAWS_A_CANDIDATE * found:
            numbers = np.arange(drawn, drawn + min(max(drawn, 2048), 16_384), dtype=np.uint64)
            positions, normals = surface.sample(*(hashing.uniform(key, axis, numbers) for axis in range(3)))
            rows, room, refusal = self._filter_samples(
                positions, normals, hashing.uniform(key, 3, numbers), widest
            )
            drawn, found = drawn + len(numbers), found + len(rows)
            refusals.add(refusal)
            if len(rows) < len(numbers):
                positions, normals = positions.take(rows, axis=0), normals.take(rows, axis=0)
            yield Candidates(positions, normals, room)
        if not found:
            if refusals and None not in refusals:
                raise NoRoomError(refusal)
            raise NoRoomError(
                "no place is left between what it avoids and what it gathers round. "
                "Lower avoid_distance, raise gather_distance, or make the region larger."
            )

    def candidates_near(self, points: Array, chances: Array, widest: float) -> tuple[Array, Candidates]:
        """Which of the points have a usable place on the ground close by, and those places."""
        if self.region.tiles:
            low, high = self.region.low, self.region.high
            points = np.column_stack([(points[:, :2] - low) % (high - low) + low, points[:, 2]])
        if self.ground.surface is None:
            positions, normals = points, np.zeros(points.shape)
            normals[:, 2] = 1
        else:
            positions, normals = self.ground.surface.nearest(points)
            # Points past the ground's edge would all line up along it.
            astray = vectors.lengths(np.cross(points - positions, normals))
            chances = np.where(astray <= 0.5 * vectors.lengths(points - positions) + 1e-9, chances, 2)
        open_rows = np.flatnonzero(chances < 1)
        rows, room, _ = self._filter_samples(
            positions.take(open_rows, axis=0), normals.take(open_rows, axis=0), chances[open_rows], widest
        )
        rows = open_rows[rows]
        return rows, Candidates(positions.take(rows, axis=0), normals.take(rows, axis=0), room)

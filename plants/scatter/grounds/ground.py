"""What plants stand on, and how they stand on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.orientation import align_rotations


class GroundSurface(Protocol):
    """What scattering asks of a ground, be it a mesh or a heightmap. `Surface` describes each method."""

    @property
    def area(self) -> float: ...
    @property
    def bounds(self) -> tuple[Array, Array]: ...
    @property
    def facets(self) -> tuple[Array, Array]: ...
    @property
    def buries(self) -> bool: ...
    def __len__(self) -> int: ...
    def sample(self, pick: Array, u: Array, v: Array) -> tuple[Array, Array]: ...
    def cropped(self, depth: Callable[[Array, float], Array], girth: float) -> Self: ...
    def near_slopes(self, low: float, high: float) -> Self: ...
    def narrowed(self, wanted: Array) -> Self: ...
    def nearest(self, points: Array) -> tuple[Array, Array]: ...
    def bends(self, points: Array, normals: Array) -> Array: ...
    def under(self, point: Array) -> tuple[Array, Array]: ...
    def draped(self, points: Array) -> Array: ...
    def buried(self, points: Array) -> Array: ...
    def in_holes(self, points: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class Ground:
    surface: GroundSurface | None  # None is level ground through the centre
    centre: Array
    outward: bool = False  # whether up is away from the centre, as on a planet
    align: float = 0.0  # 0 stands plants upright, and 1 square to the surface
    sink: float = 0.0  # metres deeper than it takes to bury their bases

    def up_vectors(self, positions: Array) -> Array:
        if self.outward:
            return vectors.unit(positions - self.centre)
        return np.broadcast_to((0.0, 0.0, 1.0), positions.shape)

    @property
    def leans_plants(self) -> bool:
        return self.surface is not None and bool(self.align or self.outward)

    def lean_rotations(self, positions: Array, normals: Array) -> Array:
        """(n, 3, 3) rotations that take upright plants to how they stand at these places."""
        return align_rotations(self.up_vectors(positions), normals, self.align)

    def drop_points(self, points: Array) -> tuple[Array, Array]:
        """The positions and normals exactly under or over a few (n, 3) points."""
        if self.surface is not None and self.outward:
            return self.surface.nearest(points)
        positions, normals = points.copy(), self.up_vectors(points).copy()
        if self.surface is None:
            positions[:, 2] = self.centre[2]
        else:
            for row, point in enumerate(points):
                positions[row], normals[row] = self.surface.under(point)
        return positions, normals

    def drape_points(self, points: Array) -> Array:
        """Points raised or lowered to about the ground, which may have changed since they were chosen."""
        if self.surface is None:
            return np.column_stack([points[:, :2], np.full(len(points), self.centre[2])])
        return self.surface.nearest(points)[0] if self.outward else self.surface.draped(points)

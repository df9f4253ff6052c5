"""What plants stand on, and how they stand on it."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.orientation import align_rotations
from plants.scatter.surface import Surface


@dataclass(frozen=True, eq=False)
class Ground:
    surface: Surface | None  # None is level ground through the centre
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
        if self.surface is not None and self.outward:
            return self.surface.nearest(points)[0]
        points = points.copy()
        for _ in range(4):  # each time, the nearest place is more nearly straight below
            points[:, 2] = self.centre[2] if self.surface is None else self.surface.nearest(points)[0][:, 2]
        return points

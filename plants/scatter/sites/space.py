"""Finding neighbours, across the seam too where the region tiles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry.tables import Array
from plants.scatter.sites.regions import Region

if TYPE_CHECKING:
    from scipy.spatial import cKDTree


@dataclass(frozen=True)
class Space:
    region: Region
    level: bool  # whether all places have one height, which trees can then leave out

    def coordinates(self, positions: Array) -> Array:
        """Positions as trees hold them."""
        points = positions[:, :2] if self.level else positions
        if self.region.tiles:
            points, size = points.copy(), self.region.high - self.region.low
            points[:, :2] = (points[:, :2] - self.region.low) % size % size  # once can round up to `size`
        return points

    def local_order(self, coordinates: Array) -> Array:
        """An order that keeps neighbours together. Trees are built and searched twice as fast in it."""
        cells = min(255, 1 + np.sqrt(len(coordinates)) / 4)
        x, y = (
            ((axis - axis.min(initial=np.inf)) * (cells / size)).clip(0, 255).astype(np.uint16)
            for axis, size in zip(coordinates.T, self.region.high - self.region.low, strict=False)
        )
        return np.argsort(x << 8 | y, kind="stable")

    def tree(self, coordinates: Array) -> cKDTree:
        from scipy.spatial import cKDTree

        size = [*(self.region.high - self.region.low), 0.0][: coordinates.shape[1]]
        box = np.array(size) if self.region.tiles else None
        return cKDTree(coordinates, leafsize=16, balanced_tree=False, compact_nodes=False, boxsize=box)

    def between(self, starts: Array, ends: Array) -> Array:
        """The shortest (n, 3) steps from positions to others."""
        steps: Array = ends - starts
        if self.region.tiles:
            size = self.region.high - self.region.low
            steps[:, :2] -= np.rint(steps[:, :2] / size) * size
        return steps

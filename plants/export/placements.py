"""Where each plant stands, as engines want it: a position, a quaternion and a scale."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from plants.export import names
from plants.geometry import tables, vectors
from plants.geometry.tables import Array
from plants.scene.scene import Scene


class Placement(NamedTuple):
    """One plant. Metres, Z up; the quaternion turns it about its root."""

    id: int
    species: str
    variant: int
    x: float
    y: float
    z: float
    qx: float
    qy: float
    qz: float
    qw: float
    scale: float

    @property
    def position(self) -> tuple[float, float, float]:
        return (self.x, self.y, self.z)


def species_names(scene: Scene) -> list[str]:
    """Each pool's name, the same in the table of placements, in meshes' names and in files' names."""
    return names.distinct(pool.species for pool in scene.pools)


def placements(scene: Scene) -> Iterator[Placement]:
    for species, pool in zip(species_names(scene), scene.pools, strict=True):
        table = pool.placements
        if tables.rows(table):
            numbers = transforms(table).T.tolist()
            yield from map(
                Placement, table["id"].tolist(), repeat(species), table["variant"].tolist(), *numbers
            )


def transforms(table: tables.Table) -> Array:
    """(n, 8) float64 rows of x, y, z, qx, qy, qz, qw and scale."""
    return np.column_stack([table["position"], _quaternions(table["rotation"]), table["scale"]])


def _quaternions(rotations: Array) -> Array:
    """(n, 4) x, y, z, w. Importing scipy's Rotation would take longer than a whole small export."""
    m = rotations.astype(np.float64)
    trace = np.trace(m, axis1=1, axis2=2)
    # Each row of this matrix is the quaternion times a number. The largest row is the most exact.
    products = np.empty((len(m), 4, 4))
    products[:, :3, :3] = m + m.transpose(0, 2, 1) + (1 - trace)[:, None, None] * np.eye(3)
    products[:, 3, :3] = products[:, :3, 3] = m[:, [2, 0, 1], [1, 2, 0]] - m[:, [1, 2, 0], [2, 0, 1]]
    products[:, 3, 3] = 1 + trace
    best = products[np.arange(len(m)), np.diagonal(products, axis1=1, axis2=2).argmax(axis=1)]
    return np.asarray(vectors.unit(best, (0, 0, 0, 1)) * np.where(best[:, 3:] < 0, -1, 1))

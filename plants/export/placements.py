"""Where each plant stands, as engines want it: a position, a quaternion and a scale."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any, ClassVar, NamedTuple

import numpy as np

from plants.export import names
from plants.geometry import tables, vectors
from plants.geometry.tables import Array
from plants.levels.instances import Instances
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


class PlacedPlant(Placement):
    """It also has the name of its Seed or Layer, which is no field, so that it unpacks as a row of the table does."""

    __slots__ = ()
    node: ClassVar[str] = ""

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.node, *self)


@lru_cache(256)
def _placed_by(node: str) -> type[PlacedPlant]:
    return type("Placement", (PlacedPlant,), {"node": node, "__slots__": ()})


def _restored(node: str, *fields: Any) -> PlacedPlant:
    return _placed_by(node)(*fields)


def species_names(scene: Scene) -> list[str]:
    """Each pool's name, the same in the table of placements, in meshes' names and in files' names."""
    return names.distinct(pool.species for pool in scene.pools)


def placements(scene: Scene) -> Iterator[PlacedPlant]:
    for species, pool in zip(species_names(scene), scene.pools, strict=True):
        table = pool.placements
        if tables.rows(table):
            numbers = transforms(table, scene.origin).T.tolist()
            yield from map(
                _placed_by(pool.source),
                table["id"].tolist(),
                repeat(species),
                table["variant"].tolist(),
                *numbers,
            )


def transforms(table: tables.Table, origin: Array | float = 0.0) -> Array:
    """(n, 8) float64 rows of x, y, z, qx, qy, qz, qw and scale, for a table measured from `origin`."""
    return np.column_stack(
        [table["position"] + np.asarray(origin, float), quaternions(table), table["scale"]]
    )


def quaternions(table: tables.Table) -> Array:
    """(n, 4) x, y, z and w."""
    return table.quaternions if isinstance(table, Instances) else vectors.to_quaternions(table["rotation"])


def some_rows(table: tables.Table, rows: Array) -> tables.Table:
    return table.take(rows) if isinstance(table, Instances) else tables.take(table, rows)

"""Turning pools of plants into plain geometry."""

from dataclasses import replace

import numpy as np

from plants.geometry import hashing, tables
from plants.geometry.combine import PlantIndex, merge
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.geometry.transform import transform_plants
from plants.geometry.wind import with_plant_sizes


def _one_each(pool: Pool) -> bool:
    return np.array_equal(pool.placements["variant"], np.arange(pool.variants))


def placed(pool: Pool) -> Geometry:
    """Every plant of the pool where it stands. The `plant` column is the row of its placement."""
    table = pool.placements
    if not len(pool.prototypes):
        return pool.prototypes
    plants = pool.prototypes
    if not _one_each(pool):
        plants = PlantIndex(plants, pool.variants).copies(table["variant"])
    return transform_plants(plants, table["rotation"] * table["scale"][:, None, None], table["position"])


def placed_triangles(pool: Pool) -> int:
    """How many triangles `placed` would give."""
    if _one_each(pool):
        return pool.prototypes.triangle_count
    return int(triangles_each(pool.prototypes, pool.variants)[pool.placements["variant"]].sum())


def triangles_each(plants: Geometry, count: int) -> Array:
    """How many triangles each of `count` plants in a batch has."""
    faces = plants.faces
    return np.bincount(plants.plants[faces.firsts], faces.sizes - 2, count).astype(np.int64)


def wind_phases(ids: Array) -> Array:
    """The wind phase, from 0 to 1, of the plants placed with these ids."""
    return hashing.uniform("wind", ids).astype(np.float32)


def realise(geometry: Geometry) -> Geometry:
    """With its pools' plants as ordinary faces. The pools stay, emptied, to say where plants stand."""
    if not any(len(pool.prototypes) for pool in geometry.pools):
        return geometry
    pieces = [placed(replace(pool, prototypes=with_plant_sizes(pool.prototypes))) for pool in geometry.pools]
    # To whatever works on the result, a whole patch is one plant.
    pieces = [
        replace(p, points=tables.without(p.points, "plant"), sockets=tables.without(p.sockets, "plant"))
        for p in pieces
    ]
    emptied = tuple(replace(pool, prototypes=Geometry()) for pool in geometry.pools)
    return replace(merge([geometry, *pieces]), pools=emptied)

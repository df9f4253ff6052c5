"""How far places are from other things: another layer's plants, meshes, lines and points."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.scatter import bounds
from plants.scatter.grounds.surface import Surface
from plants.scatter.sites import regions

# Given (n, 3) points and a reach: metres to the thing, which may be any larger number beyond that reach.
Distance: TypeAlias = Callable[[Array, float], Array]

_SIDES = 16


def distance_to(things: Sequence[Geometry]) -> Distance:
    """Scattered plants count by their outlines, wherever they stand. All else counts as seen from above."""
    return nearest_of([part for thing in things for part in _distances_of(thing)])


def nearest_of(parts: Sequence[Distance]) -> Distance:
    def distance(points: Array, reach: float) -> Array:
        nearest = np.full(len(points), np.inf)
        for part in parts if len(points) else ():
            np.minimum(nearest, part(points, reach), out=nearest)
        return nearest

    return distance


def _distances_of(thing: Geometry) -> Iterator[Distance]:
    yield from (_to_plants(p) for p in thing.pools if len(p.prototypes) and tables.rows(p.placements))
    flat = thing.positions * (1.0, 1.0, 0.0)
    if len(silhouette := Surface.of(Geometry.of(flat, thing.faces))):
        yield partial(_to_silhouette, silhouette)
    elif len(thing.faces):  # upright walls cast only lines
        edges = np.column_stack([thing.faces.indices, thing.faces.indices[thing.faces.following]])
        yield partial(_to_line, regions.distance_to_segments, flat[edges, :2])
    for line in np.split(thing.lines.indices, thing.lines.offsets[1:-1]) if len(thing.lines) else ():
        closed = len(line) > 3 and line[0] == line[-1]
        measure = regions.distance_to_area if closed else regions.distance_to_segments
        yield partial(_to_line, measure, regions.segments(flat[line]))
    if len(thing) and not len(thing.faces) and not len(thing.lines):
        from scipy.spatial import cKDTree

        tree = cKDTree(flat[:, :2])
        yield lambda points, _: np.asarray(tree.query(points[:, :2])[0])


def _to_line(measure: Callable[[Array, Array], Array], line: Array, points: Array, _: float) -> Array:
    return measure(points, line)


def _to_silhouette(silhouette: Surface, points: Array, _: float) -> Array:
    flat = points * (1, 1, 0)
    return vectors.lengths(silhouette.nearest(flat)[0] - flat)


def _to_plants(pool: Pool) -> Distance:
    from scipy.spatial import cKDTree

    table, plants = pool.placements, pool.prototypes
    outlines = bounds.plant_outlines(plants.positions, plants.plants, pool.variants, _SIDES)
    outlines = outlines[table["variant"]] * table["scale"][:, None]
    tree, directions = cKDTree(table["position"]), bounds.compass_directions(_SIDES).T

    def distance(points: Array, reach: float) -> Array:
        nearest = np.full(len(points), np.inf)
        # Half as far again, for ground that slopes away under an upright plant.
        bound = 1.5 * (outlines.max() + reach)
        for start in range(0, len(points), 16_384):
            some = points[start : start + 16_384]
            near = tree.query(some, min(12, tree.n), distance_upper_bound=bound)[1].reshape(len(some), -1)
            row, column = np.nonzero(near < tree.n)
            plant = near[row, column]
            local = np.einsum(
                "nji,nj->ni", table["rotation"][plant, :, :2], some[row] - table["position"][plant]
            )
            np.minimum.at(nearest, start + row, (local @ directions - outlines[plant]).max(axis=1))
        return nearest

    return distance

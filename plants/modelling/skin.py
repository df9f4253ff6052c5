"""Quads stretched over rings of points: the surface of a sweep or a revolution."""

import numpy as np

from plants.geometry import tables
from plants.geometry.combine import compact
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array, Table
from plants.modelling.chains import renumber


class Rings:
    """Several surfaces, each of `counts` rings of `sizes` points. A closed ring repeats its first point.

    `surface`, `ring` and `place` say where each point lies. They are stored ring after ring.
    """

    def __init__(self, counts: Array, sizes: Array) -> None:
        self.counts, self.sizes = counts, sizes
        self.starts = tables.offsets_of(counts * sizes)[:-1]
        self.surface = np.repeat(np.arange(len(counts)), counts * sizes)
        steps = np.arange(len(self.surface)) - self.starts[self.surface]
        self.ring, self.place = np.divmod(steps, sizes[self.surface])


def skin(
    rings: Rings,
    points: Table,
    uv: Array,
    *,
    closed: Array,
    looped: Array,
    pinched: Array,
    caps: Array | None,
) -> Geometry:
    """The surfaces, facing outward where rings run counter-clockwise about the way that they advance.

    `closed` marks the surfaces whose rings are, and `looped` those whose last ring is their first.
    `pinched` marks the points of rings that have shrunk to a point. `caps`, if given, holds UVs for
    flat polygons that shut the ends of tubes.
    """
    size = rings.sizes[rings.surface]
    last_ring, last_place = rings.ring == rings.counts[rings.surface] - 1, rings.place == size - 1
    first = np.flatnonzero(~last_ring & ~last_place)
    corners = np.column_stack([first, first + 1, first + size[first] + 1, first + size[first]]).reshape(-1)
    sizes, corner_data = np.full(len(first), 4), {"uv": uv[corners]}
    if caps is not None and len(tubes := np.flatnonzero(closed & ~looped)):
        rim, start = rings.sizes[tubes] - 1, rings.starts[tubes]
        end = start + (rings.counts[tubes] - 1) * (rim + 1)
        lids = np.concatenate([tables.runs(start, rim)[::-1], tables.runs(end, rim)])
        smooth = np.repeat(np.array([0, -1], np.int32), (len(corners), len(lids)))
        corner_data = {"uv": np.concatenate([corner_data["uv"], caps[lids]]), "smooth": smooth}
        corners, sizes = np.concatenate([corners, lids]), np.concatenate([sizes, rim[::-1], rim])
    corner_data["uv"] = corner_data["uv"].astype(np.float32)
    ring = np.where(last_ring & looped[rings.surface], 0, rings.ring)
    place = np.where((last_place & closed[rings.surface]) | pinched, 0, rings.place)
    surfaces = Geometry(points, Chains.sized(corners, sizes), corner_data=corner_data)
    return compact(renumber(surfaces, rings.starts[rings.surface] + ring * size + place))

"""Geometry: read-only columns that operations share when they do not change them. `schema` declares them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.hashing import digest
from plants.geometry.material import Material
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array, Table, offsets_of, rows, runs, stored


@dataclass(frozen=True, eq=False)
class Chains:
    """Polygons or polylines: chain i is `indices[offsets[i]:offsets[i + 1]]`.

    A polygon has three corners or more. A closed line repeats its first point at its end.
    """

    indices: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    offsets: Array = field(default_factory=lambda: np.zeros(1, np.int32))

    @staticmethod
    def of(table: ArrayLike) -> Chains:
        """Chains of one length, from (count, length) point numbers."""
        grid = np.ascontiguousarray(table, np.int32)
        count, length = grid.shape
        return Chains(grid.reshape(-1), np.arange(0, count * length + 1, max(length, 1), dtype=np.int32))

    @staticmethod
    def sized(indices: ArrayLike, sizes: ArrayLike) -> Chains:
        return Chains(np.asarray(indices, np.int32), offsets_of(np.asarray(sizes, np.int32)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Array:
        """The chain of each corner."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @property
    def firsts(self) -> Array:
        """The first point of each chain."""
        return np.take(self.indices, self.offsets[:-1])

    @property
    def following(self) -> Array:
        """For each corner, the next corner round its chain."""
        following = np.arange(1, len(self.indices) + 1, dtype=np.int32)
        following[self.offsets[1:] - 1] = self.offsets[:-1]
        return following

    def take(self, index: Array) -> tuple[Chains, Array]:
        """The chains that `index` (numbers or a mask) picks, and the old number of each of their corners."""
        starts = self.offsets[:-1][index]
        sizes = self.offsets[1:][index] - starts
        corners = runs(starts, sizes)
        return Chains(np.take(self.indices, corners), offsets_of(sizes)), corners


@dataclass(frozen=True, eq=False)
class Pool:
    """Plants built once at the origin, and where each stands."""

    species: str
    prototypes: Geometry  # every variant, told apart by the `plant` column; no pools of its own
    variants: int
    placements: Table
    shared: bool = False  # whether a pool of variants was asked for; if not, every plant is unique
    source: str = ""  # the name of the node that scattered them
    missing: int = 0  # how many more plants were asked for than would fit
    draw_distance: float = 0.0  # metres beyond which they need not be drawn; 0 is any
    # Of a level's plants, wherever they are: what is baked for one area must serve all. Otherwise 0.
    level_scale: float = 0.0

    @property
    def mean_scale(self) -> float:
        scales = self.placements["scale"]
        return self.level_scale or (float(np.mean(scales)) if len(scales) else 1.0)


@dataclass(frozen=True, eq=False)
class Geometry:
    points: Table = field(default_factory=lambda: {"position": np.zeros((0, 3), np.float32)})
    faces: Chains = field(default_factory=Chains)
    lines: Chains = field(default_factory=Chains)
    face_data: Table = field(default_factory=dict)
    corner_data: Table = field(default_factory=dict)
    materials: tuple[Material, ...] = ()
    sockets: Table = field(default_factory=dict)
    pools: tuple[Pool, ...] = ()

    def __post_init__(self) -> None:
        for column in self._columns():
            column.flags.writeable = False

    @staticmethod
    def of(positions: ArrayLike, faces: ArrayLike | Chains | None = None, **columns: Array) -> Geometry:
        """Geometry from (n, 3) positions, polygons and further point columns."""
        points = {"position": stored_positions(np.array(positions)).reshape(-1, 3), **columns}
        if faces is None:
            return Geometry(points)
        return Geometry(points, faces if isinstance(faces, Chains) else Chains.of(faces))

    def __len__(self) -> int:
        """The number of points."""
        return len(self.positions)

    @property
    def positions(self) -> Array:
        return self.points["position"]

    @property
    def plants(self) -> Array:
        """The plant of each point."""
        return self.points["plant"] if "plant" in self.points else np.zeros(len(self), np.int32)

    @property
    def face_materials(self) -> Array:
        data = self.face_data
        return data["material"] if "material" in data else np.zeros(len(self.faces), np.int32)

    @property
    def triangle_count(self) -> int:
        """How many triangles its own faces make, pools aside."""
        return len(self.faces.indices) - 2 * len(self.faces)

    @property
    def triangles(self) -> Array:
        """(n, 3) point numbers, for geometry that has only triangles."""
        return self.faces.indices.reshape(len(self.faces), 3)

    @property
    def is_empty(self) -> bool:
        return not (len(self) or self.pools or self.materials or rows(self.sockets))

    @cached_property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays())

    @cached_property
    def fingerprint(self) -> str:
        """A digest of its own columns, without its materials and pools."""
        names = [list(table) for table in (self.points, self.face_data, self.corner_data, self.sockets)]
        return digest(names, *self._columns())

    def arrays(self) -> list[Array]:
        """All that it holds in memory, with its pools and textures."""
        pools = [a for p in self.pools for a in (*p.prototypes.arrays(), *stored(p.placements).values())]
        return [*self._columns(), *pools, *(m.texture.pixels for m in self.materials if m.texture)]

    def with_points(self, **columns: Array) -> Geometry:
        return replace(self, points={**self.points, **columns})

    def with_faces(self, **columns: Array) -> Geometry:
        return replace(self, face_data={**self.face_data, **columns})

    def with_corners(self, **columns: Array) -> Geometry:
        return replace(self, corner_data={**self.corner_data, **columns})

    def with_material(self, material: Material) -> Geometry:
        """The same, with one material on every face."""
        return replace(self.with_faces(material=np.zeros(len(self.faces), np.int32)), materials=(material,))

    def at_corners(self, name: str) -> Array | None:
        """A column for each corner, whether it is stored on corners or on points."""
        if name in self.corner_data:
            return self.corner_data[name]
        return np.take(self.points[name], self.faces.indices, axis=0) if name in self.points else None

    def _columns(self) -> list[Array]:
        tables = (self.points, self.face_data, self.corner_data, self.sockets)
        chains = [self.faces.indices, self.faces.offsets, self.lines.indices, self.lines.offsets]
        return chains + [column for table in tables for column in table.values()]

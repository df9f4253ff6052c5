"""A scene: all that the renderer and the exporters need.

Its geometry is *baked*: only triangles; `position`, `normal`, `uv` and `colour` on every point, with
`tangent` and the wind's columns where the source had them, and `_plant_size` if anything moves; nothing on
corners; and on every face a `material` that indexes the scene's materials, and `two_sided`.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from plants.geometry import pools, tables
from plants.geometry.material import Material
from plants.geometry.model import Chains, Geometry, Pool
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds


@dataclass(frozen=True, eq=False)
class Scene:
    materials: tuple[Material, ...] = ()  # each has a texture, and the atlases come first
    fixed: Geometry = field(default_factory=Geometry)  # baked; all that is not a scattered plant
    pools: tuple[Pool, ...] = ()  # with baked prototypes
    backdrop: Geometry = field(default_factory=Geometry)  # baked; shown, but not exported
    loose: Geometry = field(default_factory=Geometry)  # lines and points on no face; shown, but not exported
    # (3,) where its zero is in the project's own coordinates, which it leaves only if they are far.
    origin: Array = field(default_factory=lambda: np.zeros(3))
    # (3,) if a level's layers were made only within their draw distances of this point of the scene.
    viewpoint: Array | None = None

    @cached_property
    def triangle_count(self) -> int:
        """As drawn: a shared plant counts each time it is placed."""
        return self.fixed.triangle_count + sum(map(pools.placed_triangles, self.pools))

    @cached_property
    def vertex_count(self) -> int:
        each = (
            np.bincount(p.prototypes.plants, minlength=p.variants)[p.placements["variant"]]
            for p in self.pools
        )
        return len(self.fixed) + sum(int(counts.sum()) for counts in each)

    @property
    def plant_count(self) -> int:
        return sum(tables.rows(pool.placements) for pool in self.pools)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The low and high corners of a box round everything but the backdrop. It may be a little loose."""
        corners = [self.fixed.positions, self.loose.positions]
        for pool in self.pools:
            if len(pool.prototypes):
                corners.extend(placed_bounds(pool))
        points = np.concatenate(corners)
        return (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(3), np.zeros(3))


def submesh(mesh: Geometry, faces: Array) -> Geometry:
    """Some faces of a baked mesh, with only their points, in time that does not grow with the rest."""
    points, corners = np.unique(mesh.triangles[faces].reshape(-1), return_inverse=True)
    return Geometry(
        tables.take(mesh.points, points),
        Chains.of(corners.reshape(-1, 3)),
        face_data=tables.take(mesh.face_data, faces),
        materials=mesh.materials,
    )


def placed_bounds(pool: Pool) -> tuple[Array, Array]:
    """The (n, 3) low and high corners of a box round each placed plant."""
    table = pool.placements
    low, high = (corner[table["variant"]] for corner in plant_bounds(pool.prototypes, pool.variants))
    matrices = table["rotation"] * table["scale"][:, None, None]
    centre = np.einsum("nij,nj->ni", matrices, (low + high) / 2) + table["position"]
    reach = np.einsum("nij,nj->ni", np.abs(matrices), (high - low) / 2)
    return centre - reach, centre + reach

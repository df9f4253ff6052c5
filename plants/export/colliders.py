"""Shapes to collide with: a model's own, or a convex hull for each large plant and a coarse copy of all else."""

from dataclasses import replace
from itertools import product

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.combine import compact, merge, take_faces, without_faces
from plants.geometry.model import Geometry, Pool
from plants.geometry.schema import COLLIDER
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.geometry.triangulate import triangulate
from plants.modelling.hull import convex_hull
from plants.scene.decimate import decimate
from plants.scene.islands import find_islands
from plants.scene.levels import same_plants
from plants.scene.scene import Scene

_DIRECTIONS = vectors.unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))
_FIXED_TRIANGLES = 4000
_CONVEX_TRIANGLES = 512  # about as many as engines allow a hull
_CONVEX_SLACK = 0.1  # of its size


def colliders(scene: Scene, size: float, authored: Geometry) -> Scene:
    """A scene with the same placements, of whatever is solid and at least `size` metres across.

    `authored` is the same patch with its models' own collision meshes, which are used whatever their size.
    """
    sources = authored.pools if same_plants(authored.pools, scene.pools) else scene.pools
    pools = []
    for pool, source in zip(scene.pools, sources, strict=True):
        own = _authored_faces(source.prototypes)
        pools.append(replace(pool, prototypes=merge([own, _hulls(pool, size, np.unique(own.plants))])))
    own, rest = _authored_faces(authored), scene.fixed
    if len(own):
        rest = without_faces(rest, "_collision")
    return Scene(fixed=merge([own, _coarse_copy(_solid(rest), size)]), pools=tuple(pools))


def is_convex(mesh: Geometry) -> bool:
    """Whether a hull would do in a collider's place. Bending leaves a box's sides a little out of true."""
    if len(mesh.faces) > _CONVEX_TRIANGLES:
        return False
    corners = mesh.positions[mesh.triangles[:, 0]]
    heights = np.einsum(
        "fj,fpj->fp", vectors.unit(normals.face_vectors(mesh), 0), mesh.positions - corners[:, None]
    )
    beyond = np.minimum(heights.max(axis=1, initial=0), -heights.min(axis=1, initial=0))
    return bool(beyond.max(initial=0) <= _CONVEX_SLACK * np.abs(heights).max(initial=0))


def _authored_faces(mesh: Geometry) -> Geometry:
    if "_collision" not in mesh.face_data:
        return Geometry()
    mesh = without_faces(compact(take_faces(mesh, mesh.face_data["_collision"] == COLLIDER)), "backdrop")
    return triangulate(compact(_bare(mesh))) if len(mesh.faces) else Geometry()


def _coarse_copy(mesh: Geometry, size: float) -> Geometry:
    if not len(mesh) or np.ptp(mesh.positions, axis=0).max() < size:
        return Geometry()
    return decimate(mesh, np.full(len(mesh.faces), _FIXED_TRIANGLES / len(mesh.faces)))


def _bare(mesh: Geometry) -> Geometry:
    return Geometry(
        {name: column for name, column in mesh.points.items() if name in ("position", "plant")},
        mesh.faces,
        face_data={name: column for name, column in mesh.face_data.items() if name == "tile"},
    )


def _solid(mesh: Geometry) -> Geometry:
    """Only positions, and without leaves, petals and grass: one can walk through what is two-sided."""
    if not len(mesh.faces):
        return Geometry()
    bare = _bare(mesh)
    thin = mesh.face_data["two_sided"]
    if not thin.any():
        return bare
    # Some programs mark every material two-sided, so a closed shape is solid all the same.
    found = find_islands(bare)
    return compact(take_faces(bare, ~(thin & found.sheets[found.of_faces])))


def _hulls(pool: Pool, size: float, skipped: Array) -> Geometry:
    scales = np.zeros(pool.variants)
    np.maximum.at(scales, pool.placements["variant"], pool.placements["scale"])

    def large(mesh: Geometry) -> Array:
        low, high = plant_bounds(mesh, pool.variants)
        extent = (high - low).max(axis=1, initial=0) * scales
        return np.setdiff1d(np.flatnonzero((extent >= size) & (extent > 0)), skipped)

    if not len(large(pool.prototypes)):
        return Geometry()
    solid = _solid(pool.prototypes)
    order = np.argsort(solid.plants, kind="stable")
    points = np.split(solid.positions[order], np.cumsum(np.bincount(solid.plants)))
    hulls = ((variant, _hull(_core(points[variant]))) for variant in large(solid))
    return merge(each.with_points(plant=np.full(len(each), variant, np.int32)) for variant, each in hulls)


def _core(points: Array) -> Array:
    """All the points, or only a trunk's where a crown would bar the way round it."""
    bottom, top = points[:, 2].min(), points[:, 2].max()
    foot = points[points[:, 2] <= bottom + (top - bottom) / 4]
    width = np.ptp(points[:, :2], axis=0).max()
    if top - bottom < 0.75 * width or not 0.02 * width < np.ptp(foot[:, :2], axis=0).min() < 0.4 * width:
        return points
    return np.concatenate([np.column_stack([foot[:, :2], np.full(len(foot), z)]) for z in (bottom, top)])


def _hull(points: Array) -> Geometry:
    """The hull of the points that lie farthest in 26 directions: 48 triangles at most."""
    # Measured in its own box, a long thin thing has its corners found all the same.
    boxed = points / np.maximum(np.ptp(points, axis=0), 1e-9)
    corners = points[np.unique((boxed @ _DIRECTIONS.T).argmax(axis=0))]
    solid = convex_hull(Geometry({"position": corners}))
    return Geometry.of(solid.positions, solid.faces)

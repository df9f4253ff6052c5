"""Shapes to collide with: a plant's own, or a convex hull for each large, firm plant and a coarse copy of all else."""

from dataclasses import replace

import numpy as np

from plants.export.softness import are_soft
from plants.geometry.combine import compact, merge, take_faces, without_faces
from plants.geometry.model import Geometry, Pool
from plants.geometry.precision import measured_from
from plants.geometry.schema import COLLIDER, HAS_COLLIDER, NO_COLLIDER
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.geometry.triangulate import triangulate
from plants.modelling.hull import plant_hulls
from plants.scene.decimate import decimate
from plants.scene.islands import find_islands
from plants.scene.levels import same_plants
from plants.scene.scene import Scene

_FIXED_TRIANGLES = 4000


def colliders(scene: Scene, size: float, authored: Geometry, is_exact: bool = False) -> Scene:
    """A scene with the same placements, of whatever is solid and at least `size` metres across.

    `authored` is the same patch with its plants' own collision meshes, which are used whatever their size.
    If it `is_exact`, what is not scattered keeps all its faces, so that a walker's feet meet the ground.
    """
    sources = authored.pools if same_plants(authored.pools, scene.pools) else scene.pools
    pools = []
    for pool, source in zip(scene.pools, sources, strict=True):
        own = _authored_faces(source.prototypes)
        pools.append(replace(pool, prototypes=merge([own, _hulls(pool, size, np.unique(own.plants))])))
    own, rest = measured_from(scene.origin, _authored_faces(authored)), _without(scene.fixed, NO_COLLIDER)
    if len(own):
        rest = _without(rest, HAS_COLLIDER)
    rest = _solid(rest) if is_exact else _coarse_copy(_solid(rest), size)
    return Scene(fixed=merge([own, rest]), pools=tuple(pools))


def _without(mesh: Geometry, mark: int) -> Geometry:
    if "_collision" not in mesh.face_data:
        return mesh
    return compact(take_faces(mesh, mesh.face_data["_collision"] != mark))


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


def _solid(mesh: Geometry, scales: Array | None = None) -> Geometry:
    """Only positions, and without what one can walk through: soft plants, and others' leaves and petals.

    With no `scales` for its plants it is not scattered, and all that sways in it counts as one plant.
    """
    if not len(mesh.faces):
        return Geometry()
    bare, thin, wind = _bare(mesh), mesh.face_data["two_sided"], mesh.points.get("wind", np.zeros(1))
    if scales is None and not (thin.any() or wind.any()):
        return bare
    found = find_islands(bare)
    if scales is None:
        sways = (np.bincount(found.of_points, np.broadcast_to(wind, len(mesh))) > 0).astype(np.int32)
        parted = mesh.with_points(plant=sways[found.of_points])
        soft = sways * are_soft(parted, replace(found, plants=sways), np.ones(2))[1] > 0
    else:
        soft = are_soft(mesh, found, scales)[found.plants]
    # Some programs mark every material two-sided, so a closed shape is solid all the same.
    return compact(take_faces(bare, ~(soft[found.of_faces] | (thin & found.sheets[found.of_faces]))))


def _hulls(pool: Pool, size: float, skipped: Array) -> Geometry:
    scales = np.zeros(pool.variants)
    np.maximum.at(scales, pool.placements["variant"], pool.placements["scale"])

    def large(mesh: Geometry) -> Array:
        low, high = plant_bounds(mesh, pool.variants)
        extent = (high - low).max(axis=1, initial=0) * scales
        return np.setdiff1d(np.flatnonzero((extent >= size) & (extent > 0)), skipped)

    if not len(large(pool.prototypes)):
        return Geometry()
    solid = _solid(_without(pool.prototypes, NO_COLLIDER), scales)
    return plant_hulls(solid, large(solid), _core)


def _core(points: Array) -> Array:
    """All the points, or only a trunk's where a crown would bar the way round it."""
    bottom, top = points[:, 2].min(), points[:, 2].max()
    foot = points[points[:, 2] <= bottom + (top - bottom) / 4]
    width = np.ptp(points[:, :2], axis=0).max()
    if top - bottom < 0.75 * width or not 0.02 * width < np.ptp(foot[:, :2], axis=0).min() < 0.4 * width:
        return points
    return np.concatenate([np.column_stack([foot[:, :2], np.full(len(foot), z)]) for z in (bottom, top)])

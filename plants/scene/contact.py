"""Contact shading: vertex colours darkened where little sky reaches, with no rays cast."""

from dataclasses import replace

import numpy as np

from plants.geometry import vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.scene.scene import Scene, placed_bounds

_AT_THE_ROOT = 0.45  # how much light a plant loses where it meets the ground
_UNDER_COVER = 0.35  # under its own cap or leaves
_ROUND_A_PLANT = 0.4  # and how much the ground loses
_ROOT_REACH = 0.22  # as a share of the plant's height
_CELLS = 6  # across each plant's map of heights


def shade_contacts(scene: Scene) -> Scene:
    pools = tuple(
        replace(pool, prototypes=_shade_plants(pool.prototypes, pool.variants)) for pool in scene.pools
    )
    # With no scattered plants, the mesh is itself a plant or a prop that stands on the ground.
    alone = not any(len(pool.prototypes) for pool in scene.pools) and "tile" not in scene.fixed.face_data
    fixed = _shade_plants(scene.fixed, 1, standing=True) if alone else _shade_ground(scene)
    return replace(scene, fixed=fixed, pools=pools)


def _dim_colours(mesh: Geometry, light: Array) -> Geometry:
    return mesh.with_points(colour=mesh.points["colour"] * light.astype(np.float32)[:, None])


def _shade_plants(mesh: Geometry, count: int, standing: bool = False) -> Geometry:
    if not len(mesh):
        return mesh
    plants = np.zeros(len(mesh), np.int32) if standing else mesh.plants
    low, high = plant_bounds(mesh.with_points(plant=plants), count)
    floor = low[:, 2] if standing else np.maximum(low[:, 2], 0)
    height = (mesh.positions[:, 2] - floor[plants]) / np.maximum(high[:, 2] - floor, 1e-9)[plants]
    across = (mesh.positions[:, :2] - low[plants, :2]) / np.maximum(high - low, 1e-9)[plants, :2]
    root = 1 - vectors.smoothstep(0, _ROOT_REACH, height)
    # What faces straight up at the top of its column is not under anything.
    cover = _cover(plants, count, across, height) * (1 - 0.6 * mesh.points["normal"][:, 2].clip(0, 1))
    return _dim_colours(mesh, (1 - _AT_THE_ROOT * root) * (1 - _UNDER_COVER * cover))


def _cover(plants: Array, count: int, across: Array, height: Array) -> Array:
    """From 0 to 1, how much of its own plant is over each point. Both measures are shares of the plant."""
    place = across.clip(0, 1) * (_CELLS - 1) + 1
    # A border of empty cells lets the rim of a plant see the sky.
    tops = np.zeros((count, _CELLS + 2, _CELLS + 2), np.float32)
    nearest = np.rint(place).astype(np.intp)
    np.maximum.at(tops, (plants, *nearest.T), height)
    corner = place.astype(np.intp).clip(0, _CELLS)
    cover = np.zeros(len(plants), np.float32)
    for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
        weight = np.prod(1 - np.abs(place - corner - step), axis=1)
        cover += weight * vectors.smoothstep(0.05, 0.35, tops[(plants, *(corner + step).T)] - height)
    return cover


def _shade_ground(scene: Scene) -> Geometry:
    """The scene's fixed mesh, darker round the foot of each plant."""
    from scipy.spatial import cKDTree

    mesh, light = scene.fixed, np.ones(len(scene.fixed))
    for pool in scene.pools:
        if len(mesh) and len(pool.prototypes) and len(pool.placements["position"]):
            low, high = placed_bounds(pool)
            reach = np.maximum((high - low)[:, :2].mean(axis=1) * 0.8, 1e-9)
            distance, nearest = cKDTree(pool.placements["position"]).query(mesh.positions)
            near = 1 - vectors.smoothstep(0, 1, distance / reach[nearest])
            light = np.minimum(light, 1 - _ROUND_A_PLANT * near)
    return _dim_colours(mesh, light) if len(mesh) else mesh

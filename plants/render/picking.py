"""What a ray from the camera meets."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from plants.geometry import pools, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.render.scene_index import SceneIndex

_CANDIDATES = 200  # of the plants whose boxes a ray crosses, the nearest so many are tried
_KEPT, _LEVEL_KEPT = 4, 48  # plants; in a level a ray passes through many, and each is small


@dataclass(frozen=True, eq=False)
class Hit:
    distance: float
    position: Array
    normal: Array
    plant: int | None = None  # its number in the scene index
    limb: int = 0  # the face's `_limb`


class _RayMesh:
    """Baked triangles, with a sphere round each to rule most of them out quickly."""

    def __init__(self, mesh: Geometry) -> None:
        self.mesh = mesh
        a, b, c = (np.take(mesh.positions, corner, axis=0) for corner in mesh.triangles.T)
        self._centres = ((a + b + c) / 3).astype(float)
        reach = np.maximum.reduce([vectors.lengths(corner - self._centres) for corner in (a, b, c)])
        self._squared_radii = vectors.dot(self._centres, self._centres) - (1.001 * reach) ** 2

    def hit(self, origin: Array, direction: Array, plant: int | None = None) -> Hit | None:
        """By Möller and Trumbore's test. Rays pass through the holes of a cut-out."""
        mesh = self.mesh
        along, towards = np.stack([direction, origin]) @ self._centres.T
        faces = np.flatnonzero(
            self._squared_radii - 2 * towards + origin @ origin <= (along - origin @ direction) ** 2
        )
        a, b, c = mesh.positions[mesh.triangles[faces]].astype(float).transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        moment = np.cross(a - origin, direction)
        with np.errstate(divide="ignore", invalid="ignore"):
            slant = normals @ direction
            u, v = vectors.dot(c - a, moment) / slant, -vectors.dot(b - a, moment) / slant
            distances = vectors.dot(a - origin, normals) / slant
            inside = np.flatnonzero((u >= -1e-7) & (v >= -1e-7) & (u + v <= 1 + 1e-7) & (distances > 0))
        for row in inside[np.argsort(distances[inside])]:
            weights = np.array([[1 - u[row] - v[row], u[row], v[row]]])
            if is_solid(mesh, faces[[row]], weights @ mesh.points["uv"][mesh.triangles[faces[row]]])[0]:
                normal = normals[row] / np.linalg.norm(normals[row]) * -np.sign(slant[row])
                limb = int(mesh.face_data["_limb"][faces[row]]) if "_limb" in mesh.face_data else 0
                return Hit(float(distances[row]), origin + direction * distances[row], normal, plant, limb)
        return None


def is_solid(mesh: Geometry, faces: Array, uv: Array) -> Array:
    """Which of these places on a baked mesh are not in a hole of a cut-out."""
    solid, numbers = np.ones(len(faces), bool), mesh.face_materials[faces]
    for number in np.flatnonzero(np.bincount(numbers)):
        material, own = mesh.materials[number], numbers == number
        if material.uses_alpha and material.texture is not None:
            solid[own] = material.texture.texels(uv[own])[:, 3] >= material.least_alpha
    return solid


class Picker:
    """Rays are an origin and a unit direction."""

    def __init__(self, index: SceneIndex) -> None:
        self._scene_index = index
        # The pointer's next ray most likely meets the same few plants.
        self._plant = lru_cache(_LEVEL_KEPT if index.is_level else _KEPT)(
            lambda plant: _RayMesh(pools.placed(index.single_plant(plant)))
        )

    @cached_property
    def _scenery(self) -> list[_RayMesh]:
        scene = self._scene_index.scene
        return [_RayMesh(mesh) for mesh in (scene.fixed, scene.backdrop) if len(mesh.faces)]

    def mesh_of(self, plant: int | None) -> Geometry:
        """That of a plant where it stands, or of all that is fixed."""
        return self._scene_index.scene.fixed if plant is None else self._plant(plant).mesh

    def scenery(self, origin: Array, direction: Array) -> Hit | None:
        """The nearest face that is not a plant's."""
        return _nearest([mesh.hit(origin, direction) for mesh in self._scenery])

    def ground(self, origin: Array, direction: Array) -> Hit | None:
        """The scenery or the floor, looking through the plants."""
        floor = self._scene_index.floor
        on_floor = None if floor is None else plane_hit(origin, direction, np.array([0, 0, floor]))
        return self.scenery(origin, direction) or on_floor

    def anything(self, origin: Array, direction: Array) -> Hit | None:
        """The nearest plant or scenery."""
        index, best = self._scene_index, self.scenery(origin, direction)
        steps = 1 / np.where(direction == 0, 1e-30, direction)
        first, second = (index.lows - origin) * steps, (index.highs - origin) * steps
        enter, leave = np.minimum(first, second).max(axis=1), np.maximum(first, second).min(axis=1)
        crossed = np.flatnonzero((enter <= leave + 1e-6) & (leave > 0))
        for plant in crossed[np.argsort(enter[crossed])][:_CANDIDATES].tolist():
            if best is not None and best.distance < enter[plant]:
                break
            best = _nearest([best, self._plant(plant).hit(origin, direction, plant)])
        return best


def plane_hit(origin: Array, direction: Array, point: Array, normal: Array | None = None) -> Hit | None:
    """Where a ray meets the plane through a point, which is level by default."""
    normal = np.array([0.0, 0.0, 1.0]) if normal is None else normal
    slant = float(direction @ normal)
    distance = float((point - origin) @ normal) / slant if abs(slant) > 1e-3 else -1.0
    return Hit(distance, origin + direction * distance, normal) if distance > 0 else None


def _nearest(hits: list[Hit | None]) -> Hit | None:
    return min((hit for hit in hits if hit), key=lambda hit: hit.distance, default=None)

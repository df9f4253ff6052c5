"""Which plants of a scene are drawn out of doors, where, how large, and in what detail."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.tables import Array
from plants.render.camera import Camera
from plants.render.scene_index import SceneIndex

BEYOND = 160.0  # metres from a walker, up to which a level is mirrored in its rim
# As shares of its draw distance: each plant is gone somewhere in this span, and has shrunk over the last stretch.
_GONE, _SHRINKING = (0.62, 0.98), 0.2
_LEAST_PIXELS = 5  # the radius under which no mesh is better than its billboard
_LEAST_WORTH = 0.7  # which for a tree is some 20 pixels


@dataclass(frozen=True)
class Crowd:
    """A row for each copy of a plant."""

    plants: Array  # numbers in the scene index
    shifts: Array  # (n, 3) from where each really stands
    sizes: Array  # up to 1
    centres: Array
    radii: Array

    def __len__(self) -> int:
        return len(self.plants)

    def __getitem__(self, rows: Array | slice) -> Crowd:
        return Crowd(*(column[rows] for column in vars(self).values()))

    def split(
        self, index: SceneIndex, camera: Camera, height: int, budget: int, selected: int | None = None
    ) -> tuple[Crowd, Crowd]:
        """Those that get meshes, of at most `budget` triangles, and the rest. Both have the nearest first."""
        away, triangles = vectors.lengths(self.centres - camera.eye), index.triangles[self.plants]
        pixels = self.radii * height / (2 * camera.slope * (away + 1e-9))
        worth = pixels / (triangles + 1) ** 0.38
        worth[(pixels < _LEAST_PIXELS) | (worth < _LEAST_WORTH)] = 0
        worth[(self.plants == selected) & ~self.shifts.any(axis=1)] = np.inf
        best = np.argsort(-worth)[: np.count_nonzero(worth)]
        spent = np.cumsum(triangles[best]) - triangles[best]
        has_mesh = np.zeros(len(self), bool)
        has_mesh[best[spent < budget]] = True
        order = np.argsort(away)
        return self[order[has_mesh[order]]], self[order[~has_mesh[order]]]

    def batches(self, index: SceneIndex, triangles: int) -> list[Crowd]:
        """In order, with about so many triangles each. There is always one."""
        own = index.triangles[self.plants]
        cuts = (np.flatnonzero(np.diff((np.cumsum(own) - own) // triangles)) + 1).tolist()
        return [self[start:end] for start, end in zip([0, *cuts], [*cuts, len(self)], strict=True)]


def mirrors(index: SceneIndex, camera: Camera) -> list[tuple[Array, Array]]:
    """The images of a level in its rim that a walker could see: each as (3,) factors, and what is then added."""
    if not (camera.walking and index.is_level) or (index.floor is not None and not len(index.scene.fixed)):
        return []
    low, high = index.ground_box
    side, found = np.maximum(high - low, 1e-6), []
    for steps in product(range(-2, 3), range(-2, 3), (0,)):
        gap = np.maximum(low + steps * side - camera.eye, camera.eye - high - steps * side)[:2].clip(0)
        if any(steps) and np.hypot(*gap) < BEYOND:
            flipped = np.mod(steps, 2)
            found.append((1 - 2.0 * flipped, steps * side + flipped * (low + high)))
    return found


class Crowds:
    """One scene's."""

    def __init__(self, index: SceneIndex) -> None:
        self._index = index
        tables = [pool.placements for pool in index.pools]
        self._feet = np.concatenate([np.zeros((0, 3)), *(table["position"] for table in tables)])
        chance = np.concatenate([np.zeros(0), *(hashing.uniform("fade", table["id"]) for table in tables)])
        self._reach = np.repeat([pool.draw_distance or np.inf for pool in index.pools], np.diff(index.starts))
        self._gone = np.interp(chance, (0, 1), _GONE)

    def about(self, camera: Camera) -> Crowd:
        """All that are near enough, on every side. They shrink away towards their draw distances."""
        index, viewpoint = self._index, self._index.scene.viewpoint
        plants, shifts = [np.arange(len(index))], [np.zeros((len(index), 3))]
        for factors, offset in mirrors(index, camera):
            images = self._feet * factors + offset
            near = vectors.lengths(images - camera.eye) < np.minimum(self._reach, BEYOND)
            plants.append(np.flatnonzero(near & (self._reach < np.inf)))
            shifts.append(images[plants[-1]] - self._feet[plants[-1]])
        every, moves = np.concatenate(plants), np.concatenate(shifts)
        feet, away = self._feet[every], np.zeros(len(every))
        if viewpoint is not None:
            away = vectors.lengths(feet - viewpoint)
        if camera.walking:
            away = np.maximum(away, vectors.lengths(feet + moves - camera.eye))
        sizes = ((self._gone[every] - away / self._reach[every]) / _SHRINKING).clip(0, 1)
        centres = feet + moves + (index.centres[every] - feet) * sizes[:, None]
        return Crowd(every, moves, sizes, centres, index.radii[every] * sizes)[np.flatnonzero(sizes > 0.05)]

"""Silhouette overlap: how much of a plant's outline a lower level of detail keeps. docs/impostors.md has the method."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import PlantIndex
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.render import thread
from plants.render.card_pictures import CardCamera, Frame
from plants.render.host import call_clear_of_game
from plants.scene.impostor_views import alpha_cuts, impostor_alpha, is_impostor, view_axes
from plants.scene.scene import Scene

# Pixels across a plant on a 1080p screen, where the first lower level takes over and where later ones do.
PIXELS = (128, 64)
_SAMPLES = 384  # across a picture
_PLANTS = 3  # that are measured
_ROOM = 1.05  # in a picture, for a level that has grown
# Degrees round and up. None is square to a card, or one of an impostor's own views.
_EYES = np.radians([(10, 5), (82, 5), (154, 5), (226, 5), (298, 5), (50, 35), (200, 35), (120, 80)])
_FRONTS = np.column_stack(
    [
        np.cos(_EYES[:, 0]) * np.cos(_EYES[:, 1]),
        np.sin(_EYES[:, 0]) * np.cos(_EYES[:, 1]),
        np.sin(_EYES[:, 1]),
    ]
)


def silhouette_overlaps(full: Scene, levels: Sequence[Scene], pixels: Sequence[int] = PIXELS) -> list[float]:
    """Each level's intersection over union with `full`, from 0 to 1. The last of `pixels` serves all that remain.

    It is of some scattered plants, each by itself, or of the whole scene if there are none.
    """
    chosen = _chosen(full)
    subjects = [
        (_alone(scene, meshes := [_mesh(scene, *plant) for plant in chosen]), meshes)
        for scene in (full, *levels)
    ]
    sizes = [pixels[min(number, len(pixels) - 1)] for number in range(len(levels))]
    return call_clear_of_game(_on_drawing_thread, subjects, sizes)


def _chosen(scene: Scene) -> list[tuple[int, int]]:
    """Pools and variants, spread evenly over the area that the scene's plants show. Pool -1 is all else."""
    plants, areas = [], []
    for number, pool in enumerate(scene.pools):
        if len(pool.prototypes.faces):
            low, high = plant_bounds(pool.prototypes, pool.variants)
            shown = np.bincount(pool.placements["variant"], pool.placements["scale"] ** 2, pool.variants)
            drawn = np.bincount(pool.prototypes.plants, minlength=pool.variants) > 0
            areas.append(np.where(drawn, vectors.lengths(high - low) ** 2 * shown, 0))
            plants.append(np.column_stack([np.full(pool.variants, number), np.arange(pool.variants)]))
    totals = np.cumsum(np.concatenate([np.zeros(0), *areas]))
    if not totals.any():
        return [(-1, 0)]
    rows = np.unique(np.searchsorted(totals, (np.arange(_PLANTS) + 0.5) / _PLANTS * totals[-1]))
    return [(pool, variant) for pool, variant in np.concatenate(plants)[rows].tolist()]


def _mesh(scene: Scene, pool: int, variant: int) -> Geometry:
    if pool < 0:
        return scene.fixed
    return PlantIndex(scene.pools[pool].prototypes, scene.pools[pool].variants).copies(np.array([variant]))


def _alone(scene: Scene, meshes: list[Geometry]) -> Scene:
    """With only these meshes, which is all that a camera needs to know of it."""
    pools = tuple(replace(scene.pools[0], prototypes=mesh) for mesh in meshes) if scene.pools else ()
    return Scene(scene.materials, Geometry() if pools else meshes[0], pools)


def _on_drawing_thread(subjects: list[tuple[Scene, list[Geometry]]], pixels: list[int]) -> list[float]:
    return thread.submit(lambda: _measured(subjects, pixels)).result()


def _measured(subjects: list[tuple[Scene, list[Geometry]]], pixels: list[int]) -> list[float]:
    cameras = [CardCamera(scene) for scene, _ in subjects]
    overlaps: list[list[float]] = [[] for _ in pixels]
    for full, *lower in zip(*(meshes for _, meshes in subjects), strict=True):
        if not len(full.faces):
            continue
        centre = (full.positions.min(axis=0) + full.positions.max(axis=0)) / 2
        reach = max(float(vectors.lengths(full.positions - centre).max()), 1e-6) * _ROOM
        frames = [Frame(view_axes(front), centre, np.full(3, reach)) for front in _FRONTS]
        wanted = _silhouettes(cameras[0], full, frames)
        for own, camera, mesh, size in zip(overlaps, cameras[1:], lower, pixels, strict=True):
            pair = np.array([_cover(wanted, size), _cover(_silhouettes(camera, mesh, frames), size)])
            both, either = pair.min(axis=0).sum(axis=(1, 2)), pair.max(axis=0).sum(axis=(1, 2))
            own += (both[either > 0] / either[either > 0]).tolist()
    return [float(np.mean(own)) if own else 1.0 for own in overlaps]


def _silhouettes(camera: CardCamera, mesh: Geometry, frames: list[Frame]) -> Array:
    """(frames, samples, samples) flags."""
    if not len(mesh.faces):
        return np.zeros((len(frames), _SAMPLES, _SAMPLES), bool)
    if is_impostor(mesh):
        # Downwards and rightwards, from -1 to 1.
        grid = (np.indices((_SAMPLES, _SAMPLES)).reshape(2, -1) + 0.5) * 2 / _SAMPLES - 1
        places = (f.centre[:, None] + (f.axes[[1, 0]].T * f.reach[0] * (-1, 1)) @ grid for f in frames)
        alphas = [impostor_alpha(mesh, own, f.axes[2]) for own, f in zip(places, frames, strict=True)]
        return np.reshape(np.array(alphas) >= alpha_cuts(_SAMPLES**2), (-1, _SAMPLES, _SAMPLES))
    camera.aim(mesh)
    return np.array([camera.silhouette(frame, _SAMPLES) for frame in frames])


def _cover(silhouettes: Array, pixels: int) -> Array:
    """(frames, pixels, pixels): how many of each pixel's samples are covered."""
    starts = np.arange(pixels) * _SAMPLES // pixels
    rows = np.add.reduceat(silhouettes.view(np.uint8), starts, axis=1, dtype=np.int32)
    return np.asarray(np.add.reduceat(rows, starts, axis=2))

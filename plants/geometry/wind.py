"""What the wind needs beyond the bend weight: the size of each plant, to which its sway is in proportion."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.model import Geometry
from plants.geometry.schema import WIND_COLUMNS
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds

_WIDEST = 2  # times its height, the most that a plant's spread counts for: a lawn is not a tree


def with_plant_sizes(plants: Geometry) -> Geometry:
    """With a `_plant_size` on every point, if any moves. Plants that have been measured keep theirs.

    Whatever joins plants into one mesh calls this first, since afterwards they cannot be told apart.
    """
    return _measured(plants, None) if _moves(plants) else plants


def with_own_size(mesh: Geometry) -> Geometry:
    """The same for triangles that were never scattered. Only those that move count, as the rest may be ground."""
    if not _moves(mesh):
        return mesh
    moving = np.zeros(len(mesh), bool)
    for name in mesh.points.keys() & {"wind", "_sway", "_flutter"}:
        moving |= mesh.points[name].reshape(len(mesh), -1).any(axis=1)
    first, second, third = moving[mesh.triangles].T
    moving[mesh.triangles[first | second | third]] = True
    return _measured(mesh, moving)


def without_plant_sizes(part: Geometry) -> Geometry:
    """For what becomes part of a larger plant, and must sway as far as that does where they join."""
    if "_plant_size" not in part.points:
        return part
    return replace(part, points=tables.without(part.points, "_plant_size"))


def card_columns(plants: Geometry, count: int, owners: Array, heights: Array) -> dict[str, Array]:
    """The columns that make a picture of a plant sway with its trunk, for a batch of `count` baked plants.

    `owners` is the plant of each of the pictures' points, and `heights` its share of that plant's height.
    """
    columns = {}
    for name, share in (("wind", heights), ("_plant_size", 1)):
        if name in plants.points:
            most = np.zeros(count, np.float32)
            np.maximum.at(most, plants.plants, plants.points[name])
            columns[name] = (most[owners] * share).astype(np.float32)
    return columns


def _moves(mesh: Geometry) -> bool:
    return any(mesh.points[name].any() for name in WIND_COLUMNS if name in mesh.points)


def _measured(mesh: Geometry, counted: Array | None) -> Geometry:
    """A plant's size is its height, or half its width where that is more."""
    known = mesh.points.get("_plant_size")
    if known is not None:
        counted = known == 0 if counted is None else counted & (known == 0)
    if "wind" not in mesh.points:
        mesh = mesh.with_points(wind=np.zeros(len(mesh), np.float32))
    if counted is not None and not counted.any():
        return mesh
    points = {"position": mesh.positions, "plant": mesh.plants}
    sample = Geometry(points if counted is None else tables.take(points, counted))
    low, high = plant_bounds(sample, int(mesh.plants.max()) + 1)
    height, spread = (high - low)[:, 2], (high - low)[:, :2].max(axis=1) / 2
    sizes = np.take(np.clip(spread, height, _WIDEST * height).astype(np.float32), mesh.plants)
    return mesh.with_points(_plant_size=sizes if known is None else np.where(known == 0, sizes, known))

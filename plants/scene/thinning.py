"""Fewer and larger leaves, where each leaf is already too simple to lose triangles."""

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.scene.islands import Islands, find_islands

_CROWD = 16  # with fewer leaves than this, each one would be missed
_SMALL = 0.25  # a leaf's size beside its plant's
_FEWEST = 0.3  # the share of leaves that always stays


def find_leaves(mesh: Geometry, found: Islands) -> Array:
    """Which islands are small sheets among many."""
    sizes = _sizes(mesh, found.of_points, len(found.plants))
    whole = _sizes(mesh, mesh.plants, found.plants.max() + 1)
    small = found.sheets & (sizes < _SMALL * whole[found.plants])
    return np.asarray(small & (np.bincount(found.plants, small) >= _CROWD)[found.plants])


def thin_leaves(mesh: Geometry, leafy: Array, targets: Array) -> Geometry:
    """With each plant's `leafy` faces cut to about its target. Those left grow to cover the gaps."""
    counts = np.bincount(mesh.plants[mesh.faces.firsts], leafy, len(targets))
    shares = np.where(counts > 1.1 * targets, np.maximum(targets / np.maximum(counts, 1), _FEWEST), 1)
    if shares.min() == 1:
        return mesh
    found = find_islands(mesh)
    count = len(found.plants)
    share = np.where(np.bincount(found.of_faces, leafy, count) > 0, shares[found.plants], 1)
    stays = hashing.uniform("thin", tables.rank_within(found.plants)) < share
    low, high = plant_bounds(mesh.with_points(plant=found.of_points), count)
    centres = ((low + high) / 2)[found.of_points]
    growth = (share**-0.4 - 1)[found.of_points, None]  # leaves overlap, so less than the area is enough
    low, high = (corner[mesh.plants] for corner in plant_bounds(mesh, len(targets)))
    grown = (mesh.positions + (mesh.positions - centres) * growth).clip(low, high)
    return compact(take_faces(mesh.with_points(position=stored_positions(grown)), stays[found.of_faces]))


def _sizes(mesh: Geometry, owners: Array, count: int) -> Array:
    low, high = plant_bounds(mesh.with_points(plant=owners), count)
    return vectors.lengths(high - low)

"""A patch as a few lengths that tell it from any other, however its points and faces are ordered."""

from itertools import product
from typing import Any, TypeAlias

import numpy as np

import plants
from plants.geometry import pools, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array

# For each species, and for what is not scattered: its `plants`, the sum of their `ids`, and rows of `lengths`.
Fingerprint: TypeAlias = dict[str, dict[str, Any]]

UNIT = 1e-4  # metres in one step of a stored length
TOLERANCE = 1e-3  # metres

# Plants are summed in this many groups, by id. One plant that moves by 1 mm moves its group's sum as far.
_GROUPS = 4
_DIRECTIONS = np.vstack([np.eye(3), -np.eye(3), np.array(list(product((-1, 1), repeat=3))) / np.sqrt(3)])


def fingerprint(project: plants.Project) -> Fingerprint:
    scene = plants.generate(project)._build.scene
    found: Fingerprint = {}
    for name, mesh in (("fixed", scene.fixed), ("backdrop", scene.backdrop)):
        if len(mesh.faces):
            lengths = _measures(mesh, np.zeros(len(mesh), np.intp), 1)
            found[name] = {"plants": 0, "ids": 0, "lengths": _stored(lengths)}
    for number, pool in enumerate(scene.pools):
        ids, mesh = pool.placements["id"], pools.placed(pool)
        lengths = np.hstack([pool.placements["position"], _measures(mesh, mesh.plants, len(ids))])
        sums = np.zeros((min(len(ids), _GROUPS), lengths.shape[1]))
        np.add.at(sums, ids % max(len(sums), 1), lengths)
        found[f"{number} {pool.species}"] = {
            "plants": len(ids),
            "ids": int(ids.sum()),
            "lengths": _stored(sums),
        }
    return found


def differences(found: Fingerprint, saved: Fingerprint) -> list[str]:
    """What has changed, in words. Nothing, if they are the same plants within the tolerance."""
    if list(found) != list(saved):
        return [f"it holds {list(found)}, not {list(saved)}"]
    changes = []
    for name, old in saved.items():
        new = found[name]
        if (new["plants"], new["ids"]) != (old["plants"], old["ids"]):
            changes.append(f"{name}: {new['plants']} plants in place of {old['plants']}, or other ones")
        elif (gap := np.abs(np.subtract(new["lengths"], old["lengths"])).max(initial=0) * UNIT) > TOLERANCE:
            changes.append(f"{name}: off by {gap * 1000:.1f} mm")
    return changes


def _measures(mesh: Geometry, owners: Array, count: int) -> Array:
    """(count, 21) metres: each plant's reach in 14 directions, its surface's middle and spread, and its area's root."""
    if not len(mesh.faces):
        return np.zeros((count, len(_DIRECTIONS) + 7))
    positions = mesh.positions.astype(float)
    reach = np.full((len(_DIRECTIONS), count), -np.inf)
    for row, direction in zip(reach, _DIRECTIONS, strict=True):
        np.maximum.at(row, owners, positions @ direction)
    a, b, c = positions[mesh.triangles.T]
    areas, centres, owners = (
        vectors.lengths(np.cross(b - a, c - a)) / 2,
        (a + b + c) / 3,
        owners[mesh.faces.firsts],
    )
    total = np.bincount(owners, areas, count)

    def mean(values: Array) -> Array:
        sums = np.column_stack([np.bincount(owners, areas * axis, count) for axis in values.T])
        return np.asarray(sums / np.maximum(total, 1e-30)[:, None])

    middle = mean(centres)
    spread = np.sqrt(mean((centres - middle[owners]) ** 2))
    return np.column_stack([np.nan_to_num(reach.T, neginf=0), middle, spread, np.sqrt(total)])


def _stored(metres: Array) -> Any:
    return np.rint(metres / UNIT).astype(np.int64).tolist()

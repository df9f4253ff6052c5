"""Cutting corners out of polygons and polylines, and finding the edges between them."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array


def keep_corners(chains: Chains, keep: Array, least: int) -> tuple[Chains, Array, Array]:
    """Only the corners in a mask, without chains left shorter than `least`; and masks of what stayed."""
    owners = chains.owners
    sizes = np.bincount(owners[keep], minlength=len(chains))
    whole = sizes >= least
    keep = keep & whole[owners]
    return Chains.sized(chains.indices[keep], sizes[whole]), whole, keep


def renumber(geometry: Geometry, number: Array) -> Geometry:
    """With point i replaced by `number[i]` in every chain. Edges and faces that shrink to nothing go."""
    number = number.astype(np.int32, copy=False)
    faces = Chains(number[geometry.faces.indices], geometry.faces.offsets)
    faces, whole, corners = keep_corners(faces, faces.indices != faces.indices[faces.following], 3)
    lines = Chains(number[geometry.lines.indices], geometry.lines.offsets)
    moved = lines.indices != np.roll(lines.indices, 1)
    moved[lines.offsets[:-1]] = True
    return replace(
        geometry,
        faces=faces,
        lines=keep_corners(lines, moved, 2)[0],
        face_data=tables.take(geometry.face_data, whole),
        corner_data=tables.take(geometry.corner_data, corners),
    )


def corner_ranks(chains: Chains) -> Array:
    """For each corner, how many come before it in its chain."""
    return tables.runs(np.zeros(len(chains), np.int32), chains.sizes)


def previous_corners(faces: Chains) -> Array:
    """For each corner, the one before it round its polygon."""
    before = np.arange(-1, len(faces.indices) - 1, dtype=np.int32)
    before[faces.offsets[:-1]] = faces.offsets[1:] - 1
    return before


def distinct_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """The (n, 2) distinct pairs of point numbers, the lower first, and each given pair's place among them."""
    keys = np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)
    keys, place = np.unique(keys, return_inverse=True)
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32), place


def edges(faces: Chains) -> tuple[Array, Array]:
    """The (n, 2) edges of polygons, each once, and the edge that leaves each corner."""
    return distinct_pairs(faces.indices, faces.indices[faces.following])

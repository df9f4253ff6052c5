"""The morel kit: pitted caps for the mushroom kit's stems. At scale 1, a cap is about 5 cm wide.

V runs from the floor of each pit to the ridges round it. So the base colour fills the pits, and the tip
colour lies on the ridges.
"""

from typing import Any

import numpy as np
from scipy.spatial import SphericalVoronoi

from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from scripts.kit_making.profiles import arc_shares, pairs
from scripts.kit_making.source import KitSource, Made, part

# Pairs of radius and height in centimetres, from the stem to the tip.
CAPS = {
    "egg": "0 -.2, 1.5 -.4, 2.4 .6, 2.6 2.2, 2.25 4, 1.5 5.6, .7 6.5, 0 6.8",
    "conical": "0 -.2, 1.5 -.4, 2.35 .4, 2.25 2.2, 1.75 4.2, 1.1 6.1, .5 7.4, 0 7.8",
    "round": "0 -.2, 1.5 -.4, 2.5 .5, 2.85 2, 2.55 3.6, 1.8 5, .9 5.7, 0 5.9",
    "tall": "0 -.2, 1.5 -.4, 2 .6, 2.2 2.8, 1.95 5.2, 1.4 7.2, .6 8.4, 0 8.7",
}
# The pits in each row, from the stem up. Rows lie further apart than their pits, which makes those long.
_ROWS = ((5, 14, 20, 22, 20, 15, 7, 1), (3, 11, 16, 17, 14, 7, 1), (1, 7, 9, 8, 4, 1))


def _on_cap(directions: Array, profile: Array, sunk: float) -> Array:
    """(n, 3) unit vectors as places on the cap, or `sunk` that share of the way to its axis."""
    # Equal areas of the ball become equal areas of the cap.
    areas = np.r_[0, np.cumsum(np.diff(arc_shares(profile)) * (profile[1:, 0] + profile[:-1, 0]))]
    share = (directions[:, 2] + 1) / 2
    radius, z = (np.interp(share, areas / areas[-1], column) for column in profile.T)
    around = vectors.unit(directions * (1, 1, 0), (1, 0, 0))
    inward = np.clip(z, profile[2, 1] + 0.5, profile[-1, 1] - 2.2)
    return np.asarray(
        (around * (radius * (1 - sunk))[:, None] + np.outer(z + (inward - z) * sunk, (0, 0, 1))) / 100
    )


def _pits(text: str, level: int) -> Array:
    """(n, 3) unit vectors: the middles of the pits, on a ball."""
    counts = np.array(_ROWS[level])
    row, place = np.repeat(np.arange(len(counts)), counts), tables.runs(0 * counts, counts)
    up, aside = (hashing.signed(text, name, row, place) for name in ("up", "aside"))
    polar = np.pi * (row + 0.3 + 0.3 * up) / (len(counts) - 0.4)
    turn = 2 * np.pi * (place + 0.4 * row + 0.3 * aside) / counts[row]
    return np.column_stack([np.cos(turn) * np.sin(polar), np.sin(turn) * np.sin(polar), -np.cos(polar)])


def cap(text: str, level: int) -> Made:
    """Each pit is a funnel from the ridges of one Voronoi cell. At full detail, every ridge has a kink."""
    profile, pits = pairs(text), _pits(text, level)
    cells: Any = SphericalVoronoi(pits)
    cells.sort_vertices_of_regions()
    # Corners are numbered from the bottom up, so that the mesh does not depend on the library's order.
    order = np.argsort(cells.vertices[:, 2])
    corners, number = cells.vertices[order], np.argsort(order)
    owner = np.repeat(np.arange(len(pits)), [len(region) for region in cells.regions])
    a = number[np.concatenate(cells.regions)]
    b = number[np.concatenate([np.roll(region, -1) for region in cells.regions])]
    backwards = vectors.dot(np.cross(corners[a], corners[b]), pits[owner]) < 0
    a, b = np.where(backwards, b, a), np.where(backwards, a, b)
    a, b = np.array([a, b])[:, np.lexsort([a, owner])]
    if not level:
        ridges, ridge = np.unique(np.sort([a, b], axis=0), axis=1, return_inverse=True)
        start, end = corners[ridges]
        kink = np.cross(start, end) * hashing.signed("kink", np.arange(len(start)))[:, None] * 0.2
        middle = len(corners) + ridge.reshape(-1)
        corners = np.vstack([corners, vectors.unit((start + end) / 2 + kink)])
        a, b, owner = np.r_[a, middle], np.r_[middle, b], np.r_[owner, owner]
    positions = np.vstack([_on_cap(corners, profile, 0), _on_cap(pits, profile, (0.3, 0.28, 0.2)[level])])
    around = np.abs(np.arctan2(positions[:, 1], positions[:, 0])) / np.pi
    uv = np.column_stack([around, np.arange(len(positions)) < len(corners)]).astype(np.float32)
    return Made(Geometry.of(positions, Chains.of(np.c_[a, b, len(corners) + owner]), uv=uv))


KIT = KitSource("Honeycombed caps, for the mushroom kit's stems.", {"cap": part(cap, CAPS, "strip")})

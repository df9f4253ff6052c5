"""A profile turned about an axis, as on a lathe."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.model import Geometry
from plants.modelling import lines
from plants.modelling.attributes import inherited_columns
from plants.modelling.skin import Rings, skin


def revolve(profiles: Geometry, axis: int, segments: int, degrees: float, caps: bool) -> Geometry:
    """Each line turned about X, Y or Z (0, 1 or 2), facing outward whichever way it was drawn.

    Points on the axis become poles. U runs round the axis, and V along the profile as it was drawn.
    """
    if not len(profiles.lines):
        return Geometry()
    chains, direction = profiles.lines, np.eye(3)[axis]
    height = profiles.positions[:, axis].astype(float)
    radius = vectors.lengths(profiles.positions * (1 - direction))
    here, there = chains.indices, chains.indices[chains.following]
    slices = (radius[here] ** 2 + radius[here] * radius[there] + radius[there] ** 2) * (
        height[there] - height[here]
    )
    slices[chains.offsets[1:] - 1] = 0
    inside_out = np.bincount(chains.owners, slices, len(chains)) < 0
    chains = lines.reverse(chains, inside_out)
    along = lines.arc_lengths(replace(profiles, lines=chains))[1]
    along = np.where(inside_out[chains.owners], 1 - along, along)

    rings = Rings(chains.sizes, np.full(len(chains), segments + 1))
    row = chains.offsets[rings.surface] + rings.ring
    points = tables.take(inherited_columns(profiles.points), chains.indices[row])
    turns = vectors.about(direction, np.radians(np.linspace(0, degrees, segments + 1)))
    positions = np.einsum("sij,nj->nsi", turns, profiles.positions[chains.indices]).reshape(-1, 3)
    widest = np.repeat(np.maximum.reduceat(radius[chains.indices], chains.offsets[:-1]), chains.sizes)
    uv = np.column_stack([rings.place / segments, along[row]])
    return skin(
        rings,
        {**points, "position": positions.astype(np.float32), "along": along[row].astype(np.float32)},
        uv,
        closed=np.full(len(chains), degrees >= 360),
        looped=lines.is_closed(chains),
        pinched=(radius[chains.indices] <= widest * 1e-6)[row],
        caps=uv if caps else None,
    )

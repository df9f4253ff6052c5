"""A tree's collider: each trunk as a plain closed prism, for as far as it is stout."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.model import Chains, Geometry
from plants.trees.stems import Stems

_SIDES, _RINGS = 8, 4
_STOUT = 0.55  # of its girth


def trunk_colliders(trunks: Stems) -> Geometry:
    """Its `plant` column holds each point's stem."""
    rows = np.flatnonzero(trunks["fork_of"] < 0)
    radii = trunks.rings["radius"][rows]
    top = ((radii >= _STOUT * radii[:, :1]).sum(axis=1) - 1).clip(1) / trunks.segments
    stem = np.repeat(rows, _RINGS)
    shares = np.outer(np.minimum(top, trunks["stop"][rows]), np.linspace(0, 1, _RINGS)).reshape(-1)
    centres, radius = trunks.at(stem, shares, "centre", "radius")
    x, y, z = trunks.axes(stem, shares)
    centres[::_RINGS] -= z[::_RINGS] * radius[::_RINGS, None]  # into the ground, for slopes
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    out = vectors.unit(x[:, None] * np.cos(angles)[:, None] + y[:, None] * np.sin(angles)[:, None])
    positions = centres[:, None] + out * (radius / np.cos(np.pi / _SIDES))[:, None, None]
    grid = np.arange(_RINGS * _SIDES).reshape(_RINGS, _SIDES)
    following = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], following[:-1], following[1:], grid[1:]], axis=2)
    one = np.concatenate([quads.reshape(-1), grid[0, ::-1], grid[-1]])
    sizes = [4] * (quads.size // 4) + [_SIDES] * 2
    faces = Chains.sized(
        (one + np.arange(len(rows))[:, None] * grid.size).reshape(-1), np.tile(sizes, len(rows))
    )
    return Geometry.of(positions, faces, plant=np.repeat(stem, _SIDES).astype(np.int32))

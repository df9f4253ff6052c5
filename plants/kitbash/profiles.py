"""Profiles measured from a mesh, for shapes that store none."""

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.kitbash.kit import Lathe

_KNOTS = 13
_SIDES = 16


def measure(mesh: Geometry) -> Lathe:
    """The mesh's outline as if it were round: cut by rings and planes about Z, and averaged."""
    mesh = triangulate(mesh)
    corners = mesh.triangles
    ends = mesh.positions[np.stack([corners, np.roll(corners, 1, axis=1)]).reshape(2, -1)].astype(float)
    if not ends.size:
        ends = np.zeros((2, 1, 3))
    radius, z = np.hypot(ends[..., 0], ends[..., 1]), ends[..., 2]
    t = np.linspace(0, 1, _KNOTS)
    heights = np.interp(t, (0, 1), (min(max(z.min(), 0), z.max()), z.max()))
    # Closer together towards the rim, where a dome is steep.
    radii = np.sin(t * np.pi / 2) * radius.max() * 0.97
    inner = radii.clip(radius.max() * 0.12, radius.max() * 0.92)
    rows = {
        "side": (_outermost(z, radius, heights), heights),
        "upper": (radii, _outermost(radius, z, radii)),
        "under": (inner, -_outermost(radius, -z, inner)),
    }
    return Lathe(
        _SIDES, {name: tuple(map(tuple, np.column_stack([*pair, t]))) for name, pair in rows.items()}
    )


def _outermost(along: Array, across: Array, cuts: Array) -> Array:
    """For each cut through the (2, n) edges' `along`, the largest `across` at which an edge meets it."""
    found = np.empty(len(cuts))
    span = along[1] - along[0]
    for number, cut in enumerate(cuts.clip(along.min(), along.max())):
        met = (along.min(axis=0) <= cut + 1e-9) & (along.max(axis=0) >= cut - 1e-9)
        share = ((cut - along[0, met]) / np.where(span[met] == 0, 1, span[met])).clip(0, 1)
        values = across[0, met] + share * (across[1, met] - across[0, met])
        found[number] = values.max() if len(values) else across.flat[np.abs(along - cut).argmin()]
    return found

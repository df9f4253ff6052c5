"""Profiles measured from a mesh, for shapes that store none."""

from collections.abc import Iterator

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.kitbash.kit import Lathe

_KNOTS = 13
_SIDES = 16


def measure(mesh: Geometry) -> Lathe:
    """The mesh's outline as if it were round, from cuts by rings and planes about Z.

    Each row of `side` ends with the x and y of that cut's middle, so that a bent stem is followed.
    """
    mesh = triangulate(mesh)
    corners = mesh.triangles
    ends = mesh.positions[np.stack([corners, np.roll(corners, 1, axis=1)]).reshape(2, -1)].astype(float)
    if not ends.size:
        ends = np.zeros((2, 1, 3))
    radius, z = np.hypot(ends[..., 0], ends[..., 1]), ends[..., 2]
    t = np.linspace(0, 1, _KNOTS)
    heights = np.interp(t, (0, 1), (min(max(z.min(), 0), z.max()), z.max()))
    side = []
    for share, height, cut in zip(t, heights, _cuts(z, ends[..., :2], heights), strict=True):
        middle = (cut.min(axis=0) + cut.max(axis=0)) / 2
        side.append((np.linalg.norm(cut - middle, axis=1).max(), height, share, *middle))
    # Closer together towards the rim, where a dome is steep.
    outer = np.sin(t * np.pi / 2) * radius.max() * 0.97
    inner = outer.clip(radius.max() * 0.12, radius.max() * 0.92)
    upper = zip(outer, (cut.max() for cut in _cuts(radius, z[..., None], outer)), t, strict=True)
    under = zip(inner, (cut.min() for cut in _cuts(radius, z[..., None], inner)), t, strict=True)
    return Lathe(_SIDES, {"side": tuple(side), "upper": tuple(upper), "under": tuple(under)})


def _cuts(along: Array, across: Array, cuts: Array) -> Iterator[Array]:
    """For each cut through the edges' (2, n) `along`, their (2, n, k) `across` where they meet it."""
    span = along[1] - along[0]
    for cut in cuts:
        met = (along.min(axis=0) <= cut + 1e-9) & (along.max(axis=0) >= cut - 1e-9)
        share = ((cut - along[0, met]) / np.where(span[met] == 0, 1, span[met])).clip(0, 1)[:, None]
        nearest = across.reshape(along.size, -1)[[np.abs(along - cut).argmin()]]
        yield across[0, met] + share * (across[1, met] - across[0, met]) if met.any() else nearest

"""Meshes from grids of points. Lathes and tubes are sheets that close on themselves."""

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import vectors
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from scripts.kit_making.profiles import arc_shares


def angles(sides: int) -> Array:
    return np.arange(sides) * (2 * np.pi / sides)


def fullness(sides: int, finest: int) -> float:
    """How much wider a polygon of few sides must be to look as wide as one of `finest` sides."""
    return float(finest * np.sin(np.pi / finest) / (sides * np.sin(np.pi / sides)))


def round_z(radius: ArrayLike, z: ArrayLike, turns: Array) -> Array:
    """(..., sides, 3) points round Z at (sides,) angles, from radii and heights that broadcast to them."""
    return np.stack(np.broadcast_arrays(radius * np.cos(turns), radius * np.sin(turns), z), axis=-1)


def _strip_u(turns: Array) -> Array:
    """U from 0 at the front to 1 at the back, and mirrored from there."""
    return np.asarray(1 - np.abs(turns / np.pi - 1))


def along_path(path: Array, radius: Array, turns: Array) -> Array:
    """(rings, sides, 3) points round a (rings, 3) path in the YZ plane, at radii that broadcast to them."""
    ahead = vectors.unit(np.gradient(path, axis=0))
    beside = np.cross(ahead, (1, 0, 0))
    ring = np.cos(turns)[:, None] * (1, 0, 0) + np.sin(turns)[:, None] * beside[:, None]
    return np.asarray(path[:, None] + ring * radius[..., None])


def triangles(corners: ArrayLike, uv: ArrayLike) -> Geometry:
    """Separate triangles, from (n, 3, 3) corners and UVs that broadcast to (n, 3, 2)."""
    points = np.asarray(corners, float)
    spread = np.broadcast_to(np.asarray(uv, np.float32), (len(points), 3, 2))
    return Geometry.of(points, Chains.of(np.arange(3 * len(points)).reshape(-1, 3)), uv=spread.reshape(-1, 2))


def sheet(
    points: Array,
    u: ArrayLike,
    v: ArrayLike,
    closed: bool = False,
    alternate: bool = True,
    shade: ArrayLike | None = None,
) -> Geometry:
    """A surface through (rows, columns, 3) points, facing where columns × rows does. Equal points become one.

    If `closed`, the last column joins the first. Diagonals `alternate` so that a leaf's halves mirror each other.
    A `shade` from 0 to 1 darkens the vertex colour, where little light would reach.
    """
    rows, columns = points.shape[:2]
    uv = np.stack([np.broadcast_to(np.asarray(w, np.float32), (rows, columns)) for w in (u, v)], axis=-1)
    _, kept, number = np.unique(
        points.reshape(-1, 3).round(7) + 0.0, axis=0, return_index=True, return_inverse=True
    )
    # Numbered as they were given, so that the last digit of a coordinate cannot change the order.
    grid = np.argsort(np.argsort(kept))[number.reshape(rows, columns)]
    grid, kept = np.column_stack([grid, grid[:, 0]]) if closed else grid, np.sort(kept)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    odd = (np.arange(a.shape[1]) % 2 == 1)[:, None] & alternate
    faces = np.where(odd, np.stack([a, b, d, b, c, d], -1), np.stack([a, b, c, a, c, d], -1)).reshape(-1, 3)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    mesh = Geometry.of(points.reshape(-1, 3)[kept], Chains.of(faces), uv=uv.reshape(-1, 2)[kept])
    if shade is None:
        return mesh
    # Light that has bounced in a crevice is warm, where plain grey would look like dirt.
    grey = np.broadcast_to(np.asarray(shade, float), (rows, columns)).reshape(-1, 1)[kept]
    return mesh.with_points(colour=(grey.clip(0, 1) ** np.array([0.85, 1, 1.25])).astype(np.float32))


def lathe(
    radius: ArrayLike, z: ArrayLike, along: ArrayLike, sides: int, layout: str, shade: ArrayLike | None = None
) -> Geometry:
    """A surface round Z from (rings,) or (rings, sides) radii and heights, facing out where they rise.

    A ring of radius 0 is one point. `along` places each ring on the texture, which is a `disc` seen from
    above or a `strip` mirrored round the back: neither has a seam.
    """
    turns = angles(sides)
    radius, z, along = (np.asarray(a, float).reshape(len(np.asarray(a)), -1) for a in (radius, z, along))
    if layout == "disc":
        u, v = np.cos(turns) * along / 2 + 0.5, np.sin(turns) * along / 2 + 0.5
    else:
        u, v = _strip_u(turns), along
    return sheet(round_z(radius, z, turns), u, v, closed=True, alternate=False, shade=shade)


def tube(path: Array, radius: Array, sides: int) -> Geometry:
    """An open tube with (rings,) radii round a path in the YZ plane, laid out as a `strip`."""
    turns = angles(sides)
    points = along_path(path, radius[:, None], turns)
    return sheet(points, _strip_u(turns), arc_shares(path)[:, None], closed=True)

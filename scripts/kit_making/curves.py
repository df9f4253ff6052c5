"""Smooth curves through the few points of a recipe, and the unevenness of living things."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import Akima1DInterpolator, CubicSpline, PPoly

from plants.geometry import hashing
from plants.geometry.noise import noise
from plants.geometry.tables import Array
from scripts.kit_making.profiles import arc_shares

_DENSE = np.linspace(0, 1, 401)


class Curve:
    """A spline through (k, d) rows, by `arc_shares` of their first two columns. The others are carried along.

    An end that is `level` meets the axis of the first column squarely, as the crown of a dome does. A `taut`
    curve turns more sharply at the rows, and so hardly overshoots them.
    """

    def __init__(self, rows: Array, level: tuple[bool, bool] = (False, False), taut: bool = False) -> None:
        knots = self.knots = arc_shares(rows[:, :2])
        mirror = np.r_[-1, np.ones(rows.shape[1] - 1)]
        if level[0]:
            knots, rows = np.r_[-knots[:0:-1], knots], np.vstack([rows[:0:-1] * mirror, rows])
        if level[1]:
            knots, rows = np.r_[knots, 2 - knots[-2::-1]], np.vstack([rows, rows[-2::-1] * mirror])
        self._spline = (
            _makima(knots, rows) if taut and len(rows) > 2 else CubicSpline(knots, rows, bc_type="natural")
        )

    def __call__(self, shares: ArrayLike) -> Array:
        """(..., d) points."""
        return np.asarray(self._spline(np.asarray(shares, float)))

    def normals(self, shares: Array) -> Array:
        """(..., 2) unit vectors to its right: outwards, for a profile of radius and height that rises."""
        way = self(shares + 1e-4)[..., :2] - self(shares - 1e-4)[..., :2]
        return np.asarray(way[..., ::-1] * (1, -1) / np.linalg.norm(way, axis=-1, keepdims=True))

    def shares(self, pieces: int, bends: float = 0.5) -> Array:
        """(pieces + 1,) shares from 0 to 1. That part of them is spent where it turns, and the rest evenly."""
        normals = self.normals(_DENSE)
        turned = np.r_[0, np.cumsum(np.linalg.norm(np.diff(normals, axis=0), axis=1) ** 0.7 + 1e-4)]
        cost = (1 - bends) * _DENSE + bends * turned / turned[-1]
        return np.asarray(np.interp(np.linspace(0, 1, pieces + 1), cost, _DENSE))


def eased(x: ArrayLike, knots: ArrayLike, values: ArrayLike) -> Array:
    """`np.interp` without its corners."""
    knots, values = np.asarray(knots, float), np.asarray(values, float)
    if len(knots) < 3:
        return np.asarray(np.interp(np.asarray(x, float), knots, values))
    return np.asarray(_makima(knots, values)(np.asarray(x, float)))


def lumps(points: Array, frequency: float, name: str) -> Array:
    """Noise within about -1..1 at (..., 3) points. Each name has a field of its own."""
    seed = int(hashing.hashed(name)[0] % np.uint64(1000))
    return noise(points.reshape(-1, 3) * frequency + 0.37, seed).reshape(points.shape[:-1])


def streaks(turns: ArrayLike, along: ArrayLike, count: float, name: str) -> Array:
    """Noise round an axis, with about `count` bumps to a turn, and one to each unit `along`."""
    reach = count / (2 * np.pi)
    return lumps(
        np.stack(np.broadcast_arrays(np.cos(turns) * reach, np.sin(turns) * reach, along), -1), 1, name
    )


def chances(name: str, *shape: int) -> Array:
    """Independent numbers from 0 to 1, in an array of this shape."""
    return hashing.uniform(name, np.arange(int(np.prod(shape)))).reshape(shape)


def girth_share(sides: int) -> float:
    """The radius of a circle that looks as wide as a polygon of radius 1."""
    return float(sides * np.sin(np.pi / sides) / np.pi)


def _makima(knots: ArrayLike, values: ArrayLike) -> PPoly:
    spline = Akima1DInterpolator(np.asarray(knots, float), np.asarray(values, float), method="makima")
    return PPoly(spline.c, spline.x, extrapolate=True)  # which is no argument of its own before scipy 1.14

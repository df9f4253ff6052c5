"""Keeping detail in map coordinates, where float32's steps are up to a metre wide.

In the graph, far positions are float64. What is drawn or written is float32, measured from an origin near it.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry.tables import Array, Table

if TYPE_CHECKING:
    from plants.geometry.model import Geometry

FAR = 2048.0  # metres; within this, float32's steps are no more than an eighth of a millimetre
_ORIGIN_STEP = 100.0  # metres. Float32 holds such an origin exactly, and small edits leave it where it is


def is_far(positions: Array) -> bool:
    return bool(positions.max(initial=0) > FAR or positions.min(initial=0) < -FAR)


def stored_positions(positions: ArrayLike) -> Array:
    """As geometry holds them: in float32, unless they are far and have more digits to lose."""
    given = np.asarray(positions)
    return given.astype(np.float64 if given.dtype != np.float32 and is_far(given) else np.float32, copy=False)


def origin_among(positions: Array) -> Array:
    """A round place near most of (n, 3) positions, or zero if that will do."""
    if is_far(positions) and is_far(middle := np.median(positions.astype(float), axis=0)):
        return np.asarray(np.rint(middle / _ORIGIN_STEP) * _ORIGIN_STEP + 0.0)
    return np.zeros(3)


def table_from(origin: Array, table: Table) -> Table:
    """A table of points, sockets or placements, with its places measured from `origin`."""
    if not origin.any():
        return table
    return {**table, **{name: table[name] - origin for name in ("position", "site") if name in table}}


def measured_from(origin: Array, geometry: Geometry) -> Geometry:
    if not origin.any():
        return geometry
    return replace(
        geometry.with_points(position=stored_positions(geometry.positions - origin)),
        sockets=table_from(origin, geometry.sockets),
        pools=tuple(replace(p, placements=table_from(origin, p.placements)) for p in geometry.pools),
    )

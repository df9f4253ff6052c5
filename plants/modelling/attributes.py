"""Carrying attributes over to new points."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table


def blend_rows(table: Table, rows: Array, weights: Array) -> dict[str, Array]:
    """New rows, each a mix of k old ones, from (n, k) row numbers and weights.

    Whole numbers cannot be mixed, so they come from the first of the k.
    """
    return {
        name: np.einsum("nk,nk...->n...", weights, column[rows]).astype(column.dtype)
        if column.dtype.kind == "f"
        else column[rows[:, 0]]
        for name, column in tables.without(table, "id").items()
    }


def inherited_columns(table: Table) -> dict[str, Array]:
    """The columns that still mean something on a surface that is built round these points."""
    return tables.without(table, "id", "normal", "tangent", "uv", "_ring")


def promote_to_corners(geometry: Geometry, *names: str) -> Geometry:
    """With those of the named columns that it has stored on corners, where faces can differ in them."""
    columns = {name: column for name in names if (column := geometry.at_corners(name)) is not None}
    return replace(geometry.with_corners(**columns), points=tables.without(geometry.points, *columns))


def drop_columns(geometry: Geometry, *names: str) -> Geometry:
    """Without these columns of points or corners."""
    return replace(
        geometry,
        points=tables.without(geometry.points, *names),
        corner_data=tables.without(geometry.corner_data, *names),
    )

"""Splitting each polygon into quads, and rounding the result (Catmull and Clark, 1978)."""

from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.modelling.attributes import drop_columns
from plants.modelling.chains import edges, previous_corners


def subdivide(geometry: Geometry, smoothness: float) -> Geometry:
    """One quad for each corner. A `smoothness` of 0 keeps the shape, and 1 is the full rounding."""
    faces = geometry.faces
    if not len(faces):
        return geometry
    if smoothness:
        geometry = drop_columns(geometry, "normal", "smooth")
    ends, edge = edges(faces)
    before, after, owners = previous_corners(faces), faces.following, faces.owners
    points = {
        name: np.concatenate(
            [column, _edge_midpoints(column, *ends.T), _face_means(column[faces.indices], faces)]
        )
        for name, column in tables.without(geometry.points, "id").items()
    }
    if smoothness:
        flat = points["position"]
        flat += (_catmull_clark_points(flat.astype(float), faces, ends, edge) - flat) * smoothness
    corner_data = {}
    own = np.arange(len(owners))
    for name, column in geometry.corner_data.items():
        quad = [
            column,
            _edge_midpoints(column, own, after),
            _face_means(column, faces)[owners],
            _edge_midpoints(column, own, before),
        ]
        corner_data[name] = np.stack(quad, axis=1).reshape(-1, *column.shape[1:])
    count = len(geometry)
    quads = np.column_stack([faces.indices, count + edge, count + len(ends) + owners, count + edge[before]])
    face_data = tables.take(geometry.face_data, owners)
    return replace(
        geometry, points=points, faces=Chains.of(quads), face_data=face_data, corner_data=corner_data
    )


def _edge_midpoints(column: Array, first: Array, second: Array) -> Array:
    return np.asarray((column[first] + column[second]) / 2 if column.dtype.kind == "f" else column[first])


def _face_means(column: Array, faces: Chains) -> Array:
    """For each face, the mean of a column that has a row for each corner."""
    if column.dtype.kind != "f":
        return np.take(column, faces.offsets[:-1], axis=0)
    return np.asarray((np.add.reduceat(column, faces.offsets[:-1]).T / faces.sizes).T, column.dtype)


def _group_means(groups: Array, values: Array, count: int) -> tuple[Array, Array]:
    """The (count, 3) mean of the values in each group, and (count, 1) how many there are."""
    members = np.bincount(groups, minlength=count)[:, None]
    sums = np.column_stack([np.bincount(groups, axis, count) for axis in values.T])
    return sums / np.maximum(members, 1), members


def _catmull_clark_points(flat: Array, faces: Chains, ends: Array, edge: Array) -> Array:
    """The smooth positions of the old points, the edges' and the faces', from the `flat` ones."""
    count = len(flat) - len(ends) - len(faces)
    old, halves, centres = np.split(flat, [count, count + len(ends)])
    beside, sharers = _group_means(edge, centres[faces.owners], len(ends))
    rim = sharers[:, 0] != 2
    around, touching = _group_means(faces.indices, centres[faces.owners], count)
    spokes, valence = _group_means(ends.reshape(-1), np.repeat(halves, 2, axis=0), count)
    border, rims = _group_means(ends[rim].reshape(-1), np.repeat(halves[rim], 2, axis=0), count)
    inner = (around + 2 * spokes + (valence - 3) * old) / np.maximum(valence, 1)
    # A rim is rounded along itself. Its corners, and points where several rims meet, stay put.
    outer = np.where((rims == 2) & (touching > 1), (old + border) / 2, old)
    moved = np.where((rims == 0) & (valence > 0), inner, outer)
    return np.concatenate([moved, np.where(rim[:, None], halves, (halves + beside) / 2), centres])

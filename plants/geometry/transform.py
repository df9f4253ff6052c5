"""Moving geometry, with its normals, winding, lengths and sockets kept right."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from plants.geometry import normals, tables, vectors
from plants.geometry.blocks import in_blocks, side_by_side
from plants.geometry.combine import socket_plants
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import is_far, stored_positions
from plants.geometry.schema import POINTS
from plants.geometry.tables import Array

_LENGTHS = [name for name, column in POINTS.items() if column.length]


def transform(geometry: Geometry, matrix: ArrayLike, offset: ArrayLike = (0, 0, 0)) -> Geometry:
    """`matrix @ position + offset` for everything but pools."""
    return _affine(geometry, np.asarray(matrix, float)[None], np.asarray(offset, float)[None])


def transform_plants(geometry: Geometry, matrices: Array, offsets: Array) -> Geometry:
    """Plant i moved by the i-th of (n, 3, 3) matrices and (n, 3) offsets."""
    return _affine(geometry, matrices, offsets) if len(matrices) else geometry


def _affine(geometry: Geometry, matrices: Array, offsets: Array) -> Geometry:
    single = len(matrices) == 1
    plants = np.zeros(len(geometry), np.int32) if single else geometry.plants
    mirrored = np.linalg.det(matrices) < 0
    # The cofactor matrix turns normals even where a scale of zero leaves no inverse.
    cofactors = np.cross(matrices[:, [1, 2, 0]], matrices[:, [2, 0, 1]])
    size = np.abs(cofactors).max(axis=(1, 2)) + 1e-300
    cofactors = cofactors * (np.where(mirrored, -1, 1) / size)[:, None, None]
    result = geometry.with_points(position=_multiplied(geometry.positions, plants, matrices, offsets))
    if "normal" in geometry.points:
        result = result.with_points(normal=_multiplied(geometry.points["normal"], plants, cofactors))
    if "normal" in geometry.corner_data:
        owners = plants[geometry.faces.indices]
        result = result.with_corners(normal=_multiplied(geometry.corner_data["normal"], owners, cofactors))
    if "tangent" in geometry.points:
        tangent = geometry.points["tangent"]
        along = _multiplied(tangent[:, :3], plants, matrices)
        result = result.with_points(tangent=np.column_stack([along, tangent[:, 3]]))
    if lengths := {name: geometry.points[name] for name in _LENGTHS if name in geometry.points}:
        # Lengths have no direction, so an uneven scale counts as the root mean square of its three.
        scales = np.take(np.sqrt((matrices**2).sum(axis=(1, 2)) / 3).astype(np.float32), plants)
        scaled = {name: c * (scales if c.ndim == 1 else scales[:, None]) for name, c in lengths.items()}
        result = result.with_points(**scaled)
    if tables.rows(geometry.sockets):
        owners = socket_plants(geometry) * (not single)
        result = replace(result, sockets=_moved_sockets(geometry.sockets, matrices[owners], offsets[owners]))
    return flip(result, mirrored[plants[geometry.faces.firsts]]) if mirrored.any() else result


def _multiplied(values: Array, owners: Array, matrices: Array, offsets: Array | None = None) -> Array:
    """Positions when there are offsets; otherwise directions, which stay of length 1 (or 0)."""
    far = offsets is not None and (values.dtype == np.float64 or is_far(offsets))
    result = np.empty(values.shape, np.float64 if far else np.float32)
    columns = np.ascontiguousarray(matrices.reshape(-1, 9).T, result.dtype)
    shifts = None if offsets is None else np.ascontiguousarray(offsets.T, result.dtype)

    def work(block: slice) -> None:
        index = owners[block].astype(np.intp)
        matrix = np.take(columns, index, axis=1).reshape(3, 3, -1)
        moved = np.einsum("ijn,jn->in", matrix, np.ascontiguousarray(values[block].T, result.dtype))
        if shifts is None:
            moved /= np.maximum(np.sqrt(np.einsum("in,in->n", moved, moved)), 1e-20)
        else:
            moved += np.take(shifts, index, axis=1)
        result[block] = moved.T

    in_blocks(len(values), work)
    return stored_positions(result)


def _moved_sockets(sockets: tables.Table, matrices: Array, offsets: Array) -> tables.Table:
    axes = matrices @ sockets["rotation"]
    width = (vectors.lengths(axes[:, :, 0]) + vectors.lengths(axes[:, :, 1])) / 2
    return {
        **sockets,
        "position": vectors.apply(matrices, sockets["position"]) + offsets,
        "rotation": vectors.frames(vectors.unit(axes[:, :, 2]), axes[:, :, 0]),
        "radius": sockets["radius"] * width,
    }


def flip(geometry: Geometry, chosen: Array | None = None) -> Geometry:
    """With the winding of the chosen faces (a mask; all by default) reversed. Stored normals stay."""
    faces = geometry.faces
    owners, corners = faces.owners, np.arange(len(faces.indices))
    start, size = faces.offsets[:-1][owners], faces.sizes[owners]
    # The first corner stays first, so that a flipped quad splits along the same diagonal.
    order = start + (start - corners) % size
    if chosen is not None:
        order = np.where(chosen[owners], order, corners)
    return replace(
        geometry,
        faces=Chains(faces.indices[order], faces.offsets),
        corner_data=tables.take(geometry.corner_data, order),
    )


def deform(geometry: Geometry, positions: Array) -> Geometry:
    """With its points at new (n, 3) positions. Stored normals turn as the surface under them does."""
    result = geometry.with_points(position=stored_positions(positions))
    if "normal" in geometry.corner_data:
        before, after = normals.corner_normals(geometry), normals.corner_normals(result)
        return result.with_corners(normal=_turned(geometry.corner_data["normal"], before, after))
    if "normal" in geometry.points:
        before, after = normals.point_normals(geometry), normals.point_normals(result)
        return result.with_points(normal=_turned(geometry.points["normal"], before, after))
    return result


def _turned(stored: Array, before: Array, after: Array) -> Array:
    # Two reflections make the shortest rotation from `before` to `after`.
    halfway = vectors.unit(before + after, 0)
    once = stored - 2 * vectors.dot(stored, before)[:, None] * before
    return np.asarray(once - 2 * vectors.dot(once, halfway)[:, None] * halfway, np.float32)


def plant_bounds(geometry: Geometry, count: int) -> tuple[Array, Array]:
    """The (count, 3) low and high corners of each plant; zero for a plant with no points."""
    low, high = np.full((count, 3), np.inf, np.float32), np.full((count, 3), -np.inf, np.float32)
    if len(geometry):
        plants = geometry.plants
        starts = np.concatenate([[0], np.flatnonzero(plants[1:] != plants[:-1]) + 1])
        least, most = side_by_side(
            len(plants),
            *(partial(each.reduceat, geometry.positions, starts) for each in (np.minimum, np.maximum)),
        )
        np.minimum.at(low, plants[starts], least)
        np.maximum.at(high, plants[starts], most)
    return np.where(np.isinf(low), 0, low), np.where(np.isinf(high), 0, high)

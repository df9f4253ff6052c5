"""Normals of faces, points and corners."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.blocks import BLOCK, in_blocks, parallel_map
from plants.geometry.model import Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array


def face_vectors(geometry: Geometry) -> Array:
    """(faces, 3) normals as long as each face's area. Summed round the polygon, so it may be bent."""
    faces, positions = geometry.faces, geometry.positions
    if not len(faces):
        return np.zeros((0, 3), np.float32)
    if len(faces.indices) == 3 * len(faces):
        return _triangle_vectors(positions, geometry.triangles)
    spokes = positions[faces.indices] - np.repeat(positions[faces.firsts], faces.sizes, axis=0)
    return np.add.reduceat(np.cross(spokes, spokes[faces.following]), faces.offsets[:-1]) * np.float32(0.5)


def _triangle_vectors(positions: Array, triangles: Array) -> Array:
    result = np.empty((len(triangles), 3), np.float32)

    def work(block: slice) -> None:
        a, b, c = np.take(positions, triangles[block].T, axis=0)
        u, v = (b - a).T, (c - a).T
        for axis, (i, j) in enumerate(((1, 2), (2, 0), (0, 1))):
            result[block, axis] = 0.5 * (u[i] * v[j] - u[j] * v[i])

    in_blocks(len(triangles), work, 2 * BLOCK)
    return result


def face_normals(geometry: Geometry) -> Array:
    return vectors.unit(face_vectors(geometry))


def face_centres(geometry: Geometry) -> Array:
    faces = geometry.faces
    if not len(faces):
        return np.zeros((0, 3), np.float32)
    total = np.add.reduceat(geometry.positions[faces.indices], faces.offsets[:-1])
    return stored_positions(total / faces.sizes[:, None])


def _shared(geometry: Geometry, groups: Array, count: int) -> Array:
    """The area-weighted normal of each of `count` groups, given each corner's group."""
    from scipy.sparse import csc_array

    areas, offsets = face_vectors(geometry), geometry.faces.offsets

    def summed(start: int) -> tuple[int, Array]:
        """Some faces, which mostly lie on one short range of the groups: its start, and their sums over it."""
        bounds = offsets[start : start + step + 1]
        own = groups[bounds[0] : bounds[-1]]
        first, last = own.min(), own.max()
        incidence = (np.ones(len(own), np.float32), own - first, bounds - bounds[0])
        return first, csc_array(incidence, (last + 1 - first, len(bounds) - 1)) @ areas[start : start + step]

    step, sums = max(8 * BLOCK, len(areas) // 8), np.zeros((count, 3), areas.dtype)
    for first, part in (parallel_map if len(areas) > step else map)(summed, range(0, len(areas), step)):
        sums[first : first + len(part)] += part

    def normalise(block: slice) -> None:
        sums[block] = vectors.unit(sums[block])

    in_blocks(count, normalise, 2 * BLOCK)
    return sums


def point_normals(geometry: Geometry) -> Array:
    """(points, 3) unit normals from all the faces round each point, whatever is stored."""
    return _shared(geometry, geometry.faces.indices, len(geometry))


def corner_normals(geometry: Geometry) -> Array:
    """(corners, 3) unit normals from the faces, split by the `smooth` column, whatever is stored."""
    faces, smooth = geometry.faces, geometry.corner_data.get("smooth")
    if smooth is None:
        return np.take(point_normals(geometry), faces.indices, axis=0)
    groups = faces.indices.copy()
    apart = np.flatnonzero(smooth > 0)
    keys, inverse = np.unique(
        faces.indices[apart].astype(np.int64) << 32 | smooth[apart], return_inverse=True
    )
    groups[apart] = len(geometry) + inverse
    flat = np.flatnonzero(smooth < 0)
    count = len(geometry) + len(keys)
    groups[flat] = count + faces.owners[flat]
    return np.take(_shared(geometry, groups, count + len(faces)), groups, axis=0)


def with_normals(geometry: Geometry) -> Geometry:
    """With a unit `normal` everywhere: the stored one where there is one, else from the faces."""
    on_corners = "normal" in geometry.corner_data or "smooth" in geometry.corner_data
    stored = geometry.at_corners("normal") if on_corners else geometry.points.get("normal")
    if stored is not None and vectors.dot(stored, stored).min(initial=1) > 1e-30:
        normals = vectors.unit(stored)
    else:
        normals = corner_normals(geometry) if on_corners else point_normals(geometry)
        normals = normals if stored is None else vectors.unit(stored, normals)
    return geometry.with_corners(normal=normals) if on_corners else geometry.with_points(normal=normals)


def flat(geometry: Geometry) -> Geometry:
    """With every edge hard."""
    return geometry.with_corners(smooth=np.full(len(geometry.faces.indices), -1, np.int32))

"""Polygons into triangles."""

from dataclasses import replace

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array


def triangulate(geometry: Geometry) -> Geometry:
    """With each polygon of n corners, concave or not, cut into n - 2 triangles in its place."""
    faces = geometry.faces
    if len(faces.indices) == 3 * len(faces):
        return geometry
    sizes, starts = faces.sizes, faces.offsets[:-1]
    owners = np.repeat(np.arange(len(faces)), sizes - 2)
    step = tables.runs(np.ones_like(sizes), sizes - 2)
    normal = normals.face_normals(geometry)
    positions = geometry.positions[faces.indices]
    edges = positions[faces.following] - positions
    turns = vectors.dot(np.cross(edges, edges[faces.following]), normal[faces.owners])
    reflex = faces.following[turns < 0]
    # A fan from a quad's one reflex corner is right; larger concave polygons need their ears clipped.
    pivot = np.zeros(len(faces), np.int32)
    concave = faces.owners[reflex]
    pivot[concave] = reflex - starts[concave]
    fan = np.column_stack([np.zeros_like(step), step, step + 1]) + pivot[owners, None]
    corners = starts[owners, None] + fan % sizes[owners, None]
    first = tables.offsets_of(sizes - 2)
    for face in np.unique(concave[sizes[concave] > 4]):
        outline = positions[starts[face] : starts[face] + sizes[face]]
        corners[first[face] : first[face + 1]] = starts[face] + _ears(outline, normal[face])
    return replace(
        geometry,
        faces=Chains.of(faces.indices[corners]),
        face_data=tables.take(geometry.face_data, owners),
        corner_data=tables.take(geometry.corner_data, corners.reshape(-1)),
    )


def _ears(outline: Array, normal: Array) -> Array:
    import mapbox_earcut

    plane = np.ascontiguousarray((outline @ vectors.between((0, 0, 1), normal))[:, :2], np.float64)
    found = mapbox_earcut.triangulate_float64(plane, np.array([len(plane)], np.uint32)).reshape(-1, 3)
    triangles = np.zeros((len(outline) - 2, 3), np.int32)
    triangles[: len(found)] = found
    return triangles

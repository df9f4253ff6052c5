"""The connected pieces of a baked mesh, such as a tree's trunk and each of its leaves."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import normals, tables, vectors
from plants.geometry.connectivity import component_labels
from plants.geometry.model import Geometry
from plants.geometry.tables import Array


@dataclass(frozen=True, eq=False)
class Islands:
    of_points: Array
    of_faces: Array
    # One row for each island:
    plants: Array
    triangles: Array
    areas: Array
    sheets: Array  # whether it is open like a leaf, and not closed, or nearly so, like a rock


def find_islands(mesh: Geometry) -> Islands:
    """Points of one plant in one place count as joined. Every point must be on a face."""
    first, welded = tables.distinct_rows(mesh.plants, mesh.positions)
    start = welded[mesh.triangles].astype(np.int64)
    end, size = np.roll(start, 1, axis=1), len(first)
    labels = component_labels(start.ravel(), end.ravel(), size)
    count = int(labels.max(initial=-1)) + 1
    of_points, of_faces = labels[welded], labels[start[:, 0]]
    plants = np.zeros(count, np.int32)
    plants[of_points] = mesh.plants
    triangles = np.bincount(of_faces, minlength=count)
    areas = np.bincount(of_faces, vectors.lengths(normals.face_vectors(mesh)), count)
    rims = ~np.isin(start * size + end, end * size + start)
    sheets = np.bincount(of_faces, rims.sum(axis=1), count) > 0.1 * triangles
    return Islands(of_points, of_faces, plants, triangles, areas, sheets)

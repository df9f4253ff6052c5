"""The closest point of each plant's own surface."""

from typing import NamedTuple

import numpy as np

from plants.geometry import hashing, normals, vectors
from plants.geometry.combine import plant_places
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.overgrowth.host import sample_faces

_MOST_SAMPLES = 12_000  # on one plant, besides the middle of each triangle
_CANDIDATES = 6  # the triangles of so many of the nearest samples are measured


class Contact(NamedTuple):
    position: Array  # (n, 3)
    distance: Array  # (n,) infinite where the plant has no faces
    face: Array  # (n,)
    weights: Array  # (n, 3) of that triangle's corners


class SurfaceIndex:
    """A KD-tree of samples finds triangles near a point, and those are measured exactly."""

    def __init__(self, mesh: Geometry, spacing: Array) -> None:
        """`spacing` is the metres between samples that would be enough, for each plant."""
        from scipy.spatial import KDTree

        self.mesh = mesh
        self._corners = mesh.positions[mesh.triangles].astype(float)
        self._plants = plants = mesh.plants[mesh.faces.firsts]
        areas = vectors.lengths(normals.face_vectors(mesh)).astype(float)
        longest = vectors.lengths(self._corners - np.roll(self._corners, 1, axis=1)).max(axis=1)
        # A sliver needs samples all along it, however little area it has.
        wanted = (areas / spacing[plants] + 0.5 * longest) / spacing[plants]
        counts = np.minimum(np.bincount(plants, wanted, len(spacing)), _MOST_SAMPLES).astype(int)
        seeds = np.repeat(hashing.hashed("surface"), len(spacing))
        samples = sample_faces(mesh, counts, seeds, wanted / areas).points
        self._faces = np.concatenate([np.arange(len(plants)), samples["face"]])
        places = np.concatenate([self._corners.mean(axis=1), samples["position"]])
        self._tree = KDTree(plant_places(plants[self._faces], places), balanced_tree=False)

    def closest(self, plants: Array, positions: Array) -> Contact:
        found = np.asarray(self._tree.query(plant_places(plants, positions), _CANDIDATES)[1])
        faces = self._faces[found.clip(0, len(self._faces) - 1)]
        corners = self._corners[faces]
        weights = closest_weights(corners - positions[:, None, None])
        points = np.einsum("nkc,nkcj->nkj", weights, corners)
        distances = vectors.lengths(points - positions[:, None])
        distances[self._plants[faces] != plants[:, None]] = np.inf
        best = np.arange(len(faces)), distances.argmin(axis=1)
        return Contact(points[best], distances[best], faces[best], weights[best])

    def column(self, name: str, contact: Contact) -> Array:
        """A point column's values there."""
        corners = self.mesh.points[name][self.mesh.triangles[contact.face]]
        return np.asarray(np.einsum("nc,nc...->n...", contact.weights, corners))


def closest_weights(corners: Array) -> Array:
    """(..., 3) weights of the point that is nearest the origin, on triangles of (..., 3 corners, 3) positions."""
    edges = corners[..., [1, 2, 0], :] - corners
    along = (-vectors.dot(corners, edges) / np.maximum(vectors.dot(edges, edges), 1e-30)).clip(0, 1)
    on_edges = corners + edges * along[..., None]
    nearest = vectors.dot(on_edges, on_edges).argmin(axis=-1)[..., None] == np.arange(3)
    rim = nearest * (1 - along) + (nearest * along)[..., [2, 0, 1]]
    u, v, start = edges[..., 0, :], -edges[..., 2, :], -corners[..., 0, :]
    uu, uv, vv, su, sv = (vectors.dot(a, b) for a, b in ((u, u), (u, v), (v, v), (start, u), (start, v)))
    whole = np.maximum(uu * vv - uv * uv, 1e-60)
    b, c = (vv * su - uv * sv) / whole, (uu * sv - uv * su) / whole
    inside = np.stack([1 - b - c, b, c], axis=-1)
    return np.where((inside > 0).all(axis=-1, keepdims=True), inside, rim)

"""A ground's connected pieces, such as a floor and each rock on it, with the faces of each wound alike."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.combine import take_faces
from plants.geometry.connectivity import component_labels
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate

_WELD_BITS = 21  # points are one if they agree to so many bits of the ground's size
_PINHOLE = 0.1  # a rim whose length squared is under this share of its piece's area leaves it closed


@dataclass(frozen=True, eq=False)
class Pieces:
    corners: Array  # (n, 3 corners, 3) float64 positions of every triangle
    two_sided: Array  # (n,) whether each one's back shows
    owners: Array  # (n,) the piece of each
    rims: Array  # (m, 2 ends, 3) the edges at which pieces end, running as their triangles wind
    rim_owners: Array  # (m,) the piece of each, ascending

    def __len__(self) -> int:
        return int(self.owners.max(initial=-1)) + 1

    def total(self, values: Array) -> Array:
        """Each piece's sum of a value on triangles."""
        return np.bincount(self.owners, values, len(self))

    @cached_property
    def face_vectors(self) -> Array:
        """(n, 3) normals as long as each triangle's area."""
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.asarray(np.cross(b - a, c - a) / 2)

    @cached_property
    def areas(self) -> Array:
        return self.total(vectors.lengths(self.face_vectors))

    @cached_property
    def closed(self) -> Array:
        rims = np.bincount(self.rim_owners, vectors.lengths(self.rims[:, 1] - self.rims[:, 0]), len(self))
        return np.asarray(rims**2 < _PINHOLE * self.areas)

    @cached_property
    def tolerance(self) -> float:
        """Metres within which two faces lie in one place."""
        return 1e-6 * float(np.ptp(self.corners[:, 0], axis=0).max()) + 1e-7

    def flipped(self, chosen: Array) -> Pieces:
        """With the chosen pieces, a mask, facing the other way."""
        if not chosen.any():
            return self
        rims = np.where(chosen[self.rim_owners, None, None], self.rims[:, ::-1], self.rims)
        return replace(self, corners=_reversed(self.corners, chosen[self.owners]), rims=rims)


def find_pieces(geometry: Geometry) -> Pieces:
    """The triangles stay in their order. In each piece, the winding of the greater area wins."""
    shows_back = np.array([material.state.two_sided for material in geometry.materials] or [False])
    mesh = Geometry({"position": geometry.positions}, geometry.faces)
    welded = _welded(mesh.positions.astype(float))
    shells = component_labels(
        welded[mesh.faces.indices], welded[mesh.faces.indices[mesh.faces.following]], len(mesh)
    )
    mesh = triangulate(
        _without_twins(mesh.with_faces(two_sided=shows_back[geometry.face_materials]), welded, shells)
    )
    corners, ends = np.take(mesh.positions.astype(float), mesh.triangles, axis=0), welded[mesh.triangles]
    owners, backward, on_rim = _patches(ends, shells)
    if backward.any():
        areas = vectors.lengths(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        backward ^= (np.bincount(owners, np.where(backward, areas, -areas)) > 0)[owners]
    face, side = np.nonzero(on_rim)
    order = np.argsort(owners[face], kind="stable")
    face, side = face[order], side[order]
    rims = corners[
        face[:, None], np.where(backward[face, None], (side[:, None] + (1, 0)), side[:, None] + (0, 1)) % 3
    ]
    return Pieces(_reversed(corners, backward), mesh.face_data["two_sided"], owners, rims, owners[face])


def _reversed(corners: Array, chosen: Array) -> Array:
    return np.where(chosen[:, None, None], corners[:, [0, 2, 1]], corners) if chosen.any() else corners


def _welded(positions: Array) -> Array:
    """A number for each point, shared by those in one place."""
    steps = (2**_WELD_BITS - 1) / max(float(np.ptp(positions, axis=0).max()), 1e-12)
    x, y, z = np.rint((positions - positions.min(axis=0)) * steps).astype(np.int64).T
    return np.unique(x << 2 * _WELD_BITS | y << _WELD_BITS | z, return_inverse=True)[1]


def _without_twins(mesh: Geometry, welded: Array, shells: Array) -> Geometry:
    """Where every face of a shell is there twice, as in a file that cannot mark it two-sided, only once."""
    faces = mesh.faces
    keys = np.add.reduceat(hashing.hashed(np.arange(len(mesh)))[welded[faces.indices]], faces.offsets[:-1])
    _, firsts, kinds, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    shell = shells[welded[faces.firsts]]
    doubled = (np.bincount(shell, counts[kinds] == 1) == 0)[shell]
    if not doubled.any():
        return mesh
    kept = ~doubled | (firsts[kinds] == np.arange(len(faces)))
    return take_faces(mesh.with_faces(two_sided=mesh.face_data["two_sided"] | doubled), kept)


def _patches(ends: Array, shells: Array) -> tuple[Array, Array, Array]:
    """Each triangle's piece, whether it winds against that piece, and which of its three edges are rim.

    `ends` is (n, 3) welded points. Triangles are joined where exactly two share an edge. A shell whose edges
    all cancel out is one piece as it stands, however many meet at an edge, as they do in a stack of blocks.
    """
    count, following = len(ends), np.roll(ends, -1, axis=1)
    edges = np.flatnonzero(np.repeat((ends != following).all(axis=1), 3))
    start, end = ends.ravel()[edges], following.ravel()[edges]
    keys = np.minimum(start, end) * len(shells) + np.maximum(start, end)
    order = np.argsort(keys)
    edges, rising = edges[order], (start < end)[order]
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sizes = np.diff(firsts, append=len(edges))
    uneven = np.bincount(np.repeat(np.arange(len(firsts)), sizes), rising, len(firsts)) * 2 != sizes
    shell = shells[ends[:, 0]]
    sealed = (np.bincount(shell[edges[firsts[uneven]] // 3], minlength=len(shells)) == 0)[shell]
    pairs = firsts[sizes == 2]
    a, b, against = edges[pairs] // 3, edges[pairs + 1] // 3, rising[pairs] == rising[pairs + 1]
    if against.any():
        # Each triangle is there once as it is and once reversed, and is linked to what then agrees with it.
        sides = component_labels(
            np.r_[a, a + count], np.r_[b + count * against, b + count * ~against], 2 * count
        )
        patch, backward = np.minimum(sides[:count], sides[count:]), sides[:count] > sides[count:]
    else:
        patch, backward = component_labels(a, b, count), np.zeros(count, bool)
    on_rim = np.zeros(3 * count, bool)
    on_rim[edges[np.repeat(sizes != 2, sizes)]] = True
    labels = np.where(sealed, 2 * count + shell, patch)
    owners = (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
    return owners, backward, on_rim.reshape(count, 3) & ~sealed[:, None]

"""The spine of a swept shape: a polyline with frames and radii.

It is measured from the rings of the finished mesh, so it holds whatever was done to that after the sweep.
"""

from dataclasses import dataclass

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.connectivity import component_labels
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.modelling import lines
from plants.modelling.frames import line_frames

_RING_GAP = 1e-5  # points whose `_ring` differs by less are on one ring
_SOCKETS = {"tip": 1.0, "ring": 0.72, "foot": 0.0}  # and how far along each is
_NEAR_FOOT = 0.1  # of the shape's size


@dataclass(frozen=True, eq=False)
class Spine:
    """A row for each of k rings, in the shape's own space."""

    shares: Array  # (k,) of the way along, from 0 to 1
    centres: Array  # (k, 3) metres
    rotations: Array  # (k, 3, 3), with Z along it. On an upright tube they are the identity
    semi_axes: Array  # (k, 3, 2) metres: where the ring's outline is at 0° and at 90°

    @property
    def radii(self) -> Array:
        return np.asarray(np.sqrt((self.semi_axes**2).sum(axis=(1, 2)) / 2))

    @property
    def length(self) -> float:
        return float(vectors.lengths(np.diff(self.centres, axis=0)).sum())

    def sockets(self) -> Table:
        """Those that a kit's stem has, so that whatever suits one suits it."""
        shares = np.array(list(_SOCKETS.values()))
        rings = np.abs(self.shares[:, None] - shares).argmin(axis=0)
        return {
            "name": np.array(list(_SOCKETS)),
            "position": self._centres_at(shares),
            "rotation": self.rotations[rings],
            "radius": np.interp(shares, self.shares, self.radii),
        }

    def strip_uv(self, positions: Array) -> Array:
        """(n, 2) UVs for paint: U half way round it and back, and V along it."""
        from scipy.spatial import cKDTree

        shares = np.union1d(self.shares, np.linspace(0, 1, 257))
        centres = self._centres_at(shares)
        nearest = np.asarray(cKDTree(centres).query(positions)[1])
        frames = self.rotations[np.searchsorted(self.shares[:-1], shares[nearest])]
        x, y, _ = np.einsum("nij,ni->jn", frames, positions - centres[nearest])
        return np.column_stack([np.abs(np.arctan2(y, x)) / np.pi, shares[nearest]])

    def _centres_at(self, shares: Array) -> Array:
        return np.column_stack([np.interp(shares, self.shares, axis) for axis in self.centres.T])


def straight_spine(profile: Array) -> Spine:
    """The spine of a round shape, from its `side` profile."""
    radius, z, shares, *middle = np.pad(profile, ((0, 0), (0, 5 - profile.shape[1]))).T
    upright = np.tile(np.eye(3), (len(z), 1, 1))
    return Spine(shares, np.column_stack([*middle, z]), upright, upright[:, :, :2] * radius[:, None, None])


def measure_spine(mesh: Geometry) -> Spine | None:
    """That of the mesh's main tube or ribbon, from its end that is nearer to the origin. None if it has none."""
    if "_ring" not in mesh.points or not len(mesh.faces):
        return None
    points, area_share = _largest_sweep(mesh)
    points = points[np.argsort(mesh.points["_ring"][points], kind="stable")]
    ring = np.cumsum(np.diff(mesh.points["_ring"][points], prepend=0) > _RING_GAP) - 1
    positions = mesh.positions[points].astype(float)
    if not len(points) or not ring[-1]:
        return None
    if vectors.lengths(positions[ring == ring[-1]].mean(axis=0)) < vectors.lengths(
        positions[ring == 0].mean(axis=0)
    ):
        ring = ring[-1] - ring
    centres = _means(ring, positions)
    steps = vectors.lengths(np.diff(centres, axis=0))
    size = np.linalg.norm(np.ptp(mesh.positions, axis=0))
    # A stalk carries a head larger than itself, but a pot does not hang from its handle.
    is_stalk = vectors.lengths(centres[0]) < _NEAR_FOOT * size and steps.sum() > size / 3
    moves = np.append(True, steps > 1e-6 * size)
    if not (area_share > 0.5 or is_stalk) or moves.sum() < 2:
        return None
    rotations = _rotations(centres[moves])[np.cumsum(moves) - 1]
    flat = np.einsum("nij,ni->nj", rotations[ring, :, :2], positions - centres[ring])
    semi_axes = rotations[:, :, :2] @ _ellipses(ring, flat)
    shares = np.append(0, np.cumsum(steps)) / steps.sum()
    return Spine(shares[moves], centres[moves], rotations[moves], semi_axes[moves])


def _largest_sweep(mesh: Geometry) -> tuple[Array, float]:
    """The points of the largest connected piece that was swept, and its share of the whole area."""
    faces, swept = mesh.faces, mesh.points["_ring"] > 0
    pieces = component_labels(faces.indices, faces.indices[faces.following], len(mesh))
    areas = vectors.lengths(normals.face_vectors(mesh))
    totals = np.bincount(pieces[faces.firsts], areas * swept[faces.firsts])
    return np.flatnonzero(swept & (pieces == totals.argmax())), totals.max() / max(areas.sum(), 1e-30)


def _means(groups: Array, values: Array) -> Array:
    sums = np.zeros((groups.max() + 1, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return np.asarray((sums.T / np.bincount(groups)).T)


def _rotations(centres: Array) -> Array:
    """Frames that twist as little as they can, starting from the least turn away from upright."""
    path = lines.polyline(centres)
    ahead, left, up, _ = line_frames(path)
    x = vectors.between((0, 0, 1), ahead[0])[:, 0]
    ahead, left, up, _ = line_frames(path, twist=np.arctan2(x @ up[0], x @ left[0]))
    return np.stack([left, up, ahead], axis=2)


def _ellipses(ring: Array, flat: Array) -> Array:
    """(k, 2, 2) maps from the unit circle to the ellipse round each ring's (n, 2) points. A ribbon's is a line."""
    variances, axes = np.linalg.eigh(_means(ring, flat[:, :, None] * flat[:, None, :]))
    spreads = np.sqrt(variances.clip(0))
    held = np.maximum(spreads, 1e-3 * spreads[:, 1:] + 1e-12)
    reach = np.zeros(len(spreads))
    np.maximum.at(reach, ring, vectors.lengths(np.einsum("nij,ni->nj", axes[ring], flat) / held[ring]))
    return np.asarray((axes * (spreads * reach[:, None])[:, None]) @ axes.transpose(0, 2, 1))

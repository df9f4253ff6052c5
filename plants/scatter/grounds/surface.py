"""The ground as loose triangles, to draw places from and to find the nearest point on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.scatter.grounds.facing import backward_pieces
from plants.scatter.grounds.pieces import find_pieces
from plants.scatter.grounds.rays import VerticalRays, heights_over
from plants.scatter.grounds.solids import Solids

if TYPE_CHECKING:
    from scipy.spatial import cKDTree

_MOST_PIECES = 400_000  # triangles are not halved beyond this many
_BURIAL = 0.03  # of the longer side; a face that is higher overhead is an overhang or a roof


@dataclass(frozen=True, eq=False)
class Surface:
    corners: Array  # (n, 3 corners, 3) float64 positions
    solids: Solids | None = None  # what nothing may grow inside

    @staticmethod
    def of(geometry: Geometry) -> Surface:
        """The faces that have any area."""
        mesh = triangulate(Geometry.of(geometry.positions, geometry.faces))
        return Surface(np.take(mesh.positions.astype(float), mesh.triangles, axis=0)).solid()

    @staticmethod
    def repaired(geometry: Geometry, outward: bool) -> Surface:
        """The same with flipped faces turned over, and with its `solids`. `outward` is for a planet."""
        if not len(geometry.faces):
            return Surface.of(geometry)
        pieces = find_pieces(geometry)
        pieces = pieces.flipped(backward_pieces(pieces, outward))
        overlaps = len(pieces) > 1 or (pieces.face_vectors[:, 2] < 0).any()
        return replace(Surface(pieces.corners).solid(), solids=Solids(pieces) if overlaps else None)

    @staticmethod
    def flat(low: Array, high: Array, height: float) -> Surface:
        """A level rectangle between two (x, y) corners."""
        (left, near), (right, far) = low, high
        square = np.array([[left, near], [right, near], [right, far], [left, far]], float)
        return Surface(np.column_stack([square, np.full(4, height)])[[[0, 1, 2], [0, 2, 3]], :])

    def __len__(self) -> int:
        return len(self.corners)

    @cached_property
    def _vectors(self) -> Array:
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.asarray(np.cross(b - a, c - a) / 2)

    @cached_property
    def normals(self) -> Array:
        return vectors.unit(self._vectors)

    @cached_property
    def _areas(self) -> Array:
        return vectors.lengths(self._vectors)

    @cached_property
    def _running_area(self) -> Array:
        return np.cumsum(self._areas)

    @property
    def area(self) -> float:
        return float(self._running_area[-1]) if len(self) else 0.0

    @cached_property
    def centres(self) -> Array:
        return np.asarray((self.corners[:, 0] + self.corners[:, 1] + self.corners[:, 2]) / 3)

    @cached_property
    def _radii(self) -> Array:
        a, b, c = (vectors.lengths(self.corners[:, corner] - self.centres) for corner in range(3))
        return np.asarray(np.maximum(np.maximum(a, b), c))

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The low and high corners of the box round it."""
        axes = np.ascontiguousarray(self.corners.reshape(-1, 3).T)
        return axes.min(axis=1), axes.max(axis=1)

    def only(self, kept: Array) -> Surface:
        return self if kept.all() else Surface(self.corners[kept])

    def mostly(self, wanted: Array) -> bool:
        """Whether so much of the area is wanted that drawing from all of it is quicker than copying that."""
        return bool(self._areas.sum(where=wanted) > 0.3 * self.area)

    @property
    def facets(self) -> tuple[Array, Array]:
        """(n, 3) places that stand for all of it, and their normals."""
        return self.centres, self.normals

    def near_slopes(self, low: float, high: float) -> Surface:
        """So that its `facets` miss no ground that slopes between these degrees. A mesh's never do."""
        return self

    def narrowed(self, wanted: Array) -> Surface:
        """Without the `facets` that are not wanted, if that is worth the work."""
        return self if self.mostly(wanted) else self.only(wanted)

    def solid(self) -> Surface:
        return self.only(self._areas > 1e-17)

    def sample(self, pick: Array, u: Array, v: Array) -> tuple[Array, Array]:
        """Positions spread evenly over the area, and their normals, from three rows of chances."""
        triangle = np.searchsorted(self._running_area[:-1], pick * self.area, side="right")
        folded = u + v > 1
        u, v = np.abs(folded - u), np.abs(folded - v)
        positions = np.empty((len(pick), 3))
        for axis, edges in enumerate(self._edges):
            start, first, second = np.take(edges, triangle, axis=1)
            positions[:, axis] = start + u * first + v * second
        return positions, np.take(self.normals, triangle, axis=0)

    @cached_property
    def _edges(self) -> Array:
        """(3 axes, 3, n): each triangle's first corner, and the steps from it to the other two."""
        a, b, c = self.corners.transpose(1, 2, 0)
        return np.ascontiguousarray(np.stack([a, b - a, c - a], axis=1))

    def cropped(self, depth: Callable[[Array, float], Array], girth: float) -> Surface:
        """Without most of what lies outside a shape, so that few draws are wasted.

        `depth(points, reach)` says how far inside the shape points are, and need be right only down
        to `-reach`. `girth` is about the width of the shape's narrow parts.
        """
        kept, part = [np.zeros((0, 3, 3))], self
        while len(part):
            radii = part._radii
            inside = depth(part.centres, float(radii.max()))
            if part is self and self.mostly(inside > radii):
                return self
            touching = inside >= -radii
            coarse = (
                touching & (inside < radii) & (radii > girth) & (len(part) < _MOST_PIECES or part is self)
            )
            kept.append(part.corners[touching & ~coarse])
            part = Surface(_halves(part.corners[coarse]))
        return Surface(np.concatenate(kept))

    @cached_property
    def _index(self) -> tuple[cKDTree, Array]:
        """A tree of points about evenly spread over the surface, and the triangle of each."""
        from scipy.spatial import cKDTree

        largest = 2 * np.sqrt(self.area / max(len(self), 256))
        part, owners = self, np.arange(len(self))
        found: list[tuple[Array, Array]] = []
        while len(part):
            coarse = part._radii > largest
            if coarse.sum() > _MOST_PIECES:
                coarse[:] = False
            found.append((part.centres[~coarse], owners[~coarse]))
            part, owners = Surface(_halves(part.corners[coarse])), np.tile(owners[coarse], 2)
        centres, owners = (np.concatenate(column) for column in zip(*found, strict=True))
        return cKDTree(centres, balanced_tree=False), owners

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """The place on the surface at or very near the nearest to each (n, 3) point, and its normal."""
        tree, owners = self._index
        triangles = owners[tree.query(points)[1]]
        places, over = _projected(points, self.corners[triangles], self.normals[triangles])
        beside = np.flatnonzero(~over)
        for start in range(0, len(beside), 4096):
            rows = beside[start : start + 4096]
            near = owners[tree.query(points[rows], min(8, len(owners)))[1]].reshape(len(rows), -1)
            options = on_triangles(points[rows, None], self.corners[near], self.normals[near])
            best = np.arange(len(rows)), vectors.lengths(options - points[rows, None]).argmin(axis=1)
            places[rows], triangles[rows] = options[best], near[best]
        return places, self.normals[triangles]

    def tops(self, plan: Array) -> tuple[Array, Array]:
        """Its greatest height at each of (n, 2) places, or NaN where it is not there; and the normals, turned up."""
        hits = self._rays.hits(np.column_stack([plan, np.zeros(len(plan))]))
        top = np.flatnonzero(np.diff(hits.point, append=-1))
        heights, normals = np.full(len(plan), np.nan), np.tile([0.0, 0.0, 1.0], (len(plan), 1))
        found = self.normals[hits.triangle[top]]
        heights[hits.point[top]], normals[hits.point[top]] = (
            hits.rise[top],
            np.where(found[:, 2:] < 0, -found, found),
        )
        return heights, normals

    def nearest_height(self, plan: Array) -> Array:
        """That of the highest of the few corners that are nearest to each of (n, 2) places, seen from above."""
        from scipy.spatial import KDTree

        corners = self.corners.reshape(-1, 3)
        distances, near = map(np.asarray, KDTree(corners[:, :2]).query(plan, min(16, len(corners))))
        return np.asarray(
            np.where(distances <= distances[:, :1] + 1e-6, corners[near, 2], -np.inf).max(axis=1)
        )

    def bends(self, points: Array, normals: Array) -> Array:
        """About how many radians the triangles round each point turn away from its normal."""
        tree, owners = self._index
        near = owners[tree.query(points, min(12, len(owners)))[1]].reshape(len(points), min(12, len(owners)))
        cosines = vectors.dot(np.take(self.normals, near, axis=0), normals[:, None])
        return np.asarray(np.arccos(cosines.min(axis=1).clip(-1, 1)))

    def under(self, point: Array) -> tuple[Array, Array]:
        """The nearest place straight below or above one point, or failing that the nearest of all."""
        triangles = np.sort(self._rays.hits(point[None]).triangle)
        if not len(triangles):
            places, normals = self.nearest(point[None])
            return places[0], normals[0]
        heights = heights_over(point, self.corners[triangles])
        best = np.abs(heights - point[2]).argmin()
        return np.array([*point[:2], heights[best]]), self.normals[triangles[best]]

    @cached_property
    def _rays(self) -> VerticalRays:
        return VerticalRays(self.corners)

    def draped(self, points: Array) -> Array:
        """(n, 3) points raised or lowered to about its height."""
        points = points.copy()
        for _ in range(4):  # each time, the nearest place is more nearly straight below
            points[:, 2] = self.nearest(points)[0][:, 2]
        return points

    def in_holes(self, points: Array) -> Array:
        """Which of the places that `sample` and `nearest` gave have no ground. On a mesh, all have."""
        return np.zeros(len(points), bool)

    @cached_property
    def _plan(self) -> cKDTree:
        """The points of `_index`, seen from above."""
        from scipy.spatial import cKDTree

        return cKDTree(self._index[0].data[:, :2], balanced_tree=False)

    @cached_property
    def _widest(self) -> Array:
        """The few triangles that cover the most, seen from above."""
        return np.argsort(self._vectors[:, 2])[-16:]

    @cached_property
    def buries(self) -> bool:
        """Whether any noticeable share of it is `buried`."""
        points, normals = self.sample(*hashing.uniform("buried", np.arange(3)[:, None], np.arange(1000)))
        return bool(self.buried(points[normals[:, 2] > 0.01]).any())

    def buried(self, points: Array) -> Array:
        """Which points lie just under the back of a face, as they do where one mesh covers another.

        Under an overhang, the first face overhead is seen from its front.
        """
        if len(points) > 4096:
            return np.concatenate([self.buried(some) for some in np.array_split(points, 2)])
        owners, (low, high) = self._index[1], self.bounds
        side, count = (high - low)[:2].max(), min(16, len(owners))
        near = owners[self._plan.query(points[:, :2], count)[1]].reshape(len(points), count)
        # Fine detail close by would crowd out a wide face overhead, so the widest are always tried.
        near = np.hstack([near, np.broadcast_to(self._widest, (len(points), len(self._widest)))])
        above = heights_over(points[:, None], self.corners[near]) - points[:, 2:]
        above[above < 1e-5 * side] = np.inf
        first = np.arange(len(points)), above.argmin(axis=1)
        return np.asarray((above[first] < _BURIAL * side) & (self.normals[near[first], 2] > 0))


def _halves(corners: Array) -> Array:
    """Each triangle cut across its longest edge: all the first halves, then all the second."""
    longest = vectors.lengths(np.roll(corners, -1, axis=1) - corners).argmax(axis=1)
    a, b, c = (corners[np.arange(len(corners)), (longest + step) % 3] for step in range(3))
    middle = (a + b) / 2
    return np.concatenate([np.stack([a, middle, c], axis=1), np.stack([middle, b, c], axis=1)])


def _projected(points: Array, corners: Array, normals: Array) -> tuple[Array, Array]:
    """Points dropped on their triangles' planes, and whether each lands inside its triangle."""
    a = corners[..., 0, :]
    u, v, w = corners[..., 1, :] - a, corners[..., 2, :] - a, points - a
    uu, uv, vv, wu, wv = (vectors.dot(*pair) for pair in ((u, u), (u, v), (v, v), (w, u), (w, v)))
    s, t = vv * wu - uv * wv, uu * wv - uv * wu
    inside = (s >= 0) & (t >= 0) & (s + t <= uu * vv - uv * uv)
    return points - vectors.dot(w, normals)[..., None] * normals, inside


def on_triangles(points: Array, corners: Array, normals: Array) -> Array:
    """The nearest point of each triangle, given their unit normals."""
    dropped, inside = _projected(points, corners, normals)
    on_edges = on_segments(points[..., None, :], corners, np.roll(corners, -1, axis=-2))
    best = vectors.lengths(on_edges - points[..., None, :]).argmin(axis=-1)
    on_edge = np.take_along_axis(on_edges, best[..., None, None], axis=-2)[..., 0, :]
    return np.where(inside[..., None], dropped, on_edge)


def on_segments(points: Array, starts: Array, ends: Array) -> Array:
    """The nearest point of each segment. The three arrays broadcast."""
    along = ends - starts
    share = vectors.dot(points - starts, along) / np.maximum(vectors.dot(along, along), 1e-300)
    return np.asarray(starts + share.clip(0, 1)[..., None] * along)

"""Heightmaps as a ground, at their full resolution. It has the methods of the mesh `Surface`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.heightfield import Heightfield, grid_lines
from plants.geometry.tables import Array
from plants.scatter.grounds.surface import Surface

_SHEET_LINES = 257  # along a side of the triangles that places are drawn from
_SEARCH_LINES = 33  # and of those that find where a region lies
_FACETS = 2**15
_RARE = 0.005  # of the ground; about the least in which random draws keep finding places
_MOST_SOUGHT = 1_000_000  # triangles
_PROJECTIONS = 3  # each brings a place nearer to the nearest
_COMPASS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y], float)


@dataclass(frozen=True, eq=False)
class HeightSurface:
    """Places are drawn from a coarse sheet of triangles, and then dropped on to the heights themselves."""

    fields: tuple[Heightfield, ...]  # side by side
    part: Surface | None = None  # the sheet, once it has been cropped
    crop: tuple[Callable[[Array, float], Array], float] | None = None  # and how

    def drop(self, points: Array) -> tuple[Array, Array]:
        """The (n, 3) places under or over points, or else on the rim, and their normals. Holes give a NaN height."""
        places, normals = self.fields[0].drop(points)
        for field in self.fields[1:]:
            others, their_normals = field.drop(points)
            nearer = vectors.lengths((others - points)[:, :2]) < vectors.lengths((places - points)[:, :2])
            places[nearer], normals[nearer] = others[nearer], their_normals[nearer]
        return places, normals

    @property
    def overlaps(self) -> bool:
        """Whether one of its fields lies over another, which it cannot stand for."""
        shares = np.stack(np.meshgrid(*[np.linspace(0.02, 0.98, 9)] * 2), axis=2).reshape(-1, 2)
        for field in self.fields:
            points = field.placed(shares * field.last, np.zeros(len(shares)))
            cells = ((other.cells_at(points), other.last) for other in self.fields if other is not field)
            if any(((at > 0) & (at < last)).all(axis=1).any() for at, last in cells):
                return True
        return len({*map(id, self.fields)}) < len(self.fields)

    def __len__(self) -> int:
        """How many triangles its pixels make."""
        return sum(2 * int(field.last.prod()) for field in self.fields) if len(self._sheet) else 0

    @property
    def area(self) -> float:
        return self._sheet.area

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        lows, highs = zip(*(field.bounds for field in self.fields), strict=True)
        return np.min(lows, axis=0), np.max(highs, axis=0)

    @cached_property
    def _sheet(self) -> Surface:
        return self._sheet_over(*self.bounds, _SHEET_LINES) if self.part is None else self.part

    def _sheet_over(self, low: Array, high: Array, lines: int) -> Surface:
        """Triangles that cover all the ground in a box, seen from above."""
        corners = [np.zeros((0, 3, 3))]
        for field in self.fields:
            first, last = field.window(low, high)
            if (last > first).all():
                points, triangles = field.lattice(*map(grid_lines, first, last, (lines, lines)))
                corners.append(np.take(points.reshape(-1, 3), triangles, axis=0))
        return Surface(np.concatenate(corners))

    def sample(self, pick: Array, u: Array, v: Array) -> tuple[Array, Array]:
        return self._dropped(self._sheet.sample(pick, u, v)[0])

    def _dropped(self, points: Array) -> tuple[Array, Array]:
        """As `drop`, but points over holes keep their own height."""
        places, normals = self.drop(points)
        places[:, 2] = np.where(np.isnan(places[:, 2]), points[:, 2], places[:, 2])
        return places, normals

    def in_holes(self, points: Array) -> Array:
        return np.asarray(np.isnan(self.drop(points)[0][:, 2]))

    def cropped(self, depth: Callable[[Array, float], Array], girth: float) -> HeightSurface:
        sheet = self.part
        if sheet is None:
            search = self._sheet_over(*self.bounds, _SEARCH_LINES)
            sheet = search.cropped(depth, girth)
            if len(sheet):
                sheet = self._sheet if sheet is search else self._sheet_over(*sheet.bounds, _SHEET_LINES)
        return replace(self, part=sheet.cropped(depth, girth), crop=(depth, girth))

    @cached_property
    def facets(self) -> tuple[Array, Array]:
        places, normals = self.sample(*hashing.uniform("facets", np.arange(3)[:, None], np.arange(_FACETS)))
        solid = ~self.in_holes(places)
        return (places[solid], normals[solid]) if solid.any() else self._sheet.facets

    def near_slopes(self, low: float, high: float) -> HeightSurface:
        """Slopes that are too rare to be hit by chance are sought in every pixel, and become the sheet."""
        slopes = np.degrees(np.arccos(self.facets[1][:, 2].clip(-1, 1)))
        if np.mean((slopes >= low) & (slopes <= high)) > _RARE:
            return self
        found, count = [np.zeros((0, 3, 3))], 0
        for field in self.fields:
            for corners in field.sloping(*field.window(*self._sheet.bounds), low, high):
                found.append(corners)
                if (count := count + len(corners)) > _MOST_SOUGHT:
                    return self
        sheet = Surface(np.concatenate(found))
        sheet = sheet.cropped(*self.crop) if self.crop else sheet
        return replace(self, part=sheet) if len(sheet) else self

    def narrowed(self, wanted: Array) -> HeightSurface:
        return self

    def nearest(self, points: Array) -> tuple[Array, Array]:
        best, best_normals = places, normals = self._dropped(points)
        for _ in range(_PROJECTIONS):
            places, normals = self._dropped(points - vectors.dot(points - places, normals)[:, None] * normals)
            nearer = (vectors.lengths(places - points) < vectors.lengths(best - points))[:, None]
            best, best_normals = np.where(nearer, places, best), np.where(nearer, normals, best_normals)
        return best, best_normals

    def bends(self, points: Array, normals: Array) -> Array:
        cell = max(float(vectors.lengths(field.matrix[:2, :2].T).max()) for field in self.fields)
        cosines = np.ones(len(points))
        for step in _COMPASS * cell * (0.8, 0.7):  # unequal, so that both halves of a cell are met
            np.minimum(cosines, vectors.dot(self.drop(points + np.append(step, 0))[1], normals), out=cosines)
        return np.asarray(np.arccos(cosines.clip(-1, 1)))

    def under(self, point: Array) -> tuple[Array, Array]:
        places, normals = self._beside_holes(point[None])
        return places[0], normals[0]

    def draped(self, points: Array) -> Array:
        return np.column_stack([points[:, :2], self._beside_holes(points)[0][:, 2]])

    def _beside_holes(self, points: Array) -> tuple[Array, Array]:
        """As `drop`, but points over holes go to ground that is close by."""
        places, normals = self.drop(points)
        if (lost := np.isnan(places[:, 2])).any():
            from scipy.spatial import cKDTree

            solid, their_normals = self.facets
            near = cKDTree(solid[:, :2], balanced_tree=False).query(points[lost, :2])[1]
            places[lost], normals[lost] = solid[near], their_normals[near]
        return places, normals

    @property
    def buries(self) -> bool:
        return False

    def buried(self, points: Array) -> Array:
        return np.zeros(len(points), bool)

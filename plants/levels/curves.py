"""Paths and clearings: how far places are from them, looking only at the stretches nearby."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.levels.area import Area
from plants.scatter.grounds.surface import on_segments

_PIECE = 1.0  # metres: the longest that is measured as one
_MOST_PIECES = 2_000_000


@dataclass(frozen=True, eq=False)
class Curves:
    """Short straight pieces, seen from above."""

    starts: Array  # (n, 2)
    ends: Array
    radii: Array  # half of a path's width
    loops: Array | None  # for outlines: the one that each piece is of

    @staticmethod
    def of(drawn: Geometry, width: float = 0.0, closed: bool = False) -> Curves:
        """From lines. Outlines are `closed` even if they were not drawn so."""
        lines, plan = drawn.lines, drawn.positions[:, :2].astype(float)
        corners = np.arange(len(lines.indices))
        corners = corners if closed else np.delete(corners, lines.offsets[1:] - 1)
        first, second = lines.indices[corners], lines.indices[lines.following[corners]]
        widths = drawn.points.get("width", np.zeros(len(plan)))
        if widths.ndim > 1:
            raise SporelingError("the `width` of a path's points must be a number, not a vector.")
        widths = np.where(widths > 0, widths, width) * (not closed)
        counts = np.ceil(vectors.lengths(plan[second] - plan[first]) / _PIECE).clip(1)
        if counts.sum() > _MOST_PIECES:
            raise SporelingError(
                f"its paths or clearings are over {_MOST_PIECES * _PIECE / 1000:,.0f} km long."
            )
        counts = counts.astype(np.intp)
        owner, step = np.repeat(np.arange(len(counts)), counts), tables.runs(counts * 0, counts)
        a, b = first[owner], second[owner]
        before, after = ((step + side)[:, None] / counts[owner, None] for side in (0, 1))
        starts, ends = (plan[a] * (1 - share) + plan[b] * share for share in (before, after))
        radii = (widths[a] + (widths[b] - widths[a]) * (before + after)[:, 0] / 2) / 2
        return Curves(starts, ends, radii, lines.owners[corners][owner] if closed else None)

    def __len__(self) -> int:
        return len(self.radii)

    @cached_property
    def key(self) -> str:
        return hashing.digest(self.starts, self.ends, self.radii)

    def near(self, area: Area, reach: float) -> Curves:
        """All that can bear on `distances` in an area, up to `reach`."""
        wide = area.widened(reach + _PIECE + self.radii.max(initial=0))
        kept = wide.holds(self.starts)
        if self.loops is not None and len(self):
            firsts = np.flatnonzero(np.diff(self.loops, prepend=-1))
            low, high = np.minimum.reduceat(self.starts, firsts), np.maximum.reduceat(self.starts, firsts)
            meets = ((low <= wide[2:]) & (high >= wide[:2])).all(axis=1)
            kept = np.repeat(meets, np.diff(firsts, append=len(self)))
        rows = np.flatnonzero(kept)
        starts, ends, radii = (column.take(rows, axis=0) for column in (self.starts, self.ends, self.radii))
        return Curves(starts, ends, radii, None if self.loops is None else self.loops[rows])

    def distances(self, plan: Array, reach: float) -> Array:
        """Metres from (n, 2) places to the nearest edge, up to `reach`: below zero on a path or in an outline."""
        from scipy.spatial import cKDTree

        found = np.full(len(plan), reach)
        if not len(self) or not len(plan):
            return found
        tree, bound = cKDTree((self.starts + self.ends) / 2), reach + _PIECE + self.radii.max()
        rows = np.flatnonzero(near_cells(plan, self.starts, bound + _PIECE))
        nearest = tree.query(plan[rows], k=[1, 2, 3], distance_upper_bound=bound)[1]
        for pieces in np.asarray(nearest).T:
            own, pieces = rows[pieces < len(self)], pieces[pieces < len(self)]
            gaps = on_segments(plan[own], self.starts[pieces], self.ends[pieces]) - plan[own]
            found[own] = np.minimum(found[own], vectors.lengths(gaps) - self.radii[pieces])
        return found if self.loops is None else np.where(self._encloses(plan), -found, found)

    def _encloses(self, plan: Array) -> Array:
        """By the crossings of a ray towards +X, which are counted for each outline apart."""
        assert self.loops is not None
        order = np.argsort(plan[:, 1])
        (x0, y0), (x1, y1) = self.starts.T, self.ends.T
        first, last = (np.searchsorted(plan[order, 1], end(y0, y1)) for end in (np.minimum, np.maximum))
        piece, point = np.repeat(np.arange(len(self)), last - first), order[tables.runs(first, last - first)]
        crossed = (
            plan[point, 0] < x0[piece] + (plan[point, 1] - y0[piece]) * (x1 - x0)[piece] / (y1 - y0)[piece]
        )
        pairs, counts = np.unique(
            self.loops[piece[crossed]].astype(np.int64) * len(plan) + point[crossed], return_counts=True
        )
        return np.bincount(pairs[counts % 2 == 1] % len(plan), minlength=len(plan)) > 0


def near_cells(plan: Array, others: Array, reach: float) -> Array:
    """A flag for each of (n, 2) places: surely set if it is within `reach` of any of the others. It saves a search."""
    low = np.array([plan[:, 0].min(), plan[:, 1].min()])
    extent = max(plan[:, 0].max() - low[0], plan[:, 1].max() - low[1])
    cell = max(reach, extent / 250)
    side = int(extent / cell) + 5
    marked = np.zeros((side + 2, side + 2), bool)
    columns, rows = np.floor((others[:, :2] - low) / cell + 2).clip(0, side - 1).astype(np.intp).T
    marked[columns + 1, rows + 1] = True
    marked = marked[:-2] | marked[1:-1] | marked[2:]
    marked = marked[:, :-2] | marked[:, 1:-1] | marked[:, 2:]
    x, y = (((plan[:, axis] - low[axis]) / cell + 2).astype(np.intp) for axis in (0, 1))
    return np.asarray(marked.take(x * side + y))

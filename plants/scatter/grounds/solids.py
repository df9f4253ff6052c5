"""Which places lie inside a ground's solids: closed pieces, and those that are open only where they are buried."""

from functools import cached_property

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.tables import Array
from plants.scatter.grounds.pieces import Pieces
from plants.scatter.grounds.rays import VerticalRays

_SURROUNDED = 0.45  # of all directions. A mound fills a half or more from inside, and a flat roof always less
_PAIRS_AT_ONCE = 200_000


class Solids:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces

    def contain(self, points: Array, normals: Array) -> Array:
        """Which of (n, 3) places on the surface have a solid on their outer side too.

        A ray goes up from each. The place is inside a solid if the ray leaves one, and then or later has
        left more than it has entered, as it never has from under an overhang or in a cave.
        """
        pieces, inside = self._pieces, np.zeros(len(points), bool)
        points = points + normals * pieces.tolerance
        hits = self._rays.hits(points)
        rows, triangles = hits.point[hits.rise > 0], hits.triangle[hits.rise > 0]
        leaves = np.sign(pieces.face_vectors[triangles, 2])
        running = np.cumsum(leaves)
        left = running - (running - leaves)[np.searchsorted(rows, rows)]
        pairs, pair = np.unique(rows * len(pieces) + pieces.owners[triangles], return_inverse=True)
        crossings = np.bincount(pair, leaves, len(pairs))
        last_ahead = np.full(len(points), -1)
        np.maximum.at(last_ahead, rows[left > 0], np.flatnonzero(left > 0))
        suspects = np.unique(pair[(np.arange(len(rows)) <= last_ahead[rows]) & (crossings[pair] > 0)])
        rows, owners = np.divmod(pairs[suspects], len(pieces))
        inside[rows[self._solid_throughout[owners]]] = True
        suspects, rows, owners = (column[~inside[rows]] for column in (suspects, rows, owners))
        winding = crossings[suspects] + self._rim_windings(points[rows], owners)
        inside[rows[winding > _SURROUNDED]] = True
        return inside

    @cached_property
    def _rays(self) -> VerticalRays:
        return VerticalRays(self._pieces.corners)

    @cached_property
    def _solid_throughout(self) -> Array:
        """The closed pieces, and the land itself: one that covers over twice as much as any other."""
        plan = self._pieces.total(self._pieces.face_vectors[:, 2].clip(0))
        return np.asarray(self._pieces.closed | (plan > 2 * np.sort(np.append(plan, 0))[-2]))

    def _rim_windings(self, points: Array, owners: Array) -> Array:
        """What each open piece's rim adds to a ray's crossings, to give its winding number at a point.

        That number is the share of all directions that the piece fills (Jacobson, Kavan and Sorkine-Hornung,
        2013). A skirt that hangs from the rim closes the piece, so only the skirt's solid angle is needed.
        """
        pieces, windings = self._pieces, np.zeros(len(points))
        firsts = np.searchsorted(pieces.rim_owners, owners)
        sizes = np.searchsorted(pieces.rim_owners, owners, side="right") - firsts
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // _PAIRS_AT_ONCE)) + 1
        for batch in np.split(np.arange(len(points)), cuts):
            rows, rims = np.repeat(batch, sizes[batch]), pieces.rims[tables.runs(firsts[batch], sizes[batch])]
            a, b = (vectors.unit(rims[:, end] - points[rows]) for end in (0, 1))
            # Van Oosterom and Strackee's formula, for a triangle whose third corner is straight down.
            turn, spread = a[:, 1] * b[:, 0] - a[:, 0] * b[:, 1], 1 + vectors.dot(a, b) - a[:, 2] - b[:, 2]
            windings += np.bincount(rows, np.arctan2(turn, spread), len(points)) / (2 * np.pi)
        return windings

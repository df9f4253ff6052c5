"""Edge collapse by quadric error (Garland and Heckbert, 1997), in passes of many edges at once.

A point only ever moves onto a neighbour, so nothing is interpolated and a closed surface stays closed.
"""

from dataclasses import dataclass

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array

_PASSES = 80
# A surface may stray this share of the root of its island's area. Past that it stays as it is,
# which is what keeps a leaf of two triangles from becoming one.
_TOLERANCE = 0.085
_STEEPEST = 0.3  # the cosine of the most that a collapse may turn a triangle
_ROWS, _COLUMNS = np.triu_indices(4)


@dataclass
class WeldedMesh:
    """Triangles on welded points. `collapse_edges` changes it in place."""

    positions: Array  # (points, 3) float64
    locked: Array  # (points,) bool
    areas: Array  # (points,) of the island that each is on
    groups: Array  # (points,) the plant or part whose triangles are counted together
    triangles: Array  # (faces, 3) points
    # (faces, 3) each: where a corner's values come from. A number belongs to corners of one point only.
    wedges: Array  # UV and colour; edges across which it differs are seams
    normals: Array
    faces: Array  # (faces,) each one's first number

    def keep(self, mask: Array) -> None:
        self.triangles, self.wedges = self.triangles[mask], self.wedges[mask]
        self.normals, self.faces = self.normals[mask], self.faces[mask]


class _Edges:
    def __init__(self, surface: WeldedMesh) -> None:
        self._count = count = len(surface.positions)
        start, end = surface.triangles.reshape(-1), np.roll(surface.triangles, -1, axis=1).reshape(-1)
        keys = self._key(start, end)
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        self.uses = np.diff(firsts, append=len(keys))
        self.corners = one = order[firsts]  # the corner that each edge starts from
        other = order[firsts + self.uses - 1]
        self._keys = keys[one]
        here, there = surface.wedges.reshape(-1), np.roll(surface.wedges, -1, axis=1).reshape(-1)
        self.is_border = (self.uses != 2) | (here[one] != there[other]) | (there[one] != here[other])
        # Each edge both ways round.
        self.start, self.end = np.concatenate([start[one], end[one]]), np.concatenate([end[one], start[one]])
        self.valence = np.bincount(self.start, minlength=count)

    def at_points(self, chosen: Array) -> Array:
        """How many of the chosen edges meet at each point."""
        return np.bincount(self.start[np.tile(chosen, 2)], minlength=self._count)

    def exist(self, start: Array, end: Array) -> Array:
        keys = self._key(start, end)
        return np.asarray(self._keys.take(np.searchsorted(self._keys, keys), mode="clip") == keys)

    def _key(self, start: Array, end: Array) -> Array:
        return np.asarray(np.minimum(start, end) * self._count + np.maximum(start, end))


def collapse_edges(surface: WeldedMesh, shares: Array) -> None:
    """Bring each group down to about its share of its triangles, as far as its shape allows."""
    count, groups = len(surface.positions), surface.groups
    targets = np.bincount(groups[surface.triangles[:, 0]], minlength=len(shares)) * shares
    surface.keep((surface.triangles != np.roll(surface.triangles, 1, axis=1)).all(axis=1))
    if not len(surface.triangles):
        return
    edges = _Edges(surface)
    quadrics, weights = _quadrics(surface, edges)
    products = _outer_products(np.column_stack([surface.positions, np.ones(count)])) * (
        2 - (_ROWS == _COLUMNS)
    )
    tolerances = _TOLERANCE**2 * surface.areas
    refused = np.zeros(0, np.int64)
    for turn in range(_PASSES):
        sizes = np.bincount(groups[surface.triangles[:, 0]], minlength=len(shares))
        wanted = np.where(sizes > targets * 1.02, np.floor((sizes - targets + 1) / 2), 0)
        moves = np.flatnonzero(_allowed_collapses(surface, edges) & (wanted[groups[edges.start]] > 0))
        moves = moves[~np.isin(edges.start[moves] * count + edges.end[moves], refused)]
        start, end = edges.start[moves], edges.end[moves]
        errors = vectors.dot(quadrics.take(start, axis=0), products.take(end, axis=0)) / weights[start]
        errors += _penalties(surface, edges, moves)
        moves = _cheapest_collapses(
            moves[errors < tolerances[start]], errors[errors < tolerances[start]], edges
        )
        if not len(moves):
            return
        # Most of those offered will be in each other's way.
        offered = np.minimum(3 * wanted, np.maximum(sizes // 5, 2))
        moves = _limit_per_group(moves, groups[edges.start[moves]], offered)
        valid = _valid_collapses(surface, edges, moves)
        refused = np.concatenate([refused, edges.start[moves[~valid]] * count + edges.end[moves[~valid]]])
        moves = _independent_set(moves[valid], edges, turn)
        moves = _limit_per_group(moves, groups[edges.start[moves]], wanted)
        start, end = edges.start[moves], edges.end[moves]
        quadrics[end] += quadrics[start]
        weights[end] += weights[start]
        _apply_collapses(surface, start, end)
        edges = _Edges(surface)


def _outer_products(rows: Array) -> Array:
    return np.asarray(rows[:, _ROWS] * rows[:, _COLUMNS])


def _face_vectors(surface: WeldedMesh) -> Array:
    a, b, c = surface.positions[surface.triangles.T]
    return np.cross(b - a, c - a) / 2


def _quadrics(surface: WeldedMesh, edges: _Edges) -> tuple[Array, Array]:
    """For each point, the planes that it should stay on as (points, 10) sums, and their total weight."""
    faces = _face_vectors(surface)
    # Open edges and seams are held in place by a plane that stands upright along each.
    held = np.flatnonzero(edges.is_border)
    start, end, beside = edges.start[held], edges.end[held], faces[edges.corners[held] // 3]
    upright = np.cross(surface.positions[end] - surface.positions[start], beside)
    firmness = np.where(edges.uses[held] == 1, 3.0, 0.3) * vectors.lengths(beside)
    count = len(surface.positions)
    quadrics, weights = np.zeros((count, 10)), np.full(count, 1e-30)
    for points, normals, weight in (
        (surface.triangles.T, vectors.unit(faces), vectors.lengths(faces)),
        ((start, end), vectors.unit(upright), firmness),
    ):
        planes = np.column_stack([normals, -vectors.dot(normals, surface.positions[points[0]])])
        terms = (_outer_products(planes) * weight[:, None]).T
        for owners in points:
            quadrics += np.column_stack([np.bincount(owners, term, count) for term in terms])
            weights += np.bincount(owners, weight, count)
    return quadrics, weights


def _allowed_collapses(surface: WeldedMesh, edges: _Edges) -> Array:
    """Whether each edge's start may move to its end."""
    rims = edges.at_points(edges.uses == 1)
    stuck = surface.locked | (edges.at_points(edges.uses > 2) > 0) | (rims > 2)
    uses = np.tile(edges.uses, 2)
    # A lone triangle or a tetrahedron has nothing to spare.
    enough = edges.valence[edges.start] + edges.valence[edges.end] > 2 * uses + 2
    return np.asarray(~stuck[edges.start] & ((rims[edges.start] == 0) | (uses == 1)) & enough)


def _penalties(surface: WeldedMesh, edges: _Edges, moves: Array) -> Array:
    """Short edges go first on a plane. A point that leaves its seam drags the texture, and goes last."""
    start = edges.start[moves]
    seams = edges.at_points(edges.is_border)[start]
    drags = (seams > 0) & ~((seams == 2) & edges.is_border[moves % len(edges.is_border)])
    step = surface.positions.take(edges.end[moves], axis=0) - surface.positions.take(start, axis=0)
    return np.asarray(vectors.dot(step, step) * np.where(drags, 0.5, 1e-4))


def _cheapest_collapses(moves: Array, errors: Array, edges: _Edges) -> Array:
    """Each point's best move, best first."""
    start = edges.start[moves]
    least = np.full(len(edges.valence), np.inf)
    np.minimum.at(least, start, errors)
    best = np.flatnonzero(errors == least[start])
    best = best[np.unique(start[best], return_index=True)[1]]
    return np.asarray(moves[best[np.argsort(errors[best], kind="stable")]])


def _limit_per_group(moves: Array, groups: Array, most: Array) -> Array:
    return np.asarray(moves[tables.rank_within(groups) < most[groups]])


def _valid_collapses(surface: WeldedMesh, edges: _Edges, moves: Array) -> Array:
    """Whether each move would neither fold a triangle over nor pinch the surface."""
    count, start = len(surface.positions), edges.start[moves]
    target = np.full(count, -1)
    target[start] = edges.end[moves]
    near = np.flatnonzero(target[edges.start] >= 0)
    common = edges.exist(target[edges.start[near]], edges.end[near])
    whole = (
        np.bincount(edges.start[near[common]], minlength=count)[start] == edges.uses[moves % len(edges.uses)]
    )
    face, corner = np.nonzero(target[surface.triangles] >= 0)
    point, left, right = (surface.triangles[face, (corner + step) % 3] for step in range(3))
    old, new, a, b = (surface.positions.take(n, axis=0) for n in (point, target[point], left, right))
    before, after = np.cross(a - old, b - old), np.cross(a - new, b - new)
    area = vectors.lengths(before)
    folds = vectors.dot(before, after) < _STEEPEST * area * np.maximum(vectors.lengths(after), 0.01 * area)
    folds &= (left != target[point]) & (right != target[point])
    return np.asarray(whole & (np.bincount(point[folds], minlength=count)[start] == 0))


def _independent_set(moves: Array, edges: _Edges, turn: int) -> Array:
    """Those of the moves that can be made together: none has an end beside another's start."""
    count, last = len(edges.valence), len(moves)
    start, end = edges.start[moves], edges.end[moves]
    # In order of error, a smooth slope of errors would let only one move through in each round.
    ranks = np.argsort(hashing.hashed(turn, np.arange(last)))
    number = np.full(count, last)
    number[start] = np.arange(last)
    around = np.flatnonzero(number[edges.start] < last)
    movers = np.concatenate([number[edges.start[around]], np.arange(last)])
    rings = np.concatenate([edges.end[around], start])
    waiting, chosen = np.ones(last, bool), np.zeros(last, bool)
    for _ in range(4):
        rank = np.where(chosen, -1, np.where(waiting, ranks, last))
        claimed, touched, rival = np.full(count, last), np.full(count, last), np.full(last, last)
        np.minimum.at(claimed, rings, rank[movers])
        np.minimum.at(touched, np.concatenate([start, end]), np.tile(rank, 2))
        np.minimum.at(rival, movers, touched[rings])
        rival = np.minimum(rival, np.minimum(claimed[start], claimed[end]))
        chosen |= waiting & (rival == rank)
        waiting &= ~chosen & (rival >= 0)
    return np.asarray(moves[chosen])


def _apply_collapses(surface: WeldedMesh, start: Array, end: Array) -> None:
    target = np.arange(len(surface.positions))
    target[start] = end
    moved = target[surface.triangles]
    lost = (moved == np.roll(moved, 1, axis=1)).any(axis=1)
    faces = np.flatnonzero(lost)
    old = (moved[faces] != surface.triangles[faces]).argmax(axis=1)
    new = (surface.triangles[faces] == moved[faces, old][:, None]).argmax(axis=1)

    def followed(sources: Array) -> Array:
        # A triangle that vanishes shows which values at the end continue those at the start.
        onward = np.arange(sources.max() + 1)
        onward[sources[faces, old]] = sources[faces, new]
        return np.asarray(onward[sources])

    surface.wedges, surface.normals = followed(surface.wedges), followed(surface.normals)
    surface.triangles = moved
    surface.keep(~lost)

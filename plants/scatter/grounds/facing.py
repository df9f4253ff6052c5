"""Which of a ground's pieces are wound the wrong way, and which are real undersides."""

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.tables import Array
from plants.scatter.grounds.pieces import Pieces
from plants.scatter.grounds.rays import VerticalRays

_PROBES = 32  # for each piece, or fewer where that would pass _MOST_PROBES
_MOST_PROBES = 20_000
_NEARLY_ALL = 0.9


def backward_pieces(pieces: Pieces, outward: bool) -> Array:
    """A mask of the pieces that are inside out, or face down with no reason to.

    The reasons are to lie under the back of another piece, as a bridge's underside and a cavity do; to hang
    over other ground, as a ceiling does; and to enclose most of the ground, as a cave or a sky dome does.
    With `outward`, on a planet, there is no one way down, so only closed pieces are judged.
    """
    inside_out = pieces.closed & (_volumes(pieces) < -1e-6 * pieces.areas**1.5)
    if outward:
        return np.asarray(inside_out)
    rise = pieces.face_vectors[:, 2]
    net, plan = pieces.total(rise), pieces.total(np.abs(rise))
    mounds = inside_out | (~pieces.closed & _has_low_rim(pieces) & (net < -0.005 * pieces.areas))
    sheets = ~pieces.closed & ~mounds & (net < -0.5 * plan) & (plan > 0.05 * pieces.areas)
    doubtful = mounds | sheets
    if len(pieces) == 1 or not doubtful.any():
        return np.asarray(doubtful)
    rays, rise = VerticalRays(pieces.corners), np.where(doubtful[pieces.owners], -rise, rise)
    covered, hanging = _surroundings(pieces, rays, rise, np.flatnonzero(doubtful))
    ceilings = sheets & hanging & (pieces.total(pieces.two_sided) == 0)
    backward = doubtful & ~covered & ~ceilings
    if (backward & mounds).any():
        backward &= ~(mounds & _roof_most_ground(pieces, rays, rise))
    return np.asarray(backward)


def _volumes(pieces: Pieces) -> Array:
    """Signed, and measured from a point of each piece, so that a pinhole changes little."""
    anchors = np.zeros((len(pieces), 3))
    anchors[pieces.owners] = pieces.corners[:, 0]
    return pieces.total(vectors.dot(pieces.corners[:, 0] - anchors[pieces.owners], pieces.face_vectors)) / 3


def _has_low_rim(pieces: Pieces) -> Array:
    """Whether each piece is open only in its lower half, like a rock with no bottom and unlike a tunnel."""
    top, depth, rim = np.full((3, len(pieces)), -np.inf)
    a, b, c = pieces.corners[..., 2].T
    np.maximum.at(top, pieces.owners, np.maximum(np.maximum(a, b), c))
    np.maximum.at(depth, pieces.owners, -np.minimum(np.minimum(a, b), c))
    np.maximum.at(rim, pieces.rim_owners, pieces.rims[:, 0, 2])
    return np.asarray(rim < (top - depth) / 2 - pieces.tolerance)


def _probes(pieces: Pieces, rise: Array, chosen: Array, each: int) -> tuple[Array, Array]:
    """So many places on the top of each chosen piece, spread evenly as seen from above, and their pieces."""
    order = np.argsort(pieces.owners, kind="stable")
    running, tops = np.cumsum(rise[order].clip(0)), pieces.total(rise.clip(0))
    owners = np.repeat(chosen, each)
    jitter, u, v = hashing.uniform("probes", np.arange(3)[:, None], np.arange(len(owners)))
    shares = (np.arange(len(owners)) % each + jitter) / each
    triangles = order[np.searchsorted(running[:-1], np.cumsum(tops)[owners] - shares * tops[owners])]
    a, b, c = pieces.corners[triangles].transpose(1, 0, 2)
    u, v = np.abs((u + v > 1) - np.array([u, v]))[..., None]
    return a + u * (b - a) + v * (c - a), owners


def _surroundings(pieces: Pieces, rays: VerticalRays, rise: Array, chosen: Array) -> tuple[Array, Array]:
    """Masks of the chosen pieces that lie under the back of another, and that hang over the front of one."""
    each = int(np.clip(_MOST_PROBES // len(chosen), 1, _PROBES))
    points, owners = _probes(pieces, rise, chosen, each)
    hits = rays.hits(points)
    others, above = pieces.owners[hits.triangle] != owners[hits.point], hits.rise > -pieces.tolerance

    def nearest_faces_up(rows: Array) -> Array:
        probes, firsts = np.unique(hits.point[rows], return_index=True)
        facing_up = rise[hits.triangle[rows[firsts]]] > 0
        return np.asarray(np.bincount(owners[probes], facing_up, len(pieces)) >= _NEARLY_ALL * each)

    overhead, underfoot = np.flatnonzero(others & above), np.flatnonzero(others & ~above)[::-1]
    return nearest_faces_up(overhead), nearest_faces_up(underfoot)


def _roof_most_ground(pieces: Pieces, rays: VerticalRays, rise: Array) -> Array:
    """Whether each piece is over more than half of what faces up in all the others."""
    tops = pieces.total(rise.clip(0))
    each = int(np.clip(_MOST_PROBES // len(pieces), 1, _PROBES))
    points, owners = _probes(pieces, rise, np.flatnonzero(tops), each)
    hits = rays.hits(points)
    over = (hits.rise > pieces.tolerance) & (pieces.owners[hits.triangle] != owners[hits.point])
    probe, roof = np.divmod(
        np.unique((hits.point * len(pieces) + pieces.owners[hits.triangle])[over]), len(pieces)
    )
    return np.asarray(np.bincount(roof, tops[owners[probe]] / each, len(pieces)) > (tops.sum() - tops) / 2)

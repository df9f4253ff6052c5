"""Colliders for engines that take a mesh's hull in its place."""

from collections.abc import Iterator

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.combine import compact, merge, take_faces
from plants.geometry.model import Geometry
from plants.modelling.hull import convex_hull
from plants.scene.islands import find_islands
from plants.scene.scene import submesh

_MOST_TRIANGLES = 512  # about as many as engines allow a hull
_SLACK = 0.15  # how deep a hollow may be, as a share of the least width
_DEEPEST = 0.25  # and in metres
_HALVINGS = 4
_UPWARD = 0.5  # the share of a ground's area that it covers, at least, when seen from above


def is_convex(mesh: Geometry) -> bool:
    """Whether a hull would do in a collider's place. Bending leaves a box's sides a little out of true."""
    if len(mesh.faces) > _MOST_TRIANGLES:
        return False
    hollow, width = _hollow_and_width(mesh)
    return hollow <= min(_SLACK * width, _DEEPEST)


def convex_pieces(mesh: Geometry, may_be_ground: bool) -> tuple[list[Geometry], Geometry]:
    """Hulls for each connected piece of a triangle mesh, and the pieces that none would fit.

    A piece is halved until hulls fit it, so a bent trunk becomes a stack.
    """
    hulls: list[Geometry] = []
    rest = []
    for island in islands(mesh):
        parts = [] if may_be_ground and _is_ground(island) else list(_halved(island, _HALVINGS))
        if parts and all(_hollow_and_width(part)[0] <= 2 * _DEEPEST for part in parts):
            hulls += map(_hull, parts)
        else:
            rest.append(island)
    return hulls, merge(rest)


def islands(mesh: Geometry) -> Iterator[Geometry]:
    """Its connected pieces."""
    if len(mesh.faces):
        owners = find_islands(mesh).of_faces
        for faces in np.split(np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners))[:-1]):
            yield submesh(mesh, faces)


def _is_ground(mesh: Geometry) -> bool:
    """A closed shape faces down as much as up."""
    faces = normals.face_vectors(mesh)
    return bool(abs(faces[:, 2].sum()) > _UPWARD * vectors.lengths(faces).sum())


def _halved(mesh: Geometry, halvings: int) -> Iterator[Geometry]:
    if not halvings or is_convex(mesh):
        yield mesh
        return
    along = mesh.positions[mesh.triangles, np.ptp(mesh.positions, axis=0).argmax()]
    # By their spans, so that the triangles between two rings of a trunk stay together.
    middles = along.min(axis=1) + along.max(axis=1)
    is_lower = middles <= (middles.min() + middles.max()) / 2
    for half in (is_lower, ~is_lower):
        for island in islands(compact(take_faces(mesh, half))):
            yield from _halved(island, halvings - 1)


def _hull(mesh: Geometry) -> Geometry:
    """What is flat has none, and stays as it is."""
    hull = convex_hull(Geometry({"position": mesh.positions}))
    return Geometry.of(hull.positions, hull.faces) if len(hull.faces) else mesh


def _hollow_and_width(mesh: Geometry) -> tuple[float, float]:
    """How far inside its hull its surface goes, and that hull's least width."""
    hull = convex_hull(Geometry({"position": mesh.positions}))
    if not len(hull.faces):
        return 0.0, 0.0
    places = np.concatenate([mesh.positions, mesh.positions[mesh.triangles].mean(axis=1)])
    faces = normals.face_vectors(hull)
    outward = vectors.unit(faces[vectors.lengths(faces) > 0]).T
    heights = hull.positions @ outward
    blocks = np.array_split(places, len(places) // 1024 + 1)
    hollow = max((heights.max(axis=0) - block @ outward).min(axis=1).max() for block in blocks)
    return float(hollow), float(np.ptp(heights, axis=0).min())

"""Colliders for engines that take a mesh's hull in its place."""

from collections.abc import Iterator

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.combine import compact, take_faces
from plants.geometry.model import Geometry
from plants.modelling.hull import convex_hull
from plants.scene.islands import find_islands
from plants.scene.scene import submesh

_MOST_TRIANGLES = 512  # about as many as engines allow a hull
_SLACK = 0.15  # how deep a hollow may be, as a share of the least width
_HALVINGS = 4


def is_convex(mesh: Geometry) -> bool:
    """Whether a hull would do in a collider's place. Bending leaves a box's sides a little out of true."""
    if len(mesh.faces) > _MOST_TRIANGLES:
        return False
    hull = convex_hull(Geometry({"position": mesh.positions}))
    if not len(hull.faces):
        return True
    places = np.concatenate([mesh.positions, mesh.positions[mesh.triangles].mean(axis=1)])
    faces = normals.face_vectors(hull)
    heights = places @ vectors.unit(faces[vectors.lengths(faces) > 0]).T
    depths = heights.max(axis=0) - heights
    return bool(depths.min(axis=1).max() <= _SLACK * depths.max(axis=0).min())


def convex_pieces(mesh: Geometry, halvings: int = _HALVINGS) -> Iterator[Geometry]:
    """Each connected piece of a triangle mesh, halved until a hull fits it: a bent trunk becomes a stack."""
    if not len(mesh.faces):
        return
    owners = find_islands(mesh).of_faces
    for faces in np.split(np.argsort(owners, kind="stable"), np.cumsum(np.bincount(owners))[:-1]):
        piece = submesh(mesh, faces)
        if is_convex(piece):
            yield piece
        elif not halvings:
            hull = convex_hull(Geometry({"position": piece.positions}))
            yield Geometry.of(hull.positions, hull.faces) if len(hull.faces) else piece
        else:
            along = piece.positions[piece.triangles, np.ptp(piece.positions, axis=0).argmax()]
            # By their spans, so that the triangles between two rings of a trunk stay together.
            middles = along.min(axis=1) + along.max(axis=1)
            is_lower = middles <= (middles.min() + middles.max()) / 2
            for half in (is_lower, ~is_lower):
                yield from convex_pieces(compact(take_faces(piece, half)), halvings - 1)

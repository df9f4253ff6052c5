"""Tangents for normal maps, on triangles with a `normal` on their points.

They are glTF's: (n, 4), the direction in which U grows, and the sign that gives V's from normal × tangent.
"""

from dataclasses import replace

import numpy as np

from plants.geometry.blocks import in_blocks
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array


def with_tangents(mesh: Geometry) -> Geometry:
    """With a `tangent` on every point. Points on a line where the UVs are mirrored are doubled, one for each half."""
    if not len(mesh.faces):
        return mesh
    from scipy.sparse import csc_array

    faces, count = mesh.faces, len(mesh)
    directions, mirrored = _face_tangents(mesh)
    # Each point has two sums: of its plain faces, and `count` rows further on, of its mirrored ones.
    rows = faces.indices + np.repeat(mirrored * np.int32(count), 3)
    ones = np.ones(len(rows), np.float32)
    sums = csc_array((ones, rows, faces.offsets), shape=(2 * count, len(faces))) @ directions
    has_plain, has_mirrored = (sums[:, 3] > 0).reshape(2, count)
    both = np.flatnonzero(has_plain & has_mirrored)
    chosen = np.concatenate([np.arange(count) + count * (has_mirrored & ~has_plain), both + count])
    if len(both):
        numbers = np.tile(np.arange(count, dtype=np.int32), 2)
        numbers[both + count] = count + np.arange(len(both))
        points = {name: np.concatenate([old, old.take(both, axis=0)]) for name, old in mesh.points.items()}
        mesh = replace(mesh, points=points, faces=Chains(numbers.take(rows), faces.offsets))
    tangents = np.empty((len(mesh), 4), np.float32)

    def work(block: slice) -> None:
        along, normal = sums.take(chosen[block], axis=0)[:, :3], mesh.points["normal"][block]
        tangents[block, :3] = _square_to(*map(np.ascontiguousarray, (along.T, normal.T))).T
        tangents[block, 3] = np.where(chosen[block] < count, 1, -1)

    in_blocks(len(mesh), work)
    return mesh.with_points(tangent=tangents)


def _face_tangents(mesh: Geometry) -> tuple[Array, Array]:
    """(faces, 4) weighted directions of U and a 1, or zeros where UVs have no area; and which faces are mirrored."""
    directions, mirrored = np.zeros((len(mesh.faces), 4), np.float32), np.zeros(len(mesh.faces), bool)
    if "uv" not in mesh.points:
        return directions, mirrored

    def work(block: slice) -> None:
        corners = mesh.triangles[block].T.astype(np.intp)
        place, uv, normal = (mesh.points[name].take(corners, axis=0) for name in ("position", "uv", "normal"))
        first, second = (np.ascontiguousarray((place[n] - place[0]).T) for n in (1, 2))
        (u1, v1), (u2, v2) = (uv[1] - uv[0]).T, (uv[2] - uv[0]).T
        turn = np.sign(u1 * v2 - u2 * v1)
        directions[block, :3], directions[block, 3] = (
            (first * (v2 * turn) - second * (v1 * turn)).T,
            np.abs(turn),
        )
        # A model file's normals may point against its winding.
        facing = (_cross(first, second) * (normal[0] + normal[1] + normal[2]).T).sum(axis=0)
        mirrored[block] = np.where(facing < 0, -turn, turn) < 0

    in_blocks(len(mirrored), work)
    return directions, mirrored


def _square_to(along: Array, normal: Array) -> Array:
    """(3, n) unit vectors as near `along` as is square to the normals. Any will do where it has no such part."""
    along = along / np.abs(along).max(axis=0).clip(1e-30)
    across = _cross(normal, along)
    if (lost := np.abs(across).max(axis=0) < 1e-4).any():
        spare = np.eye(3, dtype=np.float32)[:, np.abs(normal[:, lost]).argmin(axis=0)]
        across[:, lost] = _cross(normal[:, lost], spare)
    tangent = _cross(across, normal)
    return np.asarray(tangent / np.sqrt((tangent * tangent).sum(axis=0)).clip(1e-30))


def _cross(a: Array, b: Array) -> Array:
    """Of (3, n) arrays, which is several times faster than of (n, 3) ones."""
    return np.array([a[i] * b[j] - a[j] * b[i] for i, j in ((1, 2), (2, 0), (0, 1))])

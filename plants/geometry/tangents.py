"""Tangents for normal maps, on triangles with `normal` and `uv` on their points.

They are glTF's: (n, 4), the direction in which U grows, and the sign that gives V's from normal × tangent.
"""

from dataclasses import replace

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.blocks import in_blocks
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array


def with_tangents(mesh: Geometry) -> Geometry:
    """With a `tangent` on every point. Points on a line where the UVs are mirrored are doubled, one for each half."""
    if not len(mesh.faces):
        return mesh
    along_u, sides = _face_tangents(mesh)
    corners, count = mesh.triangles, len(mesh)
    plain, mirrored = np.zeros(count, bool), np.zeros(count, bool)
    plain[corners[sides > 0]], mirrored[corners[sides < 0]] = True, True
    signs = np.where(mirrored & ~plain, -1, 1)
    if len(both := np.flatnonzero(plain & mirrored)):
        twins = np.arange(count, dtype=np.int32)
        twins[both] = count + np.arange(len(both))
        mesh = replace(
            mesh,
            points=tables.take(mesh.points, np.concatenate([np.arange(count), both])),
            faces=Chains.of(np.where(sides[:, None] < 0, twins[corners], corners)),
        )
        signs = np.concatenate([signs, np.full(len(both), -1)])

    from scipy.sparse import csc_array

    faces, normal = mesh.faces, mesh.points["normal"]
    ones = np.ones(len(faces.indices), np.float32)
    sums = csc_array((ones, faces.indices, faces.offsets), shape=(len(mesh), len(faces))) @ along_u
    # Crossing twice stays square to the normal even where the sum is nearly along it, as at a pole.
    across = vectors.unit(np.cross(normal, vectors.unit(sums, (1, 0, 0))), (0, 0, 0))
    tangent = np.cross(across, normal)
    if (lost := vectors.lengths(tangent) < 0.5).any():
        tangent[lost] = np.cross(normal[lost], np.eye(3)[np.abs(normal[lost]).argmin(axis=1)])
    return mesh.with_points(tangent=np.column_stack([vectors.unit(tangent), signs]).astype(np.float32))


def _face_tangents(mesh: Geometry) -> tuple[Array, Array]:
    """The (faces, 3) directions of U, weighted by size, and each face's sign: 0 if its UVs have no area."""
    along_u, sides = np.zeros((len(mesh.faces), 3), np.float32), np.zeros(len(mesh.faces), np.int8)
    if "uv" not in mesh.points:
        return along_u, sides

    def work(block: slice) -> None:
        corners = mesh.triangles[block].T
        place, uv, normal = (mesh.points[name].take(corners, axis=0) for name in ("position", "uv", "normal"))
        edge, step = place[1:] - place[0], uv[1:] - uv[0]
        turn = np.sign(step[0, :, 0] * step[1, :, 1] - step[1, :, 0] * step[0, :, 1])
        along_u[block] = (edge[0] * step[1, :, 1:] - edge[1] * step[0, :, 1:]) * turn[:, None]
        # A model file's normals may point against its winding.
        sides[block] = np.where(vectors.dot(np.cross(*edge), normal.sum(axis=0)) < 0, -turn, turn)

    in_blocks(len(sides), work)
    return along_u, sides

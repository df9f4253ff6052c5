"""Loose points and lines as beads and wires, so that they are lit and shadowed like anything else."""

from dataclasses import replace

import numpy as np

from plants.geometry import vectors
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.scene.bake import bake
from plants.scene.scene import Scene

_MOST = 100_000  # of each; past that an even sample is shown
_BEAD = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)], np.float32)
_BEAD_FACES = np.array([face for i in range(4) for face in ((i, (i + 1) % 4, 4), ((i + 1) % 4, i, 5))])
_WIRE_FACES = np.array([(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)])


def marker_scene(loose: Geometry, radius: float) -> Scene:
    """A scene of them, sized for a picture of a sphere of this radius."""
    if not len(loose):
        return Scene()
    lines = loose.lines
    free = np.ones(len(loose), bool)
    free[lines.indices] = False
    joined = np.ones(len(lines.indices), bool)
    joined[lines.offsets[1:] - 1] = False
    first = _sample_rows(np.flatnonzero(joined))
    starts, ends = (loose.positions[lines.indices[first + step]] for step in (0, 1))
    points = _sample_rows(loose.positions[free])
    bead = radius * float(np.clip(0.25 / np.sqrt(len(points) + 1), 0.002, 0.02))
    beads = _copied_mesh(points[:, None] + _BEAD * bead, np.tile(_BEAD, (len(points), 1, 1)), _BEAD_FACES)
    across = vectors.between((0, 0, 1), vectors.unit(ends - starts)) @ _BEAD[:4].T
    ring = np.tile(across.transpose(0, 2, 1), (1, 2, 1))
    centres = np.repeat(np.stack([starts, ends], axis=1), 4, axis=1)
    wires = _copied_mesh(centres + ring * radius * 0.005, ring, _WIRE_FACES)
    painted = (
        beads.with_material(Material("points", (1.0, 0.75, 0.3))),
        wires.with_material(Material("lines", (0.55, 0.85, 1.0))),
    )
    return replace(bake(merge(painted)), loose=Geometry())


def _sample_rows(rows: Array) -> Array:
    return rows[:: len(rows) // _MOST + 1]


def _copied_mesh(positions: Array, normals: Array, faces: Array) -> Geometry:
    """Geometry from (copies, points, 3) arrays, and the faces of one copy."""
    count, each = positions.shape[:2]
    indices = (faces + each * np.arange(count)[:, None, None]).reshape(-1, faces.shape[1])
    return Geometry.of(positions, indices, normal=normals.reshape(-1, 3).astype(np.float32))

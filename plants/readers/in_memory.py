"""Meshes that a game hands to Import Model in place of a file."""

from pathlib import Path
from typing import Any

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry.model import Chains, Geometry
from plants.geometry.seams import join_seams
from plants.readers.builder import FARTHEST, ModelBuilder, check_indices


def from_arrays(vertices: Any, faces: Any) -> Geometry:
    """A mesh from (n, 3) positions, and polygons as rows of vertex numbers that may differ in length."""
    try:
        positions = np.array(vertices, float)
        sizes = np.array(
            [len(face) for face in faces]
            if not isinstance(faces, np.ndarray)
            else [faces.shape[1]] * len(faces)
        )
        indices = (
            np.concatenate(faces) if len(faces) and not isinstance(faces, np.ndarray) else np.ravel(faces)
        )
    except (TypeError, ValueError, IndexError) as error:
        raise SporelingError(
            "the vertices must be rows of three numbers, and the faces rows of their numbers."
        ) from error
    if not positions.size and not len(sizes):
        return Geometry()
    if positions.ndim != 2 or positions.shape[1] != 3 or not np.abs(positions).max() < FARTHEST:
        raise SporelingError("each vertex must be three finite numbers.")
    if len(sizes) and (
        indices.dtype.kind not in "iu" or len(indices) != sizes.sum() or indices.ndim != 1 or sizes.min() < 3
    ):
        raise SporelingError("each face must be three or more whole numbers.")
    check_indices(indices, len(positions), "a face")
    return Geometry.of(positions, Chains.sized(np.array(indices), sizes))


def from_node(model: Any, most_triangles: int) -> Geometry:
    """The meshes under a Panda3D NodePath, with its own transform and materials. Of levels, the finest."""
    from plants.readers.formats.panda.scene import collect_node
    from plants.readers.model import Model

    if model.is_empty():
        raise SporelingError("the NodePath is empty.")
    builder = ModelBuilder(Path("model"), "model", most_triangles)
    collect_node(builder, model.node())
    if not builder.meshes:
        return Geometry()
    return join_seams(
        Model(builder.meshes, builder.socket_table(), (), (), (), roles=builder.roles()).geometry()
    )

"""What a model file holds."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from plants.geometry import normals, vectors
from plants.geometry.triangulate import triangulate
from plants.kitbash.importing.sockets import direction, sockets_for
from plants.readers.model import read_model


def inspect(file: str | os.PathLike[str]) -> dict[str, Any]:
    """The figures of a model file, in metres with Z up, as `sporeling inspect --json` prints them."""
    model = read_model(Path(file))
    mesh = triangulate(model.geometry())
    own, proposed = sockets_for(mesh)
    return {
        "triangles": mesh.triangle_count,
        "area": _rounded(vectors.lengths(normals.face_vectors(mesh).astype(float)).sum()),
        "size": [_rounded(length) for length in np.ptp(mesh.positions.astype(float), axis=0)],
        "sockets": [
            {
                "name": socket.name,
                "position": [_rounded(round(x, 9)) for x in socket.position],
                "direction": (direction(socket).round(6) + 0.0).tolist(),
                "proposed": not own,
            }
            for socket in own or proposed
        ],
        "meshes": list(model.meshes),
        "levels": [sum(model.meshes[name].triangle_count for name in names) for names in model.levels()],
        "colliders": model.colliders(),
        "textures": list(model.textures),
        "warnings": list(model.warnings),
    }


def _rounded(value: float) -> float:
    """Without the digits that 32-bit positions never had."""
    return float(f"{value:.7g}") + 0.0

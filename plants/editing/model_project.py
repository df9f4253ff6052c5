"""A project that scatters a model file."""

from pathlib import Path

import numpy as np

from plants.base import limits
from plants.graph import edits
from plants.graph.document import Document
from plants.readers.cache import cached_model
from plants.readers.model import model_name
from plants.readers.pivots import find_foot

_COUNT = 20
_TRIANGLES = 2_000_000  # past this in all, the plants share a few variants
_FARTHEST = 1e4


def scattered_model(path: Path) -> Document:
    """The nodes Seed, Distort and Model, with spacing to suit the model's size."""
    mesh = cached_model(path, limits.TRIANGLES).geometry()
    reach = np.linalg.norm((mesh.positions - find_foot(mesh))[:, :2], axis=1).max()
    width = float(f"{np.clip(max(2 * reach, np.ptp(mesh.positions[:, 2]) / 5), 1e-4, _FARTHEST):.2g}")
    heavy = mesh.triangle_count * _COUNT > _TRIANGLES
    document = edits.add(Document(title=model_name(path), category="Models"), "Seed")
    document = edits.add(document, "Distort", parent="Seed")
    document = edits.add(document, "Import Model", "Model", parent="Distort")
    for node, setting, value in (
        ("Seed", "count", _COUNT),
        ("Seed", "radius", round(4.5 * width, 6)),
        ("Seed", "min_separation", round(0.9 * width, 6)),
        ("Seed", "scale", "0.75..1.15"),
        ("Seed", "tilt", "0..5"),
        ("Seed", "variants", max(_TRIANGLES // mesh.triangle_count, 1) if heavy else 0),
        ("Distort", "bend", "0..15"),
        ("Model", "file", path),
        ("Model", "origin", "base"),
        ("Model", "flex", 0.5),
    ):
        document = edits.set_value(document, node, setting, value)
    return edits.set_range(document, "Seed", "scale", {"between": "0.85..1", "spread": 0.2})

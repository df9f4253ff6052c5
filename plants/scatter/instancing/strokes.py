"""What brush strokes leave of the plants."""

from collections.abc import Callable, Sequence

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.scatter.grounds.surface import on_segments
from plants.scatter.records import Record


def stroke_density(
    strokes: Sequence[Record], positions: Array, drape: Callable[[Array], Array], before: Array | None = None
) -> Array:
    """The share of plants that the strokes leave at (n, 3) positions. The outer third of a brush is soft.

    `drape` lays points on the ground. A stroke looks only at the plants near it.
    """
    from scipy.spatial import cKDTree

    density = np.ones(len(positions)) if before is None else before.copy()
    plan = cKDTree(positions[:, :2], balanced_tree=False)
    points = drape(np.concatenate([stroke["points"] for stroke in strokes]))
    ends = np.cumsum([len(stroke["points"]) for stroke in strokes])
    for stroke, stops in zip(strokes, np.split(points, ends[:-1]), strict=True):
        radius, low, high = stroke["radius"], stops[:, :2].min(axis=0), stops[:, :2].max(axis=0)
        boxed = plan.query_ball_point((low + high) / 2, (high - low).max() / 2 + radius, p=np.inf)
        rows = np.array(boxed, np.intp)
        near, distance = positions[rows], np.full(len(rows), np.inf)
        for start, end in zip(stops, [*stops[1:], stops[-1]], strict=True):
            np.minimum(distance, vectors.lengths(on_segments(near, start, end) - near), out=distance)
        cover = vectors.smoothstep(radius, radius * 2 / 3, distance) * stroke.get("strength", 1)
        density[rows] += (stroke["density"] - density[rows]) * cover
    return density

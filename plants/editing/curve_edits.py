"""Paths and clearings: Curves that are wired into a Level."""

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import SporelingError
from plants.editing.layer_edits import with_a_level
from plants.editing.level_edits import on_plan
from plants.geometry import vectors
from plants.geometry.tables import Array
from plants.graph import edits
from plants.graph.document import Document
from plants.scatter.grounds.surface import on_segments

TITLES = {"paths": "Path", "clearings": "Clearing"}  # by the Level's input
FEWEST = {"paths": 2, "clearings": 3}  # points


def curves(document: Document, level: str) -> dict[str, str]:
    """The input that each of a Level's paths and clearings feeds, by its name."""
    return {name: slot for slot in TITLES for name in document.node(level).inputs.get(slot, ())}


def add_curve(
    document: Document, slot: str, points: ArrayLike | str, name: str | None = None, level: str = ""
) -> Document:
    """With a smooth path or clearing through points, whose heights do not matter. It is the last of `nodes`."""
    document, first = with_a_level(document)
    name = edits.free_name(document.by_name, TITLES[slot]) if name is None else name
    document = edits.update(edits.add(document, "Curve", name, level or first, slot), name, ranges={})
    places = on_plan(points)
    spread = np.linalg.matrix_rank(places[:, :2] - places[:1, :2], tol=1e-6) if len(places) else 0
    if spread < FEWEST[slot] - 1:
        needs = "two different points" if slot == "paths" else "three points that are not in one line"
        raise SporelingError(f"A {TITLES[slot].lower()} needs at least {needs}.")
    document = edits.set_value(document, name, "points", places.tolist())
    return edits.set_value(document, name, "closed", slot == "clearings")


def with_point(points: Array, point: Array, closed: bool) -> Array:
    """(n, 3) points with one more, between the two that it is nearest to from above."""
    starts, ends = (each[: None if closed else -1, :2] for each in (points, np.roll(points, -1, axis=0)))
    gaps = vectors.lengths(on_segments(point[:2], starts, ends) - point[:2])
    return np.insert(points, int(gaps.argmin()) + 1, point, axis=0)


def simplified(points: Array, tolerance: float) -> Array:
    """The few of (n, 3) points that keep within a distance of the rest, seen from above: by Douglas and Peucker."""
    plan, kept = points[:, :2], {0, len(points) - 1}
    spans = [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        between = plan[first + 1 : last]
        gaps = vectors.lengths(on_segments(between, plan[first], plan[last]) - between)
        if gaps.max(initial=0) > tolerance:
            kept.add(worst := first + 1 + int(gaps.argmax()))
            spans += [(first, worst), (worst, last)]
    return points[sorted(kept)]

"""What the viewport, the command line and the API do to Seeds. Each function returns a new document.

A plant is known by the name of its Seed (a pool's `source`) and its `id` among that Seed's placements.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import NodeError
from plants.geometry.hashing import hashed
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.grounds import top_level
from plants.graph.layouts import layout_stamp
from plants.scatter.records import Record, origin_seed


def seeds(document: Document) -> list[str]:
    """The top-level Seeds: those that are not part of another's plant."""
    nodes = top_level(document, ("ground", "avoid", "gather"))
    return [node.name for node in nodes if node.declaration.scatters and not node.bypassed]


def _seed(document: Document, name: str) -> NodeData:
    node = document.node(name)
    if not node.declaration.scatters:
        raise NodeError(name, f"it is a {node.kind}, and only a Seed has plants to edit.")
    return node


def edit_of(document: Document, name: str, plant: int) -> Record:
    """What was done to a plant: any of the keys `roll`, `deleted`, `position` and `pin`."""
    return next((edit for edit in _seed(document, name).value("edits") if edit["plant"] == plant), {})


def _with_edit(document: Document, name: str, plant: int, **changes: Any) -> Document:
    edit = {**edit_of(document, name, plant), "plant": np.asarray(plant).tolist(), **changes}
    others = [other for other in document.node(name).value("edits") if other["plant"] != plant]
    return edits.set_value(
        document, name, "edits", [*others, {k: v for k, v in edit.items() if v is not None}]
    )


def reroll(document: Document, name: str, plant: int) -> Document:
    """With another individual of the same species in the plant's place."""
    return _with_edit(document, name, plant, roll=edit_of(document, name, plant).get("roll", 0) + 1)


def delete(document: Document, name: str, plant: int) -> Document:
    return _with_edit(document, name, plant, deleted=True)


def move(document: Document, name: str, plant: int, position: ArrayLike) -> Document:
    """With the plant on the ground under or over `position`, whatever the spacing and the region."""
    edit, now = edit_of(document, name, plant), layout_stamp(document, document.node(name))
    held = edit.get("pin")
    if held and not now.items() <= held.items():
        # Others have made way for it where it stands. They go on doing so here, so that none of them moves.
        site = edit.get("position", held["position"])
        held = {**now, "position": site, "origin": origin_seed(held), "obstacle": True}
    return _with_edit(document, name, plant, position=np.asarray(position).tolist(), pin=held)


def pin(document: Document, name: str, plant: int, cache: Cache | None = None) -> Document:
    """With the plant kept as and where it is through a new layout, seed or count.

    It evaluates the Seed to find the plant, which costs nothing if `cache` holds it.
    """
    if "pin" in edit_of(document, name, plant):
        return document
    evaluator, node = Evaluator(document, cache), document.node(name)
    for pool in evaluator.evaluate(name).geometry.pools:
        if pool.source == name and len(sites := pool.placements["site"][pool.placements["id"] == plant]):
            held = {**layout_stamp(document, node), "position": sites[0].tolist()}
            return _with_edit(document, name, plant, pin=held)
    raise NodeError(name, f"it has no plant with the id {plant}.")


def unpin(document: Document, name: str, plant: int) -> Document:
    return _with_edit(document, name, plant, pin=None)


def restore(document: Document, name: str, plant: int) -> Document:
    """With every edit to one plant undone."""
    return _with_edit(document, name, plant, roll=None, deleted=None, position=None, pin=None)


def _cleared(document: Document, name: str | None, setting: str) -> Document:
    for seed in seeds(document) if name is None else [_seed(document, name).name]:
        document = edits.set_value(document, seed, setting, [])
    return document


def clear_edits(document: Document, name: str | None = None) -> Document:
    """Without the single-plant edits of one Seed, or of all."""
    return _cleared(document, name, "edits")


def paint(
    document: Document, name: str | None, points: ArrayLike, radius: float, density: float = 0.0
) -> Document:
    """With a brush stroke through (n, 3) points on one Seed, or on all. Density 0 erases; 1 brings back."""
    stroke = {
        "points": np.round(np.atleast_2d(np.asarray(points, float)), 5).tolist(),
        "radius": float(radius),
        "density": float(density),
    }
    for seed in seeds(document) if name is None else [name]:
        document = edits.set_value(
            document, seed, "strokes", [*_seed(document, seed).value("strokes"), stroke]
        )
    return document


def clear_strokes(document: Document, name: str | None = None) -> Document:
    """Without the brush strokes of one Seed, or of all."""
    return _cleared(document, name, "strokes")


def new_layout(document: Document, seed: int) -> Document:
    """With the same plants in other places, in every top-level Seed whose layout is not locked."""
    for name in seeds(document):
        if "layout" not in document.node(name).locked:
            document = edits.set_value(document, name, "layout", int(hashed(seed)[0]) % 1_000_000 + 1)
    return document

"""What the viewport, the command line and the API do to Seeds and Layers. Each function returns a new document.

A plant is known by the name of its Seed (a pool's `source`) and its `id` among that Seed's placements.
"""

import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import NodeError
from plants.geometry import tables
from plants.geometry.hashing import hashed
from plants.geometry.tables import Array
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.grounds import top_level
from plants.graph.layouts import layout_stamp
from plants.scatter.records import Record, origin_seed

# A pin moves no plant, so the sites that one found serve the next. By the `id` of its document, and the Seed.
_SITES_AFTER_PIN: dict[tuple[int, str], tuple[Array, Array]] = {}


def seeds(document: Document) -> list[str]:
    """The top-level Seeds: those that are not part of another's plant."""
    nodes = top_level(document, ("ground", "avoid", "gather"))
    return [node.name for node in nodes if node.declaration.scatters and not node.bypassed]


def _seed(document: Document, name: str) -> NodeData:
    node = document.node(name)
    if not node.declaration.scatters:
        raise NodeError(name, f"it is a {node.kind}, and only a Seed or a Layer has plants to edit.")
    return node


def _rows_of(records: Sequence[Record], plant: int) -> slice:
    """Where a plant's edit is, or would go, among edits in order of plant."""
    if not isinstance(plant, int | float | np.number):  # checking its record says what is wrong
        return slice(0, 0)
    key = itemgetter("plant")
    return slice(bisect_left(records, plant, key=key), bisect_right(records, plant, key=key))


def edit_of(document: Document, name: str, plant: int) -> Record:
    """What was done to a plant: any of the keys `roll`, `deleted`, `position` and `pin`."""
    records = _seed(document, name).value("edits")
    return next(iter(records[_rows_of(records, plant)]), {})


def with_edit(document: Document, name: str, plant: int, **changes: Any) -> Document:
    edit = {**edit_of(document, name, plant), "plant": np.asarray(plant).tolist(), **changes}
    rows = _rows_of(document.node(name).value("edits"), plant)
    return edits.splice_records(
        document, name, "edits", rows, [{k: v for k, v in edit.items() if v is not None}]
    )


def reroll(document: Document, name: str, plant: int) -> Document:
    """With another individual of the same species in the plant's place."""
    return with_edit(document, name, plant, roll=edit_of(document, name, plant).get("roll", 0) + 1)


def delete(document: Document, name: str, plant: int) -> Document:
    return with_edit(document, name, plant, deleted=True)


def move(document: Document, name: str, plant: int, position: ArrayLike) -> Document:
    """With the plant on the ground under or over `position`, whatever the spacing and the region."""
    if _seed(document, name).declaration.is_layer:
        return with_edit(document, name, plant, position=np.asarray(position).tolist())
    edit, now = edit_of(document, name, plant), layout_stamp(document, document.node(name))
    held = edit.get("pin")
    if held and not now.items() <= held.items():
        # Others have made way for it where it stands. They go on doing so here, so that none of them moves.
        site = edit.get("position", held["position"])
        held = {**now, "position": site, "origin": origin_seed(held), "obstacle": True}
    return with_edit(document, name, plant, position=np.asarray(position).tolist(), pin=held)


def pin(document: Document, name: str, plant: int, cache: Cache | None = None) -> Document:
    """With the plant kept as and where it is through a new layout, seed or count.

    It evaluates the Seed to find the plant, which costs nothing if `cache` holds it, or after another pin.
    """
    if _seed(document, name).declaration.is_layer:
        raise NodeError(name, "a Layer's plants need no pins. One that you move stays where you put it.")
    if "pin" in edit_of(document, name, plant):
        return document
    key = (id(document), name)
    ids, sites = found = _SITES_AFTER_PIN.pop(key, None) or _sites(document, name, cache)
    rows = np.searchsorted(ids, [plant, plant + 1]) if isinstance(plant, int | float | np.number) else (0, 0)
    if rows[0] == rows[1]:
        raise NodeError(name, f"it has no plant with the id {plant}.")
    held = {**layout_stamp(document, document.node(name)), "position": sites[rows[0]].tolist()}
    pinned = with_edit(document, name, plant, pin=held)
    _SITES_AFTER_PIN.clear()
    _SITES_AFTER_PIN[key := (id(pinned), name)] = found
    weakref.finalize(pinned, _SITES_AFTER_PIN.pop, key, None)
    return pinned


def _sites(document: Document, name: str, cache: Cache | None) -> tuple[Array, Array]:
    """The ascending ids of a Seed's plants, and their (n, 3) sites."""
    pools = Evaluator(document, cache).evaluate(name).geometry.pools
    own = [pool.placements for pool in pools if pool.source == name]
    table = tables.concatenate([{"id": np.zeros(0, np.int64), "site": np.zeros((0, 3))}, *own])
    order = np.argsort(table["id"])
    return table["id"][order], table["site"][order]


def unpin(document: Document, name: str, plant: int) -> Document:
    return with_edit(document, name, plant, pin=None)


def restore(document: Document, name: str, plant: int) -> Document:
    """With every edit to one plant undone."""
    return with_edit(
        document, name, plant, **{key: None for key in edit_of(document, name, plant) if key != "plant"}
    )


def _cleared(document: Document, name: str | None, setting: str) -> Document:
    for seed in seeds(document) if name is None else [_seed(document, name).name]:
        document = edits.set_value(document, seed, setting, [])
    return document


def clear_edits(document: Document, name: str | None = None) -> Document:
    """Without the single-plant edits of one Seed, or of all."""
    return _cleared(document, name, "edits")


def paint(
    document: Document,
    name: str | None,
    points: ArrayLike,
    radius: float,
    density: float = 0.0,
    strength: float = 1.0,
) -> Document:
    """With a brush stroke through (n, 3) points on one Seed or Layer, or on all.

    Density 0 erases, and 1 brings back or adds. `strength` is how far it goes from what is there to that.
    """
    stroke = {
        "points": np.round(np.atleast_2d(np.asarray(points, float)), 5).tolist(),
        "radius": float(radius),
        "density": float(density),
        "strength": float(strength),
    }
    for seed in seeds(document) if name is None else [name]:
        end = len(_seed(document, seed).value("strokes"))
        document = edits.splice_records(document, seed, "strokes", slice(end, end), [stroke])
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

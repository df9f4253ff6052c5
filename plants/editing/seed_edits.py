"""What the viewport, the command line and the API do to Seeds. Each function returns a new document.

A plant is known by the name of its Seed (a pool's `source`) and its `id` among that Seed's placements.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import NodeError, SporelingError
from plants.geometry.hashing import hashed
from plants.geometry.tables import Array
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.nodes.import_model import ground_meshes
from plants.nodes.seed_ground import top_level
from plants.readers import rasters
from plants.scatter.records import Record
from plants.scatter.surface import Surface


def seeds(document: Document) -> list[str]:
    """The top-level Seeds: those that are not part of another's plant."""
    nodes = top_level(document, ("ground", "avoid", "gather"))
    return [node.name for node in nodes if node.kind == "Seed" and not node.bypassed]


def _seed(document: Document, name: str) -> NodeData:
    node = document.node(name)
    if node.kind != "Seed":
        raise NodeError(name, f"it is a {node.kind}, and only a Seed has plants to edit.")
    return node


def edit_of(document: Document, name: str, plant: int) -> Record:
    """What was done to a plant: any of the keys `roll`, `deleted`, `position` and `pin`."""
    return next((edit for edit in _seed(document, name).value("edits") if edit["plant"] == plant), {})


def _changed(document: Document, name: str, plant: int, **changes: Any) -> Document:
    edit = {**edit_of(document, name, plant), "plant": np.asarray(plant).tolist(), **changes}
    others = [other for other in document.node(name).value("edits") if other["plant"] != plant]
    return edits.set_value(
        document, name, "edits", [*others, {k: v for k, v in edit.items() if v is not None}]
    )


def reroll(document: Document, name: str, plant: int) -> Document:
    """With another individual of the same species in the plant's place."""
    return _changed(document, name, plant, roll=edit_of(document, name, plant).get("roll", 0) + 1)


def delete(document: Document, name: str, plant: int) -> Document:
    return _changed(document, name, plant, deleted=True)


def move(document: Document, name: str, plant: int, position: ArrayLike) -> Document:
    """With the plant on the ground under or over `position`, whatever the spacing and the region."""
    return _changed(document, name, plant, position=np.asarray(position).tolist())


def pin(document: Document, name: str, plant: int, cache: Cache | None = None) -> Document:
    """With the plant kept as and where it is through a new layout, seed or count.

    It evaluates the Seed to find the plant, which costs nothing if `cache` holds it.
    """
    if "pin" in edit_of(document, name, plant):
        return document
    evaluator, node = Evaluator(document, cache), document.node(name)
    for pool in evaluator.evaluate(name).geometry.pools:
        if pool.source == name and len(sites := pool.placements["site"][pool.placements["id"] == plant]):
            layout = node.value("layout")
            chances = {"seed": document.seed, "layout": layout if isinstance(layout, int) else 0}
            return _changed(document, name, plant, pin={**chances, "position": sites[0].tolist()})
    raise NodeError(name, f"it has no plant with the id {plant}.")


def unpin(document: Document, name: str, plant: int) -> Document:
    return _changed(document, name, plant, pin=None)


def restore(document: Document, name: str, plant: int) -> Document:
    """With every edit to one plant undone."""
    return _changed(document, name, plant, roll=None, deleted=None, position=None, pin=None)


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


def with_ground(
    document: Document, path: str | os.PathLike[str], size: float | None = None, height: float | None = None
) -> Document:
    """With a model or a heightmap as the ground of every top-level Seed, shown but not exported.

    The new node is the last of `nodes`. `size` is the ground's longer side in metres, and `height` that of
    white in a heightmap. A Seed that grows on another's plants keeps them as its ground.
    """
    names = [name for name in seeds(document) if not _grows_on_plants(document, name)]
    if not names:
        raise SporelingError("The project has no Seed to put on a ground. Add one first.")
    old = {source for name in names for source in document.node(name).inputs.get("ground", ())}
    for name in names:
        for source in old:
            document = edits.disconnect(document, source, name, "ground")
    for source in sorted(old):
        if source in document.by_name and not document.parents(source):
            document = edits.remove(document, edits.branch(document, source))
    document, surface = _with_ground_node(document, Path(path), size, height)
    ground = document.nodes[-1].name
    for name in names:
        document = edits.set_value(
            edits.connect(document, ground, name, "ground"), name, "export_ground", False
        )
    return _centred(document, names, surface)


def _grows_on_plants(document: Document, name: str) -> bool:
    sources = document.node(name).inputs.get("ground", ())
    return any(node.kind == "Seed" for source in sources for node in document.below(source))


def _with_ground_node(
    document: Document, path: Path, size: float | None, height: float | None
) -> tuple[Document, Surface]:
    name, picture = edits.free_name(document.by_name, "Ground"), path.suffix.lower() in rasters.EXTENSIONS
    document = edits.add(document, "Heightmap" if picture else "Import Model", name)
    document = edits.set_value(edits.update(document, name, ranges={}), name, "file", path)
    if height is not None and not picture:
        raise SporelingError(
            f"{path.name} is a model, which has its own heights. Only a heightmap takes a height."
        )
    for setting, value in (("size", size), ("height", height)) if picture else ():
        if value is not None:
            document = edits.set_value(document, name, setting, value)
    if not picture:
        document = edits.set_value(document, name, "meshes", ground_meshes(path, document))
    surface = Surface.of(Evaluator(document).evaluate(name).geometry)
    if not len(surface):
        raise SporelingError(f"{path} has no faces to grow on.")
    if size is not None and not picture:
        if not 0 < size < np.inf:
            raise SporelingError(f"The ground's size must be over 0 metres, not {size:g}.")
        low, high = surface.bounds
        scale = float(size / (high - low)[:2].max())
        document, surface = (
            edits.set_value(document, name, "scale", scale),
            replace(surface, corners=surface.corners * scale),
        )
    return document, surface


def _carried(record: Record, step: Array) -> Record:
    """An edit, a pin or a stroke with its places moved."""
    places = {key: (step + record[key]).tolist() for key in ("position", "points") if key in record}
    return {**record, **places, **({"pin": _carried(record["pin"], step)} if "pin" in record else {})}


def _centred(document: Document, names: Sequence[str], ground: Surface) -> Document:
    """With the Seeds carried to the middle of a ground that the origin is not well inside."""
    low, high = ground.bounds
    middle = np.append((low + high)[:2] / 2, 0).round(3)
    if (np.abs(middle) <= 0.4 * (high - low))[:2].all():
        return document
    for name in names:
        node = document.node(name)
        centre = node.value("centre")
        if (
            all(isinstance(axis, float) for axis in centre)
            and not ((low < centre) & (high > centre))[:2].all()
        ):
            document = edits.set_value(document, name, "centre", middle + centre)
            for setting in ("edits", "strokes"):
                if node.value(setting):
                    carried = [_carried(record, middle) for record in node.value(setting)]
                    document = edits.set_value(document, name, setting, carried)
            for setting in ("path", "keep_out_path", "keep_out_area"):
                if node.value(setting) and (setting != "path" or node.value("region") == "path"):
                    document = edits.set_value(
                        document, name, setting, (middle + node.value(setting)).tolist()
                    )
    return document

"""What the editor, the command line and the API do to levels. Each function returns a new document."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from plants.base.errors import NodeError, SporelingError, quoted
from plants.editing import seed_edits
from plants.geometry.tables import Array
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator, Progress
from plants.graph.grounds import top_level
from plants.graph.recipes import Recipes
from plants.graph.scope import Scope
from plants.levels.area import Area
from plants.levels.assembly import layers_under
from plants.levels.landscape import Landscape
from plants.levels.pattern import FIRST_ID
from plants.nodes.heightmap import Heightmap
from plants.nodes.level import Level
from plants.scatter.grounds.surface import Surface


def levels(document: Document) -> list[str]:
    """The Levels that the output shows."""
    return [node.name for node in top_level(document) if node.declaration.holds_layers and not node.bypassed]


def layers(document: Document, level: str) -> list[str]:
    """Those of a Level, in order."""
    return [node.name for node in layers_under(document, document.node(level).children)]


def level_of(document: Document, name: str) -> str:
    """The Level that a node is or feeds, or "" if there is none."""
    held = (node.name for node in document.nodes if node.declaration.holds_layers and not node.bypassed)
    return next((level for level in held if any(n.name == name for n in document.below(level))), "")


def layer_of(document: Document, name: str) -> str:
    """The Layer that a node is, or the only one that it feeds; or else ""."""
    held = (node.name for node in document.nodes if node.declaration.is_layer and not node.bypassed)
    found = [layer for layer in held if any(node.name == name for node in document.below(layer))]
    return name if name in found else found[0] if len(found) == 1 else ""


def shown_on_its_level(document: Document, name: str) -> tuple[Document, str] | None:
    """The document and the node that preview a Layer: its Level, with the others hidden. None for any other node."""
    level = level_of(document, name)
    if not level or name not in (names := layers(document, level)):
        return None
    for other in names:
        document = edits.set_value(document, other, "visible", other == name)
    return replace(document, output=level), level


def on_plan(points: ArrayLike | str) -> Array:
    """(n, 3) points from places that may leave out their heights. As text they are `0, 0; 5, 2`."""
    rows = [row.split(",") for row in points.split(";")] if isinstance(points, str) else points
    try:
        places = np.atleast_2d(np.asarray(rows, float))
    except (TypeError, ValueError):
        places = np.zeros((0, 0))
    if places.ndim != 2 or places.shape[1] not in (2, 3) or not np.isfinite(places).all():
        raise SporelingError(
            f"Each place is x, y or x, y, z in metres, as in 0, 0; 5, 2. Not {quoted(points)}."
        )
    return np.pad(places, ((0, 0), (0, 3 - places.shape[1])))


def landscape(
    document: Document,
    level: str,
    cache: Cache | None = None,
    progress: Progress | None = None,
    recipes: Recipes | None = None,
) -> Landscape:
    """A Level's ground, curves and layers, to ask about any place without building a species."""
    evaluator, node, scope = (
        Evaluator(document, cache, progress, recipes),
        document.node(level),
        Scope.root(document.seed),
    )
    return cast(Level, evaluator.resolve(node, scope)).landscape(Context(evaluator, node, scope))


def _with_levels_set(document: Document, setting: str, value: object) -> Document:
    for name in levels(document):
        document = edits.set_value(document, name, setting, value)
    return document


def only_area(document: Document, area: ArrayLike | str) -> Document:
    """A copy that makes only the area (west, south, east, north). It is not for saving."""
    west, south, east, north = Area.typed(area)
    if not levels(document):
        raise SporelingError("Only a Level can be made an area at a time, and this project has none.")
    if beside := next(_beside_levels(document, document.output), None):
        raise NodeError(
            beside,
            "it is outside the Level, so every area would have all of it. Wire it into the Level's layers.",
        )
    return _with_levels_set(document, "area", [(west, south, 0), (east, north, 0)])


def _beside_levels(document: Document, name: str) -> Iterator[str]:
    node = document.node(name)
    if not node.declaration.holds_layers:
        if node.declaration.scatters or node.declaration.grows or not node.children:
            yield name
        for child in node.children:
            yield from _beside_levels(document, child)


def lone_level(document: Document) -> str | None:
    """The output, if it is a Level whose layers reach it unchanged, so that they can be placed without it."""
    if document.output not in levels(document):
        return None
    wired = (
        name for name in document.node(document.output).children if document.node(name).declaration.is_layer
    )
    own = layers(document, document.output)
    return document.output if own == [name for name in wired if not document.node(name).bypassed] else None


def unseen(document: Document) -> Document:
    """A copy that spends nothing on a ground that is only shown. It is not for saving."""
    return _with_levels_set(document, "unseen", True)


def hasty(document: Document) -> Document:
    """A copy for a first look, which leaves out the slow work that shows least. It is not for saving."""
    return _with_levels_set(document, "hasty", True)


def differ_by_hand(one: Document, other: Document) -> bool:
    """Whether they differ in their layers' strokes or single plants, and in nothing else."""

    def rules(document: Document) -> Document:
        return replace(document, nodes=tuple(map(without_hand_edits, document.nodes)))

    def without_hand_edits(node: NodeData) -> NodeData:
        kept = {name: value for name, value in node.values.items() if name not in ("strokes", "edits")}
        return replace(node, values=kept) if node.declaration.is_layer else node

    return one != other and rules(one) == rules(other)


def only_specimens(document: Document) -> Document:
    """A copy whose layers have one plant of each variant, and whose ground is whole. It is not for saving."""
    return _with_levels_set(document, "specimens", True)


def with_grounds_exported(document: Document, are_exported: bool) -> Document:
    """A copy whose grounds are exported for walking on, or not at all. It is not for saving."""
    return _with_levels_set(_with_levels_set(document, "walked", are_exported), "export_ground", are_exported)


def seen_from(document: Document, eye: ArrayLike) -> Document:
    """A copy in which each layer reaches only its draw distance from a point. It is not for saving."""
    return _with_levels_set(document, "viewpoint", [np.asarray(eye, float).tolist()])


def on_ground(
    document: Document, level: str, ground: str, surface: Surface | None, is_sized: bool
) -> Document:
    """With a new ground wired in. `surface` is that of a model, and None for a heightmap.

    A heightmap with no size of its own takes the level's. The level takes that of any other ground, and moves to it.
    """
    document = edits.connect(document, ground, level, "ground")
    if surface is not None:
        low, high = surface.bounds
    else:
        heightmap = cast(Heightmap, Evaluator(document).resolve(document.node(ground), Scope.root(0)))
        try:
            has_size = is_sized or bool(heightmap.read().pixel_size)
        except SporelingError:  # it says what to set once it is used
            return document
        if not has_size:
            document = edits.set_value(document, ground, "size", document.node(level).value("size"))
            return edits.set_value(document, level, "centre", (0, 0, 0))
        low, high = heightmap.heightfields(())[0].bounds
    setting = document.node(level).setting("size")
    document = edits.set_value(
        document, level, "size", float(np.clip((high - low)[:2].max(), setting.low, setting.high))
    )
    return edits.set_value(document, level, "centre", np.append((low + high)[:2] / 2, 0).round(3))


def _layer(document: Document, name: str) -> str:
    if not (node := document.node(name)).declaration.is_layer:
        raise NodeError(
            name, f"it is a {node.kind}, and only a Layer's plants can be placed, turned or scaled."
        )
    return name


def next_plant(document: Document, name: str) -> int:
    """The id that `place` would give."""
    taken = (edit["plant"] for edit in document.node(_layer(document, name)).value("edits"))
    return int(max((plant for plant in taken if plant < FIRST_ID), default=-1) + 1)


def place(document: Document, name: str, position: ArrayLike) -> Document:
    """With one more plant, on the ground under or over a point, whatever the rules."""
    if len(places := on_plan(position)) != 1:
        raise SporelingError(f"A plant stands in one place, not {len(places)}.")
    return seed_edits.move(document, name, next_plant(document, name), places[0])


def pose(
    document: Document, name: str, plant: int, turn: float | None = None, scale: float | None = None
) -> Document:
    """With one plant turned to so many degrees, or scaled to such a size."""
    changes = {k: np.asarray(v).tolist() for k, v in (("turn", turn), ("scale", scale)) if v is not None}
    return seed_edits.with_edit(document, _layer(document, name), plant, **changes)

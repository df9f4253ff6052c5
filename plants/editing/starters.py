"""What a node starts with when the editor adds it to a tree, so that it looks right at once."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from plants.base.errors import SporelingError
from plants.editing import part_starters
from plants.editing.wood_edits import wood_under
from plants.graph import edits
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.kinds import kind_named
from plants.graph.scope import Scope
from plants.graph.values import Range
from plants.trees.settings import BranchSettings
from plants.trees.sprouting import tree_table

Values = Mapping[str, Any]

# By the number of Branches that it is on. Deeper ones are like the last.
_WOOD: tuple[Values, ...] = (
    {"forks": 1, "fork_start": 0.4, "crookedness": 0.2, "sag": 0, "light": 10, "segments": 16},
    {"count": 12, "start": 0.25, "angle": "55..75", "length": "0.42..0.55", "forks": 1, "outward": 20},
    {"count": 5, "length": "0.32..0.46", "crookedness": 0.45, "sag": 5, "segments": 6},
)
_WOOD_NAMES = ("Trunk", "Limbs", "Branches", "Twigs")
_FOLIAGE: Values = {"count": 16, "end": 1, "pruning": 0.1}
_PLAIN: Values = {"kit": "tree", "base_reach": 0, "tip_reach": 0, "grain": 0.2}
_STICK: Values = {**_PLAIN, "colour": "#7a6a54", "withers": 0, "autumn": 0, "stiffness": 0, "bump": 0}
_FLAT: Values = {"arrangement": "alternate", "jitter": 0.7, "turn": "-15..15", "roll": "-90 * @side"}
_LEAF: Values = {
    **_PLAIN, "part": "leaf", "outline": "oak", "two_sided": True, "width": 1.3, "colour": "#6a9c3a", "tint": 0.6,
    "pattern": "veins", "pattern_colour": "#a9c46a", "pattern_strength": 0.25, "autumn": 1, "translucency": 0.45,
}  # fmt: skip
_IN_LEAF = "smoothstep(0.98, 0.78, @season) * smoothstep(0, 0.85, @health)"
# Each grows on the one before.
_TWIG: dict[str, Values] = {
    "Twig": {**_STICK, "part": "stem", "height": "0.9..1.1", "turn": 90, "roll": -90, "droop": -40},
    "Shoots": {
        **_STICK, **_FLAT, "part": "shoot", "height": "1.4 - 0.6 * @along", "count": 8, "start": 0.1, "end": 0.97,
        "angle": "38..56", "end_angle": -25,
    },
    "Leaves": {
        **_LEAF, **_FLAT, "scale": "1.3..1.8", "count": f"13 * {_IN_LEAF}", "start": 0.2, "angle": "45..80",
        "end_angle": -40,
    },
}  # fmt: skip
_PATH_POINTS = 4
_CROWN_SIZE, _CROWN_MIDDLE = 0.5, 0.55  # of the trunk's length
# What it takes to fill a crown mesh to its corners.
_FEWEST_LIMBS, _SHORTEST_LIMBS, _MOST_PRUNING = 28, Range(0.55, 0.7), 0.06


def _with_values(document: Document, name: str, values: Values) -> Document:
    """And without the Randomise ranges of those settings, which were not made for them."""
    for setting, value in values.items():
        document = edits.set_range(edits.set_value(document, name, setting, value), name, setting, None)
    return document


def _with_last(document: Document, name: str) -> Document:
    """The node that was asked for stays the last, whatever came with it."""
    return replace(document, nodes=tuple(sorted(document.nodes, key=lambda node: node.name == name)))


def furnished(document: Document) -> Document:
    """With starting values in the last node, if it is a Part or of a tree. A Foliage also gets a leafy twig."""
    node = document.nodes[-1]
    wood = wood_under(document, node.name)
    if node.declaration.is_wood:
        document = _with_values(document, node.name, _WOOD[min(len(wood), len(_WOOD) - 1)])
        wanted = _WOOD_NAMES[min(len(wood), len(_WOOD_NAMES) - 1)]
        return edits.rename(document, node.name, edits.free_name(document.by_name, wanted))
    if node.declaration.uses_kit:
        return part_starters.arrived(document, node.name)
    if not node.declaration.hangs_twigs or node.children:
        return document
    document, parent = _with_values(document, node.name, _FOLIAGE), node.name
    for wanted, values in _TWIG.items():
        name = edits.free_name(document.by_name, wanted)
        document = edits.update(edits.add(document, "Part", name, parent), name, ranges={})
        document, parent = _with_values(document, name, values), name
    return _with_last(document, node.name)


def add_guide(document: Document, kind: str, name: str) -> Document | None:
    """With a new line as the path of the trunk `name`, or a new mesh as its crown, at the tree's size.

    None if the two nodes are not such a pair.
    """
    trunk, declaration = document.node(name), kind_named(kind)
    if not trunk.declaration.is_wood or wood_under(document, name):
        return None
    if declaration.inputs or declaration.is_terrain:
        return None
    if declaration.gives == "lines":
        return _add_path(document, kind, trunk)
    return _add_crown(document, kind, trunk) if declaration.gives == "mesh" else None


def _trunk_length(document: Document, trunk: NodeData) -> float:
    evaluator, scope = Evaluator(document), Scope.root(document.seed)
    branch = evaluator.resolve(trunk, scope)
    assert isinstance(branch, BranchSettings)
    return float(f"{tree_table(branch, Context(evaluator, trunk, scope))['height'][0]:.2g}")


def _add_path(document: Document, kind: str, trunk: NodeData) -> Document | None:
    """An upright one. Each further path leans out, to be a trunk of its own."""
    length, count = _trunk_length(document, trunk), len(trunk.inputs.get("path", ()))
    tip = length * np.array([0.3 * np.cos(2.4 * count), 0.3 * np.sin(2.4 * count), 1])
    tip = (tip * (count > 0, count > 0, 1)).round(2)
    result = edits.add(document, kind, parent=trunk.name, slot="path")
    line = result.nodes[-1]
    shapes = {
        ("points", "points"): np.linspace((0, 0, 0), tip, _PATH_POINTS).round(2),
        ("end", "vector"): tip,
    }
    values = {n: shapes[n, s.type].tolist() for n, s in line.settings.items() if (n, s.type) in shapes}
    return _with_values(result, line.name, values) if values else None


def _add_crown(document: Document, kind: str, trunk: NodeData) -> Document | None:
    """In a Transform that sizes it and lifts it. A mesh that is yet to be chosen, as a model is, keeps its size."""
    result = edits.add(document, kind)
    name = result.nodes[-1].name
    result = edits.update(result, name, ranges={})
    try:
        points = Evaluator(result).evaluate(name).geometry.positions
    except SporelingError:
        points = np.zeros((0, 3))
    if not len(points):
        return _clipped(edits.connect(result, name, trunk.name, "crown"), trunk)
    if not (size := np.ptp(points, axis=0).astype(float)).all():
        return None
    length, frame = _trunk_length(document, trunk), edits.free_name(result.by_name, "Crown")
    result = edits.connect(edits.add(result, "Transform", frame, trunk.name, "crown"), name, frame)
    scale = (_CROWN_SIZE * length / size).round(2).tolist()
    result = _with_values(
        result, frame, {"scale": scale, "translate": [0, 0, round(_CROWN_MIDDLE * length, 2)], "size": 1}
    )
    return _with_last(_clipped(result, trunk), frame)


def _clipped(document: Document, trunk: NodeData) -> Document:
    """With the tree as dense as clipping makes one, so that it shows its crown's shape."""
    for node in list(document.below(trunk.name)):
        wood, values = wood_under(document, node.name), dict[str, Any]()
        if node.name == trunk.name:
            values["ragged"] = 0
        elif trunk.name in [branch.name for branch in wood] and "pruning" in node.settings:
            if _highest(node, "pruning") > _MOST_PRUNING:
                values["pruning"] = _MOST_PRUNING
            if node.declaration.is_wood and len(wood) == 1:
                if _highest(node, "count") < _FEWEST_LIMBS:
                    values["count"] = _FEWEST_LIMBS
                if _highest(node, "length") < _SHORTEST_LIMBS.high:
                    values["length"] = [_SHORTEST_LIMBS.low, _SHORTEST_LIMBS.high]
        kept = node.locked | set(node.links)
        document = _with_values(document, node.name, {k: v for k, v in values.items() if k not in kept})
    return document


def _highest(node: NodeData, setting: str) -> float:
    """For a formula it is NaN, which is neither too high nor too low."""
    value = node.value(setting)
    return value.high if isinstance(value, Range) else value if isinstance(value, int | float) else np.nan

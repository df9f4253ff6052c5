"""A Part that the editor adds arrives as what it is, and follows a change of its kit or part."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from plants.base.errors import SporelingError
from plants.editing import part_edits
from plants.editing.part_looks import Values, look_of_part
from plants.editing.wood_edits import wood_under
from plants.graph import edits, wiring
from plants.graph.document import Document, NodeData
from plants.kitbash import lookup

_ON_WOOD: Values = {"count": 16, "start": 0.3, "jitter": 0.7, "angle": "50..80"}
_LEAVES_ON_WOOD: Values = {**_ON_WOOD, "scale": "2.5..3.5", "face_light": 0.6}
_BASE = "crown"  # the speck that a tuft's leaves stand on
# Parts that have a side to grow along.
_STALKS = ("stem", "stalk", "frond", "bough", "twig", "shoot", "spur", "body", "arm", "log", "stump")
_LEAVES = ("leaf", "leaflet", "square", "sprig", "blade")
_COLOUR_JITTER = 0.08


class _Start(NamedTuple):
    name: str
    node: NodeData  # with the values and ranges


def is_leaf(node: NodeData) -> bool:
    return node.declaration.uses_kit and node.value("part") in _LEAVES


def _start(document: Document, node: NodeData) -> _Start:
    """What a new Part of this kit and part, in this place, would have."""
    kit, part = node.value("kit"), node.value("part")
    layout = ""
    with suppress(SporelingError, KeyError):  # generating reports a missing kit or part
        layout = lookup.find_kit(document, kit).parts[part].layout
    look, hosts = look_of_part(kit, part, layout), wiring.hosts(document, node.name)
    placed: Values = {}
    if hosts and hosts[0].declaration.is_wood:
        placed = _LEAVES_ON_WOOD if (kit, layout) == ("tree", "leaf") else _ON_WOOD
    elif hosts and hosts[0].declaration.uses_kit:
        has_side = hosts[0].value("part") in _STALKS or "shape" in hosts[0].inputs
        placed = look.on_stalk if has_side and look.on_stalk is not None else look.placed
    values = {**look.own, **placed}
    if lookup.ticked(document, kit, part, tuple(values.get("shapes", "*")))[1]:
        values.pop("shapes", None)  # an artist's kit has taken the built-in one's name
    fresh = edits.add(Document(), node.kind, node.name)
    for setting, value in values.items():
        fresh = edits.set_range(fresh, node.name, setting, None)
        fresh = edits.update(fresh, node.name, values=edits.with_value(fresh.nodes[0], setting, value).values)
    if "colour" in values:  # so that a roll leaves a leaf green. A cap may be any colour
        usual = node.setting("colour").randomise
        near = {"from": [values["colour"]], "jitter": _COLOUR_JITTER}
        fresh = edits.set_range(fresh, node.name, "colour", usual if part == "cap" else near)
    return _Start(" ".join(part.replace("_", " ").split()).capitalize() or node.kind, fresh.nodes[0])


def _is_called(node: NodeData, name: str) -> bool:
    return re.fullmatch(rf"{re.escape(name)}( \d+)?", node.name) is not None


def _moved_on(document: Document, name: str, before: NodeData, old: _Start) -> Document:
    """With the starting values of its present kit and part, wherever `before` still had the `old` ones."""
    node = document.node(name)
    new, values, ranges = _start(document, node), dict(node.values), dict(node.ranges)
    for setting in node.settings.keys() - {"kit", "part"} - node.locked - node.links.keys():
        if before.value(setting) != old.node.value(setting):
            continue
        values.pop(setting, None)
        values |= {setting: new.node.values[setting]} if setting in new.node.values else {}
        if before.ranges.get(setting) == old.node.ranges.get(setting):
            ranges.pop(setting, None)
            ranges |= {setting: new.node.ranges[setting]} if setting in new.node.ranges else {}
    document = edits.update(document, name, values=values, ranges=ranges)
    if _is_called(node, old.name) and not _is_called(node, new.name):
        with suppress(SporelingError):  # the part's name may not do for a node
            return edits.rename(document, name, edits.free_name(document.by_name.keys() - {name}, new.name))
    return document


def _plain(node: NodeData) -> _Start:
    return _Start(node.kind, edits.add(Document(), node.kind).nodes[0])


def dressed(document: Document, name: str) -> Document:
    """With a Part that has just been added named, coloured and placed as its kit and part suggest."""
    return _moved_on(document, name, node := document.node(name), _plain(node))


def arrived(document: Document, name: str) -> Document:
    """`dressed`, as the next part of the kit that it grows on, or as leaves on a Branch."""
    hosts = wiring.hosts(document, name)
    if hosts and hosts[0].declaration.uses_kit:
        document = edits.set_value(document, name, "kit", hosts[0].value("kit"))
        document = _as_next_part(document, name, hosts[0])
    elif wood_under(document, name):
        document = edits.set_value(edits.set_value(document, name, "kit", "tree"), name, "part", "leaf")
    return dressed(document, name)


def _as_next_part(document: Document, name: str, host: NodeData) -> Document:
    """The next part of its kit that its host lacks: a cap for a stem."""
    node = document.node(name)
    parts = node.declaration.options("part", node, document) or ()
    kin = (other for other in document.below(host.name) if other.declaration.uses_kit and other.name != name)
    taken = {other.value("part") for other in kin if other.value("kit") == node.value("kit")}
    start = parts.index(host.value("part")) if host.value("part") in parts else 0
    ranked = sorted((*parts[start:], *parts[:start]), key=lambda part: (part == _BASE, part in taken))
    return edits.set_value(document, name, "part", ranked[0]) if ranked else document


def with_kit_or_part(document: Document, name: str, setting: str, raw: Any) -> Document:
    """`part_edits.set_value`, with the name and the values that the Part arrived with following. It may be renamed."""
    before, result = document.node(name), part_edits.set_value(document, name, setting, raw)
    node, hosts = result.node(name), wiring.hosts(document, name)
    if all(node.value(key) == before.value(key) for key in ("kit", "part")):
        return result
    if (
        setting == "kit"
        and hosts
        and hosts[0].declaration.uses_kit
        and node.value("part") != before.value("part")
    ):
        result = _as_next_part(result, name, hosts[0])
    is_undressed = _is_called(before, before.kind)
    return _moved_on(result, name, before, _plain(before) if is_undressed else _start(document, before))

"""What the node tree's commands do to several rows at once."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from plants.base.errors import SporelingError
from plants.editing import tree_edits
from plants.editing.rolling import set_by_hand
from plants.editing.tree_edits import Place
from plants.graph import edits, wiring
from plants.graph.document import Document, NodeData


def outermost(document: Document, places: Sequence[Place]) -> list[Place]:
    """Those rows that lie inside none of the others."""
    homes, chosen = tree_edits.homes(document), set(places)

    def is_inside(place: Place) -> bool:
        return bool(place.parent) and (homes[place.parent] in chosen or is_inside(homes[place.parent]))

    return [place for place in places if not is_inside(place)]


def remove_rows(document: Document, places: Sequence[Place]) -> Document:
    homes = tree_edits.homes(document)
    for place in sorted(places, key=lambda place: homes[place.name] == place):
        if homes[place.name] != place:
            document = edits.disconnect(document, *place)
        elif place.name in document.by_name:  # or it went with the Part that it grew on
            document = tree_edits.remove_node(document, place.name)
    return document


def prune_rows(document: Document, places: Sequence[Place]) -> Document:
    """Without these rows and all inside them."""
    homes = tree_edits.homes(document)
    for place in outermost(document, places):
        if homes[place.name] == place and place.name in document.by_name:
            document = edits.remove(document, edits.branch(document, place.name))
        elif place.parent in document.by_name:
            document = edits.disconnect(document, *place)
    return document


def duplicate_rows(document: Document, places: Sequence[Place]) -> Document:
    for place in outermost(document, places):
        document = tree_edits.duplicate_row(document, place)
    return document


def drop_rows(document: Document, places: Sequence[Place], target: Place | None, side: int) -> Document:
    """With rows moved, in their order: above the target (-1), into it (0) or below it (1). None makes them loose."""
    moved = [place for place in outermost(document, places) if place != target]
    for place in reversed(moved) if side > 0 else moved:
        if target is None or (side and not target.parent):
            document = tree_edits.move_row(document, place, "")
            continue
        parent, slot, index = target.name, "", None
        if side:
            parent, slot = target.parent, target.slot
            index = document.node(parent).inputs[slot].index(target.name) + (side > 0)
        if len(moved) > 1 and not wiring.input_named(document.node(parent), slot or None).many:
            raise SporelingError(f"{parent} takes only one node there. Put them in a Merge first.")
        document = tree_edits.move_row(document, place, parent, slot, index)
    return document


def paste_rows(document: Document, copied: Document, place: Place | None) -> Document:
    """With copies of another document's nodes, last and in order: inside the row, or else beside it.

    They go beside a row that was itself copied, and stay loose if they fit nowhere.
    """
    if not copied.nodes:
        raise SporelingError("There are no nodes to paste.")
    result = edits.paste(document, [replace(node, place=None, group="") for node in copied.nodes])
    copies = dict(zip(copied.by_name, result.nodes[len(document.nodes) :], strict=True))
    homes = [] if place is None else [(place.parent, place.slot)] * bool(place.parent)
    if place is not None and (target := document.node(place.name)).declaration.inputs:
        is_original = any((root.name, root.salt) == (target.name, target.salt) for root in copied.roots)
        homes = homes if is_original else [(place.name, target.declaration.inputs[0].name), *homes]
    for root in (copies[root.name] for root in copied.roots if root.declaration.gives != "nothing"):
        result = _wired_in(result, root.name, homes) if result.output else replace(result, output=root.name)
    return result


def _wired_in(document: Document, name: str, homes: Sequence[tuple[str, str]]) -> Document:
    for parent, slot in homes:
        if wiring.input_named(node := document.node(parent), slot).many or slot not in node.inputs:
            with suppress(SporelingError):  # it gives the wrong kind of data
                return edits.connect(document, name, parent, slot)
    return document


def can_hide(document: Document, name: str) -> bool:
    """Points and lines have no faces to leave out."""
    return wiring.data_from(document, name) in ("mesh", "same")


def is_hidden(node: NodeData) -> bool:
    return node.hidden or (node.declaration.is_layer and not node.value("visible"))


def toggle_hidden(document: Document, names: Collection[str]) -> Document:
    """With these nodes hidden, or shown if they all were. A Layer has a setting for that."""
    nodes = [document.node(name) for name in names if can_hide(document, name)]
    hide = not all(map(is_hidden, nodes))
    for node in nodes:
        if node.declaration.is_layer:
            document = set_by_hand(document, node.name, "visible", not hide)
        document = edits.update(document, node.name, hidden=hide and not node.declaration.is_layer)
    return document


def toggle_bypass(document: Document, names: Collection[str]) -> Document:
    """With these nodes bypassed, or switched on again if they all were."""
    chosen = {name for name in names if document.node(name).declaration.gives != "nothing"}
    off = not all(document.node(name).bypassed for name in chosen)
    nodes = (replace(node, bypassed=off) if node.name in chosen else node for node in document.nodes)
    return replace(document, nodes=tuple(nodes))

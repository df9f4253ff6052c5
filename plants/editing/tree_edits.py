"""What the node tree's commands do to a document, where an artist expects more than one plain edit."""

from dataclasses import replace
from typing import NamedTuple

from plants.base.errors import NodeError, SporelingError
from plants.editing import level_rows, starters
from plants.graph import edits, wiring
from plants.graph.document import Document, NodeData
from plants.graph.kinds import kind_named


class Place(NamedTuple):
    """One row of the tree. A node that feeds several others has a row under each."""

    name: str
    parent: str = ""
    slot: str = ""


def homes(document: Document) -> dict[str, Place]:
    """Each node's row nearest to the top, which is the one that shows its children."""
    places = [Place(root.name) for root in document.roots]
    found = {place.name: place for place in places}
    for place in places:  # which grows, level by level
        for slot, sources in document.node(place.name).inputs.items():
            for source in sources:
                if source not in found:
                    found[source] = Place(source, place.name, slot)
                    places.append(found[source])
    return found


def add_node(document: Document, kind: str, place: Place | None) -> Document:
    """With a new node where it most likely belongs, given the selected row. It is the last in `nodes`.

    A node that works on its input wraps the selected one, and a Seed the whole plant. Any other goes inside
    it, or else beside it. Lines and points cannot be seen in a plant, so there they start loose.
    On a trunk, a line becomes its path and a mesh its crown.
    """
    declaration = kind_named(kind)
    if on_level := level_rows.add_to_level(document, kind, place.name if place else document.output):
        return on_level
    if place is None or document.node(place.name).declaration.gives == "nothing":
        place = Place(document.output) if document.output else None
    if place is None or declaration.gives == "nothing":
        return starters.furnished(edits.add(document, kind))
    if guided := starters.add_guide(document, kind, place.name):
        return guided
    place = _whole_plant(document, place) if declaration.scatters else place
    place = _outermost_grower(document, place) if declaration.overgrows else place
    selected = document.node(place.name)
    chosen = selected.declaration
    unseen = not declaration.inputs and declaration.gives in ("lines", "points")
    if unseen and (chosen.scatters or chosen.grows or chosen.shapes_plant):
        return edits.add(document, kind)
    ways = [add_inside, add_beside]
    if declaration.scatters and chosen.scatters:
        ways = [add_beside]
    elif declaration.inputs and not declaration.grows:
        waiting = chosen.inputs and not selected.children and not chosen.grows
        # Under a Seed it would start a new species, unless it can work on those that are there.
        is_species = chosen.scatters and not declaration.keeps_pools
        ways.insert(1 if waiting or is_species else 0, wrap_node)
    for way in ways:
        try:
            return way(document, kind, place)
        except SporelingError:
            continue
    return starters.furnished(edits.add(document, kind))


def _outermost_grower(document: Document, place: Place) -> Place:
    """The row of the trunk or the stem that this row grows on, or else this row."""
    rows, found = homes(document), place
    while place.parent and not document.node(place.parent).declaration.scatters:
        place = rows[place.parent]
        found = place if document.node(place.name).declaration.grows else found
    return found


def _whole_plant(document: Document, place: Place) -> Place:
    """The row of the Seed that scatters the plant which holds this row, or else of that plant's first node."""
    rows, whole = homes(document), place
    while place.parent and not document.node(place.name).declaration.scatters:
        parent = document.node(place.parent).declaration
        if parent.scatters and place.slot != parent.inputs[0].name:
            break
        place = rows[place.parent]
        if parent.grows or parent.scatters or (parent.shapes_plant and whole.parent == place.name):
            whole = place
    return whole


def _free_slots(node: NodeData) -> list[str]:
    """Its inputs, those that have room first."""
    wiring.input_named(node, None)
    entries = sorted(node.declaration.inputs, key=lambda entry: not entry.many and entry.name in node.inputs)
    return [entry.name for entry in entries]


def add_inside(document: Document, kind: str, place: Place) -> Document:
    node, declaration = document.node(place.name), kind_named(kind)
    if declaration.gives == "lines" and (guided := starters.add_guide(document, kind, node.name)):
        return guided
    slot = wiring.input_named(node, None).name if declaration.inputs else _free_slots(node)[0]
    if declaration.is_terrain:
        slot = next((entry.name for entry in node.declaration.inputs if entry.name == "ground"), slot)
    if not wiring.input_named(node, slot).many and slot in node.inputs and not declaration.inputs:
        raise NodeError(node.name, f"its {slot} already has a node. Remove that first.")
    result = edits.add(document, kind, parent=node.name, slot=slot)
    return starters.furnished(result)


def wrap_node(document: Document, kind: str, place: Place) -> Document:
    """With a new node between the selected one and its parent."""
    result = edits.add(document, kind)
    name = result.nodes[-1].name
    result = edits.connect(result, place.name, name)
    if place.parent:
        index = document.node(place.parent).inputs[place.slot].index(place.name)
        result = edits.disconnect(result, place.name, place.parent, place.slot)
        result = edits.connect(result, name, place.parent, place.slot, index)
    return starters.furnished(result) if kind_named(kind).uses_kit else result


def add_beside(document: Document, kind: str, place: Place) -> Document:
    """With a new sibling, and a Merge to hold both if their parent takes only one."""
    if place.parent and wiring.input_named(document.node(place.parent), place.slot).many:
        return starters.furnished(edits.add(document, kind, parent=place.parent, slot=place.slot))
    merged = wrap_node(document, "Merge", place)
    return starters.furnished(edits.add(merged, kind, parent=merged.nodes[-1].name))


def remove_node(document: Document, name: str) -> Document:
    """Without a node. What grows on a Part goes with it; another node's input takes its place."""
    node = document.node(name)
    if node.declaration.grows or not node.children:
        return edits.remove(document, edits.branch(document, name))
    result = edits.remove(document, [name])
    heirs = node.inputs.get(node.declaration.inputs[0].name, ())
    for parent in document.parents(name):
        for slot, sources in parent.inputs.items():
            many = wiring.input_named(parent, slot).many
            for heir in reversed(heirs if many else heirs[:1]) if name in sources else ():
                try:
                    result = edits.connect(result, heir, parent.name, slot, sources.index(name))
                except SporelingError:
                    continue  # it gives the wrong kind of data, and stays loose
    result = edits.follow_wires(document, result, dict.fromkeys(heirs, name))
    return result if name == document.output else replace(result, output=document.output)


def move_row(
    document: Document, place: Place, parent: str, slot: str = "", index: int | None = None
) -> Document:
    """With a row under another parent, or loose if that is "". `index` counts the rows there beforehand."""
    result = edits.disconnect(document, place.name, place.parent, place.slot) if place.parent else document
    if not parent:
        return result
    target = result.node(parent)
    slot = slot or _free_slots(target)[0]
    sources = document.node(parent).inputs.get(slot, ())
    if index is not None and place.name in sources[:index]:
        index -= 1
    return edits.connect(result, place.name, parent, slot, index)


def shift_row(document: Document, place: Place, step: int) -> Document:
    """With a row one place earlier (-1) or later (1) among its siblings."""
    if not place.parent:
        return document
    index = document.node(place.parent).inputs[place.slot].index(place.name) + step
    return edits.connect(document, place.name, place.parent, place.slot, max(index, 0))


def duplicate_row(document: Document, place: Place) -> Document:
    """With a copy of a branch beside it. Two Seeds, or anything else at the top, are merged."""
    parent = document.node(place.parent) if place.parent else None
    alone = not wiring.input_named(parent, place.slot).many if parent else place.name == document.output
    return edits.duplicate(wrap_node(document, "Merge", place) if alone else document, place.name)

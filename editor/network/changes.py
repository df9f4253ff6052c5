"""What the graph's gestures and commands do to a document."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from plants.base.errors import NodeError, SporelingError
from plants.editing import tree_edits
from plants.graph import edits, wiring
from plants.graph.document import Document
from plants.graph.kinds import Input, Node

from . import groups, layout
from .metrics import GROUP_PADDING, GROUP_TITLE, WIDTH, Position, node_height, snap_to_grid

_FRAMING = 60  # more room between a group and a copy, for the frames
_CLEAR = 20  # between a frame and a node that is outside it


class Wire(NamedTuple):
    source: str
    target: str
    slot: str


def wires(document: Document) -> list[Wire]:
    return [
        Wire(source, node.name, slot)
        for node in document.nodes
        for slot, sources in node.inputs.items()
        for source in sources
    ]


def place_nodes(document: Document, positions: Mapping[str, Position | None]) -> Document:
    nodes = (
        node
        if positions.get(node.name, node.place) == node.place
        else replace(node, place=positions[node.name])
        for node in document.nodes
    )
    return replace(document, nodes=tuple(nodes))


def freeze_layout(document: Document) -> Document:
    """With every node placed where it is shown, so that a change of wires makes none jump."""
    return place_nodes(document, layout.node_positions(document))


def translate_positions(positions: Mapping[str, Position], corner: Position) -> dict[str, Position]:
    """The same arrangement, with its top left at `corner`."""
    across, down = (
        snap_to_grid(corner[axis] - min(position[axis] for position in positions.values())) for axis in (0, 1)
    )
    return {name: (x + across, y + down) for name, (x, y) in positions.items()}


def tidy_nodes(document: Document, names: Collection[str]) -> Document:
    """With these nodes laid out afresh where they are, or all nodes if there are fewer than two."""
    if not 1 < len(names) < len(document.nodes):
        return _clear_of_frames(
            place_nodes(document, dict.fromkeys(document.by_name)), groups.members(document)
        )
    positions = layout.node_positions(document)
    corner = (min(positions[name][0] for name in names), min(positions[name][1] for name in names))
    return place_nodes(
        document, positions | translate_positions(layout.tidy(edits.subgraph(document, names)), corner)
    )


def group_nodes(document: Document, names: Collection[str]) -> Document:
    document = groups.grouped(document, names)
    return _clear_of_frames(document, groups.whole(document, names))


def _clear_of_frames(document: Document, framed: Iterable[str]) -> Document:
    """With other nodes moved up or down out of these groups' frames, where they would look like members."""
    members = groups.members(document)
    blocks = [*members.values(), *(frozenset({node.name}) for node in document.nodes if not node.group)]
    for group in framed:
        positions = dict(layout.node_positions(document))
        boxes = {block: _box(document, positions, block) for block in blocks}
        left, top, right, bottom = boxes.pop(members[group])
        in_line = {block: box for block, box in boxes.items() if box[0] < right and box[2] > left}
        above = {block for block, box in in_line.items() if box[1] + box[3] < top + bottom}
        up = min([0, *(top - _CLEAR - boxes[block][3] for block in above)])
        down = max([0, *(bottom + _CLEAR - boxes[block][1] for block in in_line.keys() - above)])
        for block in in_line:
            step = snap_to_grid(up if block in above else down)
            positions |= {name: (positions[name][0], positions[name][1] + step) for name in block}
        document = place_nodes(document, positions)
    return document


def _box(
    document: Document, positions: Mapping[str, Position], names: Collection[str]
) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of one node, or of a group's frame."""
    nodes = [document.node(name) for name in names]
    padding, title = (GROUP_PADDING, GROUP_TITLE) if nodes[0].group else (0, 0)
    across, down = zip(*(positions[name] for name in names), strict=True)
    bottom = max(positions[node.name][1] + node_height(node) for node in nodes)
    return min(across) - padding, min(down) - padding - title, max(across) + WIDTH + padding, bottom + padding


def fits(data: str, entry: Input) -> bool:
    return data == "same" or data in entry.accepts


def can_follow(data: str, declaration: type[Node]) -> bool:
    """Whether a node of this kind can take such data."""
    return any(fits(data, entry) for entry in declaration.inputs)


def best_slot(document: Document, source: str, target: str) -> str:
    """The input for a wire that is let go on a node as a whole: the first that suits and has room."""
    node, data = document.node(target), wiring.data_from(document, source)
    first = wiring.input_named(node, None)
    suited = [entry for entry in node.declaration.inputs if fits(data, entry)] or [first]
    # Two inputs that take the same are a pair, as a Sweep's path and section are, and both need a wire.
    pair = len(node.declaration.inputs) == len(suited) == 2 and suited[0].accepts == suited[1].accepts
    return min(suited, key=lambda entry: entry.name in node.inputs and (pair or not entry.many)).name


def cut_wires(document: Document, gone: Iterable[Wire]) -> Document:
    for wire in gone:
        document = edits.disconnect(document, *wire)
    return document


def rewire(document: Document, wire: Wire, index: int | None, old: Wire | None) -> Document:
    """With `wire` in place of `old`, if any. `index` counts the wires that its input had beforehand."""
    node = document.node(wire.target)
    sources = node.inputs.get(wire.slot, ())
    if index is not None and wire.source in sources[:index]:
        index -= 1
    return edits.connect(cut_wires(document, [old] if old else []), *wire, index)


def splice_node(document: Document, name: str, wire: Wire) -> Document:
    """With a node spliced into a wire. What lies before and after it slides apart to make room."""
    index = document.node(wire.target).inputs[wire.slot].index(wire.source)
    result = edits.connect(
        cut_wires(document, [wire]), wire.source, name, best_slot(document, wire.source, name)
    )
    result = replace(edits.connect(result, name, wire.target, wire.slot, index), output=document.output)
    positions = layout.node_positions(document)
    start, middle, end = (positions[each][0] for each in (wire.source, name, wire.target))
    if not start < middle < end:
        return result
    left, right = min(middle - layout.COLUMN - start, 0), max(middle + layout.COLUMN - end, 0)
    slid = {n: (x + left * (x <= start) + right * (x >= end), y) for n, (x, y) in positions.items()}
    return place_nodes(result, slid)


def add_node(document: Document, kind: str, position: Position, aside: bool) -> Document:
    """With a new node at a position, or with `aside` as far under it as covers no other."""
    result = edits.add(document, kind)
    node, others = result.nodes[-1], layout.node_positions(document) if aside else {}
    return place_nodes(
        result,
        {
            node.name: layout.clamp_position(
                layout.free_position(document, others, position, node_height(node))
            )
        },
    )


def remove_nodes(document: Document, names: Collection[str]) -> Document:
    """Without these nodes, and no others. A chain closes over the gap, but not what grew on a Part."""
    kept = document.by_name.keys() - set(names)
    links = [
        name
        for name in names
        if not document.node(name).declaration.grows
        and any(node.name in kept for node in document.below(name))
    ]
    document = edits.remove(document, set(names) - set(links))
    for name in sorted(links):
        document = tree_edits.remove_node(document, name)
    return document


def with_output(document: Document, name: str) -> Document:
    if document.node(name).declaration.gives == "nothing":
        raise NodeError(name, "it gives no geometry, so it cannot be the output.")
    return replace(document, output=name)


def paste_nodes(document: Document, copied: Document, corner: Position) -> Document:
    """With copies of another document's nodes, last and in order, their top left at `corner`."""
    if not copied.nodes:
        raise SporelingError("There are no nodes to paste.")
    result = edits.paste(
        document, place_nodes(copied, translate_positions(layout.node_positions(copied), corner)).nodes
    )
    copies = dict(zip(copied.by_name, result.nodes[len(document.nodes) :], strict=True))
    result = groups.for_copies(result, copied, {name: copy.name for name, copy in copies.items()})
    ends = (copies[root.name].name for root in copied.roots if root.declaration.gives != "nothing")
    return replace(result, output=result.output or next(ends, ""))


def duplicate_nodes(document: Document, names: Collection[str]) -> Document:
    """With copies of these nodes under them, fed by the same nodes as the originals."""
    copied = edits.subgraph(document, names)
    positions = layout.node_positions(document)
    left, top = (min(positions[name][axis] for name in names) for axis in (0, 1))
    tall = max(positions[node.name][1] + node_height(node) for node in copied.nodes) - top
    framing = _FRAMING * any(node.group for node in copied.nodes)
    left, top = layout.free_position(document, positions, (left, top), tall + framing)
    result = paste_nodes(document, copied, (left, top + framing))
    copies = dict(zip(copied.by_name, result.nodes[len(document.nodes) :], strict=True))

    renamed = {name: copy.name for name, copy in copies.items()}
    nodes = (
        replace(edits.resalted(edits.renamed_node(document.node(name), renamed), copy.salt), place=copy.place)
        for name, copy in copies.items()
    )
    result = replace(result, nodes=(*document.nodes, *nodes))
    return groups.for_copies(result, document, renamed)

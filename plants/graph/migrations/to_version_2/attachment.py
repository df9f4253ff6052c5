"""Release 1 kept an attachment only from one Part straight to the next, and knew no spines."""

from dataclasses import replace

from plants.graph import edits
from plants.graph.document import Document, NodeData


def keep_parts_in_place(document: Document) -> Document:
    for node in document.nodes:
        if node.kind == "Part" and "shape" in node.inputs:
            document = _keep_network_shape(document, node)
    return _detach_parts(document)


def _keep_network_shape(document: Document, part: NodeData) -> Document:
    """Such a shape went on its parent's socket whatever the kit said, and counted as round about Z."""
    if part.value("on") == "auto" and {"kit", "part"} & {*part.values, *part.ranges}:
        document = edits.set_value(document, part.name, "on", "socket")
    kinds = {node.kind for source in part.inputs["shape"] for node in document.below(source)}
    if "children" in part.inputs and kinds & {"Sweep", "Wire"}:
        document = edits.set_value(document, part.name, "follow_sweep", False)
    return document


def _detach_parts(document: Document) -> Document:
    """A Part behind another kind of node was built as a plant of its own, and set on its parent's tip."""
    # Each wire on which the attachment arrived, and each on which it would now but was lost.
    kept: set[tuple[str, str]] = set()
    lost: set[tuple[str, str]] = set()
    pending = [(node.name, True) for node in document.nodes if node.kind == "Part" and not node.bypassed]
    seen = set(pending)
    while pending:
        name, keeps = pending.pop()
        node = document.node(name)
        is_host = node.kind == "Part" and not node.bypassed
        first = node.inputs.get(node.declaration.inputs[0].name, ()) if node.declaration.inputs else ()
        for child in map(document.node, first if is_host or node.bypassed else node.children):
            arrives = keeps and (child.kind == "Part" or not is_host)
            if child.kind == "Part" and not child.bypassed:
                (kept if arrives else lost).add((name, child.name))
            elif (child.bypassed or child.kind != "Seed") and (child.name, arrives) not in seen:
                seen.add((child.name, arrives))
                pending.append((child.name, arrives))
    for name in sorted({child for _, child in lost}):
        if any(child == name for _, child in kept):
            document = _split_part(document, name, {parent for parent, child in lost - kept if child == name})
        else:
            document = edits.set_value(document, name, "attached", False)
    return document


def _split_part(document: Document, name: str, parents: set[str]) -> Document:
    """With a detached twin of the Part in its place under these parents. It draws the same chances."""
    part = document.node(name)
    twin = replace(edits.with_value(part, "attached", False), name=edits.free_name(document.by_name, name))

    def rewired(node: NodeData) -> NodeData:
        inputs = {
            slot: tuple(twin.name if n == name else n for n in names) for slot, names in node.inputs.items()
        }
        return replace(node, inputs=inputs)

    nodes = [rewired(node) if node.name in parents else node for node in document.nodes]
    return replace(document, nodes=(*nodes, replace(twin, place=None))) if parents else document

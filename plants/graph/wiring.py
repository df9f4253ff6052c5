"""The rules that the wires between nodes must keep."""

from graphlib import CycleError, TopologicalSorter

from plants.base import limits
from plants.base.errors import NodeError, SporelingError, quoted, unknown
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Input


def input_named(node: NodeData, slot: str | None) -> Input:
    """The node's input of that name, or its first."""
    inputs = {entry.name: entry for entry in node.declaration.inputs}
    if not inputs:
        raise NodeError(node.name, f"a {node.kind} node takes no inputs.")
    if slot is not None and slot not in inputs:
        raise unknown(f"input of {node.name}:", slot, inputs)
    return inputs[slot] if slot is not None else next(iter(inputs.values()))


def data_from(document: Document, name: str) -> str:
    """What a node gives: points, lines, mesh, nothing, or `same` where that cannot be told."""
    found: set[str] = set()
    seen, pending = {name}, [name]
    while pending:
        node = document.node(pending.pop())
        passes = node.declaration.gives == "same" and node.declaration.inputs
        sources = node.inputs.get(node.declaration.inputs[0].name, ()) if passes else ()
        if not sources:
            found.add(node.declaration.gives)
        pending += [source for source in sources if source not in seen]
        seen.update(sources)
    return found.pop() if len(found) == 1 else "same"


def hosts(document: Document, name: str) -> list[NodeData]:
    """The nodes that this one grows on, whatever lies in between."""
    found, seen, pending = [], {name}, [name]
    while pending:
        child = pending.pop()
        for parent in document.parents(child):
            kind = parent.declaration
            is_first = child in parent.inputs.get(kind.inputs[0].name, ())
            if parent.name in seen or not (is_first or not (kind.grows or parent.bypassed)):
                continue
            seen.add(parent.name)
            if parent.bypassed or not (kind.grows or kind.scatters):
                pending.append(parent.name)
            elif kind.grows:
                found.append(parent)
    return found


def check_wire(document: Document, source: str, target: str, slot: str | None) -> None:
    """Refuse a new wire that would make a cycle or carry the wrong kind of data."""
    entry = input_named(document.node(target), slot)
    if any(node.name == target for node in document.below(source)):
        raise NodeError(target, f"a wire from {source} would make a cycle.")
    data = data_from(document, source)
    if data != "same" and data not in entry.accepts:
        raise NodeError(
            target, f"its {entry.name} takes {' or '.join(entry.accepts)}, and {source} gives {data}."
        )


def checked(document: Document) -> Document:
    """The document, if its structure is sound."""
    if len(document.nodes) > limits.NODES:
        raise SporelingError(f"The project is over the limit of {limits.NODES:,} nodes.")
    for node in document.nodes:
        if not node.name.strip() or len(node.name) > limits.NAME_CHARACTERS:
            raise SporelingError(f"A node's name needs 1 to {limits.NAME_CHARACTERS} characters.")
    if len(document.by_word) < len(document.nodes):
        twin = next(node for node in document.nodes if all(node is not n for n in document.by_word.values()))
        raise SporelingError(f"Two nodes are named {quoted(twin.name)}, or nearly so. Choose another name.")
    if document.output:
        document.node(document.output)
    for node in document.nodes:
        for key in node.keys:
            document.node(key)
        for slot, sources in node.inputs.items():
            if not input_named(node, slot).many and len(sources) > 1:
                raise NodeError(node.name, f"its {slot} takes one node, not {len(sources)}.")
            for source in sources:
                document.node(source)
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter({node.name: node.children for node in document.nodes}).static_order():
            depths[name] = 1 + max((depths[child] for child in document.node(name).children), default=0)
            if depths[name] > limits.NESTING:
                raise NodeError(name, f"nodes are nested over the limit of {limits.NESTING} deep.")
    except CycleError as error:
        raise NodeError(error.args[1][0], f"the wires make a cycle: {' > '.join(error.args[1])}.") from error
    return document

"""Knowing a source as the same one after other nodes are put above it.

The sources of a keyed input, such as a Seed's species, compete by their salts and are listed by their names. Each
has a *key*: the node that lends it those. That is the source itself, unless a node further down its chain was
wired into the input before it. `NodeData.keys` remembers those that were, oldest first.
"""

from collections.abc import Iterator
from dataclasses import replace

from plants.graph.document import Document, NodeData


def sources(node: NodeData) -> tuple[str, ...]:
    """What is wired into the node's keyed input."""
    return next((node.inputs.get(entry.name, ()) for entry in node.declaration.inputs if entry.keyed), ())


def chain(document: Document, name: str) -> Iterator[str]:
    """The node, the one that it works on, and so on down."""
    while True:
        yield name
        node = document.node(name)
        kind = node.declaration
        below = node.inputs.get(kind.inputs[0].name) if kind.inputs else None
        if not below or ((kind.grows or kind.scatters) and not node.bypassed):
            return
        name = below[0]


def nearest_source(document: Document, node: NodeData, name: str) -> int | None:
    """The number of the source that has this node highest on its chain."""
    chains = [list(chain(document, source)) for source in sources(node)]
    found = [(names.index(name), number) for number, names in enumerate(chains) if name in names]
    return min(found)[1] if found else None


def keys(document: Document, node: NodeData) -> list[NodeData]:
    """The key of each source of the node's keyed input."""
    names = list(sources(node))
    for name in reversed(node.keys):
        if (number := nearest_source(document, node, name)) is not None:
            names[number] = name
    return [document.node(name) for name in names]


def remember(document: Document, before: NodeData, node: NodeData) -> NodeData:
    """A rewired node of the document, remembering the sources that it has lost."""
    wired = sources(node)
    lost = [name for name in sources(before) if name not in wired]
    known = tuple(name for name in dict.fromkeys([*node.keys, *lost]) if name in document.by_name)
    return replace(node, keys=() if set(known) <= set(wired) else known)

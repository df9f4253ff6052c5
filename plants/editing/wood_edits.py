"""Finding a node's place on a tree, and showing it there."""

from dataclasses import replace

from plants.graph import edits, wiring
from plants.graph.document import Document, NodeData


def wood_under(document: Document, name: str) -> list[NodeData]:
    """The Branches that a node grows on, from its own parent down to the trunk."""
    parent = next((host for host in wiring.hosts(document, name) if host.declaration.is_wood), None)
    return [parent, *wood_under(document, parent.name)] if parent else []


def shown_on_its_tree(document: Document, name: str) -> tuple[Document, str] | None:
    """The document and the node that preview a level of limbs or of Foliage; None for any other node.

    By itself neither means anything. So it is shown on the same trees as in the patch, with the wood that bears it
    and nothing else.
    """
    node = document.node(name)
    if not (node.declaration.is_wood or node.declaration.hangs_twigs) or not (
        wood := wood_under(document, name)
    ):
        return None
    bearers = {other.name for other in document.nodes if node in document.below(other.name)}
    for branch in [*wood, node] if node.declaration.is_wood else wood:
        for child in set(branch.inputs.get(branch.declaration.inputs[0].name, ())) - bearers:
            document = edits.disconnect(document, child, branch.name, branch.declaration.inputs[0].name)
    above = [n for n in document.below(document.output) if n.name in bearers and n.declaration.scatters]
    shown = above[0].name if above else wood[-1].name
    return replace(document, output=shown), shown

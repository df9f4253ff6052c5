"""Release 1 had the first Seed on a ground bring it along. Now it enters where the Seeds on it meet.

Mostly that gives the same patch. Where it might not, only that first Seed is left showing the ground.
"""

from plants.graph import edits
from plants.graph.document import Document, NodeData


def keep_shown_grounds(document: Document) -> Document:
    in_patch = _top_level(document, through_grounds=False)
    sharing: dict[str, list[NodeData]] = {}
    for node in _top_level(document, through_grounds=True).values():
        if _is_seed(node) and (wired := node.inputs.get("ground")) and wired[0] not in in_patch:
            sharing.setdefault(wired[0], []).append(node)
    changed = document
    for ground, (first, *others) in sharing.items():
        if others and not _meet_plainly(document, ground, first, others):
            exported = any(seed.value("export_ground") for seed in (first, *others))
            changed = edits.set_value(changed, first.name, "export_ground", exported)
            for seed in others:
                changed = edits.set_value(changed, seed.name, "show_ground", False)
    return changed


def _is_seed(node: NodeData) -> bool:
    return node.kind == "Seed" and not node.bypassed


def _top_level(document: Document, through_grounds: bool) -> dict[str, NodeData]:
    """The nodes that made up the patch, in the order in which release 1 looked for the first Seed."""
    found: dict[str, NodeData] = {}
    pending = [document.output] if document.output else []
    while pending:
        node = document.node(pending.pop())
        if node.name not in found:
            found[node.name] = node
            if node.kind == "Seed" and (node.bypassed or through_grounds):
                pending.extend(reversed(node.inputs.get("plant" if node.bypassed else "ground", ())))
            elif node.kind != "Seed" and (node.kind != "Part" or node.bypassed):
                pending.extend(reversed(node.children))
    return found


def _meet_plainly(document: Document, ground: str, first: NodeData, others: list[NodeData]) -> bool:
    """Whether nothing can tell that the ground enters at a Merge, and not at the first Seed."""
    if any(map(_is_seed, document.below(ground))):
        return False  # its plants went with the first Seed's, for other layers to avoid or grow on
    takers = _takers(document, first)
    if len(takers) == 1 and takers[0].kind == "Merge" and not takers[0].bypassed:
        order = takers[0].children
        siblings = all(_takers(document, seed) == takers for seed in others)
        in_patch = takers[0].name in _top_level(document, through_grounds=False)
        if in_patch and siblings and all(order.index(first.name) < order.index(s.name) for s in others):
            return True
    node = first
    while node.name != document.output:
        if len(takers := _takers(document, node)) != 1 or takers[0].kind != "Merge":
            return False
        node = takers[0]
    return True


def _takers(document: Document, node: NodeData) -> list[NodeData]:
    """The nodes that take in its faces. A Seed in the patch takes only its plants' and looks at the rest."""
    patch = _top_level(document, through_grounds=True)
    return [
        parent
        for parent in document.parents(node.name)
        if parent.kind != "Seed"
        or node.name in parent.inputs.get("plant", ())
        or (parent.name not in patch and node.name in parent.inputs.get("ground", ()))
    ]

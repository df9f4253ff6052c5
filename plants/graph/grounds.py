"""Where a ground enters the patch: once, at the node where the layers that stand on it meet.

So a node above all of those layers changes the ground with them, and a node above only some leaves it alone.
"""

from collections.abc import Collection, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import takewhile
from typing import NamedTuple, TypeAlias

import numpy as np

from plants.geometry.model import Geometry
from plants.graph.document import Document, NodeData

# A node's dominators: the nodes that every way from the output to it passes, in order, ending with itself.
_Dominators: TypeAlias = tuple[str, ...]
# Each node that gives faces or plants to the patch, and the sources that it has them from.
_Wires: TypeAlias = Mapping[str, tuple[str, ...]]


class GroundEntry(NamedTuple):
    """A ground that one node takes in, beside what is wired into it."""

    ground: str  # the node that makes it
    exported: bool
    before: str | None = None  # the source that it is merged just ahead of


def top_level(document: Document, through: Collection[str] = ()) -> list[NodeData]:
    """The nodes whose results make up the patch itself, and those in scatterers' inputs named in `through`."""
    found: dict[str, NodeData] = {}
    pending = [document.output] if document.output else []
    while pending:
        node = document.node(pending.pop())
        if node.name not in found:
            found[node.name] = node
            pending.extend(reversed(_patch_sources(node, through)))
    return list(found.values())


def _patch_sources(node: NodeData, through: Collection[str]) -> tuple[str, ...]:
    if node.declaration.scatters:
        slots = (node.declaration.inputs[0].name,) if node.bypassed else through
        return tuple(name for slot in slots for name in node.inputs.get(slot, ()))
    if node.declaration.grows and not node.bypassed:
        return ()
    shown = (slot.name for slot in node.declaration.inputs if not slot.is_guide)
    return tuple(name for slot in shown for name in node.inputs.get(slot, ()))


def ground_entries(document: Document) -> Mapping[str, Sequence[GroundEntry]]:
    """The grounds that each node takes in, by its name."""
    layers = [node for node in document.nodes if _shows_ground(node)]
    if not layers:
        return {}
    wires = _patch_wires(document)
    entries: dict[str, list[GroundEntry]] = {}
    sharing: dict[str, list[NodeData]] = {}
    for layer in layers:
        if layer.name not in wires:  # it is part of a plant, or of nothing, and its ground goes with it
            entries[layer.name] = [GroundEntry(_ground_of(layer), layer.value("export_ground"))]
        elif wires[layer.name]:
            sharing.setdefault(_ground_of(layer), []).append(layer)
    leaves_first = list(TopologicalSorter(wires).static_order())
    dominators = _dominators(wires, leaves_first[::-1])
    for ground, sharers in sorted(sharing.items()):
        meeting = _common_start([dominators[layer.name] for layer in sharers])[-1]
        leading = {layer.name for layer in sharers}  # the nodes that lead to one of them
        for name in leaves_first:
            if not leading.isdisjoint(wires[name]):
                leading.add(name)
        before = next((source for source in wires[meeting] if source in leading), None)
        exported = any(layer.value("export_ground") for layer in sharers)
        entries.setdefault(meeting, []).append(GroundEntry(ground, exported, before))
    return entries


def _patch_wires(document: Document) -> _Wires:
    """A scatterer leads on to its ground only if it shows that, and the patch does not hold it already."""
    in_patch = {node.name for node in top_level(document)}
    wires, pending = {}, [document.output] if document.output else []
    while pending:
        if (node := document.node(pending.pop())).name not in wires:
            brings = _shows_ground(node) and _ground_of(node) not in in_patch
            wires[node.name] = _patch_sources(node, ["ground"] if brings else [])
            pending.extend(wires[node.name])
    return wires


def _shows_ground(node: NodeData) -> bool:
    wired = node.declaration.scatters and not node.bypassed and node.inputs.get("ground")
    return bool(wired and node.value("show_ground"))


def _ground_of(layer: NodeData) -> str:
    return layer.inputs["ground"][0]


def _dominators(wires: _Wires, output_first: Sequence[str]) -> dict[str, _Dominators]:
    above: dict[str, list[_Dominators]] = {name: [] for name in wires}
    dominators = {}
    for name in output_first:
        dominators[name] = (*_common_start(above[name]), name)
        for source in wires[name]:
            above[source].append(dominators[name])
    return dominators


def _common_start(chains: Sequence[_Dominators]) -> _Dominators:
    return tuple(step[0] for step in takewhile(lambda step: len(set(step)) == 1, zip(*chains, strict=False)))


def marked_as_ground(geometry: Geometry, exported: bool) -> Geometry:
    """With the columns by which other layers tell it from the plants, and exports leave it out."""
    if not len(geometry.faces):
        return geometry
    everywhere = np.ones(len(geometry.faces), bool)
    return (geometry if exported else geometry.with_faces(backdrop=everywhere)).with_faces(ground=everywhere)

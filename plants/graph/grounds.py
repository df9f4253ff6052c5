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
    return () if node.declaration.grows and not node.bypassed else node.children


def ground_entries(document: Document) -> Mapping[str, Sequence[GroundEntry]]:
    """The grounds that each node takes in, by its name."""
    layers = {node.name: node for node in document.nodes if _shows_ground(node)}
    if not layers:
        return {}
    in_patch = {node.name for node in top_level(document)}
    # A scatterer leads on to its ground only where that is not in the patch already.
    sources, pending = {}, [document.output] if document.output else []
    while pending:
        if (name := pending.pop()) not in sources:
            brings = name in layers and _ground_of(layers[name]) not in in_patch
            sources[name] = _patch_sources(document.node(name), ["ground"] if brings else [])
            pending.extend(sources[name])
    entries: dict[str, list[GroundEntry]] = {}
    sharing: dict[str, list[NodeData]] = {}
    for name, layer in layers.items():
        if name not in sources:  # it is part of a plant, or of nothing, and its ground goes with it
            entries[name] = [GroundEntry(_ground_of(layer), layer.value("export_ground"))]
        elif sources[name]:
            sharing.setdefault(_ground_of(layer), []).append(layer)
    dominators = _dominators(sources)
    for ground, sharers in sorted(sharing.items()):
        names = {layer.name for layer in sharers}
        meeting = _common([dominators[name] for name in names])[-1]
        leading = (s for s in sources[meeting] if any(node.name in names for node in document.below(s)))
        exported = any(layer.value("export_ground") for layer in sharers)
        entries.setdefault(meeting, []).append(GroundEntry(ground, exported, next(leading, None)))
    return entries


def _shows_ground(node: NodeData) -> bool:
    wired = node.declaration.scatters and not node.bypassed and node.inputs.get("ground")
    return bool(wired and node.value("show_ground"))


def _ground_of(layer: NodeData) -> str:
    return layer.inputs["ground"][0]


def _dominators(sources: Mapping[str, Sequence[str]]) -> dict[str, _Dominators]:
    above: dict[str, list[_Dominators]] = {name: [] for name in sources}
    dominators = {}
    for name in reversed(list(TopologicalSorter(sources).static_order())):
        dominators[name] = (*_common(above[name]), name)
        for source in sources[name]:
            above[source].append(dominators[name])
    return dominators


def _common(chains: Sequence[_Dominators]) -> _Dominators:
    return tuple(step[0] for step in takewhile(lambda step: len(set(step)) == 1, zip(*chains, strict=False)))


def marked_as_ground(geometry: Geometry, exported: bool) -> Geometry:
    """With the columns by which other layers tell it from the plants, and exports leave it out."""
    if not len(geometry.faces):
        return geometry
    everywhere = np.ones(len(geometry.faces), bool)
    return (geometry if exported else geometry.with_faces(backdrop=everywhere)).with_faces(ground=everywhere)

"""Taking the plant out of a project's patch."""

from dataclasses import replace

from plants.base.errors import SporelingError
from plants.graph.document import Document, NodeData
from plants.graph.scope import Scope
from plants.graph.values import references
from plants.graph.varying import Varying
from plants.species.specimen import LOOKS, Specimen, SpecimenData

_AMOUNTS = ("count", "density")  # how common a scatterer's plants are, by whichever of these it has


def scatterers(document: Document) -> list[NodeData]:
    """Those that make the patch, reached from the output through first inputs."""
    ways = _ways(document)
    return [document.node(name) for name, sources in ways.items() if not sources]


def isolated(document: Document) -> Document:
    """A document whose output is one plant for each row of its scope.

    Each scatterer gives one plant, and the nodes above it work on that. Several share the rows by their counts.
    Whatever else was merged into the patch is left out. With no scatterer, the document stays as it is.
    """
    ways = _ways(document)
    tops = [document.node(name) for name, sources in ways.items() if not sources]
    rivals = tuple((float(node.salt), _amount(document, node), 0.0) for node in tops) if len(tops) > 1 else ()
    named = {pair for node in document.nodes for pair in _named(node)} if tops else set()
    changed = {
        name: _above(document.node(name), sources) if sources else _specimen(document, name, rivals, named)
        for name, sources in ways.items()
    }
    return replace(document, nodes=tuple(changed.get(node.name, node) for node in document.nodes))


def _ways(document: Document) -> dict[str, tuple[str, ...]]:
    """Each node that is or leads to a scatterer, with those sources of its first input that do."""
    ways: dict[str, tuple[str, ...] | None] = {}

    def leads(name: str) -> bool:
        if name not in ways:
            node = document.node(name)
            kind = node.declaration
            below = node.inputs.get(kind.inputs[0].name, ()) if kind.inputs else ()
            if kind.scatters and not node.bypassed:
                ways[name] = ()
            else:
                ways[name] = None if kind.grows and not node.bypassed else tuple(filter(leads, below)) or None
        return ways[name] is not None

    if document.output:
        leads(document.output)
    return {name: sources for name, sources in ways.items() if sources is not None}


def _amount(document: Document, node: NodeData) -> float:
    name = next((name for name in _AMOUNTS if name in node.settings), None)
    try:
        return float(Varying(document, node, name, Scope.root(0)).per_plant()[0]) if name else 1.0
    except SporelingError:  # a formula about the ground, which is not there
        return 1.0


def _named(node: NodeData) -> list[tuple[str, str]]:
    values = [*node.values.values(), *(setting.default for setting in node.controls.values())]
    linked = [(word, name) for word, _, name in (path.partition(".") for path in node.links.values())]
    return [*linked, *(pair for value in values for pair in references(value))]


def _above(node: NodeData, sources: tuple[str, ...]) -> NodeData:
    """Where it moves the patch to is no part of the plant, and nor is a level's ground."""
    if node.declaration.holds_layers:
        held = {
            name: replace(s, default=node.value(name)) for name, s in node.settings.items() if s.is_numeric
        }
        return NodeData(
            node.name, "Merge", node.salt, inputs={"inputs": sources}, controls=held, hidden=node.hidden
        )
    places = [name for name, s in node.settings.items() if s.type == "vector" and s.unit == "m"]
    dropped = places if node.declaration.relocates else ()
    return replace(
        node,
        inputs={**node.inputs, node.declaration.inputs[0].name: sources},
        values={name: value for name, value in node.values.items() if name not in dropped},
    )


def _specimen(
    document: Document, name: str, rivals: tuple[object, ...], named: set[tuple[str, str]]
) -> NodeData:
    """Of the settings that are about the patch, it keeps only those that other nodes name."""
    node = document.node(name)
    kept = [key for word, key in named if document.by_word.get(word) is node and key in node.settings]
    values = {key: node.value(key) for key in sorted({*LOOKS, *kept}) if key in node.settings}
    plants = node.inputs.get(node.declaration.inputs[0].name, ())
    return SpecimenData(
        name,
        f"{node.kind} specimen",
        node.salt,
        {**values, "rivals": rivals},
        {Specimen.inputs[0].name: plants} if plants else {},
        controls={key: node.setting(key) for key in values if key not in Specimen.settings},
        keys=node.keys,
        hidden=node.hidden,
    )

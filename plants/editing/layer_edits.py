"""Starting a level, and adding and ordering its layers. Each function returns a new document."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from plants.base.errors import SporelingError
from plants.editing import layer_starters, level_edits, source_edits
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator, Progress
from plants.graph.scope import Scope

_TREE_AGES = "0.4..0.85"


def blank_level() -> Document:
    return edits.add(Document(title="Level"), "Level")


def with_a_level(document: Document) -> tuple[Document, str]:
    """The document and its first Level, which a blank project is given."""
    document = document if document.output else edits.add(document, "Level")
    if not (found := level_edits.levels(document)):
        raise SporelingError("This project has no Level. Start from a blank one, or from a level's template.")
    return document, found[0]


def add_layer(
    document: Document,
    source: Any,
    name: str | None = None,
    level: str = "",
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> Document:
    """With a Layer of a template, a file or a `Document`, set to suit that plant. It is the last of `nodes`."""
    document, first = with_a_level(document)
    document = edits.add(document, "Species")
    document = source_edits.replaced(document, document.nodes[-1].name, source)
    species = document.nodes[-1].name
    if name is None:
        name = edits.free_name(document.by_name, f"{species} layer")
    elif edits.free_name([species], name) != name:  # the name that was asked for comes first
        document = edits.rename(document, species, edits.free_name(document.by_name, f"{species} species"))
        species = document.nodes[-1].name
    document = edits.add(document, "Layer", name, level or first)
    return furnished(edits.connect(document, species, name), name, cache, progress)


def add_layers(
    document: Document,
    sources: Sequence[Any],
    level: str = "",
    cache: Cache | None = None,
    progress: Progress | None = None,
) -> Document:
    """Several at once. The largest plants are added first, so that the rest are set to suit their shade."""
    cache = cache or Cache()

    def with_layer(document: Document, source: Any) -> Document:
        return add_layer(document, source, None, level, cache, progress)

    def precedence(source: Any) -> tuple[float, float]:
        return layer_starters.precedence(with_layer(document, source).nodes[-1])

    return reduce(with_layer, sorted(sources, key=precedence, reverse=True), document)


def furnished(
    document: Document, name: str, cache: Cache | None = None, progress: Progress | None = None
) -> Document:
    """With a Layer's settings, and its place in the order, chosen for its first species."""
    species, level = document.node(document.node(name).children[0]), level_edits.level_of(document, name)
    if _is_tree_of_one_age(species):
        document = edits.set_value(document, species.name, "age", _TREE_AGES)
    context = Context(Evaluator(document, cache, progress), document.node(name), Scope.root(document.seed))
    plant = layer_starters.measured(document.node(species.name), context)
    others = [document.node(n) for n in (level_edits.layers(document, level) if level else ()) if n != name]
    for setting, value in layer_starters.starting_values(plant, others).items():
        declared = document.node(name).setting(setting)
        value = value if isinstance(value, str) else min(max(value, declared.low), declared.high)
        document = edits.set_value(document, name, setting, value)
    own = layer_starters.precedence(document.node(name))
    before = [row for row, other in enumerate(others) if layer_starters.precedence(other) >= own]
    return reordered(document, name, max(before, default=-1) + 1) if level else document


def _is_tree_of_one_age(species: NodeData) -> bool:
    inner = species.copy.document.nodes if species.copy and species.copy.document else ()
    is_plain = "age" in species.settings and isinstance(species.value("age"), float)
    return is_plain and "age" not in species.values and any(node.declaration.is_wood for node in inner)


def reordered(document: Document, name: str, position: int) -> Document:
    """With a Layer, and any nodes between it and its Level, after so many of the other layers."""
    level = level_edits.level_of(document, name)
    others = [other for other in level_edits.layers(document, level) if other != name]
    own, wired = _top(document, level, name), document.node(level).inputs["layers"]
    rest = [source for source in wired if source != own]
    later = (_top(document, level, other) for other in others[max(position, 0) :])
    index = next((rest.index(top) for top in later if top != own), len(rest))
    return edits.connect(document, own, level, "layers", index)


def _top(document: Document, level: str, name: str) -> str:
    """The node that carries a Layer into its Level, which is most often that Layer."""
    wired = document.node(level).inputs["layers"]
    return next(top for top in wired if any(node.name == name for node in document.below(top)))


def without(document: Document, name: str) -> Document:
    """Without a Layer or a curve, and all that only it used. Layers that sought it out no longer do."""
    for node in document.nodes:
        if node.declaration.is_layer and node.value("neighbour") == name:
            document = edits.set_value(document, node.name, "neighbour", "")
            document = edits.set_value(document, node.name, "likes_neighbour", 0)
    return edits.remove(document, edits.branch(document, name))

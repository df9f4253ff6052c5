"""Evaluating a node's source in a namespace of its own, and reporting what happens there on that node."""

import weakref
from typing import NamedTuple

import numpy as np

from plants.base.errors import NodeError, SporelingError
from plants.geometry.model import Geometry
from plants.graph import edits, kit_use, sources
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.recipes import Recipes, stamps_of
from plants.graph.scope import Scope
from plants.graph.values import Expression, Value, references
from plants.species.isolation import isolated, scatterers
from plants.species.overrides import overridden
from plants.species.specimen import LOOKS, as_plants


def source_plants(context: Context, roll: int) -> Geometry:
    """One plant of the node's source for each row of the scope, all at the origin."""
    node, trouble = sources.followed(context.node)
    if node.copy is None or node.copy.document is None:
        if trouble:
            raise SporelingError(trouble)
        context.warn("Choose a source: a template, a project or a model file.")
        return Geometry()
    document = isolated(overridden(node, context.document, roll, _season(context.scope)))
    for text in [*_idle_overrides(node), *([f"it uses its own copy. {trouble}"] if trouble else [])]:
        context.warn(text)
    where = f"in {sources.label(node)},"
    if not document.output:
        context.warn(f"{where} there is nothing to grow.")
        return Geometry()
    try:
        result = context.evaluator.sibling(document, node.name).result(document.output, context.scope)
    except NodeError as error:
        raise SporelingError(f"{where} {error}") from error
    for note in result.notes:
        context.warn(f"{where} {note}")
    return as_plants(context.realise(result.geometry))


class _Kept(NamedTuple):
    outer: object
    inner: Document
    stamps: object
    recipe: str


_RECIPES: dict[int, _Kept] = {}  # by the identity of a Species' node, for as long as that lasts


def source_key(node: NodeData, document: Document) -> object:
    """Changes with all that makes the node's plants, such as the source's own kits and images, and no more."""
    node, trouble = sources.followed(node)
    if node.copy is None or node.copy.document is None:
        return trouble
    roll = node.value("roll")
    try:
        inner, recipe = _inner_recipe(node, document, roll if isinstance(roll, int) else 0)
    except SporelingError as error:
        return str(error)
    ranges = None if isinstance(roll, int) else [(n.ranges, sorted(n.locked)) for n in inner.nodes]
    return recipe, ranges, trouble, node.copy.waiting, sources.label(node)


def _inner_recipe(node: NodeData, document: Document, roll: int) -> tuple[Document, str]:
    """A level has many species, and most edits change none. So each is kept until it, or a file of its, changes."""
    outer = (document.triangle_limit, document.within)
    if (kept := _RECIPES.get(id(node))) and kept.outer == outer and kept.stamps == stamps_of(kept.inner):
        return kept.inner, kept.recipe
    inner = isolated(overridden(node, document, roll))
    stamps, recipe = stamps_of(inner), Recipes(inner)[inner.output].whole if inner.output else ""
    reads_outer = kit_use.kits_of(node) or [
        pair for value in node.values.values() for pair in references(value)
    ]
    if not reads_outer:
        if id(node) not in _RECIPES:
            weakref.finalize(node, _RECIPES.pop, id(node), None)
        _RECIPES[id(node)] = _Kept(outer, inner, stamps, recipe)
    return inner, recipe


def _season(scope: Scope) -> Value:
    """A number if all plants share one, so that whatever reads it need not be built plant by plant."""
    if "season" not in scope.sites:
        return None
    seasons = scope.sites["season"]
    return Expression("@season") if np.ptp(seasons) else float(seasons[0])


def _idle_overrides(node: NodeData) -> list[str]:
    """A warning for each that has no effect."""
    copy = node.copy
    assert copy is not None and copy.document is not None
    texts = []
    for name, raw in copy.waiting.items():
        try:
            edits.with_value(node, node.spelt(name), raw)
        except SporelingError as error:
            cause = error.cause if isinstance(error, NodeError) else error
            texts.append(f"{name} is not set, as it does not fit {sources.label(node)}. {cause}")
    tops = {top.name for top in scatterers(copy.document)}
    for name in node.values.keys() - node.declaration.settings.keys():
        target, setting = copy.locate(name)
        if target.name in tops and setting not in LOOKS and len(tops) == 1:
            texts.append(f"{name} is about the source's patch. Set it on what scatters this species.")
    return sorted(texts)

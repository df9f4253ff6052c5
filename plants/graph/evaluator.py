"""Turning a document into geometry, all plants at once wherever a node allows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from plants.base.errors import NodeError, SporelingError
from plants.geometry.combine import PlantIndex, merge, relabel, repeat
from plants.geometry.model import Geometry
from plants.graph import anchoring
from plants.graph.cache import Cache, Memo, Note, Result
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.hiding import marked_hidden
from plants.graph.kinds import Node
from plants.graph.recipes import Recipes, broken_links
from plants.graph.scope import Scope
from plants.graph.varying import Varying

# Told a node's name and how far it has got, from 0 to 1. It may raise `CancelledError`.
Progress: TypeAlias = Callable[[str, float], None]

_FARTHEST = 1e12  # metres; beyond this, areas overflow float32


@contextmanager
def blamed_on(node: NodeData) -> Iterator[None]:
    """Gives an error the name of the node that it is about, where another is doing its work."""
    try:
        yield
    except NodeError:
        raise
    except SporelingError as error:
        raise NodeError(node.name, str(error)) from error


class Evaluator:
    """One document's evaluation. The cache may outlive it."""

    def __init__(
        self,
        document: Document,
        cache: Cache | None = None,
        progress: Progress | None = None,
        recipes: Recipes | None = None,
    ) -> None:
        self.document = document
        self.recipes = recipes or Recipes(document)
        self.ran: list[str] = []  # the nodes that were not in the cache
        self.memo = Memo()  # what nodes share during this evaluation, however large
        self.cache = cache or Cache()
        self._progress = progress

    def evaluate(self, name: str | None = None, detail: int = 0) -> Result:
        """The result of a node, by default the output."""
        name = name or self.document.output
        return self.result(name, Scope.root(self.document.seed, detail)) if name else Result(Geometry())

    def sibling(self, document: Document, name: str = "") -> "Evaluator":
        """An evaluation of another document, with the same cache and listener, who may be told another `name`."""
        return Evaluator(document, self.cache, lambda own, share: self.report(name or own, share))

    def report(self, name: str, share: float) -> None:
        if self._progress is not None:
            self._progress(name, share)

    def result(self, name: str, scope: Scope) -> Result:
        if not len(scope):
            return Result(Geometry())
        node, recipe = self.document.node(name), self.recipes[name]
        if not recipe.varies and len(scope) == 1 and scope.attachment is None:
            scope = Scope.root(0, scope.detail)
        key = recipe.whole + scope.key
        if (cached := self.cache.get(key)) is not None:
            return cached
        self.report(name, 0.0)
        context = Context(self, node, scope, [Note(name, text) for text in broken_links(self.document, node)])
        try:
            geometry = self._geometry(context)
        except NodeError:
            raise
        except SporelingError as error:
            raise NodeError(name, str(error)) from error
        except MemoryError as error:
            raise NodeError(name, "there is not enough memory. Lower the count or the detail.") from error
        if node.hidden and not node.declaration.hides_own():
            geometry = marked_hidden(geometry, but_ground=node.declaration.scatters)
        result = Result(geometry, tuple(dict.fromkeys(context.notes)), context.anchors)
        self.cache.put(key, result)
        return result

    def _geometry(self, context: Context) -> Geometry:
        node, scope = context.node, context.scope
        declaration, recipe = node.declaration, self.recipes[node.name]
        if scope.attachment is not None and not recipe.attaches:
            return anchoring.carry_to_tips(context, scope.attachment)
        if scope.attachment is not None and recipe.attached_input:
            return anchoring.run_per_anchor(context, scope.attachment, self._geometry)
        if node.bypassed:
            sources = context.sources() if declaration.inputs else []
            return merge([*context.grounds(), *map(context.build, sources)])
        if len(scope) > 1 and not recipe.varies:
            one = context.realise(context.build(node, scope.only(0)))
            context.reserve(max(one.triangle_count, len(one) // 3) * len(scope))
            return repeat(one, np.arange(len(scope)))
        self.ran.append(node.name)
        one_value_each = all(node.setting(name).varies for name in recipe.varying)
        if len(scope) == 1 or (declaration.batch and (one_value_each or declaration.draws_once)):
            return self._run(context)
        return self._plant_by_plant(context)

    def _run(self, context: Context) -> Geometry:
        with np.errstate(over="ignore", invalid="ignore"):
            geometry = self.resolve(context.node, context.scope).run(context)
        positions = geometry.positions
        if not (positions.min(initial=0) > -_FARTHEST and positions.max(initial=0) < _FARTHEST):
            raise SporelingError("its points are too far away to store. Lower the sizes.")
        return geometry

    def _plant_by_plant(self, whole: Context) -> Geometry:
        batches: dict[tuple[str, str, int], PlantIndex] = {}

        def share(plant: int, slot: str, source: NodeData, detail: int) -> Geometry:
            if (key := (slot, source.name, detail)) not in batches:
                batches[key] = PlantIndex(whole.source(slot, source, detail), len(whole.scope))
            return batches[key].copies(np.array([plant]))

        pieces, triangles = [], 0
        for plant in range(len(whole.scope)):
            whole.progress(plant / len(whole.scope))
            supplies = {slot: partial(share, plant, slot) for slot in whole.node.inputs}
            context = Context(self, whole.node, whole.scope.only(plant), whole.notes, supplies)
            piece = replace(context.realise(self._run(context)), pools=())
            triangles += max(piece.triangle_count, len(piece) // 3)
            whole.reserve(triangles / (plant + 1) * len(whole.scope))
            pieces.append(relabel(piece, np.array([plant])))
        return merge(pieces)

    def resolve(self, node: NodeData, scope: Scope) -> Node:
        """The node's declaration, filled in with its settings for this scope."""
        varying = self.recipes[node.name].varying
        values: dict[str, Any] = {}
        for name, setting in node.declaration.settings.items():
            value = node.value(name)
            if setting.varies:
                value = Varying(self.document, node, name, scope)
            elif setting.type == "vector" or (setting.is_numeric and not isinstance(value, int | float)):
                # One value must serve a whole batch here, and must not depend on which plants are in it.
                shared = name in varying and node.declaration.draws_once
                drawn = Varying(
                    self.document, node, name, Scope.root(self.document.seed) if shared else scope
                )
                first = drawn.per_plant()[0].tolist()
                value = tuple(first) if setting.type == "vector" else first
            values[name] = value
        return node.declaration(**values)

"""What a node's result depends on, worked out without running it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from plants.base.reading import stamp
from plants.geometry.hashing import digest
from plants.graph import expressions
from plants.graph.document import Document, NodeData
from plants.graph.grounds import ground_entries
from plants.graph.links import update_links
from plants.graph.values import Expression, Range


@dataclass(frozen=True)
class Recipe:
    own: str  # a key for the node's settings, and all that its formulas and files bring in
    whole: str  # and for its inputs too
    varies: bool  # whether plants can come out different from one another
    varying: frozenset[str]  # the settings that can
    is_random: bool  # whether they can by chance, and not only by their attributes
    attributes: frozenset[str]  # that formulas at or below it read, down to the nodes that grow or scatter
    attaches: bool  # whether it, or a node that it passes an attachment to, grows on that
    attached_input: str  # the input that it passes an attachment to, if any


class _Reach(NamedTuple):
    """What a setting, and all that it refers to, comes to."""

    values: list[object]
    is_random: bool
    attributes: frozenset[str]


def broken_links(document: Document, node: NodeData) -> list[str]:
    """A warning for each."""
    return update_links(document.by_word, node)[1] if node.links else []


def _stamps(node: NodeData, document: Document) -> object:
    files = [node.value(name) for name, setting in node.settings.items() if setting.type == "file"]
    own = [stamp(Path(file)) for file in files if isinstance(file, str) and file]
    return own, node.declaration.stamps(node, document)


def stamps_of(document: Document) -> list[object]:
    """All that its recipes take from outside it, such as the times of its files."""
    return [_stamps(node, document) for node in document.nodes]


class Recipes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.grounds = ground_entries(document)
        self._known: dict[str, Recipe] = {}

    def __getitem__(self, name: str) -> Recipe:
        if name not in self._known:
            self._known[name] = self._recipe(self._document.node(name))
        return self._known[name]

    def of_copy(self, document: Document, changed: Collection[str]) -> "Recipes":
        """Those of a copy in which some nodes have other values that no formula names. The rest are kept."""
        copy = Recipes(document)
        for name, recipe in self._known.items():
            if not any(node.name in changed for node in document.below(name)):
                copy._known[name] = recipe
        return copy

    def own_key(self, name: str) -> str:
        """`Recipe.own`, without working out its inputs' recipes."""
        return self._recipe(replace(self._document.node(name), inputs={})).own

    def attributes_of(self, node: NodeData) -> frozenset[str]:
        """Those that its own formulas read, and the settings that they name."""
        return frozenset(name for key in node.values for name in self._reach(node, key).attributes)

    def attributes_in(self, node: NodeData, setting: str) -> frozenset[str]:
        """The same for one setting, whose formula may be its default."""
        return self._reach(node, setting).attributes

    def _recipe(self, node: NodeData) -> Recipe:
        stored = (name for name, s in node.settings.items() if not s.inherited or name in node.values)
        values = {name: node.value(name) for name in stored}
        plain = {name: value for name, value in values.items() if isinstance(value, int | float | str)}
        reached = {name: self._reach(node, name) for name in values if name not in plain}
        varying = frozenset(name for name, reach in reached.items() if reach.is_random or reach.attributes)
        seeded = node.declaration.draws_once and not all(node.setting(name).varies for name in varying)
        own = digest(
            self._document.seed if seeded else None,
            (node.kind, node.name, node.salt, node.bypassed, node.hidden, self._document.triangle_limit),
            {name: value for name, value in plain.items() if name in node.values or name in node.controls},
            {name: reach.values for name, reach in reached.items()},
            _stamps(node, self._document),
            node.keys,
            broken_links(self._document, node),
            self.grounds.get(node.name),
        )
        inputs = {slot: [self[name] for name in names] for slot, names in sorted(node.inputs.items())}
        whole = digest(own, {slot: [recipe.whole for recipe in recipes] for slot, recipes in inputs.items()})
        below = [recipe for recipes in inputs.values() for recipe in recipes]
        declaration = node.declaration
        parts: list[_Reach | Recipe] = [*reached.values(), *below]
        is_random = declaration.individual or any(part.is_random for part in parts)
        varies = is_random or bool(varying) or any(recipe.varies for recipe in below)
        if (declaration.grows or declaration.scatters) and not node.bypassed:
            return Recipe(own, whole, varies, varying, is_random, frozenset(), declaration.attaches(node), "")
        attributes = frozenset(
            name for part in (below if node.bypassed else parts) for name in part.attributes
        )
        # Inputs that say where come after those that say what, so the last one that can take it does.
        slots = [entry.name for entry in declaration.inputs[: 1 if node.bypassed else None]]
        slot = next((name for name in reversed(slots) if any(r.attaches for r in inputs.get(name, ()))), "")
        return Recipe(own, whole, varies, varying, is_random, attributes, bool(slot), slot)

    def _reach(self, node: NodeData, name: str) -> _Reach:
        values: list[object] = []
        seen: set[tuple[str, str]] = set()
        attributes: frozenset[str] = frozenset()
        is_random, pending = False, [(node, name)]
        while pending:
            holder, key = pending.pop()
            value, setting = holder.value(key), holder.setting(key)
            values.append((holder.salt, setting.type, setting.low, setting.high, setting.choices, value))
            for part in value if setting.type == "vector" else (value,):
                is_random |= isinstance(part, Range)
                if isinstance(part, Expression):
                    formula = expressions.parse(part.text)
                    is_random, attributes = is_random or formula.is_random, attributes | formula.attributes
                    for word, other in sorted(formula.references - seen):
                        seen.add((word, other))
                        target = self._document.by_word.get(word)
                        if target is not None and other in target.settings:
                            pending.append((target, other))
        return _Reach(values, is_random, attributes)

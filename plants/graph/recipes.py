"""What a node's result depends on, worked out without running it."""

from dataclasses import dataclass
from pathlib import Path

from plants.base.reading import stamp
from plants.geometry.hashing import digest
from plants.graph import expressions
from plants.graph.document import Document, NodeData
from plants.graph.grounds import ground_entries
from plants.graph.values import Expression, Range


@dataclass(frozen=True)
class Recipe:
    own: str  # a key for the node's settings, and all that its formulas and files bring in
    whole: str  # and for its inputs too
    varies: bool  # whether plants can come out different from one another
    varying: frozenset[str]  # the settings that can


class Recipes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.grounds = ground_entries(document)
        self._known: dict[str, Recipe] = {}

    def __getitem__(self, name: str) -> Recipe:
        if name not in self._known:
            self._known[name] = self._recipe(self._document.node(name))
        return self._known[name]

    def _recipe(self, node: NodeData) -> Recipe:
        reached = {name: self._reach(node, name) for name in node.settings}
        varying = frozenset(name for name, (_, varies) in reached.items() if varies)
        files = [node.value(name) for name, setting in node.settings.items() if setting.type == "file"]
        seeded = node.declaration.draws_once and not all(node.setting(name).varies for name in varying)
        own = digest(
            self._document.seed if seeded else None,
            (node.kind, node.name, node.salt, node.bypassed, self._document.triangle_limit),
            [values for values, _ in reached.values()],
            [stamp(Path(file)) for file in files if isinstance(file, str) and file],
            node.declaration.stamps(node, self._document),
            self.grounds.get(node.name),
        )
        inputs = {slot: [self[name] for name in names] for slot, names in sorted(node.inputs.items())}
        whole = digest(own, {slot: [recipe.whole for recipe in recipes] for slot, recipes in inputs.items()})
        below = any(recipe.varies for recipes in inputs.values() for recipe in recipes)
        return Recipe(own, whole, below or bool(varying) or node.declaration.individual, varying)

    def _reach(self, node: NodeData, name: str) -> tuple[list[object], bool]:
        """The values of a setting and of all that it refers to, and whether any of them varies."""
        values: list[object] = []
        seen: set[tuple[str, str]] = set()
        varies, pending = False, [(node, name)]
        while pending:
            holder, key = pending.pop()
            value, setting = holder.value(key), holder.setting(key)
            values.append((holder.salt, setting.type, setting.low, setting.high, value))
            for part in value if setting.type == "vector" else (value,):
                varies |= isinstance(part, Range)
                if isinstance(part, Expression):
                    formula = expressions.parse(part.text)
                    varies |= formula.varies
                    for word, other in sorted(formula.references - seen):
                        seen.add((word, other))
                        target = self._document.by_word.get(word)
                        if target is not None and other in target.settings:
                            pending.append((target, other))
        return values, varies

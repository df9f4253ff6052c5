"""A source's document with a node's roll and overrides in it."""

from collections.abc import Iterable
from dataclasses import replace

from plants.base.errors import SporelingError, unknown
from plants.graph import edits, kit_use, sources
from plants.graph.document import Document, NodeData
from plants.graph.randomise import randomised
from plants.graph.source_copy import SOURCE, SourceCopy
from plants.graph.values import Expression, Value, references


def overridden(node: NodeData, outer: Document, roll: int, season: Value = None) -> Document:
    """The source of a node of `outer`, which must have been read. `season` stands in for the source's own."""
    copy = node.copy
    assert copy is not None and copy.document is not None
    inner = randomised(copy.document, roll) if roll else copy.document
    values = {name: value for name, value in node.values.items() if name not in node.declaration.settings}
    if season is not None and "season" in copy.controls and copy.controls["season"].type == "number":
        limits = copy.controls["season"]
        fitted = season if isinstance(season, Expression) else min(max(season, limits.low), limits.high)
        values.setdefault("season", fitted)
    stand_ins, names = _outer_settings(values.values(), outer, inner)
    values = dict(edits.renamed_node(replace(node, values=values), names).values) if names else values
    inner = _with_outer_kits(inner, node, outer)
    return replace(
        inner,
        nodes=(*_with_values(inner, copy, values), *stand_ins),
        triangle_limit=outer.triangle_limit,
        within=sources.deeper(outer.within, node.value(SOURCE)),
    )


def _with_outer_kits(inner: Document, node: NodeData, outer: Document) -> Document:
    """A kit that only an override names is the one that the outer project finds."""
    named = kit_use.kits_of(node)
    new = sorted(named.difference(kit_use.kits_used(inner))) if named else []
    folders = [folder for name in new if (folder := kit_use.kit_folder(outer, name))]
    held = {name: outer.held_kits[name] for name in new if name in outer.held_kits}
    return (
        replace(inner, kits=(*folders, *inner.kits), held_kits={**inner.held_kits, **held}) if new else inner
    )


def _with_values(inner: Document, copy: SourceCopy, values: dict[str, Value]) -> Iterable[NodeData]:
    nodes = dict(inner.by_name)
    for name, value in values.items():
        target, setting = copy.locate(name)
        nodes[target.name] = edits.with_value(nodes[target.name], setting, value)
    return nodes.values()


def _outer_settings(
    values: Iterable[Value], outer: Document, inner: Document
) -> tuple[list[NodeData], dict[str, str]]:
    """Nodes for the inner document that hold the outer settings which these values reach, and their new names.

    They keep their salts, so a range among them gives a plant the same number inside as outside.
    """
    reached: dict[str, dict[str, None]] = {}
    pending = [pair for value in values for pair in references(value)]
    while pending:
        word, name = pending.pop()
        if word not in outer.by_word:
            problem = unknown("node", word, outer.by_word)
            raise SporelingError(
                f"a formula here names the nodes of this project, not the source's. {problem}"
            )
        holder = outer.by_word[word]
        if name not in reached.setdefault(holder.name, {}):
            reached[holder.name][name] = None
            pending += references(holder.named_value(name))
    names: dict[str, str] = {}
    for name in reached:
        names[name] = edits.free_name([*inner.by_name, *names.values()], f"Outer {name}")
    nodes = []
    for name, settings in reached.items():
        holder = outer.node(name)
        controls = {key: replace(holder.setting(key), default=holder.value(key)) for key in settings}
        nodes.append(edits.renamed_node(NodeData(name, "Controls", holder.salt, controls=controls), names))
    return nodes, names

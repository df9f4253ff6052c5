"""Text that shares chances among the sources of a keyed input: `3, 1` by order, or `Fern=3, Grass=1` by name.

A name stands for the source that has that node on its chain, so it survives other nodes being put above it.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from plants.base.errors import SporelingError, quoted, unknown
from plants.geometry.tables import Array
from plants.graph import wire_keys
from plants.graph.document import Document, NodeData
from plants.graph.expressions import word_for
from plants.graph.random_range import RandomRange
from plants.graph.values import Value

# Each weight, with its source's name, or with "" where it goes by order.
_Entries: TypeAlias = list[tuple[str, float]]


def checked_weights(text: str) -> str:
    """The `check` that makes a text setting one of weights, which edits then keep up to date."""
    _parse(text)
    return text.strip()


def _parse(text: str) -> _Entries:
    entries = []
    separators = ((";", ";"), (r",\s", r",\s"), ("[,=:]", ","))
    separator = next((mark for sign, mark in separators if re.search(sign, text)), r"\s")
    for entry in filter(str.strip, re.split(separator, text)):
        name, _, number = entry.replace(":", "=").rpartition("=")
        try:
            weight = float(number.replace(",", "."))
        except ValueError:
            weight = -1
        if not 0 <= weight <= 1e9:
            raise SporelingError(f"{quoted(entry.strip())} is not a weight. Write 3, 1 or Fern=3, Grass=1.")
        entries.append((name.strip(), weight))
    return entries


def _format(entries: _Entries) -> str:
    def spelt(name: str) -> str:
        return word_for(name) if re.search("[,;=:]", name) else name

    return ", ".join(f"{spelt(name)}={weight:.15g}" if name else f"{weight:.15g}" for name, weight in entries)


def _node_name(document: Document, name: str) -> str:
    """A name that holds one of the text's own marks is spelt as in formulas."""
    return document.by_word[name].name if name in document.by_word else name


def _source_of(document: Document, node: NodeData, order: int, name: str) -> int | None:
    if name:
        return wire_keys.nearest_source(document, node, _node_name(document, name))
    return order if order < len(wire_keys.sources(node)) else None


def weights_of(text: str, document: Document, node: NodeData) -> Array:
    """A weight for each source: 1 unless the text gives another. That of one which was unwired just waits."""
    weights = np.ones(len(wire_keys.sources(node)))
    for order, (name, weight) in enumerate(_parse(text)):
        if (number := _source_of(document, node, order, name)) is not None:
            weights[number] = weight
        elif name and _node_name(document, name) not in node.keys:
            raise unknown("species in weights:", name, [key.name for key in wire_keys.keys(document, node)])
    if not weights.any():
        raise SporelingError("every species has a weight of 0. Raise one of the weights.")
    return weights


def _rewrite(node: NodeData, change: Callable[[_Entries], _Entries]) -> NodeData:
    """With its weights changed, in Randomise ranges too. Text that needs no change stays as it was typed."""

    def rewritten(value: Value) -> Value:
        if isinstance(value, RandomRange):
            return replace(value, options=tuple(map(rewritten, value.options)))
        entries = change(old := _parse(value))
        return value if entries == old else _format(entries)

    for name in (*node.values, *(name for name in node.ranges if name not in node.values)):
        if node.setting(name).check is checked_weights:
            values = {**node.values, name: rewritten(node.value(name))}
            node = replace(node, values={key: value for key, value in values.items() if key != name or value})
            if name in node.ranges:
                node = replace(node, ranges={**node.ranges, name: rewritten(node.ranges[name])})
    return node


def follow_names(node: NodeData, names: Mapping[str, str | None]) -> NodeData:
    """With the nodes in its weights renamed, or with None left out."""
    spellings = {**{word_for(old): new for old, new in names.items()}, **names}
    return _rewrite(
        node,
        lambda entries: [(new, w) for name, w in entries if (new := spellings.get(name, name)) is not None],
    )


def follow_wires(before: Document, after: Document, node: NodeData, heirs: Mapping[str, str]) -> NodeData:
    """A node of `after`, with each weight still on the source that it was on `before`.

    `heirs` names, for some new sources, the old source whose weight each is to have.
    """
    old = before.node(node.name)
    was, now = wire_keys.sources(old), wire_keys.sources(node)
    heirs = {heir: donor for heir, donor in heirs.items() if heir in now and donor in was}

    def follow(entries: _Entries) -> _Entries:
        numbers = [_source_of(before, old, order, name) for order, (name, _) in enumerate(entries)]
        if not heirs and all(
            _holds(after, node, order, name, None if number is None else was[number], before)
            for order, ((name, _), number) in enumerate(zip(entries, numbers, strict=True))
        ):
            return entries
        kept: dict[str, float] = {}
        for (name, weight), number in zip(entries, numbers, strict=True):
            source = None if number is None else was[number]
            spellings = (
                [name] if number is None else [name, wire_keys.keys(before, old)[number].name, was[number]]
            )
            if found := next((n for n in spellings if n and _holds(after, node, 0, n, source, before)), None):
                kept[found] = weight
            kept |= {heir: weight for heir, donor in heirs.items() if donor == source}
        return list(kept.items())

    return _rewrite(node, follow)


def _holds(
    after: Document, node: NodeData, order: int, name: str, source: str | None, before: Document
) -> bool:
    """Whether an entry that stood for this source, or for none, may stay as it is."""
    number, now = _source_of(after, node, order, name), wire_keys.sources(node)
    if source is None:  # it waits for a source, unless its node has just gone
        return _node_name(before, name) not in before.by_name or _node_name(after, name) in after.by_name
    if name and _node_name(after, name) in node.keys and (number is None or source not in now):
        return True
    return number is not None and now[number] == source

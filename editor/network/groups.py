"""Groups: named frames round nodes. Each node names its own, so one lasts for as long as it has a node."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from plants.base import limits
from plants.base.errors import SporelingError, quoted
from plants.graph import edits
from plants.graph.document import Document


def members(document: Document) -> dict[str, frozenset[str]]:
    """The nodes of each group."""
    found: dict[str, set[str]] = {}
    for node in document.nodes:
        if node.group:
            found.setdefault(node.group, set()).add(node.name)
    return {group: frozenset(names) for group, names in found.items()}


def whole(document: Document, names: Collection[str]) -> list[str]:
    """The groups that have all their nodes among these."""
    return [group for group, inside in members(document).items() if inside.issubset(names)]


def with_groups(document: Document, groups: Mapping[str, str]) -> Document:
    """With each of some nodes put in a group, or with "" in none. A group that this starts is open."""
    nodes = tuple(replace(n, group=groups[n.name]) if n.name in groups else n for n in document.nodes)
    folded = document.folded & members(document).keys() & {node.group for node in nodes}
    return replace(document, nodes=nodes, folded=frozenset(folded))


def grouped(document: Document, names: Collection[str]) -> Document:
    """With these nodes in one group: the first that is wholly among them, or else a new one."""
    group = next(iter(whole(document, names)), edits.free_name(members(document), "Group"))
    return with_groups(document, dict.fromkeys(names, group))


def renamed(document: Document, old: str, new: str) -> Document:
    new, present = " ".join(new.split()), members(document)
    if not 0 < len(new) <= limits.NAME_CHARACTERS:
        raise SporelingError(f"A group needs a name of 1 to {limits.NAME_CHARACTERS} characters.")
    if new != old and new in present:
        raise SporelingError(f"There is already a group called {quoted(new)}.")
    result = with_groups(document, dict.fromkeys(present[old], new))
    return replace(result, folded=result.folded | {new}) if old in document.folded else result


def toggle_folded(document: Document, groups: Collection[str]) -> Document:
    """With these groups folded, or opened if they all were."""
    folded = document.folded
    return replace(
        document, folded=folded.difference(groups) if folded.issuperset(groups) else folded.union(groups)
    )


def for_copies(document: Document, source: Document, copies: Mapping[str, str]) -> Document:
    """With the copies of each whole group of `source` in a group of their own, and other copies in none."""
    document = with_groups(document, dict.fromkeys(copies.values(), ""))
    for group in whole(source, copies):
        name = edits.free_name(members(document), group)
        document = with_groups(document, {copies[node]: name for node in members(source)[group]})
        document = toggle_folded(document, [name]) if group in source.folded else document
    return document

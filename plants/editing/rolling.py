"""The editor's ways to randomise a document."""

import secrets
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from plants.base.errors import SporelingError
from plants.editing import part_edits, part_starters
from plants.editing.seed_edits import new_layout, seeds
from plants.graph import edits
from plants.graph.document import Document, NodeData
from plants.graph.randomise import randomised
from plants.graph.settings import Setting


def fresh_seed() -> int:
    """Short enough to note down."""
    return 1 + secrets.randbelow(999_999)


def rolled(document: Document, seed: int, source: Document) -> Document:
    """The roll with this seed. Layouts go back to those of `source`, so that the seed alone names the roll."""
    for name in seeds(document):
        if "layout" not in document.node(name).locked:
            layout = source.node(name).values.get("layout", 0) if name in source.by_name else 0
            document = edits.set_value(document, name, "layout", layout)
    return randomised(document, seed)


def node_rolled(document: Document, name: str, seed: int) -> Document:
    if not name:
        raise SporelingError("Select a node first.")
    node = document.node(name)
    if not set(node.ranges) - node.locked - set(node.links):
        raise SporelingError(f"{name} has no unlocked setting with a Randomise range. Click a setting's die.")
    return randomised(document, seed, only=[name])


def layout_rolled(document: Document, seed: int) -> Document:
    if (changed := new_layout(document, seed)) == document:
        raise SporelingError("There is no layout to randomise: that needs a Seed whose layout is not locked.")
    return changed


def look_of(document: Document) -> object:
    """All that decides its patch: not its locks, ranges or labels."""
    nodes = [
        (
            n.name,
            n.kind,
            n.salt,
            n.values,
            n.links,
            n.inputs,
            n.keys,
            n.bypassed,
            n.hidden,
            n.controls,
            n.copy,
        )
        for n in document.nodes
    ]
    return document.seed, document.output, document.held_kits, nodes


def brought_back(document: Document, earlier: Document) -> Document:
    """An earlier patch, under the project's present labels, export settings, locks and ranges."""
    nodes = []
    for node in earlier.nodes:
        now = document.by_name.get(node.name, node)
        same = (now.kind, now.controls, now.copy) == (node.kind, node.controls, node.copy)
        kept = replace(node, locked=now.locked, ranges=now.ranges, place=now.place, group=now.group)
        nodes.append(kept if same else node)
    return replace(
        document, nodes=tuple(nodes), output=earlier.output, seed=earlier.seed, held_kits=earlier.held_kits
    )


def with_locks(document: Document, name: str, settings: Iterable[str], locked: bool) -> Document:
    for setting in settings:
        document = edits.set_locked(document, name, setting, locked)
    return document


def all_locked(node: NodeData, settings: Iterable[str]) -> bool:
    return bool(wanted := set(settings)) and wanted <= node.locked


def can_lock(setting: Setting) -> bool:
    return setting.type not in ("file", "records", "source")


def set_by_hand(document: Document, name: str, setting: str, raw: Any) -> Document:
    """With a value that an artist chose, which is locked so that Randomise keeps it.

    None takes a Species' override back, and its lock with it.
    """
    node = document.node(name)
    follows = node.declaration.uses_kit and setting in ("kit", "part")
    row = list(document.by_name).index(name)  # as it may be renamed
    document = (part_starters.with_kit_or_part if follows else part_edits.set_value)(
        document, name, setting, raw
    )
    node = document.nodes[row]
    if setting not in node.settings or not can_lock(declared := node.setting(setting)):
        return document
    follows_source = declared.inherited and setting not in node.values and setting not in node.links
    return edits.set_locked(document, node.name, setting, not follows_source)


def set_range_by_hand(document: Document, name: str, setting: str, raw: Any) -> Document:
    """With a Randomise range, and so without the lock that would leave it unused."""
    document = edits.set_range(document, name, setting, raw)
    return document if raw is None else edits.set_locked(document, name, setting, False)

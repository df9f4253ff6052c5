"""The editor's ways to randomise a document."""

import secrets
from dataclasses import replace

from plants.base.errors import SporelingError
from plants.graph import edits
from plants.graph.document import Document
from plants.graph.randomise import randomised
from plants.nodes.seed_edits import new_layout, seeds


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
    if not set(node.ranges) - node.locked:
        raise SporelingError(f"{name} has no unlocked setting with a Randomise range. Click a setting's die.")
    return randomised(document, seed, only=[name])


def layout_rolled(document: Document, seed: int) -> Document:
    if (changed := new_layout(document, seed)) == document:
        raise SporelingError("There is no layout to randomise: that needs a Seed whose layout is not locked.")
    return changed


def brought_back(document: Document, earlier: Document) -> Document:
    """An earlier state of the patch, under the project's present name and export settings."""
    kept = ("title", "description", "category", "kits", "export", "triangle_limit", "folder")
    return replace(earlier, **{name: getattr(document, name) for name in kept})

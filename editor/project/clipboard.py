"""Nodes on the clipboard. They are the text of a project file, so they can be pasted anywhere."""

import json
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from plants.base import limits
from plants.base.errors import SporelingError
from plants.graph import edits, kit_use, storage
from plants.graph.document import Document


def copy(document: Document, names: Collection[str]) -> None:
    chosen = edits.subgraph(document, names)
    used = kit_use.kits_used(chosen)
    kits = tuple(kit for kit in document.kits if kit.name in used)
    split = {node.group for node in document.nodes if node.name not in names}
    nodes = tuple(replace(node, group="") if node.group in split else node for node in chosen.nodes)
    copied = Document(
        nodes, kits=kits, folded=document.folded, held_kits=document.held_kits, folder=document.folder
    )
    QGuiApplication.clipboard().setText(storage.dumps(copied, None).decode())


def pasted(
    document: Document, put: Callable[[Document, Document], Document], tell: Callable[[str], object]
) -> Document:
    """With the clipboard's nodes, which `put` adds, and those of their kits that the project lacks."""
    copied = replace(_read(document.folder or Path.cwd()), folder=document.folder)
    result = put(kit_use.with_kits_from(document, copied), copied)
    if others := [name for name in kit_use.kits_used(copied) if _kit(copied, name) != _kit(result, name)]:
        tell(
            f"This project keeps its own version of the kit {', '.join(others)}, so what you pasted may differ."
        )
    return result


def _kit(document: Document, name: str) -> tuple[Path, int] | None:
    folder = kit_use.kit_folder(document, name)
    return (folder, kit_use.revision_of(document, folder)) if folder else None


def _read(folder: Path) -> Document:
    text = QGuiApplication.clipboard().text()
    try:
        data = json.loads(text.strip().lstrip("\ufeff")) if len(text) <= limits.PROJECT_BYTES else None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != storage.FORMAT:
        raise SporelingError("The clipboard holds no nodes. Select some and copy them first.")
    try:
        return storage.from_json(data, folder)
    except SporelingError as error:
        raise SporelingError(f"Cannot paste what is on the clipboard: {error}") from error

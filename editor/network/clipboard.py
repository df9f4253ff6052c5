"""Nodes on the clipboard. They are the text of a project file, so they can be pasted anywhere."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from plants.base import folders, limits
from plants.base.errors import SporelingError
from plants.graph import storage
from plants.graph.document import Document

from . import changes
from .measures import Spot


def copy(document: Document, names: Collection[str]) -> None:
    chosen = changes.only(changes.pinned(document), names)
    copied = Document(chosen.nodes)
    if any("kit" in node.declaration.settings for node in chosen.nodes):
        copied = replace(copied, kits=document.kits, folder=document.folder)
    QGuiApplication.clipboard().setText(storage.dumps(copied, None).decode())


def pasted(document: Document, corner: Spot) -> Document:
    """With the clipboard's nodes, and the kit folders that they need."""
    copied = _read(document.folder or Path.cwd())
    known = {*document.kits, *folders.kits_beside(document.folder)}
    kits = (*document.kits, *(kit for kit in copied.kits if kit not in known))
    return replace(changes.pasted(document, copied, corner), kits=kits)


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

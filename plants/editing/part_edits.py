"""Changing the kit or the part of a Part."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from plants.base import folders
from plants.base.errors import NodeError, quoted
from plants.editing import source_edits
from plants.graph import edits, kit_use
from plants.graph.document import Document
from plants.graph.source_copy import SOURCE
from plants.kitbash import lookup
from plants.kitbash.kit import read_kit


def with_kit(document: Document, folder: Path) -> Document:
    """With the kit first among those that the project lists."""
    kit = read_kit(Path(os.path.normpath(folder.absolute())))
    return replace(document, kits=(kit.folder, *(other for other in document.kits if other.name != kit.name)))


def set_value(document: Document, name: str, setting: str, raw: Any) -> Document:
    """`edits.set_value`, but a Part's kit may be a folder, and a Part given another kit or part still grows.

    A source is read at once. None, or no text for what is not text, takes an override back.
    """
    node = document.node(name)
    if node.declaration.has_source and setting == SOURCE:
        return source_edits.set_source(document, name, raw)
    if node.copy is not None and (setting := node.spelt(setting)) not in node.declaration.settings:
        takes_text = setting in node.settings and node.setting(setting).type in ("text", "file", "names")
        if raw is None or (isinstance(raw, str) and not raw and not takes_text):
            return source_edits.inherit(document, name, setting)
    try:
        return _set_value(document, name, setting, raw)
    except NodeError as error:
        if not kit_use.outdated(document):
            raise
        _set_value(kit_use.updated(document), name, setting, raw)  # or else it is wrong for another reason
        raise NodeError(
            name, f"{quoted(raw)} needs a newer revision of its kit. Update the project's kits."
        ) from error


def _set_value(document: Document, name: str, setting: str, raw: Any) -> Document:
    if not document.node(name).declaration.uses_kit or setting not in ("kit", "part"):
        return edits.set_value(document, name, setting, raw)
    if setting == "kit" and isinstance(raw, str | os.PathLike) and raw not in lookup.kit_folders(document):
        folder = Path(raw)
        if folders.is_kit(folder) or folder.name != str(raw).strip() != "":
            document = with_kit(document, folder)
            raw = document.kits[0].name
    before, document = document, edits.set_value(document, name, setting, raw)
    if document.node(name) == before.node(name):
        return document
    node = document.node(name)
    parts = node.declaration.options("part", node, document)
    if parts and node.value("part") not in parts:
        document = edits.set_value(document, name, "part", parts[0])
    node = document.node(name)
    if lookup.ticked(document, node.value("kit"), node.value("part"), node.value("shapes"))[1]:
        document = edits.set_value(document, name, "shapes", ["*"])
    # Its Randomise range names the old shapes.
    return edits.set_range(document, name, "shapes", None)

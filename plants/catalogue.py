"""What there is to choose from, as plain data: templates, kits and kinds of node."""

from typing import Any

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.folders import template_files
from plants.graph import kit_use, storage
from plants.graph.describing import kind_described
from plants.graph.document import Document
from plants.graph.kinds import KINDS
from plants.kitbash.lookup import kit_in

_CATEGORIES = ("Plants", "General", "Points", "Lines", "Meshes")  # any others follow


def templates() -> list[dict[str, Any]]:
    listed = []
    for name, path in template_files().items():
        try:
            document = storage.load(path)
            about = {key: getattr(document, key) for key in ("title", "category", "description")}
        except SporelingError as error:
            about = {"title": name, "category": "", "description": str(error)}
        listed.append({"name": name, **about})
    return sorted(listed, key=lambda entry: (entry["category"], entry["name"]))


def kits() -> list[dict[str, Any]]:
    listed = []
    for name, folder in sorted(kit_use.kit_folders(Document()).items()):
        try:
            kit = kit_in(Document(), folder)
            description, parts = kit.description, {key: list(part.shapes) for key, part in kit.parts.items()}
        except SporelingError as error:
            description, parts = str(error), {}
        revision = folders.newest_revision(name) if folders.is_built_in(folder) else None
        listed.append(
            {
                "name": name,
                "description": description,
                "folder": str(folder),
                "revision": revision,
                "parts": parts,
            }
        )
    return listed


def nodes() -> list[dict[str, Any]]:
    listed = [kind_described(kind) for _, kind in sorted(KINDS.items())]
    return sorted(listed, key=lambda entry: (*_CATEGORIES, entry["category"]).index(entry["category"]))

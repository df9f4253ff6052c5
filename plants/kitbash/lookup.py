"""Finding kits, and the shapes in them, by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from plants.base import folders
from plants.base.errors import SporelingError, unknown
from plants.base.reading import local_path
from plants.graph.document import Document
from plants.kitbash.kit import Kit, KitPart, ShapeEntry, read_kit


@dataclass(frozen=True)
class Offer:
    """A shape that a Part can tick."""

    kit: Kit
    part: KitPart
    entry: ShapeEntry

    @property
    def path(self) -> Path:
        return _path(self.kit.folder, self.entry.file)


@lru_cache(maxsize=4096)
def _path(folder: Path, file: str) -> Path:
    return local_path(file, folder)


def kit_folders(document: Document | None = None) -> dict[str, Path]:
    """Every kit in reach, by name. The project's own come first, then the user's, then the built-in ones."""
    own = [*document.kits, *folders.kits_beside(document.folder)] if document else []
    found: dict[str, Path] = {}
    for folder in (
        *own,
        *folders.kits_in(folders.personal("kits")),
        *folders.kits_in(folders.shipped("kits")),
    ):
        if folder.name not in found and folders.is_kit(folder):
            found[folder.name] = folder
    return found


def offers(kits: Mapping[str, Path], kit: str, part: str) -> dict[str, Offer]:
    """The shapes of a part: `shape` for those in `kit`, and `other/shape` for the part's in other kits."""
    found: dict[str, Offer] = {}
    for name in sorted(kits, key=lambda name: name != kit):
        try:
            found |= _offers_in(kits, name, part, "" if name == kit else f"{name}/")
        except SporelingError:
            continue  # `ticked` reports a broken kit to those who use it
    return found


def _offers_in(kits: Mapping[str, Path], name: str, part: str, prefix: str) -> dict[str, Offer]:
    if name not in kits:
        raise SporelingError(f"{unknown('kit', name, kits)} Put the kit's folder beside the project.")
    kit = read_kit(kits[name])
    if part not in kit.parts:
        raise unknown(f"part of the kit {name}:", part, kit.parts)
    return {prefix + key: Offer(kit, kit.parts[part], entry) for key, entry in kit.parts[part].shapes.items()}


def ticked(
    document: Document, kit: str, part: str, shapes: Sequence[str]
) -> tuple[dict[str, Offer], list[str]]:
    """The shapes that a list names, where `*` is all of the part in `kit`, and a warning for each missing one."""
    kits = kit_folders(document)
    found: dict[str, Offer] = {}
    warnings = []
    for name in shapes:
        owner, slash, shape = name.rpartition("/")
        try:
            available = _offers_in(kits, owner or kit, part, owner + slash)
            if shape != "*" and name not in available:
                raise unknown("shape", name, available)
        except SporelingError as error:
            warnings.append(str(error))
        else:
            found |= available if shape == "*" else {name: available[name]}
    return found, list(dict.fromkeys(warnings))

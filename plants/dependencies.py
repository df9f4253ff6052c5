"""The user's files that a document reads. Built-in kits never change and are always there, so they do not count."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from plants.base import folders, limits
from plants.base.errors import SporelingError
from plants.graph import kit_use, sources
from plants.graph.document import Document, NodeData
from plants.kitbash import hero_meshes
from plants.kitbash.kit import read_kit
from plants.readers.cache import cached_model
from plants.readers.materials import image_sets
from plants.readers.model import model_suffix


@dataclass(frozen=True)
class Dependency:
    """A file that a setting names, or a whole kit. Any of its files may be missing."""

    path: Path  # the file, or the kit's folder
    is_kit: bool
    files: tuple[Path, ...]
    models: tuple[Path, ...]  # those among them that may name side files, such as textures
    most_triangles: int = limits.TRIANGLES  # in one model
    conventions: bool = False  # as its models are read


def named_files(node: NodeData) -> dict[str, Path]:
    """By setting. A source counts only if it is a model."""
    return {
        name: Path(value)
        for name, value in node.values.items()
        if isinstance(value, str) and value
        if (kind := node.setting(name).type) == "file" or (kind == "source" and sources.is_model(value))
    }


def dependencies(document: Document) -> list[Dependency]:
    """Those of every node, bypassed and loose ones too, with the kits that it lists or Randomise may choose.

    The projects that are its sources are not among them, and have dependencies of their own.
    """
    files = dict.fromkeys(path for node in document.nodes for path in named_files(node).values())
    names = dict.fromkeys([*kit_use.kits_used(document), *(kit.name for kit in document.kits)])
    kits = (kit_use.kit_folder(document, name) for name in names)
    plain = {
        p for n in document.nodes if n.values.get("conventions") is False for p in named_files(n).values()
    }
    textures = {named_files(n).get("image") for n in document.nodes if n.declaration.reads_side_maps}
    textures |= {p for n in document.nodes for key, p in named_files(n).items() if key.endswith(".image")}
    return [
        *(
            Dependency(
                path,
                False,
                (path, *(image_sets.side_files(path).values() if path in textures else ())),
                (path,) if model_suffix(path) else (),
                document.triangle_limit,
                path not in plain,
            )
            for path in files
        ),
        *(_kit(folder) for folder in kits if folder and not folders.is_built_in(folder)),
    ]


def _kit(folder: Path) -> Dependency:
    try:
        kit = read_kit(folder)
    except SporelingError:
        return Dependency(folder, True, (folders.archive(folder),), ())
    # What an import wrote holds its own textures, and need not be read to find out.
    models = (kit.path_of(e) for e in kit.entries if not (e.source and e.file.endswith(".glb")))
    heroes = [path] if (path := folder / hero_meshes.ARCHIVE).is_file() else []  # in a copy of a built-in kit
    return Dependency(folder, True, (*kit.files, *heroes), tuple(dict.fromkeys(models)))


def files_read(document: Document, side_files: bool = True) -> set[Path]:
    """Its dependencies' files, its sources, and theirs. Finding `side_files` reads the models, which is slow."""
    nodes = list(sources.reached(document))
    files = {file for node in nodes if (file := sources.followed_file(node))}
    inner = {id(copy): copy for node in nodes if node.copy and (copy := node.copy.document)}
    for dependency in (found for each in (document, *inner.values()) for found in dependencies(each)):
        files.update(dependency.files)
        for model in dependency.models if side_files else ():
            with suppress(SporelingError):
                files.update(cached_model(model, dependency.most_triangles, dependency.conventions).files)
    return files

"""Packing a project."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from plants.base import folders
from plants.base.errors import NodeError, SporelingError, quoted
from plants.base.identity import same_file
from plants.base.locking import locked
from plants.base.writing import safe_name, staged
from plants.dependencies import Dependency, dependencies, named_files
from plants.graph import edits, kit_use, sources, storage
from plants.graph.document import Document, NodeData
from plants.graph.source_copy import SOURCE
from plants.kitbash import lookup
from plants.packing.bundles import Bundle
from plants.packing.destination import IMAGES, KITS, MODELS, SPECIES, Destination
from plants.project import PathLike, Project, as_project
from plants.readers.cache import cached_model
from plants.readers.model import model_name


@dataclass(frozen=True)
class PackReport:
    project: Path  # the packed project's file
    files: list[Path]  # all that the pack consists of, that one first
    warnings: list[str]

    def __str__(self) -> str:
        others = len(self.files) - 1
        files = f"with {others:,} file{'s' * (others > 1)}" if others else "which needs no other files"
        return f"Packed {self.project}, {files}."


def pack(
    source: Project | PathLike, folder: PathLike, *, name: str | None = None, overwrite: bool = False
) -> PackReport:
    """Copy a project, with its species, kits, models and images, into a folder that opens anywhere.

    Its file keeps its name, unless it is given another. `overwrite` lets it replace a project of that name.
    No other file in the folder is ever changed, and a failure changes none.
    """
    document = as_project(source)._document
    warnings: list[str] = []
    try:
        home = Path(os.path.abspath(folder))  # noqa: PTH100  (it also resolves "..")
        target = home / (_file_name(document) if name is None else _checked_name(name))
        with locked(home):  # or two packs would find the same place free
            destination = Destination(home)
            data = storage.dumps(_gathered(document, destination, warnings, {}), home)
            _check_target(document, target, destination.present(target), data, overwrite)
            _write(destination, target, data)
    except OSError as error:
        raise SporelingError(f"Cannot pack {error.filename or folder}: {error.strerror or error}.") from error
    return PackReport(target, [target, *destination.made, *destination.files], list(dict.fromkeys(warnings)))


def _file_name(document: Document) -> str:
    return document.file_name or safe_name(document.title.lower() or "patch") + storage.SUFFIX


def _checked_name(name: str) -> str:
    if not (isinstance(name, str) and folders.is_plain_name(name) and name.isprintable()):
        raise SporelingError(
            f"{quoted(name)} cannot name a project's file. Give a name with no folder in it."
        )
    return name if name.lower().endswith(storage.SUFFIX) else name + storage.SUFFIX


def _gathered(
    document: Document,
    destination: Destination,
    warnings: list[str],
    placed: dict[Path, Path],
    is_live: bool = True,
) -> Document:
    """The document as it is in the pack, with its dependencies given places there, or those that are `placed`."""
    document = sources.all_followed(document)
    live = list(_live_nodes(document)) if is_live else []
    needed_kits = {name for node in live for name in kit_use.kits_of(node, rolled=False)}
    needed_files = {
        path for node in live for name, path in named_files(node).items() if not node.overruled_by(name)
    }
    for node in (node for node in live if node.declaration.uses_kit):
        offers, _ = lookup.ticked(document, node.value("kit"), node.value("part"), node.value("shapes"))
        needed_files |= {offer.path for offer in offers.values()}

    def fault(error: SporelingError, is_needed: bool) -> None:
        if is_needed:
            raise SporelingError(f"Nothing was packed, because the patch needs what cannot be had. {error}")
        warnings.append(str(error))

    for name in kit_use.kits_used(document):
        try:
            lookup.find_kit(document, name)
        except SporelingError as error:
            fault(error, name in needed_kits)
    kits = []
    for dependency in dependencies(document):
        bundle, errors = _bundle(dependency, warnings)
        for file, problem in errors.items():
            fault(problem, file in needed_files)
        if dependency.path not in placed:
            placed[dependency.path] = _place(dependency, bundle, destination)
        kits += [placed[dependency.path]] * dependency.is_kit
    destination.check()
    nodes = []
    for node in document.nodes:
        if node.declaration.has_source:
            needed = node in live
            if trouble := sources.followed(node)[1]:
                fault(NodeError(node.name, trouble), needed and not (node.copy and node.copy.document))
            gather = partial(
                _gathered, destination=destination, warnings=warnings, placed=placed, is_live=needed
            )
            node = _with_packed_source(node, destination, gather)
        moved = {name: str(placed[path]) for name, path in named_files(node).items()}
        nodes.append(replace(node, values={**node.values, **moved}))
    export = {key: value for key, value in document.export.items() if key != "path"}
    packed = replace(document, nodes=tuple(nodes), kits=tuple(kits), export=export, folder=destination.folder)
    _check_hidden_kits(document, packed)
    return packed


def _place(dependency: Dependency, bundle: Bundle, destination: Destination) -> Path:
    name = dependency.path.name
    if dependency.is_kit:
        # Left in plain `kits`, one with a built-in's name would hide that from the folder's other projects.
        return destination.place(bundle, KITS, name, apart=bool(folders.newest_revision(name)))
    own_folder = safe_name(model_name(dependency.path)) if len(bundle.files) > 1 else ""
    bundle.files.setdefault(Path(name), dependency.path)  # a missing one keeps a place to be put in
    return destination.place(bundle, MODELS if dependency.models else IMAGES, own_folder) / name


def _with_packed_source(
    node: NodeData, destination: Destination, gather: Callable[[Document], Document]
) -> NodeData:
    """A source that is a file of the user's becomes a file in the pack, which the node then follows."""
    copy, source = node.copy, node.value(SOURCE)
    if copy is None or copy.document is None or sources.is_model(source) or sources.is_built_in(source):
        return node
    with edits.about(node.name, SOURCE), sources.inside(source):
        inner = replace(gather(copy.document), folder=None)
    if file := sources.followed_file(node):
        source = str(destination.place_data(partial(storage.dumps, inner), SPECIES, file.name))
    values = {**node.values, SOURCE: source} if source else node.values
    return replace(node, values=values, copy=replace(copy, source=source, document=inner))


def _live_nodes(document: Document) -> Iterator[NodeData]:
    """Those that the patch is made from for certain: under the output, and under no bypassed node."""
    seen, pending = set(), [document.output] if document.output else []
    while pending:
        node = document.node(pending.pop())
        if not node.bypassed and node.name not in seen:
            seen.add(node.name)
            yield node
            pending += node.children


def _bundle(dependency: Dependency, warnings: list[str]) -> tuple[Bundle, dict[Path, SporelingError]]:
    """With whatever there is of it, and an error for each file that is missing or cannot be read."""
    bundle, errors = Bundle(dependency.path if dependency.is_kit else dependency.path.parent), {}
    for file in dependency.files:
        if os.path.isfile(file):  # noqa: PTH113  (never raises)
            bundle.add(file)
        else:
            errors[file] = SporelingError(f"{file} is missing. Put it back, or stop using it.")
    for file in filter(os.path.isfile, dependency.models):
        try:
            model = cached_model(file, dependency.most_triangles, dependency.conventions)
        except SporelingError as error:
            errors[file] = error
        else:
            bundle.add_side_files(file, model.references)
            warnings += model.warnings
    return bundle, errors


def _check_hidden_kits(document: Document, packed: Document) -> None:
    for name in kit_use.kits_used(packed):
        found = kit_use.kit_folder(packed, name)
        if (
            found
            and found != kit_use.kit_folder(document, name)
            and name not in (k.name for k in packed.kits)
        ):
            raise SporelingError(
                f"Cannot pack into {packed.folder}: the project would take {found} for its kit {name}. "
                "Choose another folder."
            )


def _check_target(
    document: Document, target: Path, present: Path | None, data: bytes, overwrite: bool
) -> None:
    if present is None:
        return
    own = document.folder / document.file_name if document.folder else None
    if own and own.is_file() and (same_file(present, own) or same_file(target, own)):
        raise SporelingError(f"Cannot pack onto the project's own file, {present}. Choose another folder.")
    if not target.is_file():
        raise SporelingError(f"Cannot write {target}: {present.name} is in the way. Choose another folder.")
    if not overwrite and target.read_bytes() != data:
        raise SporelingError(
            f"{target} is already there, and differs. Choose another folder, or overwrite it with --overwrite."
        )


def _write(destination: Destination, target: Path, data: bytes) -> None:
    with staged() as staging:
        for path, source in destination.files.items():
            if not path.exists():
                with source.open("rb") as original, staging.open(path) as copy:
                    shutil.copyfileobj(original, copy)
        for path, content in destination.made.items():
            if not path.exists():
                staging.write(path, content)
        staging.write(target, data)

"""What the paths of an export name: files of a format, or the folder of a package."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from plants.base.errors import SporelingError, quoted
from plants.editing import level_edits
from plants.export.formats import SUFFIXES, format_named
from plants.export.model_files import ModelFiles
from plants.export.options import Options
from plants.graph.document import Document


def options_for(
    document: Document, given: Mapping[str, Any], paths: Sequence[str | PathLike[str]]
) -> Options:
    """A level goes to its engine as a package, unless a path's extension asks for a model."""
    named = [Path(path) for path in paths]
    is_open = any(map(is_folder, named)) and not any(map(_is_model, named))
    return Options.of(given, is_open and bool(level_edits.levels(document)))


def is_folder(target: Path) -> bool:
    """Whether it has no format's extension. After `target_path`, that is true of a package alone."""
    return target.suffix.lower() not in SUFFIXES


def target_path(typed: str | PathLike[str], options: Options) -> Path:
    """A package's folder, or a file: with the preset's extension if it has none, and refused if that is no format."""
    path = Path(typed)
    if options.layout == "package":
        return _package_path(path)
    if path.name and not path.suffix and options.engine.suffix:
        path = path.with_name(path.name + options.engine.suffix)
    if is_folder(path):
        cause = f"{quoted(path.suffix)} is not a known extension" if path.suffix else "it has no extension"
        raise SporelingError(f"Cannot write {path}: {cause}. Choose from: {', '.join(SUFFIXES)}.")
    return path


def check_libraries(targets: Iterable[Path], options: Options) -> None:
    """Before any work is done."""
    for target in targets:
        if suffix := options.engine.package_format if is_folder(target) else target.suffix:
            format_named(suffix).check_library()


def _package_path(path: Path) -> Path:
    path = path.resolve() if path.name in ("", "..") else path
    if _is_model(path):
        raise SporelingError(f"A package is a folder, so name it with no extension: {path.with_suffix('')}.")
    if is_folder(path) and (not path.name or path.is_file()):
        cause = "that is a file" if path.name else "it is named after its folder"
        raise SporelingError(f"Cannot write a package to {path}: {cause}. Choose another name.")
    return path


def _is_model(path: Path) -> bool:
    return not is_folder(path) and isinstance(format_named(path.suffix).write, ModelFiles)

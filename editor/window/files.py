"""Opening and saving projects, with the questions that go with that."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

import plants
from plants.base.errors import SporelingError
from plants.base.folders import template_files
from plants.base.identity import same_file
from plants.base.reading import file_digest
from plants.base.writing import safe_name
from plants.graph.storage import SUFFIX
from plants.readers import rasters
from plants.readers.model import model_suffix, model_suffixes

from ..project.open_project import OpenProject
from ..project.project_file import ConflictError, OnDisk
from ..system import preferences
from ..widgets import popups
from ..widgets.progress import run_with_progress

PROJECTS = f"Sporeling projects (*{SUFFIX})"
_MOST_WARNINGS = 4  # the rest are under Show Details


def is_model(path: Path) -> bool:
    return bool(model_suffix(path))


def is_image(path: Path) -> bool:
    return rasters.is_raster(path)


def _patterns(*suffixes: str) -> str:
    return " ".join(f"*.{suffix.lstrip('.')}" for suffix in suffixes)


def opened(source: str | Path, parent: QWidget | None = None) -> OpenProject:
    """A template by name, a project file, or a new project that scatters a model file."""
    path = Path(source)
    digest = "" if is_model(path) else file_digest(path)  # before reading, or a change meanwhile is missed
    if parent is not None and is_model(path):
        document = run_with_progress(parent, "Reading the model", lambda _: plants.load(source))._document
    else:
        document = plants.load(source)._document
    if (isinstance(source, str) and source in template_files()) or is_model(path):
        project = OpenProject(document, name=document.title or path.stem)
    else:
        project = OpenProject(document, path.absolute())
        project.digest = digest
        preferences.note_recent(path.absolute())
    controls = (node.name for node in document.nodes if node.controls)
    project.select(next(controls, document.output))
    return project


def ask_to_open(parent: QWidget) -> list[Path]:
    kinds = f"{PROJECTS};;Models to scatter ({_patterns(*model_suffixes())});;All files (*)"
    return [
        Path(name)
        for name in QFileDialog.getOpenFileNames(parent, "Open", str(preferences.usual_folder()), kinds)[0]
    ]


def ask_for_ground(parent: QWidget) -> Path | None:
    kinds = f"Models and heightmaps ({_patterns(*model_suffixes(), *rasters.EXTENSIONS)});;All files (*)"
    name = QFileDialog.getOpenFileName(parent, "Import Ground", str(preferences.usual_folder()), kinds)[0]
    return Path(name) if name else None


def _file_name(project: OpenProject) -> str:
    return project.path.name if project.path else safe_name(project.name.lower()) + SUFFIX


def _ask_where(project: OpenProject, parent: QWidget) -> Path | None:
    start = project.path or preferences.usual_folder() / _file_name(project)
    if project.conflict:
        start = start.with_stem(f"{start.stem}-mine")
    return ask_for_name(parent, "Save As", start)


def ask_for_name(parent: QWidget, title: str, start: Path) -> Path | None:
    """Where to save a project."""
    name = QFileDialog.getSaveFileName(parent, title, str(start), PROJECTS)[0]
    if not name or name.lower().endswith(SUFFIX):
        return Path(name) if name else None
    path = Path(name + SUFFIX)  # which the file dialog has not checked
    return (
        path if not path.exists() or popups.ask(parent, f"{path.name} already exists.", ["Replace"]) else None
    )


def save(project: OpenProject, parent: QWidget, ask: bool = False) -> bool:
    """Returns whether it was saved."""
    path = _ask_where(project, parent) if ask or project.path is None else project.path
    return path is not None and _save_to(project, parent, path)


def conflict_choices(project: OpenProject, parent: QWidget) -> dict[str, Callable[[], bool]]:
    """The ways to settle the present conflict, the safest first. Each returns whether it did."""
    conflict, path = project.conflict, project.path
    assert conflict is not None and path is not None

    def take_theirs() -> bool:
        project.take_theirs()
        return not project.unsaved

    return {
        "Save as a Copy…": partial(save, project, parent, ask=True),
        "Keep Mine": partial(_save_to, project, parent, path, conflict),
        **({"Take Theirs": take_theirs} if conflict.document is not None else {}),
    }


def conflict_text(conflict: OnDisk) -> str:
    keeping = "saves over it" if conflict.digest else "saves it again"
    taking = "; Take Theirs can be undone" if conflict.document is not None else ""
    return f"{conflict.news} Keep Mine {keeping}{taking}."


def _save_to(project: OpenProject, parent: QWidget, path: Path, overruling: OnDisk | None = None) -> bool:
    try:
        project.save(path, overruling)
    except ConflictError:
        assert project.conflict is not None
        choices = conflict_choices(project, parent)
        answer = popups.ask(parent, conflict_text(project.conflict), list(choices))
        return answer is not None and choices[answer]()
    except SporelingError as error:
        popups.tell(parent, f"{error}\n\nThe project is still open. Try Save As, in another folder.")
        return False
    preferences.note_recent(path.absolute())
    return True


def pack(project: OpenProject, parent: QWidget) -> None:
    """Ask for a folder, and pack the project as it is now, saved or not."""
    start = project.path.parent if project.path else preferences.usual_folder()
    folder = QFileDialog.getExistingDirectory(parent, "Pack Project Into", str(start))
    if not folder:
        return
    target = Path(folder, _file_name(project))
    overwrite = os.path.lexists(target) and not same_file(target, project.path)
    if overwrite and not popups.ask(parent, f"That folder already has a {target.name}.", ["Replace"]):
        return
    source = plants.Project(replace(project.document, file_name=target.name))
    try:
        report = run_with_progress(
            parent, "Packing", lambda _: plants.pack(source, folder, overwrite=overwrite)
        )
    except SporelingError as error:
        popups.tell(parent, str(error))
        return
    if report.warnings:
        popups.tell(
            parent, "\n\n".join([str(report), *report.warnings[:_MOST_WARNINGS]]), "\n".join(report.warnings)
        )
    else:
        project.message.emit(str(report))


def may_close(project: OpenProject, parent: QWidget) -> bool:
    if not project.unsaved:
        return True
    answer = popups.ask(
        parent, f"Save the changes to “{project.name}” before closing?", ["Save", "Don't Save"]
    )
    return save(project, parent) if answer == "Save" else answer is not None

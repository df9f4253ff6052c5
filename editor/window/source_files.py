"""Getting a Species' source into a file that the artist can edit."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.identity import same_file
from plants.base.writing import safe_name
from plants.editing import source_edits
from plants.graph import sources
from plants.graph.storage import SUFFIX
from plants.project import Project

from ..project.open_project import OpenProject
from ..system import preferences
from . import files


def editable_source(project: OpenProject, name: str, parent: QWidget) -> Path | None:
    """The file that the node follows. If there is none, the artist saves the copy, and it then follows that."""
    node = sources.followed(project.document.node(name))[0]
    if (file := sources.followed_file(node)) and file.is_file():
        return file
    if node.copy is None or node.copy.document is None:
        raise SporelingError(f"{name} has no source to open. Choose one in its settings.")
    folder = project.path.parent if project.path else preferences.usual_folder()
    stem = file.stem if file else safe_name(node.copy.document.title.lower() or name.lower())
    path = files.ask_for_name(
        parent, f"Save a Copy of {sources.label(node)} to Edit", folder / (stem + SUFFIX)
    )
    if path is None:
        return None
    path = path.absolute()
    if same_file(path, project.path) or same_file(path.parent, folders.shipped("templates")):
        raise SporelingError(f"Cannot save the source as {path}: choose another name or folder.")
    if not (file and path == file):
        source_edits.check_target(project.document, path)
    Project(node.copy.document).save(path)
    project.edit(partial(source_edits.moved_to, name=name, path=path), f"Follow {path.name}")
    project.follow_sources()
    return path

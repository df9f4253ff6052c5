"""Noticing when a kit, model or image that a project reads is changed on disk."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from plants.base import folders
from plants.graph.document import Document
from plants.kitbash import lookup

from .open_project import OpenProject

_SETTLING = 300  # milliseconds for another program to finish writing


def _sources(document: Document) -> tuple[frozenset[str], frozenset[tuple[str, str]]]:
    """The files that it names, and the (kit, part) of the shapes that it uses."""
    files, parts = set(), set()
    for node in document.nodes:
        files |= {
            v for name, v in node.values.items() if node.setting(name).type == "file" and isinstance(v, str)
        }
        if node.kind == "Part":
            kits = {shape.rpartition("/")[0] or node.value("kit") for shape in node.value("shapes")}
            parts |= {(kit, node.value("part")) for kit in kits}
    return frozenset(files), frozenset(parts)


def files_read(document: Document) -> set[Path]:
    named, parts = _sources(document)
    offers = [offer for kit, part in parts for offer in lookup.ticked(document, kit, part, ["*"])[0].values()]
    kits = lookup.kit_folders(document)
    archives = (folders.archive(kits[kit]) for kit, _ in parts if kit in kits)
    return {*map(Path, named), *archives, *(offer.path for offer in offers)}


class Watcher(QObject):
    """A refresh costs little, as it generates only if the files' stamps have changed."""

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._sources: object = None
        self._files = QFileSystemWatcher(self)
        self._changed = QTimer(self, singleShot=True, interval=_SETTLING)
        self._edited = QTimer(self, singleShot=True, interval=_SETTLING)
        self._changed.timeout.connect(self._refresh)
        self._edited.timeout.connect(self._follow)
        self._files.fileChanged.connect(self._notice)
        self._files.directoryChanged.connect(self._notice)
        project.document_changed.connect(self._edited.start)
        # Textures and new kits are not watched, so look again whenever the artist comes back to the editor.
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._return)
        self._edited.start()

    def _notice(self) -> None:
        self._changed.start()

    def _return(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self._changed.start()

    def _refresh(self) -> None:
        if not self._project.stopped:
            self._project.refresh()
        self._watch()

    def _follow(self) -> None:
        if (sources := _sources(self._project.document)) != self._sources:
            self._sources = sources
            self._watch()

    def _watch(self) -> None:
        # Their folders too: a program that saves by renaming ends the watch on the file itself.
        files = files_read(self._project.document)
        wanted = {path.as_posix() for path in files | {file.parent for file in files}}
        watched = {*self._files.files(), *self._files.directories()}
        if watched - wanted:
            self._files.removePaths(list(watched - wanted))
        if wanted - watched:
            self._files.addPaths(list(wanted - watched))

"""Noticing when a project's file, or a species, kit, model or image that it reads, is changed on disk."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from plants.base.reading import stamp
from plants.dependencies import files_read

from .open_project import OpenProject

_SETTLING = 300  # milliseconds for another program to finish writing


class Watcher(QObject):
    """A refresh costs little, as it generates only if the files' stamps have changed."""

    def __init__(self, project: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._watched: set[Path] = set()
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
            self._project.follow_sources()
            self._project.refresh()
        self._watch()

    def _follow(self) -> None:
        if self._wanted() != self._watched:
            self._watch()

    def _wanted(self) -> set[Path]:
        return files_read(self._project.document, side_files=False)  # reading a model would stall the window

    def _watch(self) -> None:
        # Their folders too: a program that saves by renaming ends the watch on the file itself.
        files = self._watched = self._wanted()
        wanted = {path.as_posix() for path in files | {file.parent for file in files}}
        watched = {*self._files.files(), *self._files.directories()}
        if watched - wanted:
            self._files.removePaths(list(watched - wanted))
        if wanted - watched:
            self._files.addPaths(list(wanted - watched))


class OwnFileWatcher(QObject):
    """It polls, since a watch would end with a checkout that removes the folder, and misses network drives."""

    def __init__(self, project: OpenProject, is_occupied: Callable[[], bool], parent: QObject) -> None:
        """While `is_occupied`, the project is not changed under the user's hands."""
        super().__init__(parent)
        self._project, self._is_occupied = project, is_occupied
        self._seen: object = None
        self._checked: object = None
        self._timer = QTimer(self, interval=_SETTLING)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def _poll(self) -> None:
        if (path := self._project.path) is not None:
            before, self._seen = self._seen, (path, stamp(path))
            if before == self._seen != self._checked and not self._is_occupied():
                self._checked = self._seen
                self._project.check_file()

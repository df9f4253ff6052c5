"""Unsaved work, written aside as it changes, and found again after a crash.

Each running editor keeps a folder of its own under a lock. A folder whose lock can be taken has been left.
"""

import json
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.reading import read_json
from plants.base.writing import write_file
from plants.graph import storage
from plants.graph.document import Document

from .open_project import OpenProject

_DELAY = 1000  # milliseconds from a change to its autosave


def _lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock if lock.tryLock(0) else None


@dataclass(frozen=True)
class Rescued:
    document: Document
    name: str
    path: Path | None
    digest: str  # of what was at `path` when the edits began
    file: Path  # the autosave


def _read(file: Path) -> Rescued:
    data = read_json(file)
    if not isinstance(data, dict) or not all(
        isinstance(data.get(k), str) for k in ("name", "path", "folder")
    ):
        raise SporelingError(f"{file} is not an autosave.")
    document = storage.from_json(data.get("project"), file.parent)
    document = replace(document, folder=Path(data["folder"]) if data["folder"] else None)
    path = Path(data["path"]) if data["path"] else None
    return Rescued(document, data["name"], path, str(data.get("digest", "")), file)


class Leftovers:
    """What editors that died left unsaved. No other editor is offered it until `release`."""

    def __init__(self) -> None:
        self.projects: list[Rescued] = []
        self._locks: dict[Path, QLockFile] = {}
        for folder in sorted(folders.personal("autosave").glob("*/")):
            if (lock := _lock(folder)) is not None:
                self._locks[folder] = lock
                for file in sorted(folder.glob("*.json")):
                    with suppress(SporelingError):  # such as a newer Sporeling's, which is left for it
                        self.projects.append(_read(file))

    def discard(self) -> None:
        for project in self.projects:
            with suppress(OSError):
                project.file.unlink()
        self.release()

    def release(self) -> None:
        for folder, lock in self._locks.items():
            lock.unlock()
            if not any(folder.glob("*.json")):
                shutil.rmtree(folder, ignore_errors=True)
        self.projects, self._locks = [], {}


class Autosave(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = folders.personal("autosave") / secrets.token_hex(8)
        self._lock: QLockFile | None = None
        self._files: dict[OpenProject, Path] = {}
        self._written: dict[OpenProject, Document] = {}
        self._count = 0
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self.flush)

    def watch(self, project: OpenProject) -> None:
        self._count += 1
        self._files[project] = self._folder / f"{self._count:04}.json"
        project.saved_changed.connect(self._schedule)

    def forget(self, project: OpenProject) -> None:
        self._erase(project)
        del self._files[project]

    def flush(self) -> bool:
        """Write what is unsaved now. Returns whether all of it is safe."""
        safe = True
        for project in self._files:
            if not project.unsaved:
                self._erase(project)
            elif self._written.get(project) is not project.document:
                try:
                    self._write(project)
                except (SporelingError, OSError) as error:
                    self.failed.emit(f"Autosave is not working, so save often. {error}")
                    safe = False
        return safe

    def close(self) -> None:
        self._timer.stop()
        self._files.clear()
        if self._lock is not None:
            self._lock.unlock()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _schedule(self) -> None:
        if not self._timer.isActive():  # not restarted, or a long drag would put it off
            self._timer.start()

    def _erase(self, project: OpenProject) -> None:
        if self._written.pop(project, None) is not None:
            with suppress(OSError):
                self._files[project].unlink()

    def _write(self, project: OpenProject) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._lock = self._lock or _lock(self._folder)
        document = project.document
        data = {
            "name": project.name,
            "path": str(project.path or ""),
            "digest": project.digest,
            "folder": str(document.folder or ""),
            "project": storage.document_to_json(document, None),
        }
        write_file(self._files[project], json.dumps(data).encode())
        self._written[project] = document

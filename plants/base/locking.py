"""Locks on folders, between threads and processes.

A lock is a hidden file in its folder, so that it binds every user and every spelling of the path. It is
there only while it is held. The system frees it if its holder is killed, and the next holder removes it.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from plants.base.errors import SporelingError
from plants.base.identity import is_inside, real_path, same_file

SUFFIX = ".sporeling-lock"
PATIENCE = 300.0  # seconds, which is enough for another process to import or pack large models
_POLL = 0.01  # seconds


class _Held(threading.local):
    folders: tuple[Path, ...] = ()


_held = _Held()


@contextmanager
def naming_write_errors(path: Path) -> Iterator[None]:
    if "\0" in str(path):
        raise SporelingError(f"Cannot write {str(path)!r}: it is not a file name.")
    try:
        yield
    except (FileExistsError, NotADirectoryError) as error:
        raise SporelingError(f"Cannot write {path}: a file stands where its folder should be.") from error
    except OSError as error:
        way = " Make the folder writable, or choose another." * isinstance(error, PermissionError)
        raise SporelingError(f"Cannot write {path}: {error.strerror or error}.{way}") from error


@contextmanager
def made_folder(folder: Path) -> Iterator[None]:
    """Make it if need be, and afterwards take away again whatever was made and is still empty."""
    missing = list(takewhile(lambda path: not os.path.lexists(path), (folder, *folder.parents)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in missing:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def lock_file(path: Path, patience: float) -> Iterator[None]:
    """Hold one lock file. Raises `TimeoutError` if another holder keeps it for over `patience` seconds."""
    from filelock import FileLock

    with made_folder(path.parent), FileLock(path, patience, poll_interval=_POLL):
        try:
            yield
        finally:
            # While it is held: a waiter that had it open then sees that it is gone, and makes another.
            if sys.platform != "win32":  # where filelock removes it
                with suppress(OSError):
                    path.unlink()


@contextmanager
def locked(folder: Path, patience: float | None = None) -> Iterator[None]:
    """Keep other writers out of a folder, which is made if need be. A thread may lock it again."""
    before = _held.folders
    with ExitStack() as stack:
        if not any(same_file(folder, held) for held in before):
            with naming_write_errors(folder):
                try:
                    file = real_path(folder) / SUFFIX
                    stack.enter_context(lock_file(file, PATIENCE if patience is None else patience))
                except TimeoutError as error:
                    raise SporelingError(
                        f"Cannot write {folder}: another Sporeling is still changing that folder. "
                        "Try again when it has finished."
                    ) from error
        try:
            _held.folders = (*before, real_path(folder))
            yield
        finally:
            _held.folders = before


def covering_folder(folder: Path) -> Path:
    """The folder that this thread has locked round this one, or else this one."""
    return next((held for held in _held.folders if is_inside(folder, held)), folder)

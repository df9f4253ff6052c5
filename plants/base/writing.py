"""Writing files so that all of them are old or all are new, and none is ever half written."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from plants.base.errors import SporelingError
from plants.base.identity import fold_case, real_path
from plants.base.locking import covering_folder, locked, naming_write_errors
from plants.base.part_files import Parts
from plants.base.replacing import Change, replace_all

_PIECE = 2**18  # bytes that are compared at a time


class Staging:
    """Files written under temporary names, which `staged` renames once all are complete."""

    def __init__(self) -> None:
        self._changes: dict[Path, Change] = {}
        self._spellings: dict[str, Path] = {}
        self._parts = Parts()
        self._folders: set[Path] = set()
        self._steps: list[AbstractContextManager[None]] = []
        self._keepers: dict[Path, Callable[[Path], object]] = {}

    @property
    def files(self) -> list[Path]:
        """All that is to be written or removed."""
        return list(self._changes)

    def namesake(self, path: Path) -> Path | None:
        """The staged file that some disk would take this path for."""
        return self._spellings.get(fold_case(str(real_path(path))))

    def draft(self, path: Path) -> Path:
        """Where a staged file's contents are until they are committed."""
        draft = self._changes[path].draft
        assert draft is not None
        return draft

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """A stream for the new contents of `path`. Missing folders are made."""
        with naming_write_errors(path):
            target = real_path(path)
            if target.exists() and not target.is_file():
                raise SporelingError(f"Cannot write {path}: it is a folder, or not an ordinary file.")
            if target.exists() and not os.access(target, os.W_OK):
                raise SporelingError(f"Cannot write {path}: the file is read-only.")
            draft = self._parts.beside(target)
            self._changes[path] = Change(path, target, draft)
            self._spellings[fold_case(str(target))] = path
            self._folders.add(target.parent)
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)

    def write(self, path: Path, data: bytes) -> None:
        with self.open(path) as stream:
            stream.write(data)

    def keep_if_same(self, path: Path, tell: Callable[[Path], object]) -> None:
        """If the file turns out to hold what is staged for it, leave it and its time alone, and `tell` of that."""
        self._keepers[path] = tell

    def remove(self, path: Path) -> None:
        """Delete a file along with the rest. A link is deleted itself, and not what it leads to."""
        self._changes[path] = Change(path, real_path(path.parent) / path.name, None)
        self._folders.add(real_path(path.parent))

    def around_commit(self, folder: Path, step: AbstractContextManager[None]) -> None:
        """Enter `step` once `folder` is locked, when it may read that and stage more. It ends after the renames."""
        self._folders.add(real_path(folder))
        self._steps.append(step)

    def _commit(self) -> None:
        with ExitStack() as stack:
            # In one order everywhere, so that two writers never wait for each other.
            for folder in sorted(set(map(covering_folder, self._folders)), key=lambda f: fold_case(str(f))):
                stack.enter_context(locked(folder))
            for step in self._steps:
                stack.enter_context(step)
            kept = {path: tell for path, tell in self._keepers.items() if _is_same(self._changes[path])}
            replace_all([change for path, change in self._changes.items() if path not in kept], self._parts)
            for path, tell in kept.items():
                tell(path)


def _is_same(change: Change) -> bool:
    with suppress(OSError):
        if change.draft and change.draft.stat().st_size == change.target.stat().st_size:
            with change.draft.open("rb") as new, change.target.open("rb") as old:
                return all(piece == old.read(_PIECE) for piece in iter(partial(new.read, _PIECE), b""))
    return False


@contextmanager
def staged() -> Iterator[Staging]:
    """Stage several files, then rename them all. An error inside the block, or in any rename, changes none."""
    staging = Staging()
    with staging._parts:
        yield staging
        staging._commit()


def write_file(path: Path, data: bytes) -> None:
    with staged() as staging:
        staging.write(path, data)


def safe_name(name: str) -> str:
    """A typed name as one harmless word, fit for a file on any system or a name inside a model file."""
    word = re.sub(r"[^\w-]+", "_", name).strip("_-").encode()[:100].decode(errors="ignore") or "unnamed"
    reserved = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", word, re.IGNORECASE)
    return f"{word}_" if reserved else word

"""Writing files so that each is wholly old or wholly new, whatever happens."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from plants.base.errors import SporelingError


class Staging:
    """Files written under temporary names, which `staged` renames once all are complete."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}

    @property
    def files(self) -> list[Path]:
        return list(self._drafts)

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """A stream for the new contents of `path`. Missing folders are made."""
        with _writing(path):
            target = Path(os.path.realpath(path))
            if target.exists() and not target.is_file():
                raise SporelingError(f"Cannot write {path}: it is a folder, or not an ordinary file.")
            if target.exists() and not os.access(target, os.W_OK):
                raise SporelingError(f"Cannot write {path}: the file is read-only.")
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = self._drafts.setdefault(path, target.with_name(f".{secrets.token_hex(6)}.sporeling-part"))
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)

    def write(self, path: Path, data: bytes) -> None:
        with self.open(path) as stream:
            stream.write(data)

    def _commit(self) -> None:
        for path, draft in self._drafts.items():
            with _writing(path):
                draft.replace(os.path.realpath(path))

    def _discard(self) -> None:
        for draft in self._drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    if "\0" in str(path):
        raise SporelingError(f"Cannot write {str(path)!r}: it is not a file name.")
    try:
        yield
    except (FileExistsError, NotADirectoryError) as error:
        raise SporelingError(f"Cannot write {path}: a file stands where its folder should be.") from error
    except OSError as error:
        raise SporelingError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def staged() -> Iterator[Staging]:
    """Stage several files, then rename them all. An error inside the block changes none."""
    staging = Staging()
    try:
        yield staging
        staging._commit()
    finally:
        staging._discard()


def write_file(path: Path, data: bytes) -> None:
    with staged() as staging:
        staging.write(path, data)


def safe_name(name: str) -> str:
    """A typed name as one harmless word, fit for a file on any system or a name inside a model file."""
    word = re.sub(r"[^\w-]+", "_", name).strip("_-").encode()[:100].decode(errors="ignore") or "unnamed"
    reserved = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", word, re.IGNORECASE)
    return f"{word}_" if reserved else word

"""Telling whether paths lead to one file, whatever their letter case, accents or links."""

import os
import unicodedata
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path


def fold_case(name: str) -> str:
    """The same for all spellings that some disk takes for one name."""
    # macOS stores accents apart from their letters.
    return unicodedata.normalize("NFC", name).casefold()


def real_path(path: Path) -> Path:
    """Absolute, with its links followed. Unlike `Path.resolve`, it does not raise at a loop of links."""
    return path if "\0" in str(path) else Path(os.path.realpath(path))


def file_identity(path: Path) -> Hashable:
    """Equal for all paths to one file or folder. One that is missing is known by its path."""
    with suppress(OSError, ValueError):
        status = path.stat()
        # Some network drives number every file 0, and those ignore case.
        return (status.st_dev, status.st_ino) if status.st_ino else fold_case(str(real_path(path)))
    return real_path(path)


def same_file(first: Path | None, second: Path | None) -> bool:
    return first is not None and second is not None and file_identity(first) == file_identity(second)


def is_inside(path: Path, *folders: Path) -> bool:
    """Whether it is one of the folders or lies under one, once its links are followed."""
    real = real_path(path)
    return not set(map(file_identity, folders)).isdisjoint(map(file_identity, (real, *real.parents)))

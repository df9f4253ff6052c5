"""Replacing and removing several files as one step: if any of them fails, the others are put back."""

import errno
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from plants.base.errors import SporelingError
from plants.base.locking import naming_write_errors
from plants.base.part_files import Parts

# What a file that is open elsewhere gives. Windows' sharing violation arrives as EACCES.
_IN_USE = (errno.EACCES, errno.EPERM, errno.EBUSY, errno.ETXTBSY)


@dataclass(frozen=True)
class Change:
    path: Path  # as the user knows it
    target: Path  # with its links followed
    draft: Path | None  # the new contents, or None to remove the file


def replace_all(changes: Sequence[Change], parts: Parts) -> None:
    """The caller holds the locks of their folders."""
    # One rename cannot half fail.
    backups = [_backup(change, parts) if len(changes) > 1 else None for change in changes]
    begun = 0
    try:
        for change in changes:
            begun += 1
            if change.draft:
                change.draft.replace(change.target)
            else:
                change.target.unlink(missing_ok=True)
    except BaseException as error:
        undone = list(zip(changes, backups, strict=True))[:begun] if len(changes) > 1 else []
        stuck = [line for change, backup in reversed(undone) if (line := _undo(change, backup, parts))]
        if not isinstance(error, OSError):
            raise
        outcome = " ".join(stuck) or "No file was changed."
        raise SporelingError(f"{_cause(changes[begun - 1], error)} {outcome}") from error


def _backup(change: Change, parts: Parts) -> Path | None:
    """A second name for the old file, or a copy. It is not moved aside, or a kill could leave no file at all."""
    if not os.path.lexists(change.target):
        return None
    with naming_write_errors(change.path):
        backup = parts.beside(change.target)
    try:
        try:
            os.link(change.target, backup)
        except OSError:  # FAT and many network drives have no links
            shutil.copy2(change.target, backup)
    except OSError as error:
        raise SporelingError(f"{_cause(change, error)} No file was changed.") from error
    return backup


def _undo(change: Change, backup: Path | None, parts: Parts) -> str:
    """Returns what to tell the user if that fails too."""
    if os.path.lexists(change.draft or change.target):
        return ""  # it never happened
    if backup is None:
        with suppress(OSError):
            change.target.unlink(missing_ok=True)
            return ""
        return f"The new {change.path.name} could not be taken away again."
    for restore in (os.replace, shutil.copy2):
        with suppress(OSError):
            restore(backup, change.target)
            return ""
    parts.spare(backup)
    with suppress(OSError):
        backup = backup.rename(backup.with_suffix(".sporeling-old"))  # which is never cleared
    return f"{change.path.name} could not be put back: its old contents are in {backup}."


def _cause(change: Change, error: OSError) -> str:
    reason = (error.strerror or str(error)).rstrip(".")
    text = f"Cannot {'replace' if change.draft else 'remove'} {change.path}: {reason}."
    if isinstance(error, PermissionError) or error.errno in _IN_USE:
        text += " It is probably open in another program: close it there, and try again."
    return text

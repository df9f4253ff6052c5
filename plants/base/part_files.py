"""The hidden files that hold contents on their way in or out, and clearing those that a killed writer left.

A writer's parts start with its token. While it runs it holds a lock of that name, in their folder or above.
"""

import os
import re
import secrets
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from plants.base import locking

SUFFIX = ".sporeling-part"
_LEFT = re.compile(rf"\.([^.]+)(\.\d+)?({re.escape(SUFFIX)}|{re.escape(locking.SUFFIX)})")


class Parts(ExitStack):
    """One writer's parts. Closing it removes those that are still there."""

    def __init__(self) -> None:
        super().__init__()
        self._token = secrets.token_hex(6)
        self._numbers = count()
        self._folders: set[Path] = set()
        self._claimed: set[Path] = set()
        self._spared: set[Path] = set()

    def beside(self, target: Path) -> Path:
        """A name for a new part. Its folder is made if need be."""
        folder = target.parent
        if folder not in self._folders:
            if (home := locking.covering_folder(folder)) not in self._claimed:
                self.enter_context(locking.lock_file(_claim(home, self._token), locking.PATIENCE))
                self._claimed.add(home)
            self.enter_context(locking.made_folder(folder))
            self._folders.add(folder)
            for place in {home, folder}:
                clear_stale(place)
        part = folder / f".{self._token}.{next(self._numbers)}{SUFFIX}"
        self.callback(self._remove, part)
        return part

    def spare(self, part: Path) -> None:
        self._spared.add(part)

    def _remove(self, part: Path) -> None:
        if part not in self._spared:
            with suppress(OSError):
                part.unlink()


def _claim(folder: Path, token: str) -> Path:
    return folder / f".{token}{locking.SUFFIX}"


def clear_stale(folder: Path) -> None:
    """Remove the parts and locks of writers that no longer run."""
    left: dict[str, list[str]] = {}
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208  (a batch's folder is long, and paths are slow to make)
            if name[0] == "." and (match := _LEFT.fullmatch(name)):
                left.setdefault(match[1], []).append(name)
    for token, names in left.items():
        claims = (_claim(place, token) for place in (folder, *folder.parents))
        with suppress(OSError), ExitStack() as stack:  # a running writer's lock is a TimeoutError
            for claim in filter(os.path.lexists, claims):
                stack.enter_context(locking.lock_file(claim, 0))
            for name in names:
                if name.endswith(SUFFIX):
                    (folder / name).unlink(missing_ok=True)

"""Undo and redo for changes to kits, which go straight to the disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.locking import locked
from plants.base.reading import read_bytes, stamp
from plants.base.writing import staged

from .chosen import Chosen

_MOST_BYTES = 256 * 2**20
_PATIENCE = 1.0  # seconds to wait for a locked kit, on the interface's own thread
_Files = dict[Path, bytes | None]


@dataclass(frozen=True)
class _Step:
    chosen: Chosen
    before: _Files
    after: _Files

    @property
    def size(self) -> int:
        return sum(len(data) for data in (*self.before.values(), *self.after.values()) if data)


class KitHistory:
    def __init__(self) -> None:
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @contextmanager
    def recording(self, chosen: Chosen) -> Iterator[None]:
        with locked(chosen.kit):  # or undoing this step could take another program's change with it
            before = {path: _content(path) for path in (chosen.file(), folders.archive(chosen.kit))}
            yield
            after = {path: data for path, old in before.items() if (data := _content(path)) != old}
        if after:
            self._done.append(_Step(chosen, {path: before[path] for path in after}, after))
            self._undone.clear()
        while len(self._done) > 1 and sum(step.size for step in self._done) > _MOST_BYTES:
            del self._done[0]

    def clear(self) -> None:
        self._done, self._undone = [], []

    def undo(self) -> Chosen:
        """Take the last change back, and say which shape it was to."""
        with locked(self._done[-1].chosen.kit, _PATIENCE):
            self._restore(self._done[-1].after, self._done[-1].before)
        self._undone.append(self._done.pop())
        return self._undone[-1].chosen

    def redo(self) -> Chosen:
        with locked(self._undone[-1].chosen.kit, _PATIENCE):
            self._restore(self._undone[-1].before, self._undone[-1].after)
        self._done.append(self._undone.pop())
        return self._done[-1].chosen

    def _restore(self, expected: _Files, wanted: _Files) -> None:
        # A mesh that is to go stays on the disk, unlisted, so it may be there when it is not expected.
        if any(data is not None and _content(path) != data for path, data in expected.items()):
            self.clear()
            raise SporelingError(
                "The kit has been changed outside this panel, so that step is no longer known."
            )
        with staged() as staging:
            for path, data in wanted.items():
                if data is not None:
                    staging.write(path, data)


def _content(path: Path) -> bytes | None:
    return read_bytes(path) if stamp(path)[1] >= 0 else None

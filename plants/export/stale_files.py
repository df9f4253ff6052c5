"""Removing the files that an earlier export to the same target wrote, and that the new one does not."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from plants.base.identity import file_identity, is_inside, same_file
from plants.base.reading import file_digest
from plants.base.writing import Staging
from plants.export import records
from plants.export.records import Record


class StaleFiles:
    """The targets of one export, and what each has written."""

    def __init__(
        self, staging: Staging, is_source: Callable[[Path], bool], warn: Callable[[str], object]
    ) -> None:
        self.removed: list[Path] = []  # filled as the export is committed
        self._staging, self._is_source, self._warn = staging, is_source, warn
        self._records: dict[Path, Record] = {}

    def supersede(self, target: Path, digests: Mapping[Path, str]) -> None:
        """These staged files take the place of all that the target consisted of."""
        self._records[target] = {
            path.relative_to(target.parent).as_posix(): digest for path, digest in digests.items()
        }
        self._staging.around_commit(target.parent, self._replacing(target))

    @contextmanager
    def _replacing(self, target: Path) -> Iterator[None]:
        folder, record = target.parent, self._records[target]
        rewritten = set(map(file_identity, self._staging.files))
        stale = [
            folder / name
            for name, digest in records.read_record(target).items()
            if file_identity(folder / name) not in rewritten and self._may_remove(target, name, digest)
        ]
        for path in stale:
            self._staging.remove(path)
        self.removed += stale
        records.stage_record(self._staging, target, record)
        yield
        records.keep_personal_record(target, record)
        for path in stale:
            with suppress(OSError):  # at the first folder that still holds something
                for emptied in path.relative_to(folder).parents[:-1]:
                    (folder / emptied).rmdir()

    def _may_remove(self, target: Path, name: str, digest: str) -> bool:
        path = target.parent / name
        if not os.path.isfile(path) or path.is_symlink() or not is_inside(path, target.parent):  # noqa: PTH113
            return False
        present = file_digest(path)
        if self._has_other_owner(target, name, present) or self._is_source(path):
            return False
        if present == digest and os.access(path, os.W_OK):
            return True
        cause = "is read-only" if present == digest else "has been changed since"
        self._warn(
            f"kept {name} from an earlier export, because it {cause}. Delete it if you do not need it."
        )
        return False

    def _has_other_owner(self, target: Path, name: str, present: str) -> bool:
        folder, path = target.parent, target.parent / name
        if path != target and records.read_record(path).get(path.name) == present:
            return True  # it was asked for by name
        return any(
            name in record and any(os.path.lexists(folder / file) for file in record if file != name)
            for other, record in records.other_records(target, name)
            if not any(o.name == other.name and same_file(o.parent, folder) for o in self._records)
        )


def removal_note(count: int) -> str:
    return f"Removed {count:,} file{'s' * (count != 1)} left from the last export."


def unchanged_note(count: int, total: int) -> str:
    if count == total:
        return "Nothing had changed, so no file was touched."
    return f"Only {total - count:,} of the {total:,} files had changed. The others were not touched."

"""What a project's file holds now, which another program may have changed."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.reading import file_digest, read_text
from plants.graph import storage
from plants.graph.document import Document

_MERGE_MARK = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)


@dataclass(frozen=True)
class OnDisk:
    digest: str  # of its bytes; empty if it has none to read
    document: Document | None  # None if it cannot be opened
    news: str  # what has happened to it, as a sentence

    def holds(self, document: Document | None) -> bool:
        """Whether that would be saved as the same project, whatever the file's spacing and line ends."""
        if self.document is None or document is None:
            return False
        folder = self.document.folder
        return storage.dumps(self.document, folder) == storage.dumps(document, folder)


class ConflictError(SporelingError):
    """Saving would write over a change that the user has not yet chosen to give up."""


def read_project_file(path: Path) -> OnDisk:
    digest = file_digest(path)  # first, so that a change in the middle of reading is noticed later
    try:
        return OnDisk(
            digest, storage.load(path), f"{path.name} has changed on disk, and you have changes too."
        )
    except SporelingError as error:
        return OnDisk(digest, None, _trouble(path, error))


def _trouble(path: Path, error: SporelingError) -> str:
    with suppress(SporelingError, OSError):
        if not path.exists():
            return f"{path.name} has been deleted or moved."
        if _MERGE_MARK.search(read_text(path, limits.PROJECT_BYTES)):
            return f"{path.name} holds a merge conflict, and cannot be opened until that is resolved."
    cause = str(error).replace(f"{path}: ", "").replace(str(path), "it")
    return f"{path.name} has changed on disk, and cannot be opened: {cause[:1].lower()}{cause[1:]}"

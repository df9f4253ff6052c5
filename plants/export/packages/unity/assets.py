"""Unity's files refer to each other by the GUIDs in their .meta files, which also say how each is imported."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from plants.base.errors import SporelingError
from plants.base.reading import read_bytes
from plants.export.package import Package
from plants.export.packages.unity.text import Inline, text


class Assets:
    def __init__(self, package: Package) -> None:
        self.package, self._described = package, set[str]()

    def guid(self, path: str) -> str:
        """The same in every export, so that scenes keep their references."""
        return _digest(f"{self.package.name}/{path}")

    def reference(self, path: str, file_id: int) -> Inline:
        return Inline(fileID=file_id, guid=self.guid(path), type=2 if path.endswith(".mat") else 3)

    def describe(self, path: str, importer: str, settings: Mapping[str, Any]) -> None:
        """Write its .meta, once. Unity fills that out and artists change it, so one that began the same is kept."""
        if path in self._described:
            return
        self._described.add(path)
        head = {"fileFormatVersion": 2, "guid": self.guid(path)}
        stamp = "sporeling_" + _digest(text(head | {importer: dict(settings)}))
        contents = text(head | {importer: {**settings, "userData": stamp}}).encode()
        with suppress(SporelingError):
            if stamp.encode() in (before := read_bytes(self.package.folder / f"{path}.meta")):
                contents = before
        self.package.write(f"{path}.meta", contents)


def _digest(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()[:32]

"""The folder that is packed into. Nothing that is already there is written over."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from plants.base.identity import fold_case
from plants.packing.bundles import Bundle, same_contents

KITS, MODELS, IMAGES, SPECIES = "kits", "models", "images", "species"


class Destination:
    """It takes paths that differ only in case for the same, as the next machine's disk may."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[Path, Path] = {}  # sources, by their paths in the pack
        self.made: dict[Path, bytes] = {}  # files that are written afresh, by their paths in the pack
        self._planned: dict[str, Path] = {}  # what each path will hold: a source file, or a bundle's origin
        self._bundles: dict[Bundle, Path] = {}
        top = list(folder.iterdir()) if folder.is_dir() else []
        deeper = (
            path
            for inner in top
            if fold_case(inner.name) in (KITS, MODELS, IMAGES, SPECIES)
            for path in inner.rglob("*")
        )
        self._present = {_key(path): path for path in (*top, *deeper)}

    def present(self, path: Path) -> Path | None:
        """What is there already."""
        return self._present.get(_key(path))

    def place(self, bundle: Bundle, section: str, name: str = "", apart: bool = False) -> Path:
        """Find room for a bundle, in a folder of its own if it has a `name`, and return its folder.

        Files keep their names, which meshes and kits are known by, so namesakes go into numbered folders.
        With `apart`, the first does too.
        """
        numbers = (str(number) if number > 1 else "" for number in count(1 + apart))
        homes = (self.folder / section / number / name for number in numbers)
        home = next(home for home in homes if self._has_room(bundle, home, bool(name)))
        for path, source in bundle.files.items():
            if os.path.isfile(source):  # noqa: PTH113  (never raises)
                self.files[home / path] = source
            self._planned |= {_key(home / folder): bundle.origin for folder in path.parents}
            self._planned[_key(home / path)] = source
        self._bundles[bundle] = home
        return home

    def place_data(self, data: Callable[[Path], bytes], section: str, name: str) -> Path:
        """Find room for a new file, whose `data` depends on its folder, and return its path."""
        for number in count(1):
            path = self.folder / section / (str(number) if number > 1 else "") / name
            content, present = data(path.parent), self.present(path)
            others = [made for other, made in self.made.items() if _key(other) == _key(path)]
            if present is not None:
                others.append(present.read_bytes() if path.is_file() else b"")
            if all(other == content for other in others):
                break
        self.made[path] = content
        return path

    def check(self) -> None:
        for bundle, home in self._bundles.items():
            bundle.check(home, self._source_at)

    def _source_at(self, path: Path) -> Path | None:
        source = self._planned.get(_key(path)) or self.present(path)
        return source if source and source.is_file() else None

    def _has_room(self, bundle: Bundle, home: Path, whole: bool) -> bool:
        """Whether its place is empty, or holds just the same from an earlier pack."""
        targets = {home / path: source for path, source in bundle.files.items()}
        needed = [home] if whole else list(targets)
        if any(_key(path) in self._planned for path in needed):
            return False
        return not any(map(self.present, needed)) or all(
            path.is_file() and source.is_file() and same_contents(path, source)
            for path, source in targets.items()
        )


def _key(path: Path) -> str:
    return fold_case(os.path.normpath(path))

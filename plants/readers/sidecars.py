"""Finding the files that a model names, when its paths come from another machine."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from plants.base.errors import SporelingError
from plants.base.identity import fold_case
from plants.base.reading import local_path

_USUAL_FOLDERS = ("textures", "texture", "maps", "images", "tex", "materials")


class Reference(NamedTuple):
    """How a model named one of its side files."""

    text: str
    folder: Path  # that of the file which holds the text
    found: Path


class SidecarFiles:
    def __init__(self, model: Path) -> None:
        self.asked: dict[Path, None] = {}  # each file found, or else where it was first looked for
        self.references: dict[Reference, None] = {}
        self._model = model.absolute()
        self._listings: dict[Path, dict[str, str]] = {}

    def find(self, text: str, folder: Path | None = None) -> Path | None:
        """The file that `text` means, seen from `folder` or the model's own. Never a network address."""
        folder = folder or self._model.parent
        places = self.candidate_paths(text, folder)
        for place in places:
            if found := self._in_any_case(place):
                self.asked[found] = None
                self.references[Reference(text, folder, found)] = None
                return found
        self.asked.update(dict.fromkeys(places))
        return None

    def candidate_paths(self, text: str, folder: Path) -> list[Path]:
        """Where it looks, in order."""
        spellings = dict.fromkeys(t.strip().strip('"').replace("\\", "/") for t in (text, unquote(text)))
        homes = list(dict.fromkeys([folder, self._model.parent]))
        usual = (*_USUAL_FOLDERS, f"{self._model.stem}.fbm", "../textures")
        places = []
        for spelling in spellings:
            steps = [step for step in spelling[-1000:].split("/") if step]
            tails = ["/".join(steps[-count:]) for count in (3, 2, 1)]
            for name in (spelling[:4000], *tails, *(f"{inner}/{tails[-1]}" for inner in usual)):
                for home in homes:
                    with suppress(SporelingError):
                        places.append(local_path(name, home))
        return list(dict.fromkeys(places))

    def _in_any_case(self, path: Path) -> Path | None:
        found = Path(path.anchor)
        with suppress(OSError, ValueError):
            if path.is_file():
                return path
            for step in path.parts[1:]:
                found /= step if (found / step).exists() else self._listing(found).get(fold_case(step), step)
            if found.is_file():
                return found
        return None

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            with os.scandir(folder) as entries:
                self._listings[folder] = {fold_case(name): name for name in sorted(e.name for e in entries)}
        return self._listings[folder]


def base_name(text: str) -> str:
    """The file name at the end of a path from any system."""
    return unquote(text).replace("\\", "/").rpartition("/")[2]

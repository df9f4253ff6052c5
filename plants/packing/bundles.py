"""Laying out one dependency's files, so that its models still find their side files with no change to them."""

import filecmp
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from plants.base.errors import SporelingError, quoted
from plants.base.identity import fold_case
from plants.readers.sidecars import Reference, SidecarFiles

_HOME = Path("/bundle").absolute()  # stands for the bundle's folder, and is never opened
_UNPORTABLE = frozenset('<>:"|?*')


@dataclass(eq=False)
class Bundle:
    """Files that move together. No two of its paths differ only in case."""

    origin: Path  # the folder that it comes from
    files: dict[Path, Path] = field(default_factory=dict)  # sources, by path within the bundle
    # For each side file: its source, and the paths where its model will look for it, in order.
    searches: list[tuple[Path, list[Path]]] = field(default_factory=list)
    _taken: dict[str, Path] = field(default_factory=dict)

    def add(self, source: Path) -> None:
        """A file in `origin`, where it lies."""
        self._put(source, [source.relative_to(self.origin)])

    def add_side_files(self, model: Path, references: Iterable[Reference]) -> None:
        """Each where it lies if the model would find it there, or else at the first place where it looks."""
        packed = _HOME / model.relative_to(self.origin)
        search, moved = SidecarFiles(packed), {model.parent: packed.parent}
        for text, folder, source in references:
            places = [
                Path(os.path.relpath(place, _HOME))
                for place in search.candidate_paths(text, moved.get(folder, packed.parent))
                if place.drive == _HOME.drive
            ]
            usable = [
                place.with_name(source.name)
                for place in places
                if fold_case(place.name) == fold_case(source.name)
                and ".." not in place.parts
                and _UNPORTABLE.isdisjoint(str(place.parent))
            ]
            lying = fold_case(str(source))
            usable.sort(key=lambda place: fold_case(str(self.origin / place)) != lying)
            moved.setdefault(source.parent, (_HOME / self._put(source, usable)).parent)
            self.searches.append((source, places))

    def check(self, home: Path, source_at: Callable[[Path], Path | None]) -> None:
        """Refuse it if a model would come upon another file first. `source_at` says what a path will hold."""
        for source, places in self.searches:
            found = next(filter(None, (source_at(home / place) for place in places)), source)
            if not same_contents(found, source):
                raise _clash(source, found)

    def _put(self, source: Path, places: list[Path]) -> Path:
        other = source
        for place in places:
            place = self._taken.setdefault(fold_case(str(place)), place)
            if same_contents(other := self.files.setdefault(place, source), source):
                return place
        raise _clash(source, other)


def same_contents(first: Path, second: Path) -> bool:
    return first == second or filecmp.cmp(first, second, shallow=False)


def _clash(first: Path, second: Path) -> SporelingError:
    return SporelingError(
        f"Cannot pack both {first} and {second}: on another machine, one could be taken for the other. "
        f"Rename {quoted(first.name)}, also in the model or kit that names it."
    )

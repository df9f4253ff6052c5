"""The record of which files an export wrote, with a digest of each. docs/exporting.md says where it is kept."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.identity import fold_case, real_path
from plants.base.reading import read_json
from plants.base.writing import Staging, write_file

# SHA-256 digests, by path from the target's folder, with forward slashes.
Record = Mapping[str, str]

FORMAT, VERSION = "sporeling-export", 1
NOTES = ".sporeling"  # a batch's folder of thumbnails and records; engines skip it for its dot
_SUFFIX = ".sporeling"
_LONGEST = 200  # bytes of a target's name that leave room for the rest of its record's
_MOST_PERSONAL = 2000  # records in the user's folder, before the older half go


def read_record(target: Path) -> Record:
    """What the last export to this path wrote. Empty if there was none, or if its record is damaged."""
    return next(filter(None, map(_read, (*_places(target), _personal(target)))), {})


def other_records(target: Path, name: str) -> Iterator[tuple[Path, Record]]:
    """Each other target in the folder that could have written a file of this name, with its record."""
    for own in _places(target):
        with suppress(OSError):
            for file in os.listdir(own.parent):  # noqa: PTH208  (a batch's folder is long)
                if file.startswith(".") and file.endswith(_SUFFIX) and file not in (own.name, NOTES):
                    other = file[1 : -len(_SUFFIX)]
                    # Files beside a target are named after it, which spares reading all of a batch's records.
                    if "/" in name or _letters(other.rpartition(".")[0])[:20] in _letters(name):
                        yield target.with_name(other), _read(own.with_name(file))


def stage_record(staging: Staging, target: Path, record: Record) -> None:
    """Stage it in the target's folder, unless it would be clutter beside a single file."""
    places = _places(target)
    wanted = places[-1] if len(places) > 1 or set(record) != {target.name} else None
    for place in places:
        if place.is_symlink():  # it would lead the writing out of the folder
            with suppress(OSError):
                place.unlink()
        if place == wanted:
            staging.write(place, _dump(record))
            staging.keep_if_same(place, lambda _: None)
        elif place.is_file():
            staging.remove(place)


def keep_personal_record(target: Path, record: Record) -> None:
    """Once the export is committed: keep a record that `stage_record` left out. Failing to is no loss."""
    file = _personal(target)
    with suppress(SporelingError, OSError):
        if any(map(Path.is_file, _places(target))):
            file.unlink()
            return
        write_file(file, _dump(record))
        if len(names := os.listdir(file.parent)) > _MOST_PERSONAL:  # noqa: PTH208
            kept = (file.with_name(name) for name in names if name.endswith(".json"))
            for old in sorted(kept, key=os.path.getmtime)[: _MOST_PERSONAL // 2]:
                old.unlink()


def _places(target: Path) -> list[Path]:
    """Beside it, and in a batch's notes if there are any."""
    name, notes = target.name, target.with_name(NOTES)
    if len(spelt := os.fsencode(name)) > _LONGEST:
        name = f"{name[:40]}.{hashlib.sha256(spelt).hexdigest()[:16]}"
    homes = [target.parent, notes] if notes.is_dir() and not notes.is_symlink() else [target.parent]
    return [home / f".{name}{_SUFFIX}" for home in homes]


def _personal(target: Path) -> Path:
    place = os.fsencode(real_path(target.parent) / target.name)
    return folders.personal("exports") / f"{hashlib.sha256(place).hexdigest()[:32]}.json"


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", fold_case(name))


def _dump(record: Record) -> bytes:
    return json.dumps({"format": FORMAT, "version": VERSION, "files": record}, indent=1).encode() + b"\n"


def _read(file: Path) -> Record:
    with suppress(SporelingError, LookupError, TypeError, AttributeError):
        data = read_json(file)
        if (data["format"], data["version"]) == (FORMAT, VERSION):
            files = data["files"].items()
            return {
                name: value for name, value in files if _is_plain(name) and isinstance(value, str) and value
            }
    return {}


def _is_plain(name: str) -> bool:
    """Whether it stays under its folder on any system, as far as its spelling goes."""
    path = PurePosixPath(name)
    return (
        bool(path.parts)
        and not path.is_absolute()
        and "\0" not in name
        and all(map(folders.is_plain_name, path.parts))
    )

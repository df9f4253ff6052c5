"""A batch folder's manifest and contact sheets. They cover every batch that has gone into the folder."""

import io
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from plants.base import limits
from plants.base.errors import SporelingError
from plants.base.locking import locked
from plants.base.reading import file_digest, read_json
from plants.base.version import VERSION
from plants.base.writing import safe_name, staged, write_file
from plants.export.records import NOTES
from plants.export.stale_files import StaleFiles

Roll: TypeAlias = dict[str, Any]

MANIFEST = "manifest.json"
THUMBNAIL = (176, 132)
_SHEET = 400  # pictures


def roll_stem(name: str, seed: int) -> str:
    return f"{name}_{seed:04}"


def note_path(folder: Path, name: str, seed: int, suffix: str) -> Path:
    return folder / NOTES / (roll_stem(name, seed) + suffix)


def add_to_manifest(
    folder: Path, name: str, summary: Mapping[str, Any], rolls: Callable[[], Iterable[Roll]]
) -> None:
    """Put one batch's rolls among those of the others. `rolls` is asked while no roll can be replaced."""
    with locked(folder):
        earlier, batches = _read(folder)
        new = {roll["seed"]: roll for roll in rolls()}
        kept = (
            roll
            for roll in earlier
            if not (roll["name"] == name and roll["seed"] in new and _supersedes(new[roll["seed"]], roll))
            and ("error" in roll or any(os.path.lexists(folder / file) for file in roll["files"]))
        )
        listed = sorted([*kept, *new.values()], key=lambda roll: (roll["name"], roll["seed"]))
        names = {name, *(roll["name"] for roll in listed)}
        batches = {key: value for key, value in sorted({**batches, name: summary}.items()) if key in names}
        manifest = {"sporeling": VERSION, "name": name, **summary, "batches": batches, "rolls": listed}
        write_file(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")


def _supersedes(new: Roll, old: Roll) -> bool:
    """The same roll in other formats has files of its own, and so keeps an entry of its own."""
    return "error" in new or "error" in old or not set(new["files"]).isdisjoint(old["files"])


def _read(folder: Path) -> tuple[list[Roll], dict[str, Any]]:
    """Its rolls, and a summary of each batch by name. Damaged entries are dropped."""
    try:
        data = read_json(folder / MANIFEST, limits.MODEL_BYTES)
    except SporelingError:
        return [], {}
    if not (isinstance(data, dict) and "sporeling" in data):
        raise SporelingError(
            f"Cannot write {folder / MANIFEST}: it is another program's. Choose another folder."
        )
    name, rolls, batches = safe_name(str(data.get("name"))), data.get("rolls"), data.get("batches")
    if not isinstance(batches, dict):  # release 1 wrote one batch alone
        batches = {name: {key: data.get(key) for key in ("complete", "options")}}
    sound = filter(_is_roll, rolls) if isinstance(rolls, list) else ()
    return [{**roll, "name": safe_name(str(roll.get("name", name)))} for roll in sound], batches


def _is_roll(roll: Any) -> bool:
    if not (isinstance(roll, dict) and isinstance(roll.get("seed"), int)):
        return False
    files = roll.get("files")
    return "error" in roll or (isinstance(files, list) and all(isinstance(file, str) for file in files))


def write_sheets(folder: Path) -> list[Path]:
    """Draw all the manifest's rolls. That is too slow to do under the lock, so it starts again if they change."""
    while True:
        rolls = _read(folder)[0]
        shown = list({(roll["name"], roll["seed"]): roll for roll in rolls}.values())
        named = len({roll["name"] for roll in shown}) > 1
        pages = {
            folder / f"contact-sheet{f'-{number + 1}' if number else ''}.png": _sheet(
                folder, shown[start : start + _SHEET], named
            )
            for number, start in enumerate(range(0, len(shown), _SHEET))
        }
        with locked(folder), staged() as staging:
            if _read(folder)[0] == rolls:
                for path, data in pages.items():
                    staging.write(path, data)
                digests = {path: file_digest(staging.draft(path)) for path in pages}
                StaleFiles(staging, lambda _: False, lambda _: None).supersede(
                    folder / "contact-sheet.png", digests
                )
                return list(pages)


def _sheet(folder: Path, rolls: Sequence[Roll], named: bool) -> bytes:
    from PIL import Image

    from plants.render.pictures import contact_sheet

    def thumbnail(roll: Roll) -> Image.Image:
        if "error" not in roll:
            path = note_path(folder, roll["name"], roll["seed"], ".png")
            with suppress(OSError), Image.open(path, formats=["PNG"]) as image:
                return image.convert("RGB")
        return Image.new("RGB", THUMBNAIL, (70, 38, 36))

    stream = io.BytesIO()
    labels = [
        f"{r['name'][:16] if named else 'seed'} {r['seed']}" + ": failed" * ("error" in r) for r in rolls
    ]
    contact_sheet([thumbnail(roll) for roll in rolls], labels).save(stream, "PNG")
    return stream.getvalue()

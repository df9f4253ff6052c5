"""What an artist did to a layer by hand, as a project stores it."""

from collections.abc import Sequence
from typing import Any

from plants.base.errors import SporelingError
from plants.levels.pattern import FIRST_ID
from plants.scatter import records
from plants.scatter.records import Record

THICKEST = 4.0  # times a layer's density: the most that a brush lays down
_NUMBERS = {"turn": (-3600, 3600), "scale": (1e-4, 1e4)}


def checked_strokes(strokes: Sequence[Record]) -> tuple[Record, ...]:
    return records.checked_strokes(strokes, THICKEST)


def checked_edits(edits: Sequence[Record]) -> tuple[Record, ...]:
    """One record for each edited plant, in order. One with a `position` stands there, whatever the rules."""
    found: dict[int, dict[str, Any]] = {}
    for record in edits:
        records.check_keys(record, "an edit", ["plant"], ["roll", "deleted", "position", *_NUMBERS])
        plant = records.checked_number(record["plant"], "plant", 0, 2**53, whole=True)
        (common,) = records.checked_edits(
            [{key: value for key, value in record.items() if key not in _NUMBERS} | {"plant": 0}]
        ) or ({},)
        own = {k: float(records.checked_number(record[k], k, *_NUMBERS[k])) for k in _NUMBERS if k in record}
        found[plant] = found.get(plant, {}) | dict(common) | own | {"plant": plant}
    for plant, edit in found.items():
        if plant < FIRST_ID and len(edit) > 1 and "position" not in edit:
            raise SporelingError(
                f"there is no plant with the id {plant}. Take an id from the layer's instances."
            )
    # A plant that was placed by hand leaves nothing behind when it is deleted.
    kept = (
        e for plant, e in sorted(found.items()) if len(e) > 1 and not (plant < FIRST_ID and "deleted" in e)
    )
    return tuple(kept)

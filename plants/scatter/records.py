"""What an artist did by hand, as a project stores it: edits to single plants, and brush strokes."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from plants.base import limits
from plants.base.errors import SporelingError, quoted, unknown

Record: TypeAlias = Mapping[str, Any]
Positions: TypeAlias = dict[int, list[float]]  # by the id of the plant


def check_keys(record: Any, what: str, required: Sequence[str], optional: Sequence[str] = ()) -> None:
    if not isinstance(record, dict):
        raise SporelingError(f"{what} must be a JSON object, not {quoted(record)}.")
    for key in record:
        if key not in (*required, *optional):
            raise unknown(f"key in {what}:", key, (*required, *optional))
    for key in required:
        if key not in record:
            raise SporelingError(f"{what} has no {key!r}.")


def checked_number(value: Any, name: str, low: float, high: float, whole: bool = False) -> Any:
    if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
        kind = "a whole number" if whole else "a number"
        raise SporelingError(f"{name} must be {kind} from {low:,.10g} to {high:,.10g}, not {quoted(value)}.")
    return value


def _point(value: Any, name: str) -> list[float]:
    if not isinstance(value, list) or len(value) not in (2, 3):
        raise SporelingError(f"{name} must be two or three numbers, such as [1, 0, 2], not {quoted(value)}.")
    return [
        float(checked_number(axis, name, -limits.COORDINATE, limits.COORDINATE)) for axis in [*value, 0][:3]
    ]


def _flag(record: Record, name: str) -> bool:
    if not isinstance(value := record.get(name, False), bool):
        raise SporelingError(f"{name} must be true or false, not {quoted(value)}.")
    return value


def _checked_pin(pin: Record) -> Record:
    """`seed` and `layout` name the layout that the pin belongs to, and `position` is its plant's site there.

    `origin` is the seed that the plant has its looks from, where that is another. With `obstacle`, others
    make way at `position` in that layout too.
    """
    check_keys(pin, "a pin", ["seed", "layout", "position"], ["origin", "obstacle"])
    checked = {name: checked_number(pin[name], name, 0, 2**63, whole=True) for name in ("seed", "layout")}
    checked["position"] = _point(pin["position"], "position")
    if checked_number(pin.get("origin", pin["seed"]), "origin", 0, 2**63, whole=True) != pin["seed"]:
        checked["origin"] = pin["origin"]
    if _flag(pin, "obstacle"):
        checked["obstacle"] = True
    return checked


def checked_edits(records: Sequence[Record]) -> tuple[Record, ...]:
    """One record for each edited plant, in order, holding only what differs from an unedited one."""
    edits: dict[int, dict[str, Any]] = {}
    for record in records:
        check_keys(record, "an edit", ["plant"], ["roll", "deleted", "position", "pin"])
        plant = checked_number(record["plant"], "plant", 0, limits.PLANTS, whole=True)
        edit = edits.setdefault(plant, {"plant": plant})
        if checked_number(record.get("roll", 0), "roll", 0, 2**31, whole=True):
            edit["roll"] = record["roll"]
        if _flag(record, "deleted"):
            edit["deleted"] = True
        if "position" in record:
            edit["position"] = _point(record["position"], "position")
        if "pin" in record:
            edit["pin"] = _checked_pin(record["pin"])
    return tuple(edit for _, edit in sorted(edits.items()) if len(edit) > 1)


def moved_positions(edits: Sequence[Record]) -> Positions:
    return {edit["plant"]: edit["position"] for edit in edits if "position" in edit}


def pinned_positions(edits: Sequence[Record], seed: int, layout: int) -> tuple[Positions, Positions]:
    """The pins that other plants make way for in this layout, and those that it should give anyway.

    In its own layout a pin is no obstacle, so that pinning a plant, moved or not, moves no other.
    """
    obstacles: Positions = {}
    expected: Positions = {}
    for edit in edits:
        if (pin := edit.get("pin")) is None:
            continue
        if (pin["seed"], pin["layout"]) != (seed, layout):
            obstacles[edit["plant"]] = edit.get("position", pin["position"])
        elif "obstacle" in pin:
            obstacles[edit["plant"]] = pin["position"]
        elif "position" not in edit:
            expected[edit["plant"]] = pin["position"]
    return obstacles, expected


def origin_seed(pin: Record) -> int:
    """The project's seed that a pinned plant has its looks from."""
    return int(pin.get("origin", pin["seed"]))


def checked_strokes(records: Sequence[Record], thickest: float = 1) -> tuple[Record, ...]:
    strokes = []
    for record in records:
        check_keys(record, "a stroke", ["points", "radius"], ["density", "strength"])
        if not isinstance(record["points"], list) or not record["points"]:
            raise SporelingError("a stroke's points must be a list such as [[0, 0, 0], [1, 0, 0]].")
        strength = float(checked_number(record.get("strength", 1), "strength", 0, 1))
        strokes.append(
            {
                "points": [_point(point, "each point") for point in record["points"]],
                "radius": float(checked_number(record["radius"], "radius", 1e-6, limits.COORDINATE)),
                "density": float(checked_number(record.get("density", 0), "density", 0, thickest)),
                **({"strength": strength} if strength < 1 else {}),
            }
        )
    return tuple(strokes)

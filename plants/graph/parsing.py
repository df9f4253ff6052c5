"""Typed text, JSON and Python values turned into what a setting stores, or refused with the reason."""

import json
import math
import os
import re
from collections.abc import Callable, Sized
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from plants.base import folders, limits
from plants.base.errors import SporelingError, quoted, unknown
from plants.geometry.colour import to_hex
from plants.graph import expressions
from plants.graph.settings import Setting
from plants.graph.values import Expression, Range, Supplied, SuppliedHeights, Value
from plants.readers import rasters

_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.IGNORECASE)
_TRUTH = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


def parse(setting: Setting, raw: Any) -> Value:
    if (
        setting.type == "file"
        and isinstance(raw, np.ndarray)
        and set(setting.choices) == set(rasters.EXTENSIONS)
    ):
        raw = SuppliedHeights(rasters.heights_from_array(raw.astype(np.uint8) if raw.dtype == bool else raw))
    if isinstance(raw, np.ndarray | np.generic):
        raw = raw.tolist()
    value = _PARSERS[setting.type](setting, raw)
    return setting.check(value) if setting.check else value


def typed_number(text: str) -> float | None:
    """The number in `text`, which may have a decimal comma and stray spaces; None if it is not one."""
    squeezed = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))|(?<!\d)\s+|\s+(?!\d)", "", text).replace("\u2212", "-")
    return float(squeezed.replace(",", ".")) if len(squeezed) < 100 and _NUMBER.fullmatch(squeezed) else None


def within_limits(setting: Setting, number: float) -> Any:
    """The number as the setting stores it."""
    if isinstance(number, float) and not math.isfinite(number):
        raise SporelingError(f"{number} is not a finite number.")
    if not setting.low <= number <= setting.high:
        amount = f"{number:g}" if abs(number) < 1e300 else "that"
        raise SporelingError(f"{amount} is outside the limits, {setting.low:,.10g} to {setting.high:,.10g}.")
    if setting.type != "integer":
        return float(number)
    if number != int(number):
        raise SporelingError(f"{number:g} is not a whole number.")
    return int(number)


def _numeric(setting: Setting, raw: Any) -> Value:
    if isinstance(raw, Range):
        raw = (raw.low, raw.high)
    if isinstance(raw, Real):
        return within_limits(setting, raw if isinstance(raw, int) else float(raw))
    if isinstance(raw, list | tuple) and len(raw) == 2 and all(isinstance(end, Real) for end in raw):
        low, high = (_numeric(setting, end) for end in raw)
        if low > high:
            raise SporelingError(f"the range {low:g}..{high:g} runs backwards. Write {high:g}..{low:g}.")
        return low if low == high else Range(low, high)
    if not isinstance(raw, str | Expression):
        raise SporelingError(f"{quoted(raw)} is not a number, a range such as 0.8..1.2, or a formula.")
    text = str(raw).strip()
    if len(text) <= limits.EXPRESSION_CHARACTERS:
        if setting.type == "integer" and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
            text = text.replace(",", "")
        ends = [typed_number(end.strip().removesuffix(setting.unit)) for end in text.split("..", 1)]
        if None not in ends:
            return _numeric(setting, ends if len(ends) == 2 else ends[0])
    text = text.removeprefix("=").strip()
    expressions.parse(text)
    return Expression(text)


def _split(text: str) -> list[str]:
    """The components of a typed vector, parted by semicolons, commas or spaces."""
    text = text.strip()
    if re.fullmatch(r"\([^()]*\)|\[.*\]", text):
        text = text[1:-1]
    for separator in (";", r",\s", ",", r"\s+"):
        pieces = re.split(rf"{separator}(?![^()]*\))", text[: 3 * limits.EXPRESSION_CHARACTERS + 9])
        # Spaces part only plain numbers and ranges: `Controls.age * 2` is one formula.
        if len(pieces) == 3 and (separator != r"\s+" or all(_NUMBER.match(piece) for piece in pieces)):
            return pieces
    return [text]


def _vector(setting: Setting, raw: Any) -> Value:
    parts = _split(raw) if isinstance(raw, str) else _items(raw) if hasattr(raw, "__len__") else [raw]
    if len(parts) not in (1, 3):
        raise SporelingError(f"{quoted(raw)} is not three numbers, such as 1, 0, 2.")
    return tuple(_numeric(setting, part) for part in parts) * (3 // len(parts))


def _toggle(_: Setting, raw: Any) -> bool:
    if (word := str(raw).strip().lower()) not in _TRUTH:
        raise SporelingError(f"{quoted(raw)} is neither on nor off.")
    return _TRUTH[word]


def _text(_: Setting, raw: Any) -> str:
    if not isinstance(raw, str) or len(raw) > limits.EXPRESSION_CHARACTERS:
        raise SporelingError(
            f"{quoted(raw)} is not text of at most {limits.EXPRESSION_CHARACTERS} characters."
        )
    return raw


def _choice(setting: Setting, raw: Any) -> str:
    for choice in setting.choices:
        if re.sub(r"[ _-]", "", choice.lower()) == re.sub(r"[ _-]", "", str(raw).lower()):
            return choice
    raise unknown("choice", raw, setting.choices)


def _colour(_: Setting, raw: Any) -> str:
    from PIL import ImageColor

    if isinstance(raw, str):
        text = raw.strip()
        try:
            rgb = ImageColor.getrgb(f"#{text}" if re.fullmatch("[0-9a-fA-F]{6}", text) else text)
            return to_hex(np.array(rgb[:3]) / 255)
        except ValueError:
            channels: list[Any] = [typed_number(part) for part in _split(text)]
    else:
        channels = _items(raw)[:3]
    if len(channels) == 3 and all(isinstance(c, int | float) and 0 <= c <= 1 for c in channels):
        return to_hex(channels)
    raise SporelingError(
        f"{quoted(raw)} is not a colour. Write #cc3311, a name, or three numbers from 0 to 1."
    )


def _file(setting: Setting, raw: Any) -> Value:
    if isinstance(raw, Supplied | SuppliedHeights):
        return raw
    path = _text(setting, os.fspath(raw) if isinstance(raw, os.PathLike) else raw).strip()
    return os.path.normpath(Path(os.path.expanduser(path)).absolute()) if path else ""  # noqa: PTH111


def _source(setting: Setting, raw: Any) -> Value:
    """Text with no folder and no extension names a template, unless it is only a file's name."""
    if isinstance(raw, str) and folders.is_plain_name(name := _text(setting, raw).strip()):
        is_file = Path(name).suffix or os.path.isfile(name)  # noqa: PTH113  (never raises)
        if not is_file or name in folders.template_files():
            return name
    if not isinstance(raw, str | os.PathLike):
        raise SporelingError(f"{quoted(raw)} is not a template's name, a project or a file's path.")
    return _file(setting, raw)


def _items(raw: Any) -> list[Any]:
    if isinstance(raw, str) and raw.lstrip().startswith("["):
        try:
            raw = json.loads(raw)
        except (ValueError, RecursionError) as error:
            raise SporelingError(f"{quoted(raw)} is not a valid JSON list.") from error
    if isinstance(raw, str | dict) or not hasattr(raw, "__len__"):
        raise SporelingError(f"{quoted(raw)} is not a list.")
    check_length(raw)
    return list(raw)


def check_length(items: Sized) -> None:
    if len(items) > limits.LIST_ITEMS:
        raise SporelingError(f"the list is over the limit of {limits.LIST_ITEMS:,} items.")


def _points(setting: Setting, raw: Any) -> Value:
    if isinstance(raw, str) and not raw.lstrip().startswith("["):
        raw = [[typed_number(part) for part in _split(row)] for row in re.split("[;\n]", raw) if row.strip()]
    rows = [_items(row) for row in _items(raw)]
    for row in rows:
        if len(row) not in (2, 3) or not all(isinstance(axis, Real) for axis in row):
            raise SporelingError("each point needs three numbers: write 0, 0, 0; 1, 0, 2.")
    return tuple(tuple(_numeric(setting, axis) for axis in [*row, 0][:3]) for row in rows)


def _names(setting: Setting, raw: Any) -> Value:
    if isinstance(raw, str) and not raw.lstrip().startswith("["):
        raw = [name.strip() for name in re.split("[,;]", raw) if name.strip()]
    return tuple(dict.fromkeys(_text(setting, name) for name in _items(raw)))


def _records(_: Setting, raw: Any) -> Value:
    try:
        copied = json.loads(json.dumps(_items(raw), allow_nan=False, sort_keys=True))
    except (TypeError, ValueError, RecursionError) as error:
        raise SporelingError("the list may hold only finite numbers, text and lists.") from error
    if not all(isinstance(record, dict) for record in copied):
        raise SporelingError("each item of the list must be a JSON object.")
    return tuple(copied)


_PARSERS: dict[str, Callable[[Setting, Any], Value]] = {
    "number": _numeric,
    "integer": _numeric,
    "vector": _vector,
    "toggle": _toggle,
    "text": _text,
    "choice": _choice,
    "colour": _colour,
    "file": _file,
    "source": _source,
    "points": _points,
    "names": _names,
    "records": _records,
}

"""Rows of numbers as text, many times faster than formatting them one by one.

A row is built from cells of four bytes, which are looked up in tables of digits. Zero bytes pad the
cells, and are taken out at the end.
"""

from collections.abc import Sequence
from functools import cache
from string import Formatter
from typing import BinaryIO

import numpy as np

from plants.geometry.tables import Array

_BLOCK = 8192  # rows; their cells stay in the processor's cache


def write_rows(stream: BinaryIO, template: str, columns: Sequence[Array]) -> None:
    """Write `template.format(*row)` for each row of the columns, in UTF-8.

    Fields are numbered: `{0}` for whole numbers from 0 up, or `{0:.5f}` with 4 to 7 decimals.
    """
    parts = _parsed(template)
    for start in range(0, len(columns[0]), _BLOCK):
        block = [column[start : start + _BLOCK] for column in columns]
        numbers = {field: _cells(block[field[0]], field[1]) for _, field in parts if field}
        cells: list[Array] = []
        for text, field in parts:
            if field:
                # A number's first byte is kept free for the character before it.
                first, *rest = numbers[field]
                cells += [*_literal(text[:-1]), first | np.uint32(sum(text[-1:])), *rest]
            else:
                cells += [*_literal(text)]
        rows = np.empty((len(block[0]), len(cells)), "<u4")
        for place, cell in enumerate(cells):
            rows[:, place] = cell
        stream.write(rows.tobytes().translate(None, b"\0"))


def decimals_for(positions: Array) -> int:
    """About as many decimals as float32 holds at these positions' size."""
    largest = max(float(positions.max(initial=0)), -float(positions.min(initial=0)), 1e-9)
    return int(np.clip(6 - np.floor(np.log10(largest)), 4, 7))


def _parsed(template: str) -> list[tuple[bytes, tuple[int, int] | None]]:
    """Each stretch of plain text, with the column and decimals of the field after it."""
    parts: list[tuple[bytes, tuple[int, int] | None]] = []
    pending = b""
    for text, name, style, _ in Formatter().parse(template):
        pending += text.encode()
        if name is not None:
            parts.append((pending, (int(name), int(style[1:-1]) if style else 0)))
            pending = b""
    return [*parts, (pending, None)]


def _literal(text: bytes) -> Array:
    return np.frombuffer(text + bytes(-len(text) % 4), "<u4")


@cache
def _digits(width: int, lead: str = "") -> Array:
    """The cell of each number under `10 ** width`, with its leading zeros."""
    places = np.arange(10**width)[:, None] // 10 ** np.arange(width)[::-1] % 10
    cells = np.zeros((10**width, 4), np.uint8)
    cells[:, : len(lead)] = list(lead.encode())
    cells[:, 4 - width :] = places + ord("0")
    return cells.view("<u4").reshape(-1)


@cache
def _groups(last: bool) -> Array:
    """Cells for four digits of a whole number: first with no digits before them, then with some."""
    padded = _digits(4)
    bare = padded.copy().view(np.uint8).reshape(-1, 4)
    bare[np.arange(10_000)[:, None] < np.array([1000, 100, 10, 0 if last else 1])] = 0
    return np.concatenate([bare.view("<u4").reshape(-1), padded])


def _whole(values: Array, room: int) -> list[Array]:
    """Cells that leave at least `room` bytes free at the front."""
    count = -(-(len(str(values.max())) + room) // 4)
    cells = []
    for group in range(count - 1):
        higher = values // 10_000
        digits = values - higher * 10_000 + (higher > 0) * 10_000
        cells.append(np.take(_groups(group == 0), digits))
        values = higher
    return [np.take(_groups(count == 1), values), *reversed(cells)]


def _cells(values: Array, decimals: int) -> list[Array]:
    if not decimals:
        return _whole(values.astype(np.intp), 1)
    signed = np.rint(values.astype(np.float64) * 10**decimals).astype(np.int64)
    size = np.abs(signed)
    thousandths = size // 10 ** (decimals - 3)
    whole = thousandths // 1000
    first, *rest = _whole(whole, 2)
    return [
        first | (signed < 0) * np.uint32(ord("-") << 8),
        *rest,
        np.take(_digits(3, "."), thousandths - whole * 1000),
        np.take(_digits(decimals - 3), size - thousandths * 10 ** (decimals - 3)),
    ]

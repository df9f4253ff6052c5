"""The lines of an OBJ file, parsed a kind at a time rather than a line at a time."""

import re
import warnings
from collections.abc import Iterator

import numpy as np

from plants.base.errors import SporelingError, quoted
from plants.geometry.tables import Array, offsets_of

_SPACE, _NEWLINE, _SLASH = b" \n/"
_BLANKS = bytes.maketrans(b"\t\v\f\0", b"    ")


class Lines:
    def __init__(self, text: str) -> None:
        self._ends_cleanly = text.endswith("\n")
        data = b"\n" + text.encode(errors="replace").translate(_BLANKS) + b"\n"
        data = data.replace("\N{NO-BREAK SPACE}".encode(), b" ")
        data = re.sub(rb"\n +", b"\n", re.sub(rb"\\ *\n(?=[ \d.+-])", b" ", data))
        self._data = np.frombuffer(data + b"\n\n", np.uint8)[1:]
        self._starts = np.concatenate([[0], np.flatnonzero(self._data[:-2] == _NEWLINE) + 1])

    def starting(self, word: str) -> Array:
        """The numbers of the lines whose first word this is."""
        found = np.flatnonzero(self._data[self._starts[:-1]] == ord(word[0]))
        for place, letter in enumerate(word.encode()[1:], 1):
            found = found[self._data[self._starts[found] + place] == letter]
        return np.asarray(found[self._data[self._starts[found] + len(word)] <= _SPACE])

    def arguments(self, lines: Array) -> Iterator[str]:
        """What follows the first word of each line."""
        return (self._text(line).partition(" ")[2].strip() for line in lines)

    def numbers(self, word: str, least: int) -> tuple[Array, Array]:
        """The numbers on every line of one kind, one after another, and how many each line has."""
        lines = self.starting(word)
        # Some programs write a decimal comma.
        block = self._block(lines, len(word)).replace(b", ", b" ").replace(b",", b".")
        counts = _words(block)[1]
        if (counts < least).any():
            raise self.line_error(lines[np.argmax(counts < least)], "has too few numbers")
        return self._parse_numbers(block, lines, np.float64, counts.sum()), counts

    def corners(self, lines: Array) -> tuple[Array, Array]:
        """(corners, 3) vertex, UV and normal numbers as written, 0 for none; and each face's size."""
        block = self._block(lines, 1).replace(b"//", b"/0/").replace(b"/ ", b" ").replace(b"/\n", b"\n")
        starts, sizes = _words(block)
        if len(lines) and sizes[-1] < 3 and lines[-1] == len(self._starts) - 2 and not self._ends_cleanly:
            raise self.line_error(lines[-1], "has too few corners")
        slashes = np.flatnonzero(np.frombuffer(block, np.uint8) == _SLASH)
        fields = np.diff(np.searchsorted(slashes, starts), append=len(slashes)) + 1
        values = self._parse_numbers(block.replace(b"/", b" "), lines, np.int64, fields.sum())
        first, table = offsets_of(fields)[:-1], np.zeros((len(fields), 3), np.int64)
        for column in range(3):
            table[fields > column, column] = values[first[fields > column] + column]
        return table, sizes

    def count_words(self, lines: Array) -> int:
        """How many words follow the first on these lines."""
        printed = np.frombuffer(self._block(lines, 1), np.uint8) > _SPACE
        return int(np.count_nonzero(printed[1:] > printed[:-1]))

    def line_error(self, line: int, cause: str) -> SporelingError:
        last = line == len(self._starts) - 2 and not self._ends_cleanly
        hint = " The file may be truncated." if last else ""
        return SporelingError(f"line {line + 1} {cause}: {quoted(self._text(line))}.{hint}")

    def _text(self, line: int) -> str:
        return self._data[self._starts[line] : self._starts[line + 1] - 1].tobytes().decode(errors="replace")

    def _block(self, lines: Array, word: int) -> bytes:
        """These lines, without their first words and their comments."""
        sizes, chosen = np.diff(self._starts), np.zeros(len(self._starts) - 1, bool)
        chosen[lines] = True
        block = self._data[:-2][np.repeat(chosen, sizes)]
        for place in range(word):
            block[offsets_of(sizes[lines])[:-1] + place] = _SPACE
        data: bytes = block.tobytes()
        if b"#" in data:
            data = re.sub(rb"#.*", b"", re.sub(rb"-?1\.#(?:QNAN|IND|INF)\w*", b"nan", data))
        return data

    def _parse_numbers(self, block: bytes, lines: Array, dtype: type, count: int) -> Array:
        values = _numbers(block, dtype) if count else np.zeros(0, dtype)
        if values is not None and len(values) == count:
            return values
        texts = block.split(b"\n")
        low, high = 0, len(lines)
        while high - low > 1:
            middle = (low + high) // 2
            half = b" ".join(texts[low:middle])
            parsed = _numbers(half, dtype)
            low, high = (
                (low, middle) if parsed is None or len(parsed) != len(half.split()) else (middle, high)
            )
        raise self.line_error(lines[low], "has something that is not a number")


def _numbers(block: bytes, dtype: type) -> Array | None:
    with warnings.catch_warnings():
        warnings.simplefilter("error", DeprecationWarning)  # how older numpy reports a bad word
        try:
            return np.fromstring(block, dtype, sep=" ")
        except (ValueError, DeprecationWarning):
            return None


def _words(block: bytes) -> tuple[Array, Array]:
    """Where each word starts, and how many each line has. Every line starts with a space."""
    data = np.frombuffer(block, np.uint8)
    printed = data > _SPACE
    starts = np.flatnonzero(printed[1:] > printed[:-1]) + 1
    return starts, np.diff(np.searchsorted(starts, np.flatnonzero(data == _NEWLINE)), prepend=0)

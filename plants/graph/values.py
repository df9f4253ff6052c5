"""The values that a setting can hold, beyond plain numbers, words and tuples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeAlias

from plants.geometry.model import Geometry
from plants.graph import expressions
from plants.readers.rasters import Heights

Value: TypeAlias = Any  # what a document stores: `Setting.type` says which kind

_tokens = count()


@dataclass(frozen=True)
class Range:
    """A number that is drawn afresh for each plant."""

    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.low!r}..{self.high!r}"


@dataclass(frozen=True)
class Expression:
    """A formula that gives a number."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Supplied:
    """A mesh that a game hands in where a model file would be. It cannot be saved."""

    geometry: Geometry = field(compare=False, repr=False)
    token: int = field(default_factory=lambda: next(_tokens))


@dataclass(frozen=True)
class SuppliedHeights:
    """An array that a program hands in where a heightmap's file would be. It cannot be saved."""

    heights: Heights = field(compare=False, repr=False)
    token: int = field(default_factory=lambda: next(_tokens))


def references(value: Value) -> Iterator[tuple[str, str]]:
    """The (node's word, setting) pairs that a value's formulas name."""
    for part in value if isinstance(value, tuple) else (value,):
        if isinstance(part, Expression):
            yield from sorted(expressions.parse(part.text).references)


def to_json(value: Value) -> Any:
    if isinstance(value, Range | Expression):
        return str(value)
    return [to_json(item) for item in value] if isinstance(value, tuple) else value


def to_text(value: Value) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return (
            f"{value:.6g}" if abs(value) < 1000 else f"{round(value, 3):.13g}"
        )  # map coordinates, to the millimetre
    if isinstance(value, Range):
        return f"{to_text(float(value.low))}..{to_text(float(value.high))}"
    if isinstance(value, tuple):
        return ("; " if value and isinstance(value[0], tuple) else ", ").join(map(to_text, value))
    return str(value)

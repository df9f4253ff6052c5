"""Declaring a node's settings. The inspector, validation, `--set` and the reference all read these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from plants.base import limits
from plants.graph.values import Value

SettingType: TypeAlias = Literal[
    "number", "integer", "vector", "toggle", "text", "choice", "colour", "file", "points", "names", "records",
    "source",
]  # fmt: skip
CONTROL_TYPES: tuple[SettingType, ...] = (
    "number",
    "integer",
    "vector",
    "toggle",
    "colour",
    "choice",
    "points",
)
LARGEST = 1e6


@dataclass(frozen=True)
class Setting:
    """What is stored, by `type`:

    number, integer: a number, a `Range` or an `Expression`; vector: a tuple of three of those;
    toggle: a bool; text, choice: a string; colour: `#rrggbb`; file: an absolute path, "" or `Supplied`;
    points: a tuple of (x, y, z); names: a tuple of strings; records: a tuple of JSON objects;
    source: a template's name, an absolute path or "".
    """

    type: SettingType
    default: Value
    help: str
    low: float = -LARGEST
    high: float = LARGEST
    soft: tuple[float, float] | None = None  # the ends of the slider
    unit: str = ""
    varies: bool = False  # whether `run` gets a `Varying`, to draw for each plant or element
    choices: tuple[str, ...] = ()  # for a file: the extensions
    group: str = ""  # a heading in the inspector
    randomise: Any = None  # the Randomise range of a newly added node, as a project file writes it
    # It has an effect only while that setting is one of these. For a file they are extensions.
    when: tuple[str, tuple[Value, ...]] | None = None
    replaced_by: str = ""  # a file setting that takes its place, once that names a file
    hidden: bool = False  # edited in the viewport, not in the inspector
    check: Callable[[Value], Value] | None = None  # a further test, which returns the value to store
    inherited: bool = False  # its default is the value in another project: see `source_copy`

    def implies(self, value: Value) -> bool:
        """Whether the value need not be stored. An override is, since its source may change."""
        return not self.inherited and value == self.default

    @property
    def is_numeric(self) -> bool:
        return self.type in ("number", "integer")

    @property
    def slider(self) -> tuple[float, float]:
        return self.soft or (self.low, self.high)


class Options(TypedDict, total=False):
    low: float
    high: float
    soft: tuple[float, float]
    unit: str
    varies: bool
    group: str
    randomise: Any
    when: tuple[str, tuple[Value, ...]]
    replaced_by: str
    hidden: bool
    check: Callable[[Value], Value]


def _anywhere(options: Options) -> Options:
    return {"low": -limits.COORDINATE, "high": limits.COORDINATE, **options}


def _declare(setting: Setting) -> Any:
    return field(metadata={"setting": setting})


def number(default: float | str, help: str, **options: Unpack[Options]) -> Any:
    """A `float` field, or with `varies=True` a `Varying` one. The default may be text: `"0.8..1.2"`."""
    return _declare(Setting("number", default, help, **options))


def share(default: float | str, help: str, **options: Unpack[Options]) -> Any:
    """A `number` from 0 to 1."""
    options.setdefault("low", 0.0)
    options.setdefault("high", 1.0)
    return number(default, help, **options)


def integer(default: int | str, help: str, **options: Unpack[Options]) -> Any:
    """An `int` field, or with `varies=True` a `Varying` one."""
    return _declare(Setting("integer", default, help, **options))


def vector(default: Sequence[float | str], help: str, **options: Unpack[Options]) -> Any:
    """A `tuple[float, float, float]` field, or with `varies=True` a `Varying` that gives (n, 3)."""
    return _declare(Setting("vector", tuple(default), help, **options))


def place(help: str, **options: Unpack[Options]) -> Any:
    """A `vector` in metres, zero by default, that may be as far off as map coordinates are."""
    options.setdefault("unit", "m")
    return vector((0, 0, 0), help, **_anywhere(options))


def toggle(default: bool, help: str, **options: Unpack[Options]) -> Any:
    return _declare(Setting("toggle", default, help, **options))


def text(default: str, help: str, **options: Unpack[Options]) -> Any:
    return _declare(Setting("text", default, help, **options))


def choice(choices: Sequence[str], help: str, **options: Unpack[Options]) -> Any:
    """One of some words, the first by default."""
    return _declare(Setting("choice", choices[0], help, choices=tuple(choices), **options))


def colour(default: str, help: str, **options: Unpack[Options]) -> Any:
    """A `str` field: `#rrggbb` in sRGB."""
    return _declare(Setting("colour", default, help, **options))


def file(extensions: Sequence[str], help: str, **options: Unpack[Options]) -> Any:
    """A `str | Supplied` field: an absolute path, or "" for none."""
    return _declare(Setting("file", "", help, choices=tuple(extensions), **options))


def source(help: str, **options: Unpack[Options]) -> Any:
    """A `str` field: a template's name, the absolute path of a project or a model, or "" for none."""
    return _declare(Setting("source", "", help, **options))


def points(default: Sequence[Sequence[float]], help: str, **options: Unpack[Options]) -> Any:
    """A `tuple[tuple[float, float, float], ...]` field."""
    return _declare(Setting("points", default, help, **_anywhere(options)))


def names(default: Sequence[str], help: str, **options: Unpack[Options]) -> Any:
    """A `tuple[str, ...]` field, ticked from `Node.options`. `*` stands for all of them."""
    return _declare(Setting("names", tuple(default), help, **options))


def records(help: str, **options: Unpack[Options]) -> Any:
    """A `tuple[dict[str, Any], ...]` field, for what is edited in the viewport. Give it a `check`."""
    options.setdefault("hidden", True)
    return _declare(Setting("records", (), help, **options))

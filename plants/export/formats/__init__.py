"""File formats. Each file here is named after its extension, and has a `FORMAT`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from plants.base.errors import SporelingError, quoted
from plants.export.job import Job

SUFFIXES = tuple(f".{module.name}" for module in iter_modules(__path__))


@dataclass(frozen=True)
class Format:
    title: str
    write: Callable[[Job, Path], None]
    check_library: Callable[[], None] = lambda: None  # raises if an optional one is missing


def checked_suffix(typed: str) -> str:
    """A format's extension, which may be typed in any case, and with or without its dot."""
    suffix = "." + typed.strip().lower().removeprefix(".")
    if suffix not in SUFFIXES:
        raise SporelingError(f"Unknown format {quoted(typed)}. Choose from: {', '.join(SUFFIXES)}.")
    return suffix


def format_named(suffix: str) -> Format:
    found: Format = import_module(__name__ + checked_suffix(suffix)).FORMAT
    return found

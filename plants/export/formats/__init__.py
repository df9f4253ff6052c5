"""File formats. Each file here is named after its extension, and has a `FORMAT`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from plants.base.errors import SporelingError
from plants.export.job import Job

SUFFIXES = tuple(f".{module.name}" for module in iter_modules(__path__))


@dataclass(frozen=True)
class Format:
    title: str
    write: Callable[[Job, Path], None]


def format_named(suffix: str) -> Format:
    """By its extension, in any case, with or without the dot."""
    suffix = "." + suffix.lower().removeprefix(".")
    if suffix not in SUFFIXES:
        raise SporelingError(f"Unknown format {suffix[:40]!r}. Choose from: {', '.join(SUFFIXES)}.")
    found: Format = import_module(__name__ + suffix).FORMAT
    return found

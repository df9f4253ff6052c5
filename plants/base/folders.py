"""Where kits and templates live."""

import os
from functools import cache
from pathlib import Path

import platformdirs


@cache
def shipped(name: str) -> Path:
    """The built-in `kits` or `templates`: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def personal(name: str) -> Path:
    """A folder of the user's own, such as `kits`. It may not exist yet. SPORELING_HOME moves them all."""
    home = os.environ.get("SPORELING_HOME")
    return (Path(home).absolute() if home else platformdirs.user_data_path("Sporeling", False)) / name


def is_kit(folder: Path) -> bool:
    return os.path.isfile(folder / "kit.json")  # noqa: PTH113  (never raises)


def kits_in(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            inside = [Path(entry.path) for entry in entries if entry.is_dir()]
    except OSError:
        return []
    return sorted(filter(is_kit, inside))


def beside(folder: Path | None) -> list[Path]:
    """Where a project in `folder` finds kits unasked."""
    return [folder, folder / "kits"] if folder else []


def kits_beside(folder: Path | None) -> list[Path]:
    return [kit for place in beside(folder) for kit in kits_in(place)]

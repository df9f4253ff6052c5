"""Where kits and templates live."""

import os
from functools import cache
from pathlib import Path

import platformdirs

from plants.base.identity import is_inside

_PACKAGE = Path(__file__).resolve().parent.parent


@cache
def shipped(name: str) -> Path:
    """The built-in `kits` or `templates`: inside the package once installed, beside it in a checkout."""
    return (_PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name).resolve()


def personal(name: str) -> Path:
    """A folder of the user's own, such as `kits`. It may not exist yet. SPORELING_HOME moves them all."""
    home = os.environ.get("SPORELING_HOME")
    return (Path(home).absolute() if home else _user_data()) / name


@cache
def _user_data() -> Path:
    return platformdirs.user_data_path("Sporeling", False)


def template(name: str, built_in: bool) -> Path:
    """Where a template of this name would be."""
    return (shipped if built_in else personal)("templates") / f"{name}.plant"


def template_files() -> dict[str, Path]:
    """The built-in templates, then the user's own. A built-in name always means the built-in template."""
    found: dict[str, Path] = {}
    for folder in (shipped("templates"), personal("templates")):
        for path in sorted(folder.glob("*.plant")):
            found.setdefault(path.stem, path)
    return found


def is_built_in(folder: Path) -> bool:
    """Whether it is part of Sporeling itself."""
    return folder.parent == shipped("kits") or is_inside(folder, shipped("kits"), _PACKAGE)


def is_plain_name(name: str) -> bool:
    """Whether it can only name something directly inside a folder."""
    return name not in ("", "..") and Path(name).name == name and "\\" not in name


def archive(kit: Path, revision: int = 1) -> Path:
    """The file that describes a kit. Only built-in kits have later revisions."""
    return kit / ("kit.json" if revision == 1 else f"kit.{revision}.json")


def is_kit(folder: Path, revision: int = 1) -> bool:
    return os.path.isfile(archive(folder, revision))  # noqa: PTH113  (never raises)


def newest_revision(name: str) -> int:
    """Of the built-in kit with this name, or 0 if there is none."""
    revision = 0
    while is_plain_name(name) and is_kit(shipped("kits") / name, revision + 1):
        revision += 1
    return revision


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

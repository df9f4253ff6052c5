"""Paths as a project file holds them: relative to its folder."""

import os
from pathlib import Path
from typing import Any

from plants.base import folders
from plants.base.reading import local_path
from plants.graph.settings import Setting

PATHS = ("file", "source")  # the types of setting that hold one


def relative(path: str | Path, folder: Path | None) -> str:
    try:
        return Path(os.path.relpath(path, folder) if folder else path).as_posix()
    except ValueError:  # on another Windows drive
        return Path(path).as_posix()


def stored_path(value: str, setting: Setting, folder: Path | None) -> str:
    """A template's name stays as it is, and a path is never written so that it looks like one."""
    if setting.type == "file" or Path(value).is_absolute():
        value = relative(value, folder) if value else ""
        return f"./{value}" if setting.type == "source" and _is_template_name(value) else value
    return value


def _is_template_name(text: str) -> bool:
    return folders.is_plain_name(text) and (not Path(text).suffix or text in folders.template_files())


def read_path(raw: Any, setting: Setting, folder: Path) -> Any:
    is_path = setting.type in PATHS and isinstance(raw, str) and raw
    return (
        local_path(raw, folder)
        if is_path and not (setting.type == "source" and _is_template_name(raw))
        else raw
    )

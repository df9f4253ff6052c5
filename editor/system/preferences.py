"""What the editor remembers between runs: the window's layout, and recent projects with their pictures."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QSettings
from PySide6.QtGui import QPixmap

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.reading import stamp
from plants.base.writing import write_file
from plants.geometry.hashing import digest

_MOST_RECENT = 10


def _store() -> QSettings:
    return QSettings(str(folders.personal("editor") / "preferences.ini"), QSettings.Format.IniFormat)


def layout(name: str) -> QByteArray:
    value = _store().value(f"layout/{name}")
    return value if isinstance(value, QByteArray) else QByteArray()


def keep_layout(name: str, state: QByteArray) -> None:
    _store().setValue(f"layout/{name}", state)


def _listed() -> list[Path]:
    value = _store().value("recent")
    entries = value if isinstance(value, list) else [value]
    return [Path(entry) for entry in entries if isinstance(entry, str) and entry]


def recent_projects() -> list[Path]:
    """Those that still exist, the newest first."""
    return [path for path in _listed() if stamp(path)[1] >= 0]


def note_recent(path: Path) -> None:
    _store().setValue("recent", [str(each) for each in dict.fromkeys([path, *_listed()])][:_MOST_RECENT])


def clear_recent() -> None:
    _store().remove("recent")


def usual_folder() -> Path:
    """Where to start looking for a project, or saving one."""
    recent = recent_projects()
    return recent[0].parent if recent else Path.home()


def picture_file(project: Path) -> Path:
    return folders.personal("editor") / "thumbnails" / f"{digest(str(project))}.jpg"


def picture_of(project: Path) -> QPixmap:
    """The picture kept for a project file, which is null if the file is newer."""
    kept = picture_file(project)
    return QPixmap(str(kept)) if stamp(kept)[0] >= stamp(project)[0] else QPixmap()


def keep_picture(project: Path, picture: QPixmap) -> None:
    data = QBuffer()
    if picture.save(data, "JPEG", 88):
        with suppress(SporelingError):  # it can be drawn again
            write_file(picture_file(project), bytes(data.data().data()))

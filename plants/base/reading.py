"""Reading files as people really save them."""

import codecs
import hashlib
import json
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

from plants.base import limits
from plants.base.errors import SporelingError, quoted


def local_path(text: str, folder: Path) -> Path:
    """The absolute form of a path that a file names. Network addresses are refused, unopened."""
    text = text.replace("\\", "/")
    if text.startswith("//") or "://" in text or text.startswith("/??/"):
        raise SporelingError(f"{quoted(text)} is a network address. Copy the file to this computer.")
    if "\0" in text:
        raise SporelingError(f"{quoted(text)} is not a file name.")
    return Path(os.path.normpath(folder.absolute() / text))


def stamp(path: Path) -> tuple[int, int]:
    """A value that changes when the file does."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return (0, -1)
    return (status.st_mtime_ns ^ status.st_ino, status.st_size)


def file_digest(path: Path) -> str:
    """The SHA-256 of its bytes, or empty if it cannot be read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def read_bytes(path: Path, limit: int = limits.MODEL_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SporelingError(f"Cannot read {path}: it is not an ordinary file.")
        if status.st_size > limit:
            raise SporelingError(f"Cannot read {path}: it is over the limit of {limit // 2**20} MB.")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise SporelingError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error


def decode(data: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends made plain."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8-sig" else encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def read_text(path: Path, limit: int = limits.MODEL_BYTES) -> str:
    return decode(read_bytes(path, limit))


def read_json(path: Path, limit: int = limits.PROJECT_BYTES) -> Any:
    """JSON, which may have been given comments and trailing commas by hand."""
    text = read_text(path, limit)
    try:
        with suppress(json.JSONDecodeError):
            return json.loads(text)
        for slip in (r"//[^\n]*", r",(?=\s*[\]}])"):
            text = re.sub(rf'("(?:\\.|[^"\\\n])*+"?)|{slip}', lambda match: match[1] or "", text)
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise SporelingError(f"{path} is not valid JSON: {error.msg} ({where}).") from error
    except (RecursionError, ValueError) as error:
        raise SporelingError(f"{path} is nested too deeply, or holds too long a number.") from error

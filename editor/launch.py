"""The entry point. Qt is imported only if the command line asks for the window."""

import os
import sys
from collections.abc import Sequence

from plants import SporelingError, cli

WITHOUT_A_WINDOW = (
    "To work without one, use `sporeling generate`, as in: sporeling generate mushroom -o patch.glb"
)


def open_editor(sources: Sequence[str]) -> int:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, displays)):
        raise SporelingError(f"There is no display to open the editor on. {WITHOUT_A_WINDOW}")
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise SporelingError(f"The editor cannot open a window: {error}. {WITHOUT_A_WINDOW}") from error
    os.environ["QT_API"] = "pyside6"  # for the libraries that work with any binding of Qt
    from .application import run

    return run(sources)


def main() -> None:
    cli.main(open_editor)

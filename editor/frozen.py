"""The entry point of the packaged program, which is both `sporeling` and `sporeling-editor`."""

import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from plants import SporelingError

from . import launch

EDITOR = "sporeling-editor"


def open_without_console(sources: Sequence[str]) -> int:
    """With no console, a project that cannot be opened would otherwise fail without a word."""
    try:
        return launch.open_editor(sources)
    except (SporelingError, OSError) as error:
        widgets = sys.modules.get("PySide6.QtWidgets")
        if widgets is None or widgets.QApplication.instance() is None:
            sys.exit(f"Error: {error}")
        from .widgets import popups

        popups.tell(None, str(error)).exec()
        return 1


def _restore_environment() -> None:
    """A file manager that we open must load its own libraries, and not ours."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = original
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # our own children then set theirs again


def main() -> None:
    multiprocessing.freeze_support()
    _restore_environment()
    if Path(sys.executable).stem.lower() == EDITOR:
        sys.exit(open_without_console(sys.argv[1:]))
    launch.main()

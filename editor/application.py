"""Starting the Qt application, and keeping it alive through errors that nobody foresaw."""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox
from threadpoolctl import threadpool_limits

from plants.base.errors import SporelingError
from plants.render.canvas import warm_up

from .launch import WITHOUT_A_WINDOW
from .system.handler_guard import guard_handlers
from .widgets import popups, theme
from .window import files

if TYPE_CHECKING:
    from .window.main_window import Window


def start() -> QApplication:
    """The application. Where Qt finds no display it aborts, so that is turned into a plain message."""
    said: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"Error: The editor cannot open a window. {WITHOUT_A_WINDOW}",
                *said,
                sep="\n",
                file=sys.stderr,
            )
            sys.stderr.flush()
            os._exit(1)
        said.append(f"  Qt says: {text}")

    qInstallMessageHandler(listen)
    application = QApplication(["sporeling"])
    qInstallMessageHandler(None)
    application.setApplicationName("Sporeling")
    theme.apply_theme(application)
    guard_handlers()
    # After each product of matrices, idle BLAS threads spin for 0.1 s on the cores that drawing needs.
    threadpool_limits(1, "blas")
    warm_up()
    return application


class ErrorReport:
    """Takes the place of `sys.excepthook`: it autosaves, shows one message at a time, and carries on."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._showing = False

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "" if isinstance(error, SporelingError) else "".join(traceback.format_exception(error))
        if sys.stderr is not None:
            sys.stderr.write(details)
        if not self._showing:
            self._showing = True
            cause = f"{kind.__name__}: {str(error)[:300]}"
            text = f"Something unexpected went wrong ({cause}).\n\nYour projects are still open."
            box: QMessageBox = popups.tell(self._window, text if details else str(error), details)
            box.finished.connect(self._read)
            self._window.autosave.flush()

    def _read(self) -> None:
        self._showing = False


def run(sources: Sequence[str]) -> int:
    application = start()
    projects = [
        files.opened(source) for source in dict.fromkeys(sources)
    ]  # they generate while the rest loads
    from .window.main_window import Window

    window = Window(projects)
    sys.excepthook = ErrorReport(window)
    # Python would not see Ctrl+C until the next event. The autosave keeps the work.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    return application.exec()

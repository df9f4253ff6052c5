"""An export in progress, away from the interface's thread."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QProgressBar, QVBoxLayout, QWidget
from shiboken6 import isValid

from plants.base.errors import CancelledError, SporelingError
from plants.export.job import Job
from plants.graph.cache import Cache
from plants.graph.document import Document

from .. import popups, theme
from ..generation import as_message
from ..open_project import OpenProject
from ..reply import reply_to
from .plan import Plan, Result

_PATIENCE = 400  # milliseconds; a quicker export shows no window
_INTERVAL = 0.05  # seconds between reports
_LISTED = 6  # warnings


class ExportRun(QDialog):
    """Starts at once, and deletes itself when done. If `quiet`, warnings go to the status line."""

    def __init__(
        self, project: OpenProject, plan: Plan, documents: Sequence[Document], parent: QWidget, quiet: bool
    ) -> None:
        super().__init__(parent.window())
        assert plan.path is not None
        self.setWindowTitle("Exporting")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(380)
        self._project, self._plan, self._quiet = project, plan, quiet
        self._stop = threading.Event()
        self.step, self.bar = theme.label("Starting…"), QProgressBar(maximum=1000, textVisible=False)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.rejected.connect(self.reject)
        down = QVBoxLayout(self)
        for widget in (self.step, self.bar, self.buttons):
            down.addWidget(widget)
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._timer.timeout.connect(self.show)
        self._timer.start()
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.reject)
        replies = (reply_to(self._show_progress), reply_to(self._finish))
        arguments = (plan, documents, project.cache, self._stop, *replies)
        threading.Thread(target=_work, args=arguments, name="export").start()

    def reject(self) -> None:
        """The window stays until the work has really stopped."""
        self._stop.set()
        self.step.setText("Stopping…")
        self.buttons.setEnabled(False)

    def _show_progress(self, step: str, share: float) -> None:
        if not self._stop.is_set():
            self.step.setText(step)
            self.bar.setValue(round(share * 1000))

    def _finish(self, answer: Result | SporelingError | None) -> None:
        self._timer.stop()
        self.accept()
        self.deleteLater()
        if isinstance(answer, SporelingError):
            popups.tell(self.parentWidget(), f"The export failed.\n\n{answer}")
        elif answer is None:
            rest = "Export again to do the rest." if self._plan.batch else "No file was changed."
            self._mention(f"Export cancelled. {rest}")
        elif self._plan.batch or (answer.warnings and not self._quiet):
            assert self._plan.path is not None
            _report(self.parentWidget(), answer, self._plan.path.parent)
        else:
            self._mention(" ".join([answer.summary, *map(_sentence, answer.warnings)]))

    def _mention(self, text: str) -> None:
        if isValid(self._project):  # its tab may have been closed
            self._project.message.emit(text)


def _work(
    plan: Plan,
    documents: Sequence[Document],
    cache: Cache,
    stop: threading.Event,
    tell: Callable[[str, float], None],
    finish: Callable[[Result | SporelingError | None], None],
) -> None:
    told = 0.0

    def progress(step: str, share: float) -> None:
        nonlocal told
        if stop.is_set():
            raise CancelledError
        if time.monotonic() > told + _INTERVAL:
            told = time.monotonic()
            tell(step, share)

    try:
        finish(plan.carry_out(documents, cache, progress))
    except CancelledError:
        finish(None)
    except Exception as error:
        finish(SporelingError(str(as_message(error))))  # a fresh one holds no meshes in its traceback


def _sentence(warning: str) -> str:
    text = warning.removeprefix(Job.OWN)
    return text[:1].upper() + text[1:]


def _report(parent: QWidget | None, result: Result, folder: Path) -> None:
    lines = [*map(_sentence, result.warnings)]
    box = popups.tell(parent, "\n\n".join([result.summary, *lines[:_LISTED]]), "\n".join(lines[_LISTED:]))
    button = box.addButton("Open Folder", QMessageBox.ButtonRole.ActionRole)
    button.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder))))

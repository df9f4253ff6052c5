"""Long work, away from the interface's thread, with a window that shows its progress."""

import threading
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from plants.base.errors import CancelledError, SporelingError
from plants.graph.evaluator import Progress

from ..project.generation import as_message
from ..system.reply import reply_to
from . import theme

_Answer = TypeVar("_Answer")
_DIALOG_DELAY = 0.2  # seconds that `run_with_progress` holds the interface up, rather than flash a window
_INTERVAL = 0.05  # seconds between reports
_waiting: list[threading.Thread] = []


class _Worker(threading.Thread, Generic[_Answer]):
    """Holds no widget, so that none is ever deleted from its thread."""

    def __init__(
        self, work: Callable[[Progress], _Answer], report: Progress, finish: Callable[[], None]
    ) -> None:
        super().__init__(name="working")
        self._work, self._report, self._finish = work, report, finish
        self._last_report = 0.0
        self.stop = threading.Event()
        self.outcome: _Answer | SporelingError | CancelledError = CancelledError()

    def run(self) -> None:
        try:
            self.outcome = self._work(self._progress)
        except CancelledError:
            pass
        except Exception as error:
            self.outcome = SporelingError(str(as_message(error)))  # a fresh one holds no meshes
        finally:
            del self._work
            self._finish()

    def _progress(self, step: str, share: float) -> None:
        if self.stop.is_set():
            raise CancelledError
        if time.monotonic() > self._last_report + _INTERVAL:
            self._last_report = time.monotonic()
            self._report(step, share)


class ProgressDialog(QDialog):
    """Starts `work` at once. Once it is cancelled, the progress callback raises. Its owner shows it."""

    ended = Signal()

    def __init__(self, parent: QWidget, title: str, work: Callable[[Progress], Any]) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(380)
        self.step, self.bar = theme.label(f"{title}…"), QProgressBar(maximum=0, textVisible=False)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.rejected.connect(self.reject)
        down = QVBoxLayout(self)
        for widget in (self.step, self.bar, self.buttons):
            down.addWidget(widget)
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.reject)
        self.worker = _Worker(work, reply_to(self._show_progress), reply_to(self._end))
        self.worker.start()

    def reject(self) -> None:
        """The window stays until the work has really stopped."""
        self.worker.stop.set()
        self.step.setText("Stopping…")
        self.buttons.setEnabled(False)

    def _show_progress(self, step: str, share: float) -> None:
        if not self.worker.stop.is_set():
            self.step.setText(step)
            self.bar.setMaximum(1000 if share else 0)  # with no maximum, the bar only shows that it is alive
            self.bar.setValue(round(share * 1000))

    def _end(self) -> None:
        self.accept()
        self.deleteLater()
        self.ended.emit()


def run_with_progress(
    parent: QWidget, title: str, work: Callable[[Progress], _Answer], can_cancel: bool = False
) -> _Answer:
    """What `work` returns. Meanwhile the editor draws and answers, but takes no edits.

    `work` must touch no widget. If it fails or is cancelled, this raises a `SporelingError`.
    """
    window = ProgressDialog(parent, title, work)
    window.setWindowModality(Qt.WindowModality.ApplicationModal)
    window.buttons.setVisible(can_cancel)
    worker: _Worker[_Answer] = window.worker
    worker.join(_DIALOG_DELAY)
    if worker.is_alive():
        _waiting.append(worker)
        try:
            window.exec()
            worker.join()
        finally:
            _waiting.remove(worker)
    if isinstance(worker.outcome, CancelledError):
        raise SporelingError("Cancelled. Nothing was changed.")
    if isinstance(worker.outcome, SporelingError):
        raise worker.outcome
    return worker.outcome


def is_waiting() -> bool:
    """Whether the event being handled arrived in the middle of `run_with_progress`."""
    return bool(_waiting)

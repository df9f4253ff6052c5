"""An export in progress, and what is said when it ends."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget
from shiboken6 import isValid

from plants.base.errors import CancelledError, SporelingError
from plants.export.job import Job
from plants.graph.document import Document

from ..project.open_project import OpenProject
from ..widgets import popups
from ..widgets.progress import ProgressDialog
from .plan import Plan, Result

_PATIENCE = 400  # milliseconds; a quicker export shows no window
_LISTED = 6  # warnings


class ExportRun(ProgressDialog):
    """Starts at once, and deletes itself when done. If `quiet`, warnings go to the status line."""

    def __init__(
        self, project: OpenProject, plan: Plan, documents: Sequence[Document], parent: QWidget, quiet: bool
    ) -> None:
        super().__init__(parent, "Exporting", partial(plan.carry_out, documents, project.cache))
        self._project, self._plan, self._quiet = project, plan, quiet
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._timer.timeout.connect(self.show)
        self._timer.start()
        self.ended.connect(self._finish)

    def _finish(self) -> None:
        self._timer.stop()
        answer = self.worker.outcome
        if isinstance(answer, SporelingError):
            popups.tell(self.parentWidget(), f"The export failed.\n\n{answer}")
        elif isinstance(answer, CancelledError):
            rest = "Export again to do the rest." if self._plan.batch else "No file was changed."
            self._mention(f"Export cancelled. {rest}")
        elif self._plan.batch or (answer.warnings and not self._quiet):
            assert self._plan.path is not None
            _report(
                self.parentWidget(),
                answer,
                self._plan.path if self._plan.is_package else self._plan.path.parent,
            )
        else:
            self._mention(" ".join([answer.summary, *map(_sentence, answer.warnings)]))

    def _mention(self, text: str) -> None:
        if isValid(self._project):  # its tab may have been closed
            self._project.message.emit(text)


def _sentence(warning: str) -> str:
    text = warning.removeprefix(Job.OWN)
    return text[:1].upper() + text[1:]


def _report(parent: QWidget | None, result: Result, folder: Path) -> None:
    lines = [*map(_sentence, result.warnings)]
    box = popups.tell(parent, "\n\n".join([result.summary, *lines[:_LISTED]]), "\n".join(lines[_LISTED:]))
    button = box.addButton("Open Folder", QMessageBox.ButtonRole.ActionRole)
    button.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder))))

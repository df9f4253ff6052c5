"""What one tab holds: a project with its viewport, notices, past rolls and status."""

from functools import cached_property, partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QGridLayout, QVBoxLayout, QWidget

from plants.base.errors import NodeError
from plants.base.heap import trim_heap
from plants.editing import rolling
from plants.graph import kit_use, sources
from plants.graph.document import Document

from ..inspector.entry import Entry
from ..panels.gallery import PICTURE
from ..panels.notice import Notice
from ..panels.rolls import RollStrip
from ..panels.status import Status
from ..panels.variations import Variations
from ..project.open_project import OpenProject
from ..project.watcher import OwnFileWatcher, Watcher
from ..system import preferences
from ..viewport import Viewport
from ..widgets.tiles import crop_to_fill
from . import files
from .project_dialogs import ProjectSettings

_MOST_NOTES = 3
_TIDYING = 2000  # milliseconds
_READING = 60  # milliseconds to read one character of a passing message


def _is_occupied() -> bool:
    """Whether the user is in the middle of an edit that the document does not hold yet."""
    entry = QApplication.focusWidget()
    return (
        (isinstance(entry, Entry) and entry.is_typing)
        or QApplication.activeModalWidget() is not None
        or QApplication.mouseButtons() != Qt.MouseButton.NoButton
    )


class ProjectTab(QWidget):
    rolled = Signal()

    def __init__(self, project: OpenProject) -> None:
        super().__init__()
        project.setParent(self)
        self.project = project
        self.viewport = Viewport(project)
        self.rolls = RollStrip(project, self.viewport.snapshot)
        self.status = Status(project)
        self.problems, self.passing, self.previewing = Notice(), Notice(), Notice()
        self.old_kits, self.old_species, self.conflict = Notice(), Notice(), Notice()
        self._conflict_shown: object = None
        self._keeps_old_kits = self._keeps_old_species = False
        self._watcher = Watcher(project, self)
        self._own_file = OwnFileWatcher(project, _is_occupied, self)
        self._fading = QTimer(self, singleShot=True)
        self._fading.timeout.connect(self.passing.hide)
        self._tidying = QTimer(self, singleShot=True, interval=_TIDYING)
        self._tidying.timeout.connect(trim_heap)
        # Notices lie over the viewport, so that their coming and going never resizes it.
        notices = QVBoxLayout()
        notices.setContentsMargins(8, 8, 8, 8)
        notices.addStretch()
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.viewport, 0, 0)
        layout.addLayout(notices, 0, 0)
        for notice in (
            self.passing,
            self.old_kits,
            self.old_species,
            self.previewing,
            self.problems,
            self.conflict,
        ):
            notices.addWidget(notice, 0, Qt.AlignmentFlag.AlignBottom)
        self.viewport.drawn.connect(self._drawn)
        project.message.connect(self.show_message)
        project.saved_changed.connect(self._show_conflict)
        project.problems_changed.connect(self._show_problems)
        project.document_changed.connect(self._show_view)
        project.view_changed.connect(self._show_view)
        project.document_changed.connect(self._offer_update)
        self._show_view()
        self._offer_update()
        project.document_changed.connect(self._offer_species)
        self._offer_species()

    @cached_property
    def variations(self) -> Variations:
        return Variations(self.project, self.adopt, self)

    @property
    def is_fresh(self) -> bool:
        """Whether it is a template as it was opened, so that a roll can lose none of the artist's work."""
        project = self.project
        return project.path is None and not project.unsaved and project.undo_label is None

    def show_message(self, text: str) -> None:
        self.passing.show_message(text, "news")
        self._fading.start(3000 + _READING * min(len(text), 200))

    def adopt(self, document: Document, label: str) -> None:
        self.viewport.view.resume_auto_frame()
        self.rolls.apply(document, label)
        self.rolled.emit()

    def roll(self, seed: int | None = None) -> None:
        seed = rolling.fresh_seed() if seed is None else seed
        self.adopt(rolling.rolled(self.project.document, seed, self.project.source), "Randomise")

    def roll_node(self) -> None:
        name = self.project.selected
        self.adopt(
            rolling.node_rolled(self.project.document, name, rolling.fresh_seed()), f"Randomise {name}"
        )

    def roll_layout(self) -> None:
        self.adopt(rolling.layout_rolled(self.project.document, rolling.fresh_seed()), "Randomise layout")

    def update_kits(self) -> None:
        self.project.edit(kit_use.updated, "Update Kits")

    def update_species(self) -> None:
        self.project.edit(sources.updated, "Update Species")

    def keep_picture(self) -> None:
        """For the start page, if the viewport shows what is saved."""
        project, image = self.project, self.viewport.snapshot()
        if project.path and not (project.unsaved or project.previewed or project.busy or image.isNull()):
            preferences.keep_picture(project.path, crop_to_fill(QPixmap.fromImage(image), PICTURE))

    def release(self) -> None:
        self.project.close()
        self.viewport.release()

    def _drawn(self) -> None:
        if not self._tidying.isActive():
            self._tidying.start()
        if self.project.outcome.key is not None:  # not the bare ground that shows before the first patch
            frame = self.viewport.view.frame
            self.status.show_figures(
                self.viewport.draw_calls, frame.drawn if frame else None, self.viewport.height_text
            )
            self.rolls.drawn()

    def _show_view(self) -> None:
        project = self.project
        if project.previewed:
            text = f"Showing only {project.previewed}. Export still writes the whole patch."
            self.previewing.show_message(text, "news", {"Show All": partial(project.preview, "")})
        elif not project.document.output:
            self.previewing.show_message(
                "This project is empty. Press + over the node tree and add a Part or a mesh.", "news"
            )
        else:
            self.previewing.hide()

    def _show_conflict(self) -> None:
        conflict = self.project.conflict
        if conflict is None:
            self.conflict.hide()
        elif conflict != self._conflict_shown:
            choices = files.conflict_choices(self.project, self)
            self.conflict.show_message(files.conflict_text(conflict), "warning", choices)
        self._conflict_shown = conflict

    def _offer_update(self) -> None:
        names = kit_use.outdated(self.project.document)
        if not names or self._keeps_old_kits:
            self.old_kits.hide()
            return
        kits = f"{', '.join(names)} kit{'s have' if len(names) > 1 else ' has'}"
        text = f"The built-in {kits} changed since this was saved. Updating may change the plants, and can be undone."
        self.old_kits.show_message(text, "news", {"Update": self.update_kits, "Not Now": self._keep_old_kits})

    def _keep_old_kits(self) -> None:
        self._keeps_old_kits = True
        self.old_kits.hide()

    def _offer_species(self) -> None:
        names = sources.outdated(self.project.document)
        if not names or self._keeps_old_species:
            self.old_species.hide()
            return
        which = (
            f"template{'s' * (len(names) > 1)} of {', '.join(names)} {'have' if len(names) > 1 else 'has'}"
        )
        text = f"The built-in {which} changed since this was saved. Updating can be undone."
        choices = {"Update": self.update_species, "Not Now": self._keep_old_species}
        self.old_species.show_message(text, "news", choices)

    def _keep_old_species(self) -> None:
        self._keeps_old_species = True
        self.old_species.hide()

    def _show_problems(self) -> None:
        project, error = self.project, self.project.error
        if project.stopped:
            self.problems.show_message(
                str(error), "warning", {"Generate Again": project.refresh, "Undo": project.undo}
            )
        elif error is not None:
            choices = {"Show": partial(project.select, error.node)} if isinstance(error, NodeError) else {}
            limit = (
                {"Limit…": lambda: ProjectSettings(project, self).open()}
                if "triangle limit" in str(error)
                else {}
            )
            self.problems.show_message(str(error), "error", {**choices, **limit})
        elif project.notes:
            lines = [str(note) for note in project.notes[:_MOST_NOTES]]
            if len(project.notes) > _MOST_NOTES:
                lines.append(f"And {len(project.notes) - _MOST_NOTES} more: see the marks in the node tree.")
            self.problems.show_message(
                "\n".join(lines), "warning", {"Show": partial(project.select, project.notes[0].node)}
            )
        else:
            self.problems.hide()

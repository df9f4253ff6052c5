"""The kit panel: the kits in reach, and the shape that is being looked at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from plants.base.errors import SporelingError
from plants.base.folders import is_built_in
from plants.editing import shape_edits
from plants.graph import kit_use
from plants.graph.document import Document
from plants.kitbash.importing import shapes
from plants.readers.model import model_suffix

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.progress import is_waiting, run_with_progress
from .add_dialog import AddDialog
from .chosen import Chosen
from .model_files import ask_for_models
from .shape_editor import ShapeEditor
from .shape_tree import ShapeTree

_WELCOME = (
    "Drop a model here to make it a shape of your own kit.\n\n"
    "GLB, glTF, FBX, OBJ, egg and bam files all work.\n"
    "Put a bone or an empty wherever something should attach."
)


class KitPanel(QWidget):
    kits_changed = Signal()
    wants_showing = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.tree, self.editor = ShapeTree(), ShapeEditor()
        self.add = QPushButton("Add Models…")
        self.bring = QPushButton("Copy Kit Beside Project")
        self.undo, self.redo = theme.tool_button("undo", "Undo"), theme.tool_button("redo", "Redo")
        self.line = theme.label(wrap=True)
        self._pages = QStackedWidget()
        self._project: OpenProject | None = None
        self._held_kits: Mapping[str, int] = {}
        self._lay_out()
        self.setAcceptDrops(True)
        self.tree.chose.connect(self.choose)
        self.editor.changed.connect(self._changed)
        self.editor.said.connect(self._say)
        self.add.clicked.connect(lambda: self.add_files(ask_for_models(self, several=True)))
        self.bring.clicked.connect(self._bring)
        self.undo.clicked.connect(lambda: self._travel(self.editor.history.undo))
        self.redo.clicked.connect(lambda: self._travel(self.editor.history.redo))
        keys = QKeySequence.StandardKey
        for key, slot in (
            (keys.Undo, self.undo.click),
            (keys.Redo, self.redo.click),
            (keys.Close, self.close),
        ):
            QShortcut(key, self, slot, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        QShortcut(Qt.Key.Key_F, self.editor.view, self.editor.view.frame_all)

    def set_project(self, project: OpenProject | None) -> None:
        self._project = project
        if project is not None:
            project.document_changed.connect(self._follow_revisions, Qt.ConnectionType.UniqueConnection)
        if self.isVisible():
            self.reload()

    def add_files(self, paths: Sequence[Path]) -> AddDialog | None:
        """Ask where these models belong, and import them."""
        if not paths:
            return None
        dialog = AddDialog(paths, self._project, self)
        dialog.added.connect(self._show_added)
        dialog.open()
        return dialog

    def choose(self, chosen: Chosen) -> None:
        self._say("", "")
        self._show(chosen)

    def reload(self, wanted: Chosen | None = None) -> None:
        """Show the kits as they now are on the disk."""
        document = self._project.document if self._project else Document()
        self._held_kits = document.held_kits
        if wanted := wanted or self.editor.chosen:
            wanted = replace(wanted, revision=kit_use.revision_of(document, wanted.kit))
        self.tree.show_kits(document, wanted)
        own = (chosen for chosen in self.tree.shapes if not is_built_in(chosen.kit))
        self._show(wanted if wanted in self.tree.shapes else next(own, None))

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def changeEvent(self, event: QEvent) -> None:
        # A progress window also hands the focus back, as it closes in the middle of a change.
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and not is_waiting():
            self.reload()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_models_in(event)))

    def dropEvent(self, event: QDropEvent) -> None:
        models = _models_in(event)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, lambda: self.add_files(models))

    def _follow_revisions(self) -> None:
        if self.isVisible() and self._project and self._project.document.held_kits != self._held_kits:
            self.reload()

    def _lay_out(self) -> None:
        welcome = theme.label(_WELCOME, "muted", wrap=True)
        welcome.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages.addWidget(welcome)
        self._pages.addWidget(self.editor)
        self.add.setProperty("primary", True)
        self.bring.setToolTip("Then the project's folder opens on any computer.")
        buttons = QHBoxLayout()
        buttons.addWidget(self.add, 1)
        buttons.addWidget(self.undo)
        buttons.addWidget(self.redo)
        side = QWidget()
        side.setFixedWidth(210)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(buttons)
        column.addWidget(self.tree, 1)
        column.addWidget(self.bring)
        row = QHBoxLayout()
        row.addWidget(side)
        row.addWidget(self._pages, 1)
        whole = QVBoxLayout(self)
        whole.addLayout(row, 1)
        whole.addWidget(self.line)

    def _show(self, chosen: Chosen | None) -> None:
        self._pages.setCurrentIndex(int(chosen is not None))
        if chosen is not None:
            self.editor.show_shape(chosen)
            self.tree.setCurrentItem(self.tree.shapes[chosen])
        home = self._project.path.parent if self._project and self._project.path else None
        self.bring.setVisible(
            bool(chosen and home and not is_built_in(chosen.kit) and not chosen.kit.is_relative_to(home))
        )
        self.undo.setEnabled(self.editor.history.can_undo)
        self.redo.setEnabled(self.editor.history.can_redo)

    def _say(self, text: str, tone: str) -> None:
        self.line.setText(text)
        theme.set_style_property(self.line, "tone", tone)

    def _changed(self, chosen: Chosen | None = None) -> None:
        self.reload(chosen)
        self.kits_changed.emit()

    def _show_added(self, chosen: Chosen, done: str, warnings: str) -> None:
        self.editor.history.clear()
        self._changed(chosen)
        self._say(f"{done}\n{warnings}".strip(), "warning" if warnings else "muted")
        self.wants_showing.emit()

    def _travel(self, step: Callable[[], Chosen]) -> None:
        try:
            self._changed(step())
            self._say("", "")
        except SporelingError as error:
            self.reload()
            self._say(str(error), "error")

    def _bring(self) -> None:
        chosen, project = self.editor.chosen, self._project
        if chosen is None or project is None or project.path is None:
            return
        try:
            home = project.path.parent
            copy = run_with_progress(self, "Copying the kit", lambda _: shapes.copy_kit(chosen.kit, home))
        except SporelingError as error:
            self._say(str(error), "error")
            return
        project.edit(lambda document: shape_edits.in_reach(document, copy), "Copy Kit")
        self._changed(Chosen(copy, chosen.part, chosen.shape))
        self._say(f"The project now uses the copy in {copy}.", "muted")


def _models_in(event: QDropEvent) -> list[Path]:
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    return [path for path in paths if model_suffix(path)]

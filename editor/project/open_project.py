"""One open project: its document, history, selection and latest picture. Every panel works through this."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from plants.base.errors import SporelingError
from plants.base.identity import same_file
from plants.base.locking import locked
from plants.base.reading import file_digest
from plants.geometry.tables import Array
from plants.graph.cache import Cache, Note
from plants.graph.document import Document
from plants.graph.kit_use import relocated
from plants.graph.sources import all_followed, followed_file
from plants.project import Project
from plants.scene.scene import Scene

from .generation import Generation, Outcome
from .history import History
from .project_file import ConflictError, OnDisk, read_project_file

_PATIENCE = 5.0  # seconds that saving may hold the window up, while its folder is locked


class _Stopped(SporelingError):
    pass


def _bare(document: Document) -> Document:
    """Without what generation never reads."""
    nodes = tuple(replace(n, locked=frozenset(), ranges={}, place=None, group="") for n in document.nodes)
    return replace(document, nodes=nodes, light=Document.light, folded=frozenset())


class OpenProject(QObject):
    document_changed = Signal()  # after an edit, an undo or a redo
    saved_changed = Signal()  # `path`, `unsaved` or `conflict`
    selection_changed = Signal()
    view_changed = Signal()  # `previewed` or `detail`
    generated = Signal()  # there is a new `outcome`
    problems_changed = Signal()  # `notes` or `error`
    busy_changed = Signal(bool)
    progressed = Signal(str, float)  # a node's name, and how far it has got from 0 to 1
    source_wanted = Signal(str)  # the name of a Species whose source the user asks to edit
    message = Signal(str)  # a line of plain text for the user, such as why an edit was refused

    def __init__(
        self, document: Document, path: Path | None = None, name: str = "", parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.path = path
        self.digest = ""  # of the file that the edits began from, if that is known
        self.conflict: OnDisk | None = None  # a change to the file that the user must decide about
        self.source = document  # as it was opened, or last saved
        self.cache = Cache()
        self.outcome = Outcome()  # the last good one
        self.error: SporelingError | None = None  # why the newest document has no picture
        self.selected = document.output  # a node's name, or ""
        self.previewed = ""  # the node that the viewport shows, or "" for the output
        self.detail = 0  # the level that the viewport shows, which may be `HERO` or `CARDS`
        self._name = name or document.title or "Untitled"
        self._history = History(document)
        self._saved: Document | None = document
        self._generation = Generation(self.cache, self)
        self._generation.finished.connect(self._receive)
        self._generation.busy_changed.connect(self.busy_changed)
        self._generation.progressed.connect(self.progressed)
        self.refresh()

    @property
    def document(self) -> Document:
        return self._history.document

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self._name

    @property
    def unsaved(self) -> bool:
        return self.document != self._saved or self.conflict is not None

    @property
    def scene(self) -> Scene:
        return self.outcome.scene

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.outcome.notes

    @property
    def busy(self) -> bool:
        return self._generation.busy

    @property
    def stopped(self) -> bool:
        """Whether the user cancelled the newest generation."""
        return isinstance(self.error, _Stopped)

    @property
    def undo_label(self) -> str | None:
        return self._history.undo_label

    @property
    def redo_label(self) -> str | None:
        return self._history.redo_label

    def apply(self, document: Document, label: str, merge: object = None) -> None:
        """Make `document` the present one, as one undo step named `label`.

        Edits in a row with an equal `merge` key share a step, until `end_gesture`.
        """
        if document != self.document:
            before = self.document
            self._history.record(document, label, merge)
            self._changed(before, dragging=merge is not None)

    def edit(self, change: Callable[[Document], Document], label: str, merge: object = None) -> bool:
        """`apply` what `change` makes of the document. If it refuses, tell the user and return False."""
        try:
            document = change(self.document)
        except SporelingError as error:
            self.message.emit(str(error))
            return False
        self.apply(document, label, merge)
        return True

    def end_gesture(self) -> None:
        """Call when a drag ends, so that the next one is an undo step of its own."""
        self._history.end_gesture()

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(1)

    def select(self, node: str) -> None:
        node = node if node in self.document.by_name else ""
        if node != self.selected:
            self.selected = node
            self.selection_changed.emit()

    def open_species(self, layer: str, species: str = "") -> None:
        """Show the settings of one of a Layer's species, and open its file if it follows one."""
        document = self.document
        below = [node for child in document.node(layer).children for node in document.below(child)]
        named = [node for node in below if node.name == species]
        for node in (named or [node for node in below if node.declaration.has_source] or below)[:1]:
            self.select(node.name)
            if (file := followed_file(node)) and file.is_file():
                self.source_wanted.emit(node.name)

    def preview(self, node: str) -> None:
        """Show this node's result in the viewport, or with "" the output's."""
        node = node if node in self.document.by_name and node != self.document.output else ""
        if node != self.previewed:
            self.previewed = node
            self.view_changed.emit()
            self.refresh()

    def show_detail(self, level: int) -> None:
        if level != self.detail:
            self.detail = level
            self.view_changed.emit()
            self.refresh()

    def refresh(self) -> None:
        """Generate again if anything has changed, the kits and model files on disk included."""
        self._generation.request(self.document, self.previewed, self.detail)

    @property
    def viewpoint(self) -> Array | None:
        """Round which a large level is made. It is no part of the document."""
        return self._generation.viewpoint

    @property
    def walking(self) -> bool:
        return self._generation.walking

    def look_from(self, viewpoint: Array | None, walking: bool = False) -> None:
        """None is a view of the whole."""
        if viewpoint is not None or self.viewpoint is not None:
            self._generation.follow(self.document, self.previewed, self.detail, viewpoint, walking)

    def follow_sources(self) -> None:
        """Take in what has changed in the files of its Species. That is no edit, and has no undo step."""
        if all_followed(before := self.document) is not before:
            self._history.rewrite(all_followed)
            self._saved = self._saved and all_followed(self._saved)
            self._changed(before)

    def cancel(self) -> None:
        if self.busy:
            self._generation.cancel()
            self._receive(_Stopped("Generation was stopped, so the picture is out of date."))

    def check_file(self) -> None:
        """Follow a change that another program made to the file, or else note it as a `conflict`."""
        if self.path is None:
            return
        before = self.conflict
        if self.digest and file_digest(self.path) == self.digest:
            self.conflict = None
        elif (theirs := read_project_file(self.path)).holds(self._saved):
            self.digest, self.conflict = theirs.digest, None
        elif theirs.holds(self.document):
            self._mark_saved(theirs.digest)
        elif theirs.document is not None and self.document == self._saved:
            self._reload(theirs.document, theirs.digest)
        else:
            self.conflict = theirs
        if self.conflict != before:
            self.saved_changed.emit()

    def take_theirs(self) -> None:
        """Settle a conflict for the file as it is now. Undo brings the edits back."""
        self.check_file()
        if self.conflict is not None and self.conflict.document is not None:
            self._reload(self.conflict.document, self.conflict.digest)

    def save(self, path: Path, overruling: OnDisk | None = None) -> None:
        """Raises `ConflictError` if that would lose a change to its own file, other than the one overruled."""
        path = path.absolute()
        with locked(path.parent, _PATIENCE):
            if same_file(path, self.path):
                self.check_file()
                if self.conflict and not (overruling and overruling.digest == self.conflict.digest):
                    raise ConflictError(self.conflict.news)
            Project(self.document).save(path)
            digest = file_digest(path)
        if self.document.folder != path.parent:
            self._history.rewrite(lambda document: relocated(document, path.parent))
        self.path = path
        self._mark_saved(digest)

    def mark_unsaved(self) -> None:
        """For work that is in no file, such as what was recovered after a crash."""
        self._saved = None
        self.saved_changed.emit()

    def close(self) -> None:
        self._generation.close()

    def _reload(self, document: Document, digest: str) -> None:
        self.apply(document, "Reload")
        self._mark_saved(digest)
        self.message.emit(f"Reloaded {self.name}, which changed on disk. Undo brings back what you had.")

    def _mark_saved(self, digest: str) -> None:
        self.source = self._saved = self.document
        self.digest, self.conflict = digest, None
        self.end_gesture()
        self.saved_changed.emit()

    def _travel(self, steps: int) -> None:
        before = self.document
        self._history.move(steps)
        if self.document is not before:
            self._changed(before)

    def _changed(self, before: Document, dragging: bool = False) -> None:
        was_selected, was_previewed = self.selected, self.previewed
        self.selected = self._followed(before, was_selected) or (was_selected and self.document.output)
        self.previewed = self._followed(before, was_previewed)
        if self.previewed == self.document.output:
            self.previewed = ""
        if _bare(self.document) != _bare(before):  # or locking a setting would restart long work
            self._generation.request(self.document, self.previewed, self.detail, dragging)
        self.document_changed.emit()
        self.saved_changed.emit()
        if self.selected != was_selected:
            self.selection_changed.emit()
        if self.previewed != was_previewed:
            self.view_changed.emit()

    def _followed(self, before: Document, name: str) -> str:
        """What a node is called now, if it is still there: its salt survives a rename."""
        if not name or name in self.document.by_name:
            return name
        salt = before.node(name).salt
        new = (node for node in self.document.nodes if node.name not in before.by_name)
        return next((node.name for node in new if node.salt == salt), "")

    def _receive(self, answer: Outcome | SporelingError) -> None:
        before = (self.notes, str(self.error))
        self.error = answer if isinstance(answer, SporelingError) else None
        if isinstance(answer, Outcome) and answer is not self.outcome:
            self.outcome = answer
            self.generated.emit()
        if (self.notes, str(self.error)) != before:
            self.problems_changed.emit()

"""One shape: its picture, its sockets and how it was imported. Each change is saved at once."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from plants.base.errors import SporelingError
from plants.base.folders import is_built_in
from plants.geometry.combine import merge
from plants.geometry.tables import Array
from plants.graph.evaluator import Progress
from plants.kitbash.importing import shapes
from plants.kitbash.importing.sockets import aimed
from plants.kitbash.kit import Socket
from plants.readers.model import Model
from plants.readers.pivots import end_centre
from plants.render.picking import Picker
from plants.render.scene_index import SceneIndex
from plants.scene.bake import bake
from plants.scene.scene import Scene

from ..viewport import SceneView
from ..widgets.form_dialog import number_in
from ..widgets.progress import run_with_progress
from .chosen import Chosen
from .kit_history import KitHistory
from .model_files import ask_for_models
from .reference import reference_for
from .shape_form import ShapeForm
from .socket_form import SocketForm
from .socket_tool import SocketTool


class ShapeEditor(QWidget):
    changed = Signal()  # the kit on the disk
    said = Signal(str, str)  # a line for the user, and its tone

    def __init__(self) -> None:
        super().__init__()
        self.chosen: Chosen | None = None
        self.history = KitHistory()
        self.view, self.form, self.sockets = SceneView(), ShapeForm(), SocketForm()
        self.tool = SocketTool(self.view)
        self.view.tools.append(self.tool)
        self._model: Model | None = None
        self._lay_out()
        for source in (self.tool, self.sockets):
            source.picked.connect(self._pick)
            source.changed.connect(self._set_socket)
        self.tool.wanted.connect(self._add_socket)
        self.sockets.refused.connect(self._refuse)
        self.sockets.add.clicked.connect(self._add_at_top)
        self.sockets.remove.clicked.connect(self._remove_socket)
        self.form.scale.entered.connect(self._reorient)
        self.form.up.activated.connect(self._reorient)
        self.form.vertex_colours.activated.connect(self._choose_vertex_colours)
        self.form.reimport.clicked.connect(self._reimport)
        self.form.replace.clicked.connect(self._replace)
        self.form.remove.clicked.connect(self._remove)

    def show_shape(self, chosen: Chosen) -> None:
        """Show it as it now is on the disk."""
        if chosen != self.chosen:
            self.chosen, self.tool.row = chosen, -1  # the view is painted while a heavy shape loads
        try:
            entry = chosen.entry()
        except SporelingError as error:
            self.said.emit(str(error), "error")
            return
        shown = self._model
        try:
            model, staged = run_with_progress(
                self, f"Opening {chosen.shape}", lambda _: _staged(chosen, shown)
            )
        except SporelingError as error:
            model, staged = None, (Picker(SceneIndex(Scene())), Scene())
            self.said.emit(str(error), "error")
        if staged is not None:
            self._model, self.view.auto_frame, self.tool.surface = model, True, staged[0]
            self.view.set_scene(staged[1])
        self.tool.sockets, self.tool.editable = entry.sockets, not is_built_in(chosen.kit)
        self.form.show_shape(chosen, shapes.Source.of(entry), model, self.tool.editable)
        self._pick(min(max(self.tool.row, 0), len(entry.sockets) - 1))

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(330)
        column = QVBoxLayout(side)
        column.setContentsMargins(6, 4, 0, 0)
        column.setSpacing(14)
        column.addWidget(self.form)
        column.addWidget(self.sockets, 1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.view, 1)
        row.addWidget(side)

    def _pick(self, row: int) -> None:
        self.tool.row = row
        self.sockets.show_sockets(self.tool.sockets, row, self.tool.editable)
        self.view.update()

    def _refuse(self, cause: str) -> None:
        if self.chosen is not None:
            self.show_shape(self.chosen)
        self.said.emit(cause, "error")

    def _change(self, change: Callable[[Path, str, str], object]) -> bool:
        if (chosen := self.chosen) is None:
            return False
        self.said.emit("", "")
        history = self.history

        def recorded(_: Progress) -> None:
            with history.recording(chosen):
                change(chosen.kit, chosen.part, chosen.shape)

        try:
            run_with_progress(self, f"Updating {chosen.shape}", recorded)
        except SporelingError as error:
            self._refuse(str(error))
            return False
        self.changed.emit()
        return True

    def _set_sockets(self, sockets: Sequence[Socket]) -> bool:
        return self._change(partial(shapes.set_sockets, sockets=sockets))

    def _set_socket(self, socket: Socket) -> None:
        self._set_sockets([socket if row == self.tool.row else s for row, s in enumerate(self.tool.sockets)])

    def _remove_socket(self) -> None:
        self._set_sockets([socket for row, socket in enumerate(self.tool.sockets) if row != self.tool.row])

    def _add_socket(self, position: Array, normal: Array) -> None:
        taken = {socket.name for socket in self.tool.sockets}
        name = next(name for n in count() if (name := f"socket.{n:03}" if n else "socket") not in taken)
        if self._set_sockets([*self.tool.sockets, aimed(Socket(name, tuple(position.tolist())), normal)]):
            self._pick(len(self.tool.sockets) - 1)
            self.sockets.name.setFocus()
            self.sockets.name.selectAll()

    def _add_at_top(self) -> None:
        if self._model is not None:
            self._add_socket(end_centre(self._model.geometry(), top=True)[0], np.array([0.0, 0.0, 1.0]))

    def _reorient(self) -> None:
        try:
            scale = number_in(self.form.scale, "Scale")
        except SporelingError as error:
            self._refuse(str(error))
        else:
            self._change(partial(shapes.reorient, scale=scale, up=self.form.up.currentData()))

    def _reimport(self) -> None:
        self._import(None)

    def _choose_vertex_colours(self) -> None:
        self._import(None, self.form.vertex_colours.currentData())

    def _replace(self) -> None:
        if files := ask_for_models(self, several=False):
            self._import(files[0])

    def _import(self, file: Path | None, vertex_colours: str | None = None) -> None:
        warnings: list[str] = []

        def again(kit: Path, part: str, shape: str) -> None:
            warnings.extend(shapes.reimport(kit, part, shape, file, vertex_colours)["warnings"])

        if self._change(again):
            self.said.emit("\n".join(warnings[:4]) or "Imported again.", "warning" if warnings else "muted")

    def _remove(self) -> None:
        if (chosen := self.chosen) and self._change(shapes.remove_shape):
            self.said.emit(f"Removed {chosen.shape} from {chosen.kit.name}. Undo brings it back.", "muted")


def _staged(chosen: Chosen, shown: Model | None) -> tuple[Model | None, tuple[Picker, Scene] | None]:
    """The shape's model and, unless it is already shown, what to click on and what to draw."""
    model = chosen.model()
    if model is shown:
        return model, None
    mesh = model.geometry()
    return model, (Picker(SceneIndex(bake(mesh))), bake(merge([mesh, reference_for(mesh).beside(mesh)])))

"""A Species' source, and the buttons that add and clear its overrides."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QWidget

from plants.editing import layer_edits, source_edits
from plants.graph import sources
from plants.graph.document import Document, NodeData
from plants.graph.values import Value

from ..panels.source_picker import SourcePicker
from ..project.open_project import OpenProject
from ..widgets import theme
from .fields import Field


class SourceField(Field):
    def __init__(self, project: OpenProject, node: Callable[[], NodeData]) -> None:
        self.name, self.replace, self.open = theme.label(), QPushButton("Replace…"), QPushButton("Open")
        super().__init__(self.name, self.replace, self.open)
        self._project, self._node = project, node
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.layout().setStretchFactor(self.name, 1)  # type: ignore[union-attr]
        self.open.setToolTip(theme.tip("Edit the source in a tab of its own. This follows when it is saved."))
        self.replace.clicked.connect(self._pick)
        self.open.clicked.connect(lambda: project.source_wanted.emit(node().name))

    def show_value(self, value: Value) -> None:
        node = self._node()
        self.name.setText(sources.label(node) if node.copy else "None")
        self.name.setToolTip(theme.tip(str(value)))
        self.replace.setText("Replace…" if node.copy else "Choose…")
        self.open.setEnabled(bool(node.copy and node.copy.document))

    def _pick(self) -> None:
        SourcePicker(self, partial(_replace, self._project, self._node().name)).open()


def _replace(project: OpenProject, name: str, chosen: Sequence[str | Path]) -> None:
    def change(document: Document) -> Document:
        layers = [node for node in document.parents(name) if node.declaration.is_layer and not node.values]
        is_first = document.node(name).copy is None and all(len(node.children) == 1 for node in layers)
        document = source_edits.replaced(document, name, chosen[0], project.path)
        for layer in layers if is_first else ():
            document = layer_edits.furnished(document, layer.name, project.cache)
        return document

    project.edit(change, f"Replace {name}")


class OverrideButtons(QWidget):
    def __init__(self, project: OpenProject, node: Callable[[], NodeData]) -> None:
        super().__init__()
        self._project, self._node = project, node
        self.add, self.forget = QPushButton(theme.icon("plus"), "Override"), QPushButton("Forget Unused")
        self.add.setToolTip(theme.tip("Change any setting of the source, for this species only"))
        self.forget.setToolTip(theme.tip("Drop the overrides that the source no longer has a place for"))
        self.forget.setVisible(bool((copy := node().copy) and copy.waiting))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill)
        self.add.setMenu(self.menu)
        self.forget.clicked.connect(self._forget)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.add)
        layout.addWidget(self.forget)
        layout.addStretch()

    def _fill(self) -> None:
        self.menu.clear()
        for inner, groups in source_edits.overridable(self._node()).items():
            menu = self.menu.addMenu(theme.escape_mnemonics(inner))
            for group, paths in groups.items():
                holder = menu.addMenu(theme.escape_mnemonics(group)) if group else menu
                for path in paths:
                    title = path.rpartition(".")[2].replace("_", " ").capitalize()
                    holder.addAction(title, partial(self._override, path))

    def _override(self, path: str) -> None:
        name = self._node().name
        self._project.edit(lambda d: source_edits.begin_override(d, name, path), f"Override {name} {path}")

    def _forget(self) -> None:
        name = self._node().name
        self._project.edit(lambda d: source_edits.without_waiting(d, name), f"Forget overrides of {name}")

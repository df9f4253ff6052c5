"""Asking where dropped models belong, importing them, and ticking them in a Part."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from plants.base import folders
from plants.base.errors import SporelingError
from plants.base.folders import is_built_in
from plants.base.writing import safe_name
from plants.editing import shape_edits
from plants.graph import edits
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Progress
from plants.kitbash import lookup
from plants.kitbash.importing import shapes as importing

from ..project.open_project import OpenProject
from ..widgets import theme
from ..widgets.form_dialog import FormDialog
from ..widgets.progress import run_with_progress
from .chosen import Chosen
from .vertex_colour_box import vertex_colour_box

_FAR = 3.0  # times larger or smaller than a Part's other shapes
_NEW, _NONE = ":new", ":none"


class AddDialog(FormDialog):
    added = Signal(object, str, str)  # the first new shape, what was done, and any warnings

    def __init__(self, files: Sequence[Path], project: OpenProject | None, parent: QWidget) -> None:
        what = files[0].name if len(files) == 1 else f"{len(files)} models"
        about = f"Import {what}. Bones and named empties become sockets."
        super().__init__("Add to a Kit", parent, about, "Add")
        self._files, self._project = files, project
        self._document = project.document if project else Document()
        self.use = self.add("Use it", QComboBox())
        self.part = self.add("Part", QLineEdit(placeholderText="cap, stem, leaf…"))
        self.kit = self.add("Keep it in", QComboBox())
        self.kit_name = self.add("Kit name", QLineEdit())
        self.vertex_colours = self.add("Vertex colours", vertex_colour_box())
        self.alone = self.add("", QCheckBox("Untick the Part's other shapes"))
        self.fit = self.add("", QCheckBox("Resize it if it is far from their size"))
        self.fit.setChecked(True)
        self._offer_uses()
        self._offer_kits()
        self.use.currentIndexChanged.connect(self._follow)
        self.kit.currentIndexChanged.connect(self._follow)
        self._follow()

    def submit(self) -> None:
        kit, node = self._kit_folder(), self._node()
        part = importing.checked_name(node.value("part") if node else self.part.text(), "part")
        like = (
            partial(shape_edits.usual_size, self._document, node) if node and self.fit.isChecked() else None
        )
        # Left on Auto, a file that was added before keeps its choice.
        colours = self.vertex_colours.currentData() if self.vertex_colours.currentIndex() else None
        results = run_with_progress(
            self, "Importing", partial(_added, self._files, kit, part, colours, like), can_cancel=True
        )
        shapes = [Chosen(kit, part, result["name"]) for result in results]
        notes = [result.get("note", "") for result in results]
        names = [chosen.shape for chosen in shapes]
        done = f"Added {', '.join(names)} to {kit.name}."
        if self._project is not None and (user := self._tick(self._project, kit, part, names)):
            done = f"{done[:-1]}, ticked in {user}."
            self._project.select(user)
        warnings = [warning for result in results for warning in result["warnings"]]
        self.added.emit(shapes[0], " ".join([done, *filter(None, notes)]), "\n".join(warnings[:4]))

    def _tick(self, project: OpenProject, kit: Path, part: str, names: list[str]) -> str:
        """Returns the Part that now has the shapes, if any."""
        node, alone = self._node(), self.alone.isChecked()
        if node is not None:
            project.apply(shape_edits.ticked_in(project.document, node.name, kit, names, alone), "Add Shapes")
            return node.name
        if self.use.currentData() == _NEW:
            project.apply(
                shape_edits.as_new_part(project.document, self._host(), kit, part, names), "Add Part"
            )
            return project.document.nodes[-1].name
        project.apply(shape_edits.in_reach(project.document, kit), "Add Kit")
        return ""

    def _node(self) -> NodeData | None:
        use = self.use.currentData()
        return None if use in (_NEW, _NONE) else self._document.node(use.removeprefix("node "))

    def _host(self) -> str | None:
        """The node that a new Part would grow on."""
        nodes = self._document.nodes
        hosts = [
            *(node for node in nodes if node.declaration.grows),
            *(node for node in nodes if node.declaration.shapes_plant),
            *(node for node in nodes if node.declaration.scatters),
        ]
        selected = [node for node in hosts if self._project and node.name == self._project.selected]
        return next((node.name for node in (*selected, *hosts)), None)

    def _offer_uses(self) -> None:
        parts = [
            node for node in self._document.nodes if node.declaration.uses_kit and "shape" not in node.inputs
        ]
        for node in parts:
            self.use.addItem(f"As a shape of {node.name}", f"node {node.name}")
        if self._project is not None and (self._host() or not self._document.output):
            self.use.addItem(f"As a new Part on {self._host()}" if self._host() else "As a new plant", _NEW)
        self.use.addItem("Not yet: only add it to the kit", _NONE)
        # The file's name says more than the selection: cap_tall.glb is a cap.
        words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self._files[0].stem).lower())
        named = [
            row for row, node in enumerate(parts) if {node.value("part"), node.name.lower()} & set(words)
        ]
        chosen = [
            row for row, node in enumerate(parts) if self._project and node.name == self._project.selected
        ]
        self.use.setCurrentIndex(next(iter([row for row in chosen if row in named] + named + chosen), 0))
        self.part.setText(words[0] if words else "part")

    def _offer_kits(self) -> None:
        beside = self._project.path.parent if self._project and self._project.path else None
        known = lookup.kit_folders(self._document)
        for name, folder in known.items():
            if not is_built_in(folder):
                self.kit.addItem(theme.icon("folder-outline"), name, (str(folder), False))
        homes = {"A new kit beside the project": beside, "A new kit among my own": folders.personal("kits")}
        for text, home in homes.items():
            if home is not None:
                self.kit.addItem(theme.icon("folder-plus-outline"), text, (str(home), True))
        self.kit_name.setText(edits.free_name(known, "my-kit").replace(" ", "-"))

    def _kit_folder(self) -> Path:
        place, is_new = self.kit.currentData()
        if not is_new:
            return Path(place)
        name = safe_name(importing.checked_name(self.kit_name.text(), "kit"))
        if lookup.kit_folders(self._document).get(name, Path(place, name)) != Path(place, name):
            raise SporelingError(f"There is already a kit named {name}. Give the new one another name.")
        return Path(place, name)

    def _follow(self) -> None:
        to_node = self._node() is not None
        self.form.setRowVisible(self.part, not to_node)
        self.form.setRowVisible(self.kit_name, self.kit.currentData()[1])
        for box in (self.alone, self.fit):
            self.form.setRowVisible(box, to_node)
        self.kit.setToolTip(theme.tip(self.kit.currentData()[0]))
        self.adjustSize()


def _added(
    files: Sequence[Path],
    kit: Path,
    part: str,
    colours: str | None,
    usual_size: Callable[[], float] | None,
    progress: Progress,
) -> list[dict[str, Any]]:
    """What `add_to_kit` returns, with a `note` for each shape if they are to be of the usual size."""

    def tell(done: int, total: int) -> None:
        progress(f"Reading {files[done].name}…" if done < total else "Saving the kit…", done / total)

    usual = usual_size() if usual_size else 0
    results = importing.add_to_kit(files, kit, part, progress=tell, vertex_colours=colours)
    for result in results if usual else ():
        result["note"] = _resized(Chosen(kit, part, result["name"]), usual)
    return results


def _resized(chosen: Chosen, usual: float) -> str:
    size = float(np.ptp(chosen.model().geometry().positions, axis=0).max())
    source = importing.Source.of(chosen.entry())
    if not size or source.scale != 1 or 1 / _FAR < usual / size < _FAR:
        return ""
    scale = float(f"{max(usual / size, 1e-6):.2g}")
    importing.reorient(chosen.kit, chosen.part, chosen.shape, scale, source.up)
    return f"{chosen.shape} was scaled by {scale:g} to match the other shapes."

"""Importing a ground, with the questions that a heightmap raises."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from plants.editing.ground_edits import with_ground
from plants.editing.level_edits import levels
from plants.graph.values import Value, to_text
from plants.nodes.heightmap import Heightmap
from plants.readers import rasters

from ..project.open_project import OpenProject
from ..widgets.form_dialog import FormDialog, number_in
from ..widgets.progress import run_with_progress


def ask_about_heightmap(project: OpenProject, path: Path, parent: QWidget) -> None:
    found = run_with_progress(parent, "Reading the heightmap", lambda _: _heights_or_doubt(path))
    HeightmapSize(project, path, found, parent).open()


def _heights_or_doubt(path: Path) -> rasters.Heights | str:
    try:
        return rasters.read_heights(path)
    except rasters.AmbiguousRasterError as error:
        return str(error)


def _description(path: Path, heights: rasters.Heights) -> str:
    (rows, columns), (low, high) = heights.values.shape, heights.span
    meaning = {
        "shares": "Black is the lowest ground, and white the highest.",
        "metres": f"Its heights run from {low:,.6g} to {high:,.6g} m. Give a height to stretch them instead.",
        "stretched": "Its lowest point will be at 0, and its highest at the height.",
    }[heights.meaning]
    return " ".join(
        [f"{path.name} is a heightmap of {columns:,} × {rows:,} pixels.", meaning, *heights.warnings]
    )


def _usual_size(project: OpenProject) -> tuple[float, float]:
    """A ground's side and height in metres: for a level its own size, with slopes that can be walked."""
    for name in levels(project.document):
        if isinstance(size := project.document.node(name).value("size"), int | float):
            return size, float(f"{size / 12:.2g}")
    return 10, 1


class HeightmapSize(FormDialog):
    def __init__(
        self, project: OpenProject, path: Path, found: rasters.Heights | str, parent: QWidget
    ) -> None:
        """`found` is what the file holds, or why that cannot be told yet."""
        about = found if isinstance(found, str) else _description(path, found)
        super().__init__("Import Ground", parent, about, "Import")
        self._project, self._path = project, path
        size, height = _usual_size(project)
        self.width_entry = self.add("Size (m)", QLineEdit(f"{size:g}"))
        self.height_entry = self.add("Height (m)", QLineEdit(f"{height:g}"))
        if isinstance(found, str) or found.meaning == "metres":
            self.height_entry.clear()
            self.height_entry.setPlaceholderText(
                "Its own in metres, or else 1" if isinstance(found, str) else "Its own"
            )
        if not isinstance(found, str) and (found.pixel_size or found.meaning == "metres"):
            self.width_entry.setText(to_text(float(found.extent.max())))  # or else a metre to a pixel
        self.choices: dict[str, QComboBox] = {}
        self.raw_width, self.flip = QLineEdit(), QCheckBox("Its first row is the southern one")
        if rasters.is_raw(path):
            self.add("Raw width (pixels)", self.raw_width).setPlaceholderText("Square")
            self._add_choice("Raw type", "raw_type")
            self._add_choice("Byte order", "raw_byte_order")
            self.add("Flip", self.flip)
        elif not isinstance(found, str) and found.warnings and not found.pixel_size:
            self._add_choice("Channel", "channel")

    def _add_choice(self, label: str, setting: str) -> None:
        self.choices[setting] = self.add(label, QComboBox())
        self.choices[setting].addItems(Heightmap.settings[setting].choices)

    def submit(self) -> None:
        size = number_in(self.width_entry, "Size")
        height = number_in(self.height_entry, "Height") if self.height_entry.text().strip() else None
        settings: dict[str, Value] = {name: box.currentText() for name, box in self.choices.items()}
        if rasters.is_raw(self._path):
            typed = self.raw_width.text().strip()
            width = (
                int(number_in(self.raw_width, "Raw width", Heightmap.settings["raw_width"])) if typed else 0
            )
            layout = rasters.RawLayout(width, settings["raw_type"], settings["raw_byte_order"])
            # A layout that does not fit is refused here, where it can be mended.
            run_with_progress(
                self, "Reading the heightmap", lambda _: rasters.read_heights(self._path, "auto", layout)
            )
            settings |= {"raw_width": width, "flip": self.flip.isChecked()}
        import_ground(self._project, self, self._path, size, height, settings)


def import_ground(
    project: OpenProject,
    parent: QWidget,
    path: Path,
    size: float | None = None,
    height: float | None = None,
    settings: Mapping[str, Value] | None = None,
) -> None:
    """Put the ground under every Level and top-level Seed, and show its settings."""
    document = project.document
    grounded = run_with_progress(
        parent, "Importing the ground", lambda _: with_ground(document, path, size, height, settings)
    )
    project.apply(grounded, "Import ground")
    project.select(project.document.nodes[-1].name)
    if levels(document):
        return
    scaled = (controls := document.by_name.get("Controls")) and "size" in controls.controls
    way = "raise Size in Controls" if scaled else "set a Seed's region to “ground” and raise its count"
    project.message.emit(f"To cover all of the ground, {way}.")

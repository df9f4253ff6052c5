"""A shape's figures, and how it was imported."""

import numpy as np
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from plants.kitbash.importing.shapes import Source
from plants.readers.model import Model
from plants.readers.sidecars import base_name

from ..inspector.entry import Entry
from ..viewport.overlay import length_text
from ..widgets import theme
from .chosen import Chosen
from .reference import reference_for
from .vertex_colour_box import vertex_colour_box


class ShapeForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.figures = (
            theme.label(tone="heading", wrap=True),
            theme.label(tone="muted", wrap=True),
        )
        self.scale, self.up = Entry("×"), QComboBox()
        self.up.addItem("Y is up in the file", "y")
        self.up.addItem("Z is up in the file", "z")
        self.scale.setToolTip("Multiplies the size in the file: 0.01 for centimetres.")
        self.up.setToolTip("Change this if the shape lies on its side.")
        self.vertex_colours = vertex_colour_box()
        self.reimport = QPushButton(theme.icon("refresh"), "Re-import")
        self.replace = QPushButton("Replace…")
        self.replace.setToolTip("Import another model file in this shape's place.")
        self.remove = theme.tool_button("delete-outline", "Remove this shape from the kit")
        self._controls = QWidget()
        buttons = QHBoxLayout()
        buttons.addWidget(self.reimport, 1)
        buttons.addWidget(self.replace, 1)
        buttons.addWidget(self.remove)
        form = QFormLayout(self._controls)
        form.setContentsMargins(0, 4, 0, 0)
        form.addRow("Scale", self.scale)
        form.addRow("Up axis", self.up)
        form.addRow("Vertex colours", self.vertex_colours)
        form.addRow(buttons)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.title, self.figures, self._controls):
            column.addWidget(widget)

    def show_shape(self, chosen: Chosen, source: Source, model: Model | None, editable: bool) -> None:
        self.title.setText(f"{chosen.kit.name} › {chosen.part} › {chosen.shape}")
        lines = [] if editable else ["Built in, so it cannot be changed."]
        if model is not None:
            mesh = model.geometry()
            counts = " / ".join(f"{model.geometry(names).triangle_count:,}" for names in model.levels())
            reference = reference_for(mesh)
            size = " × ".join(length_text(length) for length in np.ptp(mesh.positions, axis=0))
            beside = f"The {reference.name} is {length_text(reference.height)} tall."
            collider = ", and a collider" if model.colliders() else ""
            lines = [size, beside, f"{counts} triangles{collider}", *lines]
        self.figures.setText("\n".join(lines))
        self._controls.setVisible(editable)
        self.scale.show_text(f"{source.scale:.6g}")
        self.up.setCurrentIndex(self.up.findData(source.up))
        self.vertex_colours.setCurrentIndex(self.vertex_colours.findData(source.vertex_colours or "auto"))
        self.vertex_colours.setEnabled(bool(source.file))
        self.reimport.setEnabled(bool(source.file))
        self.reimport.setToolTip(
            theme.tip(f"Read {base_name(source.file)} again. Sockets set here are kept.")
        )

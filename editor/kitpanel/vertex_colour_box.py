"""The choice of what an import does with vertex colours."""

from PySide6.QtWidgets import QComboBox

from plants.readers.materials import vertex_colours

from ..widgets import theme


def vertex_colour_box() -> QComboBox:
    box = QComboBox()
    for choice in vertex_colours.CHOICES:
        box.addItem(choice.capitalize(), choice)
    box.setToolTip(theme.tip(vertex_colours.HELP))
    return box

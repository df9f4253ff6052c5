"""The icon of each kind of node."""

from PySide6.QtGui import QIcon

from plants.graph.kinds import Node

from .. import theme

_ICONS = {
    "Controls": "tune-variant",
    "Seed": "scatter-plot",
    "Distort": "waves",
    "Part": "sprout",
    "Merge": "call-merge",
    "Material": "palette",
    "Import Model": "file-import-outline",
    "points": "dots-triangle",
    "lines": "vector-curve",
    "mesh": "cube-outline",
}


def node_icon(declaration: type[Node], colour: str = theme.MUTED) -> QIcon:
    return theme.icon(_ICONS.get(declaration.kind) or _ICONS.get(declaration.gives, "cog-outline"), colour)

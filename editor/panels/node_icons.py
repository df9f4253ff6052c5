"""The icon of each kind of node."""

from PySide6.QtGui import QIcon

from plants.graph.kinds import Node

from ..widgets import theme

BYPASS_ICON = "debug-step-over"
_ICONS = {
    "Controls": "tune-variant",
    "Seed": "scatter-plot",
    "Level": "pine-tree-box",
    "Layer": "layers-outline",
    "Species": "flower-outline",
    "Distort": "waves",
    "Part": "sprout",
    "Branch": "tree-outline",
    "Foliage": "leaf",
    "Clump": "grass",
    "Merge": "call-merge",
    "Material": "format-color-fill",
    "Palette": "palette",
    "Collider": "wall",
    "Import Model": "file-import-outline",
    "Transform": "axis-arrow",
    "Copy and Transform": "content-duplicate",
    "Copy to Points": "dots-hexagon",
    "Delete": "eraser",
    "Add Attribute": "tag-plus-outline",
    "Select Input": "source-branch",
    "Sort Vertices": "sort-ascending",
    "Fuse": "magnet",
    "Circle": "circle-outline",
    "Line": "vector-line",
    "Revolve": "rotate-360",
    "Sweep": "pipe",
    "Triangulate": "vector-triangle",
    "Grid": "grid",
    "Cube Sphere": "sphere",
    "Extrude": "arrow-expand-up",
    "Greeble": "view-dashboard-variant-outline",
    "Flip": "flip-vertical",
    "Subdivide": "view-grid-plus-outline",
    "UV Projection": "checkerboard",
    "Displace": "waves",
    "Heightmap": "image-filter-hdr",
    "Noise Terrain": "terrain",
    "Voxel Terrain": "view-module",
    "Voxelise": "cube",
    # Any other kind, by what it gives.
    "points": "dots-triangle",
    "lines": "vector-curve",
    "mesh": "cube-outline",
}


def node_icon(declaration: type[Node], colour: str = theme.MUTED) -> QIcon:
    return theme.icon(_ICONS.get(declaration.kind) or _ICONS.get(declaration.gives, "cog-outline"), colour)

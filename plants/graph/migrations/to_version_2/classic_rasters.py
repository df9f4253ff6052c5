"""Release 1 stood plants on a heightmap's smoothed mesh, and read every image as 8- or 16-bit greys."""

from plants.graph import edits
from plants.graph.document import Document


def keep_classic_rasters(document: Document) -> Document:
    for node in document.nodes:
        if node.kind == "Heightmap" and node.value("file"):
            document = edits.set_value(document, node.name, "sampling", "classic")
        elif node.kind == "Seed" and node.value("mask"):
            document = edits.set_value(document, node.name, "mask_channel", "classic")
    return document

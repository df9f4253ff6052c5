"""Release 1 knew only the ending `_LOD1`, drew collision meshes, and stood a model on its lowest point."""

from dataclasses import replace

from plants.graph import edits
from plants.graph.document import Document
from plants.graph.random_range import RandomRange
from plants.graph.values import Value


def keep_models_as_read(document: Document) -> Document:
    for node in document.nodes:
        if node.kind == "Import Model":
            document = edits.set_value(document, node.name, "conventions", False)
            if node.value("origin") == "base":
                document = edits.set_value(document, node.name, "origin", "lowest")
            if "origin" in node.ranges:
                document = edits.set_range(document, node.name, "origin", _on_lowest(node.ranges["origin"]))
    return document


def _on_lowest(option: Value | RandomRange) -> Value | RandomRange:
    if isinstance(option, RandomRange):
        return replace(option, options=tuple(map(_on_lowest, option.options)))
    return "lowest" if option == "base" else option

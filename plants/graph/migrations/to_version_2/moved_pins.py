"""Release 1 made no way for a plant that was both moved and pinned, in any layout.

Now only the layout that a pin names does that. So each such pin names the layout that it was saved in.
"""

from plants.graph import edits
from plants.graph.document import Document
from plants.graph.layouts import layout_stamp


def keep_moved_pins(document: Document) -> Document:
    for node in document.nodes:
        records = node.value("edits") if node.kind == "Seed" else ()
        if any("pin" in edit and "position" in edit for edit in records):
            now = layout_stamp(document, node)
            restamped = [
                {**edit, "pin": {"origin": edit["pin"]["seed"], **edit["pin"], **now}}
                if "pin" in edit and "position" in edit
                else edit
                for edit in records
            ]
            document = edits.set_value(document, node.name, "edits", restamped)
    return document

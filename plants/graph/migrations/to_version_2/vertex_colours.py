"""Release 1 kept every vertex colour of an OBJ or an FBX, and a formula may shape the plants by them.

Now those that may be data are left out. So where any formula reads a colour, such models keep theirs.
"""

import re

from plants.graph import edits
from plants.graph.document import Document

_READS_COLOUR = re.compile(r"@colou?r\b")


def keep_read_vertex_colours(document: Document) -> Document:
    if any(_READS_COLOUR.search(str(node.values)) for node in document.nodes):
        for node in document.nodes:
            if node.kind == "Import Model" and str(node.value("file")).lower().endswith((".obj", ".fbx")):
                document = edits.set_value(document, node.name, "vertex_colours", "tint")
    return document

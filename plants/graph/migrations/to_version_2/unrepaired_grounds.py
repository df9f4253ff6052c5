"""Release 1 grew nothing on a ground's flipped faces, and grew plants inside its rocks.

Mending either moves every plant of the layer, so each Seed that has a ground takes it as it was.
"""

from plants.graph import edits
from plants.graph.document import Document


def keep_grounds_unrepaired(document: Document) -> Document:
    for node in document.nodes:
        if node.kind == "Seed" and node.inputs.get("ground"):
            document = edits.set_value(document, node.name, "repair_ground", False)
    return document

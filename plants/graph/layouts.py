"""Telling one layout of a scatterer's plants from another."""

from plants.base.errors import SporelingError
from plants.graph.document import Document, NodeData
from plants.graph.scope import Scope
from plants.graph.varying import Varying


def layout_stamp(document: Document, scatterer: NodeData) -> dict[str, int]:
    """The project's `seed` and the scatterer's `layout`, worked out if that is a range or a formula."""
    try:
        layout = int(Varying(document, scatterer, "layout", Scope.root(document.seed)).per_plant()[0])
    except SporelingError:  # the node reports its formula when it runs; the project must still open
        layout = 0
    return {"seed": document.seed, "layout": layout}

"""One shape by itself, for a thumbnail."""

from dataclasses import replace

import numpy as np

from plants.geometry.model import Geometry
from plants.geometry.transform import transform
from plants.graph import edits
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.kitbash import lookup


def shape_preview(document: Document, node: NodeData, shape: str) -> Geometry:
    """One of a Part's shapes by itself, at its own size and in the Part's colours. Gills lie on their back."""
    kept = [
        name
        for name, s in node.settings.items()
        if s.group in ("Colour", "Surface", "Light") or name in ("kit", "part")
    ]
    values = {name: node.value(name) for name in kept if isinstance(node.value(name), str | int | float)}
    alone = edits.with_value(NodeData(node.name, node.kind, 0, values), "shapes", [shape])
    geometry = Evaluator(replace(document, nodes=(alone,), output=node.name)).evaluate().geometry
    offers = lookup.ticked(document, node.value("kit"), node.value("part"), (shape,))[0]
    hangs = any(offer.part.fit == "underside" for offer in offers.values())
    return transform(geometry, np.diag([1, -1, -1])) if hangs else geometry

"""Sharing the sites of one scatterer among its species."""

from collections.abc import Sequence

import numpy as np

from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.graph import wire_keys
from plants.graph.context import Context
from plants.graph.document import NodeData


def choose_species(keys: Array, salts: Sequence[int], weights: Array) -> Array:
    """The species of each site. They race for it, so a change to one's weight leaves the rest in order."""
    if len(salts) == 1:
        return np.zeros(len(keys), np.intp)
    times = [
        -np.log1p(-hashing.uniform("species", salt, keys)) / weight if weight else np.full(len(keys), np.inf)
        for salt, weight in zip(salts, weights, strict=True)
    ]
    return np.asarray(np.argmin(times, axis=0))


def species_name(source: NodeData, context: Context) -> str:
    """A species is named after its key, or if nobody named that, after the scatterer or the project."""
    source = wire_keys.keys(context.document, context.node)[context.sources().index(source)]
    is_unnamed = source.name.startswith(source.kind) or source.declaration.grows
    if len(context.sources()) > 1 or source.declaration.has_source or not is_unnamed:
        return source.name
    scatterer = context.node
    return scatterer.name if scatterer.name != scatterer.kind else context.document.title or source.name

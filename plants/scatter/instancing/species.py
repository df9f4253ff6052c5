"""Sharing the sites of one scatterer among its species."""

import re
from collections.abc import Sequence

import numpy as np

from plants.base.errors import SporelingError, shown, unknown
from plants.geometry import hashing
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.graph.document import NodeData


def checked_weights(text: str) -> str:
    _entries(text)
    return text.strip()


def _entries(text: str) -> list[tuple[str, float]]:
    """Each weight, with its species' name, or with "" where it goes by order."""
    entries = []
    separator = (
        ";"
        if ";" in text
        else r",\s"
        if re.search(r",\s", text)
        else ","
        if re.search("[,=:]", text)
        else r"\s"
    )
    for entry in filter(str.strip, re.split(separator, text)):
        name, _, number = entry.replace(":", "=").rpartition("=")
        try:
            weight = float(number.replace(",", "."))
        except ValueError:
            weight = -1
        if not 0 <= weight <= 1e9:
            raise SporelingError(f"{shown(entry.strip())} is not a weight. Write 3, 1 or Fern=3, Grass=1.")
        entries.append((name.strip(), weight))
    return entries


def weights_of(text: str, names: Sequence[str]) -> Array:
    """A weight for each species: 1 unless the text gives another."""
    weights = np.ones(len(names))
    for order, (name, weight) in enumerate(_entries(text)):
        if name and name not in names:
            raise unknown("species in weights:", name, names)
        if name or order < len(names):
            weights[names.index(name) if name else order] = weight
    if not weights.any():
        raise SporelingError("every species has a weight of 0. Raise one of the weights.")
    return weights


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
    """A species is named after its node, or if nobody named that, after the scatterer or the project."""
    if len(context.sources()) > 1 or not (source.name.startswith(source.kind) or source.declaration.grows):
        return source.name
    scatterer = context.node
    return scatterer.name if scatterer.name != scatterer.kind else context.document.title or source.name

"""How age changes a tree's form."""

import numpy as np

from plants.geometry import vectors
from plants.geometry.tables import Array, Table

_FULL_GROWN = 0.7
# What each is multiplied by in a sapling and in a veteran.
_FACTORS = {
    "angle": (0.72, 1.06),
    "length": (0.72, 1.1),
    "start": (0.55, 1),
    "forks": (0, 1),
    "crookedness": (0.35, 1.45),
    "sag": (0.3, 1.5),
    "girth": (0.45, 1.5),
    "flare": (0.3, 1.25),
    "crown_width": (0.65, 1.15),
}


def grown(age: Array) -> Array:
    """From 0 to 1: quick at first, and slowing."""
    return np.asarray(np.sin(np.minimum(age / _FULL_GROWN, 1) * np.pi / 2) ** 1.25)


def veteran(table: Table) -> Array:
    """From 0 to 1, for rows with an `age` and an `ageing`."""
    return np.asarray(vectors.smoothstep(0.65, 1, table["age"]) * table["ageing"])


def factor(name: str, table: Table) -> Array:
    young, old = _FACTORS[name]
    sapling = (1 - grown(table["age"])) * table["ageing"]
    return np.asarray((1 + (young - 1) * sapling) * (1 + (old - 1) * veteran(table)))

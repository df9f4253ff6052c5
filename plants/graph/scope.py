"""What flows from the root to the leaves: which plants to build, and in how much detail."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from plants.geometry import hashing, tables
from plants.geometry.tables import Array, Table


@dataclass(frozen=True, eq=False)
class Scope:
    """One row of `sites` for each plant. A node builds every plant at the origin.

    The uint64 `id` column is all that tells one plant's chances from another's, and the only way
    that the project's seed reaches a node. Formulas read further columns as attributes.
    """

    sites: Table
    detail: int  # 0 is full, and 2 is the lowest
    key: str  # equal keys must mean equal scopes
    mount: Any = None  # what a Part offers to the Parts on it

    @staticmethod
    def of(ids: Array, detail: int = 0, **columns: Array) -> Scope:
        sites = {"id": ids.astype(np.uint64), **columns}
        return Scope(sites, detail, hashing.digest(detail, list(sites), *sites.values()))

    @staticmethod
    def root(seed: int, detail: int = 0) -> Scope:
        return Scope.of(hashing.hashed(seed), detail)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def ids(self) -> Array:
        return self.sites["id"]

    def only(self, plant: int) -> Scope:
        columns = tables.take(self.sites, np.array([plant]))
        return Scope.of(columns.pop("id"), self.detail, **columns)

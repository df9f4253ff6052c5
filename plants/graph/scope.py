"""What flows from the root to the leaves: which plants to build, in how much detail, and on what."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from plants.base.detail import COLLISION
from plants.geometry import hashing, tables
from plants.geometry.tables import Array, Table
from plants.graph.attachment import Attachment

_WHOLE_PLANT = "_individual"


@dataclass(frozen=True, eq=False)
class Scope:
    """One row of `sites` for each plant. A node builds every plant at the origin.

    The uint64 `id` column is all that tells one plant's chances from another's, and the only way
    that the project's seed reaches a node. Formulas read further columns as attributes.
    """

    sites: Table
    detail: int  # 0 is usual, 2 is the lowest, and `HERO` is finer than usual; or `COLLISION`
    key: str  # equal keys must mean equal scopes
    attachment: Attachment | None = None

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

    @property
    def plant_ids(self) -> Array:
        """`ids`, but where a row is only an element of a plant, that plant's."""
        return self.sites.get(_WHOLE_PLANT, self.ids)

    def only(self, plant: int) -> Scope:
        columns = tables.take(self.sites, np.array([plant]))
        return Scope.of(columns.pop("id"), self.detail, **columns)

    @property
    def level(self) -> int:
        """`detail` for a node that has neither a collision mesh nor hero detail."""
        return min(max(self.detail, 0), COLLISION - 1)

    def at_detail(self, detail: int) -> Scope:
        if detail == self.detail:
            return self
        if self.attachment is None:
            return Scope.of(self.ids, detail, **tables.without(self.sites, "id"))
        return replace(self, detail=detail, key=hashing.digest(self.key, detail))

    def for_elements(self, plants: Array, ids: Array, columns: Table) -> Scope:
        """A row for each of some elements, which lie on these rows of this scope."""
        sites = tables.take({**self.sites, _WHOLE_PLANT: self.plant_ids}, plants)
        return Scope.of(ids, self.detail, **{**tables.without(sites, "id"), **columns})

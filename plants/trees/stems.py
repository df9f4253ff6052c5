"""One level of a skeleton: all the stems of one Branch node, on all trees, as arrays of stems by rings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.schema import PLANT, Column, Schema
from plants.geometry.tables import Array, Table
from plants.graph.attachment import ANCHORS, INHERITED

# A place on a stem is a share of its `length`. A fork keeps the shares of the stem that it leaves, so it begins
# part of the way along. A Branch's formulas read these as attributes, once they are worked out.
STEMS = Schema(
    id=ANCHORS["id"],
    plant=PLANT,
    parent=Column("The stem of the level before that it, or the stem it forks from, is on.", "whole"),
    fork_of=Column("The stem of this level that it forks from, which comes before it; or -1.", "whole"),
    first=Column("The ring at which it begins.", "whole"),
    seat=Column("The share of its parent at which it sits."),
    length=Column("Metres from share 0 to share 1."),
    reach=Column("The share that it grew to."),
    stop=Column("The share at which it ends now. Short of its reach, it has snapped."),
    size=Column("Its grown length beside that of a full one of its level."),
    bulge=Column("From about -1 to 1: how far it may pass the envelope."),
    vigour=Column("From 0 to 1. It is dead if its health is under 1 less this."),
    is_stub=Column("Whether shade killed it, so that it bears nothing.", "flag"),
    **{name: ANCHORS[name] for name in INHERITED},
)


@dataclass(frozen=True, eq=False)
class Stems:
    table: Table
    rings: Table  # (stems, rings, ...) `centre`, unit `tangent` and `across`, `sway`; at last, `radius`

    def __len__(self) -> int:
        return tables.rows(self.table)

    def __getitem__(self, name: str) -> Array:
        return self.table[name]

    @property
    def segments(self) -> int:
        return int(self.rings["centre"].shape[1] - 1)

    @property
    def shares(self) -> Array:
        """Those of its rings."""
        return np.linspace(0, 1, self.segments + 1)

    @property
    def begin(self) -> Array:
        return np.asarray(self["first"] / self.segments)

    def with_columns(self, **columns: Array) -> Stems:
        return Stems({**self.table, **columns}, self.rings)

    def at(self, rows: Array, shares: Array, *names: str) -> list[Array]:
        """These columns of the rings, at (n,) places between them."""
        place = shares.clip(0, 1) * self.segments
        ring = np.minimum(place.astype(np.intp), self.segments - 1)
        index, past = rows * (self.segments + 1) + ring, (place - ring).astype(np.float32)
        found = []
        for name in names:
            flat = self.rings[name].reshape(-1, *self.rings[name].shape[2:])
            before, after = flat.take(index, axis=0), flat.take(index + 1, axis=0)
            found.append(before + (after - before) * (past if flat.ndim == 1 else past[:, None]))
        return found

    def axes(self, rows: Array, shares: Array) -> tuple[Array, Array, Array]:
        """Unit X, Y and Z at (n,) places. Z runs along the stem, and on one that lies level Y is up."""
        tangent, across = self.at(rows, shares, "tangent", "across")
        z = vectors.unit(tangent)
        y = vectors.unit(vectors.cross(z, across), (0, 1, 0))
        return vectors.cross(y, z), y, z

    def nearest(self, rows: Array, points: Array) -> Array:
        """The (n,) shares at which these stems come nearest to (n, 3) points."""
        centres = self.rings["centre"][rows]
        steps, offsets = np.diff(centres, axis=1), points[:, None] - centres[:, :-1]
        past = (vectors.dot(offsets, steps) / vectors.dot(steps, steps).clip(1e-20)).clip(0, 1)
        ring = vectors.lengths(offsets - steps * past[..., None]).argmin(axis=1)
        shares = (ring + past[np.arange(len(rows)), ring]) / self.segments
        return np.asarray(np.maximum(shares, self.begin[rows]))

    def with_forks_of(self, kept: Array) -> Array:
        """The mask, less the forks of what it leaves out, and their forks."""
        source = np.where(self["fork_of"] < 0, np.arange(len(self)), self["fork_of"])
        while not np.array_equal(fewer := kept & kept[source], kept):
            kept = fewer
        return kept

    def subset(self, kept: Array) -> Stems:
        """Those of a mask that keeps every stem that a kept one forks from."""
        if kept.all():
            return self
        table, number = tables.take(self.table, kept), np.cumsum(kept) - 1
        table["fork_of"] = np.where(table["fork_of"] < 0, -1, number[table["fork_of"]])
        return Stems(table, tables.take(self.rings, kept))

"""Which plant each of a Seed's sites gets, and building those plants."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.scope import Scope
from plants.nodes.seed_ground import without
from plants.scatter import bounds
from plants.scatter.instancing import species
from plants.scatter.instancing.tufts import tufted
from plants.scatter.orientation import poses

if TYPE_CHECKING:
    from plants.nodes.seed import Seed

_HEAVY = 10_000  # triangles in a plant
_SAMPLE = 32


@dataclass(frozen=True)
class Batch:
    """The plants of one species."""

    source: NodeData
    rows: Array  # of the table of plants
    forms: Array  # the key of each prototype
    variant: Array  # the prototype of each row


class Nursery:
    """A table of plants has each one's `id`, `species`, `pose` and `scale`, and the key of its `form`."""

    def __init__(self, seed: Seed, context: Context) -> None:
        self._seed, self._context = seed, context
        self._sources = context.sources()
        self._weights = species.weights_of(seed.weights, [source.name for source in self._sources])
        self._built: dict[str, tuple[str, Geometry]] = {}

    def plants(self, ids: Array, origins: Array, rolls: Array) -> dict[str, Array]:
        """The plants with these numbers, from the chances of `origins`, each re-rolled `rolls` times."""
        seed, salt = self._seed, self._context.node.salt
        first = hashing.hashed(salt, origins, ids)
        keys = np.where(rolls > 0, hashing.hashed(first, rolls), first) if rolls.any() else first
        kinds = species.chosen(first, [source.salt for source in self._sources], self._weights)
        forms, variant = keys, np.zeros(len(ids), np.int64)
        if seed.variants:
            drawn = (hashing.hashed("variant", first) % np.uint64(seed.variants)).astype(np.int64)
            variant = (np.where(ids < seed.variants, ids, drawn) + rolls) % seed.variants
            forms = hashing.hashed(salt, origins, variant)
        scope = Scope.of(keys)
        turn, tilt, scale = (
            replace(v, scope=scope).per_plant() for v in (seed.rotation, seed.tilt, seed.scale)
        )
        pose = poses(np.radians(turn), np.radians(tilt), hashing.uniform("bearing", keys) * 2 * np.pi)
        return {"id": ids, "species": kinds, "form": forms, "pose": pose, "scale": scale, "key": first}

    def batches(self, plants: Table) -> Iterator[Batch]:
        for number, source in enumerate(self._sources):
            rows = np.flatnonzero(plants["species"] == number)
            forms, variant = plants["form"][rows], np.arange(len(rows))
            if self._seed.variants:
                # Numbered as they first appear, so that a higher count renumbers none.
                forms, firsts, variant = np.unique(forms, return_index=True, return_inverse=True)
                forms, variant = forms[np.argsort(firsts)], np.argsort(np.argsort(firsts))[variant]
            yield Batch(source, rows, forms, variant.astype(np.int32))

    def build(self, batch: Batch, detail: int) -> Geometry:
        """The prototypes, at the origin."""
        if not len(batch.forms):
            return Geometry()
        context, scope = self._context, Scope.of(batch.forms, detail)
        key, geometry = self._built.pop(batch.source.name, ("", Geometry()))
        if key != scope.key:

            def plain(keys: Array) -> Geometry:
                built = context.realise(context.build(batch.source, Scope.of(keys, detail)))
                return without(replace(built, pools=()), "backdrop")

            sizes = replace(self._seed.tuft, scope=scope).per_plant()
            context.reserve(int(sizes.sum()), "plants")
            if sizes.sum() * _HEAVY > context.document.triangle_limit and len(batch.forms) > _SAMPLE:
                # Each Part alone may be under the limit, so a sample tells before any takes the memory.
                noted = len(context.notes)
                context.reserve(plain(batch.forms[:_SAMPLE]).triangle_count / _SAMPLE * sizes.sum())
                del context.notes[noted:]
            geometry = tufted(plain, batch.forms, sizes, self._seed.tuft_spread)
        self._built[batch.source.name] = scope.key, geometry
        return geometry

    def footprints(self, plants: Table) -> tuple[Array, Array]:
        """The (n, 3) offset and the radius of the circle that each plant keeps clear."""
        offsets, radii = np.zeros((len(plants["id"]), 3)), np.zeros(len(plants["id"]))
        for batch in self.batches(plants) if self._seed.footprint else ():
            if len(rows := batch.rows):
                drums = bounds.storeys(self.build(batch, 0), len(batch.forms))[batch.variant]
                offsets[rows], radii[rows] = bounds.circles(
                    drums, plants["pose"][rows], plants["scale"][rows]
                )
        return offsets * min(self._seed.footprint, 1), radii * self._seed.footprint

    def name(self, source: NodeData) -> str:
        """A species is named after its node, or if nobody named that, after the Seed or the project."""
        if len(self._sources) > 1 or not (source.name.startswith(source.kind) or source.kind == "Part"):
            return source.name
        own, title = self._context.node.name, self._context.document.title
        return own if own != "Seed" else title or source.name

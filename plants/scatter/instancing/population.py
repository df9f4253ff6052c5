"""Which plant each id stands for, and building the prototypes of those plants."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from plants.geometry import hashing
from plants.geometry.combine import without_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph import wire_keys
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.scope import Scope
from plants.graph.weights import weights_of
from plants.scatter import bounds, records
from plants.scatter.columns import Columns
from plants.scatter.instancing import species
from plants.scatter.instancing.tufts import build_tufts
from plants.scatter.orientation import pose_rotations
from plants.scatter.records import Record
from plants.scatter.settings import PlantSettings

_HEAVY = 10_000  # triangles: if plants this heavy would pass the limit, a sample is built first
_SAMPLE = 32


@dataclass(frozen=True, eq=False)
class Plants(Columns):
    """Individuals, wherever they may come to stand."""

    key: Array  # (n,) uint64 of the plant's own chances, which a re-roll keeps
    species: Array  # (n,) the number of its source
    prototype: Array  # (n,) uint64 that its mesh is built from
    rotation: Array  # (n, 3, 3) its turn and tilt
    scale: Array  # (n,)


@dataclass(frozen=True, eq=False)
class SpeciesBatch:
    """The plants of one species."""

    source: NodeData
    rows: Array  # of the table of plants, ascending
    prototypes: Array  # the uint64 of each distinct one
    variant: Array  # the number of each row's prototype


def _numbered_as_they_appear(keys: Array) -> tuple[Array, Array]:
    """The distinct keys, and each key's number among them."""
    distinct = np.sort(keys)
    distinct = distinct[np.append(True, distinct[1:] != distinct[:-1])[: len(keys)]]
    numbers, firsts = np.searchsorted(distinct, keys), np.full(len(distinct), len(keys))
    np.minimum.at(firsts, numbers, np.arange(len(keys)))
    return distinct[np.argsort(firsts)], np.argsort(np.argsort(firsts))[numbers]


class Population:
    """The plants of the species in a scatterer's first input. A plant depends on its id, and not on its site."""

    def __init__(self, settings: PlantSettings, edits: Sequence[Record], context: Context) -> None:
        self.shares_prototypes = bool(settings.variants)
        self._settings, self._edits, self._context = settings, edits, context
        self._sources = context.sources()
        self._weights = weights_of(settings.weights, context.document, context.node)
        self._salts = [key.salt for key in wire_keys.keys(context.document, context.node)]
        # The last build of each species, which may be too large for the cache, with its scope's key.
        self._built: dict[str, tuple[str, Geometry]] = {}

    def plants(self, ids: Array) -> Plants:
        """The plants with these ascending ids, as they were pinned and re-rolled."""
        rolls = np.zeros(len(ids), np.int64)
        for row, edit in self._edited_rows(ids):
            rolls[row] = edit.get("roll", 0)
        return self._draw_plants(ids, self._origins(ids, ids), rolls)

    def unrolled_plants(self, ids: Array, pinned: Array) -> Plants:
        """The same before any was re-rolled, and with only the pins of the ids in `pinned`."""
        return self._draw_plants(ids, self._origins(ids, pinned), np.zeros(len(ids), np.int64))

    def footprints(self, ids: Array, pinned: Array) -> tuple[Array, Array]:
        """The (n, 3) offset and the radius of a circle round each of the `unrolled_plants`, seen from above."""
        plants = self.unrolled_plants(ids, pinned)
        offsets, radii = np.zeros((len(ids), 3)), np.zeros(len(ids))
        for batch in self.batches(plants):
            if len(rows := batch.rows):
                cylinders = bounds.bounding_cylinders(self.build_prototypes(batch, 0), len(batch.prototypes))
                offsets[rows], radii[rows] = bounds.bounding_circles(
                    cylinders[batch.variant], plants.rotation[rows], plants.scale[rows]
                )
        return offsets, radii

    def batches(self, plants: Plants) -> Iterator[SpeciesBatch]:
        for number, source in enumerate(self._sources):
            rows = np.flatnonzero(plants.species == number)
            keys, variant = plants.prototype[rows], np.arange(len(rows))
            if self.shares_prototypes:
                keys, variant = _numbered_as_they_appear(keys)  # so that a higher count renumbers none
            yield SpeciesBatch(source, rows, keys, variant.astype(np.int32))

    def build_prototypes(self, batch: SpeciesBatch, detail: int) -> Geometry:
        """All at the origin, told apart by the `plant` column."""
        if not len(batch.prototypes):
            return Geometry()
        context, scope = self._context, Scope.of(batch.prototypes, detail)
        key, geometry = self._built.pop(batch.source.name, ("", Geometry()))
        if key != scope.key:
            build = partial(self._build_plants, batch.source, detail)
            sizes = replace(self._settings.tuft, scope=scope).per_plant()
            context.reserve(int(sizes.sum()), "plants")
            if sizes.sum() * _HEAVY > context.document.triangle_limit and len(scope) > _SAMPLE:
                # Each Part alone may be under the limit, so a sample tells before any takes the memory.
                noted = len(context.notes)
                context.reserve(build(batch.prototypes[:_SAMPLE]).triangle_count / _SAMPLE * sizes.sum())
                del context.notes[noted:]
            geometry = build_tufts(build, batch.prototypes, sizes, self._settings.tuft_spread)
        self._built[batch.source.name] = scope.key, geometry
        return geometry

    def _build_plants(self, source: NodeData, detail: int, keys: Array) -> Geometry:
        built = self._context.realise(self._context.build(source, Scope.of(keys, detail)))
        return without_faces(replace(built, pools=()), "backdrop")

    def _edited_rows(self, ids: Array) -> Iterator[tuple[int, Record]]:
        rows = np.searchsorted(ids, [edit["plant"] for edit in self._edits]).tolist()
        for row, edit in zip(rows, self._edits, strict=True):
            if row < len(ids) and ids[row] == edit["plant"]:
                yield row, edit

    def _origins(self, ids: Array, pinned: Array) -> Array:
        """The uint64 that each plant's chances come from: the scope's, or that of the seed in its pin."""
        origins = np.repeat(self._context.scope.ids, len(ids))
        pins = [(row, edit["pin"]) for row, edit in self._edited_rows(ids) if "pin" in edit]
        for row, pin in compress(pins, np.isin(ids[[row for row, _ in pins]], pinned)):
            origins[row] = Scope.root(records.origin_seed(pin)).ids[0]
        return origins

    def _draw_plants(self, ids: Array, origins: Array, rolls: Array) -> Plants:
        settings, salt = self._settings, self._context.node.salt
        keys = hashing.hashed(salt, origins, ids)
        rolled = np.where(rolls > 0, hashing.hashed(keys, rolls), keys) if rolls.any() else keys
        prototypes = rolled
        if settings.variants:
            drawn = (hashing.hashed("variant", keys) % np.uint64(settings.variants)).astype(np.int64)
            variant = (np.where(ids < settings.variants, ids, drawn) + rolls) % settings.variants
            prototypes = hashing.hashed(salt, origins, variant)
        scope = Scope.of(rolled)
        turn, tilt, scale = (
            replace(v, scope=scope).per_plant() for v in (settings.rotation, settings.tilt, settings.scale)
        )
        bearings = hashing.uniform("bearing", rolled) * 2 * np.pi
        rotation = pose_rotations(np.radians(turn), np.radians(tilt), bearings)
        chosen = species.choose_species(keys, self._salts, self._weights)
        return Plants(keys, chosen, prototypes, rotation, scale)

"""One run of a Seed: find sites, apply what the artist did by hand, and stand the plants up."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Pool
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.graph.scope import Scope
from plants.nodes import seed_ground
from plants.nodes.seed_nursery import Batch, Nursery
from plants.scatter import bounds, orientation, records
from plants.scatter.instancing import relaxation
from plants.scatter.sites import darts, density
from plants.scatter.sites.habitat import NOWHERE, NoRoomError
from plants.scatter.sites.packing import Fitting, Spacing
from plants.scatter.sites.space import Space

if TYPE_CHECKING:
    from plants.nodes.seed import Seed

_FEW = 400  # before more plants than this are built, a sample tells how many could fit
_SAMPLE = 24
_MARGIN = 1 + 1e-6  # so that the spacing still holds once positions are rounded for a file


class Sowing:
    """A table of sites is a table of places with the `id` of the plant at each."""

    def __init__(self, seed: Seed, context: Context) -> None:
        if 0 < seed.max_separation < seed.min_separation:
            raise SporelingError(
                f"max_separation ({seed.max_separation:g} m) is under min_separation "
                f"({seed.min_separation:g} m). Raise it, or set it to 0 to turn it off."
            )
        self._seed, self._context = seed, context
        self._key = hashing.hashed(context.seeds("layout"), seed.layout)
        self._habitat = seed_ground.habitat(seed, context, self._key)
        self._nursery = Nursery(seed, context)
        self._pins = {edit["plant"]: edit["pin"] for edit in seed.edits if "pin" in edit}
        self._moves = {edit["plant"]: edit["position"] for edit in seed.edits if "position" in edit}

    def pools(self) -> tuple[Pool, ...]:
        seed = self._seed
        sown = self._sites()
        sites = _replaced(sown, self._by_hand(self._moves))
        missing = seed.count - int((sites["id"] < seed.count).sum())
        plants = {**sites, **self._plants(sites["id"], edited=True)}
        curved = self._habitat.ground is not None and (seed.variants or (seed.sink and self._habitat.outward))
        if curved and seed.min_separation:
            plants["pivot"] = self._eased(sown, plants)
        kept = ~np.isin(sites["id"], [edit["plant"] for edit in seed.edits if "deleted" in edit])
        kept &= seed_ground.supported(self._context, sites["position"])
        if seed.strokes:
            shares = records.painted(seed.strokes, sites["position"], self._habitat.draped)
            left = hashing.uniform("paint", plants["key"]) < shares
            kept &= left | np.isin(sites["id"], [*self._pins, *self._moves])
        plants = plants if kept.all() else tables.take(plants, kept)
        pools = [self._pool(batch, plants) for batch in self._nursery.batches(plants)]
        return (replace(pools[0], missing=missing), *pools[1:])

    def _plants(self, ids: Array, edited: bool, pinned: Array | None = None) -> dict[str, Array]:
        """The plants with these ascending numbers: as `edited`, or as first drawn but for those `pinned`."""
        origins, rolls = np.repeat(self._context.scope.ids, len(ids)), np.zeros(len(ids), np.int64)
        for edit in self._seed.edits:
            row = np.searchsorted(ids, edit["plant"])
            if row < len(ids) and ids[row] == edit["plant"]:
                rolls[row] = edit.get("roll", 0) * edited
                if "pin" in edit and (edited or (pinned is not None and edit["plant"] in pinned)):
                    origins[row] = Scope.root(edit["pin"]["seed"]).ids[0]
        return self._nursery.plants(ids, origins, rolls)

    def _by_hand(self, positions: dict[int, list[float]]) -> Table:
        if not positions:
            return {**NOWHERE, "id": np.zeros(0, np.int64)}
        ids = sorted(positions)
        return {**self._habitat.settle(np.array([positions[n] for n in ids])), "id": np.array(ids, np.int64)}

    def _sites(self) -> Table:
        """In order of id. A moved plant still has its old place here, so that moving one moves no other."""
        seed = self._seed
        pins = {plant: pin for plant, pin in self._pins.items() if plant not in self._moves}
        now = self._context.document.seed, seed.layout
        # A pin that the layout would give anyway is no obstacle, so that pinning moves no other plant.
        fixed = {plant: p["position"] for plant, p in pins.items() if (p["seed"], p["layout"]) != now}
        while True:
            try:
                sites = self._scattered(self._by_hand(fixed))
            except NoRoomError as error:
                self._context.warn(f"placed 0 of {seed.count:,} plants: {error}")
                sites, advised = self._by_hand({}), True
            else:
                advised = False
            astray = {
                n: p["position"]
                for n, p in pins.items()
                if n not in fixed and not _has(sites, n, p["position"])
            }
            if not astray or advised:
                break
            fixed |= astray
        sites = _replaced(sites, self._by_hand(fixed | astray))
        ids = np.union1d(sites["id"], list(self._moves)) if self._moves else sites["id"]
        if not advised and (placed := int((ids < seed.count).sum())) < seed.count:
            self._context.warn(f"placed {placed:,} of {seed.count:,} plants. {_advice(seed)}")
        return sites

    def _scattered(self, fixed: Table) -> Table:
        seed, habitat, progress = self._seed, self._habitat, self._context.progress
        if not seed.count:
            return self._by_hand({})
        least = seed.min_separation * _MARGIN
        if not (seed.footprint or seed.max_separation or seed.clumping):
            ids = np.arange(seed.count)
            ids = ids[~np.isin(ids, fixed["id"])]
            space = Space(habitat.region, habitat.ground is None)
            places = darts.throw(
                habitat.places(self._key), space, len(ids), least, seed.attempts, fixed["position"], progress
            )
            return {**places, "id": ids[: tables.rows(places)]}
        count = min(seed.count, self._capacity()) if seed.count > _FEW else seed.count
        ids = np.union1d(np.arange(count), fixed["id"])
        offsets, radii = self._nursery.footprints(self._plants(ids, edited=False, pinned=fixed["id"]))
        most = seed.max_separation / _MARGIN
        if 0 < most < least * _MARGIN:  # equal separations ask for one exact distance
            least, most = seed.min_separation * (1 - 1e-12), seed.max_separation * (1 + 1e-12)
        fitting = Fitting(
            habitat, Spacing(least, most, seed.clumping, seed.attempts, seed.align), self._key, offsets, radii
        )
        places = fitting.run(count, {**fixed, "row": np.searchsorted(ids, fixed["id"])}, progress)
        return {**tables.without(places, "row"), "id": ids[places["row"]]}

    def _capacity(self) -> int:
        """Well over the most plants that could fit, so that no more than this are built to be measured."""
        radii = self._nursery.footprints(self._plants(np.arange(_SAMPLE), edited=False))[1]
        each = np.pi * np.median(np.maximum(radii, self._seed.min_separation / 2)) ** 2
        return _FEW + int(2 * self._habitat.surface.area / max(each, 1e-12))

    def _eased(self, sown: Table, plants: Table) -> Array:
        """Each plant's pivot, with the spacing kept. Edited plants give way last, so that they move no other."""
        least, space = self._seed.min_separation * _MARGIN, Space(self._habitat.region, False)
        touched = [edit["plant"] for edit in self._seed.edits if "roll" in edit or "position" in edit]
        first = {**sown, **self._plants(sown["id"], edited=False, pinned=sown["id"])} if touched else plants
        pivots = relaxation.eased(self._pivots(first), first, first["id"], least, space)
        if not touched:
            return pivots
        edited, result = np.isin(plants["id"], touched), self._pivots(plants)
        result[~edited] = pivots[~np.isin(sown["id"], touched)]
        return relaxation.eased(
            result, plants, plants["id"] + edited * (plants["id"].max(initial=0) + 1), least, space
        )

    def _pivots(self, everyone: Table) -> Array:
        pivots = self._unsunk(everyone)
        for batch in self._nursery.batches(everyone) if self._seed.variants else ():
            plants = _members(batch, everyone)
            if (sinking := self._sinking(batch, plants, *self._stance(plants))) is not None:
                pivots[batch.rows] += sinking
        return pivots

    def _unsunk(self, plants: Table) -> Array:
        """Pivots before any more depth is added to bury the bases."""
        return np.asarray(plants["position"] - self._habitat.ups(plants["position"]) * self._seed.sink)

    def _stance(self, plants: Table) -> tuple[Array, Array]:
        """The rotation and the scale of each plant where it stands."""
        seed, habitat = self._seed, self._habitat
        sites, rotation, scale = plants["position"], plants["pose"], plants["scale"]
        if habitat.ground is not None and (seed.align or habitat.outward):
            rotation = orientation.leanings(habitat.ups(sites), plants["normal"], seed.align) @ rotation
        if seed.edge and not habitat.region.tiles:
            scale = scale * (
                seed.edge_scale + (1 - seed.edge_scale) * density.inwardness(habitat.region, seed.edge, sites)
            )
        return rotation, scale

    def _sinking(self, batch: Batch, plants: Table, rotation: Array, scale: Array) -> Array | None:
        """The steps that bury the plants' bases, or None if none needs one."""
        ground = self._habitat.ground
        if not len(scale) or (ground is None and not (rotation[:, 2, 2] < 1).any()):
            return None
        bases = bounds.bases(self._nursery.build(batch, 0), len(batch.forms))[batch.variant]
        return orientation.sinkings(bases, rotation * scale[:, None, None], plants, ground)

    def _pool(self, batch: Batch, everyone: Table) -> Pool:
        seed, nursery, plants = self._seed, self._nursery, _members(batch, everyone)
        rotation, scale = self._stance(plants)
        position = plants["pivot"] if "pivot" in plants else self._unsunk(plants)
        sunk = seed.variants and "pivot" in plants
        sinking = None if sunk else self._sinking(batch, plants, rotation, scale)
        prototypes = nursery.build(batch, self._context.scope.detail)
        if sinking is not None and seed.variants:
            position += sinking
        elif sinking is not None:
            # A plant of its own sinks below its pivot, which then stays exactly on its site.
            steps = vectors.apply(rotation.transpose(0, 2, 1), sinking) / scale[:, None]
            lowered = np.take(steps.astype(np.float32), prototypes.plants, axis=0)
            lowered += prototypes.positions
            prototypes = prototypes.with_points(position=lowered)
        placements = {
            "id": plants["id"],
            "variant": batch.variant,
            "position": position,
            "rotation": rotation,
            "scale": scale,
            "site": plants["position"],
        }
        return Pool(
            nursery.name(batch.source),
            prototypes,
            len(batch.forms),
            placements,
            bool(seed.variants),
            self._context.node.name,
        )


def _members(batch: Batch, everyone: Table) -> Table:
    return everyone if len(batch.rows) == tables.rows(everyone) else tables.take(everyone, batch.rows)


def _replaced(sites: Table, by_hand: Table) -> Table:
    if not tables.rows(by_hand):
        return sites
    sites = tables.concatenate([tables.take(sites, ~np.isin(sites["id"], by_hand["id"])), by_hand])
    return tables.take(sites, np.argsort(sites["id"]))


def _has(sites: Table, plant: int, position: list[float]) -> bool:
    return bool((vectors.lengths(sites["position"][sites["id"] == plant] - position) < 1e-9).any())


def _advice(seed: Seed) -> str:
    size = {"disc": "radius", "ring": "band", "path": "band", "rectangle": "width", "tile": "width"}.get(
        seed.region
    )
    lower = [f"min_separation ({seed.min_separation:g} m)"] * bool(seed.min_separation)
    lower += [f"footprint ({seed.footprint:g})"] * bool(seed.footprint)
    higher = [f"{size} ({getattr(seed, size):g} m)"] if size else []
    higher += [f"max_separation ({seed.max_separation:g} m)"] * bool(seed.max_separation)
    higher += [f"attempts ({seed.attempts})"]
    return f"Lower {' or '.join(lower or ['count'])}, or raise {' or '.join(higher)}."

"""Instancing plants on sites: applying hand edits, and giving each plant its place in a pool."""

from dataclasses import dataclass, replace

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.model import Geometry, Pool
from plants.geometry.schema import PLACEMENTS
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.scatter import bounds, inputs, records
from plants.scatter.instancing.population import Plants, Population, SpeciesBatch
from plants.scatter.instancing.relaxation import relax_pivots
from plants.scatter.instancing.sinking import level_sink_offsets, sink_offsets
from plants.scatter.instancing.species import species_name
from plants.scatter.instancing.strokes import stroke_density
from plants.scatter.settings import HandEditSettings
from plants.scatter.sites.table import Layout, Sites


def instance_plants(
    population: Population, layout: Layout, by_hand: HandEditSettings, context: Context
) -> tuple[Pool, ...]:
    """A pool for each species, with a plant on each site that the artist has not cleared."""
    moved = Sites.by_hand(records.moved_positions(by_hand.edits) if layout.has_ground else {}, layout.ground)
    sites = layout.sites.overridden_by(moved)
    plants, placer = population.plants(sites.id), _Placer(population, layout, context)
    touched = [edit["plant"] for edit in by_hand.edits if "roll" in edit or "position" in edit]
    pivots = placer.relaxed_pivots(sites, plants, touched) if placer.sinking_crowds else None
    kept = np.flatnonzero(_kept(sites, plants, layout, by_hand, context))
    sites, plants = sites.subset(kept), plants.subset(kept)
    first, *others = (
        placer.pool(batch, sites, plants, None if pivots is None else pivots[kept[batch.rows]])
        for batch in population.batches(plants)
    )
    return replace(first, missing=layout.missing), *others


def _kept(sites: Sites, plants: Plants, layout: Layout, by_hand: HandEditSettings, context: Context) -> Array:
    """Which plants are not deleted or painted away, and still have their ground."""
    kept = ~np.isin(sites.id, [edit["plant"] for edit in by_hand.edits if "deleted" in edit])
    kept &= inputs.still_on_ground(context, sites.position)
    if by_hand.strokes:
        shares = stroke_density(by_hand.strokes, sites.position, layout.ground.drape_points)
        held = [edit["plant"] for edit in by_hand.edits if "pin" in edit or "position" in edit]
        kept &= (hashing.uniform("paint", plants.key) < shares) | np.isin(sites.id, held)
    return kept


@dataclass(frozen=True)
class _Placer:
    """Its methods take tables of sites and of plants whose rows match."""

    population: Population
    layout: Layout
    context: Context

    @property
    def sinking_crowds(self) -> bool:
        """Whether sinking can bring pivots closer than their sites."""
        ground = self.layout.ground
        pivots_sink = self.population.shares_prototypes or (ground.sink and ground.outward)
        return ground.surface is not None and bool(pivots_sink and self.layout.separation)

    def relaxed_pivots(self, sites: Sites, plants: Plants, touched: list[int]) -> Array:
        """(n, 3) pivots that keep the spacing. The `touched` ids give way last, so that they move no other."""
        chosen, least = self.layout.sites, self.layout.separation
        unedited = self.population.unrolled_plants(chosen.id, chosen.id) if touched else plants
        relaxed = relax_pivots(self._pivots(chosen, unedited), chosen, chosen.id, least, self.layout.space)
        if not touched:
            return relaxed
        edited, pivots = np.isin(sites.id, touched), self._pivots(sites, plants)
        pivots[~edited] = relaxed[~np.isin(chosen.id, touched)]
        ranks = sites.id + edited * (sites.id.max(initial=0) + 1)
        return relax_pivots(pivots, sites, ranks, least, self.layout.space)

    def pool(self, batch: SpeciesBatch, sites: Sites, plants: Plants, pivots: Array | None) -> Pool:
        """One species. `pivots` are those of the batch's rows, if they have been relaxed."""
        sites, shared = sites.subset(batch.rows), self.population.shares_prototypes
        rotation, scale = self._transforms(sites, plants.subset(batch.rows))
        position = self._unburied_pivots(sites) if pivots is None else pivots
        buried = shared and pivots is not None
        offsets = None if buried else self._sink_offsets(batch, sites, rotation, scale)
        prototypes = self.population.build_prototypes(batch, self.context.scope.detail)
        if offsets is not None and shared:
            position += offsets
        elif offsets is not None:
            # A plant of its own sinks below its pivot, which then stays exactly on its site.
            local = vectors.apply(rotation.transpose(0, 2, 1), offsets) / scale[:, None]
            prototypes = _shifted_prototypes(prototypes, local)
        placements = {
            "id": sites.id,
            "variant": batch.variant,
            "position": position,
            "rotation": rotation,
            "scale": scale,
            "site": sites.position,
        }
        name = species_name(batch.source, self.context)
        return Pool(
            name,
            prototypes,
            len(batch.prototypes),
            PLACEMENTS.select(placements),
            shared,
            self.context.node.name,
        )

    def _pivots(self, sites: Sites, plants: Plants) -> Array:
        pivots = self._unburied_pivots(sites)
        for batch in self.population.batches(plants) if self.population.shares_prototypes else ():
            own = sites.subset(batch.rows)
            offsets = self._sink_offsets(batch, own, *self._transforms(own, plants.subset(batch.rows)))
            if offsets is not None:
                pivots[batch.rows] += offsets
        return pivots

    def _unburied_pivots(self, sites: Sites) -> Array:
        """Pivots before any more depth is added to bury the bases."""
        ground = self.layout.ground
        return np.asarray(sites.position - ground.up_vectors(sites.position) * ground.sink)

    def _transforms(self, sites: Sites, plants: Plants) -> tuple[Array, Array]:
        """The rotation and the scale of each plant where it stands."""
        ground, rotation, scale = self.layout.ground, plants.rotation, plants.scale
        if ground.leans_plants:
            rotation = ground.lean_rotations(sites.position, sites.normal) @ rotation
        if self.layout.scale_at is not None:
            scale = scale * self.layout.scale_at(sites.position)
        return rotation, scale

    def _sink_offsets(self, batch: SpeciesBatch, sites: Sites, rotation: Array, scale: Array) -> Array | None:
        """The (n, 3) steps that bury the plants' bases, or None if none needs one."""
        surface = self.layout.ground.surface
        if not len(sites) or (surface is None and not (rotation[:, 2, 2] < 1).any()):
            return None
        bases = bounds.base_corners(self.population.build_prototypes(batch, 0), len(batch.prototypes))
        if surface is None:
            return level_sink_offsets(bases, batch.variant, rotation[:, 2, :2] * scale[:, None])
        return sink_offsets(bases[batch.variant], rotation * scale[:, None, None], sites, surface)


def _shifted_prototypes(prototypes: Geometry, steps: Array) -> Geometry:
    positions = np.take(steps.astype(np.float32), prototypes.plants, axis=0)
    positions += prototypes.positions
    return prototypes.with_points(position=positions)

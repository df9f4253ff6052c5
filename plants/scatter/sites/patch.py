"""Choosing sites for an exact count of plants, each clear of the earlier ones and of those that are pinned."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import hashing, vectors
from plants.geometry.tables import Array
from plants.graph.cache import Note
from plants.graph.context import Context
from plants.scatter import inputs, records
from plants.scatter.errors import NoRoomError
from plants.scatter.grounds.ground import Ground
from plants.scatter.settings import PatchSettings
from plants.scatter.sites import density, from_settings, regions
from plants.scatter.sites.darts import throw_darts
from plants.scatter.sites.habitat import Habitat
from plants.scatter.sites.packing import CirclePacker, Spacing
from plants.scatter.sites.regions import Region
from plants.scatter.sites.space import Space
from plants.scatter.sites.table import NO_SITES, Layout, Sites

# Given ascending ids, and those of them that pins hold: the (n, 3) offset from its site and the (n,) radius
# of a circle round each plant, seen from above.
Footprints: TypeAlias = Callable[[Array, Array], tuple[Array, Array]]

_FEW = 400  # before more plants than this are built, a sample tells how many could fit
_SAMPLE = 24
_MARGIN = 1 + 1e-6  # so that the spacing still holds once positions are rounded for a file
_SAME_SITE = 1e-5  # metres. Footprints are measured in float32, whose last digits differ between processors
_SIZE_SETTING = {"disc": "radius", "ring": "band", "path": "band", "rectangle": "width", "tile": "width"}


def choose_sites(settings: PatchSettings, footprints: Footprints, context: Context) -> Layout:
    """It warns if the plants do not all fit, or if no place suits them. All levels of detail share the result."""

    def choose() -> tuple[Layout, list[Note]]:
        noted = len(context.notes)
        layout = _chosen_sites(settings, footprints, context)
        notes, context.notes[noted:] = context.notes[noted:], []
        return layout, notes

    evaluator = context.evaluator
    key = ("sites", evaluator.recipes[context.node.name].whole, context.scope.at_detail(0).key)
    layout, notes = evaluator.memo.get(key, choose)
    context.notes.extend(notes)
    return layout


def _chosen_sites(settings: PatchSettings, footprints: Footprints, context: Context) -> Layout:
    if 0 < settings.max_separation < settings.min_separation:
        raise SporelingError(
            f"max_separation ({settings.max_separation:g} m) is under min_separation "
            f"({settings.min_separation:g} m). Raise it, or set it to 0 to turn it off."
        )
    key = hashing.hashed(context.seeds("layout"), settings.layout)
    try:
        habitat = _habitat_of(settings, key, context)
    except NoRoomError as error:
        context.warn(f"placed 0 of {settings.count:,} plants: {error}")
        return _groundless_layout(settings)
    sampler = _Sampler(settings, habitat, key, footprints, context.progress)
    sites, no_room = _sites_round_pins(sampler, context.document.seed)
    moved = records.moved_positions(settings.edits)
    ids = np.union1d(sites.id, list(moved)) if moved else sites.id
    placed = int((ids < settings.count).sum())
    if no_room:
        context.warn(f"placed {placed:,} of {settings.count:,} plants: {no_room}")
    elif placed < settings.count:
        context.warn(f"placed {placed:,} of {settings.count:,} plants. {_crowding_advice(settings)}")
    edge = _edge(settings)
    scale_at = partial(_edge_scales, habitat.region, edge, settings.edge_scale) if edge else None
    separation = settings.min_separation * _MARGIN
    return Layout(sites, habitat.ground, habitat.space, separation, settings.count - placed, scale_at)


def _groundless_layout(settings: PatchSettings) -> Layout:
    centre = np.array(settings.centre)
    space = Space(regions.disc(centre, settings.radius), level=True)
    return Layout(NO_SITES, Ground(None, centre), space, missing=settings.count, has_ground=False)


def _habitat_of(settings: PatchSettings, key: Array, context: Context) -> Habitat:
    surface, centre = inputs.ground_surface(context), np.array(settings.centre)
    region = from_settings.region_of(settings, settings.radius, surface)
    rules = from_settings.density_rules(settings, region, _edge(settings), int(key[0]) % 2**32, context.warn)
    return Habitat(
        region,
        from_settings.ground_of(settings, surface, centre),
        (settings.min_slope, settings.max_slope),
        [from_settings.height_rule(settings, centre), *rules],
        from_settings.avoidance_of(settings, context),
        from_settings.gathering_of(settings, context),
    )


def _edge(settings: PatchSettings) -> float:
    return 0.0 if settings.region == "tile" else settings.edge


def _edge_scales(region: Region, edge: float, least: float, positions: Array) -> Array:
    return np.asarray(least + (1 - least) * density.edge_falloff(region, edge, positions))


@dataclass(frozen=True)
class _Sampler:
    settings: PatchSettings
    habitat: Habitat
    key: Array
    footprints: Footprints
    progress: Callable[[float], None]

    def sample_sites(self, fixed: Sites) -> Sites:
        """Sites for all but the `fixed` plants, and clear of them."""
        settings = self.settings
        if not settings.count:
            return NO_SITES
        if settings.footprint or settings.max_separation or settings.clumping:
            return self._packed_sites(fixed)
        ids = np.arange(settings.count)
        ids = ids[~np.isin(ids, fixed.id)]
        candidates, least = self.habitat.candidates(self.key), settings.min_separation * _MARGIN
        darts = throw_darts(
            candidates, self.habitat.space, len(ids), least, settings.attempts, fixed.position, self.progress
        )
        return Sites(ids[: len(darts)], darts.position, darts.normal)

    def _packed_sites(self, fixed: Sites) -> Sites:
        settings = self.settings
        count = min(settings.count, self._capacity()) if settings.count > _FEW else settings.count
        ids = np.union1d(np.arange(count), fixed.id)
        least, most = settings.min_separation * _MARGIN, settings.max_separation / _MARGIN
        if 0 < most < least * _MARGIN:  # equal separations ask for one exact distance
            least, most = settings.min_separation * (1 - 1e-12), settings.max_separation * (1 + 1e-12)
        spacing = Spacing(least, most, settings.clumping, settings.attempts)
        packer = CirclePacker(self.habitat, spacing, self.key, *self._clear_circles(ids, fixed.id))
        packed = packer.pack_sites(count, replace(fixed, id=np.searchsorted(ids, fixed.id)), self.progress)
        return replace(packed, id=ids[packed.id])

    def _clear_circles(self, ids: Array, pinned: Array) -> tuple[Array, Array]:
        """The (n, 3) offset and the radius of the circle that each plant keeps clear."""
        if not (share := self.settings.footprint):
            return np.zeros((len(ids), 3)), np.zeros(len(ids))
        offsets, radii = self.footprints(ids, pinned)
        return offsets * min(share, 1), radii * share

    def _capacity(self) -> int:
        """Well over the most plants that could fit, so that no more than this are built to be measured."""
        radii = self._clear_circles(np.arange(_SAMPLE), NO_SITES.id)[1]
        each = np.pi * np.median(np.maximum(radii, self.settings.min_separation / 2)) ** 2
        return _FEW + int(2 * self.habitat.surface.area / max(each, 1e-12))


def _sites_round_pins(sampler: _Sampler, seed: int) -> tuple[Sites, NoRoomError | None]:
    """The sites, pinned ones included, and the reason if there is no place at all."""
    settings, ground = sampler.settings, sampler.habitat.ground
    fixed, expected = records.pinned_positions(settings.edits, seed, settings.layout)
    while True:
        try:
            sites = sampler.sample_sites(obstacles := Sites.by_hand(fixed, ground))
        except NoRoomError as error:
            return Sites.by_hand(fixed | expected, ground), error
        astray = _astray(sites, {n: at for n, at in expected.items() if n not in fixed})
        if not astray:
            return sites.overridden_by(obstacles), None
        fixed |= astray


def _astray(sites: Sites, expected: records.Positions) -> records.Positions:
    """Those of the expected plants that have no site, or have another."""
    if not expected:
        return {}
    ids, positions = np.array(list(expected)), np.array(list(expected.values()))
    found, ours, theirs = np.intersect1d(ids, sites.id, assume_unique=True, return_indices=True)
    standing = set(found[vectors.lengths(sites.position[theirs] - positions[ours]) < _SAME_SITE].tolist())
    return {plant: position for plant, position in expected.items() if plant not in standing}


def _crowding_advice(settings: PatchSettings) -> str:
    size = _SIZE_SETTING.get(settings.region)
    lower = [f"min_separation ({settings.min_separation:g} m)"] * bool(settings.min_separation)
    lower += [f"footprint ({settings.footprint:g})"] * bool(settings.footprint)
    higher = [f"{size} ({getattr(settings, size):g} m)"] if size else []
    higher += [f"max_separation ({settings.max_separation:g} m)"] * bool(settings.max_separation)
    higher += [f"attempts ({settings.attempts})"]
    return f"Lower {' or '.join(lower or ['count'])}, or raise {' or '.join(higher)}."

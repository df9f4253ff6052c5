"""Placing one tile of one layer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.tables import Array, Table
from plants.levels.area import Area
from plants.levels.curves import near_cells
from plants.levels.habitat import Habitat, suited
from plants.levels.instances import packed_pose
from plants.scatter.instancing.species import choose_species
from plants.scatter.records import Record

if TYPE_CHECKING:
    from plants.levels.landscape import Landscape
    from plants.levels.layer_plan import LayerPlan

_FULL_SIZE = 0.85  # of a layer's density: where it has more, plants do not shrink


def place_tile(layer: LayerPlan, landscape: Landscape, tile: tuple[int, int]) -> Table:
    """`INSTANCES` for all of its plants, whatever the level's size."""
    area = layer.pattern.area_of(tile)
    thickest = max((stroke["density"] * layer.painted for stroke in layer.strokes_in(area)), default=0)
    most = max(layer.most * layer.settings.coverage, thickest)
    ids, plan, needs = layer.pattern.candidates(tile, most)
    places = _habitat(layer, landscape, ids, plan.astype(landscape.precision), area)
    places, share, _ = suited(layer, landscape, places, needs)
    kept = _have_room(layer, landscape, places["_plan"], area)
    if len(layer.gone):
        kept &= ~np.isin(places["_id"], layer.gone)
    if not kept.all():
        places, share = places.subset(np.flatnonzero(kept)), share[kept]
    plants = _plants(layer, landscape, places, share)
    if moved := layer.moved_into(tile):
        plan = np.array([edit["position"][:2] for edit in moved], landscape.precision)
        by_hand = _habitat(layer, landscape, np.array([edit["plant"] for edit in moved]), plan, area)
        # Off the ground, one keeps the height that it was given.
        np.copyto(
            by_hand["height"], [edit["position"][2] for edit in moved], where=np.isnan(by_hand["height"])
        )
        plants = tables.concatenate([plants, _plants(layer, landscape, by_hand, np.ones(len(moved)))])
    return plants


def _habitat(layer: LayerPlan, landscape: Landscape, ids: Array, plan: Array, area: Area) -> Habitat:
    known = {"id": hashing.hashed(layer.key, ids), "_id": ids, "_plan": plan}
    return Habitat(landscape, layer, known, area)


def _have_room(layer: LayerPlan, landscape: Landscape, plan: Array, area: Area) -> Array:
    """Whether each place is clear of the earlier layers' plants. Neither may stand in the other's room."""
    from scipy.spatial import cKDTree

    free = np.ones(len(plan), bool)
    for other in landscape.before(layer) if len(plan) else ():
        gap = max(other.settings.room, layer.settings.room)
        if other.settings.room and len(taken := landscape.positions(other, area.widened(gap))):
            rows = np.flatnonzero(near_cells(plan, taken, gap) & free)
            tree = cKDTree(taken[:, :2], balanced_tree=False, compact_nodes=False)
            free[rows] = np.isinf(tree.query(plan[rows], distance_upper_bound=gap)[0])
    return free


def _plants(layer: LayerPlan, landscape: Landscape, places: Habitat, share: Array) -> dict[str, Array]:
    own, ids, keys = layer.settings, places["_id"], places["id"]
    position = np.empty((len(ids), 3), landscape.precision)
    position[:, :2], position[:, 2] = places["_plan"], places["height"] - own.sink
    scale, turn = own.scale.over(places), own.rotation.over(places)
    if share.min(initial=1) < _FULL_SIZE:
        scale *= own.edge_scale + (1 - own.edge_scale) * vectors.smoothstep(0, _FULL_SIZE, share)
    variant = (keys >> np.uint64(32)).astype(np.uint32) % np.uint32(own.variants)
    for row, edit in _edited_rows(layer, ids):
        scale[row], turn[row] = edit.get("scale", scale[row]), edit.get("turn", turn[row])
        variant[row] = (int(variant[row]) + edit.get("roll", 0)) % own.variants
    species = choose_species(keys, layer.salts, layer.weights) if len(layer.salts) > 1 else 0
    return {
        "id": ids,
        "position": position,
        "scale": scale.astype(np.float32),
        "pose": packed_pose(turn, _ups(layer, places)),
        "prototype": (species * own.variants + variant).astype(np.uint16),
    }


def _edited_rows(layer: LayerPlan, ids: Array) -> Sequence[tuple[int, Record]]:
    rows = np.flatnonzero(np.isin(ids, list(layer.edits))).tolist() if layer.edits else []
    return [(row, layer.edits[int(ids[row])]) for row in rows]


def _ups(layer: LayerPlan, places: Habitat) -> Array | None:
    """The (n, 3) unit axes of plants that lean; None if none does."""
    own = layer.settings
    if not own.align and own.tilt.stored == 0:
        return None
    ups = places["_normal"] * own.align + (0, 0, 1 - own.align)
    if own.tilt.stored != 0:
        lean = np.tan(np.radians(own.tilt.over(places)), dtype=np.float32)
        bearing = (places["id"] & np.uint64(0xFFFF)).astype(np.float32) * np.float32(np.pi / 2**15)
        ups[:, 0] += lean * np.cos(bearing)
        ups[:, 1] += lean * np.sin(bearing)
    return vectors.unit(ups)

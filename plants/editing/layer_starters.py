"""What a new Layer starts with, by what its species is, so that it looks right at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from plants.base.errors import NodeError
from plants.geometry import vectors
from plants.graph import kit_use
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.levels.assembly import prototypes_of
from plants.levels.pattern import FINEST

Values = dict[str, Any]

VARIANTS = 3
_TREE, _SHRUB = 4.0, 0.85  # metres: the least heights, of which a shrub on cards needs twice
_CARDS = 150  # triangles: a plant with no more may cover the ground
_TRIANGLES = 900  # a square metre, for small plants that are modelled in full
_DRIFTS: Values = {"patchiness": 1, "patch_cover": 0.35}


@dataclass(frozen=True)
class Measure:
    height: float
    radius: float  # of its crown
    triangles: float
    is_rigid: bool  # it is not mostly cut-outs, and the wind does not move it
    kits: frozenset[str]

    @property
    def is_tree(self) -> bool:
        return self.height >= _TREE and (self.height > self.radius or not self.is_rigid)

    @property
    def size(self) -> float:
        return max(self.height, self.radius)


def measured(source: NodeData, context: Context) -> Measure:
    """Of the very plants that the context's Layer will show in summer, which the cache then holds."""
    plants = prototypes_of(source, context, VARIANTS, 0.5)
    if not len(plants.faces):
        raise NodeError(source.name, "it has no faces, so there is nothing to cover a level with.")
    own = Document(tuple(context.document.below(source.name)))
    documents = [own, *(node.copy.document for node in own.nodes if node.copy and node.copy.document)]
    cut_out = [number for number, material in enumerate(plants.materials) if material.uses_alpha]
    moves = (
        plants.points.get("wind", np.zeros(0)).any() or np.isin(plants.face_materials, cut_out).mean() > 0.5
    )
    height = max(float(plants.positions[:, 2].max()), 1e-3)
    return Measure(
        height,
        max(float(np.percentile(vectors.lengths(plants.positions[:, :2]), 90)), height / 8),
        plants.triangle_count / VARIANTS,
        not moves,
        frozenset(kit for document in documents for kit in kit_use.kits_used(document)),
    )


def starting_values(plant: Measure, others: list[NodeData]) -> Values:
    """Plain values for a layer of this plant, among the level's other layers."""
    trees = [layer.name for layer in others if _number(layer, "canopy") >= _TREE / 2]
    if plant.is_tree:
        values = _tree(plant, is_first=not trees)
    elif "mushroom" in plant.kits and plant.height < _SHRUB:
        values = _fungus(plant)
    elif plant.is_rigid and plant.height < 2.5 * plant.radius:
        values = _prop(plant)
    elif plant.height >= _SHRUB * (1 if plant.is_rigid or plant.triangles > _CARDS else 2):
        values = _shrub(plant)
    else:
        has_carpet = any(not _number(n, "room") and _number(n, "patchiness") < 0.5 for n in others)
        values = _cover(plant, has_carpet)
    if not trees:  # there is no shade to seek, and it would only thin them out
        values = {k: v for k, v in values.items() if k not in ("likes_shade", "likes_edges") or v < 0}
    if not plant.is_tree:
        values["draw_distance"] = max(70 * (plant.size * (1 + plant.is_rigid)) ** 0.75, 20)
    values["min_separation"] = max(values["min_separation"], FINEST)
    values["density"] = min(values["density"], 0.5 / values["min_separation"] ** 2)
    return {"variants": VARIANTS} | {
        name: float(f"{value:.2g}") if isinstance(value, float) else value for name, value in values.items()
    }


def precedence(layer: NodeData) -> tuple[float, float]:
    """Higher for those that should take their room first: trees, then shrubs, and ground cover last."""
    return _number(layer, "canopy"), _number(layer, "room")


def _number(layer: NodeData, setting: str) -> float:
    value = layer.value(setting)
    return float(value) if isinstance(value, int | float) else 0.0


def _tree(plant: Measure, is_first: bool) -> Values:
    """The first makes a wood, and later ones stand in groves in its gaps."""
    radius = plant.radius
    grove = {"patchiness": 0.9, "patch_size": 6 * radius, "patch_cover": 0.45, "likes_shade": -0.6}
    return {
        "density": 0.4 / radius**2,
        "min_separation": 0.85 * radius,
        "room": 0.14 * radius,
        "canopy": radius,
        "edge_scale": 0.75,
        "max_slope": 36,
        "path_gap": 0.25 * radius,
        **({"patchiness": 0.4, "patch_size": 7 * radius, "patch_cover": 0.65} if is_first else grove),
    }


def _shrub(plant: Measure) -> Values:
    radius = plant.radius
    return {
        **_DRIFTS,
        "density": min(0.4 / radius**2, _TRIANGLES / 2 / plant.triangles),
        "min_separation": 0.85 * radius,
        "room": 0.3 * radius,
        "canopy": 0.7 * radius if radius > 1 else 0,
        "likes_edges": 0.6,
        "patch_size": 6 + 4 * radius,
        "edge_scale": 0.45,
        "max_slope": 42,
        "path_gap": 0.5 * radius,
    }


def _prop(plant: Measure) -> Values:
    """A rock or a log."""
    radius = plant.radius
    return {
        "density": min(0.006 / radius**2, 0.3),
        "min_separation": 2.5 * radius,
        "room": 0.7 * radius,
        "patchiness": 0.8,
        "patch_size": 9,
        "patch_cover": 0.35,
        "path_gap": radius,
        "in_clearings": 0.6,
        "scale": "0.7..1.8",
        "align": 1,
    }


def _fungus(plant: Measure) -> Values:
    return {
        "density": min(0.025 / plant.size**2, 2.0),
        "min_separation": 2.5 * plant.radius,
        "room": max(plant.size, 0.15),
        "likes_shade": 0.9,
        "patchiness": 1,
        "patch_size": 1.8,
        "patch_cover": 0.12,
        "edge_scale": 0.9,
    }


def _cover(plant: Measure, has_carpet: bool) -> Values:
    """Low grass on cards is the level's carpet. All else grows in drifts."""
    radius = plant.radius
    values: Values = {
        "density": min(1.15 / radius**2, _TRIANGLES / plant.triangles),
        "min_separation": 0.5 * radius,
        "room": 0,
        "align": 1 if plant.height < radius else 0.5,
        "max_slope": 48,
    }
    if plant.height < radius / 3:  # litter
        return values | {
            "density": 0.4 * values["density"],
            "likes_shade": 0.9,
            **_DRIFTS,
            "patch_cover": 0.7,
        }
    if "fern" in plant.kits:
        shy = {"density": 0.5 * values["density"], "room": 0.3 * radius, "likes_shade": 0.6, "path_gap": 0.2}
        return values | _DRIFTS | shy | {"patch_size": 11, "patch_cover": 0.42}
    values |= {"in_clearings": 1, "likes_shade": -0.55}
    if plant.triangles <= _CARDS and plant.height < radius and plant.kits == {"grass"} and not has_carpet:
        return values | {"edge_scale": 0.6, "on_paths": 0.03}
    return values | _DRIFTS | {"density": 0.55 * values["density"], "patch_size": 6, "likes_shade": -0.75}

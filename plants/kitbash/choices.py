"""The shapes that a Part picks from: a kit's, or those that networks build."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import hashing, tables
from plants.geometry.combine import PlantIndex
from plants.geometry.tables import Array, Table
from plants.graph import wire_keys
from plants.graph.attachment import INHERITED
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.scope import Scope
from plants.kitbash import lookup
from plants.kitbash.kit import KitPart
from plants.kitbash.part_settings import PartSettings, ShapeSettings
from plants.kitbash.shape import Shape, from_geometry, load_shape

_NETWORK_VARIANTS = 8  # how many shapes are built from a network that differs each time
# Elements share a network's shape while their age, health and season are within one step of each other. The
# more of those that it reads, the fewer steps each gets.
_STEPS = {1: 40, 2: 20, 3: 10}


@dataclass(frozen=True)
class Choice:
    shapes: Mapping[str, Shape]

    def pick(self, elements: Table) -> tuple[list[Shape], Array]:
        """The shapes in use, and the number of each element's."""
        # The highest hash wins, so that ticking one more shape changes only the picks that it wins.
        numbers = np.argmax([hashing.hashed(name, elements["id"]) for name in self.shapes], axis=0)
        return list(self.shapes.values()), numbers


def kit_choice(part: ShapeSettings, context: Context) -> Choice:
    offers, warnings = lookup.ticked(context.document, part.kit, part.part, part.shapes)
    shapes = {}
    for name, offer in offers.items():
        try:
            shapes[name] = load_shape(offer, context.scope.detail)
        except SporelingError as error:
            warnings.append(f"the shape {name} is left out. {error}")
    for warning in warnings or ([] if shapes else ["no shape is ticked, so it does not appear."]):
        context.warn(warning)
    return Choice(shapes)


@dataclass(frozen=True)
class _Network:
    context: Context
    source: NodeData
    placement: KitPart
    follows_sweep: bool

    @property
    def attributes(self) -> list[str]:
        """Those of an element's that its formulas read."""
        return [
            name for name in INHERITED if name in self.context.evaluator.recipes[self.source.name].attributes
        ]

    def build(self, variants: Array, columns: Table) -> list[Shape]:
        """A shape for each of these variants, with the attributes in its row of `columns`."""
        context, count = self.context, len(variants)
        scope = Scope.of(hashing.hashed(context.node.salt, variants), 0, **columns)
        full, level = (
            PlantIndex(context.build(self.source, scope.at_detail(detail)), count)
            for detail in (0, context.scope.detail)
        )
        shapes = (
            from_geometry(full.copies(row), level.copies(row), self.follows_sweep)
            for row in np.arange(count)[:, None]
        )
        return [replace(shape, part=self.placement) for shape in shapes]


@dataclass(frozen=True)
class _NetworkChoice(Choice):
    origins: list[tuple[_Network, int]]  # the network and the variant of each shape

    def pick(self, elements: Table) -> tuple[list[Shape], Array]:
        shapes, picks = super().pick(elements)
        numbers = picks.copy()
        for network in {id(network): network for network, _ in self.origins if network.attributes}.values():
            rows = np.flatnonzero(np.array([origin is network for origin, _ in self.origins])[picks])
            if not len(rows):
                continue
            steps = _STEPS[len(network.attributes)]
            columns = {name: np.rint(elements[name][rows] * steps) / steps for name in network.attributes}
            is_random = network.context.evaluator.recipes[network.source.name].is_random
            variants = np.array([variant for _, variant in self.origins])[picks[rows]] * is_random
            firsts, places = tables.distinct_rows(variants, *columns.values())
            numbers[rows] = len(shapes) + places
            shapes += network.build(variants[firsts], tables.take(columns, firsts))
        return shapes, numbers


def network_choice(part: PartSettings, context: Context) -> Choice:
    """The shapes of the `shape` input. Unless `on` says otherwise, they go and fit as the kit's part would."""
    offers = lookup.ticked(context.document, part.kit, part.part, ("*",))[0] if part.on == "auto" else {}
    placement = next((replace(offer.part, layout="none") for offer in offers.values()), KitPart())
    recipes, shapes, origins = context.evaluator.recipes, {}, []
    for source, key in zip(
        context.sources("shape"), wire_keys.keys(context.document, context.node), strict=True
    ):
        network = _Network(context, source, placement, part.follow_sweep)
        variants = np.arange(_NETWORK_VARIANTS if recipes[source.name].varies else 1)
        built = network.build(variants, {n: np.full(len(variants), INHERITED[n]) for n in network.attributes})
        # Each variant has its own chance of being picked, and a node put above a network must not add to those.
        if not recipes[key.name].varies and all(_are_alike(shape, built[0]) for shape in built):
            built = built[:1]
        for variant, shape in enumerate(built):
            if len(shape.mesh.faces) or network.attributes:
                shapes[f"{key.salt} {variant}"] = shape
                origins.append((network, variant))
    if not shapes:
        context.warn("its shape input gives no faces, so it does not appear.")
    return _NetworkChoice(shapes, origins)


def _are_alike(one: Shape, other: Shape) -> bool:
    return (
        np.array_equal(one.full.positions, other.full.positions)
        and one.full.materials == other.full.materials
    )

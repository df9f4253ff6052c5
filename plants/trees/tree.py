"""Growing whole trees. The first Branch grows every level below it, so that each can be meshed knowing the rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from plants.geometry import tables
from plants.geometry.material import Material
from plants.geometry.tables import Array, Table
from plants.graph.cache import Memo, Note
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.evaluator import blamed_on
from plants.trees import ageing, envelope, losses, thickness
from plants.trees.foliage import Sprays, place_sprays
from plants.trees.growth import grow
from plants.trees.settings import BranchSettings, FoliageSettings
from plants.trees.shade import Shade
from plants.trees.sprouting import limb_starts, tree_table, trunk_starts
from plants.trees.stems import STEMS, Stems

_BEND = 1.7  # the bend weight rises as this power of the height


@dataclass(frozen=True)
class Bark:
    settings: BranchSettings
    material: Material
    aspect: float

    @staticmethod
    def of(branch: BranchSettings, context: Context) -> Bark:
        return Bark(branch, branch.bark_material(context), branch.bark_aspect(context))


@dataclass(eq=False)
class Level:
    """One Branch node on one parent. It changes only while its tree is being grown."""

    branch: BranchSettings
    salt: int
    parent: Level | None
    stems: Stems
    bark: Bark
    levels: dict[str, Level] = field(default_factory=dict)  # by the names of their nodes
    sprays: dict[str, Sprays] = field(default_factory=dict)

    def walk(self) -> Iterator[Level]:
        """Itself, and then all that grow on it, each after its parent."""
        yield self
        for level in self.levels.values():
            yield from level.walk()


@dataclass(frozen=True, eq=False)
class Trees:
    """All the trees of one scope, at no level of detail."""

    table: Table  # a row for each, with the `height` of its trunk
    trunks: Level
    notes: tuple[Note, ...]
    memo: Memo = field(default_factory=Memo)

    def __len__(self) -> int:
        return tables.rows(self.table)

    @property
    def sprays(self) -> list[Sprays]:
        return [sprays for level in self.trunks.walk() for sprays in level.sprays.values()]

    @cached_property
    def _shade(self) -> Shade | None:
        if not self.trunks.branch.occlusion or not any(map(len, self.sprays)):
            return None
        points, plants, areas = (
            np.concatenate([s.table[name] for s in self.sprays]) for name in ("middle", "plant", "area")
        )
        return Shade(points, plants, areas, len(self))

    def brightness(self, points: Array, plants: Array) -> Array:
        """(n,) what baked occlusion multiplies a colour by."""
        if self._shade is None:
            return np.ones(len(points), np.float32)
        # Leaves pass light on, and even the outermost see only part of the sky.
        light = np.minimum(self._shade.light(points, plants) * np.float32(1.4), 1) ** np.float32(1.3)
        return np.asarray(1 - np.float32(self.trunks.branch.occlusion) * (1 - light))

    def bend_weights(self, heights: Array, plants: Array) -> Array:
        """Those of the wind. They depend on height alone, so the trunk's bending opens no join."""
        share = (heights / self.table["height"].astype(np.float32)[plants]).clip(0, 1).astype(np.float32)
        return np.asarray(share ** np.float32(_BEND) * self.table["bend"].astype(np.float32)[plants])


def grow_trees(branch: BranchSettings, context: Context) -> Trees:
    """Those of a Branch that has no Branch for a parent. Every level of detail shares them."""
    scope = context.scope.at_detail(0)
    key = ("trees", context.evaluator.recipes[context.node.name].whole, scope.key)
    trees = context.evaluator.memo.get(
        key, lambda: _grow(branch, Context(context.evaluator, context.node, scope))
    )
    context.notes.extend(trees.notes)
    return trees


def _grow(branch: BranchSettings, context: Context) -> Trees:
    table = tree_table(branch, context)
    stems = grow(branch, context, trunk_starts(branch, context, table), is_trunk=True)
    room = envelope.room_of(branch, context, table, stems)
    stems = envelope.clipped(stems, room, is_trunk=True)
    trunks = Level(branch, context.node.salt, None, stems, Bark.of(branch, context))
    waiting = list(_grow_levels(trunks, context, room))
    _thicken(trunks, trunks.stems["girth"], branch.pipe_exponent.over(table))
    for level, foliage, own in waiting:
        limbs = level.stems["parent"] if level.parent and level.parent.parent else np.arange(len(level.stems))
        with blamed_on(own.node):
            level.sprays[own.node.name] = place_sprays(foliage, own, level.stems, limbs, table, room)
    _drop_losses(trunks, np.zeros(0, bool))
    table |= {
        "height": room.heights,
        "bend": np.minimum(2 * branch.flex.over(table), 1),
        "flare": branch.flare.over(table) * ageing.factor("flare", table),
        "lobes": branch.lobes.over(table),
    }
    return Trees(table, trunks, tuple(context.notes))


def _growers(context: Context, sources: list[NodeData]) -> Iterator[NodeData]:
    """The nodes that take the attachment which is offered to these sources, through any in between."""
    for source in sources:
        recipe = context.evaluator.recipes[source.name]
        if recipe.attached_input:
            below = source.inputs[recipe.attached_input]
            yield from _growers(context, [context.document.node(name) for name in below])
        elif recipe.attaches:
            yield source


def _grow_levels(
    level: Level, context: Context, room: envelope.Room
) -> Iterator[tuple[Level, FoliageSettings, Context]]:
    """Grows all the Branches on a level, and yields the Foliage that is to go on them."""
    for node in {node.name: node for node in _growers(context, context.sources())}.values():
        if not issubclass(node.declaration, BranchSettings | FoliageSettings):
            continue
        own = Context(context.evaluator, node, context.scope, context.notes)
        settings = context.evaluator.resolve(node, context.scope)
        own.progress(0)
        if isinstance(settings, FoliageSettings):
            yield level, settings, own
        elif isinstance(settings, BranchSettings):
            with blamed_on(node):
                starts = limb_starts(settings, own, level.stems, on_trunk=level.parent is None)
                stems = envelope.clipped(grow(settings, own, starts, is_trunk=False), room, is_trunk=False)
                bark = Bark.of(settings, own) if settings.own_bark else level.bark
                stems = losses.pruned(settings, stems, len(context.scope), on_trunk=level.parent is None)
            stems = stems.with_columns(load=thickness.loads(stems)[:, 0])
            level.levels[node.name] = Level(settings, node.salt, level, stems, bark)
            yield from _grow_levels(level.levels[node.name], own, room)


def _thicken(level: Level, girths: Array, exponents: Array) -> None:
    stems, children = level.stems, level.levels.values()
    fed = thickness.loads(stems, [child.stems for child in children])
    tapers = level.branch.taper.over(stems.table)
    stems = thickness.thickened(stems, fed, girths, exponents[stems["plant"]], tapers)
    level.stems = losses.snapped(
        level.branch, level.salt, stems, level.parent.stems if level.parent else None
    )
    for child in children:
        factors = child.branch.thickness.over(child.stems.table)
        own = thickness.child_girths(child.stems, stems, exponents[child.stems["plant"]], factors)
        _thicken(child, own, exponents)


def _drop_losses(level: Level, parents_standing: Array) -> None:
    """Breaks and cuts come last, so that they change nothing but what they take away."""
    whole = level.stems
    kept = losses.standing(whole, level.parent.stems if level.parent else None, parents_standing)
    number = np.cumsum(kept) - 1
    for child in level.levels.values():
        _drop_losses(child, kept)
        child.stems = child.stems.with_columns(parent=number[child.stems["parent"]])
    for name, sprays in level.sprays.items():
        held = losses.still_held(sprays.table["seat"], sprays.table["parent"], whole, kept)
        level.sprays[name] = sprays.subset(held, number)
    level.stems = whole.subset(kept)
    STEMS.select(level.stems.table)

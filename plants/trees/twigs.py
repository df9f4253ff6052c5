"""The twigs that Foliage hangs on trees: its input, built in each state that the trees are in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plants.cards.baking import Card, bake_cards
from plants.geometry import hashing, tables, vectors
from plants.geometry.combine import PlantIndex, merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.graph.context import Context
from plants.graph.scope import Scope
from plants.trees.settings import FoliageSettings

# Each step costs a set of cards, so trees that differ take coarser ones.
_SEASON_STEPS, _MIXED_SEASON_STEPS, _HEALTH_STEPS = 20, 4, 4
_TURNING = 0.1  # of the year: how much later the last twig turns in autumn than the first


@dataclass(frozen=True, eq=False)
class TwigSet:
    """The variants of a twig in one state."""

    geometry: Geometry  # told apart by the `plant` column
    cards: list[Card | None]

    @cached_property
    def index(self) -> PlantIndex:
        return PlantIndex(self.geometry, len(self.cards))


def twig_set(foliage: FoliageSettings, context: Context, season: float, health: float) -> TwigSet:
    count = foliage.variants
    turning = _TURNING * vectors.smoothstep(0.5, 0.65, season) * vectors.smoothstep(1, 0.9, season)
    seasons = season + turning * ((np.arange(count) + 0.5) / count - 0.5)
    ids = hashing.hashed(context.node.salt, np.arange(count))
    scope = Scope.of(ids, 0, age=np.full(count, 0.6), health=np.full(count, health), season=seasons)
    results = [context.result(source, scope) for source in context.sources()]

    def bake() -> TwigSet:
        geometry = merge(context.realise(result.geometry) for result in results)
        return TwigSet(geometry, bake_cards(geometry, count, foliage.pixels))

    recipes = [context.evaluator.recipes[source.name].whole for source in context.sources()]
    return results[0].memo.get(("twigs", foliage.pixels, *recipes), bake) if results else bake()


def twig_sets(
    foliage: FoliageSettings, context: Context, seasons: Array, healths: Array
) -> tuple[list[TwigSet], Array]:
    """The sets that twigs in these states need, and the number of each one's."""
    steps = _MIXED_SEASON_STEPS if len(seasons) and np.ptp(seasons) else _SEASON_STEPS
    codes = np.rint(seasons * steps).astype(np.intp) * (_HEALTH_STEPS + 1)
    codes += np.ceil(healths * _HEALTH_STEPS - 0.4 * (healths > 0.25)).astype(np.intp)
    used = np.flatnonzero(np.bincount(codes))
    states = (divmod(code, _HEALTH_STEPS + 1) for code in used.tolist())
    sets = [twig_set(foliage, context, season / steps, health / _HEALTH_STEPS) for season, health in states]
    return sets, np.searchsorted(used, codes)


def measures(sets: list[TwigSet]) -> dict[str, Array]:
    """The `length` and the `cover` of every card of the sets, in order."""
    cards = [card for twigs in sets for card in twigs.cards]
    found = {name: [getattr(card, name, 0.0) for card in cards] for name in ("length", "cover")}
    return tables.concatenate([{name: np.array(values, float) for name, values in found.items()}])

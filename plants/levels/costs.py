"""What each layer of a level comes to, without placing much of it."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from plants.geometry import hashing, pools
from plants.graph.context import Context
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.levels.assembly import prototypes_of
from plants.levels.landscape import Landscape
from plants.levels.layer_plan import LayerPlan

_COUNTED = 250_000  # candidates in all, past which layers are estimated
_WINDOWS = 5  # along each side of the level
_WINDOW = 30.0  # metres
_SAMPLES = 100  # in each


class Cost(NamedTuple):
    plants: float
    triangles: float  # of them all, in full detail
    is_exact: bool  # whether the plants were counted


def layer_costs(landscape: Landscape, evaluator: Evaluator) -> Iterator[tuple[str, Cost]]:
    """Those of hidden layers too. An estimate leaves out the room that earlier layers take."""
    candidates, scope = 0.0, Scope.root(evaluator.document.seed)
    for layer in landscape.layers:
        evaluator.report(layer.node.name, 0)
        own, context = layer.settings, Context(evaluator, layer.node, scope)
        candidates += layer.most * landscape.bounds.size
        if is_exact := candidates <= _COUNTED:
            plants = float(sum(len(table["id"]) for table in landscape.plants(layer, landscape.bounds)))
        else:
            plants = _estimate(landscape, layer, context)
        shapes = (prototypes_of(s, context, own.variants, landscape.level.season) for s in context.sources())
        each = np.array([pools.triangles_each(shape, own.variants).mean() for shape in shapes])
        total = float(layer.weights.sum())
        triangles = plants * float(each @ layer.weights) / total if total else 0.0
        yield layer.node.name, Cost(plants if total else 0.0, triangles, is_exact)


def _estimate(landscape: Landscape, layer: LayerPlan, context: Context) -> float:
    """From its density in a window somewhere in each cell of a grid, since shade is only cheap for nearby places."""
    corner = np.array(landscape.bounds[:2])
    cell = (landscape.bounds[2:] - corner) / _WINDOWS
    window = np.minimum(cell, _WINDOW)
    means: list[float] = []
    for place in product(range(_WINDOWS), repeat=2):
        context.progress(len(means) / _WINDOWS**2)
        draws = hashing.uniform("cost", *place, np.arange(2 * _SAMPLES + 2)).reshape(-1, 2)
        plan = corner + cell * place + (cell - window) * draws[0] + window * draws[1:]
        with np.errstate(invalid="ignore"):
            means.append(landscape.density(layer, plan).mean())
    return float(np.mean(means) * landscape.bounds.size)

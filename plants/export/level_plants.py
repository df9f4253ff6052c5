"""A level's plants in an export: held if the layout needs them all, and otherwise placed as they are written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from plants.base import limits
from plants.base.errors import SporelingError
from plants.editing import level_edits
from plants.export.options import Options
from plants.geometry import tables
from plants.geometry.tables import Array, Table
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.levels.area import Area
from plants.levels.assembly import check_size, wanted_area
from plants.levels.instances import Instances
from plants.levels.landscape import Landscape
from plants.levels.sweep import has_more_than, sweep
from plants.scene.scene import Scene

WAYS_OUT = (
    "Export a package for your engine, or use the library layout, which stores each variant once beside a table of "
    "placements, or make an area of it."
)


class Stream:
    """The placements for a scene whose layers hold only one plant of each variant."""

    def __init__(self, landscape: Landscape, progress: Progress) -> None:
        self._landscape, self._progress = landscape, progress
        self._counts: dict[str, Array] | None = None

    def tables(self, scene: Scene) -> Iterator[tuple[int, Table]]:
        """Some placements at a time, in the project's coordinates, each with the number of its pool."""
        counts = self._zeros(scene)
        yield from self._within(scene, None, counts, partial(self._progress, "Placing plants"))
        self._counts = counts

    def squares(self, scene: Scene, side: float) -> Iterator[tuple[tuple[int, int], list[tuple[int, Table]]]]:
        """The same, by the column and row of a grid. Its first square has its middle at the scene's origin."""
        counts = self._zeros(scene)
        x, y = scene.origin[:2].tolist()
        keys = list(wanted_area(self._landscape).squares(side, (x - side / 2, y - side / 2)))

        def progress(done: int, share: float) -> None:
            self._progress("Placing plants", (done + share) / len(keys))

        for done, (column, row) in enumerate(keys):
            area = Area.around(x + column * side, y + row * side, side / 2)
            yield (column, row), list(self._within(scene, area, counts, partial(progress, done)))
        self._counts = counts

    def _within(
        self, scene: Scene, area: Area | None, counts: dict[str, Array], progress: Callable[[float], None]
    ) -> Iterator[tuple[int, Table]]:
        numbers = self._pools(scene)
        for layer, table in sweep(self._landscape, progress, area):
            name, own = layer.node.name, layer.settings
            counts[name] += np.bincount(table["prototype"], minlength=len(counts[name]))
            for species, number in enumerate(numbers[name]):
                rows = tables.take(table, table["prototype"] // own.variants == species)
                yield number, Instances(rows, own.variants, own.sink)

    def counts(self, scene: Scene) -> dict[int, Array]:
        """How many plants each variant has, by the number of its pool."""
        if self._counts is None:
            for _ in self.tables(scene):
                pass
        assert self._counts is not None
        return {
            number: each
            for name, numbers in self._pools(scene).items()
            for number, each in zip(numbers, np.split(self._counts[name], len(numbers)), strict=True)
        }

    def holds(self, source: str) -> bool:
        """Whether it has the plants of the node with this name."""
        return any(layer.node.name == source for layer in self._landscape.layers)

    def _zeros(self, scene: Scene) -> dict[str, Array]:
        return {
            name: np.zeros(len(pools) * scene.pools[pools[0]].variants, np.int64)
            for name, pools in self._pools(scene).items()
        }

    def _pools(self, scene: Scene) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, pool in enumerate(scene.pools):
            if self.holds(pool.source):
                numbers.setdefault(pool.source, []).append(number)
        return numbers


def planned(
    document: Document, options: Options, cache: Cache, progress: Progress, has_models: bool
) -> tuple[Options, Stream | None]:
    """The options with the layout that suits the level's size, and its plants if they are to be streamed.

    It refuses a layout that could not hold them before any species is built.
    """
    if (level := level_edits.lone_level(document)) is None:
        return options, None
    landscape = level_edits.landscape(document, level, cache, progress)
    is_over = partial(has_more_than, landscape, progress=partial(progress, "Counting plants"))
    if options.layout == "auto" and has_models and is_over(limits.OPENED_PLANTS):
        options = replace(options, layout="library")
    if options.has_table or not has_models:
        check_size(landscape, limits.EXPORTED_PLANTS)
        # A budget is met by trials, each of which counts every plant.
        return options, None if options.budget else Stream(landscape, progress)
    if not options.instances_on_gpu and is_over(limits.PLACED_PLANTS):
        raise SporelingError(
            f"{level} has over {limits.PLACED_PLANTS:,} plants, the limit for one model. {WAYS_OUT}"
        )
    return options, None

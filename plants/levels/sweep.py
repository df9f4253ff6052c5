"""Going over a whole level once, in memory that does not grow with its area."""

from collections.abc import Callable, Iterator

from plants.base import limits
from plants.geometry.blocks import parallel_map
from plants.geometry.tables import Table
from plants.levels.area import Area
from plants.levels.assembly import check_size, most_plants, wanted_area
from plants.levels.landscape import Landscape
from plants.levels.layer_plan import LayerPlan

_BLOCK = 256.0  # metres. All layers of one are placed together, while the earlier ones are still in the cache
_STRIP = 5 * _BLOCK  # A column of blocks is no longer, so that the cache still has it when the next is placed


def sweep(
    landscape: Landscape, progress: Callable[[float], None], within: Area | None = None
) -> Iterator[tuple[LayerPlan, Table]]:
    """The `INSTANCES` of every layer that shows, a tile at a time, on all cores."""
    check_size(landscape, limits.EXPORTED_PLANTS)
    area = wanted_area(landscape).within(within or landscape.bounds)
    layers = [layer for layer in landscape.layers if layer.settings.visible and layer.salts]

    kept = set(filter(landscape.bears_on_others, layers))

    def block(job: tuple[LayerPlan, tuple[int, int]]) -> tuple[float, ...]:
        own = job[0].pattern.area_of(job[1])
        x, y = (own.west + own.east) / 2, (own.south + own.north) / 2
        return max(y - area.south, 0) // _STRIP, x // _BLOCK, y // _BLOCK

    def placed(job: tuple[LayerPlan, tuple[int, int]]) -> tuple[LayerPlan, Table]:
        return job[0], landscape.tile_within(job[0], area, job[0] in kept, job[1])

    jobs = sorted(((layer, tile) for layer in layers for tile in layer.pattern.tiles(area)), key=block)
    for number, found in enumerate(parallel_map(placed, jobs)):
        progress(number / len(jobs))
        yield found


def has_more_than(landscape: Landscape, count: int, progress: Callable[[float], None]) -> bool:
    """It places no more plants than it takes to tell."""
    if sum(most_plants(landscape).values()) <= count:
        return False
    left = count
    for _, table in sweep(landscape, lambda _: progress(1 - left / count)):
        if (left := left - len(table["id"])) < 0:
            return True
    return False

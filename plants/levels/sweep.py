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


def sweep(
    landscape: Landscape, progress: Callable[[float], None], within: Area | None = None
) -> Iterator[tuple[LayerPlan, Table]]:
    """The `INSTANCES` of every layer that shows, a tile at a time, on all cores."""
    check_size(landscape, limits.EXPORTED_PLANTS)
    area = wanted_area(landscape).within(within or landscape.bounds)
    layers = [layer for layer in landscape.layers if layer.settings.visible and layer.salts]

    def block(job: tuple[LayerPlan, tuple[int, int]]) -> tuple[float, float]:
        own = job[0].pattern.area_of(job[1])
        return (own.west + own.east) / 2 // _BLOCK, (own.south + own.north) / 2 // _BLOCK

    def placed(job: tuple[LayerPlan, tuple[int, int]]) -> tuple[LayerPlan, Table]:
        return job[0], landscape.tile_within(job[0], area, True, job[1])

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

"""Sporeling's half of `benchmarks.levels`."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import plants
from benchmarks.worker import MILLION_SIDE, SEPARATION, serve

Work = Callable[[], int]


def million(_: Path) -> Work:
    """Each plant also gets a turn, a scale and a variant, which Blender's points do not."""
    level = (
        plants.Project().add("Level", size=MILLION_SIDE).add("Layer", density=38, min_separation=SEPARATION)
    )
    level = level.add("Box", size=0.05).connect("Box", "Layer").connect("Layer", "Level")
    seeds, whole = count(), (-MILLION_SIDE, -MILLION_SIDE, MILLION_SIDE, MILLION_SIDE)
    # A new seed each time, so that no tile is found in a cache.
    return lambda: len(plants.generate(level.with_seed(next(seeds)), area=whole).instances()["id"])


def next_area(_: Path) -> Work:
    level, edges = plants.load("woodland").set("Level.size", 1000), count(-384, 64)

    def work() -> int:
        west = next(edges)
        patch = plants.generate(level, area=(west, 0, west + 64, 64))
        patch.meshes()
        return len(patch.instances()["id"])

    work()
    return work


def exported(size: float, folder: Path) -> Work:
    return lambda: (
        plants.generate_files(plants.load("woodland").set("Level.size", size), folder / "level.glb").placed
    )


if __name__ == "__main__":
    serve(
        {
            "million": million,
            "next area": next_area,
            "export": partial(exported, 1000),
            "ten exports": partial(exported, 1000 * 10**0.5),
        }
    )

"""Scattering, against scipy's Poisson-disk sampler: `python -m benchmarks.scatter`.

Each Sporeling figure is a whole Seed node, transforms included, with one shared box as its plant.
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

from scipy.stats import qmc

from plants.geometry.tables import rows
from plants.graph.evaluator import Evaluator
from plants.project import Project

SEPARATION = 0.1  # metres
DENSITY = 95_000 / 2_500  # plants to a square metre


def side(count: int) -> float:
    return float((count / DENSITY) ** 0.5)


def field(count: int, **settings: object) -> Project:
    square = {"region": "rectangle", "width": side(count), "length": side(count)}
    seed = {"count": count, "min_separation": SEPARATION, "variants": 1, **square, **settings}
    return Project().add("Box", size=0.05).add("Seed", **seed).connect("Box", "Seed")


def scatter(project: Project) -> int:
    return sum(rows(pool.placements) for pool in Evaluator(project._document).evaluate().geometry.pools)


def with_scipy(count: int) -> int:
    return len(qmc.PoissonDisk(2, radius=SEPARATION / side(count), seed=1).random(count))


def report(name: str, work: Callable[[], int], repeats: int = 7) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        placed = work()
        times.append(time.perf_counter() - start)
    print(f"{name:<44}{placed:>9,} placed {median(times) * 1000:>9.1f} ms")
    return median(times)


def main() -> None:
    scatter(field(100))  # imports
    small = report("10,000 points", partial(scatter, field(10_000)))
    peer = report("the same with scipy.stats.qmc.PoissonDisk", partial(with_scipy, 10_000), 3)
    large = report("95,000 points 0.1 m apart on 2,500 m²", partial(scatter, field(95_000)))
    huge = report("950,000 points", partial(scatter, field(950_000)), 3)
    hills = field(95_000).add("Noise Terrain", size=50, height=6, hill_size=15)
    report(
        "95,000 points on a terrain", partial(scatter, hills.connect("Noise Terrain", "Seed", "ground")), 3
    )
    report("10,000 plants with footprints", partial(scatter, field(10_000, footprint=1, scale="0.7..1.5")), 3)
    print(f"\nFaster than scipy: {peer / small:.0f}×")
    print(f"Time for ten times the plants: {large / small * 10 / 9.5:.1f}×, then {huge / large:.1f}×")


if __name__ == "__main__":
    main()

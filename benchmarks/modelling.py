"""Times live updates, greebling and greedy meshing: python -m benchmarks.modelling"""

import statistics
import time
from collections.abc import Callable

import numpy as np

import plants
from plants.geometry.normals import face_centres
from plants.graph.context import Context
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.modelling.greedy import count_visible_faces
from plants.nodes.voxels import VoxelTerrain


def report(work: str, target: str, step: Callable[[int], object], runs: int) -> None:
    step(0)
    clock, processor = [], []
    for run in range(1, runs + 1):
        start = time.perf_counter(), time.process_time()
        step(run)
        clock.append(time.perf_counter() - start[0])
        processor.append(time.process_time() - start[1])
    wall, used = (statistics.median(times) * 1000 for times in (clock, processor))
    print(f"{work:<52} {wall:7.1f} ms  (processor {used:.1f} ms; target {target})")


def live_ramp() -> None:
    ramp = plants.Live("skate-ramp")

    def change(path: str, value: object) -> None:
        ramp.set(path, value)
        ramp.update()

    report("ramp: a new height, to Panda3D", "16.7 ms", lambda n: change("Controls.height", 1 + n / 200), 120)
    report(
        "ramp: a new path, to Panda3D",
        "16.7 ms",
        lambda n: change("Path.points", [(0, -4, 0), (n / 200, 0, 0), (0, 4, 0)]),
        120,
    )


def greeble() -> None:
    project = plants.Project().add("Grid", columns=400, rows=250).add("Greeble", chance=1)
    project = project.connect("Grid", "Greeble")
    report(
        "greeble 100,000 faces", "500 ms", lambda n: Evaluator(project.with_seed(n)._document).evaluate(), 5
    )


def terrain(label: str, **settings: object) -> None:
    project = plants.Project().add("Voxel Terrain", "Land", width=128, depth=128, height=64, **settings)
    report(
        f"128×128×64 terrain, {label}",
        "500 ms",
        lambda n: Evaluator(project.with_seed(n)._document).evaluate(),
        5,
    )
    savings = []
    for seed in range(5):
        evaluator, scope = Evaluator(project.with_seed(seed)._document), Scope.root(seed)
        node = evaluator.document.node("Land")
        land = evaluator.resolve(node, scope)
        assert isinstance(land, VoxelTerrain)
        # The flat underside merges so well that counting it would flatter the result.
        plain = count_visible_faces(land.blocks(Context(evaluator, node, scope))) - land.width * land.depth
        mesh = evaluator.evaluate().geometry
        savings.append(plain / np.count_nonzero(face_centres(mesh)[:, 2] > 0))
    print(
        f"    {statistics.median(savings):.1f}× fewer vertices than visible faces only, leaving out the underside"
    )


def main() -> None:
    live_ramp()
    greeble()
    terrain("hilly, every type of block")
    terrain("gentle, one material", layers=False, relief=0.1, hill_size=64, octaves=1)


if __name__ == "__main__":
    main()

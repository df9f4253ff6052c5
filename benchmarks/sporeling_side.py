"""Sporeling's half of `benchmarks.blender`, and the peers that live in the same Python."""

import compileall
import subprocess
import sys
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

import plants
from benchmarks import scatter
from benchmarks.worker import EGG_PLANTS, PLANTS, ROLLS, SEPARATION, serve

Work = Callable[[], int]


def one_plant(folder: Path) -> None:
    """The mesh that Blender scatters: one porcino, undistorted."""
    project = plants.load("porcini").set("Controls.age", 0.6)
    document = project._document
    plants.generate(plants.Project(type(document)(document.nodes, "Stem"))).export(folder / "plant.glb")


def patch(count: int) -> plants.Project:
    project = plants.load("porcini")
    side = 20 * (count / PLANTS) ** 0.5
    settings = {"count": count, "region": "rectangle", "width": side, "length": side, "tilt": 0}
    for name, value in (settings | {"min_separation": SEPARATION, "footprint": 0, "clumping": 0}).items():
        project = project.set(f"Seed.{name}", value)
    return project


def _warm(project: plants.Project, folder: Path, suffix: str = "glb") -> plants.Project:
    """Imports are paid for before the clock starts, as Blender's are."""
    plants.generate(project.set("Seed.count", 30)).export(folder / f"warm.{suffix}")
    return project


def points(count: int, _: Path) -> Work:
    scatter.scatter(scatter.field(100))
    return partial(scatter.scatter, scatter.field(count))


def _wide_rolls(settings: Callable[[plants.Project], dict[str, object]]) -> Callable[[], plants.Patch]:
    """Each call makes another roll of `mushroom`, with these settings in its Seed."""
    rolls = (plants.load("mushroom").randomised(seed) for seed in range(1, ROLLS + 1))
    projects = [reduce(lambda p, s: p.set(f"Seed.{s[0]}", s[1]), settings(r).items(), r) for r in rolls]
    plants.generate("fly-agaric").instances()  # for the imports
    return partial(next, map(plants.generate, projects))


def _even(side: float) -> dict[str, object]:
    square = {"region": "rectangle", "width": side, "length": side}
    return {**square, "min_separation": SEPARATION, "footprint": 0, "clumping": 0}


def placements(settings: dict[str, object], _: Path) -> Work:
    roll = _wide_rolls(lambda _: {**settings, "variants": 16})
    return lambda: len(roll().instances()["id"])


def triangles(_: Path) -> Work:
    def settings(project: plants.Project) -> dict[str, object]:
        sample = plants.generate(project.set("Seed.count", 100).set("Seed.radius", 5))
        return {**_even(20), "count": round(2e6 * len(sample.placements) / sample.triangles)}

    def work() -> int:
        (made := roll()).instances()
        return made.triangles

    roll = _wide_rolls(settings)
    return work


def built(count: int, folder: Path) -> Work:
    project = _warm(patch(count), folder)

    def work() -> int:
        mesh = plants.generate(project)._build.scene.pools[0].prototypes
        (folder / "bytes").write_text(str(mesh.nbytes))
        return mesh.triangle_count

    return work


def exported(suffix: str, folder: Path) -> Work:
    project = _warm(patch(PLANTS), folder, suffix)
    return lambda: plants.generate_files(project, folder / f"s.{suffix}").triangles


def egg(folder: Path) -> Work:
    made = plants.generate(_warm(patch(EGG_PLANTS), folder, "egg"))
    return lambda: made.export(folder / "s.egg").triangles


def panda_egg(folder: Path) -> Work:
    from panda3d.core import Filename
    from panda3d.egg import save_egg_file

    made = plants.generate(patch(EGG_PLANTS))
    model, path = made.to_panda(), Filename.from_os_specific(str(folder / "p.egg"))
    return lambda: made.triangles * save_egg_file(path, model.node())


def process(folder: Path) -> Work:
    for package in ("plants", "editor"):
        compileall.compile_dir(package, quiet=1)  # as installing does
    command = [sys.executable, "main.py", "generate", "mushroom", "-o", str(folder / "a.bam")]
    return lambda: 1 + subprocess.run(command, check=True, capture_output=True).returncode


def randomise(_: Path) -> Work:
    wide, seeds = plants.load("mushroom"), iter(range(1000))
    return lambda: len(plants.generate(wide.randomised(next(seeds)).set("Seed.count", 50)).placements)


if __name__ == "__main__":
    serve(
        {
            "points": partial(placements, {**_even(50), "count": 95_000}),
            "clumps": partial(placements, {"count": 100_000, "radius": 100}),
            "triangles": triangles,
            "few points": partial(points, 10_000),
            "scipy": lambda _: partial(scatter.with_scipy, 10_000),
            "kit patch": partial(built, PLANTS),
            "small kit patch": partial(built, PLANTS // 10),
            "glb": partial(exported, "glb"),
            "obj": partial(exported, "obj"),
            "egg": egg,
            "panda egg": panda_egg,
            "process": process,
            "randomise": randomise,
        }
    )

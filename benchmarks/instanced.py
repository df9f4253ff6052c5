"""100,000 instanced mushrooms from nothing to a file: `python -m benchmarks.instanced`.

Each format runs in a process of its own, so that the peak memory is that of the whole process.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import plants
from benchmarks.worker import Job, serve

PLANTS = 100_000
REPEATS = 3


def export(suffix: str, folder: Path, **options: Any) -> Callable[[], int]:
    settings = {"count": PLANTS, "radius": 100, "min_separation": 0.2, "footprint": 0, "clumping": 0}
    project = plants.load("fly-agaric")
    for name, value in settings.items():
        project = project.set(f"Seed.{name}", value)
    return lambda: (
        plants.generate_files(project, folder / f"patch{suffix}", layout="instanced", **options).placed
    )


JOBS: dict[str, Job] = {
    ".bam": partial(export, ".bam"),
    ".glb": partial(export, ".glb"),
    ".glb, GPU instancing": partial(export, ".glb", gpu_instancing=True),
}


def main() -> None:
    for name in JOBS:
        with TemporaryDirectory() as scratch:
            subprocess.run(
                [sys.executable, "-m", "benchmarks.instanced", name, str(REPEATS), scratch], check=True
            )
            figures = json.loads((Path(scratch) / "figures.json").read_text())
            size = next(Path(scratch).glob("patch.*")).stat().st_size / 2**20
        print(
            f"{name:<22}{figures['made']:>8,} plants {figures['seconds']:>6.2f} s "
            f"{figures['peak']:>6.0f} MB peak {size:>6.1f} MB file"
        )


if __name__ == "__main__":
    serve(JOBS) if len(sys.argv) > 1 else main()

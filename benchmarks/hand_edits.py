"""How hand edits scale: `python -m benchmarks.hand_edits`. Ten times the edits should take ten times as long."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import plants
from benchmarks.scatter import field

FEW, MANY = 500, 5_000
EDITS: dict[str, Callable[[plants.Project, int], plants.Project]] = {
    "paint": lambda project, n: project.paint("Seed", [(n % 70 / 5 - 7, n // 70 / 5 - 7, 0)] * 4, 0.08),
    "delete": lambda project, n: project.delete_plant("Seed", n),
    "re-roll": lambda project, n: project.reroll_plant("Seed", n),
    "move": lambda project, n: project.move_plant("Seed", n, (n % 70 / 5 - 7, n // 70 / 5 - 7, 0)),
    "pin": lambda project, n: project.pin_plant("Seed", n),
}


def edited(edit: str, count: int) -> plants.Project:
    project = field(10_000)
    for number in range(count):
        project = EDITS[edit](project, number)
    return project


def seconds(work: Callable[[], object]) -> float:
    """Of processor time, and the least of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def steps(edit: str, count: int, file: Path) -> list[float]:
    project = edited(edit, count)
    works: list[Callable[[], object]] = [
        partial(edited, edit, count),
        partial(plants.generate, project),
        partial(project.save, file),
        partial(plants.load, file),
    ]
    return [seconds(work) for work in works]


def main() -> None:
    print(f"Milliseconds for {FEW:,} edits to 10,000 plants, and the ratio for {MANY:,}")
    print(" " * 8 + "".join(f"{step:>18}" for step in ("make", "generate", "save", "load")))
    with TemporaryDirectory() as folder:
        for edit in EDITS:
            few, many = (steps(edit, count, Path(folder) / "a.plant") for count in (FEW, MANY))
            cells = (f"{a * 1000:>11.0f}{b / a:>6.1f}×" for a, b in zip(few, many, strict=True))
            print(f"{edit:<8}" + "".join(cells))


if __name__ == "__main__":
    main()

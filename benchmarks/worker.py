"""Timing one piece of work in a process of its own. Both sides of the comparison use it, so it needs only Python."""

import json
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median

# Given a scratch folder, does the untimed preparation and returns the work, which says how much it made.
Job = Callable[[Path], Callable[[], int]]

PLANTS = 2_700  # porcini, of 740 triangles each
EGG_PLANTS = 270
ROLLS = 7  # of `mushroom`, one for each time that a job of them is run
SEPARATION = 0.1  # metres
MILLION_SIDE = 163  # metres, of a square that holds a million points so far apart


def memory(field: str) -> float:
    """Megabytes resident now (`VmRSS`) or at most (`VmHWM`). Only Linux tells; elsewhere it is 0."""
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(field)), 0.0)


def serve(jobs: Mapping[str, Job]) -> None:
    """Run the job that the command line names, and write its figures into the scratch folder."""
    name, repeats, folder = sys.argv[1], int(sys.argv[2]), Path(sys.argv[3])
    work = jobs[name](folder)
    idle, times, made = memory("VmRSS"), [], 0
    for _ in range(repeats):
        start = time.perf_counter()
        made = work()
        times.append(time.perf_counter() - start)
    figures = {"seconds": median(times), "made": made, "peak": memory("VmHWM"), "idle": idle}
    (folder / "figures.json").write_text(json.dumps(figures))

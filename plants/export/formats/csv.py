"""The table of placements: Z up, in UTF-8."""

import io
from functools import partial
from pathlib import Path

from plants.export.formats import Format
from plants.export.job import Job
from plants.export.placements import Placement, species_names, transforms
from plants.export.text import write_rows
from plants.geometry import tables
from plants.scene.scene import Scene


def _write(job: Job, target: Path) -> None:
    job.share(target, partial(_table, job.build.level(0)))


def _table(scene: Scene) -> bytes:
    stream = io.BytesIO()
    stream.write(",".join(Placement._fields).encode() + b"\n")
    numbers = ",".join(f"{{{column}:.6f}}" for column in range(2, 10))
    # These names hold no commas, quotes or braces, and start no spreadsheet formula.
    for species, pool in zip(species_names(scene), scene.pools, strict=True):
        table = pool.placements
        if tables.rows(table):
            columns = [table["id"], table["variant"], *transforms(table, scene.origin).T]
            write_rows(stream, f"{{0}},{species},{{1}},{numbers}\n", columns)
    return stream.getvalue()


FORMAT = Format("Table of placements", _write)

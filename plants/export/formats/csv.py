"""The table of placements: Z up, in UTF-8."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from plants.export.formats import Format
from plants.export.job import Job
from plants.export.placements import Placement, species_names, transforms
from plants.export.species_list import write_species
from plants.export.text import write_rows


def _write(job: Job, target: Path) -> None:
    job.share_stream(target, partial(_table, job))
    pools = job.build.scene.pools
    # The table's columns are fixed, so the list says which Seed or Layer each species belongs to.
    if any(pool.draw_distance or pool.source != pools[0].source for pool in pools):
        write_species(job, target)


def _table(job: Job, stream: BinaryIO) -> None:
    stream.write(",".join(Placement._fields).encode() + b"\n")
    numbers = ",".join(f"{{{column}:.6f}}" for column in range(2, 10))
    # These names hold no commas, quotes or braces, and start no spreadsheet formula.
    names = species_names(job.build.scene)
    for species, table in job.placements():
        columns = [table["id"], table["variant"], *transforms(table).T]
        write_rows(stream, f"{{0}},{names[species]},{{1}},{numbers}\n", columns)


FORMAT = Format("Table of placements", _write)

"""The table of placements in binary: rows of one size, after NumPy's plain header. docs/formats.md has them."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from plants.export.formats import Format
from plants.export.job import Job
from plants.export.placements import quaternions
from plants.export.species_list import write_species

_ROW = np.dtype(
    [
        ("id", "<i8"),
        ("position", "<f8", (3,)),
        ("rotation", "<f4", (4,)),
        ("scale", "<f4"),
        ("species", "<u4"),
        ("variant", "<u4"),
    ]
)
_HEADER = 256  # bytes, whatever the count, so that it can be written last


def _write(job: Job, target: Path) -> None:
    job.share_stream(target, partial(_table, job))
    write_species(job, target)


def _table(job: Job, stream: BinaryIO) -> None:
    count = 0
    stream.seek(_HEADER)
    for species, table in job.placements():
        rows = np.empty(len(table["id"]), _ROW)
        for name in ("id", "position", "scale", "variant"):
            rows[name] = table[name]
        rows["rotation"], rows["species"] = quaternions(table), species
        stream.write(rows.data)
        count += len(rows)
    text = repr({"descr": _ROW.descr, "fortran_order": False, "shape": (count,)}).encode()
    stream.seek(0)
    stream.write((b"\x93NUMPY\1\0" + (_HEADER - 10).to_bytes(2, "little") + text).ljust(_HEADER - 1) + b"\n")


FORMAT = Format("Binary table of placements", _write)

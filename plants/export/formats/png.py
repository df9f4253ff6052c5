"""A picture of the patch."""

from pathlib import Path

from plants.export.formats import Format
from plants.export.job import Job


def _write(job: Job, target: Path) -> None:
    from plants.export.views import picture_of

    job.build.report("Drawing", 0.0)
    with job.open(target) as stream:
        picture_of(job).save(stream, "PNG")


FORMAT = Format("Picture", _write)

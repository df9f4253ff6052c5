"""The project itself."""

from pathlib import Path

from plants.export.formats import Format
from plants.export.job import Job
from plants.graph import storage


def _write(job: Job, target: Path) -> None:
    with job.open(target) as stream:
        stream.write(storage.dumps(job.document, target.absolute().parent))


FORMAT = Format("Sporeling project", _write)

"""Panda3D's binary format: Z up, and self-contained."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from plants.base.errors import SporelingError
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model
from plants.export.model_files import ModelFiles


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    from panda3d import core

    from plants.export.panda_graph import model_node

    node = model_node(model, job.options.simplepbr)
    # Through a file, because Panda's stream in memory would hold the model three times over.
    with TemporaryDirectory(prefix="sporeling-") as folder:
        scratch = Path(folder) / "model.bam"
        name, file = core.Filename.from_os_specific(str(scratch)), core.OFileStream()
        name.set_binary()
        whole = name.open_write(file) and node.write_bam_stream(file)
        # `write_bam_file` would not notice that its last bytes were lost.
        file.flush()
        whole = whole and file.good()
        file.close()
        if not whole:
            raise SporelingError(
                f"Cannot write {target}: the disk that holds {scratch.parent.parent} may be full."
            )
        with scratch.open("rb") as written:
            shutil.copyfileobj(written, stream)


FORMAT = Format(
    "Panda3D bam", ModelFiles(_write, has_levels=True, has_instances=True, has_colliders=lambda _: True)
)

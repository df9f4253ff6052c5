"""Panda3D's binary format: Z up, and self-contained."""

from pathlib import Path
from typing import BinaryIO

from plants.base.errors import SporelingError
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model
from plants.export.model_files import ModelFiles


def _write(stream: BinaryIO, model: Model, _: Job, target: Path) -> None:
    from panda3d import core

    from plants.export.panda_graph import model_node

    memory = core.StringStream()
    if not model_node(model).write_bam_stream(memory):
        raise SporelingError(f"Cannot write {target}: Panda3D could not encode the model.")
    memory.flush()
    reader = core.StreamReader(memory, False)
    while piece := reader.extract_bytes(2**20):
        stream.write(piece)


FORMAT = Format(
    "Panda3D bam", ModelFiles(_write, has_levels=True, has_instances=True, has_colliders=lambda _: True)
)

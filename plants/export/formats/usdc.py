"""Binary USD, with its textures beside it."""

from pathlib import Path
from typing import BinaryIO

from plants.base.optional import require
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model
from plants.export.model_files import ModelFiles
from plants.export.packed_maps import usd_images
from plants.export.texture_files import write_textures


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    from plants.export.usd.model_layer import model_layer

    images = write_textures(job, model, target, [*map(usd_images, model.materials)])
    model_layer(model, images, job.options).write(stream)


def _check_library() -> None:
    require("pxr.Sdf", "USD", "usd-core")


FILES = ModelFiles(
    _write,
    has_levels=True,
    has_instances=True,
    has_colliders=lambda _: True,
    has_tangents=False,
    has_impostors=False,
)
FORMAT = Format("Binary USD", FILES, _check_library)

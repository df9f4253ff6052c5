"""USD in one file, with its textures inside."""

from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from plants.encoding.png import texture_png
from plants.encoding.usdz import write_usdz
from plants.export.formats import usdc
from plants.export.job import Job
from plants.export.model import Model
from plants.export.packed_maps import usd_images
from plants.export.texture_files import named_textures


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    from plants.export.usd.model_layer import model_layer

    textures, images = named_textures(model, "textures/", [*map(usd_images, model.materials)])
    model_layer(model, images, job.options).write(scene := BytesIO())
    write_usdz(stream, {"scene.usdc": scene.getvalue()} | {n: texture_png(t) for n, t in textures.items()})


FORMAT = replace(usdc.FORMAT, title="USD with its textures", write=replace(usdc.FILES, write_model=_write))

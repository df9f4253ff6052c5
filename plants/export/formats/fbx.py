"""Binary FBX 7.4, with its textures beside it. It is in metres with Y up, but for Unreal's centimetres and Z."""

from pathlib import Path
from typing import BinaryIO

from plants.base.errors import quoted
from plants.encoding.fbx.file import Look
from plants.export import mtl, names
from plants.export.fbx_pieces import write_fbx
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model
from plants.export.model_files import ModelFiles
from plants.export.texture_files import write_textures
from plants.geometry.material import Material, Texture


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    files = write_textures(job, model, target, [_images(material, job) for material in model.materials])
    looks = list(map(Look, model.materials, names.material_names(model.materials, target.stem), files))
    write_fbx(stream, model.name, model.pieces, looks, job.options, job.warn)


def _images(material: Material, job: Job) -> dict[str, Texture]:
    images = mtl.images(material)
    colour = images["colour"]
    if "mirror" in (colour.sampler.wrap_u, colour.sampler.wrap_v):
        job.warn(
            f".fbx files cannot say that the texture {quoted(colour.name)} is mirrored as it repeats. "
            "Set that in the engine, or export a .glb."
        )
    # Readers take a cut-out from the alpha of the colour's own image.
    return images | {"opacity": colour} if material.uses_alpha else images


FORMAT = Format(
    "FBX",
    ModelFiles(
        _write,
        has_levels=True,
        has_instances=True,
        has_colliders=lambda job: bool(job.options.engine.convex),
        has_impostors=False,
    ),
)

"""The images that lie beside a text format's model."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from plants.encoding.png import texture_png
from plants.export import names
from plants.export.job import Job
from plants.export.model import Model
from plants.geometry.material import Texture

COLOUR = "colour"


def write_textures(
    job: Job, model: Model, target: Path, images: Sequence[Mapping[str, Texture]]
) -> list[dict[str, str]]:
    """Write each material's images, given by role, beside the file that was asked for. Returns their names."""
    # With the format in the name, exporting a.egg cannot repaint an older a.obj.
    start = f"{names.side_stem(target.stem)}_{target.suffix[1:].lower()}_"
    textures, files = named_textures(model, start, images)
    for name, texture in textures.items():
        job.share(target.with_name(name), partial(texture_png, texture))
    return files


def named_textures(
    model: Model, start: str, images: Sequence[Mapping[str, Texture]]
) -> tuple[dict[str, Texture], list[dict[str, str]]]:
    """Each image once, by the name of its file; and each material's names, by role."""
    labels = names.distinct(material.name for material in model.materials)
    wanted: dict[str, tuple[str, Texture]] = {}
    # Colours come first, so that a material called `leaf_normal` keeps its name.
    for label, own in zip(labels, images, strict=True):
        wanted.setdefault(own[COLOUR].key, (label, own[COLOUR]))
    for label, own in zip(labels, images, strict=True):
        for role, texture in own.items():
            wanted.setdefault(texture.key, (f"{label}_{role}", texture))
    files = {}
    for name, (_, texture) in zip(
        names.distinct(n for n, _ in wanted.values()), wanted.values(), strict=True
    ):
        files[texture.key] = f"{start}{name}.png"
    textures = {files[key]: texture for key, (_, texture) in wanted.items()}
    return textures, [{role: files[texture.key] for role, texture in own.items()} for own in images]

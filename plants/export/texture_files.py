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
    start = f"{names.side_stem(target.stem)}_{target.suffix[1:].lower()}"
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
        files[texture.key] = f"{start}_{name}.png"
        job.share(target.with_name(files[texture.key]), partial(texture_png, texture))
    return [{role: files[texture.key] for role, texture in own.items()} for own in images]

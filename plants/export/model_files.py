"""Which files a model format needs for the layout, the levels and the colliders that were asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from plants.export.formats import format_named
from plants.export.job import Job
from plants.export.model import Model
from plants.export.options import Options
from plants.export.surface_maps import with_needed_tangents


@dataclass(frozen=True)
class ModelFiles:
    """A `Format.write` for a format of meshes."""

    # Given the path that was asked for, after which any textures are named.
    write_model: Callable[[BinaryIO, Model, Job, Path], None]
    has_levels: bool
    has_instances: bool
    has_colliders: Callable[[Job], bool]
    has_tangents: bool = True
    has_impostors: bool = True

    def __call__(self, job: Job, target: Path) -> None:
        layout, lasts = job.options.layout, self.last_levels(job.options)
        if job.options.impostors and not self.has_impostors:
            job.warn(f"{target.suffix} files cannot hold impostors, so they have crossed cards.")
        if job.options.has_table:
            suffix = ".csv" if layout == "variants" else ".npy"
            format_named(suffix).write(job, target.with_suffix(suffix))
        elif layout == "instanced" and not self.has_instances:
            job.warn(f"{target.suffix} files cannot share meshes, so the plants are merged.")
        for number, last in enumerate(lasts or [None]):
            if layout == "variants":
                models = job.variant_models(target.stem, last)
            elif layout == "library":
                models = {"": job.library(target.stem, last)}
            else:
                models = {"": job.model(target.stem, self.has_instances, last)}
            for label, whole in models.items():
                whole = with_needed_tangents(whole, job.options) if self.has_tangents else whole
                stem = (job.options.engine.prefix if label else "") + target.stem + label
                for ending, model in self._split(job, whole, last).items():
                    if not number or ending == f"_{last}":  # all else is written already
                        with job.open(target.with_name(stem + ending + target.suffix)) as stream:
                            self.write_model(stream, model, job, target)

    def last_levels(self, options: Options) -> list[str]:
        """Which of `options.last_levels` it writes. A file that switches needs no cards before its impostors."""
        if not self.has_impostors:
            return ["cards"] if options.last_levels else []
        return options.last_levels[-1:] if self.has_levels else options.last_levels

    def _split(self, job: Job, model: Model, last: str | None) -> dict[str, Model]:
        """What an engine would otherwise draw all at once goes into files of its own."""
        apart = {}
        if not self.has_colliders(job):
            model, solid = model.parted()
            apart = {"_colliders": solid} if solid.pieces else {}
        if self.has_levels:
            return {"": model, **apart}
        endings = [
            "",
            *(f"_lod{level}" for level in range(1, job.options.lods)),
            *([f"_{last}"] if last else []),
        ]
        return {ending: model.at_level(level, ending) for level, ending in enumerate(endings)} | apart


def has_levels(suffix: str) -> bool:
    """Whether one file of this format switches between levels of detail."""
    files = format_named(suffix).write
    return isinstance(files, ModelFiles) and files.has_levels

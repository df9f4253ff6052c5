"""A patch: what a project generates, and the ways out of Sporeling for it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from warnings import warn

from plants.base.detail import level_named
from plants.base.errors import SporelingError, quoted
from plants.base.writing import Staging, staged
from plants.build import Build
from plants.editing.seed_edits import seeds
from plants.export.formats import SUFFIXES, format_named
from plants.export.job import Job
from plants.export.level_report import Level, measured_levels
from plants.export.model_files import has_levels
from plants.export.options import POOL, Options
from plants.export.placements import Placement, placements
from plants.export.surface_maps import with_needed_tangents
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.project import PathLike, Project, as_project
from plants.scene.cells import AtlasPlan

if TYPE_CHECKING:
    from panda3d.core import NodePath


class Builder(Protocol):
    def __call__(self, document: Document, *, finest: int, plan: AtlasPlan) -> Build: ...


@dataclass(frozen=True)
class Report:
    """What an export wrote. The counts are of its finest level, as drawn."""

    requested: int  # plants
    placed: int
    vertices: int
    triangles: int
    warnings: list[str]
    files: list[Path]
    removed: list[Path] = field(default_factory=list)  # left from an earlier export to the same paths
    levels: list[Level] = field(default_factory=list)  # if there is more than one


class Patch:
    """Made by `generate`."""

    def __init__(
        self,
        document: Document,
        cache: Cache | None = None,
        progress: Progress | None = None,
        detail: str = "usual",
    ) -> None:
        self._build = Build(document, cache, progress, finest=level_named(detail))
        self._detail = detail

    def __repr__(self) -> str:
        return f"<Patch: {self._build.scene.plant_count:,} plants, {self.triangles:,} triangles>"

    @property
    def triangles(self) -> int:
        """How many triangles are drawn."""
        return self._build.scene.triangle_count

    @property
    def vertices(self) -> int:
        return self._build.scene.vertex_count

    @cached_property
    def placements(self) -> tuple[Placement, ...]:
        """Each plant, with the fields of a row of the .csv, and `position`."""
        return tuple(placements(self._build.scene))

    @property
    def warnings(self) -> list[str]:
        return [str(note) for note in self._build.notes]

    def export(self, *paths: PathLike, **options: Any) -> Report:
        """Write each file, in the format of its extension. A failure changes none of them.

        The options are those of `sporeling generate`, such as `layout="instanced"` or `lods=3`.
        """
        return _export(self._build.document, paths, self._options(options), self._rebuilt)

    def to_panda(self, **options: Any) -> NodePath:
        """A new Panda3D model, the same as a .bam with these options would load. Impostors have their shader."""
        from plants.export.panda_graph import model_node, shade_impostors

        job = job_for(self._build.document, self._options(options), Staging(), self._rebuilt)
        last = next(reversed(job.options.last_levels), None)
        model = with_needed_tangents(job.model("patch", last=last), job.options)
        for warning in job.warnings:
            if warning.startswith(Job.OWN):
                warn(warning, stacklevel=2)
        return shade_impostors(model_node(model, job.options.simplepbr))

    def _options(self, given: dict[str, Any]) -> Options:
        return Options.of(given if given.get("detail") is not None else given | {"detail": self._detail})

    def _rebuilt(self, document: Document, finest: int, plan: AtlasPlan) -> Build:
        is_same = document is self._build.document and (finest, plan) == (
            self._build.finest,
            self._build.plan,
        )
        return self._build if is_same else Build(document, finest=finest, plan=plan)


def generate(project: Project | PathLike, *, detail: str = "usual") -> Patch:
    """Build a project, or whatever `load` takes. The same project gives the same patch in any process.

    `detail="hero"` gives the same plants in enough detail for a close-up, and its exports follow that.
    """
    return Patch(as_project(project)._document, detail=detail)


def generate_files(project: Project | PathLike, *paths: PathLike, **options: Any) -> Report:
    """`generate(project).export(...)`, but a layout that needs a pool builds only the pool."""
    checked = Options.of(options)
    return _export(as_project(project)._document, paths, checked, builder_for(paths, checked))


def builder_for(
    paths: Sequence[PathLike], options: Options, cache: Cache | None = None, progress: Progress | None = None
) -> Builder:
    """For pictures alone, it makes only as much of a level as is seen."""

    def build(document: Document, *, finest: int, plan: AtlasPlan) -> Build:
        own = cache
        if all(Path(path).suffix.lower() == ".png" for path in paths):
            from plants.export.views import sight_for

            document = sight_for(document, options, own := cache or Cache()).document
        return Build(document, own, progress, finest=finest, plan=plan)

    return build


def _export(document: Document, paths: Sequence[PathLike], options: Options, build: Builder) -> Report:
    if not paths:
        raise SporelingError("There is no file to export to. Name one, such as patch.glb.")
    targets = {path.absolute(): path for path in (target_path(typed, options) for typed in paths)}
    with staged() as staging:
        return write(job_for(document, options, staging, build), list(targets.values()))


def write(job: Job, targets: Sequence[Path]) -> Report:
    """Stage the files. The caller owns the job's staging, and commits it, which completes the report."""
    for target in targets:
        with job.writing(target):
            format_named(target.suffix).write(job, target)
    if job.options.gpu_instancing and all(target.suffix.lower() != ".glb" for target in targets):
        job.warn("gpu_instancing has an effect only on .glb files.")
    if job.options.simplepbr and all(target.suffix.lower() not in (".bam", ".egg") for target in targets):
        job.warn("simplepbr has an effect only on .bam and .egg files.")
    if job.options.view == "eye" and all(target.suffix.lower() != ".png" for target in targets):
        job.warn("view has an effect only on .png files.")
    switches = len(job.options.level_names) > 1 and any(has_levels(target.suffix) for target in targets)
    if job.options.lod_distance and not switches:
        job.warn("lod_distance has an effect only on .bam and .egg files with more than one level.")
    scene = job.scene
    requested = scene.plant_count + sum(pool.missing for pool in scene.pools)
    counts = (requested, scene.plant_count, scene.vertex_count, scene.triangle_count)
    return Report(*counts, job.warnings, job.files, job.stale_files.removed, measured_levels(job.levels))


def target_path(typed: PathLike, options: Options) -> Path:
    """The file to write: with the preset's extension if it has none, and refused if that is not a format."""
    path = Path(typed)
    if path.name and not path.suffix and options.engine.suffix:
        path = path.with_name(path.name + options.engine.suffix)
    if path.suffix.lower() not in SUFFIXES:
        cause = f"{quoted(path.suffix)} is not a known extension" if path.suffix else "it has no extension"
        raise SporelingError(f"Cannot write {path}: {cause}. Choose from: {', '.join(SUFFIXES)}.")
    return path


def job_for(document: Document, options: Options, staging: Staging, build: Builder) -> Job:
    """Build the document, with a pool of variants if the layout needs one."""
    unpooled = [name for name in seeds(document) if document.node(name).value("variants") == 0]
    unpooled = unpooled if options.needs_pool else []
    pooled = document
    for name in unpooled:
        pooled = edits.set_value(pooled, name, "variants", POOL)
    built = build(pooled, finest=options.finest, plan=AtlasPlan(options.texture_size))
    job = Job(document, built, options, staging)
    job.warnings[:0] = map(str, built.notes)
    if unpooled:
        job.warn(
            f"the {options.layout} layout needs a pool, so it uses {POOL} variants. "
            f"Set {unpooled[0]}.variants to choose another number."
        )
    return job

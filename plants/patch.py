"""A patch: what a project generates, and the ways out of Sporeling for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack
from warnings import warn

from numpy.typing import ArrayLike

from plants.areas import Shared, shared_by
from plants.base import limits
from plants.base.detail import level_named
from plants.base.errors import SporelingError
from plants.base.writing import Staging, staged
from plants.build import Build
from plants.editing import level_edits
from plants.editing.seed_edits import seeds
from plants.export import arrays
from plants.export.formats import format_named
from plants.export.ground_maps import write_ground_maps
from plants.export.job import Job
from plants.export.level_plants import planned
from plants.export.level_report import Level, measured_levels
from plants.export.model_files import ModelFiles, has_levels
from plants.export.options import POOL, ExportOptions, Options, checked
from plants.export.package import write_package
from plants.export.placements import PlacedPlant, placements
from plants.export.surface_maps import with_needed_tangents
from plants.export.targets import check_libraries, is_folder, options_for, target_path
from plants.geometry.tables import Array
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.document import Document
from plants.graph.evaluator import Progress
from plants.levels.area import Area
from plants.project import PathLike, Project, as_project
from plants.scene.cells import AtlasPlan
from plants.scene.material_table import is_level

if TYPE_CHECKING:
    from panda3d.core import NodePath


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
    unchanged: list[Path] = field(
        default_factory=list
    )  # of `files`, those that were already as they should be


class Patch:
    """Made by `generate`."""

    def __init__(
        self,
        document: Document,
        cache: Cache | None = None,
        progress: Progress | None = None,
        detail: str = "usual",
        area: str = "",
        shared: Shared | None = None,
    ) -> None:
        wanted = level_edits.unseen(level_edits.only_area(document, area)) if area else document
        self._build = Build(wanted, cache, progress, finest=level_named(detail))
        self._document, self._asked, self._shared = document, {"detail": detail, "area": area}, shared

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
    def placements(self) -> tuple[PlacedPlant, ...]:
        """Each plant, with the fields of a row of the .csv, `position` and `node`."""
        if (count := self._build.scene.plant_count) > limits.PLANTS:
            raise SporelingError(
                f"placements lists up to {limits.PLANTS:,} plants, and this has {count:,}. Use instances()."
            )
        return tuple(placements(self._build.scene))

    def instances(self) -> dict[str, Array]:
        """A row for each plant, in the columns id, node, species, variant, position, rotation and scale."""
        return arrays.instances(self._build.scene, self._build.geometry.pools)

    def meshes(self) -> dict[tuple[str, int] | None, tuple[arrays.Mesh, ...]]:
        """By each species and variant, a mesh for each of its materials. What is not scattered is under None."""
        return arrays.meshes(self._build.scene)

    @property
    def warnings(self) -> list[str]:
        return [str(note) for note in self._build.notes]

    def export(
        self, *paths: PathLike, progress: Progress | None = None, **options: Unpack[ExportOptions]
    ) -> Report:
        """Write each file, in the format of its extension. A failure changes none of them.

        The options are those of `sporeling generate`, such as `layout="instanced"` or `lods=3`.
        """
        built = None if progress else self._build  # which would tell nobody how far it has got
        return _export(
            self._document, paths, self._given(options), self._build.evaluator.cache, progress, built
        )

    def to_panda(self, **options: Unpack[ExportOptions]) -> NodePath:
        """A new Panda3D model, the same as a .bam with these options would load. Impostors have their shader.

        With `gpu_instancing=True` it is a `Foliage`, as a package would load: see docs/panda3d.md.
        """
        from plants.export.panda_graph import model_node, shade_impostors

        given, scene, cache = self._given(options), self._build.scene, self._build.evaluator.cache
        if asks_for_foliage(given):
            job, foliage = foliage_of(self._document, given, self._shared or Shared(cache), self._build)
            _pass_on_warnings(job)
            return foliage
        if is_level(self._build.geometry) and scene.plant_count > limits.PLACED_PLANTS:
            raise SporelingError(
                f"This has {scene.plant_count:,} plants, and the limit for one model is {limits.PLACED_PLANTS:,}. "
                "Make it an area at a time, or use gpu_instancing=True, or instances() and meshes()."
            )
        job = job_for(self._document, Options.of(given), Staging(), [], cache, built=self._build)
        last = next(reversed(job.options.last_levels), None)
        model = with_needed_tangents(job.model("patch", last=last), job.options)
        _pass_on_warnings(job)
        if self._shared is None:
            return shade_impostors(model_node(model, job.options.simplepbr))
        with self._shared.lock:
            kept = self._shared.nodes(job.build, replace(job.options, area=""))
            return shade_impostors(model_node(model, job.options.simplepbr, self._shared.state_for, kept))

    def _given(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return self._asked | {name: value for name, value in options.items() if value is not None}


def _pass_on_warnings(job: Job) -> None:
    for warning in job.warnings:
        if warning.startswith(Job.OWN):
            warn(warning, stacklevel=3)


def asks_for_foliage(given: Mapping[str, Any]) -> bool:
    """Whether a model in memory with these options is drawn as a package is."""
    layout = checked("layout", given.get("layout", "auto"))
    if layout == "package":
        raise SporelingError(
            "A package is a folder, so only an export makes one. For the same drawing with no files, "
            "leave out the layout and use gpu_instancing=True."
        )
    return layout in ("auto", "instanced") and bool(
        checked("gpu_instancing", given.get("gpu_instancing", False))
    )


def foliage_of(
    document: Document, given: Mapping[str, Any], shared: Shared, built: Build | None = None
) -> tuple[Job, NodePath]:
    """Panda3D's package, in memory. Only a level has a package's defaults, since they take seconds to make."""
    defaults = {} if level_edits.levels(document) else {"lods": 1, "impostors": False, "colliders": False}
    fixed = {"preset": "panda3d", "layout": "package", "gpu_instancing": None}
    options = Options.of({**defaults, **given, **fixed})
    with shared.lock:
        job = job_for(document, options, Staging(), [], shared.cache, built=built)
        return job, shared.foliage(job)


def generate(project: Project | PathLike, *, detail: str = "usual", area: ArrayLike | None = None) -> Patch:
    """Build a project, or whatever `load` takes. The same project gives the same patch in any process.

    `detail="hero"` gives the same plants in enough detail for a close-up, and its exports follow that.
    An `area` of a Level is (west, south, east, north). Areas of one Project share their meshes and textures.
    """
    project = as_project(project)
    if area is None:
        return Patch(project._document, detail=detail)
    shared, edges = shared_by(project), checked("area", Area.typed(area))
    with shared.lock:
        patch = Patch(project._document, shared.cache, None, detail, edges, shared)
        shared.keep(patch._build)
    return patch


def generate_files(
    project: Project | PathLike,
    *paths: PathLike,
    progress: Progress | None = None,
    **options: Unpack[ExportOptions],
) -> Report:
    """`generate(project).export(...)`, but it builds only what the layout needs: a pool, or a level tile by tile.

    `progress` is told each step's name and share. Whatever it raises cancels the export, and no file is changed.
    """
    return _export(as_project(project)._document, paths, options, None, progress, None)


def _export(
    document: Document,
    paths: Sequence[PathLike],
    given: Mapping[str, Any],
    cache: Cache | None,
    progress: Progress | None,
    built: Build | None,
) -> Report:
    if not paths:
        raise SporelingError("There is no file to export to. Name one, such as patch.glb.")
    options = options_for(document, given, paths)
    targets = list(
        {path.absolute(): path for path in (target_path(typed, options) for typed in paths)}.values()
    )
    with staged() as staging:
        return write(job_for(document, options, staging, targets, cache, progress, built), targets)


def write(job: Job, targets: Sequence[Path]) -> Report:
    """Stage the files. The caller owns the job's staging, and commits it, which completes the report."""
    for target in targets:
        # A package's record lies inside it, so that the folder can be moved and exported to again.
        named = target / "package" if is_folder(target) else target
        with job.writing(named):
            (write_package if is_folder(target) else format_named(target.suffix).write)(job, target)
            write_ground_maps(job, named)
    is_package = any(map(is_folder, targets))
    if job.options.gpu_instancing and all(target.suffix.lower() != ".glb" for target in targets):
        job.warn("gpu_instancing has an effect only on .glb files.")
    if (
        job.options.simplepbr
        and not is_package
        and all(target.suffix.lower() not in (".bam", ".egg") for target in targets)
    ):
        job.warn("simplepbr has an effect only on .bam and .egg files.")
    if job.options.view == "eye" and all(target.suffix.lower() != ".png" for target in targets):
        job.warn("view has an effect only on .png files.")
    switches = len(job.options.level_names) > 1 and (is_package or any(has_levels(t.suffix) for t in targets))
    if job.options.lod_distance and not switches:
        job.warn(
            "lod_distance has an effect only on packages and files that hold several levels, such as a .bam."
        )
    if job.is_large and job.levels:
        job.warn(
            f"this level has over {limits.OPENED_PLANTS:,} plants, so the model has each variant once, and "
            f"{targets[0].stem}.npy says where they stand. For plants in their places, export an area."
        )
    scene, placed = job.scene, int(sum(each.sum() for each in job.counts))
    counts = (
        placed + sum(pool.missing for pool in scene.pools),
        placed,
        job.vertices(scene),
        job.triangles(scene),
    )
    levels = measured_levels(job.levels, job.triangles)
    return Report(*counts, job.warnings, job.files, job.stale_files.removed, levels, job.unchanged)


def job_for(
    document: Document,
    options: Options,
    staging: Staging,
    targets: Sequence[Path],
    cache: Cache | None = None,
    progress: Progress | None = None,
    built: Build | None = None,
) -> Job:
    """Build the document, with a pool of variants if the layout needs one, unless that is what was `built`.

    With no `targets`, it is for a model in memory.
    """
    check_libraries(targets, options)
    cache, asked = cache or Cache(), options
    wanted = level_edits.only_area(document, options.area) if options.area else document
    suffixes, stream = {target.suffix.lower() for target in targets if not is_folder(target)}, None
    if is_package := any(map(is_folder, targets)) if targets else options.layout == "package":
        wanted = level_edits.with_grounds_exported(wanted, options.terrain)
    if suffixes == {".png"} and not is_package:  # which needs only as much of a level as is seen
        from plants.export.views import sight_for

        wanted = sight_for(wanted, options, cache).document
    elif targets:
        has_models = any(isinstance(format_named(suffix).write, ModelFiles) for suffix in suffixes)
        tell = progress or (lambda _step, _share: None)
        options, stream = planned(wanted, options, cache, tell, has_models)
    wanted = level_edits.only_specimens(wanted) if stream else wanted
    if suffixes != {".png"} and not (built and built.document == wanted):
        wanted = level_edits.unseen(wanted)
    unpooled = [name for name in seeds(document) if document.node(name).value("variants") == 0]
    unpooled = unpooled if options.needs_pool else []
    for name in unpooled:
        wanted = edits.set_value(wanted, name, "variants", POOL)
    plan = AtlasPlan(options.texture_size)
    if built is None or (built.document, built.finest, built.plan) != (wanted, options.finest, plan):
        built = Build(wanted, cache, progress, finest=options.finest, plan=plan)
    job = Job(document, built, options, staging, stream)
    job.warnings[:0] = map(str, built.notes)
    if unpooled:
        job.warn(
            f"the {options.layout} layout needs a pool, so it uses {POOL} variants. "
            f"Set {unpooled[0]}.variants to choose another number."
        )
    job.is_large = options.layout != asked.layout
    job.check_strictly()
    return job

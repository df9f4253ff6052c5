"""One export: the scenes that its options call for, and the files that it has staged."""

import os
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from plants.base.errors import SporelingError
from plants.base.identity import file_identity
from plants.base.limits import check_triangles
from plants.base.reading import file_digest
from plants.base.writing import Staging
from plants.build import Build
from plants.dependencies import files_read
from plants.export import names
from plants.export.fitting import fitted
from plants.export.layouts import Layout
from plants.export.level_plants import WAYS_OUT, Stream
from plants.export.model import Mesh, Model, Piece
from plants.export.options import Options
from plants.export.placements import some_rows
from plants.export.squares import block_keys, rows_by_key
from plants.export.stale_files import StaleFiles
from plants.export.surface_maps import with_maps
from plants.geometry import tables
from plants.geometry.model import Geometry, Pool
from plants.geometry.pools import placed_triangles, triangles_each
from plants.geometry.tables import Array, Table
from plants.graph.document import Document
from plants.kitbash.lookup import is_shape_file
from plants.scene.impostor_views import borrowers
from plants.scene.material_table import is_level
from plants.scene.scene import Scene

_FEW = 2000  # triangles; under this, levels that barely shrink are not worth a warning
_LIGHT = 50  # triangles in a plant


class _Sources:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def identities(self) -> set[Hashable]:
        return set(map(file_identity, files_read(self._document)))

    def is_protected(self, path: Path) -> bool:
        return is_shape_file(path) or file_identity(path) in self.identities


def refuse_warnings(warnings: Sequence[str]) -> None:
    if warnings:
        raise SporelingError("Nothing was written, because strict allows no warning. " + " ".join(warnings))


def _add_warning(warnings: list[str], is_strict: bool, text: str) -> None:
    if (line := Job.OWN + text) not in warnings:
        warnings.append(line)
    if is_strict:
        refuse_warnings(warnings)


def is_light(pool: Pool) -> bool:
    """Whether pictures of its plants would cost about as much as they do. A package then has none."""
    return pool.prototypes.triangle_count <= _LIGHT * pool.variants


def _with_pools(scene: Scene, pools: Mapping[int, Pool]) -> Scene:
    return replace(scene, pools=tuple(pools.get(number, pool) for number, pool in enumerate(scene.pools)))


class Job:
    OWN = "Export: "  # starts the warnings that are the export's, and not a node's

    def __init__(
        self,
        document: Document,
        build: Build,
        options: Options,
        staging: Staging,
        stream: Stream | None = None,
    ) -> None:
        self.document = document  # as the user gave it; the build's may have been given a pool
        self.build = build  # with a stream, its layers hold only one plant of each variant
        self.stream = stream
        self.is_large = False  # whether the level's size chose the layout
        self.options = options
        self.warnings = [self.OWN + text for text in options.idle]
        self._staging = staging
        self.files: list[Path] = []
        self.unchanged: list[Path] = []  # filled as the export is committed
        self._sources = _Sources(document)
        # Nothing that it is given leads back here, or a finished build would stay until the next collection.
        self.stale_files = StaleFiles(
            staging, self._sources.is_protected, partial(_add_warning, self.warnings, options.strict)
        )
        self._shared: set[Path] = set()
        self._digests: dict[Path, str] = {}
        self._used: list[Path] = []  # by the target that is being written
        self._layouts: dict[str | None, Layout] = {}  # by the level that follows the meshes
        self._last_levels: dict[str, Scene] = {}
        self._detail = self._fitted_detail()

    def warn(self, text: str) -> None:
        _add_warning(self.warnings, self.options.strict, text)

    def check_strictly(self) -> None:
        if self.options.strict:
            refuse_warnings(self.warnings)

    @cached_property
    def scene(self) -> Scene:
        """The finest level that is exported."""
        return self._level(0)

    @property
    def levels(self) -> dict[str, Scene]:
        """Those that models have been made from so far, by name."""
        if not self._layouts:
            return {}
        return dict(zip(self.options.level_names, self._meshes, strict=False)) | self._last_levels

    def model(self, name: str, can_share: bool = True, last: str | None = None) -> Model:
        """The whole patch as one model. Without `can_share`, every plant is merged.

        `last` is one of `Options.last_levels`, to follow the meshes.
        """
        layout, name = self.layout(last), names.mesh_name(name)
        merged = (self.scene.pools[number] for number in layout.merged(can_share))
        count, limit = sum(map(placed_triangles, merged)), self.document.triangle_limit
        if count > limit and is_level(self.build.geometry):
            raise SporelingError(
                f"Merged, this level has {count:,} triangles, over the limit of {limit:,}. {WAYS_OUT}"
            )
        check_triangles(count, limit)
        return Model(name, layout.materials, self._reporting(layout.pieces(name, can_share)))

    def library(self, name: str, last: str | None = None) -> Model:
        """Each variant once, at the origin, with all that is not scattered."""
        layout, name = self.layout(last), names.mesh_name(name)
        variants = (piece.unplaced() for pool in layout.pools for piece in layout.variants(pool))
        return Model(name, layout.materials, self._reporting([*layout.tiles(name), *variants]))

    def placements(self) -> Iterator[tuple[int, Table]]:
        """Some plants at a time, in the project's coordinates, each with the number of their pool."""
        pools, stream = enumerate(self.build.geometry.pools), self.stream
        held = ((n, pool.placements) for n, pool in pools if not (stream and stream.holds(pool.source)))
        everything = chain(held, stream.tables(self.build.scene) if stream else ())
        return (each for each in everything if tables.rows(each[1]))

    def placements_by_square(self, side: float) -> Iterator[tuple[tuple[int, int], list[tuple[int, Table]]]]:
        """The same, by the column and row of a grid. Its first square has its middle at the scene's origin."""
        stream, origin = self.stream, self.build.scene.origin
        held: dict[tuple[int, int], list[tuple[int, Table]]] = {}
        for number, pool in enumerate(self.build.geometry.pools):
            if tables.rows(pool.placements) and not (stream and stream.holds(pool.source)):
                for key, rows in rows_by_key(block_keys(pool.placements["position"] - origin, side)):
                    held.setdefault(key, []).append((number, some_rows(pool.placements, rows)))
        for key, found in stream.squares(self.build.scene, side) if stream else ():
            yield key, [*held.pop(key, []), *found]
        yield from sorted(held.items())

    @cached_property
    def counts(self) -> list[Array]:
        """How many plants each variant of each pool has."""
        streamed = self.stream.counts(self.build.scene) if self.stream else {}
        return [
            streamed[number]
            if number in streamed
            else np.bincount(pool.placements["variant"], minlength=pool.variants)
            for number, pool in enumerate(self.build.scene.pools)
        ]

    def triangles(self, scene: Scene) -> int:
        """In one of its levels of detail, as drawn."""
        each = (triangles_each(pool.prototypes, pool.variants) for pool in scene.pools)
        return scene.fixed.triangle_count + int(sum(map(np.dot, each, self.counts)))

    def vertices(self, scene: Scene) -> int:
        each = (np.bincount(pool.prototypes.plants, minlength=pool.variants) for pool in scene.pools)
        return len(scene.fixed) + int(sum(map(np.dot, each, self.counts)))

    def variant_models(self, name: str, last: str | None = None) -> dict[str, Model]:
        """Each variant alone at the origin, by what it adds to a file's name. The rest is under ""."""
        layout, name = self.layout(last), names.mesh_name(name)
        tiles, materials = tuple(layout.tiles(name)), self._meshes[-1].materials
        models = {"": Model(name, materials, tiles)} if tiles or not layout.pools else {}
        for piece in self._reporting([piece for pool in layout.pools for piece in layout.variants(pool)]):
            label = piece.name.removeprefix(self.options.engine.prefix)
            model = Model(f"{name}_{label}", layout.materials, (piece.unplaced(),))
            models[f"_{label}"] = model.with_own_last_material(len(materials)) if last else model
        return models

    @contextmanager
    def writing(self, target: Path) -> Iterator[None]:
        """The files opened or shared inside the block supersede those of the last export to `target`."""
        self._used = []
        yield
        self.stale_files.supersede(target, {path: self._digests[path] for path in self._used})

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """A stream for one of the export's files."""
        if other := self._staging.namesake(path):
            also = f", as some disks take {other} for the same file" * (other != path)
            raise SporelingError(
                f"Two of the files to export would both be {path}{also}. Choose another name."
            )
        exists = os.path.isfile(path)  # noqa: PTH113  (never raises)
        if exists and is_shape_file(path):
            raise SporelingError(f"Cannot write {path}: it is one of a kit's shapes. Choose another name.")
        if exists and file_identity(path) in self._sources.identities:
            raise SporelingError(
                f"Cannot write {path}: the patch is made from that file. Choose another name."
            )
        self.files.append(path)
        with ThreadPoolExecutor(1) as beside, self._staging.open(path) as stream:
            yield stream
            stream.flush()
            digest = beside.submit(file_digest, self._staging.draft(path))  # while the disk confirms it
        self._digests[path] = digest.result()
        self._staging.keep_if_same(path, self.unchanged.append)
        self._used.append(path)

    def offer(self, path: Path, contents: bytes) -> None:
        """Write a file only if there is none, and keep it off the record of what a later export may remove."""
        if path not in self._shared and not os.path.lexists(path):
            self.share(path, lambda: contents)
            self._used.remove(path)

    def share(self, path: Path, contents: Callable[[], bytes]) -> None:
        """Write a file that several models need, unless one of them already has."""
        self.share_stream(path, lambda stream: stream.write(contents()))

    def share_stream(self, path: Path, write: Callable[[BinaryIO], object]) -> None:
        if path in self._shared:
            self._used.append(path)
        else:
            self._shared.add(path)
            with self.open(path) as stream:
                write(stream)

    def _fitted_detail(self) -> int:
        budget, detail = self.options.budget, self.options.finest
        full = self.build.level(detail).triangle_count
        asked = self.build
        if self.options.fit_budget:
            self.build, detail = fitted(asked, budget)
        count = self.build.level(detail).triangle_count
        if budget and count > budget:
            lowered = detail != self.options.finest
            way = "Lower the count." if lowered else "Lower the count, or fit the detail to the budget."
            self.warn(
                f"{count:,} triangles{' at the lowest detail' * lowered} are over the budget of {budget:,}. {way}"
            )
        elif detail != self.options.finest or self.build is not asked:
            steps = [f"used level of detail {detail}" if detail else "used the usual detail"]
            steps = steps * (detail != self.options.finest) + ["remeshed the trees"] * (
                self.build is not asked
            )
            self.warn(f"{' and '.join(steps)} to fit the budget: {count:,} triangles in place of {full:,}.")
        return detail

    def _level(self, level: int) -> Scene:
        scene = self.build.level(self._detail + level)
        if not self.options.contact_shading:
            return scene
        from plants.scene.contact import shade_contacts

        shaded = shade_contacts(scene)
        return replace(shaded, fixed=scene.fixed) if self.stream else shaded

    @cached_property
    def _meshes(self) -> list[Scene]:
        levels = [self.scene, *map(self._level, range(1, self.options.lods))]
        usual = min(max(-self._detail, 0), len(levels) - 1)  # the first level after a hero
        full = levels[usual].triangle_count
        for number, level in enumerate(levels[usual:], usual):
            if full > _FEW and level.triangle_count > 2 * 0.4 ** (number - usual) * full:
                share = f"{level.triangle_count / full:.0%} of the triangles"
                self.warn(f"level {number} still has {share}, since fewer would not keep the shape.")
        if not self.scene.triangle_count:
            self.warn("there are no faces, so the model is empty.")
        # No maps are painted that will not be written.
        return [with_maps(level, self.options) for level in levels]

    def _last_level(self, name: str) -> Scene:
        if not any(len(pool.prototypes) for pool in self.scene.pools):
            self.warn(f"only scattered plants become {name}, and there are none.")
        usual = self._meshes[min(max(-self._detail, 0), len(self._meshes) - 1)]  # the first after a hero
        if self.options.layout != "package":
            return self._pictured(name, self._meshes[-1], usual)
        coarsest = self._meshes[-1]
        light = {number: pool for number, pool in enumerate(coarsest.pools) if is_light(pool)}
        empty = {number: replace(pool, prototypes=Geometry()) for number, pool in light.items()}
        return _with_pools(
            self._pictured(name, _with_pools(coarsest, empty), _with_pools(usual, empty)), light
        )

    def _pictured(self, name: str, coarsest: Scene, usual: Scene) -> Scene:
        if name == "cards":  # of the level that they take over from
            return with_maps(self.build.cards(coarsest, usual), self.options)
        # These cannot do without their maps, which hold their depth.
        scene = self.build.impostors(usual, apart=self.options.layout == "variants")
        if count := sum(borrowers(pool.prototypes) for pool in scene.pools):
            self.warn(
                f"the impostors of {count:,} of the variants are borrowed from others of like outline. "
                "With fewer variants in the Seed, each has its own."
            )
        return replace(scene, fixed=coarsest.fixed)

    def layout(self, last: str | None) -> Layout:
        if last not in self._layouts:
            levels = [*self._meshes]
            if last:
                levels.append(self._last_levels.setdefault(last, self._last_level(last)))
            self._layouts[last] = Layout(levels, self._colliders, self.options)
        return self._layouts[last]

    @cached_property
    def _colliders(self) -> Scene | None:
        solid = None
        if self.options.colliders:
            from plants.export.colliders import colliders

            authored, is_walked = self.build.collision_meshes(), self.options.layout == "package"
            solid = colliders(self.build.level(0), self.options.collider_size, authored, is_walked)
            if not (solid.triangle_count or is_walked):
                self.warn(
                    f"nothing solid is {self.options.collider_size:g} m across, so there are no colliders. "
                    "Soft plants, such as ferns, get one only if their collider is set to hull."
                )
        return solid

    def _reporting(self, pieces: list[Piece]) -> tuple[Piece, ...]:
        """The same pieces, which now report progress as they are written, and so can be cancelled."""

        def made(mesh: Mesh, share: float) -> Geometry:
            self.build.report("Writing", share)
            return mesh()

        return tuple(
            replace(piece, levels=tuple(partial(made, mesh, number / len(pieces)) for mesh in piece.levels))
            for number, piece in enumerate(pieces)
        )

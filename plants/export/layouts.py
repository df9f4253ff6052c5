"""Cutting a patch into the pieces that an engine culls and switches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from plants.export import names
from plants.export.model import Mesh, Piece
from plants.export.options import Options
from plants.export.placements import some_rows, species_names
from plants.geometry import tables, vectors
from plants.geometry.combine import PlantIndex, merge
from plants.geometry.model import Geometry
from plants.geometry.pools import wind_phases
from plants.geometry.precision import measured_from, origin_among, table_from
from plants.geometry.schema import WIND_COLUMNS
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds, transform_plants
from plants.scene.impostor_views import CORNER, is_impostor
from plants.scene.scene import Scene, placed_bounds, submesh

_CHUNK = 8.0  # metres, unless that would make more than _CHUNKS_ACROSS
_CHUNKS_ACROSS = 12
_FULL_DETAIL = 10.0  # full detail ends this many times a plant's size away
_FARTHER = 2.5  # and each further level this many times as far as the last
# A package switches plant by plant, and may hold a forest. A plant of this many metres switches at half the distance.
_LARGE, _FARTHER_IN_PACKAGE = 5.0, 1.9


class _MeshSource:
    """Hands out one scene's plants and tiles, with only the columns that files hold."""

    def __init__(self, scene: Scene, wind: bool) -> None:
        self.scene = scene
        self._dropped = ("plant",) if wind else ("plant", "phase", *WIND_COLUMNS)
        self._indexes: dict[int, PlantIndex] = {}

    def tile(self, number: int) -> Geometry:
        fixed = self.scene.fixed
        if "tile" in fixed.face_data:
            fixed = submesh(fixed, self._tiles.get(number, np.zeros(0, np.intp)))
        return self._trimmed(fixed)

    def variant(self, pool: int, number: int) -> Geometry:
        chosen = np.array([number])
        return self._trimmed(self._copies(pool, chosen, chosen))

    def chunk(self, rows_by_pool: dict[int, Array]) -> Geometry:
        meshes = []
        for pool, rows in rows_by_pool.items():
            table = some_rows(self.scene.pools[pool].placements, rows)
            plants = self._copies(pool, table["variant"], table["id"])
            if len(plants):
                if is_impostor(plants):
                    scales = table["scale"][plants.plants, None].astype(np.float32)
                    plants = plants.with_points(**{CORNER: plants.points[CORNER] * scales})
                matrices = table["rotation"] * table["scale"][:, None, None]
                meshes.append(self._trimmed(transform_plants(plants, matrices, table["position"])))
        if not all("tangent" in mesh.points for mesh in meshes):
            meshes = [replace(mesh, points=tables.without(mesh.points, "tangent")) for mesh in meshes]
        return merge(meshes)

    def has_plants(self, pool: int) -> Array:
        """Whether each variant of a pool has any triangles."""
        source = self.scene.pools[pool]
        return np.bincount(source.prototypes.plants, minlength=source.variants) > 0

    @cached_property
    def _tiles(self) -> dict[int, Array]:
        return dict(_groups(self.scene.fixed.face_data["tile"]))

    def _copies(self, pool: int, variants: Array, ids: Array) -> Geometry:
        source = self.scene.pools[pool]
        plants = source.prototypes
        if not np.array_equal(variants, np.arange(source.variants)):
            if pool not in self._indexes:
                self._indexes[pool] = PlantIndex(plants, source.variants)
            plants = self._indexes[pool].copies(variants)
        if "wind" not in plants.points:
            return plants
        return plants.with_points(phase=np.take(wind_phases(ids), plants.plants))

    def _trimmed(self, mesh: Geometry) -> Geometry:
        return replace(mesh, points=tables.without(mesh.points, *self._dropped), sockets={})


class Layout:
    """The pieces of a patch, from its levels of detail (finest first) and a like scene of its colliders."""

    def __init__(self, levels: Sequence[Scene], colliders: Scene | None, options: Options) -> None:
        self._scene, self.materials = levels[0], levels[-1].materials
        self._levels = [_MeshSource(scene, options.wind) for scene in levels]
        self._colliders = colliders and _MeshSource(colliders, False)
        self._options = options
        self._species = species_names(self._scene)
        self.pools = [number for number, pool in enumerate(self._scene.pools) if len(pool.prototypes)]

    def merged(self, can_share: bool) -> list[int]:
        """The pools whose plants are merged. Those of the others are stored once and placed many times."""
        layout = self._options.layout if can_share else "merged"
        pools = self._scene.pools
        return [n for n in self.pools if layout == "merged" or (layout == "auto" and not pools[n].shared)]

    def pieces(self, name: str, can_share: bool = True) -> list[Piece]:
        merged = self.merged(can_share)
        shared = (piece for pool in self.pools if pool not in merged for piece in self.variants(pool))
        return [*self.tiles(name), *self._chunks_by_layer(name, merged), *shared]

    def _chunks_by_layer(self, name: str, merged: Sequence[int]) -> Iterator[Piece]:
        """A level's layers stay apart, since each has its own draw distance."""
        pools = self._scene.pools
        owners = {number: pools[number].source if pools[number].draw_distance else "" for number in merged}
        layers = list(dict.fromkeys(owners.values()))
        for layer, label in zip(layers, names.distinct(layers), strict=True):
            own = [number for number in merged if owners[number] == layer]
            source, *others = {pools[number].source for number in own}
            distance = round(pools[own[0]].draw_distance, 2)
            for piece in self._chunks(f"{name}_{label}" if layer else name, own):
                yield replace(piece, draw_distance=distance, source="" if others else source)

    def tiles(self, name: str) -> Iterator[Piece]:
        """All that is not a scattered plant."""
        fixed = self._scene.fixed
        if not len(fixed.faces):
            return
        numbers, owners = np.unique(fixed.face_data.get("tile", np.zeros(1, np.int32)), return_inverse=True)
        by_tile = np.zeros(len(fixed), np.int32)
        if len(numbers) > 1:
            by_tile[fixed.triangles] = owners[:, None]
        lows, highs = plant_bounds(fixed.with_points(plant=by_tile), len(numbers))
        solid = self._colliders.scene.fixed if self._colliders else Geometry()
        for number, low, high in zip(numbers.tolist(), lows, highs, strict=True):
            yield self._piece_in_place(
                f"{name}_tile{number}" if len(numbers) > 1 else f"{name}_mesh",
                [partial(level.tile, number) for level in self._levels],
                partial(self._colliders.tile, number) if self._colliders and len(solid) else None,
                (low, high),
                float(vectors.lengths(high - low)),
            )

    def variants(self, pool: int) -> Iterator[Piece]:
        """Each variant that is placed anywhere, at the origin, with its placements."""
        return iter(self.numbered_variants(pool).values())

    def numbered_variants(self, pool: int) -> dict[int, Piece]:
        source, pieces = self._scene.pools[pool], {}
        lows, highs = plant_bounds(source.prototypes, source.variants)
        drawn = self._levels[0].has_plants(pool)
        solid = self._colliders.has_plants(pool) if self._colliders else np.zeros_like(drawn)
        for number, rows in _groups(source.placements["variant"]):
            if drawn[number]:
                table = some_rows(source.placements, rows)
                piece = self._piece(
                    f"{self._species[pool]}_v{number:02}",
                    [partial(level.variant, pool, number) for level in self._levels],
                    partial(self._colliders.variant, pool, number)
                    if self._colliders and solid[number]
                    else None,
                    (lows[number], highs[number]),
                    float(
                        vectors.lengths(highs[number] - lows[number])
                        * (source.level_scale or table["scale"].mean())
                    ),
                )
                origin = origin_among(table["position"])
                pieces[number] = replace(
                    piece,
                    placements=table_from(origin, table),
                    convex=True,
                    origin=self._in_world(origin),
                    draw_distance=round(source.draw_distance, 2),
                    source=source.source,
                )
        return pieces

    def _chunks(self, name: str, pools: Sequence[int]) -> Iterator[Piece]:
        """The plants of these pools merged, by the square of ground that each is rooted in."""
        sources = [self._scene.pools[pool] for pool in pools]
        counts = np.array([tables.rows(source.placements) for source in sources], np.int64)
        if not counts.sum():
            return
        owners, rows = np.repeat(pools, counts), tables.runs(np.zeros_like(counts), counts)
        lows, highs = map(np.concatenate, zip(*map(placed_bounds, sources), strict=True))
        sizes = vectors.lengths(highs - lows)
        drawn = self._placed(self._levels[0], pools)
        solid = self._placed(self._colliders, pools) if self._colliders else np.zeros_like(drawn)
        cells = self._cells(np.concatenate([source.placements["position"] for source in sources]))
        groups = [members for _, members in _groups(cells) if drawn[members].any()]
        for number, members in enumerate(groups):
            rows_by_pool = {pool: rows[members[own]] for pool, own in _groups(owners[members])}
            yield self._piece_in_place(
                f"{name}_chunk{number}" if len(groups) > 1 else f"{name}_plants",
                [partial(level.chunk, rows_by_pool) for level in self._levels],
                partial(self._colliders.chunk, rows_by_pool)
                if self._colliders and solid[members].any()
                else None,
                (lows[members].min(axis=0), highs[members].max(axis=0)),
                float(np.percentile(sizes[members], 90)) if len(self._levels) > 1 else 0.0,
            )

    def _placed(self, stock: _MeshSource, pools: Sequence[int]) -> Array:
        """Whether each placement in these pools has any triangles."""
        return np.concatenate(
            [stock.has_plants(n)[self._scene.pools[n].placements["variant"]] for n in pools]
        )

    def _cells(self, roots: Array) -> Array:
        """The chunk of each root. Chunks divide the patch evenly, so that none is a sliver."""
        low = roots.min(axis=0)
        extent = np.maximum(roots.max(axis=0) - low, 1e-9).astype(np.float64)
        size = self._options.chunk_size or max(_CHUNK, extent.max() / _CHUNKS_ACROSS)
        across = np.ceil(extent / max(size, 1e-6) - 1e-6).clip(1, 2**20).astype(np.int64)
        place = np.minimum(((roots - low) / extent * across).astype(np.int64), across - 1)
        return np.asarray((place[:, 2] * across[1] + place[:, 1]) * across[0] + place[:, 0])

    def _in_world(self, place: Array) -> tuple[float, ...]:
        return tuple((self._scene.origin + place).tolist())

    def _piece_in_place(
        self, name: str, levels: list[Mesh], collider: Mesh | None, bounds: tuple[Array, Array], size: float
    ) -> Piece:
        """One that is drawn once. Far from the rest of the scene, it has an origin of its own."""
        origin = origin_among(np.array(bounds))

        def near(mesh: Mesh) -> Mesh:
            return lambda: measured_from(origin, mesh())

        box = (bounds[0] - origin, bounds[1] - origin) if origin.any() else bounds
        piece = self._piece(name, [*map(near, levels)], collider and near(collider), box, size)
        return replace(piece, origin=self._in_world(origin))

    def _piece(
        self, name: str, levels: list[Mesh], collider: Mesh | None, bounds: tuple[Array, Array], size: float
    ) -> Piece:
        low, high = bounds
        # Engines measure to the centre, but it is the nearest plant that must look right.
        margin = max(float(vectors.lengths(high - low)) - size, 0) / 2 if size else 0.0
        first = self._options.lod_distance or _FULL_DETAIL * _FARTHER**self._options.finest * size
        farther = _FARTHER
        if self._options.layout == "package" and not self._options.lod_distance:
            first, farther = first / (1 + size / _LARGE), _FARTHER_IN_PACKAGE
        switches = tuple(round(margin + first * farther**level, 4) for level in range(len(levels) - 1))
        centre = tuple(((low + high) / 2).tolist())
        return Piece(self._options.engine.prefix + name, tuple(levels), switches, centre, collider)


def _groups(keys: Array) -> list[tuple[int, Array]]:
    """Each distinct key, in order, with the rows that have it."""
    order = np.argsort(keys, kind="stable")
    values, starts = np.unique(keys[order], return_index=True)
    return list(zip(values.tolist(), np.split(order, starts[1:]), strict=False))

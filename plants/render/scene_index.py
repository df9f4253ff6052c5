"""What the renderer needs to know about a scene before it draws: where everything is, and how heavy."""

from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from plants.geometry import pools, tables, vectors
from plants.geometry.combine import PlantIndex
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.render.camera import ELEVATION, LEVEL_ELEVATION, TREE_ELEVATION
from plants.scene.scene import Scene, placed_bounds

_EXACT_OUTLINE = 400_000  # vertices, past which boxes stand in for the plants
_CORNERS = np.array(list(product((False, True), repeat=3)))


def box_corners(low: Array, high: Array) -> Array:
    """The (8n, 3) corners of one or more boxes."""
    return np.where(_CORNERS, high[..., None, :], low[..., None, :]).reshape(-1, 3)


def wind_phases(pool: Pool) -> Array:
    """Each placed plant's wind phase, 0 to 1."""
    return pools.wind_phases(pool.placements["id"])


class SceneIndex:
    """Plants are numbered through all of the scene's pools, in order."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.pools = [p for p in scene.pools if len(p.prototypes.faces) and tables.rows(p.placements)]
        self.starts = tables.offsets_of(np.array([tables.rows(p.placements) for p in self.pools], np.int32))
        boxes = [placed_bounds(pool) for pool in self.pools]
        nothing = np.zeros((0, 3))
        self.lows, self.highs = (np.concatenate([nothing, *(box[end] for box in boxes)]) for end in (0, 1))
        self.centres = (self.lows + self.highs) / 2
        self.radii = vectors.lengths(self.highs - self.lows) / 2
        self.triangles = np.concatenate([np.zeros(0, np.int64), *map(_triangle_counts, self.pools)])
        self.low, self.high = _bounding_box(
            [self.lows, self.highs, scene.fixed.positions, scene.loose.positions]
        )
        self.is_level = any(pool.draw_distance for pool in scene.pools)
        if not len(self) + len(scene.fixed) + len(scene.loose):
            self.low, self.high = _bounding_box([scene.backdrop.positions])
        self.outer_low, self.outer_high = _bounding_box(
            [np.array([self.low, self.high]), scene.backdrop.positions]
        )
        if self.is_level:  # of which only a part may have plants
            self.low, self.high = self.outer_low, self.outer_high
        self.radius = float(np.linalg.norm(self.high - self.low)) / 2 or 0.5
        self._indexes: dict[int, PlantIndex] = {}

    def __len__(self) -> int:
        return len(self.radii)

    def locate(self, plant: int) -> tuple[Pool, int]:
        """A plant's pool, and its row among the placements."""
        number = int(np.searchsorted(self.starts, plant, "right")) - 1
        return self.pools[number], plant - int(self.starts[number])

    def by_pool(self, plants: Array) -> list[tuple[Pool, Array]]:
        """Every pool, with the rows among its placements of those of the plants that are in it."""
        spans = zip(self.pools, self.starts, self.starts[1:], strict=False)
        return [(pool, plants[(plants >= start) & (plants < end)] - start) for pool, start, end in spans]

    def find(self, source: str, identity: int) -> int | None:
        """The number of the plant that the node `source` placed with this id."""
        for pool, start in zip(self.pools, self.starts, strict=False):
            if pool.source == source and len(rows := np.flatnonzero(pool.placements["id"] == identity)):
                return int(start + rows[0])
        return None

    def single_plant(self, plant: int) -> Pool:
        """A pool of that plant only, where it stands."""
        pool, row = self.locate(plant)
        if id(pool) not in self._indexes:
            self._indexes[id(pool)] = PlantIndex(pool.prototypes, pool.variants)
        table = tables.take(pool.placements, np.array([row]))
        shape = self._indexes[id(pool)].copies(table["variant"])
        table["variant"] = np.zeros(1, np.int32)
        return replace(pool, prototypes=shape, variants=1, placements=table, shared=False)

    @cached_property
    def typical_height(self) -> float:
        """The height of a typical thing, in metres: the scale of contact shading."""
        if len(self):
            sizes = np.maximum(self.highs[:, 2] - self.lows[:, 2], self.radii / 2)
            return float(np.percentile(sizes, 70)) or self.radius
        return max(float(self.high[2] - self.low[2]), self.radius / 2)

    @cached_property
    def elevation(self) -> float:
        """The degrees from which it is best seen: low for a few trees, and from above for all else."""
        if self.is_level:
            return LEVEL_ELEVATION
        meshes = (self.scene.fixed, *(pool.prototypes for pool in self.pools))
        width, depth, height = self.high - self.low
        is_tree = max(width, depth) < 3 * height and any("_limb" in mesh.face_data for mesh in meshes)
        return TREE_ELEVATION if is_tree else ELEVATION

    @cached_property
    def ground_box(self) -> tuple[Array, Array]:
        """The low and high corners of all that is not a plant or, with no such thing, of the plants."""
        parts = [self.scene.fixed.positions, self.scene.backdrop.positions]
        return _bounding_box(parts) if any(map(len, parts)) else (self.low, self.high)

    @cached_property
    def footprints(self) -> tuple[Array, Array]:
        """Where each plant stands, (n, 3), and the radius of what it has near the ground."""
        positions, radii = [np.zeros((0, 3))], [np.zeros(0)]
        for pool in self.pools:
            shapes, table = pool.prototypes, pool.placements
            low = np.flatnonzero(shapes.positions[:, 2] < 0.05 * self.typical_height)
            reach = np.bincount(shapes.plants[low], vectors.lengths(shapes.positions[low, :2]), pool.variants)
            reach = reach / np.bincount(shapes.plants[low], minlength=pool.variants).clip(1)
            upright = table["rotation"][:, 2, 2] > 0.5
            positions.append(table["position"])
            radii.append(
                np.minimum(reach[table["variant"]] * table["scale"], 0.2 * self.typical_height) * upright
            )
        return np.concatenate(positions), np.concatenate(radii)

    @cached_property
    def floor(self) -> float | None:
        """The height of the studio's floor, or None where the scene brings a backdrop."""
        if len(self.scene.backdrop.faces):
            return None
        # An upright plant counts from where it stands, since its roots are meant to be buried.
        bottoms = [self.scene.fixed.positions[:, 2], self.scene.loose.positions[:, 2]]
        for pool, start in zip(self.pools, self.starts, strict=False):
            table = pool.placements
            lows = self.lows[start : start + tables.rows(table), 2]
            sites = table.get("site", table["position"])  # before the Seed sank them
            bottoms.append(np.where(table["rotation"][:, 2, 2] > 0.5, sites[:, 2], lows))
        lowest = min((float(heights.min()) for heights in bottoms if len(heights)), default=0.0)
        # What is sunk a little below the origin stays so, but nothing is buried, and nothing hovers.
        sunk = -0.08 * float(self.high[2] - self.low[2]) < lowest < 0
        sunk = sunk and self.scene.loose.positions[:, 2].min(initial=0) >= 0  # a line must show whole
        if sunk and len(fixed := self.scene.fixed):  # a terrain's hollows are not its underside
            sunk = not (fixed.points["normal"][fixed.positions[:, 2] < 0, 2] > 0.9).any()
        return 0.0 if sunk else lowest - 0.0005 * self.radius

    @cached_property
    def outline(self) -> Array:
        """(n, 3) points that a picture of everything must show."""
        scene = self.scene
        points = [scene.fixed.positions, scene.loose.positions]
        if self.is_level and len(scene.fixed) + len(scene.backdrop):  # wherever its plants are made
            ground = np.vstack([scene.fixed.positions, scene.backdrop.positions])
            ground = ground[:: len(ground) // 50_000 + 1]
            tallest = max(float(pool.prototypes.positions[:, 2].max(initial=0)) for pool in scene.pools)
            return np.vstack([ground, ground + np.array([0, 0, 0.7 * tallest])])
        if scene.vertex_count - len(scene.fixed) > _EXACT_OUTLINE:
            step = len(self) // 20_000 + 1
            points.append(box_corners(self.lows[::step], self.highs[::step]))
        else:
            for pool in self.pools:
                bare = Geometry({"position": pool.prototypes.positions, "plant": pool.prototypes.plants})
                points.append(pools.placed(replace(pool, prototypes=bare)).positions)
        joined = np.concatenate(points)
        return joined if len(joined) else scene.backdrop.positions


def draw_calls(scene: Scene) -> int:
    """How many draws the viewport needs for what would be exported: one a material, and a shared variant."""
    calls = np.count_nonzero(np.bincount(scene.fixed.face_materials))
    for pool in scene.pools:
        shapes = pool.prototypes
        if len(shapes.faces) and tables.rows(pool.placements):
            variants = shapes.plants[shapes.faces.firsts]
            kinds = shapes.face_materials + (variants * len(scene.materials) if pool.shared else 0)
            calls += np.count_nonzero(np.bincount(kinds[np.isin(variants, pool.placements["variant"])]))
    return int(calls)


def _triangle_counts(pool: Pool) -> Array:
    each = pools.triangles_each(pool.prototypes, pool.variants)
    return np.asarray(each[pool.placements["variant"]])


def _bounding_box(groups: list[Array]) -> tuple[Array, Array]:
    ends = [[(c.min(), c.max()) for c in points.T] for points in groups if len(points)] or [[(0, 0)] * 3]
    table = np.array(ends, float)
    return table[:, :, 0].min(axis=0), table[:, :, 1].max(axis=0)

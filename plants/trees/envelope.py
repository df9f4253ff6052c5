"""The room that a crown has: an envelope or a mesh, and the ground's clearance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plants.base.errors import SporelingError
from plants.geometry import tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.trees import ageing
from plants.trees.crown_mesh import mesh_distance
from plants.trees.profiles import width_at
from plants.trees.settings import BranchSettings
from plants.trees.stems import Stems

# A stem does not grow if it has less room than both of these shares: of its own length, and of its tree's height.
_LEAST, _LEAST_OF_TREE = 0.12, 0.04
_SOME_ROOM = 0.3  # of its length
_RAGGED = 0.5  # of the crown's radius: how far limbs pass it, at a `ragged` of 1


@dataclass(frozen=True, eq=False)
class Room:
    heights: Array  # metres, for each tree
    floor: Array  # likewise
    slack: Array  # metres that a stem with a bulge of 1 passes the outline by
    outside: Callable[[Array, Array], Array] | None  # metres outside it, of (n, 3) points of (n,) trees
    mesh: Geometry | None = None  # that the outline comes from

    def beyond(self, points: Array, plants: Array, bulges: Array) -> Array:
        """Metres by which (n, k, 3) points have left the outline. Below zero they are inside."""
        if self.outside is None:
            return np.full(points.shape[:2], -1.0)
        found = self.outside(points.reshape(-1, 3), np.repeat(plants, points.shape[1]))
        return np.asarray(found.reshape(points.shape[:2]) - (bulges * self.slack[plants])[:, None])


def room_of(branch: BranchSettings, context: Context, trees: Table, trunks: Stems) -> Room:
    """For trees with these trunks, before those are clipped."""
    heights = np.zeros(tables.rows(trees))
    drawn = trunks.rings["centre"][..., 2].max(axis=1).clip(1e-3)
    np.maximum.at(heights, trunks["plant"], drawn if context.sources("path") else trunks["length"])
    floor, ragged = branch.clearance.over(trees) * heights, branch.ragged.over(trees) * _RAGGED
    if context.sources("crown"):
        mesh = context.input("crown", context.scope.at_detail(0))
        if len(np.unique(mesh.plants[mesh.faces.firsts])) < len(heights):
            raise SporelingError("its crown input has no faces to shape the crown by. Wire in a mesh.")
        distance, radii = mesh_distance(Geometry(mesh.points, mesh.faces), len(heights))
        return Room(heights, floor, ragged * radii, distance, mesh)
    if branch.envelope == "none":
        return Room(heights, floor, ragged, None)
    radii = heights * branch.crown_width.over(trees) * ageing.factor("crown_width", trees) / 2
    base = heights * branch.crown_base.over(trees).clip(0, 0.95) * ageing.factor("start", trees)
    # The envelope leans with the tree.
    tips, stems = trunks.rings["centre"][:, -1], np.bincount(trunks["plant"])
    top = np.column_stack([np.bincount(trunks["plant"], tips[:, axis]) / stems for axis in (0, 1)])

    def outside(points: Array, plants: Array) -> Array:
        z, low, high = points[:, 2], base[plants], heights[plants]
        out = vectors.lengths(points[:, :2] - top[plants] * (z / high).clip(0, 1)[:, None])
        wall = out - radii[plants] * width_at(branch.envelope, (z - low) / (high - low))
        return np.asarray(np.maximum(wall, np.maximum(low - z, z - high)))

    return Room(heights, floor, ragged * radii, outside)


def clipped(stems: Stems, room: Room, is_trunk: bool) -> Stems:
    """Each stopped where it first leaves the room, and without those that have none. Trunks always stay."""
    centres, plants = stems.rings["centre"], stems["plant"]
    # Trunks stop short, and leave the outline to their limbs.
    beyond = room.beyond(centres, plants, stems["bulge"] * 0.5 - 1 if is_trunk else stems["bulge"])
    if not is_trunk:  # what starts near a ragged edge still gets some room, or its parent would end bare
        wanted = beyond[:, 0] + _SOME_ROOM * stems["length"]
        beyond = beyond - wanted.clip(0, 1.5 * room.slack[plants])[:, None]
    is_main = (stems["fork_of"] < 0) & is_trunk
    # Only what comes down through the floor is stopped by it.
    floor = np.minimum(room.floor[plants], centres[np.arange(len(stems)), stems["first"], 2] - 1e-6)
    under = np.where(is_main[:, None], -1, floor[:, None] - centres[..., 2])
    reach = np.minimum(stems["reach"], np.minimum(_exits(beyond, stems), _exits(under, stems)))
    reach = np.where(is_main & (reach <= 0), stems["reach"], reach)
    begin, source = stems.begin, stems["fork_of"]
    least = _LEAST_OF_TREE * room.heights[plants] / stems["length"]
    kept = is_main | (reach - begin > np.minimum(_LEAST * (1 - begin), least))
    kept &= (source < 0) | (begin < reach[source] - 0.25 / stems.segments)
    return stems.with_columns(reach=reach, size=stems["size"] * reach).subset(stems.with_forks_of(kept))


def _exits(beyond: Array, stems: Stems) -> Array:
    """The share at which each stem first goes from inside to outside: 1 if never, and 0 if it never is inside."""
    inside = (beyond <= 0) & (np.arange(stems.segments + 1) >= stems["first"][:, None])
    leaves = inside[:, :-1] & ~inside[:, 1:]
    ring, rows = leaves.argmax(axis=1), np.arange(len(stems))
    before, after = beyond[rows, ring], beyond[rows, ring + 1]
    share = (ring - before / np.maximum(after - before, 1e-12)) / stems.segments
    return np.where(leaves.any(axis=1), share, inside.any(axis=1))

"""One level of grown trees, as the attachment that it offers: to more Branches, to Foliage and to Parts."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.graph.attachment import ANCHORS, INHERITED
from plants.kitbash.stitching import tint_elements
from plants.trees.rings import FLARE_FALL, LOBE_DEPTH
from plants.trees.stems import Stems
from plants.trees.tree import Level, Trees

_TIP = "tip"
_FLUTTER = 0.3  # of its distance from where it is held: how far a Part flutters at a bend weight of 1


@dataclass(frozen=True, eq=False)
class StemSides:
    """`Sides`, already in the plant's space. A side runs from where its stem begins to where it ends now."""

    stems: Stems
    flares: Array  # that of each stem's foot

    def shares(self, rows: Array, t: Array) -> Array:
        begin, stop = self.stems.begin[rows, None], self.stems["stop"][rows, None]
        return np.asarray((begin + (stop - begin) * t.clip(0, 1)).reshape(-1))

    def lengths(self, rows: Array) -> Array:
        return np.asarray(((self.stems["stop"] - self.stems.begin) * self.stems["length"])[rows].clip(1e-9))

    def sections(self, rows: Array, t: Array) -> tuple[Array, Array]:
        t = np.broadcast_to(t, (len(rows), t.shape[1]))
        radius = self.stems.at(np.repeat(rows, t.shape[1]), self.shares(rows, t), "radius")[0].reshape(
            t.shape
        )
        distance = t.clip(0, 1) * self.lengths(rows)[:, None]
        # As wide as the clefts between the roots, so that nothing stands off the foot.
        above = distance / (FLARE_FALL * self.stems["girth"][rows, None].clip(1e-9))
        return radius * (1 + self.flares[rows, None] * (1 - LOBE_DEPTH) * np.exp(-above)), distance

    def points(self, rows: Array, t: Array, distance: Array, radius: Array, angle: Array) -> Array:
        t, distance, radius, angle = np.broadcast_arrays(t, distance, radius, angle)
        each, shares = np.repeat(rows, t.shape[1]), self.shares(rows, t)
        x, y, z = self.stems.axes(each, shares)
        beyond = distance - t.clip(0, 1) * self.lengths(rows)[:, None]
        steps = (radius * np.cos(angle), radius * np.sin(angle), beyond)
        points = self.stems.at(each, shares, "centre")[0]
        points = points + sum(axis * step.reshape(-1, 1) for axis, step in zip((x, y, z), steps, strict=True))
        return np.moveaxis(points.reshape(*t.shape, 3), -1, 0).astype(np.float32)

    def frames(self, rows: Array, t: Array) -> Array:
        return np.stack(self.stems.axes(rows, self.shares(rows, t[:, None])), axis=2).astype(float)

    def distances(self, rows: Array, points: Array) -> Array:
        stems = self.stems
        return np.asarray((stems.nearest(rows, points.T) - stems.begin[rows]) * stems["length"][rows])


@dataclass(frozen=True, eq=False)
class Bough:
    trees: Trees
    level: Level

    socket_names = (_TIP,)

    @cached_property
    def elements(self) -> Table:
        """What grows on a tree keeps its true size, so the scale is 1."""
        stems = self.level.stems
        own = {name: stems[name] for name in ("id", "plant", "parent", *INHERITED)}
        is_dead = stems["is_stub"] | (stems["vigour"] < 1 - stems["health"])
        lengths = self.sides.lengths(np.arange(len(stems)))
        return own | {"health": own["health"] * ~is_dead, "scale": np.ones(len(stems)), "length": lengths}

    @cached_property
    def sides(self) -> StemSides:
        stems = self.level.stems
        has_foot = (stems["fork_of"] < 0) & (self.level.parent is None)
        return StemSides(stems, self.trees.table["flare"][stems["plant"]] * has_foot)

    def places(self, t: float) -> dict[str, Array]:
        """`anchors` in the middle of every stem, at this share of its side."""
        rows = np.arange(len(self.level.stems))
        shares = np.full((len(rows), 1), float(t))
        radius, distance = self.sides.sections(rows, shares)
        points = self.sides.points(rows, shares, distance, shares * 0, shares * 0)[:, :, 0]
        found = self.anchors(rows, points, self.sides.frames(rows, shares[:, 0]))
        return found | {"distance": distance[:, 0], "radius": radius[:, 0]}

    def sockets(self, wanted: str = "*", usual: str = "") -> dict[str, Array]:
        tips = self.places(1)
        count = tables.rows(tips)
        tips |= {"name": np.full(count, _TIP), "number": np.zeros(count, np.int32), "radius": np.zeros(count)}
        return tables.take(tips, np.full(count, fnmatchcase(_TIP, wanted or "*")))

    def tips(self) -> Table:
        return ANCHORS.select(
            {**self.elements, **self.places(1), "id": hashing.hashed(self.elements["id"], 0)}
        )

    def anchors(self, rows: Array, points: Array, turns: Array) -> dict[str, Array]:
        return {
            "parent": rows,
            "position": points.T.astype(float),
            "rotation": turns,
            "height": points[2],
            "distance": points[2],
            "wind": np.zeros(len(rows)),  # until `carry`, a bend weight is only the Part's own
        }

    def placed(self, rows: Array, points: Array) -> Array:
        return np.moveaxis(points, 0, -1)

    def wind(self, rows: Array, heights: Array) -> Array:
        return np.zeros(heights.shape, np.float32)

    def spans(self, rows: Array) -> Array:
        return np.asarray(self.level.stems["girth"][rows])

    def surface(self, name: str, rows: Array, t: Array, turns: Array) -> tuple[Array, Array]:
        """The `upper` or `under` third of the way round a stem."""
        t, turns = np.broadcast_arrays(np.broadcast_to(t, (len(rows), t.shape[1])), turns)
        radius, distance = self.sides.sections(rows, t)
        angle = np.pi / 2 * (1 if name == "upper" else -1) + np.sin(2 * np.pi * turns)
        middle, skin = (self.sides.points(rows, t, distance, radius * share, angle) for share in (0, 0.85))
        return skin, np.moveaxis(vectors.unit(np.moveaxis(skin - middle, 0, -1)), -1, 0)

    def carry(self, mesh: Geometry, anchors: Table) -> Geometry:
        """In the crown's shade, and riding on its stem in the wind. Its own bending becomes flutter."""
        if not len(mesh):
            return mesh
        stems, rows, anchor = self.level.stems, anchors["parent"], mesh.plants
        held, plants = anchors["position"].astype(np.float32), stems["plant"][rows]
        own = mesh.points.get("wind", np.float32(0))
        mesh = mesh.with_points(
            wind=self.trees.bend_weights(mesh.positions[:, 2], plants[anchor]),
            _sway=stems.at(rows, stems.nearest(rows, held), "sway")[0][anchor],
            _flutter=(_FLUTTER * own * vectors.lengths(mesh.positions - held[anchor])).astype(np.float32),
        )
        return tint_elements(mesh, np.repeat(self.trees.brightness(held, plants)[:, None], 3, axis=1))

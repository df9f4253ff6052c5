"""A Part's placed elements, as the `Parent` that it offers: sockets to sit on and surfaces to conform to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from plants.geometry import hashing, tables, vectors
from plants.geometry.model import Geometry
from plants.geometry.schema import PLANT, Column, Schema
from plants.geometry.tables import Array, Table
from plants.graph.attachment import ANCHORS, INHERITED
from plants.kitbash.posing import Pose
from plants.kitbash.shape import Shape
from plants.kitbash.sides import Sides, interpolate, sides_of
from plants.kitbash.sizing import sized

# A Part's formulas read these as attributes, once they are worked out.
ELEMENTS = Schema(
    id=ANCHORS["id"],
    plant=PLANT,
    index=Column("Its place among those on one parent or socket.", "whole"),
    count=Column("How many those are.", "whole"),
    along=Column("From 0 for the first of them to 1 for the last."),
    side=Column("1 and -1 in turn.", "whole"),
    azimuth=Column("Radians round its parent."),
    **{name: ANCHORS[name] for name in (*INHERITED, "position", "rotation", "wind", "scale")},
    shape=Column("An index into `shapes`.", "whole"),
    seat=Column("Metres along its parent's side, at which it sits."),
    width=Column("What its shape's X and Y are multiplied by."),
    height=Column("What its shape's Z is multiplied by."),
    flex=Column("How much it bends in the wind."),
)


@dataclass(frozen=True, eq=False)
class PlacedPart:
    elements: Table  # `ELEMENTS`, and on a parent the `parent` of `ANCHORS`
    shapes: list[Shape]
    sizes: Table
    pose: Pose
    _grids: dict[str, tuple[Array, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        ELEMENTS.select(self.elements)

    def groups(self) -> Iterator[tuple[Shape, Array]]:
        """Each shape in use, and the rows that have it."""
        for number, shape in enumerate(self.shapes):
            if len(rows := np.flatnonzero(self.elements["shape"] == number)):
                yield shape, rows

    @property
    def socket_names(self) -> list[str]:
        return sorted({name for shape in self.shapes for name in shape.sockets["name"].tolist()})

    def placed(self, rows: Array, points: Array) -> Array:
        return self.pose.points(rows, points)

    def spans(self, rows: Array) -> Array:
        return np.asarray((self.sizes["outer"] - self.sizes["joint"])[rows])

    def carry(self, mesh: Geometry, anchors: Table) -> Geometry:
        return mesh

    def wind(self, rows: Array, heights: Array) -> Array:
        """(n, v) bend weights at sized heights."""
        share = np.clip(heights / self.sizes["length"][rows, None], 0, 1)
        base, flex = (self.elements[name][rows, None].astype(np.float32) for name in ("wind", "flex"))
        return np.asarray(base + (1 - base) * flex * share * share)

    def anchors(self, rows: Array, points: Array, turns: Array) -> dict[str, Array]:
        """Where children sit, for (3, n) sized points and (n, 3, 3) rotations in the unbent shape."""
        return {
            "parent": rows,
            "position": self.pose.points(rows, points[:, :, None])[:, 0].astype(float),
            "rotation": self.pose.frames(rows, points[2]) @ turns,
            "height": points[2],
            "distance": points[2],
            "wind": self.wind(rows, points[2][:, None])[:, 0],
        }

    def sockets(self, wanted: str = "*", usual: str = "") -> dict[str, Array]:
        """`anchors` for the matching sockets of every element, with their `name`, `number` and `radius`."""
        found = [tables.take(shape.sockets, shape.sockets_named(wanted, usual)) for shape in self.shapes]
        counts = np.array([tables.rows(table) for table in found])
        each = counts[self.elements["shape"]]
        rows = np.repeat(np.arange(len(each)), each)
        own = tables.concatenate(found)
        own = tables.take(own, tables.runs(tables.offsets_of(counts)[self.elements["shape"]], each))
        reach = own["rotation"][:, :, 0] * own["radius"][:, None]
        points = sized(self.sizes, rows, np.stack([own["position"], own["position"] + reach], axis=1))
        return {
            **self.anchors(rows, points[:, :, 0], own["rotation"]),
            "distance": self.sides.distances(rows, points[:, :, 0]),
            "name": own["name"],
            "number": tables.rank_within(rows),
            "radius": np.linalg.norm(points[:, :, 1] - points[:, :, 0], axis=0),
        }

    def tips(self) -> Table:
        sockets = self.sockets("")
        parents = tables.take(self.elements, sockets["parent"])
        return ANCHORS.select({**parents, **sockets, "id": hashing.hashed(parents["id"], sockets["number"])})

    @cached_property
    def sides(self) -> Sides:
        return sides_of(self.shapes, self.elements["shape"], self.sizes)

    def _grid(self, name: str) -> tuple[Array, ...]:
        """The sized corners of every element's surface, and for each element its first corner and its sides."""
        if name not in self._grids:
            count = tables.rows(self.elements)
            firsts, around, pieces, total = np.zeros(count, np.intp), np.zeros(count, np.intp), [], 0
            for shape, rows in self.groups():
                profile, sides = shape.profile(name)
                angles = np.arange(sides + 1) * (2 * np.pi / sides)
                radius, z = profile[:, :1], profile[:, 1:2]
                corners = np.stack(
                    np.broadcast_arrays(radius * np.cos(angles), radius * np.sin(angles), z), axis=-1
                )
                pieces.append(sized(self.sizes, rows, corners.reshape(-1, 3)).reshape(3, -1))
                firsts[rows], around[rows] = total + np.arange(len(rows)) * (corners.size // 3), sides
                total += pieces[-1].shape[1]
            self._grids[name] = (np.concatenate(pieces, axis=1), firsts, around)
        return self._grids[name]

    def surface(self, name: str, rows: Array, t: Array, turns: Array) -> tuple[Array, Array]:
        """(3, n, v) sized points and outward normals on the `upper` or `under` side, flat facets and all.

        `t` runs from the middle to the rim, and `turns` once round from 0 to 1.
        """
        corners, firsts, around = self._grid(name)
        knots = [shape.profile(name)[0][:, 2] for shape in self.shapes]
        rings = [np.arange(len(k)).clip(0, len(k) - 1.0001) for k in knots]
        ring = interpolate(self.elements["shape"][rows], t, knots, rings)
        sides = around[rows, None]
        spoke = np.minimum(turns % 1, 0.999999) * sides
        index = firsts[rows, None] + ring.astype(np.intp) * (sides + 1) + spoke.astype(np.intp)
        out, round_ = (ring % 1).astype(np.float32), (spoke % 1).astype(np.float32)
        a, b, c, d = (np.take(corners, index + step, axis=1) for step in (0, 1, sides + 1, sides + 2))
        near, far = a + (b - a) * round_, c + (d - c) * round_
        u, v = far - near, (b - a) + (d - c)
        normal = np.stack([u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]])
        normal = np.moveaxis(vectors.unit(np.moveaxis(normal, 0, -1)), -1, 0)
        return near + u * out, normal if name == "upper" else -normal

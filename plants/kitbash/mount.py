"""A Part's placed elements, as the Parts on it see them: sockets to sit on and surfaces to conform to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from plants.geometry import tables, vectors
from plants.geometry.tables import Array, Table
from plants.kitbash.posing import Pose
from plants.kitbash.shape import Shape
from plants.kitbash.sizing import sized


@dataclass(frozen=True, eq=False)
class Mount:
    elements: Table  # id, plant, shape, scale, age, health, season, wind (at its base) and flex
    shapes: list[Shape]
    sizes: Table
    pose: Pose
    _grids: dict[str, tuple[Array, ...]] = field(default_factory=dict)

    def groups(self) -> Iterator[tuple[Shape, Array]]:
        """Each shape in use, and the rows that have it."""
        for number, shape in enumerate(self.shapes):
            if len(rows := np.flatnonzero(self.elements["shape"] == number)):
                yield shape, rows

    def wind(self, rows: Array, heights: Array) -> Array:
        """(n, v) bend weights at sized heights."""
        share = np.clip(heights / self.sizes["length"][rows, None], 0, 1)
        base, flex = (self.elements[name][rows, None].astype(np.float32) for name in ("wind", "flex"))
        return np.asarray(base + (1 - base) * flex * share * share)

    def seats(self, rows: Array, points: Array, turns: Array) -> dict[str, Array]:
        """Where children sit, for (3, n) sized points and (n, 3, 3) rotations in the unbent shape."""
        return {
            "parent": rows,
            "position": self.pose.points(rows, points[:, :, None])[:, 0].astype(float),
            "rotation": self.pose.frames(rows, points[2]) @ turns,
            "height": points[2],
            "wind": self.wind(rows, points[2][:, None])[:, 0],
        }

    def sockets(self, wanted: str = "*", usual: str = "") -> dict[str, Array]:
        """`seats` for the matching sockets of every element, with their `name`, `number` and `radius`."""
        found = [tables.take(shape.sockets, shape.sockets_named(wanted, usual)) for shape in self.shapes]
        counts = np.array([tables.rows(table) for table in found])
        each = counts[self.elements["shape"]]
        rows = np.repeat(np.arange(len(each)), each)
        own = tables.concatenate(found)
        own = tables.take(own, tables.runs(tables.offsets_of(counts)[self.elements["shape"]], each))
        reach = own["rotation"][:, :, 0] * own["radius"][:, None]
        points = sized(self.sizes, rows, np.stack([own["position"], own["position"] + reach], axis=1))
        return {
            **self.seats(rows, points[:, :, 0], own["rotation"]),
            "name": own["name"],
            "number": tables.rank_within(rows),
            "radius": np.linalg.norm(points[:, :, 1] - points[:, :, 0], axis=0),
        }

    def _lookup(self, rows: Array, t: Array, knots: list[Array], values: list[Array]) -> Array:
        """Each row's shape's `values`, interpolated at (n, v) `t`: one call, with the shapes laid end to end."""
        ends = np.concatenate([2.0 * number + column for number, column in enumerate(knots)])
        return np.asarray(
            np.interp(2.0 * self.elements["shape"][rows, None] + t.clip(0, 1), ends, np.concatenate(values))
        )

    def side(self, rows: Array, t: Array) -> tuple[Array, Array]:
        """The (n, v) sized radius and height of the side, at shares `t` of the way up."""
        profiles = [shape.profile("side")[0] for shape in self.shapes]
        radius, z = (
            self._lookup(rows, t, [p[:, 2] for p in profiles], [p[:, i] for p in profiles]) for i in (0, 1)
        )
        points = sized(self.sizes, rows, np.stack([radius, np.zeros_like(z), z], axis=-1))
        return points[0], points[2]

    def middle(self, rows: Array, t: Array) -> Array:
        """(2, n, v): how far the sized side's middle is from the Z axis, where a shape was modelled bent."""
        profiles = [shape.profile("side")[0] for shape in self.shapes]
        if all(profile.shape[1] == 3 for profile in profiles):
            return np.zeros((2, *t.shape), np.float32)
        profiles = [np.pad(profile, ((0, 0), (0, 5 - profile.shape[1]))) for profile in profiles]
        knots = [profile[:, 2] for profile in profiles]
        axes = [self._lookup(rows, t, knots, [profile[:, axis] for profile in profiles]) for axis in (3, 4)]
        return np.asarray(np.stack(axes) * self.sizes["width"][rows, None], np.float32)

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
        ring = self._lookup(rows, t, knots, [np.arange(len(k)).clip(0, len(k) - 1.0001) for k in knots])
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

"""A shape made ready to stitch: one level of its mesh, with its base at the origin and Z up."""

import re
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from plants.base.detail import HERO
from plants.base.reading import stamp
from plants.geometry import tables, vectors
from plants.geometry.combine import compact
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.transform import transform
from plants.kitbash import profiles
from plants.kitbash.hero_meshes import read_hero
from plants.kitbash.images.pictures import Picture
from plants.kitbash.kit import BASE, KitPart, Lathe, Socket
from plants.kitbash.lookup import Offer
from plants.kitbash.spine import Spine, measure_spine
from plants.modelling.attributes import drop_columns
from plants.readers.detail import LEVELS, mesh_at
from plants.readers.model import Model, read_model


@dataclass(frozen=True, eq=False)
class Shape:
    mesh: Geometry  # at the level asked for, or the nearest above it
    full: Geometry  # at full detail: all measures come from it, so that the levels agree
    sockets: Table  # all but the base
    part: KitPart = field(default_factory=KitPart)
    joint: float = 0.0  # the radius of its base
    lathe: Lathe | None = None
    spine: Spine | None = None  # where it is swept, and its children are to follow that
    relief: str = ""  # the pattern that its mesh has as real shapes, and so needs no paint for
    picture: Picture | None = None  # the artist's image, which takes the place of paint and materials

    @cached_property
    def measures(self) -> tuple[float, float, float, float, float]:
        """Its joint's radius, its widest radius, and the heights of its top, its bottom and its rim."""
        x, y, z = self.full.positions.T if len(self.full) else np.zeros((3, 1))
        radius = np.hypot(x, y)
        rim = z[radius >= radius.max() * 0.97].min()
        return self.joint, max(radius.max(), 1e-9), z.max(), z.min(), rim

    @cached_property
    def _measured(self) -> Lathe:
        return profiles.measure(self.full)

    def profile(self, name: str) -> tuple[Array, int]:
        """(k, 3) rows of radius, z and t, and the number of sides round it."""
        lathe = self.lathe if self.lathe and name in self.lathe.profiles else self._measured
        return np.array(lathe.profiles[name], np.float32), lathe.sides

    @cached_property
    def layout(self) -> str:
        if self.part.layout != "none":
            return self.part.layout
        _, radius, top, bottom, _ = self.measures
        return "disc" if not self.spine and radius > 0.7 * (top - bottom) else "strip"

    @cached_property
    def paintable(self) -> Geometry:
        """The mesh with UVs that suit `layout`."""
        if self.part.layout != "none":
            return self.mesh
        _, radius, top, bottom, _ = self.measures
        x, y, z = self.mesh.positions.T
        if self.spine:
            uv = self.spine.strip_uv(self.mesh.positions)
        elif self.layout == "disc":
            uv = np.column_stack([x, y]) / (2 * radius) + 0.5
        else:
            uv = np.column_stack([np.abs(np.arctan2(y, x)) / np.pi, (z - bottom) / max(top - bottom, 1e-9)])
        mesh = replace(self.mesh, corner_data=tables.without(self.mesh.corner_data, "uv"))
        return mesh.with_points(uv=uv.astype(np.float32))

    def sockets_named(self, wanted: str, usual: str) -> Array:
        """The rows of the sockets that `wanted` names: `leaf` is also `leaf.001`, and `*` is any text.

        With nothing wanted, it is the `usual` one if the shape has that, and otherwise its tip.
        """
        names = self.sockets["name"].tolist()
        for pattern in [wanted] if wanted else [usual, "top", "tip", *names[:1]]:
            stems = (re.sub(r"[._ ]\d+$", "", name) for name in names)
            found = [pattern in (n, s) or fnmatchcase(n, pattern) for n, s in zip(names, stems, strict=True)]
            if any(found):
                return np.flatnonzero(found)
        return np.zeros(0, int)


def socket_table(sockets: tuple[Socket, ...]) -> Table:
    return {
        "name": np.array([socket.name for socket in sockets], str),
        "position": np.array([socket.position for socket in sockets]).reshape(-1, 3),
        "rotation": vectors.from_quaternions(np.array([s.orientation for s in sockets]).reshape(-1, 4)),
        "radius": np.array([socket.radius for socket in sockets]),
    }


def from_geometry(full: Geometry, mesh: Geometry | None = None, follows_sweep: bool = False) -> Shape:
    """Any geometry as a shape. With no sockets of its own, it gets a tip."""
    sockets = {key: full.sockets[key] for key in socket_table(())} if full.sockets else socket_table(())
    levels = [
        replace(
            compact(level), sockets={}, pools=(), points=tables.without(compact(level).points, "plant", "id")
        )
        for level in (full, full if mesh is None else mesh)
    ]
    is_base = np.char.lower(sockets["name"]) == BASE
    joint = 0.0
    if is_base.any():
        base = int(np.argmax(is_base))
        turn, joint = sockets["rotation"][base].T, float(sockets["radius"][base])
        shift = -turn @ sockets["position"][base]
        if shift.any() or not np.array_equal(turn, np.eye(3)):
            levels = [transform(level, turn, shift) for level in levels]
            sockets = transform(Geometry(sockets=sockets), turn, shift).sockets
        sockets = tables.take(sockets, ~is_base)
    spine = measure_spine(levels[0]) if follows_sweep else None
    if spine and not tables.rows(sockets):
        sockets = spine.sockets()
    elif not (is_base.any() or tables.rows(sockets)) and len(levels[0]):
        sockets = socket_table((Socket("tip", (0.0, 0.0, float(levels[0].positions[:, 2].max()))),))
    full, mesh = (drop_columns(level, "_ring") for level in levels)
    return Shape(mesh, full, sockets, joint=joint, spine=spine)


_shapes: dict[tuple[int, int], tuple[object, Offer, Shape]] = {}


def load_shape(offer: Offer, detail: int) -> Shape:
    """A kit's shape. It is read again only when its file or its kit has changed."""
    path = offer.path
    # An entry lives as long as its kit is unchanged, and holding it here keeps its id its own.
    key, version = (id(offer.entry), detail), stamp(path)
    known = _shapes.get(key)
    if known is None or known[0] != version:
        # A mesh file that an import did not write is older than the conventions, or was put there by hand.
        model = _model(path, version, bool(offer.entry.source))
        level = max(min(detail, len(model.levels()) - 1, LEVELS - 1), HERO if model.hero() else 0)
        mesh = mesh_at(model, detail)
        full = replace(mesh_at(model, 0) if detail else mesh, sockets=socket_table(offer.entry.sockets))
        lathes = offer.entry.lathes
        lathe, relief = lathes[min(max(level, 0), len(lathes) - 1)] if lathes else None, ""
        if detail == HERO and (hero := read_hero(offer.kit.folder, path)):
            mesh, level, lathe, relief = hero.mesh, HERO, hero.lathe or lathe, hero.relief
        shape = from_geometry(full, mesh.with_faces(detail=np.full(len(mesh.faces), level, np.int8)))
        shape = replace(shape, part=offer.part, lathe=lathe, relief=relief)
        if len(_shapes) > 2048:
            _shapes.clear()
        known = _shapes[key] = (version, offer, shape)
    return known[2]


@lru_cache(maxsize=512)
def _model(path: Path, _version: object, conventions: bool) -> Model:
    return read_model(path, conventions=conventions)

"""What the modelling nodes share: working their settings out over points, faces and pools."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from plants.base.detail import HERO
from plants.geometry import hashing, tables
from plants.geometry.combine import repeat
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array, Table
from plants.geometry.transform import transform_plants
from plants.graph import expressions
from plants.graph.context import Context, face_table, point_table
from plants.graph.kinds import Input, Node
from plants.graph.scope import Scope
from plants.graph.values import Expression, Range
from plants.graph.varying import Varying
from plants.modelling.frames import line_frames
from plants.modelling.lines import arc_lengths, drop_zero_segments

AXES = ("x", "y", "z")
GEOMETRY = (Input("geometry", "What to work on.", many=True),)
MESH = (Input("mesh", "The faces to work on.", ("mesh",), many=True),)
LINES = (Input("lines", "The lines to work on.", ("lines",), many=True),)

_Kind = TypeVar("_Kind", bound=Node)


def _mentions(setting: Varying, text: str) -> bool:
    parts = setting.stored if isinstance(setting.stored, tuple) else (setting.stored,)
    return any(isinstance(part, Expression) and text in part.text for part in parts)


def _reads_attributes(setting: Varying) -> bool:
    parts = setting.stored if isinstance(setting.stored, tuple) else (setting.stored,)
    return any(isinstance(part, Expression) and expressions.parse(part.text).varies for part in parts)


def at_points(setting: Varying, geometry: Geometry) -> Array:
    """The setting for each point."""
    if not len(geometry):
        return _nothing(setting)
    table = geometry.points
    if _mentions(setting, "@"):
        table = point_table(geometry) if _mentions(setting, "@normal") else table
        if "uv" in geometry.corner_data:
            uv = np.zeros((len(geometry), 2), np.float32)
            uv[geometry.faces.indices] = geometry.corner_data["uv"]
            table = {**table, "uv": uv}
        if len(geometry.lines):
            along = np.array(table.get("along", np.zeros(len(geometry))))
            along[geometry.lines.indices[::-1]] = arc_lengths(geometry)[1][::-1]
            table = {**table, "along": along, **_tangents(setting, geometry)}
    return setting.over(table)


def at_faces(setting: Varying, geometry: Geometry) -> Array:
    """The setting for each face."""
    if not len(geometry.faces):
        return _nothing(setting)
    if _reads_attributes(setting):
        return setting.over(face_table(geometry))
    return setting.over({"plant": geometry.plants[geometry.faces.firsts]})


def along_lines(setting: Varying, geometry: Geometry) -> Array:
    """The setting for each corner of the lines, with `@along` and `@distance`. A range is drawn per plant."""
    if not isinstance(setting.stored, Expression):
        return np.asarray(setting.per_plant()[geometry.plants[geometry.lines.indices]])
    if not len(geometry.lines):
        return _nothing(setting)
    distance, along = arc_lengths(geometry)
    table: Table = {
        **tables.take(geometry.points, geometry.lines.indices),
        "distance": distance,
        "along": along,
        **tables.take(_tangents(setting, geometry), geometry.lines.indices),
    }
    return setting.over(table)


def _tangents(setting: Varying, geometry: Geometry) -> Table:
    """If the setting asks: the way that the lines run at each point, which is zero where none does."""
    if not _mentions(setting, "@tangent"):
        return {}
    tangents, paths = np.zeros((len(geometry), 3)), drop_zero_segments(geometry)
    if len(paths.lines):
        tangents[paths.lines.indices] = line_frames(paths, upright=True).ahead
    return {"tangent": tangents}


def across_surface(setting: Varying, geometry: Geometry) -> Array:
    """The setting for each point, but with a plain range drawn once a plant, so that it stays smooth."""
    if isinstance(setting.stored, Range):
        return np.asarray(setting.per_plant()[geometry.plants])
    return at_points(setting, geometry)


def _nothing(setting: Varying) -> Array:
    """With no elements there are no attributes either, which is not a mistake in the formula."""
    kind = setting.node.setting(setting.name).type
    return np.zeros((0, 3) if kind == "vector" else 0, np.int64 if kind == "integer" else np.float64)


def in_full_detail(context: Context, slot: str | None = None) -> Geometry:
    """An input that decides where things go, which must not move from one level of detail to the next."""
    return context.input(slot, detail=0)


def has_hero_faces(geometry: Geometry) -> bool:
    """Whether a node below has already refined it for hero detail."""
    return "detail" in geometry.face_data and bool((geometry.face_data["detail"] == HERO).any())


def round_steps(context: Context, steps: int, round_from: int, fine_from: int) -> int:
    """A number of steps round something, tripled at hero detail.

    Fewer than `round_from` are meant as corners, and `fine_from` are round enough already.
    """
    return steps * 3 if context.scope.detail == HERO and round_from <= steps < fine_from else steps


def for_each_plant(context: Context, shape: Geometry, sizes: Array, offsets: Array | None = None) -> Geometry:
    """A copy of a shape for each plant, stretched by its row of (plants, 3) sizes."""
    count = len(context.scope)
    copies = repeat(shape, np.arange(count)) if count > 1 else shape
    return transform_plants(
        copies, sizes[:, None] * np.eye(3), np.zeros((count, 3)) if offsets is None else offsets
    )


def pool_scope(context: Context, number: int, pool: Pool) -> Scope:
    """A row for each prototype in one of the input's pools."""
    ids = hashing.hashed(context.scope.ids[0], number, np.arange(pool.variants))
    return Scope.of(ids, context.scope.detail)


def in_scope(own: _Kind, scope: Scope) -> _Kind:
    """The same settings, drawn for other plants."""
    values = {name: getattr(own, name) for name in own.settings}
    return type(own)(
        **{n: replace(v, scope=scope) if isinstance(v, Varying) else v for n, v in values.items()}
    )


def keeping_pools(own: _Kind, context: Context, change: Callable[[_Kind, Geometry], Geometry]) -> Geometry:
    """The node's input changed, and the plants in its pools too, each at the origin where it was built."""
    geometry = context.input()
    pools = [
        replace(pool, prototypes=change(in_scope(own, pool_scope(context, number, pool)), pool.prototypes))
        for number, pool in enumerate(geometry.pools)
    ]
    return replace(change(own, geometry), pools=tuple(pools))

"""Geometry as tables to read. Nothing is copied or worked out until some rows are asked for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from plants.geometry import normals, schema, tables
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array, Table

TITLES = ("Points", "Faces", "Corners", "Lines", "Sockets", "Placements")
_COMPONENTS = {"uv": "uv", "colour": "rgba"}
_LISTED_POINTS = 12
_FIRST = ("name", "id", "variant", "position")


class Column(NamedTuple):
    title: str
    read: Callable[[Array], Array]  # the values in these rows
    sortable: bool = True
    decimals: int = 4


class Sheet(NamedTuple):
    rows: int = 0
    columns: tuple[Column, ...] = ()


class Source(NamedTuple):
    """A node's own geometry, or one species of the plants that it has scattered."""

    title: str
    sheets: dict[str, Sheet]  # by the names in TITLES


def sources(geometry: Geometry) -> list[Source]:
    found = [
        Source(f"{p.species} in {p.source}", _sheets(p.prototypes, p.placements)) for p in geometry.pools
    ]
    own = Source("Geometry", _sheets(geometry, {}))
    return [own, *found] if not found or any(sheet.rows for sheet in own.sheets.values()) else found


def _sheets(geometry: Geometry, placements: Table) -> dict[str, Sheet]:
    faces, lines = geometry.faces, geometry.lines
    measures = [Column("area", partial(_measure, geometry, _areas), decimals=8)]
    for name, measure in (("position", normals.face_centres), ("normal", normals.face_normals)):
        if name not in geometry.face_data:
            measures += _split(name, (3,), partial(_measure, geometry, measure))
    corners = (
        Column(
            "face", lambda rows: np.searchsorted(faces.offsets, rows.astype(faces.offsets.dtype), "right") - 1
        ),
        Column("point", faces.indices.__getitem__),
    )
    sheets = (
        Sheet(len(geometry), _stored_columns(geometry.points)),
        Sheet(len(faces), (*_chain_columns(faces), *_stored_columns(geometry.face_data), *measures)),
        Sheet(len(faces.indices), (*corners, *_stored_columns(geometry.corner_data))),
        Sheet(len(lines), _chain_columns(lines)),
        Sheet(tables.rows(geometry.sockets), _stored_columns(geometry.sockets)),
        Sheet(tables.rows(placements), _stored_columns(placements)),
    )
    return dict(zip(TITLES, sheets, strict=True))


def _stored_columns(table: Table) -> tuple[Column, ...]:
    shown = (name for name in table if not schema.is_hidden(name))
    names = sorted(shown, key=lambda name: (*_FIRST, name).index(name))
    return tuple(c for name in names for c in _split(name, table[name].shape[1:], table[name].__getitem__))


def _split(name: str, shape: tuple[int, ...], read: Callable[[Array], Array]) -> list[Column]:
    """A column for each component of an attribute, spelt as formulas spell it."""
    letters = _COMPONENTS.get(name, "xyzw")

    def column(index: tuple[int, ...]) -> Column:
        suffix = "".join(letters[i] if i < len(letters) else str(i) for i in index)
        return Column(
            f"{name}.{suffix}" if suffix else name, lambda rows: np.moveaxis(read(rows), 0, -1)[index]
        )

    return [column(index) for index in np.ndindex(shape)]


def _sizes(chains: Chains, rows: Array) -> Array:
    sizes: Array = chains.offsets[rows + 1] - chains.offsets[rows]
    return sizes


def _chain_columns(chains: Chains) -> tuple[Column, ...]:
    def listed(row: int) -> str:
        points = chains.indices[chains.offsets[row] : chains.offsets[row + 1]]
        return " ".join(map(str, points[:_LISTED_POINTS])) + (" …" if len(points) > _LISTED_POINTS else "")

    points = Column("points", lambda rows: np.array([listed(row) for row in rows]), sortable=False)
    return points, Column("corners", partial(_sizes, chains))


def _areas(geometry: Geometry) -> Array:
    areas: Array = np.linalg.norm(normals.face_vectors(geometry), axis=1)
    return areas


def _measure(geometry: Geometry, measure: Callable[[Geometry], Array], rows: Array) -> Array:
    """Measure only these faces, at a cost that does not depend on how many others there are."""
    faces, sizes = geometry.faces, _sizes(geometry.faces, rows)
    positions = geometry.positions[faces.indices[tables.runs(faces.offsets[rows], sizes)]]
    return measure(Geometry({"position": positions}, Chains.sized(np.arange(len(positions)), sizes)))


def cell_texts(values: Array, decimals: int) -> list[str]:
    """Values as cells show them."""
    if values.dtype.kind == "f":
        return [f"{x:z.{decimals}f}" if abs(x) < 1e9 else f"{x:.4g}" for x in values.tolist()]
    return [str(int(x) if isinstance(x, bool) else x) for x in values.tolist()]

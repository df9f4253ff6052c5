"""Joining, picking and copying geometry, with all of its columns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from plants.geometry import tables
from plants.geometry.blocks import ALONE, BLOCK, in_blocks
from plants.geometry.material import PLAIN, Material
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array, Table

_APART = 1e13  # metres between plants, along an axis of their own


def merge(geometries: Iterable[Geometry]) -> Geometry:
    """All the geometries as one. Equal materials become one material."""
    pieces = [piece for piece in geometries if not piece.is_empty]
    if len(pieces) < 2:
        return pieces[0] if pieces else Geometry()
    starts = tables.offsets_of(np.array([len(piece) for piece in pieces]))
    materials: dict[Material, int] = {}
    face_data = [piece.face_data for piece in pieces]
    if any(piece.materials for piece in pieces):
        face_data = [{**p.face_data, "material": _renumbered(p, materials)} for p in pieces]
    on_corners = list(dict.fromkeys(name for piece in pieces for name in piece.corner_data))
    corner_data = [{n: c for n in on_corners if (c := piece.at_corners(n)) is not None} for piece in pieces]
    return Geometry(
        tables.concatenate([tables.without(piece.points, *on_corners) for piece in pieces]),
        _joined([piece.faces for piece in pieces], starts),
        _joined([piece.lines for piece in pieces], starts),
        tables.concatenate(face_data, [len(piece.faces) for piece in pieces]),
        tables.concatenate(corner_data, [len(piece.faces.indices) for piece in pieces]),
        tuple(materials),
        tables.concatenate([piece.sockets for piece in pieces]),
        tuple(pool for piece in pieces for pool in piece.pools),
    )


def _renumbered(piece: Geometry, materials: dict[Material, int]) -> Array:
    own = piece.materials or ((PLAIN,) if len(piece.faces) else ())
    numbers = np.array([materials.setdefault(material, len(materials)) for material in own], np.int32)
    if np.array_equal(numbers, np.arange(len(own))):
        return piece.face_materials
    return np.take(numbers, piece.face_materials)


def _joined(chains: Sequence[Chains], starts: Array) -> Chains:
    indices = np.empty(sum(len(chain.indices) for chain in chains), np.int32)
    offsets = np.zeros(sum(len(chain) for chain in chains) + 1, np.int32)
    corner = row = 0
    for chain, start in zip(chains, starts, strict=False):
        np.add(chain.indices, start, out=indices[corner : corner + len(chain.indices)])
        np.add(chain.offsets[1:], corner, out=offsets[row + 1 : row + 1 + len(chain)])
        corner, row = corner + len(chain.indices), row + len(chain)
    return Chains(indices, offsets)


def take_faces(geometry: Geometry, index: Array) -> Geometry:
    """Only the faces that `index` (numbers or a mask) picks. Every point stays: see `compact`."""
    faces, corners = geometry.faces.take(index)
    return replace(
        geometry,
        faces=faces,
        face_data=tables.take(geometry.face_data, index),
        corner_data=tables.take(geometry.corner_data, corners),
    )


def take_points(geometry: Geometry, index: Array) -> Geometry:
    """Only the points that `index` (distinct numbers or a mask) picks, and the chains wholly on them."""
    index = np.flatnonzero(index) if index.dtype == bool else index
    number = np.full(len(geometry), -1, np.int32)
    number[index] = np.arange(len(index), dtype=np.int32)
    faces = Chains(np.take(number, geometry.faces.indices), geometry.faces.offsets)
    lines = Chains(np.take(number, geometry.lines.indices), geometry.lines.offsets)
    result = replace(geometry, points=tables.take(geometry.points, index), faces=faces)
    if faces.indices.min(initial=0) < 0:
        result = take_faces(result, _whole(faces))
    return replace(result, lines=lines.take(_whole(lines))[0])


def _whole(chains: Chains) -> Array:
    return np.logical_not(np.bincount(chains.owners[chains.indices < 0], minlength=len(chains)))


def compact(geometry: Geometry) -> Geometry:
    """Without the points that no face or line uses."""
    used, corners = np.zeros(len(geometry), bool), geometry.faces.indices

    def mark(block: slice) -> None:
        used[corners[block].astype(np.intp)] = True

    in_blocks(len(corners), mark, 8 * BLOCK, 8 * ALONE)
    used[geometry.lines.indices] = True
    return geometry if used.all() else take_points(geometry, used)


def without_faces(geometry: Geometry, column: str) -> Geometry:
    """Less the faces on which a column is true, if it has that column."""
    if column not in geometry.face_data:
        return geometry
    return compact(take_faces(geometry, np.logical_not(geometry.face_data[column])))


def repeat(geometry: Geometry, plants: Array) -> Geometry:
    """One copy, in place, for each entry of `plants`, which becomes that copy's `plant`."""
    count, plants = len(plants), plants.astype(np.int32)

    def tiled(table: Table) -> dict[str, Array]:
        return {name: np.tile(c, (count,) + (1,) * (c.ndim - 1)) for name, c in table.items()}

    def chained(chains: Chains) -> Chains:
        copies = np.arange(count, dtype=np.int32)[:, None]
        offsets = np.zeros(count * len(chains) + 1, np.int32)
        np.add(chains.offsets[1:], copies * len(chains.indices), out=offsets[1:].reshape(count, len(chains)))
        return Chains((chains.indices + copies * len(geometry)).reshape(-1), offsets)

    sockets = tiled(geometry.sockets)
    if sockets:
        sockets["plant"] = np.repeat(plants, tables.rows(geometry.sockets))
    return Geometry(
        {**tiled(geometry.points), "plant": np.repeat(plants, len(geometry))},
        chained(geometry.faces),
        chained(geometry.lines),
        tiled(geometry.face_data),
        tiled(geometry.corner_data),
        geometry.materials,
        sockets,
    )


def relabel(geometry: Geometry, plants: Array) -> Geometry:
    """With plant i renamed to `plants[i]`."""
    plants = plants.astype(np.int32)
    sockets = dict(geometry.sockets)
    if sockets:
        sockets["plant"] = plants[socket_plants(geometry)]
    return replace(geometry.with_points(plant=np.take(plants, geometry.plants)), sockets=sockets)


def plant_places(plants: Array, *columns: Array) -> Array:
    """Coordinates for a KD-tree, in which no plant is near another."""
    return np.column_stack([plants * _APART, *columns])


def socket_plants(geometry: Geometry) -> Array:
    return geometry.sockets.get("plant", np.zeros(tables.rows(geometry.sockets), np.int32))


class PlantIndex:
    """Finds the points, faces, lines and sockets of each plant in a batch, to copy plants out of it."""

    def __init__(self, geometry: Geometry, count: int) -> None:
        self._geometry = geometry
        plants = geometry.plants
        owners = (
            plants,
            plants[geometry.faces.firsts],
            plants[geometry.lines.firsts],
            socket_plants(geometry),
        )
        self._orders = [np.argsort(owner, kind="stable") for owner in owners]
        self._sizes = [np.bincount(owner, minlength=count) for owner in owners]
        self._starts = [tables.offsets_of(sizes) for sizes in self._sizes]
        self._rank = np.empty(len(geometry), np.int32)
        self._rank[self._orders[0]] = tables.runs(np.zeros_like(self._sizes[0]), self._sizes[0])

    def copies(self, chosen: Array) -> Geometry:
        """The chosen plants, repeats allowed, numbered from 0 and stored one after another."""
        source = self._geometry
        sizes = [size[chosen] for size in self._sizes]
        points, faces, lines, sockets = (
            np.take(order, tables.runs(starts[chosen], size))
            for order, starts, size in zip(self._orders, self._starts, sizes, strict=True)
        )
        bases = tables.offsets_of(sizes[0])[:-1]
        numbers = np.arange(len(chosen), dtype=np.int32)

        def rebased(chains: Chains, per_plant: Array) -> Chains:
            shift = np.repeat(bases, np.diff(chains.offsets[tables.offsets_of(per_plant)]))
            return Chains(np.take(self._rank, chains.indices) + shift, chains.offsets)

        picked = take_faces(source, faces)
        socket_table = tables.take(source.sockets, sockets)
        return replace(
            picked,
            points={**tables.take(source.points, points), "plant": np.repeat(numbers, sizes[0])},
            faces=rebased(picked.faces, sizes[1]),
            lines=rebased(source.lines.take(lines)[0], sizes[2]),
            sockets={**socket_table, "plant": np.repeat(numbers, sizes[3])} if socket_table else {},
            pools=(),
        )

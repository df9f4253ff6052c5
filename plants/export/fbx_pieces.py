"""Pieces as an FBX file's nodes, with their levels and colliders under an engine's conventions."""

from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

import numpy as np

from plants.encoding.axes import CENTIMETRES, Y_UP
from plants.encoding.fbx.file import HIDDEN, ROOT, FbxFile, Look, Shape, transform, user_property
from plants.encoding.fbx.records import Long, Record
from plants.export.collider_names import Naming, named_colliders
from plants.export.model import Piece
from plants.export.options import Options


def write_fbx(
    stream: BinaryIO,
    name: str,
    pieces: Sequence[Piece],
    looks: Sequence[Look],
    options: Options,
    warn: Callable[[str], None],
) -> None:
    """A piece by itself has no root over it, so that Unity puts its renderer or LOD Group on the prefab's own."""
    file = FbxFile(CENTIMETRES if options.preset == "unreal" else Y_UP, looks)
    root = ROOT if len(pieces) == 1 else file.node(name, ROOT)
    for piece in pieces:
        made = _Made(file, piece, options, warn)
        about = [user_property("node", piece.source)] if piece.source else []
        about += [user_property("draw_distance", float(piece.draw_distance))] if piece.draw_distance else []
        own = transform(file.axes.places(np.array(piece.origin)).tolist()) if any(piece.origin) else []
        if piece.placements is None:
            made.place(piece.name, root, own, about)
        else:
            group = file.node(piece.name, root, own=own + about)
            for plant, row in _rows(file, piece):
                made.place(f"{piece.name}_{plant}", group, transform(row), about[:1])
    file.write(stream)


def level_names(piece: Piece, name: str = "") -> list[str]:
    name, count = name or piece.name, len(piece.levels)
    return [f"{name}_LOD{level}" for level in range(count)] if count > 1 else [name]


def unity_collider(name: str) -> str:
    return f"{name}_Collider"


def _rows(file: FbxFile, piece: Piece) -> Iterator[tuple[int, list[float]]]:
    table = piece.placements
    assert table is not None
    columns = [
        file.axes.places(table["position"]),
        file.axes.euler_degrees(table["rotation"]),
        table["scale"],
    ]
    return zip(table["id"].tolist(), np.column_stack(columns).tolist(), strict=True)


class _Made:
    """One piece's meshes, which are stored once however often it is placed."""

    def __init__(self, file: FbxFile, piece: Piece, options: Options, warn: Callable[[str], None]) -> None:
        self._file, self._piece, self._is_unity = file, piece, options.preset == "unity"
        self._levels: list[Shape | None] = []
        for name, level in zip(level_names(piece), piece.levels, strict=True):
            mesh = level()
            self._levels.append(file.mesh(name, mesh) if len(mesh.faces) else None)
        if self._is_unity:  # which has no name for a collider, so the package's prefab picks it up
            solid = piece.collider() if piece.collider else None
            found = [(unity_collider, solid)] if solid and len(solid.faces) else []
            self._solids: list[tuple[Naming, Shape]] = [(n, file.mesh(n(piece.name), m)) for n, m in found]
        else:
            named = named_colliders(piece, options.engine, warn)
            self._solids = [(naming, file.mesh(naming(level_names(piece)[0]), m)) for naming, m in named]

    def place(self, name: str, parent: Long, pose: list[Record], about: list[Record]) -> None:
        file, names = self._file, level_names(self._piece, name)
        if len(names) == 1:
            node = file.node(name, parent, self._levels[0], pose + about)
        else:
            # Every child of an LOD group is a level. Unity goes by names, which leaves room for a collider.
            if self._is_unity:
                node = file.node(name, parent, own=pose + about)
            else:
                node = file.lod_group(name, parent, self._piece.switches, pose + about)
            for label, shape in zip(names, self._levels, strict=True):
                file.node(label, node, shape)
        for naming, shape in self._solids:
            if self._is_unity:
                file.node(naming(name), node, shape, [HIDDEN])
            else:
                file.node(naming(names[0]), parent, shape, pose)

"""Binary glTF: Y up, and self-contained."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from plants.encoding.gltf import GltfFile
from plants.export.convex_pieces import convex_pieces, is_convex
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model, Piece
from plants.export.model_files import ModelFiles
from plants.export.names import material_names
from plants.export.options import Preset
from plants.export.placements import transforms
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.scene.card_lift import lifted

Naming = Callable[[str], str]


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    file, engine, children = GltfFile(), job.options.engine, []
    materials = tuple(
        map(_renamed, map(lifted, model.materials), material_names(model.materials, target.stem))
    )
    for piece, visible in model.meshes():
        for naming, mesh, is_collider in _named_meshes(piece, visible, engine):
            name, mesh = naming(piece.name), replace(mesh, materials=materials[: len(mesh.materials)])
            node: dict[str, Any] = {"name": name, "mesh": file.mesh(name, mesh)}
            about: dict[str, Any] = {"node": piece.source} if piece.source else {}
            if piece.placements is not None and job.options.instances_on_gpu:
                rows = transforms(piece.placements)
                node["extensions"] = file.instances(rows[:, :3], rows[:, 3:7], rows[:, 7])
            elif piece.placements is not None:
                # An engine looks for a collider's name on each node that has its mesh.
                copies = _copies(
                    file, {"mesh": node["mesh"], **({"extras": about} if about else {})}, piece, naming
                )
                group = f"{piece.name}_colliders{len(children)}" if is_collider else name
                node = {"name": group, "children": copies}
            if piece.draw_distance and not is_collider:
                about = about | {"draw_distance": piece.draw_distance}
            if about:
                node["extras"] = about
            if any(piece.origin):
                x, y, z = piece.origin
                node["translation"] = [x, z, 0.0 - y]
            children.append(file.add("nodes", node))
    root = {"name": model.name, "children": children} if children else {"name": model.name}
    file.write(stream, [file.add("nodes", root)])


def _named_meshes(piece: Piece, visible: Geometry, engine: Preset) -> list[tuple[Naming, Geometry, bool]]:
    """Each with what makes its name from a plain one, and whether it is a collider."""
    meshes: list[tuple[Naming, Geometry, bool]] = [(str, visible, False)]
    if piece.collider and not engine.concave:
        solids = enumerate(convex_pieces(piece.collider()))
        meshes += [(partial(_numbered, engine.convex, number), solid, True) for number, solid in solids]
    elif piece.collider:
        solid = piece.collider()
        meshes.append(
            ((engine.convex if piece.convex and is_convex(solid) else engine.concave).format, solid, True)
        )
    return [each for each in meshes if len(each[1].faces)]


def _numbered(pattern: str, number: int, name: str) -> str:
    return pattern.format(name, number)


def _renamed(material: Material, name: str) -> Material:
    return replace(material, name=name, texture=material.texture and replace(material.texture, name=name))


def _copies(file: GltfFile, node: dict[str, Any], piece: Piece, naming: Naming) -> list[int]:
    """Each has its plant's id in its name. Godot takes quadratic time over names that repeat."""
    assert piece.placements is not None
    names = (naming(f"{piece.name}_{plant}") for plant in piece.placements["id"].tolist())
    rows = transforms(piece.placements)[:, [0, 2, 1, 3, 5, 4, 6, 7]] * (1, 1, -1, 1, 1, -1, 1, 1)
    return [
        file.add(
            "nodes",
            {"name": name, **node, "translation": row[:3], "rotation": row[3:7], "scale": row[7:] * 3},
        )
        for name, row in zip(names, (rows.round(6) + 0.0).tolist(), strict=True)
    ]


FORMAT = Format(
    "Binary glTF",
    ModelFiles(
        _write,
        has_levels=False,
        has_instances=True,
        has_colliders=lambda job: bool(job.options.engine.convex),
    ),
)

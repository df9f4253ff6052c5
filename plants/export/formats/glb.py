"""Binary glTF: Y up, and self-contained."""

from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from plants.encoding.gltf import GltfFile, y_up
from plants.export.convex_pieces import convex_pieces, is_convex
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model
from plants.export.model_files import ModelFiles
from plants.export.names import material_names
from plants.export.placements import transforms
from plants.geometry.material import Material
from plants.geometry.tables import Table
from plants.scene.card_lift import lifted

_INSTANCING = "EXT_mesh_gpu_instancing"


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    file, engine, children = GltfFile(), job.options.engine, []
    materials = tuple(
        map(_renamed, map(lifted, model.materials), material_names(model.materials, target.stem))
    )
    for piece, visible in model.meshes():
        meshes = [(piece.name, visible, False)]
        if piece.collider and not engine.concave:
            solids = enumerate(convex_pieces(piece.collider()))
            meshes += [(engine.convex.format(piece.name, number), solid, True) for number, solid in solids]
        elif piece.collider:
            solid = piece.collider()
            naming = engine.convex if piece.convex and is_convex(solid) else engine.concave
            meshes.append((naming.format(piece.name), solid, True))
        for name, mesh, is_collider in meshes:
            if not len(mesh.faces):
                continue
            mesh = replace(mesh, materials=materials[: len(mesh.materials)])
            node: dict[str, Any] = {"name": name, "mesh": file.mesh(name, mesh)}
            if piece.placements is not None and job.options.gpu_instancing:
                node["extensions"] = _instances(file, piece.placements)
            elif piece.placements is not None:
                # An engine looks for a collider's name on each node that has its mesh.
                label = {"name": name} if is_collider else {}
                copies = _copies(file, {**label, "mesh": node["mesh"]}, piece.placements)
                node = {"name": f"{piece.name}_colliders" if label else name, "children": copies}
            if piece.draw_distance and not is_collider:
                node["extras"] = {"draw_distance": piece.draw_distance}
            if any(piece.origin):
                x, y, z = piece.origin
                node["translation"] = [x, z, 0.0 - y]
            children.append(file.add("nodes", node))
    root = {"name": model.name, "children": children} if children else {"name": model.name}
    file.write(stream, [file.add("nodes", root)])


def _renamed(material: Material, name: str) -> Material:
    return replace(material, name=name, texture=material.texture and replace(material.texture, name=name))


def _copies(file: GltfFile, node: dict[str, Any], placements: Table) -> list[int]:
    rows = transforms(placements)[:, [0, 2, 1, 3, 5, 4, 6, 7]] * (1, 1, -1, 1, 1, -1, 1, 1)
    return [
        file.add("nodes", {**node, "translation": row[:3], "rotation": row[3:7], "scale": row[7:] * 3})
        for row in (rows.round(6) + 0.0).tolist()
    ]


def _instances(file: GltfFile, placements: Table) -> dict[str, Any]:
    rows = transforms(placements)
    columns = {
        "TRANSLATION": y_up(rows[:, :3]),
        "ROTATION": y_up(rows[:, 3:7]),
        "SCALE": np.repeat(rows[:, 7:], 3, axis=1).astype(np.float32),
    }
    file.require(_INSTANCING)
    return {_INSTANCING: {"attributes": {name: file.accessor(column) for name, column in columns.items()}}}


FORMAT = Format(
    "Binary glTF",
    ModelFiles(
        _write,
        has_levels=False,
        has_instances=True,
        has_colliders=lambda job: bool(job.options.engine.convex),
    ),
)

"""Binary glTF: Y up, and self-contained."""

from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from plants.encoding.gltf import GltfFile
from plants.export.collider_names import Naming, named_colliders
from plants.export.formats import Format
from plants.export.job import Job
from plants.export.model import Model, Piece
from plants.export.model_files import ModelFiles
from plants.export.names import material_names
from plants.export.placements import transforms
from plants.geometry.material import Material
from plants.scene.card_lift import lifted


def _write(stream: BinaryIO, model: Model, job: Job, target: Path) -> None:
    file, engine = GltfFile(), job.options.engine
    children: list[int] = []
    materials = tuple(
        map(_renamed, map(lifted, model.materials), material_names(model.materials, target.stem))
    )
    for piece, visible in model.meshes():
        solids = named_colliders(piece, engine, job.warn)
        for naming, mesh in [(str, visible), *solids] if len(visible.faces) else solids:
            is_collider = mesh is not visible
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
    # Unity's terrain takes only a prefab that has its renderer on its root.
    is_bare = job.options.layout == "variants" and len(children) == 1
    file.write(stream, children if is_bare else [file.add("nodes", root)])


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

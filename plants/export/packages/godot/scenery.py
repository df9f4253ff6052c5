"""All that is not scattered, such as the ground, as meshes and static bodies."""

from collections.abc import Iterator

import numpy as np

from plants.encoding.gltf import y_up
from plants.export.package import BLOCK, Package
from plants.export.packages.godot import meshes
from plants.export.packages.godot.materials import Materials
from plants.export.packages.godot.resources import Link, Node, Numbers, Resource, resource_bytes
from plants.export.squares import Square, block_keys, rows_by_key
from plants.geometry.model import Geometry
from plants.scene.scene import submesh


def scenery_nodes(package: Package, materials: Materials) -> Iterator[Node]:
    def written(name: str, resource: Resource) -> Link:
        package.write(path := f"scenery/{name}.res", resource_bytes(resource))
        return Link(resource.kind, path)

    for number, piece in enumerate(package.scenery):
        stem = f"scenery{number or ''}"  # not the piece's name, which changes with the folder's
        place = {"position": Numbers("Vector3", y_up(np.array([piece.origin])))}
        for name, part in _blocks(stem, piece.levels[0]()):
            found = meshes.surfaces(part)
            mesh = written(name, Resource("ArrayMesh", {"_surfaces": list(found.values())}))
            worn = {f"surface_material_override/{n}": materials.link(each) for n, each in enumerate(found)}
            yield Node(name, "MeshInstance3D", {**place, "mesh": mesh, **worn})
        shapes = [
            Node(name, "CollisionShape3D", {"shape": written(name, meshes.shape(part, False))})
            for name, part in (_blocks(f"{stem}_shape", piece.collider()) if piece.collider else ())
        ]
        if shapes:
            yield Node(f"{stem}_body", "StaticBody3D", place, shapes)


def _blocks(stem: str, mesh: Geometry) -> Iterator[tuple[str, Geometry]]:
    """So that most of a large ground is culled, and an edit rewrites little of it."""
    if len(mesh.faces):
        for key, faces in rows_by_key(block_keys(mesh.positions[mesh.triangles].mean(axis=1), BLOCK)):
            yield f"{stem}_{Square(*key, BLOCK, faces).label}", submesh(mesh, faces)

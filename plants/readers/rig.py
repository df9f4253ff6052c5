"""Walking a file's tree of nodes, and leaving its rig behind."""

from dataclasses import dataclass

import numpy as np

from plants.geometry import vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array


@dataclass(frozen=True)
class TreeNode:
    name: str
    parent: int  # an earlier node's number, or -1
    world: Array  # (4, 4), to metres and Z up
    kind: str  # "mesh", "bone", "empty" or "other"


def socket_nodes(nodes: list[TreeNode]) -> list[TreeNode]:
    """The bones and named empties. An armature is neither, nor is a wrapper round the whole model."""
    meshes = [int(node.kind == "mesh") for node in nodes]
    total = sum(meshes)
    for number in reversed(range(len(nodes))):
        if nodes[number].parent >= 0:
            meshes[nodes[number].parent] += meshes[number]
    armatures = {node.parent for node in nodes if node.kind == "bone"}

    def is_empty(number: int, node: TreeNode) -> bool:
        wrapper = meshes[number] == total and not np.abs(node.world[:3, 3]).max() > 1e-6
        return node.kind == "empty" and bool(node.name) and number not in armatures and not wrapper

    return [node for number, node in enumerate(nodes) if node.kind == "bone" or is_empty(number, node)]


def skin_points(mesh: Geometry, matrices: Array) -> Geometry:
    """With each point moved by its own of the (points, 3, 4) matrices."""
    linear = matrices[:, :, :3]
    result = mesh.with_points(
        position=(vectors.apply(linear, mesh.positions) + matrices[:, :, 3]).astype(np.float32)
    )
    if "normal" not in mesh.points:
        return result
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    turned = vectors.apply(cofactors, mesh.points["normal"]) * np.sign(np.linalg.det(linear))[:, None]
    return result.with_points(normal=vectors.unit(turned, 0).astype(np.float32))

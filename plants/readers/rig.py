"""Walking a file's tree of nodes, and leaving its rig behind."""

import re

import numpy as np

from plants.geometry import vectors
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.readers.roles import Role, TreeNode, is_marked, meshes_below, tree_roles


def socket_nodes(nodes: list[TreeNode], conventions: bool) -> list[TreeNode]:
    """The bones and named empties. An armature is neither, nor is a wrapper round the whole model.

    By the `conventions`, nor is an empty that only arranges levels, colliders or copies.
    """
    roles = tree_roles(nodes) if conventions else [Role("")] * len(nodes)
    drawn = [node.kind == "mesh" and role.drawn for node, role in zip(nodes, roles, strict=True)]
    meshes, total = meshes_below(nodes, drawn), sum(drawn)
    left_out = {node.parent for node in nodes if node.kind == "bone"}
    if conventions:
        left_out |= _arranging_nodes(nodes, roles)

    def is_empty(number: int, node: TreeNode) -> bool:
        wrapper = meshes[number] == total and _is_at_origin(node)
        return node.kind == "empty" and bool(node.name) and number not in left_out and not wrapper

    return [node for number, node in enumerate(nodes) if node.kind == "bone" or is_empty(number, node)]


def _is_at_origin(node: TreeNode) -> bool:
    return not np.abs(node.world[:3, 3]).max() > 1e-6


def _is_copy(node: TreeNode, group: TreeNode) -> bool:
    """Whether it is a mesh with no name of its own: none at all, or its group's with a number."""
    return node.kind == "mesh" and bool(re.fullmatch(rf"({re.escape(group.name)}_-?\d+)?", node.name))


def _arranging_nodes(nodes: list[TreeNode], roles: list[Role]) -> set[int]:
    finest = min((r.level or 0 for n, r in zip(nodes, roles, strict=True) if n.kind == "mesh"), default=0)
    children: dict[int, list[int]] = {}
    for number, node in enumerate(nodes):
        children.setdefault(node.parent, []).append(number)

    def arranges(number: int, node: TreeNode) -> bool:
        if node.name.upper().startswith("SOCKET_"):  # Unreal's, which go on with their mesh's name
            return False
        under = children.get(number, [])
        levels = {roles[child].level for child in under} - {None}
        copies = bool(under) and all(_is_copy(nodes[n], node) for n in under)
        role = roles[number]
        unseen = not role.drawn or (role.level or 0) > finest
        return is_marked(node.label) or unseen or len(levels) > 1 or (copies and _is_at_origin(node))

    return {number for number, node in enumerate(nodes) if node.kind == "empty" and arranges(number, node)}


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

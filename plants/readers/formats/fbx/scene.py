"""The scene of an FBX file, through ufbx. Runs in a process of its own."""

from itertools import chain
from typing import Any

import numpy as np
import ufbx

from plants.base.errors import SporelingError
from plants.geometry import tables
from plants.geometry.colour import to_linear
from plants.geometry.combine import compact
from plants.geometry.material import PLAIN, Material
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.readers.builder import Y_UP_TO_Z_UP, ModelBuilder, check_indices
from plants.readers.formats.fbx.elements import keep_alive
from plants.readers.formats.fbx.materials import read_material
from plants.readers.materials.uv_mapping import MappedMaterial, transform_uvs
from plants.readers.materials.vertex_colours import select_tint
from plants.readers.rig import socket_nodes
from plants.readers.roles import TreeNode

_KINDS = {ufbx.ElementType.MESH: "mesh", ufbx.ElementType.BONE: "bone", ufbx.ElementType.EMPTY: "empty"}
_BLENDER = (ufbx.Exporter.BLENDER_BINARY, ufbx.Exporter.BLENDER_ASCII)


def collect(builder: ModelBuilder, data: bytes) -> None:
    scene = _load(data)
    builder.check_objects(len(scene.nodes))
    space = _axis_conversion(builder, scene.settings)
    nodes = sorted(map(keep_alive, scene.nodes), key=lambda node: int(node.node_depth))[1:]
    holders = [(node, mesh) for node in nodes if (mesh := keep_alive(node.mesh)) and mesh.num_triangles]
    builder.reserve(sum(max(mesh.num_triangles, mesh.num_vertices // 3) for _, mesh in holders))
    from_blender = scene.metadata.exporter in _BLENDER
    materials = [read_material(builder, keep_alive(material), from_blender) for material in scene.materials]
    rows = {node.typed_id: row for row, node in enumerate(nodes)}
    for node, mesh in holders:
        geometry = _mesh(mesh, [materials[keep_alive(material).typed_id] for material in node.materials])
        builder.add_mesh(
            _name(node),
            select_tint(builder, geometry),
            space @ _matrix(node.geometry_to_world),
            rows[node.typed_id],
        )
    tree = builder.tree = _tree(nodes, space, _rest_pose(holders))
    arrow = 2 if builder.up == "z" or (from_blender and not _has_applied_axes(tree)) else 1
    for socket in socket_nodes(tree, builder.conventions):
        builder.add_socket(socket.name or "bone", socket.world, 1 if socket.kind == "bone" else arrow)


def _has_applied_axes(tree: list[TreeNode]) -> bool:
    """Whether Blender turned each object's own axes to Y up, so that an empty's arrow is no longer its Z."""
    roots = [node for node in tree if node.parent < 0 and node.kind == "mesh"]
    return bool(roots) and all(np.abs(node.world[2, :3]).argmax() == 1 for node in roots)


def _rest_pose(holders: list[tuple[Any, Any]]) -> dict[int, Array]:
    """Where each bone stood when the mesh was bound to it. The file may be posed, but its meshes are not."""
    rest = {}
    for node, mesh in holders:
        for skin in map(keep_alive, mesh.skin_deformers):
            for cluster in map(keep_alive, skin.clusters):
                if (bone := keep_alive(cluster.bone_node)) and np.linalg.det(
                    _matrix(cluster.geometry_to_bone)
                ):
                    to_mesh = np.linalg.inv(_matrix(cluster.geometry_to_bone))
                    rest[bone.typed_id] = _matrix(node.geometry_to_world) @ to_mesh
    return rest


def _tree(nodes: list[Any], space: Array, rest: dict[int, Array]) -> list[TreeNode]:
    places = {node.typed_id: place for place, node in enumerate(nodes)}
    tree = []
    for node in nodes:
        parent = keep_alive(node.parent).typed_id
        if parent in rest and node.typed_id not in rest:
            rest[node.typed_id] = rest[parent] @ _matrix(node.node_to_parent)
        kind = _KINDS.get(node.attrib_type, "other") if keep_alive(node.attrib) else "empty"
        world = space @ rest.get(node.typed_id, _matrix(node.node_to_world))
        tree.append(TreeNode(node.name, places.get(parent, -1), world, kind, _name(node)))
    return tree


def _load(data: bytes) -> Any:
    try:
        return keep_alive(
            ufbx.load_memory(
                data,
                file_format=ufbx.FileFormat.FBX,
                ignore_animation=True,
                use_blender_pbr_material=True,
                index_error_handling=ufbx.IndexErrorHandling.ABORT_LOADING,
            )
        )
    except ufbx.BadIndexError as error:
        raise SporelingError("a face has a bad index. Export it again.") from error
    except ufbx.UfbxError as error:
        cause = "ufbx says: " + str(error).strip().partition("\n")[0][:100]
        raise SporelingError(f"it is truncated or corrupt ({cause}). Export it again.") from error


def _axis_conversion(builder: ModelBuilder, settings: Any) -> Array:
    """The (4, 4) matrix from the file's axes and unit to ours."""
    axes = np.zeros((4, 4))
    for row, axis in enumerate(settings.axes):
        axes[row, axis // 2] = -1 if axis % 2 else 1
    axes[3, 3] = 1
    if not np.linalg.det(axes):
        axes = np.eye(4)
    builder.up = "z" if axes[1, 2] else "y"
    return np.asarray(Y_UP_TO_Z_UP @ axes @ np.diag([settings.unit_meters] * 3 + [1]))


def _matrix(columns: Any) -> Array:
    return np.vstack([np.array(columns, float).T, (0, 0, 0, 1)])


def _name(node: Any) -> str:
    parent = keep_alive(node.parent)
    if parent.attrib_type != ufbx.ElementType.LOD_GROUP:
        return str(node.name)
    return (
        f"{parent.name}_LOD{[keep_alive(child).typed_id for child in parent.children].index(node.typed_id)}"
    )


def _rows(values: Any, width: int, dtype: type = float) -> Array:
    return np.fromiter(chain.from_iterable(values), dtype, len(values) * width).reshape(-1, width)


def _mesh(mesh: Any, surfaces: list[MappedMaterial]) -> Geometry:
    starts, sizes = _rows(mesh.faces, 2, np.int64).T
    real = sizes > 2
    corners = tables.runs(starts[real], sizes[real])

    def at_corners(attribute: Any, width: int) -> Array:
        indices = np.fromiter(attribute.indices, np.int64)[corners]
        check_indices(indices, len(attribute.values), "a face")
        return np.asarray(_rows(attribute.values, width)[indices], np.float32)

    corner_data = {}
    if mesh.vertex_normal.exists:
        corner_data["normal"] = at_corners(mesh.vertex_normal, 3)
    if mesh.vertex_color.exists:
        corner_data["colour"] = to_linear(at_corners(mesh.vertex_color, 4)[:, :3])
    surfaces = surfaces or [MappedMaterial(Material() if "colour" in corner_data else PLAIN)]
    numbers = np.fromiter(mesh.face_material, np.int64) if len(mesh.face_material) else 0 * sizes
    numbers = numbers[real].clip(0, len(surfaces) - 1).astype(np.int32)
    if mesh.vertex_uv.exists:
        uv, owners = at_corners(mesh.vertex_uv, 2), np.repeat(numbers, sizes[real])
        for uv_set in list(mesh.uv_sets)[1:]:
            wanted = np.array([bool(uv_set.name) and surface.uv_set == uv_set.name for surface in surfaces])
            if wanted.any():
                uv = np.where(wanted[owners, None], at_corners(uv_set.vertex_uv, 2), uv)
        corner_data["uv"] = transform_uvs(surfaces, owners, uv)
    indices = np.fromiter(mesh.vertex_position.indices, np.int64)[corners]
    check_indices(indices, len(mesh.vertex_position.values), "a face")
    geometry = Geometry(
        {"position": stored_positions(_rows(mesh.vertex_position.values, 3))},
        Chains.sized(indices, sizes[real]),
        face_data={"material": numbers},
        corner_data=corner_data,
        materials=tuple(surface.material for surface in surfaces),
    )
    return compact(geometry)

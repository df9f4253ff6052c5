"""The scene of an FBX file, through ufbx. Runs in a process of its own."""

import ctypes
from itertools import chain
from typing import Any

import numpy as np
import ufbx

from plants.base.errors import SporelingError
from plants.geometry import tables
from plants.geometry.colour import to_linear, to_srgb
from plants.geometry.combine import compact
from plants.geometry.material import PLAIN, Material, RenderState, Texture
from plants.geometry.model import Chains, Geometry
from plants.geometry.precision import stored_positions
from plants.geometry.tables import Array
from plants.readers.builder import Y_UP_TO_Z_UP, ModelBuilder, check_indices, clamp_colour
from plants.readers.images import has_holes, with_opacity
from plants.readers.rig import socket_nodes
from plants.readers.roles import TreeNode
from plants.readers.sidecars import base_name

_KINDS = {ufbx.ElementType.MESH: "mesh", ufbx.ElementType.BONE: "bone", ufbx.ElementType.EMPTY: "empty"}
_BLENDER = (ufbx.Exporter.BLENDER_BINARY, ufbx.Exporter.BLENDER_ASCII)


def _keep_alive(element: Any) -> Any:
    """ufbx 0.0.5 hands out nodes, meshes and the like with too few references, and would free them in use."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(element))
    return element


def collect(builder: ModelBuilder, data: bytes) -> None:
    scene = _load(data)
    builder.check_objects(len(scene.nodes))
    space = _axis_conversion(builder, scene.settings)
    nodes = sorted(map(_keep_alive, scene.nodes), key=lambda node: int(node.node_depth))[1:]
    holders = [(node, mesh) for node in nodes if (mesh := _keep_alive(node.mesh)) and mesh.num_triangles]
    builder.reserve(sum(max(mesh.num_triangles, mesh.num_vertices // 3) for _, mesh in holders))
    from_blender = scene.metadata.exporter in _BLENDER
    materials = [_material(builder, _keep_alive(material), from_blender) for material in scene.materials]
    rows = {node.typed_id: row for row, node in enumerate(nodes)}
    for node, mesh in holders:
        geometry = _mesh(mesh, [materials[_keep_alive(material).typed_id] for material in node.materials])
        builder.add_mesh(_name(node), geometry, space @ _matrix(node.geometry_to_world), rows[node.typed_id])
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
        for skin in map(_keep_alive, mesh.skin_deformers):
            for cluster in map(_keep_alive, skin.clusters):
                if (bone := _keep_alive(cluster.bone_node)) and np.linalg.det(
                    _matrix(cluster.geometry_to_bone)
                ):
                    to_mesh = np.linalg.inv(_matrix(cluster.geometry_to_bone))
                    rest[bone.typed_id] = _matrix(node.geometry_to_world) @ to_mesh
    return rest


def _tree(nodes: list[Any], space: Array, rest: dict[int, Array]) -> list[TreeNode]:
    places = {node.typed_id: place for place, node in enumerate(nodes)}
    tree = []
    for node in nodes:
        parent = _keep_alive(node.parent).typed_id
        if parent in rest and node.typed_id not in rest:
            rest[node.typed_id] = rest[parent] @ _matrix(node.node_to_parent)
        kind = _KINDS.get(node.attrib_type, "other") if _keep_alive(node.attrib) else "empty"
        world = space @ rest.get(node.typed_id, _matrix(node.node_to_world))
        tree.append(TreeNode(node.name, places.get(parent, -1), world, kind, _name(node)))
    return tree


def _load(data: bytes) -> Any:
    try:
        return _keep_alive(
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
    parent = _keep_alive(node.parent)
    if parent.attrib_type != ufbx.ElementType.LOD_GROUP:
        return str(node.name)
    return (
        f"{parent.name}_LOD{[_keep_alive(child).typed_id for child in parent.children].index(node.typed_id)}"
    )


def _rows(values: Any, width: int, dtype: type = float) -> Array:
    return np.fromiter(chain.from_iterable(values), dtype, len(values) * width).reshape(-1, width)


def _mesh(mesh: Any, materials: list[Material]) -> Geometry:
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
    if mesh.vertex_uv.exists:
        corner_data["uv"] = at_corners(mesh.vertex_uv, 2)
    if mesh.vertex_color.exists:
        corner_data["colour"] = to_linear(at_corners(mesh.vertex_color, 4)[:, :3])
    materials = materials or [Material() if "colour" in corner_data else PLAIN]
    numbers = np.fromiter(mesh.face_material, np.int64) if len(mesh.face_material) else 0 * sizes
    indices = np.fromiter(mesh.vertex_position.indices, np.int64)[corners]
    check_indices(indices, len(mesh.vertex_position.values), "a face")
    geometry = Geometry(
        {"position": stored_positions(_rows(mesh.vertex_position.values, 3))},
        Chains.sized(indices, sizes[real]),
        face_data={"material": numbers[real].clip(0, len(materials) - 1).astype(np.int32)},
        corner_data=corner_data,
        materials=tuple(materials),
    )
    return compact(geometry)


def _material(builder: ModelBuilder, material: Any, from_blender: bool) -> Material:
    base, fbx = material.pbr.base_color, material.fbx
    painted = _texture(builder, base) or _texture(builder, fbx.diffuse_color)
    masks = (material.pbr.opacity, fbx.transparency_color, fbx.transparency_factor)
    texture = with_opacity(painted, next(filter(None, (_texture(builder, mask) for mask in masks)), None))
    roughness = material.pbr.roughness
    colour = clamp_colour(to_srgb(base.value_vec4)) if base.has_value else PLAIN.colour
    return Material(
        material.name or "material",
        (1.0, 1.0, 1.0) if painted else colour,
        texture,
        separate=texture is not None,
        state=RenderState(True, "mask") if has_holes(texture) else RenderState(),
        # Other programs write a shininess that would make everything a mirror.
        roughness=clamp_colour([roughness.value_vec4.x] * 3)[0] if from_blender else PLAIN.roughness,
    )


def _texture(builder: ModelBuilder, slot: Any) -> Texture | None:
    texture = _keep_alive(slot.texture)
    if texture is None or not len(texture.file_textures):
        return None
    image = _keep_alive(texture.file_textures[0])
    names = [name for name in (image.relative_filename, image.absolute_filename, image.filename) if name]
    if image.content:
        return builder.images.load_encoded(image.content, base_name(names[0]) if names else image.name)
    return builder.images.load_named(next(filter(builder.files.find, names), names[0])) if names else None

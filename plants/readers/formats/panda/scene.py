"""The scene graph of an egg or a bam. Runs in a process of its own."""

from typing import Any

import numpy as np
from panda3d import core

from plants.geometry.colour import to_linear
from plants.geometry.combine import compact, merge
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip, transform
from plants.readers.builder import ModelBuilder, check_indices
from plants.readers.formats.panda.loading import Loader, name_of
from plants.readers.formats.panda.materials import Materials, leading_stage, uv_matrix
from plants.readers.formats.panda.solids import collision_mesh
from plants.readers.materials.vertex_colours import select_tint
from plants.readers.rig import socket_nodes
from plants.readers.roles import TreeNode, is_collider


def collect(builder: ModelBuilder, data: bytes) -> None:
    loader = Loader(builder)
    _Graph(builder, loader).read(loader.load(data))


def collect_node(builder: ModelBuilder, node: Any) -> None:
    """A scene graph that a game has already loaded. This one is safe in the game's own process."""
    _Graph(builder, None).read(node)


class _Graph:
    def __init__(self, builder: ModelBuilder, loader: Loader | None) -> None:
        self.builder = builder
        self.loader = loader
        self.materials = Materials(builder, loader)

    def read(self, root: Any) -> None:
        tree = self.builder.tree
        solids: dict[int, Geometry] = {}
        # The meshes under one level of an LODNode become one, under the number of that level's top node.
        meshes: dict[int, tuple[str, list[Geometry]]] = {}
        start = np.eye(4)
        start[:3, 3] = self.loader.origin if self.loader else 0
        waiting = [(root, -1, start, core.RenderState.make_empty(), -1, "")]
        while waiting:
            node, parent, above, inherited, owner, level_name = waiting.pop()
            number, world = len(tree), above @ _matrix(node.get_transform().get_mat())
            self.builder.check_objects(number + 1)
            state = inherited.compose(node.get_state())
            if level_name:
                owner, meshes[number] = number, (level_name, [])
            children = list(node.get_children())
            plain = type(node) in (core.PandaNode, core.ModelNode) and not children
            kind, alias = "mesh" if node.is_geom_node() else "empty" if plain else "other", level_name
            if node.is_collision_node() and self.builder.conventions:
                solids[number], alias = collision_mesh(node), f"{name_of(node)}-colonly"
                self.builder.reserve(solids[number].triangle_count)
            tree.append(TreeNode(name_of(node), parent, world, kind, alias))
            if isinstance(node, core.Character):
                tree += _joints(node, number, world)
            if node.is_geom_node():
                apart = owner < 0 or (self.builder.conventions and is_collider(name_of(node)))
                pieces = meshes.setdefault(number if apart else owner, (name_of(node), []))[1]
                for index, geom in enumerate(node.get_geoms()):
                    mesh = self._mesh(geom, state.compose(node.get_geom_state(index)))
                    pieces.append(transform(mesh, world[:3, :3], world[:3, 3]))
            names = [""] * len(children)
            if node.is_lod_node():
                children = [
                    children[i]
                    for i in sorted(range(min(node.get_num_switches(), len(children))), key=node.get_out)
                ]
                names = [f"{name_of(node) or self.builder.name}_LOD{level}" for level in range(len(children))]
            elif isinstance(node, core.SelectiveChildNode):
                children = children[:1]
            waiting += [(c, number, world, state, owner, n) for c, n in zip(children, names, strict=False)][
                ::-1
            ]
        for number, (name, pieces) in meshes.items():
            self.builder.add_mesh(name, merge(pieces), np.eye(4), number)
        for number, solid in solids.items():
            self.builder.add_mesh(tree[number].name or "collider", compact(solid), tree[number].world, number)
        # An exposed joint is also a node of the same name.
        bones = {node.name for node in tree if node.kind == "bone"}
        for socket in socket_nodes(tree, self.builder.conventions):
            if socket.kind == "bone" or socket.name not in bones:
                self.builder.add_socket(
                    socket.name or "bone", socket.world, 1 if socket.kind == "bone" else 2
                )

    def _mesh(self, geom: Any, state: Any) -> Geometry:
        if geom.get_primitive_type() != core.Geom.PT_polygons:
            self.builder.warn("its loose points and lines were left out.")
            return Geometry()
        self.builder.reserve(sum(primitive.get_num_faces() for primitive in geom.get_primitives()))
        triangles = np.concatenate([_corners(primitive) for primitive in geom.get_primitives()]).reshape(
            -1, 3
        )
        vertices = geom.get_animated_vertex_data(True)
        check_indices(triangles.reshape(-1), vertices.get_num_rows(), "a face")
        stage = leading_stage(state)
        uv_name = stage.get_texcoord_name() if stage else core.InternalName.get_texcoord()
        columns = {}
        if vertices.has_column("normal"):
            columns["normal"] = _column(vertices, "normal", 3)
        if vertices.has_column(uv_name):
            columns["uv"] = _column(vertices, uv_name, 2)
            if stage and state.has_attrib(core.TexMatrixAttrib):
                matrix = uv_matrix(state, stage)
                columns["uv"] = (columns["uv"] @ matrix[:2, :2].T + matrix[:2, 2]).astype(np.float32)
        colours = _column(vertices, "color", 4) if vertices.has_column("color") else None
        if colours is not None:
            columns["colour"] = to_linear(colours[:, :3])
        material, painted = self.materials.read(
            state, None if colours is None else colours[triangles, 3].ravel()
        )
        mesh = compact(Geometry.of(_column(vertices, "vertex", 3), triangles, **columns))
        culling = state.get_attrib(core.CullFaceAttrib)
        mode = culling.get_effective_mode() if culling else None
        mesh = flip(mesh) if mode == core.CullFaceAttrib.M_cull_counter_clockwise else mesh
        return select_tint(self.builder, mesh.with_material(material), [painted])


def _matrix(matrix: Any) -> Array:
    return np.array([list(matrix.get_row(row)) for row in range(4)]).T


def _joints(character: Any, number: int, world: Array) -> list[TreeNode]:
    character.force_update()
    found, waiting = [], list(character.get_bundles())
    while waiting:
        part = waiting.pop()
        waiting += list(part.get_children())[::-1]
        if isinstance(part, core.CharacterJoint):
            net = core.LMatrix4()
            part.get_net_transform(net)
            found.append(TreeNode(name_of(part), number, world @ _matrix(net), "bone"))
    return found


def _corners(primitive: Any) -> Array:
    triangles = primitive.decompose().make_copy()
    triangles.make_indexed()
    triangles.set_index_type(core.Geom.NT_uint32)
    return np.frombuffer(triangles.get_vertices().get_handle().get_data(), np.uint32)


def _column(vertices: Any, name: Any, width: int) -> Array:
    """(rows, width) float32, however it is packed."""
    column = vertices.get_format().get_column(name)
    array = core.GeomVertexArrayFormat(column.get_name(), width, core.Geom.NT_float32, column.get_contents())
    converted = vertices.convert_to(core.GeomVertexFormat.register_format(array))
    data = np.frombuffer(converted.get_array(0).get_handle().get_data(), np.float32)
    return data.reshape(vertices.get_num_rows(), -1)[:, :width].copy()

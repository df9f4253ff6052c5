"""A model as a Panda3D scene graph, for .bam files and for games."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from panda3d import core

from plants.encoding.panda_materials import game_state
from plants.encoding.panda_mesh import collect_unused_states, geom_node
from plants.export import names
from plants.export.layouts import Layout
from plants.export.model import Model, Piece
from plants.export.options import Options
from plants.export.placements import transforms
from plants.export.surface_maps import with_maps, with_needed_tangents
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.scene.back_faces import with_backs
from plants.scene.impostor_views import IMPOSTOR_TAG, is_impostor
from plants.scene.scene import Scene

StateFor: TypeAlias = Callable[[Material, bool], core.RenderState]  # as `game_state`
Kept: TypeAlias = dict[str, core.PandaNode]


def scene_node(
    scene: Scene,
    name: str,
    options: Options | None = None,
    state_for: StateFor = game_state,
    kept: Kept | None = None,
) -> core.NodePath:
    """One level of detail, laid out as an export is."""
    name, options = names.mesh_name(name), options or Options.of({})
    scene = with_maps(scene, options)
    pieces = Layout([scene], None, options).pieces(name)
    model = with_needed_tangents(Model(name, scene.materials, tuple(pieces)), options)
    return model_node(model, options.simplepbr, state_for, kept)


def model_node(
    model: Model, simplepbr: bool, state_for: StateFor = game_state, kept: Kept | None = None
) -> core.NodePath:
    """Variants that are `kept` from an earlier model share their vertices with it, and new ones are added there."""
    collect_unused_states()  # those of earlier models
    states = [state_for(material, simplepbr) for material in model.materials]

    def mesh_node(name: str, mesh: Geometry) -> core.GeomNode:
        # Neither the shader generator nor simplepbr turns a normal round for the back of its face.
        node = geom_node(name, with_backs(mesh), states, simplepbr)
        if is_impostor(mesh):
            node.set_tag(IMPOSTOR_TAG, "1")
        return node

    nodes = []
    for piece in model.pieces:
        if kept is None or piece.placements is None:
            node = _piece_node(piece, mesh_node)
        else:
            if piece.name not in kept:
                kept[piece.name] = _piece_node(piece, mesh_node)
            node = kept[piece.name].copy_subgraph()
        if piece.source:
            node.set_tag("node", piece.source)
        if piece.draw_distance:
            node.set_tag("draw_distance", str(piece.draw_distance))
        node = node if piece.placements is None else _copies(node, piece.placements)
        nodes.append(_at_origin(node, piece) if any(piece.origin) else node)
    return core.NodePath(_parent(core.ModelRoot(model.name), nodes, 256))


def shade_impostors(model: core.NodePath) -> core.NodePath:
    """Give any impostors in it the shipped shader, which a .bam cannot hold."""
    # A shared node is found once for each of its copies.
    for node in {path.node() for path in model.find_all_matches(f"**/={IMPOSTOR_TAG}")}:
        files = (Path(__file__).with_name("shaders") / f"impostor.{kind}" for kind in ("vert", "frag"))
        shader = core.Shader.make(core.Shader.SL_GLSL, *(file.read_text("utf-8") for file in files))
        # Over the shader that simplepbr gives to all that casts a shadow.
        node.set_attrib(core.ShaderAttrib.make(shader), 2)
    return model


def _at_origin(node: core.PandaNode, piece: Piece) -> core.PandaNode:
    """Under a node whose transform flattening leaves alone, since adding it to the vertices would round them."""
    origin = core.ModelNode(f"{piece.name}_origin")
    origin.set_preserve_transform(core.ModelNode.PT_local)
    origin.set_transform(core.TransformState.make_pos(piece.origin))
    origin.add_child(node)
    return origin


def _parent(top: core.PandaNode, nodes: Sequence[core.PandaNode], most: int) -> core.PandaNode:
    """`top` over all the nodes, with groups between so that no node has more than `most` children.

    Writing a .bam takes time and memory by the square of a node's children.
    """
    while len(nodes) > most:
        batches = (nodes[start : start + most] for start in range(0, len(nodes), most))
        nodes = [_parent(core.PandaNode("group"), batch, most) for batch in batches]
    for node in nodes:
        top.add_child(node)
    return top


def _piece_node(piece: Piece, mesh_node: Callable[[str, Geometry], core.GeomNode]) -> core.PandaNode:
    if len(piece.levels) == 1:
        node = mesh_node(piece.name, piece.levels[0]())
    else:
        node = core.LODNode(piece.name)
        node.center = piece.centre
        for level, (mesh, (far, near)) in enumerate(zip(piece.levels, piece.ranges(), strict=True)):
            node.add_child(mesh_node(f"{piece.name}_lod{level}", mesh()))
            node.add_switch(far, near)
    if piece.collider is None:
        return node
    both = core.PandaNode(piece.name)
    both.add_child(node)
    both.add_child(collision_node(f"{piece.name}_collider", piece.collider()))
    return both


def collision_node(name: str, mesh: Geometry) -> core.CollisionNode:
    node = core.CollisionNode(name)
    node.from_collide_mask = core.CollideMask.all_off()
    # Panda has no way to take many collision polygons at once, which is why colliders are kept small.
    for triangle in mesh.positions[mesh.triangles].tolist():
        corners = [core.Point3(*corner) for corner in triangle]
        if core.CollisionPolygon.verify_points(*corners):
            node.add_solid(core.CollisionPolygon(*corners))
    return node


def _copies(shared: core.PandaNode, placements: Table) -> core.PandaNode:
    place, copies = core.TransformState.make_pos_quat_scale, []
    rows = transforms(placements)[_neighbours_together(placements["position"])]
    for x, y, z, qx, qy, qz, qw, scale in rows.tolist():
        copy = core.PandaNode("plant")
        copy.set_transform(place(core.Vec3(x, y, z), core.Quat(qw, qx, qy, qz), core.Vec3(scale)))
        copy.add_child(shared)
        copies.append(copy)
    return _parent(core.PandaNode(f"{shared.name}_copies"), copies, 32)


def _neighbours_together(positions: Array) -> Array:
    """An order along a Z-shaped curve, so that Panda can cull each group of plants as one."""
    extent = max(float(np.ptp(positions, axis=0).max()), 1e-9)
    cells = ((positions - positions.min(axis=0)) / extent * 1023).astype(np.int64)
    bits = cells[:, :, None] >> np.arange(10) & 1
    return np.argsort((bits << 3 * np.arange(10) + np.arange(3)[:, None]).sum(axis=(1, 2)), kind="stable")

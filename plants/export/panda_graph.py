"""A model as a Panda3D scene graph, for .bam files and for games."""

from collections.abc import Sequence

import numpy as np
from panda3d import core

from plants.export import names
from plants.export.layouts import Layout
from plants.export.model import Model, Piece
from plants.export.options import Options
from plants.export.panda_mesh import geom_node, render_state
from plants.export.placements import transforms
from plants.geometry.model import Geometry
from plants.geometry.tables import Table
from plants.scene.scene import Scene


def scene_node(scene: Scene, name: str) -> core.NodePath:
    """One level of detail, laid out as an export with no options is."""
    name = names.mesh_name(name)
    pieces = Layout([scene], None, Options.of({})).pieces(name)
    return model_node(Model(name, scene.materials, tuple(pieces)))


def model_node(model: Model) -> core.NodePath:
    root = core.ModelRoot(model.name)
    states = [render_state(material) for material in model.materials]
    for piece in model.pieces:
        node = _piece_node(piece, states)
        root.add_child(node if piece.placements is None else _copies(node, piece.placements))
    return core.NodePath(root)


def _piece_node(piece: Piece, states: Sequence[core.RenderState]) -> core.PandaNode:
    if len(piece.levels) == 1:
        node = geom_node(piece.name, piece.levels[0](), states)
    else:
        node = core.LODNode(piece.name)
        node.center = piece.centre
        for level, (mesh, (far, near)) in enumerate(zip(piece.levels, piece.ranges(), strict=True)):
            node.add_child(geom_node(f"{piece.name}_lod{level}", mesh(), states))
            node.add_switch(far, near)
    if piece.collider is None:
        return node
    both = core.PandaNode(piece.name)
    both.add_child(node)
    both.add_child(_collision_node(f"{piece.name}_collider", piece.collider()))
    return both


def _collision_node(name: str, mesh: Geometry) -> core.CollisionNode:
    node = core.CollisionNode(name)
    node.from_collide_mask = core.CollideMask.all_off()
    # Panda has no way to take many collision polygons at once, which is why colliders are kept small.
    for triangle in mesh.positions[mesh.triangles].tolist():
        corners = [core.Point3(*corner) for corner in triangle]
        if core.CollisionPolygon.verify_points(*corners):
            node.add_solid(core.CollisionPolygon(*corners))
    return node


def _copies(shared: core.PandaNode, placements: Table) -> core.PandaNode:
    group = core.PandaNode(f"{shared.name}_copies")
    place = core.TransformState.make_pos_quat_scale
    for x, y, z, qx, qy, qz, qw, scale in transforms(placements).astype(np.float32).tolist():
        copy = core.PandaNode("")
        copy.set_transform(place(core.Vec3(x, y, z), core.Quat(qw, qx, qy, qz), core.Vec3(scale)))
        copy.add_child(shared)
        group.add_child(copy)
    return group

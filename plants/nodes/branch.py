"""Branch."""

from collections.abc import Mapping

import numpy as np

from plants.base.detail import COLLISION
from plants.geometry import hashing
from plants.geometry.combine import merge, relabel
from plants.geometry.model import Geometry
from plants.geometry.schema import COLLIDER, HAS_COLLIDER
from plants.graph.anchoring import anchors_of, carry_to_tips
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Input, Node, node
from plants.kitbash.collider_settings import ColliderSettings
from plants.readers.materials.image_sets import side_stamps
from plants.scene.levels import made_for
from plants.trees.bough import Bough
from plants.trees.budget import plan
from plants.trees.collider import trunk_colliders
from plants.trees.cuts import on_limbs
from plants.trees.roles import idle_settings
from plants.trees.settings import BranchSettings
from plants.trees.tree import grow_trees
from plants.trees.wood import mesh_wood


@node("Branch", "Plants")
class Branch(BranchSettings, ColliderSettings, Node):
    """Grows wood: a tree's trunk, or on another Branch, a whole level of its limbs or twigs."""

    inputs = (
        Input("children", "What grows on it: Branches, Foliage and Parts.", many=True),
        Input("path", "Lines for trunks to follow, from the foot up.", ("lines",), many=True),
        Input("crown", "A mesh for a trunk's crown to fill, in place of the envelope.", ("mesh",), many=True),
    )
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True
    grows = True
    has_budget = True
    is_wood = True
    salted = ("cuts",)
    reads_side_maps = True

    def run(self, context: Context) -> Geometry:
        parent = context.scope.attachment
        if parent is None:
            return self._trunks(context)
        if not isinstance(parent, Bough):
            return carry_to_tips(context, parent)
        if context.sources("path") or context.sources("crown"):
            context.warn("only a tree's first Branch takes a path or a crown. Wire it into that one.")
        own = Bough(parent.trees, parent.level.levels[context.node.name])
        bases = own.places(0)
        context.anchors = anchors_of({**bases, **own.elements}, bases["position"], bases["rotation"])
        return self.with_collider(_with_children(own, context), context.scope.detail)

    def _trunks(self, context: Context) -> Geometry:
        trees = grow_trees(self, context)
        stems = trees.trunks.stems
        mesh = _with_children(Bough(trees, trees.trunks), context)
        marks = mesh.face_data.get("_collision", np.zeros(len(mesh.faces), np.int8))
        mesh = mesh.with_faces(_collision=np.where(marks, marks, np.int8(HAS_COLLIDER)))
        if context.scope.detail == COLLISION:
            solid = context.own(trunk_colliders(stems))
            mesh = merge([mesh, solid.with_faces(_collision=np.full(len(solid.faces), COLLIDER, np.int8))])
        return self.with_collider(relabel(mesh, stems["plant"]), context.scope.detail)

    @classmethod
    def idle_settings(cls, node: NodeData, document: Document) -> Mapping[str, str]:
        return idle_settings(node, document)

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        return side_stamps(node.value("image"))


def _with_children(own: Bough, context: Context) -> Geometry:
    if not len(own.level.stems):
        return Geometry()
    detail = context.scope.detail
    pieces = [context.own(made_for(mesh_wood(own.trees, own.level, plan(own.trees, detail)), detail))]
    # Every level shapes the whole tree's shade and budget, so the key holds them all.
    key = hashing.digest(context.evaluator.recipes[context.node.name].whole, context.scope.key)
    for piece in context.children(own, key):
        pieces.append(on_limbs(piece, own.level.salt, own.level.stems["id"]))
        context.reserve(sum(piece.triangle_count for piece in pieces))
    return merge(pieces)

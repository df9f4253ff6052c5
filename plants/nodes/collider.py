"""Collider."""

from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.elements import MESH, keeping_pools
from plants.graph.kinds import Node, node
from plants.kitbash.collider_settings import ColliderSettings


@node("Collider", "General")
class Collider(ColliderSettings, Node):
    """Says what its input collides by in an export with colliders, and changes nothing that is drawn.

    It is for a modelled species, such as a stone, or a whole layer. Part, Branch and Import Model say it themselves.
    """

    inputs = MESH
    batch = True
    keeps_pools = True

    def run(self, context: Context) -> Geometry:
        return keeping_pools(self, context, lambda own, mesh: own.with_collider(mesh, context.scope.detail))

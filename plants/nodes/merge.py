"""Merge."""

from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.kinds import Input, Node, node


@node("Merge", "General")
class Merge(Node):
    """Puts its inputs together, unchanged."""

    inputs = (Input("inputs", "What to put together.", many=True),)
    batch = True
    keeps_pools = True
    routes = True

    def run(self, context: Context) -> Geometry:
        return context.input()

"""Controls."""

from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.kinds import Node, node


@node("Controls", "General")
class Controls(Node):
    """Holds a project's main settings. Add your own, and name them in formulas, as in `Controls.age * 2`."""

    gives = "nothing"
    extendable = True

    def run(self, context: Context) -> Geometry:
        return Geometry()

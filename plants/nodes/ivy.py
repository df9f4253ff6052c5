"""Ivy."""

from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.elements import in_full_detail
from plants.graph.kinds import Input, Node, node
from plants.overgrowth.ivy import grow_ivy
from plants.overgrowth.ivy_looks import ivy_looks
from plants.overgrowth.ivy_settings import IvySettings
from plants.overgrowth.wrapping import HOST, overgrow
from plants.readers.materials.image_sets import side_stamps


@node("Ivy", "Plants")
class Ivy(IvySettings, Node):
    """Vines that climb their host, spill over its top, hang from its edges and creep over the ground."""

    inputs = (HOST, Input("roots", "Points where vines start, in place of chance.", ("points",), many=True))
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True
    keeps_pools = True
    shapes_plant = True
    overgrows = True
    reads_side_maps = True

    def run(self, context: Context) -> Geometry:
        looks = ivy_looks(self, context)
        roots = in_full_detail(context, "roots") if context.sources("roots") else None
        return overgrow(
            self,
            context,
            lambda own, site: grow_ivy(own, site, context, looks, None if site.is_pool else roots),
        )

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        return side_stamps(node.value("image"))

"""Moss."""

from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Node, node
from plants.kitbash.images.choice import read_images
from plants.overgrowth.moss import grow_moss
from plants.overgrowth.moss_settings import MossSettings
from plants.overgrowth.wrapping import HOST, overgrow
from plants.readers.materials.image_sets import side_stamps


@node("Moss", "Plants")
class Moss(MossSettings, Node):
    """Soft cushions on its host, where that faces up, lies in shade or stays damp."""

    inputs = (HOST,)
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True
    keeps_pools = True
    shapes_plant = True
    overgrows = True
    reads_side_maps = True

    def run(self, context: Context) -> Geometry:
        images = read_images(self.image, context)
        return overgrow(self, context, lambda own, site: grow_moss(own, site, context, images))

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        return side_stamps(node.value("image"))

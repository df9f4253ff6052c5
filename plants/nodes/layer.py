"""Layer."""

from dataclasses import fields, replace

from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Input, Node, node
from plants.levels import assembly
from plants.levels.landscape import Landscape
from plants.levels.settings import AllLayerSettings, LevelSettings

_ALONE = 30.0  # metres: the side of the level that a Layer shows itself on, without one


@node("Layer", "Plants")
class Layer(AllLayerSettings, Node):
    """Covers a Level with plants, so many to a square metre wherever it suits them."""

    inputs = (Input("species", "What grows. Each node wired here is a species.", many=True, keyed=True),)
    gives = "mesh"
    individual = True
    keeps_pools = True
    scatters = True
    relocates = True
    is_layer = True

    def run(self, context: Context) -> Geometry:
        if not context.sources():
            context.warn("there is nothing to scatter. Add a Species under it.")
            return Geometry()
        landscape = self._landscape(context)
        (own,) = (layer for layer in landscape.layers if layer.node.name == context.node.name)

        def make() -> Geometry:
            return Geometry(pools=assembly.layer_pools(landscape, own, context) if self.visible else ())

        return assembly.lately_made(
            landscape, context, make, context.evaluator.recipes[context.node.name].whole
        )

    def _landscape(self, context: Context) -> Landscape:
        if "_level" in context.scope.sites:
            found: Landscape = context.evaluator.memo[("level", int(context.scope.sites["_level"][0]))]
            if any(layer.node.name == context.node.name for layer in found.layers):
                return found
        defaults = {field.name: field.metadata["setting"].default for field in fields(LevelSettings)}
        level = replace(LevelSettings(**defaults), size=_ALONE)
        landscape = assembly.landscape_of(level, context, [context.node])
        assembly.check_size(landscape)
        return landscape

    @classmethod
    def options(cls, setting: str, node: NodeData, document: Document) -> tuple[str, ...] | None:
        if setting != "neighbour":
            return None
        for level in (other for other in document.nodes if other.declaration.holds_layers):
            names = [layer.name for layer in assembly.layers_under(document, level.children)]
            if node.name in names:
                return tuple(names[: names.index(node.name)])
        return None

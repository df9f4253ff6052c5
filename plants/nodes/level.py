"""Level."""

from functools import partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.hiding import marked_hidden
from plants.graph.kinds import Input, Node, node
from plants.graph.scope import Scope
from plants.levels import assembly
from plants.levels.area import Area
from plants.levels.cropping import cropped
from plants.levels.dressing import dressed_ground
from plants.levels.landscape import Landscape
from plants.levels.settings import LevelSettings


@node("Level", "Plants")
class Level(LevelSettings, Node):
    """A ground with paths and clearings, dressed by layers of plants. Earlier layers take their room first."""

    inputs = (
        Input("layers", "Its Layers, in order. Anything else is shown with them.", many=True),
        Input(
            "ground", "A terrain or any mesh, seen from above. Without one, the ground is level.", ("mesh",)
        ),
        Input("paths", "Lines that plants keep off.", ("lines",), many=True),
        Input("clearings", "Outlines that plants keep out of.", ("lines",), many=True),
    )
    gives = "mesh"
    individual = True
    keeps_pools = True
    holds_layers = True

    def landscape(self, context: Context) -> Landscape:
        layers = assembly.layers_under(context.document, context.node.children)
        return assembly.landscape_of(self, context, list(layers))

    def _ground(self, landscape: Landscape, context: Context) -> Geometry:
        # What lies beyond the level's square is in the whole, and so must be in some area.
        extent = landscape.ground.extent.widened(1e-3) if self.area and landscape.ground.extent else None
        make = partial(dressed_ground, landscape, assembly.wanted_area(landscape, extent), context)
        return assembly.lately_made(landscape, context, make)

    def run(self, context: Context) -> Geometry:
        landscape, scope = self.landscape(context), context.scope
        assembly.check_size(landscape)
        # A Layer finds its level by a mark in the scope, which passes through any node in between.
        mark = hashing.hashed(context.evaluator.recipes[context.node.name].whole, scope.at_detail(0).key)
        context.evaluator.memo.get(("level", int(mark[0])), lambda: landscape)
        marked = Scope.of(scope.ids, scope.detail, _level=np.repeat(mark, len(scope)))
        pieces = context.grounds()
        if self.export_ground or not self.unseen:
            ground = self._ground(landscape, context)
            pieces.insert(0, marked_hidden(ground) if _hides_ground(context) else ground)
        for source in context.sources():
            if any(assembly.layers_under(context.document, [source.name])):
                pieces.append(context.build(source, marked))
            elif not source.declaration.is_layer:
                whole = context.build(source)
                pieces.append(
                    cropped(whole, assembly.wanted_area(landscape, Area.around(0, 0, np.inf)))
                    if self.area
                    else whole
                )
        return merge(pieces)


def _hides_ground(context: Context) -> bool:
    """The dressed ground is a new mesh, which has none of its source's marks."""
    return any(
        node.hidden and (node is top or node.declaration.is_terrain)
        for top in context.sources("ground")
        for node in context.document.below(top.name)
    )

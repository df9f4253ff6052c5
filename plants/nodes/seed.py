"""Seed."""

from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Input, Node, node
from plants.scatter.instancing.placement import instance_plants
from plants.scatter.instancing.population import Population
from plants.scatter.settings import PatchSettings
from plants.scatter.sites.patch import choose_sites


@node("Seed", "Plants")
class Seed(PatchSettings, Node):
    """Scatters plants over the ground, evenly or in clumps, and keeps them apart."""

    inputs = (
        Input("plant", "What to scatter. Each node wired here is a species.", many=True, keyed=True),
        Input(
            "ground",
            "A mesh, or another Seed's plants, to grow on. Without one, the ground is level.",
            ("mesh",),
        ),
        Input("avoid", "Layers, meshes, paths and closed outlines to keep clear of.", many=True),
        Input("gather", "Layers, meshes, paths and points to grow round.", many=True),
    )
    gives = "mesh"
    individual = True
    keeps_pools = True
    scatters = True
    relocates = True

    def run(self, context: Context) -> Geometry:
        grounds = context.grounds()
        if not context.sources():
            context.warn("there is nothing to scatter. Add a Part or a mesh under it.")
            return merge(grounds)
        population = Population(self, self.edits, context)
        layout = choose_sites(self, population.footprints, context)
        return merge([*grounds, Geometry(pools=instance_plants(population, layout, self, context))])

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        return document.title, document.seed

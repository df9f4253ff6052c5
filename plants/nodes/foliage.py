"""Foliage."""

from plants.base.detail import HERO
from plants.geometry.model import Geometry
from plants.graph.anchoring import anchors_of
from plants.graph.context import Context
from plants.graph.kinds import Input, Node, node
from plants.scene.levels import made_for
from plants.trees import foliage_mesh
from plants.trees.bough import Bough
from plants.trees.budget import plan
from plants.trees.cuts import limb_numbers
from plants.trees.settings import FoliageSettings


@node("Foliage", "Plants")
class Foliage(FoliageSettings, Node):
    """Bakes a leafy twig to cards, and hangs them on a Branch. At hero detail it hangs the twig itself."""

    inputs = (
        Input(
            "twig", "What each card shows, seen from +Y. It grows up from the origin.", ("mesh",), many=True
        ),
    )
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True
    grows = True
    relocates = True
    hangs_twigs = True
    remakes = True

    def run(self, context: Context) -> Geometry:
        parent, detail = context.scope.attachment, context.scope.detail
        if not isinstance(parent, Bough):
            context.warn("it grows only on a Branch, so it shows just its twig.")
            return context.input() if parent is None else Geometry()
        trees, level = parent.trees, parent.level
        sprays = level.sprays[context.node.name]
        table = {
            **sprays.table,
            "wind": trees.bend_weights(sprays.table["position"][:, 2], sprays.table["plant"]),
        }
        context.anchors = anchors_of(table, table["position"], foliage_mesh.rotations(table))
        if detail == HERO:
            context.reserve(foliage_mesh.twig_triangles(sprays))
            mesh = foliage_mesh.mesh_twigs(trees, sprays)
        else:
            mesh = made_for(foliage_mesh.mesh_cards(trees, sprays, plan(trees, detail)), detail)
        limbs = limb_numbers(level.salt, level.stems["id"])[table["parent"]]
        return mesh.with_faces(_limb=limbs[mesh.plants[mesh.faces.firsts]]) if len(mesh) else mesh

"""Part."""

from dataclasses import replace
from typing import cast

from plants.base.errors import SporelingError
from plants.base.reading import stamp
from plants.geometry import hashing
from plants.geometry.combine import merge, relabel
from plants.geometry.model import Geometry
from plants.geometry.schema import SOCKETS
from plants.graph import wiring
from plants.graph.anchoring import anchors_of
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.kinds import Input, Node, node
from plants.kitbash import choices, lookup
from plants.kitbash.assembly import place_elements
from plants.kitbash.collider_settings import ColliderSettings
from plants.kitbash.images.choice import with_image
from plants.kitbash.kit import BASE
from plants.kitbash.meshing import mesh_elements
from plants.kitbash.parent import Parent
from plants.kitbash.part_settings import PartSettings
from plants.readers.materials.image_sets import side_stamps


@node("Part", "Plants")
class Part(PartSettings, ColliderSettings, Node):
    """One part of a plant. It picks a shape, stitches it to its parent, and offers sockets to its children."""

    inputs = (
        Input("children", "What grows on it. Whatever has no Part in it is set on its tip.", many=True),
        Input(
            "shape", "Networks to pick from, in place of the kit's shapes.", ("mesh",), many=True, keyed=True
        ),
    )
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True
    grows = True
    relocates = True
    uses_kit = True
    reads_side_maps = True

    def run(self, context: Context) -> Geometry:
        parent = cast(Parent | None, context.scope.attachment)
        if context.sources("shape"):
            choice = choices.network_choice(self, context)
        else:
            choice = choices.kit_choice(self, context)
        part, choice = with_image(self, context, choice)
        own = place_elements(part, context, choice, parent) if choice.shapes else None
        if own is None:
            return Geometry()
        sockets = own.sockets()
        shown = SOCKETS.select({**sockets, "plant": sockets["parent"]})
        first, *rest = map(context.own, mesh_elements(part, own, parent, context.scope.detail))
        pieces = [replace(first, sockets=shown), *(replace(piece, sockets={}) for piece in rest)]
        # The key leaves the children out, so that editing one does not rebuild its siblings.
        networks = [context.evaluator.recipes[source.name].whole for source in context.sources("shape")]
        for piece in context.children(own, hashing.digest(context.key, networks)):
            pieces.append(piece)
            context.reserve(sum(piece.triangle_count for piece in pieces))
        if parent is None:
            return self.with_collider(relabel(merge(pieces), own.elements["plant"]), context.scope.detail)
        context.anchors = anchors_of(own.elements, own.pose.origin, own.pose.rotation)
        return self.with_collider(parent.carry(merge(pieces), context.anchors), context.scope.detail)

    @classmethod
    def attaches(cls, node: NodeData) -> bool:
        return bool(node.value("attached"))

    @classmethod
    def options(cls, setting: str, node: NodeData, document: Document) -> tuple[str, ...] | None:
        if setting == "kit":
            return tuple(lookup.kit_folders(document))
        if setting == "shapes":
            return tuple(lookup.offers(document, node.value("kit"), node.value("part")))
        if setting == "part":
            try:
                return tuple(lookup.find_kit(document, node.value("kit")).parts)
            except SporelingError:
                return ()
        parents = wiring.hosts(document, node.name)
        if not parents or any(
            "shape" in parent.inputs or not parent.declaration.uses_kit for parent in parents
        ):
            return None
        sockets = [s.name for p in parents for offer in _ticked(p, document) for s in offer.entry.sockets]
        stems = [name.rstrip("0123456789").rstrip("._ ") or name for name in sockets]
        return tuple(name for name in dict.fromkeys([*stems, *sockets]) if name != BASE)

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        shapes = ("*",) if "shape" in node.inputs else node.value("shapes")
        offers, warnings = lookup.ticked(document, node.value("kit"), node.value("part"), shapes)
        files = [offer.path for offer in offers.values()]
        archives = dict.fromkeys(offer.kit.archive for offer in offers.values())
        return (
            warnings,
            [(str(path), stamp(path)) for path in (*archives, *files)],
            side_stamps(node.value("image")),
        )


def _ticked(node: NodeData, document: Document) -> list[lookup.Offer]:
    return list(
        lookup.ticked(document, node.value("kit"), node.value("part"), node.value("shapes"))[0].values()
    )

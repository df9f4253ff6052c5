"""Part."""

from dataclasses import replace

import numpy as np

from plants.base.errors import SporelingError
from plants.base.reading import stamp
from plants.geometry import hashing, tables
from plants.geometry.combine import PlantIndex, merge, relabel
from plants.geometry.model import Geometry
from plants.geometry.transform import transform, transform_plants
from plants.graph import edits
from plants.graph.context import Context
from plants.graph.document import Document, NodeData
from plants.graph.evaluator import Evaluator
from plants.graph.kinds import Input, Node, node
from plants.graph.scope import Scope
from plants.kitbash import assembly, lookup
from plants.kitbash.dressing import dress
from plants.kitbash.kit import BASE
from plants.kitbash.mount import Mount
from plants.kitbash.part_settings import PartSettings
from plants.kitbash.shape import Shape, from_geometry, load_shape

_NETWORK_VARIANTS = 8  # how many shapes are built from a network that differs each time


@node("Part", "Plants")
class Part(PartSettings, Node):
    """One part of a plant. It picks a shape, stitches it to its parent, and offers sockets to its children."""

    inputs = (
        Input("children", "What grows on it. Anything but a Part is set on its tip.", many=True),
        Input("shape", "Networks to pick from, in place of the kit's shapes.", ("mesh",), many=True),
    )
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True
    grows = True
    relocates = True
    uses_kit = True

    def run(self, context: Context) -> Geometry:
        shapes = self._network_shapes(context) if context.sources("shape") else self._kit_shapes(context)
        own = assembly.place(self, context, shapes) if shapes else None
        if own is None:
            return Geometry()
        sockets = own.sockets()
        shown = {name: sockets[name] for name in ("name", "position", "rotation", "radius")}
        shown["plant"] = own.elements["plant"][sockets["parent"]].astype(np.int32)
        pieces = [replace(dress(self, own, context.scope.mount), sockets=shown)]
        # The key leaves the children out, so that editing one does not rebuild its siblings.
        networks = [context.evaluator.recipes[source.name].whole for source in context.sources("shape")]
        scope = replace(context.scope, key=hashing.digest(context.key, networks), mount=own)
        for child in context.sources():
            pieces.append(
                context.build(child, scope) if child.kind == self.kind else _carried(context, child, own)
            )
            context.reserve(sum(piece.triangle_count for piece in pieces))
        return merge(pieces)

    def _kit_shapes(self, context: Context) -> dict[str, Shape]:
        offers, warnings = lookup.ticked(context.document, self.kit, self.part, self.shapes)
        shapes = {}
        for name, offer in offers.items():
            try:
                shapes[name] = load_shape(offer, context.scope.detail)
            except SporelingError as error:
                warnings.append(f"the shape {name} is left out. {error}")
        for warning in warnings or ([] if shapes else ["no shape is ticked, so it does not appear."]):
            context.warn(warning)
        return shapes

    def _network_shapes(self, context: Context) -> dict[str, Shape]:
        shapes = {}
        for source in context.sources("shape"):
            count = _NETWORK_VARIANTS if context.evaluator.recipes[source.name].varies else 1
            ids = hashing.hashed(context.node.salt, np.arange(count))
            full, level = (
                PlantIndex(context.build(source, Scope.of(ids, detail)), count)
                for detail in (0, context.scope.detail)
            )
            for number in np.arange(count)[:, None]:
                shape = from_geometry(full.copies(number), level.copies(number))
                if len(shape.mesh.faces):
                    shapes[f"{source.salt} {number[0]}"] = shape
        if not shapes:
            context.warn("its shape input gives no faces, so it does not appear.")
        return shapes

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
        parents = [parent for parent in document.parents(node.name) if parent.kind == cls.kind]
        if not parents or any("shape" in parent.inputs for parent in parents):
            return None
        sockets = [s.name for p in parents for offer in _ticked(p, document) for s in offer.entry.sockets]
        stems = [name.rstrip("0123456789").rstrip("._ ") or name for name in sockets]
        return tuple(name for name in dict.fromkeys([*stems, *sockets]) if name != BASE)

    @classmethod
    def stamps(cls, node: NodeData, document: Document) -> object:
        offers, warnings = lookup.ticked(
            document, node.value("kit"), node.value("part"), node.value("shapes")
        )
        files = [offer.path for offer in offers.values()]
        archives = dict.fromkeys(offer.kit.archive for offer in offers.values())
        return warnings, [(str(path), stamp(path)) for path in (*archives, *files)]


def _ticked(node: NodeData, document: Document) -> list[lookup.Offer]:
    return list(
        lookup.ticked(document, node.value("kit"), node.value("part"), node.value("shapes"))[0].values()
    )


def _carried(context: Context, child: NodeData, own: Mount) -> Geometry:
    """Any other node's geometry, built at the origin for each element and moved to its tip."""
    seats = own.sockets("")
    rows = tables.take(own.elements, seats["parent"])
    ids = hashing.hashed(rows["id"], seats["number"])
    built = context.build(
        child, Scope.of(ids, context.scope.detail, **{n: rows[n] for n in assembly.INHERITED})
    )
    if not len(built):
        return Geometry()
    base = seats["wind"][built.plants]
    built = replace(
        built.with_points(wind=base + (1 - base) * built.points.get("wind", np.float32(0))), pools=()
    )
    moved = transform_plants(built, seats["rotation"] * rows["scale"][:, None, None], seats["position"])
    return relabel(moved, rows["plant"])


def shape_preview(document: Document, node: NodeData, shape: str) -> Geometry:
    """One of a Part's shapes by itself, at its own size and in the Part's colours. Gills lie on their back."""
    kept = [
        name
        for name, s in node.settings.items()
        if s.group in ("Colour", "Surface") or name in ("kit", "part")
    ]
    values = {name: node.value(name) for name in kept if isinstance(node.value(name), str | int | float)}
    alone = edits.with_value(NodeData(node.name, node.kind, 0, values), "shapes", [shape])
    geometry = Evaluator(replace(document, nodes=(alone,), output=node.name)).evaluate().geometry
    hangs = any(offer.part.fit == "underside" for offer in _ticked(alone, document))
    return transform(geometry, np.diag([1, -1, -1])) if hangs else geometry

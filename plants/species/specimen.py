"""A scatterer's stand-in, which gives one of its plants at the origin for each row of the scope."""

from dataclasses import replace
from functools import partial

import numpy as np

from plants.geometry import hashing
from plants.geometry.combine import merge, relabel, without_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import transform_plants
from plants.graph import settings as s
from plants.graph import wire_keys
from plants.graph.context import Context
from plants.graph.document import NodeData
from plants.graph.kinds import Input, Node, declared
from plants.graph.scope import Scope
from plants.graph.weights import weights_of
from plants.scatter import bounds
from plants.scatter.instancing.species import choose_species
from plants.scatter.instancing.tufts import build_tufts
from plants.scatter.orientation import pose_rotations
from plants.scatter.settings import PlantSettings

# What it takes from its scatterer. Whatever scatters the species turns the plants, and shares their meshes.
LOOKS = ("tilt", "scale", "weights", "tuft", "tuft_spread", "sink")


@declared
class Specimen(PlantSettings, Node):
    inputs = (Input("plant", "", many=True, keyed=True),)
    gives = "mesh"
    batch = True
    draws_once = True
    individual = True

    sink: float = s.number(0, "")
    # The [salt, weight] of each scatterer of the source, if it has several. They share the plants among them.
    rivals: tuple[tuple[float, float, float], ...] = s.points((), "")

    def run(self, context: Context) -> Geometry:
        mesh, count = self._upright(context, context.scope.detail), len(context.scope)
        tilts, scales = np.radians(self.tilt.per_plant()), self.scale.per_plant()
        if not len(mesh) or not (tilts.any() or self.sink or (scales != 1).any()):
            return mesh
        matrices = pose_rotations(np.zeros(count), tilts, context.random("bearing") * 2 * np.pi)
        matrices = matrices * scales[:, None, None]
        offsets = np.tile([0.0, 0.0, -self.sink], (count, 1))
        if tilts.any():  # the raised side of the base goes back down to the ground, alike at every detail
            bases = bounds.base_corners(self._upright(context, 0) if context.scope.detail else mesh, count)
            offsets[:, 2] -= (bases @ matrices.transpose(0, 2, 1))[..., 2].max(axis=1, initial=0)
        return transform_plants(mesh, matrices, offsets)

    def _upright(self, context: Context, detail: int) -> Geometry:
        node, ids = context.node, context.scope.ids
        if not context.sources():
            context.warn("there is nothing under it.")
            return Geometry()
        salts = [key.salt for key in wire_keys.keys(context.document, node)]
        chosen = choose_species(ids, salts, weights_of(self.weights, context.document, node))
        if self.rivals:
            rivals, weights, _ = np.array(self.rivals).T
            winners = choose_species(hashing.hashed("layer", ids), rivals.astype(int).tolist(), weights)
            chosen = np.where(rivals[winners] == node.salt, chosen, -1)
        sizes, pieces = self.tuft.per_plant(), []
        context.reserve(int(sizes.sum()), "plants")
        for number, source in enumerate(context.sources()):
            if len(rows := np.flatnonzero(chosen == number)):
                build = partial(_plants, context, source, detail, np.repeat(rows, sizes[rows]))
                tufts = build_tufts(build, ids[rows], sizes[rows], self.tuft_spread)
                pieces.append(tufts if len(rows) == len(ids) or not len(tufts) else relabel(tufts, rows))
                context.reserve(sum(piece.triangle_count for piece in pieces))
        return merge(pieces)


def _plants(context: Context, source: NodeData, detail: int, rows: Array, ids: Array) -> Geometry:
    """One with each id, which has the attributes of one of the scope's `rows`."""
    columns = {name: column[rows] for name, column in context.scope.sites.items() if name != "id"}
    return as_plants(context.build(source, Scope.of(ids, detail, **columns)))


def as_plants(realised: Geometry) -> Geometry:
    """Without the grounds that are only shown, and without any record of the scatterers inside it."""
    return without_faces(replace(realised, pools=()), "backdrop")


class SpecimenData(NodeData):
    """A node of a kind that no project can name."""

    @property
    def declaration(self) -> type[Node]:
        return Specimen

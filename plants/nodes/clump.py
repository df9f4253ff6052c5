"""Clump."""

import numpy as np

from plants.base.detail import HERO
from plants.clumps.meshing import mesh_cards, mesh_plants
from plants.clumps.pictures import pictures_of
from plants.clumps.settings import ClumpSettings
from plants.geometry.combine import merge
from plants.geometry.model import Geometry
from plants.geometry.schema import NO_COLLIDER
from plants.graph.attachment import INHERITED
from plants.graph.context import Context
from plants.graph.kinds import Input, Node, node
from plants.scene.levels import made_for

_SEASON_STEPS = 20  # each costs a set of pictures


@node("Clump", "Plants")
class Clump(ClumpSettings, Node):
    """Bakes small plants to a few cards, as ground cover. At hero detail it gives the plants themselves."""

    inputs = (
        Input(
            "plant",
            "What the cards show. Each node wired here is a species.",
            ("mesh",),
            many=True,
            keyed=True,
        ),
    )
    gives = "mesh"
    remakes = True
    batch = True
    draws_once = True
    individual = True
    relocates = True
    shapes_plant = True

    def run(self, context: Context) -> Geometry:
        if not context.sources():
            return Geometry()
        scope, pieces = context.scope, []
        seasons = scope.sites.get("season", np.full(len(scope), INHERITED["season"]))
        seasons = np.rint(seasons * _SEASON_STEPS) / _SEASON_STEPS
        for season in np.unique(seasons).tolist():
            pictures, plants = pictures_of(self, context, season=season), np.flatnonzero(seasons == season)
            if any(pictures.cards):
                pieces.append(
                    (mesh_plants if scope.detail == HERO else mesh_cards)(self, context, plants, pictures)
                )
        mesh = made_for(merge(pieces), scope.detail)
        return mesh.with_faces(_collision=np.full(len(mesh.faces), NO_COLLIDER, np.int8))

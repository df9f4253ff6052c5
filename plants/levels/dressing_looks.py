"""What a layer looks like from afar, measured from its prototypes."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from plants.geometry import hashing, vectors
from plants.geometry.colour import to_linear
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.graph.context import Context
from plants.levels import assembly
from plants.levels.landscape import Landscape
from plants.levels.layer_plan import LayerPlan
from plants.scene.material_table import materials_of

_SAMPLES = 4096  # places on a species' prototypes
_TALL = 1.6  # metres: under anything taller, the ground is seen as itself
_SHOWN = 0.5  # of a leaf's area, on average over all the ways that it may be turned
_TOP = 0.75  # of a plant's colour comes from its places by their height, since the top hides the rest


class Look(NamedTuple):
    colour: tuple[float, ...]  # linear
    area: float  # square metres that one plant hides
    is_tall: bool


_measured: WeakKeyDictionary[Geometry, Array] = WeakKeyDictionary()


def layer_looks(landscape: Landscape, context: Context) -> dict[LayerPlan, Look]:
    """For each layer that shows. They are measured at the usual detail, so all levels of detail have one ground."""
    looks = {}
    for layer in landscape.layers:
        own = Context(context.evaluator, layer.node, context.scope.at_detail(0))
        if (
            layer.settings.visible
            and layer.weights.sum() > 0
            and not assembly.can_wait(landscape, layer, own)
        ):
            count, season = layer.settings.variants, landscape.level.season
            species = [assembly.prototypes_of(source, own, count, season) for source in own.sources()]
            for mesh in species:
                if mesh not in _measured:
                    _measured[mesh] = _measure(mesh)
            *colour, height, area = np.average([_measured[mesh] for mesh in species], 0, layer.weights)
            if area > 0:
                scale = layer.usual_scale
                is_tall = bool(layer.settings.canopy or height / area * scale > _TALL)
                looks[layer] = Look(tuple(np.divide(colour, area).tolist()), area * scale**2 / count, is_tall)
    return looks


def _measure(prototypes: Geometry) -> Array:
    """Their red, green, blue and height, each times the area that they hide, and that area."""
    if not len(prototypes.faces):
        return np.zeros(5)
    mesh = triangulate(prototypes)
    corners = mesh.positions[mesh.triangles].astype(float)
    areas = np.cumsum(
        vectors.lengths(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) / 2
    )
    steps = np.arange(_SAMPLES)
    faces = np.searchsorted(areas, (steps + 0.5) / _SAMPLES * areas[-1]).clip(0, len(areas) - 1)
    shares = np.diff(np.sort(hashing.uniform("look", steps[:, None], np.arange(2))), prepend=0, append=1)

    def sampled(name: str, missing: tuple[float, ...]) -> Array:
        column = mesh.at_corners(name)
        if column is None:
            return np.tile(missing, (_SAMPLES, 1))
        return np.asarray(np.einsum("nk,nkc->nc", shares, column.reshape(len(areas), 3, -1)[faces]))

    uv, colours, shows = sampled("uv", (0.5, 0.5)), sampled("colour", (1.0, 1.0, 1.0)), np.ones(_SAMPLES)
    for number, material in enumerate(materials_of(mesh)):
        rows = np.flatnonzero(mesh.face_materials[faces] == number)
        colours[rows] *= to_linear(material.colour)
        if material.texture:
            texels = material.texture.texels(uv[rows] if material.separate else uv[rows].clip(0, 0.9999))
            colours[rows] *= to_linear(texels[:, :3] / 255)
            shows[rows] = texels[:, 3] >= material.least_alpha
        # A solid shows only its front.
        shows[rows] *= 1 if material.state.two_sided or material.uses_alpha else 0.5
    heights = np.einsum("nk,nk->n", shares, corners[faces, :, 2]).clip(0)
    if not (area := shows.mean() * areas[-1] * _SHOWN):
        return np.zeros(5)
    weights = shows * (1 - _TOP + _TOP * heights / max(heights.mean(), 1e-9))
    return np.asarray(np.append(np.average(colours, 0, weights), [heights[shows > 0].max(), 1]) * area)

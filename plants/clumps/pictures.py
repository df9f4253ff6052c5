"""The pictures on a Clump's cards: its input, gathered into small stands and baked."""

from dataclasses import dataclass, replace

import numpy as np

from plants.cards.baking import Card, bake_cards
from plants.clumps.settings import ClumpSettings
from plants.geometry import hashing, normals, tables, vectors
from plants.geometry.combine import merge, relabel, without_faces
from plants.geometry.model import Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds, transform_plants
from plants.geometry.wind import without_plant_sizes
from plants.graph import wire_keys
from plants.graph.context import Context
from plants.graph.scope import Scope
from plants.graph.weights import weights_of
from plants.scatter.instancing.species import choose_species

GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
_FROM_ABOVE = np.array([(1.0, 0, 0), (0, 0, 1), (0, -1, 0)])  # turns +Z to +Y, where cards are seen from
_OUTER_SCALE = 0.75  # of the outermost plants, so that a stand is a mound and no box
_SPLAY = np.radians(14)  # how far they lean out
_DEPTH = 0.04  # the baker sees only this much of a stand's depth, or all but the nearest blades would be dark
_RELIEF = 0.4  # how much of its own slope a leaf keeps in the normal map
_HAZE, _MOST_HAZE, _HAZE_REACH = 0.7, 100, 1 / 24  # see `_keeping_cover`


@dataclass(frozen=True, eq=False)
class Pictures:
    stands: Geometry  # seen from +Y, and told apart by the `plant` column
    cards: list[Card | None]
    low: Array  # (n, 3) corners of the box round each stand
    high: Array
    wind: Array  # (n,) the greatest bend weight in each


def pictures_of(clump: ClumpSettings, context: Context, **state: float) -> Pictures:
    """They depend on the node's salt and not on the seed, so all patches of a level share them."""
    count, sources = clump.variants * clump.plants, context.sources()
    picture, place = np.divmod(np.arange(count), clump.plants)
    ids = hashing.hashed(context.node.salt, picture, place)
    salts = [key.salt for key in wire_keys.keys(context.document, context.node)]
    species = choose_species(ids, salts, weights_of(clump.weights, context.document, context.node))
    built = []
    for number, source in enumerate(sources):
        if len(rows := np.flatnonzero(species == number)):
            columns = {name: np.full(len(rows), value) for name, value in state.items()}
            built.append((rows, context.result(source, Scope.of(ids[rows], 0, **columns))))

    def bake() -> Pictures:
        pieces = (relabel(replace(context.realise(r.geometry), pools=()), rows) for rows, r in built)
        plants = without_plant_sizes(without_faces(merge(pieces), "backdrop"))
        own = tables.without(plants.face_data, "_limb", "_collision", "detail")
        stands = relabel(_gathered(clump, replace(plants, sockets={}, face_data=own), ids, place), picture)
        cards = bake_cards(_in_relief(stands, clump.is_flat), clump.variants, clump.pixels, tight=True)
        wind = np.zeros(clump.variants, np.float32)
        np.maximum.at(wind, stands.plants, stands.points.get("wind", 0))
        low, high = plant_bounds(stands, clump.variants)
        return Pictures(stands, [card and _keeping_cover(card) for card in cards], low, high, wind)

    recipes = [context.evaluator.recipes[source.name].whole for source in sources]
    settings = clump.form, clump.plants, clump.spread, clump.tilt, clump.variants, clump.pixels
    return built[0][1].memo.get(hashing.digest("clump", settings, recipes, species, state), bake)


def _gathered(clump: ClumpSettings, plants: Geometry, ids: Array, place: Array) -> Geometry:
    """Each plant moved to its place in its picture: in a row, or for a flat one on a disc."""
    low, high = plant_bounds(plants, len(ids))
    reach = clump.spread * (high - low).max(axis=1).mean() * (clump.plants > 1)
    share = (place + hashing.uniform("place", ids)) / clump.plants
    # One plant alone keeps its facing, as a frond must.
    turns = vectors.about((0, 0, 1), hashing.uniform("turn", ids) * 2 * np.pi * (clump.plants > 1))
    if clump.is_flat:
        out, angle = share**0.5, place * GOLDEN_ANGLE + hashing.signed("angle", ids) * 0.5
        offsets = np.column_stack([np.cos(angle), 0 * angle, np.sin(angle)]) * (out * reach)[:, None]
        turns = _FROM_ABOVE @ turns
    else:
        out = (2 * share - 1) * (clump.plants > 1)
        offsets = np.column_stack([out, 0.25 * hashing.signed("depth", ids), 0 * out]) * reach
        tips = vectors.about((1, 0, 0), -np.radians(clump.tilt))
        turns = vectors.about((0, 1, 0), out * _SPLAY) @ tips @ turns
    scales = 1 - (1 - _OUTER_SCALE) * out**2 * (clump.plants > 1)
    return transform_plants(plants, turns * scales[:, None, None], offsets)


def _in_relief(stands: Geometry, is_flat: bool) -> Geometry:
    """Pressed nearly flat, with normals to match: the card's own say how the clump is lit."""
    if not len(stands.faces):
        return stands
    own = normals.point_normals(stands)
    own = own * np.where(own[:, 1:2] < 0, -1, 1)
    relief = vectors.unit(own * np.float32(_RELIEF) + np.array([0, 1 - _RELIEF, 0], np.float32))
    positions = stands.positions * np.array([1, 1 if is_flat else _DEPTH, 1], np.float32)
    stands = replace(stands, corner_data=tables.without(stands.corner_data, "normal"))
    return stands.with_points(position=positions, normal=relief)


def _keeping_cover(card: Card) -> Card:
    """With a faint alpha between its blades. It is cut away close up, and in the mips it keeps them from fading."""
    from scipy import ndimage

    texture = card.material.texture
    assert texture is not None
    alpha = texture.pixels[..., 3]
    near = ndimage.uniform_filter(alpha, int(max(alpha.shape) * _HAZE_REACH) | 1, mode="constant")
    alpha = np.maximum(alpha, np.minimum(near * _HAZE, _MOST_HAZE).astype(np.uint8))
    hazy = replace(texture, key=f"{texture.key} hazy", pixels=np.dstack([texture.pixels[..., :3], alpha]))
    return replace(card, material=replace(card.material, name="clump", texture=hazy))

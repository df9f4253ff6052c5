"""The mesh of clumps: cards, or at hero detail the plants that they show."""

from dataclasses import replace

import numpy as np

from plants.cards.outlines import fan_around, strip_around
from plants.clumps.arranging import arrange, kept_cards, laid_down, set_down, stood_up
from plants.clumps.pictures import Pictures
from plants.clumps.settings import ClumpSettings
from plants.geometry import pools, tables, vectors
from plants.geometry.combine import PlantIndex, relabel
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array
from plants.geometry.transform import flip
from plants.graph.context import Context
from plants.scene.levels import SHARES

_GAP = 0.001  # of a card's size, between its two sides, for renderers that draw backs
_FLUTTER = 0.06  # of its size: how far the top of a card flutters, if its plants bend freely
# The cards that a lower level keeps are wider, by their thinning to these powers. Flat ones widen both ways.
_WIDENING, _FLAT_WIDENING = 0.55, 0.35
_UP = np.array([0, 0, 1.0])


def _reduced(clump: ClumpSettings, level: int) -> tuple[int, int]:
    """How many cards a level keeps, and the segments or sides of each."""
    full = 8 if clump.is_flat else clump.segments
    pieces = max(full - 4 * level, 4) if clump.is_flat else max(full - level, 1)
    fewest = min(clump.cards, 1 if clump.is_flat else 2)
    return int(np.clip(round(clump.cards * SHARES[level] * full / pieces), fewest, clump.cards)), pieces


def mesh_cards(clump: ClumpSettings, context: Context, plants: Array, pictures: Pictures) -> Geometry:
    """Engines reverse the normal on the back of a two-sided face, so each card has a back with the same normals."""
    count, pieces = _reduced(clump, context.scope.level)
    context.reserve(len(plants) * count * pieces * (2 if clump.is_flat else 4))
    shown, cards = np.array([card is not None for card in pictures.cards]), [*filter(None, pictures.cards)]
    table = arrange(clump, context, plants, pictures)
    if count < clump.cards:
        table = tables.take(table, kept_cards(clump, table, count))
    table = tables.take(table, shown[table["picture"]])
    if not tables.rows(table):
        return Geometry()
    growth = (clump.cards / count) ** (_FLAT_WIDENING if clump.is_flat else _WIDENING)
    table = {**table, "foot": table["foot"] / growth}
    if clump.is_flat:
        table |= {"scale": table["scale"] * growth, "lift": table["lift"] / growth}
    else:
        table |= {"width": table["width"] * growth}
    around = fan_around if clump.is_flat else strip_around
    shapes, triangles = zip(*(around(c.bands, c.box[0], c.box[1], pieces) for c in cards), strict=True)
    kind, corners = (np.cumsum(shown, dtype=np.int32) - 1)[table["picture"]], len(shapes[0])
    each = tables.take(table, np.repeat(np.arange(len(kind)), corners))
    local = np.insert(np.array(shapes)[kind].reshape(-1, 2), 1, 0, axis=1)
    if clump.is_flat:
        up = np.tile(np.arange(corners) == 0, len(kind)).astype(float)
        positions = laid_down(each, pictures, local, up)
        face = vectors.unit(positions - np.repeat(positions[::corners], corners, axis=0), _UP) + _UP
        behind = _UP
    else:
        positions, face, up = stood_up(each, pictures, local)
        behind = face
    size = (pictures.high - pictures.low)[each["picture"], 1 if clump.is_flat else 2] * each["scale"]
    wind = pictures.wind[each["picture"]] * up
    columns = {
        "normal": vectors.unit(_UP * clump.softness + vectors.unit(face) * (1 - clump.softness)),
        "uv": np.array([c.uvs(shape) for c, shape in zip(cards, shapes, strict=True)])[kind].reshape(-1, 2),
        "colour": each["colour"] * (1 - clump.root_shade * (1 - up))[:, None],
        "wind": wind,
        "_flutter": wind * size * _FLUTTER,
    }

    def doubled(front: Array, back: Array) -> Array:
        sides = [side.reshape(len(kind), corners, -1) for side in (front, back)]
        return np.concatenate(sides, axis=1).reshape(-1, *front.shape[1:]).astype(np.float32)

    points = {name: doubled(column, column) for name, column in columns.items()}
    points["position"] = doubled(positions, positions - behind * (_GAP * size)[:, None])
    points["plant"] = np.repeat(table["plant"].astype(np.int32), 2 * corners)
    both = np.concatenate([triangles[0], triangles[0][:, ::-1] + corners])
    faces = np.where(table["width"][:, None, None] < 0, both[:, ::-1], both)
    faces = (faces + (np.arange(len(kind)) * 2 * corners)[:, None, None]).reshape(-1, 3).astype(np.int32)
    materials = tuple(card.material for card in cards)
    return Geometry(
        points, Chains.of(faces), face_data={"material": np.repeat(kind, len(both))}, materials=materials
    )


def mesh_plants(clump: ClumpSettings, context: Context, plants: Array, pictures: Pictures) -> Geometry:
    """Real plants, just where the cards show them."""
    table = arrange(clump, context, plants, pictures)
    context.reserve(pools.triangles_each(pictures.stands, clump.variants)[table["picture"]].sum())
    mesh = PlantIndex(pictures.stands, clump.variants).copies(table["picture"])
    each = tables.take(table, mesh.plants)

    def posed(points: Array) -> Array:
        return set_down(each, points) if clump.is_flat else stood_up(each, pictures, points)[0]

    columns = {"position": posed(mesh.positions), "colour": each["colour"] * mesh.points.get("colour", 1)}
    if "normal" in mesh.points:
        step = 0.01 * (pictures.high - pictures.low).max()
        ahead = posed(mesh.positions + step * mesh.points["normal"])
        columns["normal"] = vectors.unit(ahead - columns["position"], (0, 0, 0))
    mesh = replace(mesh, corner_data=tables.without(mesh.corner_data, "normal"))
    mesh = mesh.with_points(**{name: column.astype(np.float32) for name, column in columns.items()})
    return relabel(flip(mesh, each["width"][mesh.faces.firsts] < 0), table["plant"])

"""The mesh of a crown's foliage: folded cards, or at hero detail the twigs themselves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plants.cards.baking import Card
from plants.geometry import hashing, tables, vectors
from plants.geometry.combine import merge, repeat
from plants.geometry.model import Chains, Geometry
from plants.geometry.tables import Array, Table
from plants.geometry.transform import deform, transform_plants
from plants.geometry.wind import without_plant_sizes
from plants.kitbash import posing
from plants.kitbash.stitching import tint_elements
from plants.trees.budget import Plan
from plants.trees.foliage import Sprays
from plants.trees.tree import Trees

_GAP = 0.001  # of a card's length, between its two sides, for renderers that draw backs
_FLUTTER = 0.07  # of its length: how far a card's tip flutters at a flex of 1
_UNDERSIDE = 0.4  # how much darker the underside of a clump is, which is finer than the shade's grid
_STIFFNESS = 0.3
_UP = np.array([0, 0, 1], np.float32)
_COOL, _WARM = np.array([0.55, 0.42, 0.35], np.float32), np.array([0.0, 0.12, 0.6], np.float32)


def rotations(table: Table) -> Array:
    """(n, 3, 3), with Z along each spray and Y out of its upper face."""
    return np.stack([vectors.cross(table["face"], table["direction"]), table["face"], table["direction"]], 2)


def mesh_cards(trees: Trees, sprays: Sprays, plan: Plan) -> Geometry:
    """Its `plant` column holds each point's spray.

    Engines reverse the normal on the back of a two-sided face, which would then point into the crown. So each card has
    a back of its own, with the same normals.
    """
    drawn, cards = plan.cards[sprays], [card for twigs in sprays.sets for card in twigs.cards]
    shown = np.array([card is not None for card in cards], bool)[sprays.table["twig"][drawn.rows]]
    rows, growth = drawn.rows[shown], drawn.growth[shown].astype(np.float32)
    materials = tuple(card.material for card in cards if card)
    if not len(rows):
        return Geometry()
    table = tables.take(sprays.table, rows)
    kind = (np.cumsum([card is not None for card in cards], dtype=np.int32) - 1)[table["twig"]]
    shapes, uvs, triangles = _outlines(
        [card for card in cards if card], plan.segments[sprays], sprays.foliage.fold
    )
    size = table["scale"].astype(np.float32) * growth
    local = shapes.take(kind, axis=0) * size[:, None, None]
    origins = drawn.middles[shown] + (table["position"] - table["middle"]) * growth[:, None]
    positions = _pose(table, origins, table["length"] * growth).points(np.arange(len(rows)), _rows_of(local))
    count, corners = positions.shape[:2]
    reach = (
        vectors.lengths(shapes).take(kind, axis=0) * (size * _FLUTTER * table["flex"].astype("f"))[:, None]
    )
    # The end that is held lies deeper in the shade.
    depth = (0.72 + 0.28 * (shapes[..., 2] / shapes[..., 2].max(axis=1, keepdims=True)).clip(0) ** 0.5)[kind]
    normals = _soft_normals(table, positions, sprays.foliage.softness)
    depth *= 1 - np.float32(_UNDERSIDE * trees.trunks.branch.occlusion) * (0.7 - normals[..., 2]).clip(0, 1)
    columns = {
        "normal": normals,
        "uv": uvs.take(kind, axis=0),
        "colour": _tints(trees, table)[:, None] * depth[..., None],
        "wind": trees.bend_weights(positions[..., 2], table["plant"][:, None]),
        "_flutter": reach,
    }
    backs = positions - (table["face"] * (_GAP * table["length"])[:, None])[:, None]
    points: dict[str, Array] = {"position": np.concatenate([positions, backs], axis=1).reshape(-1, 3)}
    points |= {name: np.concatenate([c, c], axis=1).reshape(-1, *c.shape[2:]) for name, c in columns.items()}
    points["plant"] = np.repeat(rows.astype(np.int32), 2 * corners)
    points["_sway"] = np.repeat(table["sway"], 2 * corners, axis=0)
    both = np.concatenate([triangles, triangles[:, ::-1] + corners]).astype(np.int32)
    faces = both + (np.arange(count, dtype=np.int32) * 2 * corners)[:, None, None]
    face_data = {"material": np.repeat(kind, len(both))}
    return Geometry(points, Chains.of(faces.reshape(-1, 3)), face_data=face_data, materials=materials)


def _rows_of(points: Array) -> Array:
    return np.moveaxis(points, -1, 0)


def _outlines(cards: list[Card], segments: int, fold: float) -> tuple[Array, Array, Array]:
    """The (cards, v, 3) folded points and (cards, v, 2) UVs, and the triangles that they all share."""
    flat, uvs, triangles = zip(*(card.outline(segments) for card in cards), strict=True)
    x, z = np.moveaxis(np.array(flat, np.float32), -1, 0)
    cos, sin = np.float32(np.cos(np.radians(fold))), np.float32(np.sin(np.radians(fold)))
    return np.stack([x * cos, -np.abs(x) * sin, z], axis=2), np.array(uvs, np.float32), triangles[0]


def _pose(table: Table, origins: Array, lengths: Array) -> posing.Pose:
    rotation, count = rotations(table), len(origins)
    bends = np.zeros((count, 2))
    if table["droop"].any():
        bends = posing.bends(rotation, table["droop"], np.zeros(count))
    return posing.Pose(origins, rotation, bends, lengths, np.full(count, _STIFFNESS))


def _soft_normals(table: Table, positions: Array, softness: float) -> Array:
    """(n, v, 3), out of both the crown and the clump, and a little towards the sky."""
    crown = positions - table["crown"][:, None]
    crown[..., 2] /= table["stretch"][:, None]
    crown = vectors.unit(crown) + (2 * table["skin"][:, None] if "skin" in table else 0)
    mass = vectors.unit(
        crown + vectors.unit(positions - table["clump"][:, None]) * np.float32(0.8) + _UP * 0.6
    )
    own = table["face"] * np.sign(vectors.dot(table["face"], mass[:, 0]) + np.float32(1e-6))[:, None]
    return vectors.unit(mass * np.float32(softness) + own[:, None] * np.float32(1 - softness))


def _tints(trees: Trees, table: Table) -> Array:
    """(n, 3) linear multipliers: the crown's shade, and a tone for each bough and each spray."""
    boughs = hashing.hashed(table["bough"]).view(np.uint16).reshape(-1, 4) * np.float32(2**-16)
    own = table["id"].view(np.uint16).reshape(-1, 4) * np.float32(2**-16)
    draws = 0.65 * boughs + 0.35 * own
    tones = 1 - table["tint"].astype(np.float32)[:, None] * (draws[:, :1] * _COOL + draws[:, 1:2] * _WARM)
    return np.asarray(tones * trees.brightness(table["middle"], table["plant"])[:, None], np.float32)


def twig_triangles(sprays: Sprays) -> int:
    """How many `mesh_twigs` would make."""
    return sum(twig.triangle_count * len(rows) for twig, rows in _twigs(sprays))


def _twigs(sprays: Sprays) -> Iterator[tuple[Geometry, Array]]:
    for number in np.unique(sprays.table["twig"]).tolist():
        twigs, variant = divmod(number, sprays.foliage.variants)
        twig = sprays.sets[twigs].index.copies(np.array([variant]))
        if len(twig.faces):
            yield (
                replace(without_plant_sizes(twig), sockets={}, face_data=_own(twig)),
                np.flatnonzero(sprays.table["twig"] == number),
            )


def _own(twig: Geometry) -> Table:
    return tables.without(twig.face_data, "_limb", "_collision", "detail")


def mesh_twigs(trees: Trees, sprays: Sprays) -> Geometry:
    """Real leaves, just where the cards show them. Its `plant` column holds each point's spray."""
    table = sprays.table
    pose, tints, pieces = _pose(table, table["position"], table["length"]), _tints(trees, table), []
    for twig, rows in _twigs(sprays):
        local = twig.positions * table["scale"].astype(np.float32)[rows, None, None]
        local[..., 1] -= np.abs(local[..., 0]) * np.float32(np.sin(np.radians(sprays.foliage.fold)))
        positions = pose.points(rows, _rows_of(local)).reshape(-1, 3)
        copies = transform_plants(repeat(twig, rows), pose.rotation, pose.origin)
        copies = deform(copies, positions) if pose.bend.any() else copies.with_points(position=positions)
        spray = copies.plants
        flutter = vectors.lengths(local) * (_FLUTTER * table["flex"].astype(np.float32))[rows, None]
        pieces.append(
            tint_elements(copies, tints).with_points(
                wind=trees.bend_weights(positions[:, 2], table["plant"][spray]),
                _sway=table["sway"][spray],
                _flutter=flutter.reshape(-1),
            )
        )
    return merge(pieces)

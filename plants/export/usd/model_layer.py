"""A whole model as one layer, with a PointInstancer for each Seed or Layer."""

from collections.abc import Mapping, Sequence

import numpy as np

from plants.encoding.axes import CENTIMETRES, Y_UP, Z_UP
from plants.encoding.usd.geometry import place
from plants.encoding.usd.layers import UsdLayer, describe, prim
from plants.export import names
from plants.export.model import Model, Piece
from plants.export.options import Options
from plants.export.placements import quaternions
from plants.export.squares import PLANT
from plants.export.usd.pieces import MATERIALS, add_materials, add_piece, identifiers
from plants.geometry.tables import Array


def model_layer(model: Model, images: Sequence[Mapping[str, str]], options: Options) -> UsdLayer:
    """`images` are the paths of each material's, by role."""
    axes = {"unreal": CENTIMETRES, "blender": Z_UP}.get(options.preset, Y_UP)
    layer = UsdLayer(identifiers([model.name])[0], axes)
    materials = add_materials(
        layer, model.materials, names.material_names(model.materials, model.name), images
    )
    fixed = [piece for piece in model.pieces if piece.placements is None]
    placed: dict[tuple[str, tuple[float, ...]], list[Piece]] = {}
    for piece in model.pieces:
        if piece.placements is not None:
            placed.setdefault((piece.source, piece.origin), []).append(piece)
    _, *labels = identifiers([MATERIALS, *(piece.name for piece in fixed), *(node for node, _ in placed)])
    for piece, label in zip(fixed, labels, strict=False):
        spec = add_piece(layer, layer.root, label, piece, materials, options)
        layer.move(spec, piece.origin)
        describe(spec, node=piece.source, draw_distance=piece.draw_distance)
    for ((node, origin), pieces), label in zip(placed.items(), labels[len(fixed) :], strict=True):
        instancer = prim(layer.root, label, "PointInstancer")
        layer.move(instancer, origin)
        describe(instancer, node=node, draw_distance=pieces[0].draw_distance)
        scope = prim(instancer, "Prototypes", "Scope")
        prototypes = [
            str(add_piece(layer, scope, name, piece, materials, options).path)
            for piece, name in zip(pieces, identifiers(piece.name for piece in pieces), strict=True)
        ]
        place(instancer, np.concatenate([*map(_plants, pieces, range(len(pieces)))]), prototypes, axes)
    return layer


def _plants(piece: Piece, number: int) -> Array:
    table = piece.placements
    assert table is not None
    plants = np.empty(len(table["id"]), PLANT)
    plants["id"], plants["position"], plants["scale"] = table["id"], table["position"], table["scale"]
    plants["rotation"], plants["variant"] = quaternions(table), number
    return plants

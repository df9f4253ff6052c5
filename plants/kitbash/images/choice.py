"""A Part's shapes, once it has an image: each gives way to a leaf of its own length, or is wrapped in it."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from plants.base.detail import HERO
from plants.base.errors import SporelingError
from plants.geometry import hashing, tables
from plants.geometry.tables import Array, Table
from plants.graph.context import Context
from plants.kitbash.choices import Choice
from plants.kitbash.images.cards import leaf_card
from plants.kitbash.images.cutouts import MOST_LEAVES, Cutout, find_cutouts
from plants.kitbash.images.orienting import SIDES
from plants.kitbash.images.pictures import Picture
from plants.kitbash.part_settings import PartSettings
from plants.kitbash.shape import Shape
from plants.readers.materials.image_sets import ImageSet, cached_image_set

_HERO_CARD = (14, 4)  # rows and columns
_SIZES = (0.6, 1.3)  # the leaves of a sheet keep their sizes beside the middle one's, within these


def read_images(file: object, context: Context) -> ImageSet | None:
    """What an `image` setting names. What cannot be read is a warning."""
    if not file:
        return None
    if not isinstance(file, str):
        raise SporelingError("image: this needs an image file, not a mesh.")
    images, warnings = cached_image_set(Path(file))
    for warning in warnings:
        context.warn(warning)
    return images


def with_image(part: PartSettings, context: Context, choice: Choice) -> tuple[PartSettings, Choice]:
    """The Part's settings and shapes as its image, if it has one, leaves them."""
    if (images := read_images(part.image, context)) is None:
        return part, choice
    name, is_certain = Path(part.image).name, part.stalk in SIDES
    side = (SIDES.index(part.stalk) if is_certain else 0) + images.turns
    cutouts = None if part.image_use == "wrap" else find_cutouts(images.colour, side, is_certain)
    if cutouts == ():
        context.warn(f"nothing shows in {name}, so it is not used. Check its alpha, or its opacity map.")
        return part, choice
    if cutouts is None and part.image_use == "leaf":
        context.warn(
            f"{name} has no outline, so it is wrapped on the shapes. Give it an alpha channel, an opacity "
            "map or a plain white or black background."
        )
    if cutouts and len(cutouts) > MOST_LEAVES:
        context.warn(f"only the {MOST_LEAVES} largest leaves in {name} are used.")
    pictured = _ImageChoice(
        choice.shapes, choice, images, (cutouts or ())[:MOST_LEAVES], context.scope.detail
    )
    if cutouts and part.true_shape:
        part = replace(part, width=part.height, young_width=part.young_height)
    return replace(part, two_sided=True) if cutouts else part, pictured


@dataclass(frozen=True)
class _ImageChoice(Choice):
    plain: Choice
    images: ImageSet
    cutouts: tuple[Cutout, ...]
    detail: int

    def pick(self, elements: Table) -> tuple[list[Shape], Array]:
        shapes, numbers = self.plain.pick(elements)
        if not self.cutouts:
            return [self._wrapped(shape) for shape in shapes], numbers
        leaves = (hashing.uniform("leaf", elements["id"]) * len(self.cutouts)).astype(int)
        firsts, places = tables.distinct_rows(numbers, leaves)
        return [self._leaf(shapes[numbers[row]], self.cutouts[leaves[row]]) for row in firsts], places

    def _leaf(self, shape: Shape, cutout: Cutout) -> Shape:
        if not len(shape.mesh.faces):
            return shape
        _, radius, top, bottom, _ = shape.measures
        share = np.clip(cutout.length / np.median([other.length for other in self.cutouts]), *_SIZES)
        # A shape that lies flat, as a cap does, has no length but its radius.
        length = np.float32(max(top - min(bottom, 0), radius) * share)
        level = min(self.detail, 2)
        # Parts that have simple shapes have many of them.
        rows = int(np.clip(shape.full.triangle_count // 4 + 1, 2, 4))
        grids = {HERO: _HERO_CARD, 0: (rows, 2), 1: (rows - 1, 1), 2: (1, 1)}
        full, mesh = (
            card.with_points(position=card.positions * length)
            for card in (leaf_card(cutout, *grids[own]) for own in (0, level))
        )
        return Shape(
            mesh.with_faces(detail=np.full(len(mesh.faces), level, np.int8)),
            full,
            {**shape.sockets, "position": shape.sockets["position"] * share},
            replace(shape.part, fit="rigid", layout="leaf"),
            picture=Picture(self.images, cutout, 2 if level == HERO else 1, is_leaf=True),
        )

    def _wrapped(self, shape: Shape) -> Shape:
        """On a model's own UVs, or else as paint would lie, but repeated along a stem to keep its proportions."""
        mesh, cutout = shape.mesh, None
        uv = mesh.at_corners("uv")
        if uv is not None and any(m.texture for m in mesh.materials):
            return replace(shape, picture=Picture(self.images))
        if uv is not None and shape.spine:  # its UVs follow its path, however that bends
            repeats = self._repeats(shape.spine.length, 2 * np.pi * float(np.median(shape.spine.radii)))
            mesh = replace(
                mesh, corner_data={**mesh.corner_data, "uv": uv / uv.max(axis=0).clip(1e-9) * repeats}
            )
        else:
            mesh, (_, radius, top, bottom, _) = shape.paintable, shape.measures
            if shape.layout == "disc":  # a cap that was photographed whole fills it
                cutout = next(iter(find_cutouts(self.images.colour, self.images.turns, True) or ()), None)
            elif shape.layout == "strip" and "uv" in mesh.points:
                girth = np.pi * max(float(np.median(np.hypot(*shape.full.positions.T[:2]))), radius / 10)
                mesh = mesh.with_points(uv=mesh.points["uv"] * self._repeats(top - bottom, girth))
        return replace(shape, mesh=mesh, picture=Picture(self.images, cutout))

    def _repeats(self, length: float, girth: float) -> Array:
        """How many times the image goes across and along a strip of that size, in its own proportions."""
        rows, columns, _ = self.images.colour.pixels.shape
        return np.array([1, np.clip(length / max(girth, 1e-9) * columns / rows, 1, 64)], np.float32)

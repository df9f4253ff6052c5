"""The cards and materials of ivy. All share one render state, so they bake to one material."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from plants.base.detail import HERO
from plants.geometry import vectors
from plants.geometry.colour import from_hex, to_hex
from plants.geometry.material import Material, RenderState
from plants.geometry.model import Geometry
from plants.graph.context import Context
from plants.kitbash.images.cards import leaf_card
from plants.kitbash.images.choice import read_images
from plants.kitbash.images.cutouts import MOST_LEAVES, find_cutouts
from plants.kitbash.images.orienting import SIDES
from plants.kitbash.images.pictures import Picture
from plants.overgrowth.ivy_settings import IvySettings
from plants.texturing.finish import Finish
from plants.texturing.paint import Paint, paint_tile

GROWN, YOUNG, TURNED, WITHERED = range(4)

_STATE = RenderState(True, "mask")
_BROWN = "#85643c"
_WIDTHS = {"ivy": 1.0, "maple": 1.0, "heart": 0.9, "round": 0.85}  # beside the length; the rest are narrower
_PALMATE = ("ivy", "maple")
_CURVE = 0.75  # how far a leaf's normals lean out at its edges, so that a flat card takes the light as a dome


@dataclass(frozen=True, eq=False)
class IvyLooks:
    settings: IvySettings
    cards: list[Geometry]  # of length 1 along Z, facing +Y
    sources: list[Paint] | list[Picture]  # one for each card

    def leaf(self, card: int, look: int) -> Material:
        ivy, source = self.settings, self.sources[card]
        stain = ((ivy.young_colour, 0.0), (ivy.young_colour, 0.7), (ivy.autumn_colour, 0.9), (_BROWN, 0.9))[
            look
        ]
        finish = Finish(0.9 if look == WITHERED else ivy.roughness, 0.55, 0.25)
        if isinstance(source, Picture):
            return source.apply(Material("image", state=_STATE), finish, [stain])
        return finish.apply(
            Material("paint", texture=paint_tile(source.towards(*stain)), state=_STATE), source.surface
        )

    @property
    def stem(self) -> Material:
        wood = self.settings.stem_colour
        green = to_hex(np.mean([from_hex(wood), from_hex(self.settings.young_colour)], axis=0) * 0.85)
        paint = Paint(
            "strip", wood, wood, 0, green, 0.7, "streaks", _shaded(wood, 0.55), 0.7, 14, 0.5, "none", 128
        )
        return Finish(0.9, 0.8).apply(
            Material("paint", texture=paint_tile(paint), state=_STATE), paint.surface
        )


def ivy_looks(ivy: IvySettings, context: Context) -> IvyLooks:
    is_hero = context.scope.detail == HERO
    if images := read_images(ivy.image, context):
        is_certain = ivy.stalk in SIDES
        side = (SIDES.index(ivy.stalk) if is_certain else 0) + images.turns
        if cutouts := (find_cutouts(images.colour, side, is_certain) or ())[:MOST_LEAVES]:
            cards = [_domed(leaf_card(cutout, *((4, 2) if is_hero else (1, 1)))) for cutout in cutouts]
            return IvyLooks(ivy, cards, [Picture(images, cutout, 1 + is_hero, True) for cutout in cutouts])
        context.warn(
            f"no leaf shows in {Path(ivy.image).name}, so the painted ones are used. Give it an alpha channel, "
            "an opacity map or a plain white or black background."
        )
    veins = "palmate" if ivy.outline in _PALMATE else "veins"
    paint = Paint(
        "leaf", ivy.colour, _shaded(ivy.colour, 1.25), 0.55, _shaded(ivy.colour, 0.9), 0.4,
        veins, ivy.vein_colour, 0.62, 22, 0.25, ivy.outline,
    )  # fmt: skip
    paint = replace(paint, size=paint.size * (1 + is_hero))
    return IvyLooks(ivy, [_domed(_card(_WIDTHS.get(ivy.outline, 0.7), is_hero))], [paint])


def _shaded(colour: str, factor: float) -> str:
    return to_hex(np.array(from_hex(colour)) * factor)


def _card(width: float, is_hero: bool) -> Geometry:
    """One quad; for a hero, folded along its midrib and curled down at its tip."""
    v, u = np.meshgrid(*(np.linspace(0, 1, n) for n in ((4, 3) if is_hero else (2, 2))), indexing="ij")
    height = (0.2 * np.abs(u - 0.5) - 0.45 * (v - 0.45) ** 2) * is_hero
    grid = np.arange(u.size).reshape(u.shape)
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
    uv = np.stack([u, v], axis=-1).reshape(-1, 2).astype(np.float32)
    return Geometry.of(np.stack([(0.5 - u) * width, height, v], axis=-1), quads, uv=uv)


def _domed(card: Geometry) -> Geometry:
    lean = (card.positions - np.array([0, 0, 0.5])) * (_CURVE, 0, _CURVE)
    return card.with_points(normal=vectors.unit(lean + np.array([0, 1, 0])).astype(np.float32))

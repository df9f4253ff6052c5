"""The materials of moss: one that tiles for the cushion, and cut-outs of it for the flecks and tufts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plants.geometry import vectors
from plants.geometry.material import Material, RenderState
from plants.geometry.model import Geometry
from plants.kitbash.images.pictures import Picture
from plants.overgrowth.moss_settings import MossSettings
from plants.readers.materials.image_sets import ImageSet
from plants.texturing.finish import Finish
from plants.texturing.moss import MossPaint, MossSurface, moss_card, moss_texture

_FINISH = Finish(roughness=1.0, bump=0.8)
_SPRING = "#a8d050"


def dress(
    pieces: Sequence[Geometry], moss: MossSettings, images: ImageSet | None, is_hero: bool
) -> Iterator[Geometry]:
    """The cushion, the flecks and the tufts, each with its materials."""
    lives = np.column_stack([moss.health.per_plant(), moss.season.per_plant()])
    # Each pair costs a texture that tiles, so plants that differ share two healths and three seasons at most.
    lives = np.where(np.ptp(lives, axis=0) > 0, np.rint(lives * (1, 2)) * (0.7, 0.5) + (0.3, 0), lives)
    used, numbers = np.unique(lives, axis=0, return_inverse=True)
    cushions = [_cushion(moss, images, health, season, 1 + is_hero) for health, season in used.tolist()]
    for piece, card in zip(pieces, ("", "fleck", "tuft"), strict=True):
        if len(piece.faces):
            materials = tuple(_card(cushion, card) if card else cushion for cushion in cushions)
            own = numbers.reshape(-1)[piece.plants[piece.faces.firsts]].astype(np.int32)
            yield replace(piece.with_faces(material=own), materials=materials)


def _cushion(
    moss: MossSettings, images: ImageSet | None, health: float, season: float, enlarged: int
) -> Material:
    stains = (
        (_SPRING, 0.25 * max(0.0, 1 - 2 * season)),
        (moss.autumn_colour, 0.55 * float(vectors.smoothstep(0.5, 1, season))),
        (moss.withered_colour, 0.85 * (1 - health)),
    )
    if images:
        return Picture(images).apply(Material("moss"), _FINISH, stains)
    texture = moss_texture(MossPaint(moss.colour, moss.deep_colour, moss.tip_colour, stains), enlarged)
    return _FINISH.apply(Material("moss", texture=texture, separate=True), MossSurface(enlarged))


def _card(cushion: Material, kind: str) -> Material:
    texture = cushion.texture and moss_card(cushion.texture, kind)
    return Material("moss", texture=texture, state=RenderState(False, "mask"), roughness=cushion.roughness)

"""A Part's placed elements as coloured geometry."""

from dataclasses import fields, replace

import numpy as np

from plants.base.detail import HERO
from plants.geometry import hashing, vectors
from plants.geometry.material import Material, RenderState
from plants.geometry.model import Geometry
from plants.geometry.tables import Array, Table
from plants.kitbash import stitching
from plants.kitbash.images.pictures import Picture
from plants.kitbash.parent import Parent
from plants.kitbash.part_settings import PartSettings
from plants.kitbash.placed_part import PlacedPart
from plants.kitbash.shape import Shape
from plants.texturing.paint import Paint, paint_tile

_SPRING = "#c9e07a"
_DRY = 0.85  # roughness
_SMALL = 0.009  # metres: the radius of a shape that needs no large tile
_SEASON_STEPS = 4  # each costs a tile of the atlas, where the plants of one patch differ in season


def mesh_elements(part: PartSettings, own: PlacedPart, parent: Parent | None, detail: int) -> list[Geometry]:
    """A piece for each shape in use. Their `plant` columns hold each point's element."""
    elements = own.elements
    looks, look = _looks(part, elements)
    tints = _tints(part, elements)
    # Faces that get backs of their own must not be two-sided as well.
    two_sided = part.two_sided and not part.sky_normals
    pieces = []
    for shape, rows in own.groups():
        if shape.mesh.materials and part.paint == "auto" and not shape.picture:
            kept = (
                part.finish(part.roughness, part.two_sided or m.state.two_sided).add_light(
                    _sided(m, two_sided or (m.state.two_sided and not part.sky_normals))
                )
                for m in shape.mesh.materials
            )
            piece = replace(
                stitching.stitch_copies(shape.mesh, shape, own, rows, parent), materials=tuple(kept)
            )
        else:
            piece = stitching.stitch_copies(
                shape.mesh if shape.picture else shape.paintable, shape, own, rows, parent
            )
            used, numbers = np.unique(look[rows], return_inverse=True)
            paint = shape.picture or _paint(part, shape, detail)
            materials = tuple(_material(part, paint, *looks[number], two_sided) for number in used)
            piece = piece.with_faces(material=np.repeat(numbers.astype(np.int32), len(shape.mesh.faces)))
            piece = replace(piece, materials=materials)
        if part.sky_normals:
            backs = part.two_sided or any(material.state.two_sided for material in shape.mesh.materials)
            piece = stitching.turn_normals_up(piece, part.sky_normals, backs)
        pieces.append(stitching.tint_elements(piece, tints))
    return pieces


def _sided(material: Material, two_sided: bool) -> Material:
    return replace(material, state=replace(material.state, two_sided=two_sided))


def _looks(part: PartSettings, elements: Table) -> tuple[list[tuple[float, bool]], Array]:
    """The distinct pairs of season and witheredness, and which pair each element has."""
    season = elements["season"]
    if np.ptp(season) > 0:
        season = np.rint(season * _SEASON_STEPS) / _SEASON_STEPS
    withered = hashing.uniform("withered", elements["id"]) < part.withers.over(elements) * (
        1 - elements["health"]
    )
    codes, look = np.unique(np.where(withered, -1.0, season), return_inverse=True)
    return [(0.5, True) if code < 0 else (float(code), False) for code in codes], look


def _paint(part: PartSettings, shape: Shape, detail: int) -> Paint:
    settings = {f.name: getattr(part, f.name) for f in fields(Paint) if f.name not in ("layout", "size")}
    paint = Paint(shape.layout, **settings)
    if detail != HERO:
        return paint
    # Painted gills or furrows would cross the real ones, so the paint only varies their colour.
    if paint.pattern == shape.relief:
        paint = replace(
            paint, pattern="streaks", pattern_count=90, pattern_strength=paint.pattern_strength / 2
        )
    # Leaves and warts are many and small. Caps, stems and logs are what fills a close-up.
    is_small = shape.layout == "leaf" or shape.part.on == "upper" or shape.measures[1] < _SMALL
    return replace(paint, size=paint.size * (2 if is_small else 4))


def _material(
    part: PartSettings, paint: Paint | Picture, season: float, withered: bool, two_sided: bool
) -> Material:
    stains = (
        (_SPRING, 0.3 * part.autumn * max(0.0, 1 - 2 * season)),
        (part.autumn_colour, part.autumn * float(vectors.smoothstep(0.5, 1, season))),
        (part.withered_colour, 0.8 * withered),
    )
    finish = part.finish(part.roughness, part.two_sided)
    if withered:  # dry, dull and dark
        finish = replace(finish, roughness=max(finish.roughness, _DRY), emission_strength=0)
    if isinstance(paint, Picture):
        state = RenderState(two_sided, "mask" if paint.is_leaf else "opaque")
        return paint.apply(Material("image", state=state), finish, stains)
    for stain in stains:
        paint = paint.towards(*stain)
    state = RenderState(two_sided, "opaque" if part.outline == "none" else "mask")
    return finish.apply(Material("paint", texture=paint_tile(paint), state=state), paint.surface)


def _tints(part: PartSettings, elements: Table) -> Array:
    """(n, 3) linear multipliers near white: a little darker or warmer, and more so with age."""
    shade, warmth = (hashing.uniform(label, elements["id"])[:, None] for label in ("shade", "warmth"))
    loss = 0.5 * shade + (0.6 * warmth + 0.4 * elements["age"][:, None]) * (0.0, 0.25, 0.45)
    return np.asarray(1 - part.tint.over(elements)[:, None] * 0.7 * loss)

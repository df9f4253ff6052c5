"""Twigs baked to cards, with no GL. A twig's base is the origin, it grows along +Z, and it is seen from +Y."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from plants.cards.drawing import draw_twig
from plants.cards.outlines import bands_around, kite_around, outline_around
from plants.geometry import normals, schema, tables
from plants.geometry.blocks import parallel_map
from plants.geometry.combine import compact, take_faces
from plants.geometry.material import Material
from plants.geometry.model import Geometry
from plants.geometry.seams import split_seams
from plants.geometry.tables import Array
from plants.geometry.triangulate import triangulate
from plants.scene.material_table import materials_of

_MARGIN = 2.5  # pixels round the mesh, for the width of thin stems and for the filtering of edges
_BANDS = 64  # a twig's edge is measured at about this many heights

_Outline = tuple[Array, Array, Array]


@dataclass(frozen=True, eq=False)
class Card:
    material: Material  # one-sided and cut out
    length: float  # metres from the twig's base to the top of what shows
    width: float  # metres across what shows
    cover: float  # square metres that are opaque
    box: Array = field(repr=False)  # (2, 2) the lowest and the highest x and z of its texture
    bands: Array = field(repr=False)  # (n, 4, 2) corners of rectangles that hold what shows
    _outlines: dict[int, _Outline] = field(default_factory=dict, repr=False)

    def outline(self, segments: int) -> _Outline:
        """(v, 2) x and z in metres, (v, 2) UVs, and 4 × `segments` - 2 triangles that face +Y.

        The first `segments` + 1 points are the midrib, on x = 0. Its ends lie a little beyond the twig's.
        """
        if segments not in self._outlines:
            points, triangles = outline_around(self.bands, self.box[0], self.box[1], segments)
            self._outlines[segments] = points, self.uvs(points), triangles
        return self._outlines[segments]

    def uvs(self, points: Array) -> Array:
        """Of (v, 2) x and z in metres."""
        across, up = ((points - self.box[0]) / (self.box[1] - self.box[0])).clip(0, 1).T
        return np.column_stack([1 - across, up])


def bake_cards(twigs: Geometry, count: int, pixels: int, tight: bool = False) -> list[Card | None]:
    """A card for each of `count` plants, or None where one has nothing to see. `pixels` is the longer side.

    A `tight` texture just holds the mesh, and has no room for `outline`.
    """
    if not len(twigs.faces):
        return [None] * count
    mesh = _prepared(twigs)
    plants = mesh.plants[mesh.faces.firsts]
    each = (compact(take_faces(mesh, plants == plant)) for plant in range(count))
    return list(parallel_map(partial(_bake_card, pixels=pixels, tight=tight), each))


def _prepared(twigs: Geometry) -> Geometry:
    """Triangles, with a normal, a UV and a colour on each point."""
    mesh = Geometry(
        schema.POINTS.baked(twigs.points),
        twigs.faces,
        face_data={"material": twigs.face_materials},
        corner_data=schema.CORNERS.baked(twigs.corner_data),
        materials=materials_of(twigs),
    )
    mesh = normals.with_normals(mesh)
    mesh = triangulate(split_seams(replace(mesh, corner_data=tables.without(mesh.corner_data, "smooth"))))
    plain = {"uv": np.full((len(mesh), 2), 0.5, np.float32), "colour": np.ones((len(mesh), 3), np.float32)}
    return replace(mesh, points={**plain, **mesh.points})


def _bake_card(twig: Geometry, pixels: int, tight: bool) -> Card | None:
    points = twig.positions[:, ::2].astype(float)
    if not len(points) or not np.ptp(points, axis=0).any():
        return None
    # The texture must hold the kite, which is the largest outline, and is about half as long again as the twig.
    reach = max(np.ptp(points[:, 1]), np.ptp(np.append(points[:, 0], 0)))
    bands, room = bands_around(points, reach / _BANDS, _MARGIN * 1.5 * reach / pixels), (np.inf, reach / 2)
    kite = kite_around(bands, bands.min(axis=(0, 1)) - room, bands.max(axis=(0, 1)) + room)
    held = bands.reshape(-1, 2) if tight else kite
    low, size = held.min(axis=0), np.ptp(held, axis=0)
    step = float(size.max() / pixels)
    columns, rows = np.ceil(size / step - 1e-6).astype(int).tolist()
    high = low + step * np.array([columns, rows])
    material = draw_twig(twig, low, high, (rows, columns))
    if material is None or material.texture is None:
        return None
    opaque = material.texture.pixels[..., 3] > 127
    used = np.flatnonzero(opaque.any(axis=1))
    ends = np.concatenate([opaque[used].argmax(axis=1), columns - 1 - opaque[used, ::-1].argmax(axis=1)])
    centres = high - (np.column_stack([ends, np.tile(used, 2)]) + 0.5) * step
    bands = bands_around(centres, reach / _BANDS, step / 2)
    length, width = max(float(bands[..., 1].max()), step), float(np.ptp(bands[..., 0]))
    return Card(material, length, width, int(opaque.sum()) * step**2, np.array([low, high]), bands)

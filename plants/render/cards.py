"""A last level of detail: each plant as pictures of itself on crossed cards, some upright and one level.

A card carries the normals of what it shows, so that it takes any light much as the mesh does.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plants.geometry import vectors
from plants.geometry.colour import to_linear
from plants.geometry.combine import PlantIndex
from plants.geometry.hashing import digest
from plants.geometry.material import Maps, Material, RenderState, Texture
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.geometry.wind import card_columns
from plants.render import thread
from plants.render.card_pictures import CardCamera, CardPicture, Frame
from plants.render.host import call_clear_of_game
from plants.scene import atlas
from plants.scene.card_lift import CardMaterial, brightened
from plants.scene.cells import AtlasPlan
from plants.scene.impostor_views import view_axes
from plants.scene.scene import Scene

CAPTURED_VARIANTS = 16  # variants of a species; the others borrow from the one most like them in outline
_PIXELS, _TREE_PIXELS = 112, 240  # with the atlas's margins, 128 and 256
_TREE_SIZE = 3.0  # metres across or up, from which a plant is seen large even from afar
# From between two upright cards, a plant has 71% of its width. From between three it has 87%.
_UPRIGHT, _TREE_UPRIGHT = 2, 3
_CUT_OUT = RenderState(alpha_mode="mask")
_THICKNESS = (
    0.004  # of the plant's size, between a card's sides: a ray tracer shades faces that coincide black
)
_LEAN = (
    0.15  # radians upward for the normals of leaves: players see more of their tops than a level view does
)
# These were measured with scripts/engine_sheets.py. Lifts are in linear light.
# Standard deviations of its picture's heights, by which a level card is lowered. In a tree it would shade the crown.
_SUNK, _TREE_SUNK = 0.4, 1.4
# Of an upright card, times its shade and its darkness: half of what shadows take, as games may draw none.
_SHADOW_LIFT = 0.48
_CROWN_TILT = 0.45  # radians at least, or without a normal map one card is in the sun and the next is dark
_CROWN_SHADE = -0.35  # so a tree's upright cards are darkened a little
# Alpha is so many times the true cover, which keeps stems and blades from vanishing in the distance.
# A crown's is less, as its cards show through each other.
_COVER, _CROWN_COVER = 1.6, 0.95
_LIFT = 1.25  # for ray tracers, of a level card
_SHADES, _LIFTS = (
    (0.05, 0.22),
    (1.25, 2.6),
)  # and of an upright one, from the shade of grass to that of a stone
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)] * 2)  # the front, and again for the back
_SIDES = np.repeat([1, -1], 4)[:, None]
_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3), (4, 6, 5), (4, 7, 6)])


@dataclass(frozen=True)
class Card:
    tile: Material
    span: tuple[float, float]  # metres across and up
    tilt: float  # radians by which its normal leans from its front towards its up
    lift: float  # see card_lift.py
    depths: tuple[
        float, float
    ]  # of its lower and upper edge in the plant's box, from 0 at the back to 1 in front


def crossed_cards(scene: Scene, plan: AtlasPlan | None = None, full: Scene | None = None) -> Scene:
    """The same placements with cards for plants. Their one cut-out material comes after the scene's own.

    Trees are pictured from `full`, a finer level of the scene, since thinning leaves gaps in a crown.
    """
    species = {n: CrossedCards(pool) for n, pool in enumerate(scene.pools) if len(pool.prototypes.faces)}
    if not species:
        return scene
    if full:
        species |= {n: CrossedCards(full.pools[n]) for n, each in species.items() if each.is_tree}
    captured = call_clear_of_game(_capture, species, full or scene)
    distinct = {card.tile: card for cards in captured.values() for card in cards}
    spans, lifts = zip(*((card.span, card.lift) for card in distinct.values()), strict=True)
    packed = atlas.pack(tuple(distinct), spans, plan or AtlasPlan(), "cards")
    cells = map(tuple, packed.cells.tolist())
    material = CardMaterial(**vars(packed.material), lifts=tuple(zip(cells, lifts, strict=True)))
    materials, pools = (*scene.materials, material), list(scene.pools)
    for number, cards in captured.items():
        uv_rects = np.array([packed.uv_rects[card.tile] for card in cards])
        pools[number] = replace(pools[number], prototypes=species[number].mesh(cards, uv_rects, materials))
    return replace(scene, materials=materials, pools=tuple(pools))


def _capture(species: "dict[int, CrossedCards]", scene: Scene) -> dict[int, list[Card]]:
    def draw() -> dict[int, list[Card]]:
        camera = CardCamera(scene)
        cards: dict[int, list[Card]] = {number: [] for number in species}
        for number, each in species.items():
            for variant in each.pictured:
                cards[number] += each.cards(camera, variant, _TREE_PIXELS if each.is_tree else _PIXELS)
        return cards

    return thread.submit(draw).result()


class CrossedCards:
    """One species' cards. Of its variants, `most` are `pictured`, and `lenders` gives each its row among those."""

    def __init__(self, pool: Pool, most: int = CAPTURED_VARIANTS) -> None:
        self._shapes, self._variants = pool.prototypes, pool.variants
        self._scale = pool.mean_scale
        low, high = plant_bounds(pool.prototypes, pool.variants)
        # Even about the stem, so that the cards cross there and a borrowed picture stands in its place.
        reach = np.maximum(-low, high)[:, :2] * 1.02 + 1e-6
        height = high[:, 2:] - low[:, 2:] + 1e-6
        self.sizes = np.hstack([2 * reach, height * 1.02])
        self._present = np.unique(pool.prototypes.plants[pool.prototypes.faces.firsts])
        self.is_tree = bool(self.sizes[self._present].max(axis=1).mean() * self._scale >= _TREE_SIZE)
        self.axes = _card_axes(_TREE_UPRIGHT if self.is_tree else _UPRIGHT)
        self._centres = np.hstack([0 * reach, low[:, 2:] + self.sizes[:, 2:] / 2])
        # (variants, cards, 3) from its centre to the sides of each card's frame.
        self._reaches = np.einsum("cij,vj->vci", np.abs(self.axes), self.sizes / 2)
        for number in np.flatnonzero(np.abs(self.axes[:, 0]).max(axis=1) < 0.99):  # those that cross the box
            widest = np.zeros(pool.variants, np.float32)
            np.maximum.at(widest, self._shapes.plants, np.abs(self._shapes.positions @ self.axes[number, 0]))
            self._reaches[:, number, 0] = widest * 1.02 + 1e-6
        outline = np.log(self.sizes[:, :2] / self.sizes[:, 2:])
        ranked = self._present[np.argsort(outline[self._present].sum(axis=1), kind="stable")]
        count = min(most, len(ranked))
        self.pictured = ranked[((np.arange(count) + 0.5) * len(ranked) / count).astype(int)]
        self.lenders = vectors.lengths(outline[:, None] - outline[self.pictured]).argmin(axis=1)
        self.lenders[self.pictured] = np.arange(count)

    @cached_property
    def _index(self) -> PlantIndex:
        return PlantIndex(self._shapes, self._variants)

    def plant(self, variant: int) -> Geometry:
        return self._index.copies(np.array([variant]))

    def cards(self, camera: CardCamera, variant: int, pixels: int) -> list[Card]:
        """A variant's upright cards and its level one. The camera is left aimed at it."""
        mesh, size, cards = self.plant(variant), self.sizes[variant], []
        lean, reaches = _LEAN * float(mesh.face_data["two_sided"].mean()), self._reaches[variant]
        frames = (
            Frame(axes, self._centres[variant], reach) for axes, reach in zip(self.axes, reaches, strict=True)
        )
        camera.aim(mesh)
        *sides, top = (camera.picture(frame, pixels) for frame in frames)
        spans = list(map(tuple, (2 * reaches[:, :2] * self._scale).clip(1e-4).tolist()))
        # How much of the upright cards the level one overshadows, from 0 to 1.
        shade = float(top.cover.mean() * size[0] / (size[0] + size[2]))
        lift, cover = float(np.interp(shade, _SHADES, _LIFTS)), _COVER
        if is_crown := self.is_tree and _is_leafy(mesh):  # a crown shades itself no less than its cards do
            shade, lift, cover = _CROWN_SHADE, 1.0, _CROWN_COVER
        edges = self._along_trunk(sides, reaches[:-1]) if self.is_tree else [(0.5, 0.5)] * len(sides)
        for picture, span, depths in zip(sides, spans, edges, strict=False):
            _, up, front = picture.mean(picture.normals)
            tilt = float(np.arctan2(up, max(front, 0.1)))
            tilt = max(tilt, _CROWN_TILT) if is_crown else tilt
            darkness = 1 - float(to_linear(picture.mean(picture.colour)).max())
            tile = _tile(picture, tilt, 1 + _SHADOW_LIFT * shade * darkness, cover, camera.emission_strength)
            cards.append(Card(tile, span, tilt + lean, lift, depths))
        # Below the mean of what it shows, where a cap or a stone is widest.
        middle, sunk = top.mean(top.depth), _TREE_SUNK if self.is_tree else _SUNK
        height = max(float(middle - sunk * np.sqrt(top.mean((top.depth - middle) ** 2))), 0.02)
        tile = _tile(top, 0, 1, cover, camera.emission_strength)
        return [*cards, Card(tile, spans[-1], 0, _LIFT, (height, height))]

    def _along_trunk(self, sides: list[CardPicture], reaches: Array) -> list[tuple[float, float]]:
        """The depths at which upright cards cross along a leaning trunk. Otherwise each would show one of its own."""
        rights, fronts = self.axes[:-1, 0, :2], self.axes[:-1, 2, :2]
        ends = np.linalg.lstsq(rights, np.array([*map(_trunk_line, sides)]) * reaches[:, :1])[0]
        return [(low, high) for low, high in (0.5 + fronts @ ends / (2 * reaches[:, 2:])).clip(0, 1).tolist()]

    def mesh(self, cards: list[Card], uv_rects: Array, materials: tuple[Material, ...]) -> Geometry:
        """Every variant's cards, baked, given the (u, v, width, height) of each one's picture in the atlas.

        A card has four points for its front and four for its back, and a variant's level card is its last.
        """
        count = len(self.axes)
        variants, views = np.repeat(self._present, count), np.tile(np.arange(count), len(self._present))
        own, axes = self.lenders[variants] * count + views, self.axes[views]
        tilt = np.array([card.tilt for card in cards])[own, None, None]
        depth = np.array([card.depths for card in cards])[own][:, _CORNERS[:, 1:]]
        ups, fronts, size = axes[:, None, 1], axes[:, None, 2], self.sizes[variants, None]
        arms = axes * self._reaches[variants, views, :, None]
        offsets = (2 * _CORNERS - 1) @ arms[:, :2] + (2 * depth - 1) * arms[:, None, 2]  # (cards, 8, 3)
        # Each side has faces of its own, since two-sided lighting would turn these normals to the ground.
        apart = fronts * _SIDES * _THICKNESS / 2 * size.max(axis=2, keepdims=True)
        positions = self._centres[variants, None] + offsets + apart
        heights = (0.5 + offsets[..., 2] / size[..., 2]).clip(0, 1)
        uv_rect = uv_rects[own][:, None]
        columns = {
            "normal": np.cos(tilt) * fronts * _SIDES + np.sin(tilt) * ups,
            "uv": uv_rect[..., :2] + _CORNERS * uv_rect[..., 2:],
            "colour": np.ones_like(positions),
        }
        points = {
            name: column.reshape(len(own) * 8, -1).astype(np.float32) for name, column in columns.items()
        }
        points["plant"] = np.repeat(variants, 8).astype(np.int32)
        points |= card_columns(self._shapes, self._variants, points["plant"], heights.reshape(-1))
        triangles = (_TRIANGLES + 8 * np.arange(len(own))[:, None, None]).reshape(-1, 3)
        mesh = Geometry.of(positions, triangles, **points).with_faces(
            material=np.full(len(triangles), len(materials) - 1, np.int32),
            two_sided=np.zeros(len(triangles), bool),
        )
        return replace(mesh, materials=materials)


def _card_axes(upright: int) -> Array:
    """(cards, 3, 3): each one's right, up and front, as axes of the plant."""
    turns = np.arange(upright) * np.pi / upright
    fronts = np.column_stack([np.sin(turns), -np.cos(turns), 0 * turns]).round(12)
    return np.array([*map(view_axes, fronts), np.eye(3)])


def _is_leafy(mesh: Geometry) -> bool:
    used = (mesh.materials[number] for number in np.unique(mesh.face_materials))
    return bool(mesh.face_data["two_sided"].any()) or any(material.uses_alpha for material in used)


def _trunk_line(picture: CardPicture) -> Array:
    """Where a line along the trunk meets the picture's lower and upper edge, from -1 at the left to 1 at the right."""
    size, widths = len(picture.cover), picture.cover.sum(axis=1)[::-1]
    if (rows := np.flatnonzero(widths >= 1)).size < 2:
        return np.zeros(2)
    middles = picture.cover[::-1][rows] @ np.linspace(-1, 1, size) / widths[rows]
    # It starts at the foot. Where a row is narrow it is the trunk's, and there an error shows most.
    foot, heights, weights = middles[: size // 32 + 1].mean(), rows / size, widths[rows] ** -2.0
    return np.array([foot, foot + (weights * heights) @ (middles - foot) / (weights @ heights**2)])


def _tile(picture: CardPicture, tilt: float, lift: float, cover: float, emission_strength: float) -> Material:
    def texture(*channels: Array, lift: float = 1) -> Texture:
        pixels = np.rint(np.dstack(channels).clip(0, 1) * 255).astype(np.uint8)
        pixels = pixels if lift == 1 else brightened(pixels, lift)[0]
        return Texture(digest(pixels), pixels)

    ones, (occlusion, roughness, translucency) = (
        np.ones_like(picture.cover),
        picture.finish.transpose(2, 0, 1),
    )
    normals = picture.normals @ vectors.about((1, 0, 0), -tilt)  # from the view's axes to the tilted normal's
    maps = Maps(
        texture(normals / 2 + 0.5, ones),
        texture(occlusion, roughness, 0 * ones, translucency),
        None if picture.glow is None else texture(picture.glow, ones),
    )
    return Material(
        "card",
        texture=texture(picture.colour, cover * picture.cover, lift=lift),
        state=_CUT_OUT,
        roughness=round(float(picture.mean(roughness)), 3),
        emission_strength=emission_strength,
        map_source=maps,
    )

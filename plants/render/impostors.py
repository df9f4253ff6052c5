"""A last level of detail that is right from any side and from above: hemi-octahedral impostors.

The mesh is the plant's crossed cards, so it needs no shader. Their atlas also holds the views, and a shader
turns the level card to the camera and draws those on it. docs/impostors.md has the layout.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plants.geometry import vectors
from plants.geometry.hashing import digest
from plants.geometry.material import CLAMPED, ImpostorMaps, RenderState, Texture
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.geometry.tangents import with_tangents
from plants.render import thread
from plants.render.card_pictures import CardCamera, CardPicture, Frame
from plants.render.cards import CAPTURED_VARIANTS, Card, CrossedCards
from plants.render.host import LocalCallback, call_clear_of_game
from plants.scene.card_lift import CardMaterial
from plants.scene.cells import AtlasPlan
from plants.scene.impostor_views import CORNER, VIEWS, tile_corners, view_axes, view_directions
from plants.scene.scene import Scene

_MOST_VARIANTS, _MOST_WITH_TREES = 64, 32  # that are pictured, of all species together
_VIEW_COUNTS = (12, 10, 8)  # along a side: the most that leave each view its pixels
_TILE, _TREE_TILE = 48, 112  # pixels along a view: an atlas grows until it has these
_SMALLEST_TILE, _LARGEST_TILE, _LARGEST_ATLAS = 16, 256, 4096
_NAME = "impostors"  # impostor_godot4.gd knows a material by this ending
_LAST_MIP = 4
# Where translucency starts in the views' alpha. Godot's import repaints whatever has less than 20 of 255.
_OPAQUE = 0.1


@dataclass(frozen=True)
class _Grid:
    """The atlas: square tiles in rows from the top left. Each variant has a run: its views, then its cards."""

    side: int
    tile: int
    views: int  # along a side
    run: int  # tiles

    @staticmethod
    def of(species: list[CrossedCards], plan: AtlasPlan, apart: bool) -> "_Grid":
        variants = sum(len(each.pictured) for each in species)
        cards = max(len(each.axes) for each in species)
        least = _TREE_TILE if any(each.is_tree for each in species) else _TILE

        def columns(views: int) -> int:
            return math.ceil(math.sqrt((views**2 + cards) * (1 if apart else variants)))

        def side_for(views: int, tile: int) -> int:
            return 1 << (columns(views) * tile - 1).bit_length()

        fewest = _VIEW_COUNTS[-1]
        wanted = side_for(_VIEW_COUNTS[0] if variants <= 2 else fewest, least)
        side = max(plan.size or min(wanted, _LARGEST_ATLAS), side_for(fewest, _SMALLEST_TILE))
        views = next((views for views in _VIEW_COUNTS if side // columns(views) >= least), fewest)
        return _Grid(side, min(side // columns(views), _LARGEST_TILE), views, views**2 + cards)

    @property
    def margin(self) -> int:
        """Pixels round a card's picture, which reaches its own edge."""
        return self.tile // 16


@dataclass(frozen=True)
class _Captured:
    """One variant."""

    centre: Array
    radius: float
    cards: list[Card]
    tiles: Array  # (views and cards, layers, tile, tile, 4) bytes. The layers are colour, normal, ORM and any emission


def impostors(
    scene: Scene,
    plan: AtlasPlan | None = None,
    report: Callable[[float], None] = lambda _: None,
    apart: bool = False,
) -> Scene:
    """The same placements with impostors for plants. Their material comes after the scene's own.

    If they are to go `apart` into files of their own, each pictured variant has a material, with its own atlas.
    """
    drawn = {number: pool for number, pool in enumerate(scene.pools) if len(pool.prototypes.faces)}
    if not drawn:
        return scene
    species = _shared_out(list(drawn.values()))
    grid = _Grid.of(species, plan or AtlasPlan(), apart)
    captured = call_clear_of_game(_capture_all, species, scene, grid, LocalCallback(report))
    groups = (
        {f"v{n}_{_NAME}": [variant] for n, variant in enumerate(captured)} if apart else {_NAME: captured}
    )
    materials = (*scene.materials, *(_material(name, group, grid) for name, group in groups.items()))
    pools, start = list(scene.pools), 0
    for number, each in zip(drawn, species, strict=True):
        rows = start + np.arange(len(each.pictured))
        own, firsts = [captured[row] for row in rows], rows * (0 if apart else grid.run)
        cards = [card for variant in own for card in variant.cards]
        mesh = _with_corners(
            each.mesh(cards, _card_rects(firsts, len(each.axes), grid), materials), each, own
        )
        views = np.column_stack([firsts, np.tile((grid.views, grid.tile / grid.side), (len(own), 1))])
        lenders = each.lenders[mesh.plants]
        mesh = mesh.with_points(**{VIEWS: views.astype(np.float32)[lenders]}).with_faces(
            material=(len(scene.materials) + apart * rows[lenders[mesh.faces.firsts]]).astype(np.int32)
        )
        # A shader finds how the plant is turned from the level card's normal and tangent.
        pools[number], start = replace(pools[number], prototypes=with_tangents(mesh)), start + len(own)
    return replace(scene, materials=materials, pools=tuple(pools))


def _shared_out(pools: list[Pool]) -> list[CrossedCards]:
    """Each species with as many of its variants pictured as there is room for. Trees get most of it."""
    species = [CrossedCards(pool) for pool in pools]
    wanted, trees = np.array([(len(each.pictured), each.is_tree) for each in species]).T
    shares = np.where(trees | (not trees.any()), 1, 0.25)
    choices = np.minimum(np.ceil(np.arange(1, 4 * CAPTURED_VARIANTS + 1)[:, None] * shares), wanted)
    fitting = choices.sum(axis=1) <= (_MOST_WITH_TREES if trees.any() else _MOST_VARIANTS)
    counts = choices[max(fitting.sum() - 1, 0)].astype(int).tolist()
    return list(map(CrossedCards, pools, counts))


def _capture_all(
    species: list[CrossedCards], scene: Scene, grid: _Grid, report: LocalCallback
) -> list[_Captured]:
    camera, captured = CardCamera(scene), []
    wanted = [(each, variant) for each in species for variant in each.pictured]
    directions = view_directions(grid.views).reshape(grid.views, grid.views, 3)
    for number, (each, variant) in enumerate(wanted):
        cards = thread.submit(partial(each.cards, camera, variant, grid.tile - 2 * grid.margin)).result()
        points = each.plant(variant).positions
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        # An empty rim keeps each view's neighbours out of it.
        radius = max(float(vectors.lengths(points - centre).max()), 1e-6) * (1 + 4 / grid.tile)
        pictures: list[Array] = []
        for row in directions:  # a row at a time, so that the viewport has its turn and a user can cancel
            report((number + len(pictures) / grid.views**2) / len(wanted))
            frames = [Frame(view_axes(front), centre, np.full(3, radius)) for front in row]
            pictures += thread.submit(partial(_view_tiles, camera, frames, grid.tile)).result()
        tiles = np.array([*pictures, *(_card_tile(card, grid.margin) for card in cards)])
        captured.append(_Captured(centre, radius, cards, tiles))
    return captured


def _view_tiles(camera: CardCamera, frames: list[Frame], pixels: int) -> list[Array]:
    return [_view_tile(camera.picture(frame, pixels)) for frame in frames]


def _view_tile(picture: CardPicture) -> Array:
    tile = np.ones((3 if picture.glow is None else 4, *picture.cover.shape, 4), np.float32)
    tile[0, ..., :3], tile[0, ..., 3] = picture.colour, picture.cover
    tile[1, ..., :3] = picture.normals / 2 + 0.5
    tile[2, ..., :2], tile[2, ..., 2] = picture.finish[..., :2], picture.depth
    tile[2, ..., 3] = _OPAQUE + (1 - _OPAQUE) * picture.finish[..., 2]
    if picture.glow is not None:
        tile[3, ..., :3] = picture.glow
    return np.asarray((tile.clip(0, 1) * 255 + 0.5).astype(np.uint8))


def _card_tile(card: Card, margin: int) -> Array:
    maps = card.tile.maps
    layers = [image.pixels for image in (card.tile.texture, maps.normal, maps.orm, maps.emission) if image]
    return np.pad(layers, ((0, 0), (margin, margin), (margin, margin), (0, 0)), "edge")


def _card_rects(firsts: Array, count: int, grid: _Grid) -> Array:
    """The (u, v, width, height) of each card of the variants whose runs start at these tiles."""
    numbers = (firsts[:, None] + grid.views**2 + np.arange(count)).reshape(-1)
    top, left = (tile_corners(numbers, grid.side, grid.tile) + grid.margin).T / grid.side
    size = np.full(len(numbers), (grid.tile - 2 * grid.margin) / grid.side)
    return np.column_stack([left, 1 - top - size, size, size])


def _with_corners(mesh: Geometry, species: CrossedCards, captured: list[_Captured]) -> Geometry:
    """A variant that borrows its views has them scaled about its foot."""
    lenders = species.lenders[mesh.plants]
    scales = np.prod(species.sizes[mesh.plants] / species.sizes[species.pictured[lenders]], axis=1) ** (1 / 3)
    spheres = np.array([(*variant.centre, variant.radius) for variant in captured])[lenders] * scales[:, None]
    sides = np.resize(np.repeat([*[0, 0] * (len(species.axes) - 1), 1, -1], 4), len(mesh))
    corners = np.column_stack([mesh.positions - spheres[:, :3], spheres[:, 3] * sides])
    return mesh.with_points(**{CORNER: corners.astype(np.float32)})


def _material(name: str, captured: list[_Captured], grid: _Grid) -> CardMaterial:
    layers = np.zeros((captured[0].tiles.shape[1], grid.side, grid.side, 4), np.uint8)
    layers[1] = (128, 128, 255, 255)
    cells: list[tuple[int, ...]] = []
    cards: list[tuple[tuple[int, ...], Card]] = []
    for number, variant in enumerate(captured):
        places = tile_corners(number * grid.run + np.arange(len(variant.tiles)), grid.side, grid.tile)
        for (top, left), tile in zip(places.tolist(), variant.tiles, strict=True):
            layers[:, top : top + grid.tile, left : left + grid.tile] = tile
            cells.append((top, left, grid.tile, grid.tile))
        cards += zip(cells[-len(variant.cards) :], variant.cards, strict=True)
    sampler = replace(CLAMPED, max_lod=_LAST_MIP)
    colour, normal, orm, *glow = (Texture(digest(pixels), pixels, name, sampler) for pixels in layers)
    return CardMaterial(
        name,
        texture=replace(colour, tiles=tuple(cells)),
        state=RenderState(alpha_mode="mask"),
        roughness=round(float(np.mean([card.tile.roughness for _, card in cards])), 3),
        emission_strength=cards[0][1].tile.emission_strength,
        map_source=ImpostorMaps(normal, orm, glow[0] if glow else None),
        lifts=tuple((cell, card.lift) for cell, card in cards),
    )

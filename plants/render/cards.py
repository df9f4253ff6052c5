"""The last level of detail: each plant as pictures of itself on crossed cards.

They are drawn by Panda's own rasteriser, so that an export does not depend on the graphics card.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from panda3d import core
from PIL import Image

from plants.encoding import panda_mesh
from plants.geometry import vectors
from plants.geometry.combine import PlantIndex
from plants.geometry.hashing import digest
from plants.geometry.material import Material, RenderState, Texture
from plants.geometry.model import Geometry, Pool
from plants.geometry.tables import Array
from plants.geometry.transform import plant_bounds
from plants.render import thread
from plants.render.device import Target, rasteriser_device
from plants.render.fixed_function import draw_unlit
from plants.render.host import call_clear_of_game
from plants.render.rasteriser_textures import rasteriser_states
from plants.scene import atlas
from plants.scene.scene import Scene
from plants.scene.texels import bleed

CAPTURED_VARIANTS = 16  # variants of a species; the others borrow from the one most like them in outline
_PIXELS = 112  # with the atlas's margins, 128
_SQUAT = 1.7  # a plant so many times wider than tall also gets a level card
_CUT_OUT = RenderState(alpha_mode="mask")
_LEAST_COVER = 0.2  # what is seen through is solid on a card, unless it is fainter than this
# Each card's right, up and front, as axes of the plant.
_VIEWS = np.array([[(1, 0, 0), (0, 0, 1), (0, -1, 0)], [(0, 1, 0), (0, 0, 1), (1, 0, 0)], np.eye(3)])
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)] * 2)  # the front, and again for the back
_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3), (4, 6, 5), (4, 7, 6)])


def crossed_cards(scene: Scene) -> Scene:
    """The same placements with cards for plants. Their one cut-out material comes after the scene's own."""
    species = {n: _Impostors(pool) for n, pool in enumerate(scene.pools) if len(pool.prototypes.faces)}
    if not species:
        return scene
    pictures = call_clear_of_game(_capture, species, scene)
    packed = atlas.pack(tuple(dict.fromkeys(tile for tiles in pictures.values() for tile in tiles)))
    assert packed.material.texture is not None
    material = replace(packed.material, name="cards", texture=replace(packed.material.texture, name="cards"))
    materials = (*scene.materials, material)
    pools = list(scene.pools)
    for number, each in species.items():
        uv_rects = np.array([packed.uv_rects[tile] for tile in pictures[number]])
        pools[number] = replace(pools[number], prototypes=each.cards(uv_rects, materials))
    return replace(scene, materials=materials, pools=tuple(pools))


def _capture(species: "dict[int, _Impostors]", scene: Scene) -> dict[int, list[Material]]:
    def draw() -> dict[int, list[Material]]:
        states = rasteriser_states(scene)
        return {number: each.pictures(states) for number, each in species.items()}

    return thread.submit(draw).result()


class _Impostors:
    def __init__(self, pool: Pool) -> None:
        self._shapes, self._variants = pool.prototypes, pool.variants
        low, high = plant_bounds(pool.prototypes, pool.variants)
        # Even about the stem, so that the cards cross there and a borrowed picture stands in its place.
        reach = np.maximum(-low, high)[:, :2] * 1.02 + 1e-6
        height = high[:, 2:] - low[:, 2:] + 1e-6
        self._low = np.hstack([-reach, low[:, 2:]])
        self._size = np.hstack([2 * reach, height * 1.02])
        self._present = np.unique(pool.prototypes.plants[pool.prototypes.faces.firsts])
        outline = np.log(self._size[:, :2] / self._size[:, 2:])
        ranked = self._present[np.argsort(outline[self._present].sum(axis=1), kind="stable")]
        count = min(CAPTURED_VARIANTS, len(ranked))
        self._captured = ranked[((np.arange(count) + 0.5) * len(ranked) / count).astype(int)]
        self._nearest_captured = vectors.lengths(outline[:, None] - outline[self._captured]).argmin(axis=1)
        self._nearest_captured[self._captured] = np.arange(count)
        self._squat = (high - low)[:, :2].max(axis=1) > _SQUAT * height[:, 0]
        self._views = 3 if self._squat[self._present].any() else 2

    def pictures(self, states: list[core.RenderState]) -> list[Material]:
        """One for each view of each pictured variant."""
        index, tiles = PlantIndex(self._shapes, self._variants), []
        for variant in self._captured:
            mesh = index.copies(np.array([variant]))
            # The game lights a card as if it faced up, so undersides have their shade painted in.
            upward = mesh.points["normal"][:, 2:]
            mesh = mesh.with_points(colour=mesh.points["colour"] * (0.8 + 0.2 * upward))
            content = core.NodePath(panda_mesh.geom_node("plant", mesh, states))
            half = self._size[variant] / 2
            for axes in _VIEWS[: self._views]:
                matrix = np.eye(4)
                matrix[:3, :3] = axes / half * np.array([[1], [1], [-0.5]])
                matrix[:3, 3] = -matrix[:3, :3] @ (self._low[variant] + half)
                pixels = _render_cut_out(content, matrix)
                tiles.append(Material("card", texture=Texture(digest(pixels), pixels), state=_CUT_OUT))
        return tiles

    def cards(self, uv_rects: Array, materials: tuple[Material, ...]) -> Geometry:
        """Baked cards, given the (u, v, width, height) of each picture in the atlas."""
        wanted = np.ones((len(self._present), self._views), bool)
        wanted[:, 2:] = self._squat[self._present, None]
        rows, views = np.nonzero(wanted)
        variants, axes = self._present[rows], _VIEWS[views]
        shares = 0.5 + (_CORNERS - 0.5) @ axes[:, :2]  # (cards, 8, 3), across the plant's box
        positions = self._low[variants, None] + shares * self._size[variants, None]
        uv_rect = uv_rects[self._nearest_captured[variants] * self._views + views][:, None]
        # Each side has faces of its own, since two-sided lighting would turn these normals to the ground.
        fronts = axes[:, None, 2] * np.repeat([0.4, -0.4], 4)[:, None]
        columns = {
            "normal": vectors.unit(fronts + np.array([0, 0, 1])),
            "uv": uv_rect[..., :2] + _CORNERS * uv_rect[..., 2:],
            "colour": np.ones_like(positions),
        }
        points = {
            name: column.reshape(len(rows) * 8, -1).astype(np.float32) for name, column in columns.items()
        }
        points["plant"] = np.repeat(variants, 8).astype(np.int32)
        if "wind" in self._shapes.points:
            most = np.zeros(self._variants, np.float32)
            np.maximum.at(most, self._shapes.plants, self._shapes.points["wind"])
            points["wind"] = (most[variants, None] * shares[..., 2]).reshape(-1).astype(np.float32)
        triangles = (_TRIANGLES + 8 * np.arange(len(rows))[:, None, None]).reshape(-1, 3)
        mesh = Geometry.of(positions, triangles, **points).with_faces(
            material=np.full(len(triangles), len(materials) - 1, np.int32),
            two_sided=np.zeros(len(triangles), bool),
        )
        return replace(mesh, materials=materials)


@cache
def _target() -> Target:
    return Target(rasteriser_device())


def _render_cut_out(content: core.NodePath, matrix: Array) -> Array:
    """(n, n, 4) RGBA. The rasteriser gives no alpha: what changes with the background is a hole."""
    dark, pale = (draw_unlit(_target(), content, matrix, (256, 256), (level,) * 3) for level in (0, 1))
    alpha = 1 - (pale[..., 1].astype(np.float32) - dark[..., 1]) / 255
    holes = alpha < _LEAST_COVER
    seen = np.rint(dark[..., 2::-1] / alpha.clip(_LEAST_COVER, 1)[..., None]).clip(0, 255).astype(np.uint8)
    colour, cover = (
        np.asarray(Image.fromarray(image).resize((_PIXELS, _PIXELS), Image.Resampling.BOX))
        for image in (bleed(seen, holes), np.where(holes, 0, 255).astype(np.uint8))
    )
    # Generous cover keeps stems and blades from vanishing in the distance.
    return np.dstack([colour, np.minimum(cover.astype(int) * 2, 255)]).astype(np.uint8)

from dataclasses import replace

import numpy as np
import pytest

from plants.base.errors import CancelledError
from plants.geometry.combine import merge
from plants.geometry.material import Material
from plants.render.cards import crossed_cards
from plants.render.impostors import impostors
from plants.render.overlap import silhouette_overlaps
from plants.scene.bake import bake
from plants.scene.cells import AtlasPlan
from plants.scene.impostor_views import CORNER, VIEWS, nearest_views, view_axes, view_directions
from tests.render.scenes import block, leaf, planted

SMALL = AtlasPlan(512)
HERE = [(0, 0, 0)]


def test_the_views_round_a_direction_are_near_it():
    directions = view_directions(8)
    assert directions[:, 2].min() == pytest.approx(0) and directions[:, 2].max() < 0.999
    for number, front in enumerate(directions):
        numbers, weights = nearest_views(front, 8)
        assert numbers[weights.argmax()] == number and weights.max() == pytest.approx(1)
    for front in view_directions(13):
        numbers, weights = nearest_views(front, 8)
        assert weights.sum() == pytest.approx(1) and weights @ directions[numbers] @ front > 0.95
    numbers, weights = nearest_views(np.array([0.6, 0, -0.8]), 8)
    assert weights @ directions[numbers] == pytest.approx((1, 0, 0), abs=0.02)


def test_a_view_holds_the_colour_normal_and_depth_where_the_manual_says():
    blue = Material("blue", (0.1, 0.1, 0.8), roughness=0.4)
    lid = block((-0.5, -0.5, 0.8), (0.5, 0.5, 1))
    scene = impostors(planted(merge([block(high=(0.5, 0.5, 0.8), material=blue), lid]), HERE), SMALL)
    mesh, material = scene.pools[0].prototypes, scene.materials[-1]
    (first, count, share), radius = mesh.points[VIEWS][0], mesh.points[CORNER][:, 3].max()
    on_level_card = mesh.points[CORNER][:, 3] != 0
    centres = (mesh.positions - mesh.points[CORNER][:, :3])[on_level_card]
    assert centres == pytest.approx(np.tile((0, 0, 0.5), (8, 1)), abs=1e-5)
    number = int((view_directions(int(count)) @ (0.8, 0.2, 0.4)).argmax())
    axes, (row, column) = view_axes(view_directions(int(count))[number]), divmod(first + number, 1 // share)
    right, up, front = axes @ np.subtract((0.5, 0.1, 0.4), centres[0]) / radius  # on the side that faces +X
    uv = np.array([[(column + 0.5 + right / 2) * share, 1 - (row + 0.5 - up / 2) * share]])
    colour, normal, orm = (
        t.texels(uv)[0] / 255 for t in (material.texture, material.maps.normal, material.maps.orm)
    )
    assert colour == pytest.approx((0.1, 0.1, 0.8, 1), abs=0.02)
    assert (2 * normal[:3] - 1) @ axes == pytest.approx((1, 0, 0), abs=0.02)
    assert orm[1:] == pytest.approx((0.4, 0.5 + front / 2, 0.1), abs=0.02)


def test_an_impostor_keeps_an_outline_that_cards_lose():
    arms = [block((0, -0.1, 0.7), (0.6, 0.1, 0.9)), block((-0.1, 0, 0.2), (0.1, 0.5, 0.4))]
    full = planted(merge([block((-0.1, -0.1, 0), (0.1, 0.1, 1)), *arms]), HERE)
    impostor, cards = silhouette_overlaps(full, [impostors(full, SMALL), crossed_cards(full)], [64])
    assert impostor > 0.88 and impostor > cards + 0.1


def test_baking_can_be_cancelled_and_leaves_a_scene_without_plants_alone():
    def cancel(share):
        if share > 0.3:
            raise CancelledError

    with pytest.raises(CancelledError):
        impostors(planted(block(), HERE), SMALL, cancel)
    scene = bake(block())
    assert impostors(scene) is scene


def test_overlap_is_intersection_over_union_of_what_passes_the_alpha_test():
    holed = leaf()
    half = holed.with_points(position=np.maximum(holed.positions, np.float32([0, 0, 0])))
    solid = replace(holed.materials[0], texture=None)
    levels = [holed.with_material(solid), holed, half.with_material(solid), block((2, 2, 2), (3, 3, 3))]
    overlaps = silhouette_overlaps(bake(levels[0]), [*map(bake, levels)])
    assert overlaps == pytest.approx([1, 0.5, 0.5, 0], abs=0.03)


def test_overlap_is_of_the_plants_that_fill_the_view():
    def mixed(large, small):
        scenes = planted(large, HERE, scales=5), planted(small, HERE)
        return replace(scenes[0], pools=(*scenes[0].pools, *scenes[1].pools))

    thin = block((-0.1, -0.1, 0), (0.1, 0.1, 1))
    kept, lost = silhouette_overlaps(mixed(block(), block()), [mixed(block(), thin), mixed(thin, block())])
    assert kept == 1 and lost < 0.3


def test_a_leaning_trees_cards_show_one_trunk():
    trunk = block((-0.2, -0.2, 0), (0.2, 0.2, 10))
    full = planted(
        trunk.with_points(position=trunk.positions + trunk.positions[:, 2:] * np.float32([0.3, 0.1, 0])), HERE
    )
    cards = crossed_cards(full)
    assert cards.triangle_count == 16
    assert silhouette_overlaps(full, [cards], [64])[0] > 0.5

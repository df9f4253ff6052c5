"""Twigs baked to cards."""

import pickle

import numpy as np
import pytest

from plants.cards.baking import bake_cards
from plants.geometry import hashing, normals
from plants.geometry.combine import merge
from plants.geometry.material import Maps, Material, RenderState, Texture
from plants.geometry.model import Geometry
from plants.geometry.rasterising import fill_triangles

SIDED = RenderState(two_sided=True)
RED, GREEN = Material(colour=(1, 0, 0), state=SIDED), Material(colour=(0, 1, 0), state=SIDED)


def blade(left, right, bottom, top, material=GREEN, y=0.0, lean=0.0, plant=0):
    """A rectangle that faces +Y. With a lean, its +X edge is nearer."""
    corners = [(x, y + lean * x, z) for x, z in ((right, bottom), (left, bottom), (left, top), (right, top))]
    uv = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    return Geometry.of(corners, [(0, 1, 2, 3)], uv=uv, plant=np.full(4, plant)).with_material(material)


def spray(seed, count=30):
    x, z = hashing.signed(seed, "x", np.arange(count)), hashing.uniform(seed, "z", np.arange(count))
    x = x * z * (0.2 + 0.3 * (seed % 3)) + 0.3 * (seed % 2)
    return merge(blade(a, a + 0.1, b, b + 0.1) for a, b in zip(x, z * 1.5, strict=True))


def texel(card, x, z, texture=None):
    """Found through the kite's own UVs."""
    points, uv, _ = card.outline(1)
    mapping = np.linalg.lstsq(np.column_stack([points, np.ones(4)]), uv, rcond=None)[0]
    return (texture or card.material.texture).texels(np.array([(x, z, 1)]) @ mapping)[0].tolist()


def inside(points, corners):
    """(points, triangles) by brute force."""
    edges, offsets = np.roll(corners, -1, axis=1) - corners, points[:, None, None] - corners
    turns = edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0]
    return (turns >= -1e-12).all(axis=2) | (turns <= 1e-12).all(axis=2)


def test_triangles_fill_the_pixels_whose_centres_they_hold():
    corners = hashing.uniform("corners", np.arange(240)).reshape(40, 3, 2) * 30 - 4
    centres = np.stack(np.meshgrid(np.arange(24), np.arange(20)), axis=-1).reshape(-1, 2) + 0.5
    fragments = fill_triangles(corners, 20, 24)
    found = np.zeros((len(centres), len(corners)), bool)
    found[fragments.pixel, fragments.triangle] = True
    assert (found == inside(centres, corners)).all()
    assert fragments.interpolate(corners) == pytest.approx(centres[fragments.pixel], abs=1e-3)


def test_a_card_has_its_twigs_size_cover_and_colours():
    tinted = blade(0, 0.3, 0, 0.5, RED).with_points(colour=np.full((4, 3), 0.5, np.float32))
    (card,) = bake_cards(merge([blade(-0.2, 0, 0, 1), tinted]), 1, 256)
    assert (card.length, card.width, card.cover) == pytest.approx((1, 0.5, 0.35), abs=0.015)
    assert max(card.material.texture.pixels.shape) == 256
    assert texel(card, -0.1, 0.8) == [0, 255, 0, 255]
    assert texel(card, 0.2, 0.2) == [188, 0, 0, 255]
    assert texel(card, 0.05, 0.8) == [0, 255, 0, 0]


def test_the_nearer_leaf_hides_and_shades_the_other_but_for_its_holes():
    pixels = np.full((64, 64, 4), 255, np.uint8)
    pixels[:32, :, 3] = 0
    halved = Material(colour=(1, 0, 0), texture=Texture("halved", pixels), state=RenderState(True, "mask"))
    (card,) = bake_cards(merge([blade(-0.2, 0.2, 0.4, 0.8, halved, y=0.1), blade(-0.4, 0.4, 0, 1)]), 1, 256)
    assert texel(card, 0, 0.5) == [255, 0, 0, 255]
    assert texel(card, 0, 0.75) == [0, 255, 0, 255]
    assert 100 < texel(card, 0, 0.39)[1] < 235


@pytest.mark.parametrize("segments", [1, 2, 3, 6, 16])
@pytest.mark.parametrize("seed", range(6))
def test_an_outline_holds_all_that_is_opaque_and_stays_in_its_tile(seed, segments):
    (card,) = bake_cards(spray(seed) if seed else blade(-1, 2, 0, 0.1), 1, 96)
    points, uv, triangles = card.outline(segments)
    assert len(triangles) == 4 * segments - 2
    assert (points[: segments + 1, 0] == 0).all()
    assert ((uv >= 0) & (uv <= 1)).all()
    assert (normals.face_vectors(Geometry.of(np.insert(points, 1, 0, axis=1), triangles))[:, 1] > 0).all()
    height, width = card.material.texture.pixels.shape[:2]
    rows, columns = np.nonzero(card.material.texture.pixels[..., 3] > 127)
    opaque = np.column_stack([(columns + 0.5) / width, 1 - (rows + 0.5) / height])
    assert inside(opaque, uv[triangles]).any(axis=1).all()


def test_outlines_fit_a_diamond_closely():
    diamond = Geometry.of([(0, 0, 0), (-0.4, 0, 0.6), (0, 0, 1), (0.3, 0, 0.5)], [(0, 1, 2, 3)])
    (card,) = bake_cards(diamond, 1, 256)
    for segments in (1, 3, 5):
        points, _, triangles = card.outline(segments)
        area = normals.face_vectors(Geometry.of(np.insert(points, 1, 0, axis=1), triangles))[:, 1].sum()
        assert 0.35 < area < 0.35 * 1.25


def test_a_stem_far_thinner_than_a_pixel_is_an_unbroken_line():
    stem = Geometry.of([(0, 0, 0), (0.4, 0, 1), (0.0002, 0, 0)], [(0, 1, 2)]).with_material(RED)
    (card,) = bake_cards(stem, 1, 128)
    widths = (card.material.texture.pixels[..., 3] > 127).sum(axis=1)
    used = np.flatnonzero(widths)
    assert card.length == pytest.approx(1, abs=0.03)
    assert len(used) == np.ptp(used) + 1 > 50
    assert 1.2 < widths[used].mean() < 1.7


def test_maps_hold_the_leaves_slopes_bumps_translucency_and_glow():
    upwards = Texture("upwards", np.full((4, 4, 4), (128, 218, 218, 255), np.uint8))
    bumpy = Material(state=SIDED, translucency=0.8, roughness=0.4, map_source=Maps(normal=upwards))
    glowing = Material(state=SIDED, emission=(0, 0, 1), emission_strength=2)
    twig = merge([blade(-0.3, 0, 0, 1, bumpy), blade(0, 0.3, 0, 1, glowing, lean=0.5)])
    (card,) = pickle.loads(pickle.dumps(bake_cards(twig, 1, 64)))
    material, maps = card.material, card.material.maps
    assert (material.translucency, material.roughness) == pytest.approx((0.4, 0.6), abs=0.03)
    red, green = texel(card, -0.15, 0.5, maps.normal)[:2]
    assert red == pytest.approx(128, abs=2) and green > 180
    # It leans towards -X, which is the way that U rises.
    red, green = texel(card, 0.15, 0.5, maps.normal)[:2]
    assert red > 160 and green == pytest.approx(128, abs=2)
    assert texel(card, -0.15, 0.5, maps.orm) == [255, 102, 0, 204]
    assert [texel(card, x, 0.5, maps.emission)[2] for x in (-0.15, 0.15)] == [0, 255]
    assert material.emission_strength == 2


def test_each_plant_has_its_own_card_or_none():
    clear = Material(opacity=0, state=RenderState(True, "mask"))
    twigs = merge([blade(0, 1, 0, 1), blade(0, 1, 0, 1, clear, plant=1), blade(0, 1, 0, 2, plant=3)])
    cards = bake_cards(twigs, 4, 32)
    assert [card and round(card.length) for card in cards] == [1, None, None, 2]
    assert cards[0].material == bake_cards(twigs, 4, 32)[0].material != cards[3].material
    assert bake_cards(Geometry(), 2, 32) == [None, None]

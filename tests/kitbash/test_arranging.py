"""Many children on one parent: where they sit, how they are posed, and how they age."""

import numpy as np
import pytest
import trimesh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import plants
from plants.build import Build
from plants.graph.evaluator import Evaluator
from plants.texturing import outlines, paint, part_patterns

STEM, LEAF = 0.25, 0.085  # the lengths of the flower kit's stout stem and lance leaf


def leafy(**settings):
    """An upright stem with leaves up its side."""
    settings = {"kit": "flower", "part": "leaf", "shapes": ["lance"], "on": "side", "angle": 90, **settings}
    project = plants.Project().add("Part", "Stem", kit="flower", part="stem", shapes=["stout"])
    return project.add("Part", "Leaves", **settings).connect("Leaves", "Stem")


def lone(**settings):
    return plants.Project().add(
        "Part", "Leaves", **{"kit": "flower", "part": "leaf", "shapes": ["lance"], **settings}
    )


class Leaves:
    """Each separate piece of the mesh that ends in a point at both ends, measured from its triangles."""

    def __init__(self, project, detail=0):
        mesh = Evaluator(project._document).evaluate(None, detail).geometry
        faces, points, v = mesh.triangles, mesh.positions.astype(float), mesh.points["uv"][:, 1]
        edges = coo_array((np.ones(faces.size), (faces.ravel(), np.roll(faces, 1, 1).ravel())), (len(v),) * 2)
        count, labels = connected_components(edges, directed=False)
        pieces = [labels == n for n in range(count) if np.count_nonzero(v[labels == n] == 1) == 1]
        self.count = len(pieces)
        self.roots, self.tips = (
            np.array([points[piece & (v == end)].mean(axis=0) for piece in pieces]) for end in (0, 1)
        )
        a, b, c = points[faces.T]
        areas = np.array([np.cross(b - a, c - a)[piece[faces[:, 0]]].sum(axis=0) / 2 for piece in pieces])
        self.area = np.linalg.norm(areas, axis=1)
        self.facing = areas / self.area[:, None]
        self.reach = self.tips - self.roots
        self.length = np.linalg.norm(self.reach, axis=1)
        self.bearing = np.degrees(np.arctan2(self.reach[:, 1], self.reach[:, 0]))
        self.from_upright = np.degrees(np.arccos((self.reach[:, 2] / self.length).clip(-1, 1)))
        self.heights = self.roots[:, 2]


def colours(project):
    """The mean colour of each of its materials' pictures."""
    materials = Build(project._document).geometry.materials
    return [material.texture.pixels[..., :3].mean(axis=(0, 1)) for material in materials]


def test_a_spiral_turns_by_the_golden_angle_and_climbs_evenly():
    leaves = Leaves(leafy(count=13, start=0.2, end=0.8))
    np.testing.assert_allclose(np.diff(leaves.bearing) % 360, 137.5, atol=0.05)
    np.testing.assert_allclose(leaves.heights, np.linspace(0.2, 0.8, 13) * STEM, atol=1e-5)
    assert np.hypot(*leaves.roots[:, :2].T).max() < 0.003


def test_whorls_stand_in_level_rings_with_each_in_the_gaps_of_the_last():
    leaves = Leaves(leafy(count=15, arrangement="whorls", whorl=5))
    np.testing.assert_allclose(leaves.heights, np.repeat([0, STEM / 2, STEM], 5), atol=1e-5)
    rings = leaves.bearing.reshape(3, 5)
    np.testing.assert_allclose(np.diff(rings, axis=1) % 360, 72, atol=0.05)
    np.testing.assert_allclose(np.diff(rings, axis=0) % 360, 36, atol=0.05)


def test_opposite_pairs_cross_the_pair_below():
    leaves = Leaves(leafy(count=8, arrangement="opposite"))
    np.testing.assert_allclose(leaves.heights[::2], leaves.heights[1::2], atol=1e-6)
    np.testing.assert_allclose(leaves.reach[::2], -leaves.reach[1::2], atol=1e-5)
    np.testing.assert_allclose(np.diff(leaves.bearing[::2]) % 360, 90, atol=0.05)


@pytest.mark.parametrize(("arrangement", "step"), [("alternate", 180), ("one-sided", 0), ("circle", 60)])
def test_the_turn_from_each_to_the_next(arrangement, step):
    turns = np.diff(Leaves(leafy(count=6, arrangement=arrangement)).bearing)
    np.testing.assert_allclose((turns + 1) % 360 - 1, step, atol=0.05)


def test_pinnate_leaflets_lie_in_one_plane_and_face_one_way():
    leaves = Leaves(leafy(count=10, arrangement="pinnate", angle=70))
    np.testing.assert_allclose(leaves.facing, np.tile([0, 1, 0], (10, 1)), atol=0.08)
    np.testing.assert_allclose(leaves.reach[::2, 0], -leaves.reach[1::2, 0], atol=1e-5)


def test_random_ones_fill_their_spread_and_point_any_way():
    leaves = Leaves(lone(count=200, arrangement="random", spread=1, angle=90))
    distance = np.hypot(*leaves.roots[:, :2].T)
    assert distance.max() <= 1
    assert np.mean(distance < np.sqrt(0.5)) == pytest.approx(0.5, abs=0.05)
    outward = (leaves.roots * leaves.reach).sum(axis=1) > 0
    assert outward.mean() == pytest.approx(0.5, abs=0.12)


def test_size_and_angle_change_along_the_parent():
    leaves = Leaves(leafy(count=5, end_scale=0.2, angle=80, end_angle=-60))
    np.testing.assert_allclose(leaves.length, np.array([1, 0.8, 0.6, 0.4, 0.2]) * LEAF, rtol=1e-3)
    np.testing.assert_allclose(leaves.from_upright, [80, 65, 50, 35, 20], atol=0.05)


def test_the_middle_ones_swell_and_the_last_ones_crowd():
    leaves = Leaves(leafy(count=5, middle_scale=2, crowding=1))
    np.testing.assert_allclose(leaves.length, np.array([1, 1.75, 2, 1.75, 1]) * LEAF, rtol=1e-3)
    np.testing.assert_allclose(np.diff(leaves.heights), np.array([7, 5, 3, 1]) / 16 * STEM, atol=1e-5)


def test_children_follow_a_parent_that_droops():
    leaves = Leaves(leafy(count=7).set("Stem.droop", 90).set("Stem.stiffness", 0))
    radius = STEM / (np.pi / 2)
    _, y, z = leaves.roots.T
    np.testing.assert_allclose(np.hypot(y + radius, z), radius, atol=0.003)
    assert z[-1] == pytest.approx(radius, abs=0.003)


@pytest.mark.parametrize(("droop", "way"), [(90, -1), (-90, 1), (400, -1)])
def test_droop_is_an_arc_to_the_ground_or_the_light_that_stops_at_the_vertical(droop, way):
    leaves = Leaves(leafy(count=5, droop=droop, stiffness=0, roll="0..360"))
    radius = LEAF / (np.pi / 2)
    np.testing.assert_allclose(leaves.reach[:, 2], way * radius, rtol=0.01)
    np.testing.assert_allclose(np.hypot(*leaves.reach[:, :2].T), radius, rtol=0.01)


def test_leaves_turn_to_the_light():
    tumbled = leafy(count=12, roll="0..360")
    assert Leaves(tumbled).facing[:, 2].min() < 0
    assert Leaves(tumbled.set("Leaves.face_light", 1)).facing[:, 2].min() > 0.99
    np.testing.assert_allclose(Leaves(tumbled.set("Leaves.upright", 0.5)).from_upright, 45, atol=0.05)


def test_thinning_keeps_a_share_where_they_were_and_widens_them():
    full = leafy(count=40, shapes=["oval"])
    plain, thinned = Leaves(full, 1), Leaves(full.set("Leaves.thinning", 1), 1)
    assert Leaves(full.set("Leaves.thinning", 1)).count == plain.count == 40
    assert thinned.count == pytest.approx(28, abs=2)
    assert np.linalg.norm(thinned.tips[:, None] - plain.tips, axis=2).min(axis=1).max() < 1e-6
    assert np.diff(thinned.heights).max() < 2.01 * STEM / 39
    assert thinned.area.sum() == pytest.approx(plain.area.sum(), rel=0.12)


def test_a_spiral_thins_on_all_sides():
    for seed in range(5):
        leaves = Leaves(lone(count=22, angle=90, thinning=1).with_seed(seed), 2)
        assert leaves.count == pytest.approx(10, abs=2)
        assert np.linalg.norm(leaves.reach.mean(axis=0)) < 0.2 * leaves.length.mean()


def test_a_two_sided_leaf_has_backs_in_obj_and_is_double_sided_in_glb(tmp_path):
    for two_sided in (False, True):
        patch = plants.generate(lone(two_sided=two_sided))
        patch.export(tmp_path / "a.obj", tmp_path / "a.glb")
        obj, glb = (trimesh.load_mesh(tmp_path / name, process=False) for name in ("a.obj", "a.glb"))
        assert len(obj.faces) == len(glb.faces) * (1 + two_sided)
        assert bool(glb.visual.material.doubleSided) == two_sided
        assert (np.linalg.norm(obj.area_faces @ obj.face_normals) < 0.01 * obj.area) == two_sided


def test_sky_normals_point_up_on_both_sides_of_a_blade():
    mesh = Build(lone(two_sided=True, sky_normals=0.7)._document).scene.fixed
    a, b, c = mesh.positions[mesh.triangles.T]
    assert mesh.points["normal"][:, 2].min() > 0.7
    assert np.abs(np.cross(b - a, c - a).sum(axis=0)).max() < 1e-4


@pytest.mark.parametrize("outline", paint.OUTLINES[1:])
def test_an_outline_is_cut_out_of_its_card(outline, tmp_path):
    plants.generate(lone(shapes=["card"], outline=outline)).export(tmp_path / "a.glb")
    material = trimesh.load_mesh(tmp_path / "a.glb").visual.material
    assert material.alphaMode == "MASK"
    assert np.asarray(material.baseColorTexture)[..., 3].min() == 0
    cover = np.asarray(outlines.cutout_masks("leaf", outline)[0]) > 127
    assert 0.25 < cover.mean() < 0.85
    assert cover[-2, 50:62].any(), "it must reach its own base"


@pytest.mark.parametrize("layout", ["leaf", "strip", "disc"])
def test_every_pattern_shows_on_every_layout(layout):
    for pattern in part_patterns.PATTERNS:
        assert part_patterns.pattern_mask(layout, pattern, 30).getextrema()[1] > 200, pattern
        for count in (1, 200):
            assert np.isfinite(part_patterns.PATTERNS[pattern](part_patterns.canvas(layout), count)).all(), (
                pattern
            )


def test_young_leaves_are_small_and_folded_and_children_share_their_parent_s_age():
    project = leafy(count=3, young_scale=0.5, young_angle=-60)
    young, grown = (Leaves(project.set("Stem.age", age)) for age in (0, 0.7))
    np.testing.assert_allclose([young.length, grown.length], [[LEAF / 2] * 3, [LEAF] * 3], rtol=1e-3)
    np.testing.assert_allclose([young.from_upright, grown.from_upright], [[30] * 3, [90] * 3], atol=0.05)


@pytest.mark.parametrize(("age", "present"), [(0.2, False), (0.5, True), (0.8, False)])
def test_a_part_appears_only_between_its_ages(age, present):
    project = leafy(from_age=0.3, until_age=0.7).set("Stem.age", age)
    bare = project.set("Leaves.count", 0)
    assert (plants.generate(project).triangles > plants.generate(bare).triangles) == present


def test_sick_leaves_wilt_and_wither():
    green = dict.fromkeys(("colour", "base_colour", "tip_colour"), "#30a030")
    project = lone(count=9, angle=90, wilt=90, stiffness=0, **green)
    sick = project.set("Leaves.health", 0)
    np.testing.assert_allclose(Leaves(project).reach[:, 2], 0, atol=1e-5)
    np.testing.assert_allclose(Leaves(sick).reach[:, 2], -LEAF / (np.pi / 2), rtol=0.01)
    (well,), (withered,) = colours(project), colours(sick)
    assert well[1] > 2 * well[0]
    assert withered[1] < 1.2 * withered[0]
    assert len(colours(project.set("Leaves.health", 0.5))) == 2


def test_autumn_turns_and_sheds_leaves():
    green = dict.fromkeys(("colour", "base_colour", "tip_colour"), "#30a030")
    summer = lone(count=200, sheds=0.75, autumn=1, autumn_colour="#d04010", **green)
    autumn = summer.set("Leaves.season", 1)
    assert Leaves(summer).count == 200
    assert Leaves(autumn).count == pytest.approx(50, abs=15)
    (turned,) = colours(autumn)
    assert turned[0] > 2 * turned[1]

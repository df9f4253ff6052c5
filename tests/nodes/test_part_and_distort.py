import shutil

import numpy as np
import pytest
import trimesh

import plants
from plants.base import folders
from plants.geometry.triangulate import triangulate
from plants.graph import edits
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.scene.bake import bake

AGARIC = plants.load("fly-agaric")
STEM = plants.Project().add("Part", "Stem", shapes=["straight"])


def built(project, count=1, node=None):
    document = project._document
    return Evaluator(document).result(node or document.output, Scope.of(np.arange(count))).geometry


def distorted(project, **settings):
    return project.add("Distort", **{"amount": 0, **settings}).connect(project._document.output, "Distort")


def heights(geometry, count):
    return np.array([geometry.positions[geometry.plants == plant, 2].max() for plant in range(count)])


def test_chance_is_the_share_of_plants_that_have_the_part():
    project = STEM.add("Part", "Cap", part="cap", chance=0.3).connect("Cap", "Stem")
    assert np.mean(heights(built(project, 400), 400) > 0.101) == pytest.approx(0.3, abs=0.07)


def test_ticking_one_more_shape_changes_only_the_plants_that_take_it():
    caps = plants.Project().add("Part", part="cap", shapes=["flat", "convex", "dome", "bun", "bell"])
    before = heights(built(caps, 300), 300)
    after = heights(built(caps.set("Part.shapes", [*caps.get("Part.shapes"), "witch"]), 300), 300)
    assert len(set(before)) == 5
    assert after[before != after] == pytest.approx(0.05)
    assert np.mean(before != after) == pytest.approx(1 / 6, abs=0.06)


def test_a_stretched_stem_carries_its_cap_up_without_stretching_it():
    project = STEM.add("Part", "Cap", part="cap", shapes=["dome"]).connect("Cap", "Stem")
    plain, tall = (built(project.set("Stem.height", h)).positions[92:] for h in (1, 3))
    assert tall - plain == pytest.approx(np.tile([0, 0, 0.2], (len(plain), 1)), abs=1e-6)


def test_age_changes_the_form_of_a_cap_and_not_just_its_size():
    ratios = []
    for age in (0, 0.5, 1):
        geometry = built(AGARIC.set("Controls.age", age).set("Cap.shapes", ["dome"]), node="Stem")
        cap = geometry.positions[geometry.triangles[geometry.face_materials == 1]].reshape(-1, 3)
        ratios.append(np.ptp(cap[:, 2]) / np.ptp(cap[:, 0]))
    assert ratios[0] > 1.4 * ratios[1] > 1.4**2 * ratios[2]


def test_a_colour_change_moves_nothing():
    red, blue = (built(AGARIC.set("Cap.colour", colour)).pools[0] for colour in ("red", "blue"))
    assert np.array_equal(red.prototypes.positions, blue.prototypes.positions)
    assert np.array_equal(red.placements["position"], blue.placements["position"])
    assert red.prototypes.materials != blue.prototypes.materials


def test_a_mushroom_grows_on_a_mushroom():
    document = edits.duplicate(edits.remove(AGARIC._document, ["Seed", "Distort"]), "Stem")
    stacked = built(plants.Project(edits.connect(document, "Stem 2", "Cap")).set("Controls.age", 0.7))
    single = built(plants.Project(document).set("Controls.age", 0.7))
    assert stacked.positions[:, 2].max() > 1.6 * single.positions[:, 2].max()


def test_any_network_can_be_a_shape_or_a_child():
    as_child = built(STEM.add("Box", size=0.02).connect("Box", "Stem"))
    assert as_child.positions[:, 2].max() == pytest.approx(0.11)
    as_shape = STEM.add("Part", "Cap", scale=2).add("Box", size=0.02).connect("Box", "Cap", "shape")
    assert built(as_shape.connect("Cap", "Stem")).positions[:, 2].max() == pytest.approx(0.12)


def test_warts_sit_on_a_cap_that_stores_no_profile():
    project = (
        plants.Project()
        .add("Part", "Ball")
        .add("Cube Sphere", radius=0.1)
        .connect("Cube Sphere", "Ball", "shape")
    )
    geometry = built(
        project.add("Part", "Warts", part="wart", count=12, end=0.8, colour="red").connect("Warts", "Ball")
    )
    geometry = triangulate(geometry)
    warts = geometry.positions[geometry.triangles[geometry.face_materials == 1]]
    assert np.linalg.norm(warts, axis=2) == pytest.approx(0.1, abs=0.007)
    assert warts[..., 2].min() > 0


def test_a_missing_kit_or_shape_is_named_and_the_rest_still_grows(tmp_path):
    shutil.copytree(folders.shipped("kits") / "mushroom", tmp_path / "mine")
    project = AGARIC.set("Ring.kit", tmp_path / "mine").set("Ring.shapes", ["skirt", "band"])
    whole = plants.generate(project).triangles
    (tmp_path / "mine" / "ring" / "skirt.glb").unlink()
    assert "skirt.glb" in plants.generate(project).warnings[0]
    shutil.rmtree(tmp_path / "mine")
    patch = plants.generate(project)
    assert "Ring: Unknown kit 'mine'" in patch.warnings[0]
    assert 0.8 * whole < patch.triangles < whole


def test_a_changed_kit_file_is_not_served_from_the_cache(tmp_path):
    shutil.copytree(folders.shipped("kits") / "mushroom", tmp_path / "mine")
    document, cache = STEM.set("Stem.kit", tmp_path / "mine")._document, Cache()
    thin = Evaluator(document, cache).evaluate().geometry.positions[:, 0].max()
    shutil.copy(tmp_path / "mine" / "stem" / "pear.glb", tmp_path / "mine" / "stem" / "straight.glb")
    assert Evaluator(document, cache).evaluate().geometry.positions[:, 0].max() > 1.9 * thin


@pytest.mark.parametrize("noise", ["perlin", "opensimplex"])
def test_no_two_distorted_plants_match_and_their_bases_stay_put(noise):
    plain = built(STEM, 30).positions.reshape(30, -1, 3)
    project = distorted(STEM, amount=0.08, octaves=2, noise=noise, lean=20, bend=20, twist=90)
    bent = built(project, 30).positions.reshape(30, -1, 3)
    assert bent[plain[..., 2] <= 0] == pytest.approx(plain[plain[..., 2] <= 0], abs=1e-8)
    noisy = built(distorted(STEM, amount=0.08, noise=noise), 30).positions.reshape(30, -1)
    differences = np.abs(noisy[:, None] - noisy).max(axis=2) + np.eye(30)
    assert differences.min() > 0.001


def test_lean_bend_and_twist_turn_by_the_angle_asked_for():
    def rings(**settings):
        return built(distorted(STEM, **settings)).positions[1:-1].reshape(9, 10, 3)

    def tilt(vector):
        return np.degrees(np.arctan2(np.hypot(*vector[:2]), vector[2]))

    leaning, bent, twisted = rings(lean=30), rings(bend=40), rings(twist=90)
    assert tilt(leaning[2].mean(axis=0) - leaning[1].mean(axis=0)) == pytest.approx(30, abs=2)
    assert np.ptp(leaning[-1, :, 2]) < 1e-6
    assert tilt(np.cross(bent[-1, 0] - bent[-1, 5], bent[-1, 2] - bent[-1, 7])) == pytest.approx(40, abs=0.1)
    assert twisted[-1, 0] == pytest.approx([0, 0.01, 0.1], abs=1e-6)


def test_normals_follow_the_distorted_surface():
    mesh = bake(built(distorted(STEM, amount=0.1, lean=30, bend=50))).fixed
    reference = trimesh.Trimesh(mesh.positions, mesh.triangles, process=False)
    expected = np.zeros((len(mesh), 3))
    np.add.at(expected, mesh.triangles, (reference.face_normals * reference.area_faces[:, None])[:, None])
    assert mesh.points["normal"] == pytest.approx(trimesh.util.unitize(expected), abs=1e-4)


def test_sockets_follow_the_distortion():
    geometry = built(distorted(STEM, amount=0.05, bend=60))
    top = geometry.sockets["name"].tolist().index("top")
    assert geometry.sockets["position"][top] == pytest.approx(geometry.positions[-1], abs=1e-6)
    assert geometry.sockets["rotation"][top][2, 2] == pytest.approx(0.5, abs=0.2)


def test_a_hundred_rolls_place_every_mushroom_with_no_caps_through_each_other():
    from scipy.spatial import ConvexHull

    from plants.geometry.pools import placed

    wide = plants.load("mushroom")
    for seed in range(100):
        result = Evaluator(wide.randomised(seed)._document).evaluate()
        assert result.notes == (), seed
        patch = placed(result.geometry.pools[0])
        outlines = [ConvexHull(patch.positions[patch.plants == n, :2]) for n in range(patch.plants.max() + 1)]
        corners = np.concatenate([hull.points[hull.vertices] for hull in outlines])
        depths = np.array(
            [(corners @ h.equations[:, :2].T + h.equations[:, 2]).max(axis=1) for h in outlines]
        )
        assert depths.min() > -0.002, seed


def test_a_ring_follows_a_stem_that_was_modelled_bent():
    bent = STEM.add("Transform", rotate=(0, 20, 0)).connect("Stem", "Transform")
    project = bent.add("Part", "Bent").connect("Transform", "Bent", "shape")
    project = project.add("Part", "Ring", part="ring", shapes=["band"], colour="red").connect("Ring", "Bent")
    geometry = built(project)
    ring = geometry.positions[np.unique(geometry.triangles[geometry.face_materials == 1])]
    assert ring.mean(axis=0) == pytest.approx([0.072 * np.sin(np.radians(20)), 0, 0.068], abs=0.002)
    assert np.ptp(ring[:, 1]) < 0.03


def test_a_part_given_another_kit_still_grows_and_randomises(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plants.generate(plants.Project().add("Box", size=0.1)).export("slab.glb")
    plants.add_to_kit(["slab.glb"], "mine", "cap")
    project = AGARIC.set("Cap.kit", "mine")
    assert project.get("Cap.shapes") == ["*"]
    assert plants.generate(project.randomised(3)).warnings == []

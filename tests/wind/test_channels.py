"""What files hold for the wind, read and worked out as the manual says."""

from dataclasses import replace

import numpy as np
import pytest

import plants
from plants.geometry.pools import realise
from plants.graph.values import Supplied
from tests.export.read_back import Gltf, farthest
from tests.wind.manual import vertices

TIMES = np.arange(0, 30, 0.37)


def exported(project, path, **options):
    plants.generate(project).export(path, maps="colour", **options)
    return vertices(path)


def above(project, source, kind, **settings):
    return project.add(kind, "Above", **settings).connect(source, "Above")


def lengths(found):
    """The most of each, as a multiple of what the `gallows` tree was made with."""
    return [found.size.max() / 10, found.limb.max() / 0.1, found.flutter.max() / 0.06]


def widest_sway(found):
    return max(np.linalg.norm(found.offsets(time), axis=1).max() for time in TIMES)


def test_clover_and_a_fern_sway_in_proportion_to_their_size(herbs, tmp_path):
    clover, fern = (exported(project, tmp_path / "herb.glb") for project in herbs)
    assert widest_sway(fern) > 3.5 * widest_sway(clover)
    for herb in (clover, fern):
        assert 0.025 < widest_sway(herb) / herb.world[:, 2].max() < 0.07


@pytest.mark.parametrize("kind", ["Subdivide", "Fuse"])
def test_plants_keep_their_own_sizes_under_a_node_that_joins_the_patch(herbs, kind, tmp_path):
    project = plants.Project().add("Merge")
    for name, herb, x in zip(("Clover", "Fern"), herbs, (0, 5), strict=True):
        patch = replace(realise(plants.generate(herb)._build.geometry), pools=())
        project = project.add("Import Model", name).set(f"{name}.file", Supplied(patch))
        project = project.add("Transform", f"Move{name}", translate=(x, 0, 0))
        project = project.connect(name, f"Move{name}").connect(f"Move{name}", "Merge")
    found = exported(above(project, "Merge", kind), tmp_path / "both.glb")
    is_fern = found.world[:, 0] > 2.5
    assert 0.04 < found.size[~is_fern].min() <= found.size[~is_fern].max() < 0.16
    assert 0.3 < found.size[is_fern].min() <= found.size[is_fern].max() < 0.8


def test_the_second_set_is_the_bend_weight_and_one_phase_for_each_plant(grove, tmp_path):
    found = exported(grove.set("Seed.tilt", 0).set("Seed.sink", 0), tmp_path / "a.glb", layout="merged")
    assert found.second[:, 0] == pytest.approx((found.world[:, 2] / 20) ** 2, abs=1e-4)
    phases, counts = np.unique(found.second[:, 1], return_counts=True)
    assert len(phases) == 3 and len(set(counts)) == 1 and 0 <= phases.min() < phases.max() < 1


def test_the_trunk_the_limb_and_the_leaf_each_have_a_motion_of_their_own(gallows, tmp_path):
    found = exported(gallows, tmp_path / "a.glb")
    trunk, limb, leaf = np.linalg.norm([found.motions(time) for time in TIMES], axis=3).max(axis=0)
    x, _, z = found.world.T
    assert np.array_equal(trunk > 0, z > 0) and 0.15 < trunk.max() < 0.25
    assert np.array_equal(limb > 0, x > 0) and 0.08 < limb.max() < 0.13
    assert np.array_equal(leaf > 0, x > 3) and 0.04 < leaf.max() < 0.08
    # The phasor (0.06, -0.08), as a share of a turn.
    assert found.fourth[x > 0, 1] == pytest.approx(0.8524, abs=1e-4)


@pytest.mark.parametrize("layout", ["merged", "instanced"])
@pytest.mark.parametrize("suffix", [".glb", ".bam", ".egg"])
def test_lengths_follow_the_scale_of_each_plant(grove, suffix, layout, tmp_path):
    found = exported(grove, tmp_path / f"a{suffix}", layout=layout)
    assert lengths(found) == pytest.approx([2, 2, 2], rel=1e-3)
    assert found.size.min() == pytest.approx(20, rel=1e-3) and found.flutter.min() == 0


@pytest.mark.parametrize(
    ("kind", "settings", "scale"),
    [
        ("Transform", {"size": 0.1, "rotate": (0, 0, 50)}, 0.1),
        ("Transform", {"scale": (-3, 3, 3)}, 3),
        ("Transform", {"translate": (500_000, 4_000_000, 900)}, 1),
        ("Copy and Transform", {"count": 4, "translate": (40, 0, 9)}, 1),
        ("Fuse", {}, 1),
        ("Smoothing Groups", {}, 1),
        ("UV Projection", {}, 1),
        ("Voxelise", {}, 1),
    ],
)
@pytest.mark.parametrize("scattered", [False, True])
def test_lengths_survive_the_nodes_above(gallows, grove, scattered, kind, settings, scale, tmp_path):
    project = (
        above(grove, "Seed", kind, **settings) if scattered else above(gallows, "Tree", kind, **settings)
    )
    found = exported(project, tmp_path / "a.glb")
    assert lengths(found) == pytest.approx(
        [scale * (1 + scattered)] * 3, rel=0.2 if kind == "Voxelise" else 1e-3
    )


def test_a_tuft_is_one_plant_whose_smaller_members_swing_less(grove, tmp_path):
    found = exported(grove.set("Seed.count", 1).set("Seed.tuft", 3), tmp_path / "a.glb")
    assert np.ptp(found.size) == 0
    swings = np.unique(found.limb[found.flutter > 0].round(4))
    assert len(swings) == 3 and swings.max() == pytest.approx(0.2)


def test_lower_levels_keep_every_motion_and_cards_keep_the_trunks(grove):
    model = plants.generate(grove).to_panda(lods=3, cards=True, maps="colour")
    full, lowest, cards = (vertices(model, level) for level in (0, 2, 3))
    assert len(lowest.size) < len(full.size) / 2 and lengths(lowest) == pytest.approx([2, 2, 2], rel=1e-3)
    assert lengths(cards) == pytest.approx([2, 0, 0], rel=1e-3)
    top, card_top = (each[each.second[:, 0] > 0.99] for each in (full, cards))
    assert farthest(top.offsets(2.0), card_top.offsets(2.0)) < 0.01


def test_ground_and_other_plants_do_not_count_in_a_lone_plants_size(gallows, tmp_path):
    project = gallows.add("Box", size=200).add("Merge").connect("Tree", "Merge").connect("Box", "Merge")
    assert lengths(exported(project, tmp_path / "a.glb")) == pytest.approx([1, 1, 1])


def test_a_mesh_on_a_part_sways_as_far_as_the_part_that_holds_it(tmp_path):
    project = plants.load("daisy").set("Seed.count", 1).set("Seed.tuft", 1)
    project = project.add("Box", size=0.01).add("Add Attribute", "Bend", name="wind", value="0.1")
    project = project.add("Copy and Transform", "Row", translate=(0.02, 0, 0))
    project = project.connect("Box", "Bend").connect("Bend", "Row").connect("Row", "Stems")
    assert np.ptp(exported(project, tmp_path / "a.glb").size) == 0


def test_flipping_v_leaves_every_motion_as_wide_and_what_was_still_at_rest(gallows, tmp_path):
    found = exported(gallows, tmp_path / "a.glb")
    flipped = replace(
        found, **{n: getattr(found, n) * (1, -1) + (0, 1) for n in ("second", "third", "fourth")}
    )
    widest = [np.abs([each.motions(time) for time in TIMES]).max(axis=(0, 3)) for each in (found, flipped)]
    assert widest[1] == pytest.approx(widest[0], rel=0.15, abs=1e-6)


def test_only_the_sets_that_are_needed_are_written(gallows, herbs, tmp_path):
    def sets(project, **options):
        plants.generate(project).export(tmp_path / "a.glb", maps="colour", **options)
        named = Gltf(tmp_path / "a.glb").json["meshes"][0]["primitives"][0]["attributes"]
        return sum(name.startswith("TEXCOORD") for name in named)

    stiff = (
        plants.Project()
        .add("Box")
        .add("Add Attribute", name="wind", value="0")
        .connect("Box", "Add Attribute")
    )
    assert [sets(gallows), sets(herbs[0]), sets(stiff), sets(gallows, wind=False)] == [4, 3, 2, 1]
    assert not vertices(plants.generate(gallows).to_panda(wind=False)).third.any()

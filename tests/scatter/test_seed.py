import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist

import plants
from plants.graph.kinds import KINDS


def shapes(patch):
    """A fingerprint of each plant that does not depend on where it stands."""
    return {plant: tuple(pdist(points).round(4)) for plant, points in patch.meshes.items()}


def test_every_plant_is_unique_unless_a_pool_is_asked_for(boxes, sow):
    assert len({round(pdist(points).sum(), 3) for points in sow(boxes(count=12)).meshes.values()}) == 12
    (pool,) = sow(boxes(count=90, variants=4)).pools
    assert pool.shared
    assert pool.prototypes.triangle_count == 4 * 12
    assert set(pool.placements["variant"]) == {0, 1, 2, 3}


def test_layout_moves_the_same_plants(boxes, sow):
    first, second = (sow(boxes(count=15, scale="0.5..2", layout=layout)) for layout in (0, 1))
    assert np.array_equal(first.pools[0].prototypes.positions, second.pools[0].prototypes.positions)
    assert np.array_equal(first.scales, second.scales)
    assert (first.positions[:, :2] != second.positions[:, :2]).all()


def test_rotation_tilt_and_scale_stay_in_their_ranges(boxes, sow):
    patch = sow(boxes(count=300, tilt="10..20", scale="0.5..2"))
    tilts = np.degrees(np.arccos(patch.rotations[:, 2, 2]))
    assert (tilts.min(), tilts.max()) == pytest.approx((10.2, 19.8), abs=0.2)
    assert (patch.scales.min(), patch.scales.max()) == pytest.approx((0.55, 1.95), abs=0.05)
    assert np.allclose(patch.rotations @ patch.rotations.transpose(0, 2, 1), np.eye(3))
    assert np.allclose(np.linalg.det(patch.rotations), 1)
    assert np.allclose(sow(boxes(rotation=90)).rotations @ (1, 0, 0), (0, 1, 0))


def test_a_tuft_shares_one_base_and_counts_as_one_site(pegs, sow):
    patch = sow(pegs(count=6, tuft=4, tuft_spread=40))
    assert len(patch.ids) == 6
    for points, site in zip(patch.meshes.values(), patch.positions, strict=True):
        members = points.reshape(4, 5, 3)
        tips = members[np.arange(4), np.linalg.norm(members - site, axis=2).argmax(axis=1)]
        bases = (members.sum(axis=1) - tips) / 4
        assert pdist(bases).max() < 1e-5
        assert pdist(tips).min() > 0.1


def test_the_level_of_detail_moves_nothing(sow):
    project = plants.load("fairy-ring")
    full, low = (sow(project, detail).geometry.pools for detail in (0, 2))
    assert sum(pool.prototypes.triangle_count for pool in low) < sum(
        p.prototypes.triangle_count for p in full
    )
    for one, other in zip(full, low, strict=True):
        assert all(np.array_equal(column, other.placements[name]) for name, column in one.placements.items())


def test_a_seed_can_be_the_plant_of_another(boxes, sow):
    project = boxes(count=5, radius=0.3).add("Seed", "Outer", count=4, radius=9, min_separation=3)
    patch = sow(project.connect("Seed", "Outer"), seed="Outer")
    assert [pool.source for pool in patch.geometry.pools] == ["Outer"]
    assert len(set(shapes(patch).values())) == 4
    for points, site in zip(patch.meshes.values(), patch.positions, strict=True):
        assert len(points) == 5 * 8
        assert np.linalg.norm(points - site, axis=1).max() < 0.5


def test_a_seed_can_grow_on_a_part():
    bare = plants.load("porcini").set("Seed.count", 3)
    project = bare.add("Box", size=0.002).add("Seed", "Specks", count=7, radius=0.01, min_separation=0)
    grown = plants.generate(project.connect("Box", "Specks").connect("Specks", "Stem"))
    extra = grown.triangles - plants.generate(bare).triangles
    assert extra > 0
    assert extra % (3 * 7 * 12) == 0
    assert len(grown.placements) == 3


def test_a_seed_with_nothing_to_scatter_says_so():
    assert "nothing to scatter" in plants.generate(plants.Project().add("Seed")).warnings[0]


def test_a_count_of_zero_is_an_empty_patch(boxes):
    patch = plants.generate(boxes(count=0))
    assert (patch.triangles, patch.warnings) == (0, [])


# For each setting: another value, and what else must be set for it to apply.
CHANGES = {
    "count": (61, {}), "radius": (2.5, {}), "min_separation": (0.3, {}), "max_separation": (0.4, {}),
    "footprint": (2, {}), "clumping": (0.5, {}), "attempts": (1, {"min_separation": 0.3}), "layout": (1, {}),
    "rotation": (10, {}), "tilt": (5, {}), "scale": (2, {}), "variants": (3, {}), "weights": ("9, 1", {}),
    "tuft": (2, {}), "tuft_spread": (50, {"tuft": 2}), "region": ("ring", {}), "centre": ((1, 0, 0), {}),
    "width": (3, {"region": "tile"}), "length": (3, {"region": "rectangle"}), "band": (1, {"region": "ring"}),
    "path": ("0, 0, 0; 2, 2, 0", {"region": "path"}), "edge": (1, {}), "edge_scale": (0.9, {"edge": 1}),
    "align": (1, {}), "sink": (0.1, {}), "min_slope": (10, {}), "max_slope": (15, {}), "min_height": (0, {}),
    "max_height": (0, {}), "up": ("outward", {"max_slope": 180}), "export_ground": (True, {}),
    "patchiness": (0.8, {}), "patch_size": (2, {"patchiness": 0.8}), "mask": ("mask.png", {}),
    "mask_channel": ("alpha", {"mask": "clear.png"}), "mask_invert": (True, {"mask": "mask.png"}),
    "mask_flip": (True, {"mask": "mask.png"}), "mask_raw_width": (2, {"mask": "mask.r16"}),
    "mask_raw_type": ("int16", {"mask": "mask.r16"}), "mask_raw_byte_order": ("big", {"mask": "mask.r16"}),
    "avoid_distance": (0.5, {"keep_out_path": "0, 0, 0"}), "gather_distance": (1, {}),
    "keep_out_area": ("0, 0, 0; 2, 0, 0; 0, 2, 0", {}), "keep_out_path": ("0, 0, 0; 2, 0, 0", {}),
    "keep_out_width": (2, {"keep_out_path": "0, 0, 0"}), "edits": ([{"plant": 0, "roll": 1}], {}),
    "show_ground": (False, {}), "repair_ground": (False, {}),
    "strokes": ([{"points": [[0, 0, 0]], "radius": 1}], {}),
}  # fmt: skip


@pytest.mark.parametrize("way", [{}, {"footprint": 0.5, "clumping": 0.2}])
@pytest.mark.parametrize("setting", KINDS["Seed"].settings)
def test_every_setting_changes_the_patch(boxes, sow, setting, way, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.linear_gradient("L").save("mask.png")
    Image.linear_gradient("L").convert("LA").save("clear.png")
    np.arange(0, 65535, 4321).astype("<u2").tofile("mask.r16")
    value, needs = CHANGES[setting]
    project = (
        boxes(**{"count": 60, "radius": 2, **way, **needs})
        .add("Box", "Other", size=0.1)
        .connect("Other", "Seed")
    )
    project = project.add("Noise Terrain", "Hills", size=8, height=2, hill_size=2, resolution=12)
    project = project.connect("Hills", "Seed", "ground")
    if setting == "repair_ground":
        project = project.add("Flip").connect("Hills", "Flip").connect("Flip", "Seed", "ground")
    if setting == "gather_distance":
        project = project.add("Box", "Post", size=0.2).connect("Post", "Seed", "gather")

    def outcome(project):
        patch = sow(project)
        return b"".join(
            mesh.tobytes() for mesh in patch.meshes.values()
        ), "backdrop" in patch.geometry.face_data

    assert outcome(project) != outcome(project.set(f"Seed.{setting}", value))

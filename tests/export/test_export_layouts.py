import numpy as np
import pytest
import trimesh
from panda3d import core
from scipy.spatial.transform import Rotation

import plants
from tests.export.read_back import TO_Z_UP, Gltf, drawn, farthest, geoms, load_panda, numbers, table


@pytest.fixture(scope="module")
def pooled(troop, tmp_path_factory):
    """Seven plants from a pool of two, and where their triangles are when merged."""
    project, path = troop.set("Seed.count", 7).set("Seed.variants", 2), tmp_path_factory.mktemp("m") / "a.glb"
    plants.generate_files(project, path, layout="merged")
    assert len(Gltf(path).json["meshes"]) == 1
    return project, drawn(path)


@pytest.mark.parametrize("suffix", [".glb", ".bam", ".egg", ".obj"])
def test_instanced_plants_stand_where_merged_ones_do(pooled, suffix, tmp_path):
    project, merged = pooled
    report = plants.generate_files(project, tmp_path / f"a{suffix}", layout="instanced")
    model = drawn(tmp_path / f"a{suffix}")
    assert len(model) == len(merged) == report.triangles
    assert farthest(model.rows(), merged.rows()) < 1e-4
    assert any("cannot share" in warning for warning in report.warnings) == (suffix == ".obj")


@pytest.mark.parametrize("suffix", [".glb", ".bam", ".egg"])
def test_instanced_files_grow_with_the_variants_and_barely_with_the_count(troop, suffix, tmp_path):
    def size(count, variants):
        project = troop.set("Seed.radius", 9).set("Seed.count", count).set("Seed.variants", variants)
        plants.generate_files(project, tmp_path / f"a{suffix}")
        return (tmp_path / f"a{suffix}").stat().st_size

    base = size(50, 2)
    assert 0 < (size(350, 2) - base) / 300 < 250
    assert (size(50, 4) - base) / 2 > 10_000


def test_a_bam_of_many_plants_keeps_them_all_in_small_groups(boxes, tmp_path):
    project = boxes.set("Seed.count", 1500).set("Seed.radius", 20).set("Seed.variants", 1)
    plants.generate_files(project, tmp_path / "a.bam", tmp_path / "a.csv")
    root = load_panda(tmp_path / "a.bam")
    places = [tuple(path.get_pos(root)) for _, _, path in geoms(root)]
    assert len(places) == 1500 and farthest(places, numbers(table(tmp_path / "a.csv"), *"xyz")) < 1e-4
    assert max(path.get_num_children() for path in root.find_all_matches("**")) <= 32


def test_gpu_instancing_places_the_same_plants(pooled, tmp_path):
    plants.generate_files(pooled[0], tmp_path / "a.glb", gpu_instancing=True)
    glb, points = Gltf(tmp_path / "a.glb"), []
    assert glb.json["extensionsRequired"] == ["EXT_mesh_gpu_instancing"]
    for node in glb.json["nodes"][:-1]:
        shape = glb.accessor(glb.json["meshes"][node["mesh"]]["primitives"][0]["attributes"]["POSITION"])
        each = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
        for move, turn, scale in zip(
            *(glb.accessor(each[n]) for n in ("TRANSLATION", "ROTATION", "SCALE")), strict=True
        ):
            points.append(Rotation.from_quat(turn.copy()).apply(shape * scale) + move)
    assert farthest(np.concatenate(points) @ TO_Z_UP.T, pooled[1].positions.reshape(-1, 3)) < 1e-4


@pytest.mark.parametrize("suffix", [".glb", ".obj", ".bam"])
def test_variant_files_and_their_table_rebuild_the_patch(pooled, suffix, tmp_path):
    plants.generate_files(pooled[0], tmp_path / f"a{suffix}", tmp_path / "a.csv", layout="variants")
    assert len(list(tmp_path.glob(f"*{suffix}"))) == 2
    centres = []
    for row in table(tmp_path / "a.csv"):
        shape = drawn(tmp_path / f"a_{row['species']}_v{int(row['variant']):02}{suffix}").centres
        turn = Rotation.from_quat(numbers([row], "qx", "qy", "qz", "qw")[0])
        centres.append(turn.apply(shape * float(row["scale"])) + numbers([row], *"xyz"))
    assert farthest(np.concatenate(centres), pooled[1].centres) < 1e-4


def test_a_layout_that_needs_a_pool_uses_sixteen_and_says_so(troop, tmp_path):
    # So many unique plants would be over the limit: only the pool may be built.
    project = troop.set("Seed.count", 300).set("Seed.radius", 9).with_triangle_limit(100_000)
    report = plants.generate_files(project, tmp_path / "a.glb", tmp_path / "a.csv", layout="instanced")
    assert any("16 variants" in warning for warning in report.warnings)
    assert len(Gltf(tmp_path / "a.glb").json["meshes"]) == 16
    assert {int(row["variant"]) for row in table(tmp_path / "a.csv")} == set(range(16))
    with pytest.raises(plants.SporelingError, match="over the limit of 100,000"):
        plants.generate_files(project.set("Seed.variants", 2), tmp_path / "a.obj")


def test_chunks_hold_whole_plants_from_a_square_of_ground(boxes, tmp_path):
    plants.generate_files(boxes, tmp_path / "a.glb", chunk_size=2)
    chunks = trimesh.load_scene(tmp_path / "a.glb", process=False).geometry.values()
    assert 4 < len(chunks) <= 9 and sum(len(chunk.faces) for chunk in chunks) == 360
    assert all(chunk.extents.max() < 2.15 and len(chunk.faces) % 12 == 0 for chunk in chunks)


@pytest.mark.parametrize(
    ("suffix", "layout"), [(".bam", "merged"), (".egg", "merged"), (".egg", "instanced")]
)
def test_panda_formats_switch_levels_by_distance(pooled, suffix, layout, tmp_path):
    path = tmp_path / f"a{suffix}"
    plants.generate_files(
        pooled[0], path, layout=layout, lods=3, cards=True, chunk_size=0.2 if layout == "merged" else 0
    )
    root = load_panda(path)
    switches = root.find_all_matches("**/+LODNode")
    assert len(switches) > 1
    for switch in switches:
        node = switch.node()
        near, far = sorted(node.outs), sorted(node.ins)
        assert near == [0, *far[:-1]] and len(set(far)) == 4 and far[-1] > 1e5
        low, high = switch.get_tight_bounds(switch)
        assert all(low[axis] <= node.center[axis] <= high[axis] for axis in range(3))
    levels = [drawn(path, level) for level in range(4)]
    assert farthest(levels[0].centres, pooled[1].centres) < 1e-4
    assert [len(level) / len(levels[0]) for level in levels[1:3]] == pytest.approx([0.4, 0.15], abs=0.08)
    assert len(levels[3]) <= 12 * 7
    assert all(np.allclose(level.bounds, levels[0].bounds, atol=0.06) for level in levels)


def test_the_distance_of_the_first_switch_can_be_set(pooled):
    model = plants.generate(pooled[0]).to_panda(lods=2, lod_distance=40)
    assert model.find("**/+LODNode").node().get_in(0) == pytest.approx(40, abs=0.1)


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_other_formats_get_a_file_for_each_level_with_one_atlas(troop, suffix, tmp_path):
    plants.generate_files(troop, tmp_path / f"a{suffix}", lods=3)
    full, *lower = (drawn(tmp_path / f"a{ending}{suffix}") for ending in ("", "_lod1", "_lod2"))
    assert [len(level) / len(full) for level in lower] == pytest.approx([0.4, 0.15], abs=0.08)
    assert all(np.allclose(level.bounds, full.bounds, atol=0.03) for level in lower)
    assert all(
        np.abs(level.texels.mean(axis=(0, 1)) - full.texels.mean(axis=(0, 1))).max() < 25 for level in lower
    )
    images = {path.stem.removeprefix("a_obj_") for path in tmp_path.glob("*.png")}
    assert images == ({"atlas", "atlas_normal", "atlas_roughness"} if suffix == ".obj" else set())


def test_a_budget_warns_and_can_choose_the_detail(troop, tmp_path):
    patch, path = plants.generate(troop), tmp_path / "a.glb"
    half = patch.triangles * 6 // 10
    assert not patch.export(path, budget=patch.triangles).warnings
    assert f"over the budget of {half:,}" in patch.export(path, budget=half).warnings[0]
    report = patch.export(path, budget=half, fit_budget=True, lods=3)
    assert half / 2 < len(drawn(path)) == report.triangles <= half
    assert len(drawn(tmp_path / "a_lod2.glb")) < len(drawn(tmp_path / "a_lod1.glb")) < report.triangles
    assert "at the lowest detail" in patch.export(path, budget=10, fit_budget=True).warnings[0]


def test_contact_shading_darkens_the_foot_and_spares_the_top(troop, tmp_path):
    patch = plants.generate(troop.set("Seed.count", 1).set("Seed.tilt", 0))
    patch.export(tmp_path / "plain.glb")
    patch.export(tmp_path / "shaded.glb", contact_shading=True)
    plain, shaded = Gltf(tmp_path / "plain.glb"), Gltf(tmp_path / "shaded.glb")
    light, height = (
        (shaded.attribute("COLOR_0") / plain.attribute("COLOR_0"))[:, 0],
        plain.attribute("POSITION")[:, 1],
    )
    assert light[height < 0.002].max() < 0.6 and light[height.argmax()] == pytest.approx(1)


@pytest.fixture(scope="module")
def rocks(boxes):
    """The small boxes, and three balls of 1 m across."""
    project = boxes.add("Cube Sphere", "moss_col", radius=0.5).add(
        "Seed", "Rocks", count=3, radius=9, min_separation=3
    )
    project = project.connect("moss_col", "Rocks").add("Merge")
    return project.connect("Seed", "Merge").connect("Rocks", "Merge")


@pytest.mark.parametrize("suffix", [".bam", ".egg"])
@pytest.mark.parametrize("layout", ["merged", "instanced"])
def test_a_ray_hits_large_things_and_passes_through_small_ones(rocks, suffix, layout, tmp_path):
    path = tmp_path / f"a{suffix}"
    report = plants.generate_files(rocks, path, tmp_path / "a.csv", layout=layout, colliders=True)
    root, ray = load_panda(path), core.CollisionNode("ray")
    assert len(drawn(path)) == report.triangles
    for x, y in numbers(table(tmp_path / "a.csv"), "x", "y"):
        ray.add_solid(core.CollisionRay((x + 0.01, y + 0.02, 5), (0, 0, -1)))
    traverser, hits = core.CollisionTraverser(), core.CollisionHandlerQueue()
    traverser.add_collider(root.attach_new_node(ray), hits)
    traverser.traverse(root)
    tops = np.array([hit.get_surface_point(root) for hit in hits.entries])
    balls = numbers([row for row in table(tmp_path / "a.csv") if row["species"] == "moss_col"], *"xyz")
    assert farthest(tops[tops[:, 2] > 0.45], balls + np.array([0, 0, 0.5])) < 0.3
    assert np.linalg.norm(tops[:, None] - balls, axis=2).min(axis=1).max() < 0.51


def test_colliders_are_named_for_the_engine_or_kept_in_a_file_apart(rocks, tmp_path):
    report = plants.generate_files(rocks, tmp_path / "plain.glb", colliders=True)
    assert len(drawn(tmp_path / "plain.glb")) == report.triangles
    solid = trimesh.load_scene(tmp_path / "plain_colliders.glb").to_mesh()
    assert solid.is_watertight and len(solid.faces) <= 3 * 48 and 0.7 < solid.volume / (3 * np.pi / 6) < 1
    plants.generate_files(rocks, tmp_path / "big_wheel", preset="godot", colliders=True)
    names = Gltf(tmp_path / "big_wheel.glb").names
    assert sum(name.endswith("-convcolonly") for name in names) == 3
    assert not any(name.rstrip("0123456789_").endswith(("_col", "_wheel")) for name in names)
    files = plants.generate_files(rocks, tmp_path / "u", preset="unreal", colliders=True).files
    file = next(file for file in files if file.name.startswith("SM_u_moss_col_v"))
    mesh, hull, _ = Gltf(file).names
    assert hull == f"UCX_{mesh}_00"


def test_a_tree_has_a_collider_round_its_trunk_only(tmp_path):
    tree = (
        plants.Project().add("Seed", count=1, radius=0.001, rotation=0).add("Merge").connect("Merge", "Seed")
    )
    for name, size, height in (("Trunk", (0.3, 0.3, 4), 2), ("Crown", 3, 4)):
        tree = tree.add("Box", name, size=size).add("Transform", f"{name} up", translate=(0, 0, height))
        tree = tree.connect(name, f"{name} up").connect(f"{name} up", "Merge")
    plants.generate_files(tree, tmp_path / "a.obj", colliders=True)
    assert np.ptp(drawn(tmp_path / "a_colliders.obj").bounds, axis=0) == pytest.approx(
        [0.3, 0.3, 5.5], abs=0.01
    )


def test_presets_choose_the_format_and_layout_and_give_way_to_what_is_asked(pooled, tmp_path):
    def names(folder, **options):
        return [
            file.name for file in plants.generate_files(pooled[0], tmp_path / folder / "a", **options).files
        ]

    assert names("p", preset="panda3d") == ["a.bam"]
    assert [
        node.get_num_children() for node in load_panda(tmp_path / "p/a.bam").find_all_matches("**/+LODNode")
    ] == [3]
    assert names("b", preset="blender") == ["a.glb"] and len(Gltf(tmp_path / "b/a.glb").json["meshes"]) == 2
    assert len(names("u", preset="unity")) == 3
    assert names("m", preset="unity", layout="merged") == ["a.glb"]


def test_an_option_without_effect_is_mentioned(boxes, tmp_path):
    (warning,) = plants.generate_files(boxes, tmp_path / "a.glb", collider_size=2).warnings
    assert warning == "Export: collider_size has no effect while colliders is off."

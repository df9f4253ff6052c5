import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.interpolate import LinearNDInterpolator
from scipy.spatial.distance import pdist

import plants
from plants.base.errors import SporelingError
from plants.editing.ground_edits import with_ground
from plants.graph.cache import Cache
from plants.graph.evaluator import Evaluator
from plants.project import Project
from plants.scene.bake import bake


def on(project, path, **options):
    return Project(with_ground(project._document, path, **options))


def built(project):
    return Evaluator(project._document).evaluate().geometry


@pytest.mark.parametrize("way", [{}, {"variants": 2}, {"align": 0.5, "tilt": "0..20"}, {"clumping": 0.7}])
def test_on_a_steep_slope_the_whole_base_is_under_the_surface(pegs, ramp, sow, way):
    patch = sow(on(pegs(count=40, radius=3, scale="0.5..2", **way), ramp(40)))
    assert len(patch.ids) == 40
    for points, scale in zip(patch.meshes.values(), patch.scales, strict=True):
        above = np.sort(points[:, 2] - points[:, 0] * np.tan(np.radians(40)))
        assert -0.05 * scale < above[3] <= 1e-5  # the base's highest corner: buried, but not by much
        assert above[4] > 0.1 * scale


def test_wide_bases_do_not_float_over_bumps(pegs, model, sow):
    x, y = (axis.ravel() for axis in np.mgrid[-3:3:61j, -3:3:61j])
    height = LinearNDInterpolator(np.column_stack([x, y]), z := 0.3 * np.sin(3 * x) * np.cos(2 * y))
    patch = sow(
        on(pegs(count=60, radius=2, scale=2, align=1), model("bumps", np.c_[x, y, z], height.tri.simplices))
    )
    for points in patch.meshes.values():
        assert np.sort(points[:, 2] - height(points[:, :2]))[3] < 0.002


def test_align_blends_from_upright_to_the_normal_and_sink_goes_deeper(pegs, ramp, sow):
    for align in (0, 0.25, 1):
        axes = sow(on(pegs(align=align), ramp(40))).rotations[:, :, 2]
        assert np.allclose(
            axes, [-np.sin(np.radians(40 * align)), 0, np.cos(np.radians(40 * align))], atol=1e-5
        )
    assert np.allclose(sow(pegs(sink=0.03)).positions[:, 2], -0.03)


@pytest.fixture
def step(model):
    """A level square of 4 m² in one face, and a wall that slopes at 60° and has 8 m² in many."""
    points = [[-2, -1, 0], [0, -1, 0], [0, 1, 0], [-2, 1, 0]]
    points += [[x, y, x * np.sqrt(3)] for x in np.linspace(0, 2, 21) for y in (-1, 1)]
    return model("step", points, [[0, 1, 2, 3], *([n, n + 2, n + 3, n + 1] for n in range(4, 44, 2))])


def test_density_is_even_over_the_real_surface_and_separation_is_in_3d(pegs, step, sow):
    positions = sow(on(pegs(count=3000, region="ground", min_separation=0.03), step)).positions
    assert np.mean(positions[:, 0] > 0) == pytest.approx(2 / 3, abs=0.03)
    assert pdist(positions).min() >= 0.03 > pdist(positions[:, :2]).min()


def test_slope_and_height_limits(pegs, step, sow):
    project = on(pegs(count=100, region="ground"), step)
    assert (sow(project.set("Seed.max_slope", 30)).positions[:, 0] <= 0).all()
    assert (sow(project.set("Seed.min_slope", 30).set("Seed.clumping", 0.8)).positions[:, 0] >= 0).all()
    heights = sow(project.set("Seed.min_height", 1).set("Seed.max_height", 2)).positions[:, 2]
    assert (heights.min(), heights.max()) == pytest.approx((1.05, 1.95), abs=0.05)


@pytest.mark.parametrize("way", [{}, {"clumping": 0.3, "footprint": 0.5}])
def test_plants_stand_all_round_a_planet(pegs, model, sow, way):
    ball = trimesh.creation.icosphere(3, 3)
    patch = sow(
        on(
            pegs(count=300, region="ground", up="outward", max_slope=20, **way),
            model("ball", ball.vertices, ball.faces),
        )
    )
    assert np.allclose(np.linalg.norm(patch.positions, axis=1), 3, atol=0.02)
    assert np.allclose(patch.rotations[:, :, 2], patch.positions / 3, atol=0.01)
    assert 0.35 < np.mean(patch.positions[:, 2] < 0) < 0.65


def test_a_small_patch_fills_on_a_vast_ground(pegs, ramp, sow):
    assert len(sow(on(pegs(count=100, radius=0.5), ramp(10), size=50_000)).ids) == 100


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_a_heightmap_has_its_size_and_height_and_its_top_towards_y(kind, tmp_path):
    greys = np.array([[1, 0.2, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0.6]])
    Image.fromarray(np.rint(greys * np.iinfo(kind).max).astype(kind)).save(tmp_path / "hills.png")
    mesh = built(Project().add("Heightmap", file=tmp_path / "hills.png", size=8, height=5))
    heights = {(x, y): z for x, y, z in mesh.positions.tolist()}
    assert [heights[-4, 2], heights[-2, 2], heights[4, -2], heights[0, 0]] == pytest.approx([5, 1, 3, 0])
    assert (trimesh.Trimesh(mesh.positions, mesh.triangles).face_normals[:, 2] > 0).all()


@pytest.mark.parametrize("data", [b"", b"not an image", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_heightmap_that_is_not_an_image_is_refused(pegs, tmp_path, data):
    (tmp_path / "hills.png").write_bytes(data)
    with pytest.raises(SporelingError, match=r"hills\.png is not an image"):
        on(pegs(), tmp_path / "hills.png")


@pytest.mark.parametrize("outline", ["square", "round"])
def test_a_slab_of_noise_terrain_is_closed_and_faces_outward(outline):
    project = Project().add("Noise Terrain", size=6, depth=0.5, resolution=21, outline=outline)
    mesh = bake(built(project)).fixed
    solid = trimesh.Trimesh(mesh.positions, mesh.triangles)
    assert solid.is_volume
    assert solid.extents[:2] == pytest.approx([6, 6], abs=0.01)
    assert np.linalg.norm(solid.vertices, axis=1).min() < 1e-6
    assert not np.array_equal(built(project).positions, built(project.with_seed(1)).positions)


def two_layers(project):
    project = project.add("Seed", "Second", count=5).connect("Peg", "Second").add("Merge")
    return project.connect("Seed", "Merge").connect("Second", "Merge")


def test_a_new_ground_replaces_the_old_under_every_layer(pegs, ramp, sow, tmp_path):
    Image.new("L", (4, 4), 255).save(tmp_path / "plateau.png")
    project = on(on(two_layers(pegs()), ramp(20)), tmp_path / "plateau.png", size=5, height=3)
    assert sorted(project.nodes) == ["Ground", "Merge", "Peg", "Second", "Seed"]
    assert all(np.allclose(sow(project, seed=name).positions[:, 2], 3) for name in ("Seed", "Second"))


def test_a_patch_goes_to_the_middle_of_a_ground_that_is_off_centre(pegs, model, sow):
    tile = model("tile", [[0, 0, 1], [40, 0, 1], [40, 40, 1], [0, 40, 1]], [[0, 1, 2, 3]])
    assert np.linalg.norm(sow(on(pegs(), tile)).positions - (20, 20, 1), axis=1).max() <= 1


def test_a_path_that_layers_share_goes_there_once_and_stays_shared(pegs, model):
    tile = model("tile", [[0, 0, 1], [40, 0, 1], [40, 40, 1], [0, 40, 1]], [[0, 1, 2, 3]])
    project = pegs(region="path", path=[(0, 0, 0), (2, 0, 0)])
    project = project.add("Seed", "Verge").set("Verge.keep_out_path", "Seed.path").add("Merge")
    project = project.connect("Seed", "Merge").connect("Verge", "Merge").with_ground(tile)
    assert project.get("Seed.path") == [[20, 20, 0], [22, 20, 0]]
    assert project.get("Verge.keep_out_path") == "Seed.path"


def test_plants_can_grow_on_another_layer(boxes, ramp, sow):
    project = boxes((1, 1, 1), count=3, radius=5, min_separation=2, rotation=0).add("Box", "Speck", size=0.01)
    project = project.add("Seed", "Moss", count=50, region="ground", max_slope=10).connect("Speck", "Moss")
    project = on(project.connect("Seed", "Moss", "ground"), ramp(0))
    assert np.allclose(sow(project, seed="Moss").positions[:, 2], 0.5)


@pytest.mark.parametrize("kind", ["Cube Sphere", "Voxel Terrain", "Noise Terrain"])
def test_sites_lie_on_the_surface_of_a_modelled_ground(pegs, sow, kind):
    ground = Project().add(kind, "Land")
    project = pegs(count=12, region="ground", scale=0.1, max_slope=40).add(kind, "Land")
    mesh = bake(built(ground)).fixed
    triangles = mesh.positions[mesh.triangles].astype(float)
    sites = sow(project.connect("Land", "Seed", "ground")).positions
    assert len(sites) == 12
    for site in sites:
        near = triangles[
            ((triangles.min(axis=1) - 1e-4 < site) & (triangles.max(axis=1) + 1e-4 > site)).all(axis=1)
        ]
        nearest = trimesh.triangles.closest_point(near, np.tile(site, (len(near), 1)))
        assert np.linalg.norm(nearest - site, axis=1).min() < 1e-5


@pytest.mark.parametrize(
    ("setting", "value"),
    {
        "size": 3, "height": 2, "resolution": 9, "depth": 1, "colour": "red", "cover_colour": "red", "cover": 0.1,
        "patches": 2, "outline": "round", "hill_size": 1, "octaves": 1, "bank": 1,
    }.items(),
)  # fmt: skip
def test_every_terrain_setting_changes_the_ground(setting, value):
    def outcome(project):
        ground = built(project)
        return ground.positions.tobytes(), ground.materials[0].texture.pixels.tobytes()

    project = Project().add("Noise Terrain", "Land", resolution=8)
    assert outcome(project) != outcome(project.set(f"Land.{setting}", value))


def test_layers_share_a_ground_that_is_too_large_for_the_cache():
    evaluator = Evaluator(plants.load("fairy-ring")._document, Cache(budget=0))
    evaluator.evaluate()
    assert evaluator.ran.count("Ground") <= 3


@pytest.mark.parametrize(("gap", "share_below"), [(0.2, 0), (5, 0.5)])
def test_nothing_grows_on_a_mesh_that_another_covers_closely(pegs, model, sow, gap, share_below):
    sheets = [[x, y, z] for z in (0, gap) for x, y in [(-10, -10), (10, -10), (10, 10), (-10, 10)]]
    patch = sow(on(pegs(count=400, radius=5), model("sheets", sheets, [[0, 1, 2, 3], [4, 5, 6, 7]])))
    assert len(patch.ids) == 400
    assert np.mean(patch.positions[:, 2] < gap / 2) == pytest.approx(share_below, rel=0.2)


@pytest.fixture
def globe(pegs):
    """A crowded Seed on a ball, where sinking brings every pair closer."""
    project = pegs(count=500, region="ground", up="outward", min_separation=0.12, scale="0.3..1")
    return project.add("Cube Sphere", "Ball", radius=1).connect("Ball", "Seed", "ground")


@pytest.mark.parametrize("way", [{"variants": 3}, {"variants": 3, "tilt": "0..30"}, {"sink": 0.01}])
def test_sunken_plants_keep_their_spacing_on_curved_ground(globe, sow, way):
    for name, value in way.items():
        globe = globe.set(f"Seed.{name}", value)
    patch = sow(globe)
    assert len(patch.ids) == 500
    assert pdist(patch.positions).min() >= 0.12
    assert np.linalg.norm(patch.positions, axis=1).max() < 1
    assert np.array_equal(sow(globe.set("Seed.count", 300)).positions, patch.positions[:300])


def test_editing_sunken_plants_moves_no_other(globe, sow):
    globe = edited = globe.set("Seed.variants", 3)
    for plant in range(0, 90, 3):
        edited = edited.reroll_plant("Seed", plant).delete_plant("Seed", plant + 1)
    after = sow(edited)
    assert pdist(after.positions).min() >= 0.12
    moved = sow(edited.move_plant("Seed", 2, (0, 0, 1)))
    untouched = (moved.ids >= 90) | ((moved.ids % 3 == 2) & (moved.ids != 2))
    assert np.array_equal(moved.positions[untouched], sow(globe).positions[moved.ids[untouched]])


def test_painting_follows_a_change_of_ground(pegs, ramp, sow):
    painted = pegs(count=300, radius=3).paint("Seed", [(2, 0, 0)], radius=0.9)
    positions = sow(on(painted, ramp(30))).positions
    assert len(positions) < 300
    assert np.linalg.norm(positions[:, :2] - (2, 0), axis=1).min() > 0.45


def test_what_was_done_by_hand_goes_with_the_region_to_a_far_ground(pegs, model, sow):
    far = model("far", [[90, -10, 0], [110, -10, 0], [110, 10, 0], [90, 10, 0]], [[0, 1, 2, 3]])
    project = pegs(count=200, radius=3).move_plant("Seed", 0, (1, 2, 0)).pin_plant("Seed", 1)
    project = project.paint("Seed", [(-1, 0, 0)], radius=1.5)
    before, after = sow(project), sow(on(project, far))
    assert np.allclose(after.positions[:2], before.positions[:2] + np.array([100, 0, 0]), atol=1e-4)
    assert np.linalg.norm(after.positions[2:] - (99, 0, 0), axis=1).min() > 1

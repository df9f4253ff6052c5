import json
import shutil

import numpy as np
import pytest
import tifffile
import trimesh
from PIL import Image
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial.distance import pdist

import plants
from plants import dependencies
from plants.base.errors import SporelingError
from plants.graph.evaluator import Evaluator
from plants.project import Project
from tests.readers.rasters import INPUTS, exr, geo_tags, hills, png


def mesh_of(file, **settings):
    return Evaluator(Project().add("Heightmap", file=file, **settings)._document).evaluate().geometry


def height_over(metres, size):
    """The height at (n, 2 or more) places, on a square image that is centred on the origin."""
    line = np.linspace(-size / 2, size / 2, len(metres))
    between = RegularGridInterpolator((line, line), metres[::-1].T, bounds_error=False, fill_value=None)
    return lambda places: between(np.asarray(places, float)[:, :2])


def sites(patch):
    return np.concatenate([pool.placements["site"] for pool in patch.pools])


ROUGH = hills(301, 301) * 8  # far finer than the mesh that the tests below give it
ON_ROUGH = height_over(ROUGH, 150)
TWIST = 0.004  # metres, by which a cell's two triangles differ from a smooth blend of its corners


@pytest.fixture
def rough(pegs):
    def project(**settings):
        return pegs(**settings).with_ground(ROUGH, size=150).set("Ground.resolution", 12)

    return project


def test_plants_stand_within_5_cm_of_the_image(pegs, sow):
    project = pegs(count=2000, region="ground").with_ground(INPUTS / "hills257.png", size=256, height=40)
    height = height_over(np.asarray(Image.open(INPUTS / "hills257.png")) / 65535 * 40, 256)
    positions = sow(project).positions
    assert len(positions) == 2000
    assert np.abs(positions[:, 2] - height(positions)).max() < 0.05
    assert np.array_equal(sow(project.set("Ground.resolution", 9)).positions, positions)


@pytest.mark.parametrize("settings", [{}, {"resolution": 100}])
def test_tiles_that_share_a_column_meet(settings):
    west, east = (
        mesh_of(INPUTS / n, size=256, height=40, **settings).positions for n in ("west.png", "east.png")
    )
    rims = west[west[:, 0] == 128], east[east[:, 0] == -128]
    assert len(rims[0]) == settings.get("resolution", 257)
    assert np.array_equal(rims[0][:, 1:], rims[1][:, 1:])


def test_sixteen_bits_in_four_channels_give_64_heights():
    assert len(np.unique(mesh_of(INPUTS / "ramp16_rgba.png").positions[:, 2])) == 64


@pytest.mark.parametrize(("height", "low", "high"), [(None, 400, 900), (50, 0, 50), (1, 0, 1)])
def test_floats_are_metres_unless_a_height_is_given(pegs, sow, height, low, high):
    patch = sow(pegs(region="ground").with_ground(INPUTS / "metres.tif", size=1000, height=height))
    x, _, z = patch.positions.T
    assert np.allclose(z, np.interp(x, (-500, 500), (low, high)), atol=1e-3)
    assert not patch.warnings


def test_metres_with_no_size_say_what_to_set(pegs, sow):
    (warning,) = sow(pegs().with_ground(INPUTS / "metres.tif")).warnings
    assert "400 to 900 m, but it is only 10 m wide. Set size" in warning


def test_a_raw_ramp_is_a_ground(pegs, sow):
    x, _, z = sow(pegs(region="ground").with_ground(INPUTS / "ramp.r16", size=8, height=2)).positions.T
    assert np.allclose(z, 1 + x / 4, atol=1e-3)


def test_an_ambiguous_ground_can_be_told_its_layout_afterwards(pegs, sow, tmp_path):
    np.repeat(np.linspace(0, 65535, 11), 21).astype(">u2").tofile(tmp_path / "a.raw")
    project = pegs(region="ground").with_ground(tmp_path / "a.raw", size=20, height=10)
    with pytest.raises(SporelingError, match=r"Ground: a.raw does not give its size.* Set raw_width"):
        sow(project)
    project = project.set("Ground.raw_width", 21).set("Ground.raw_byte_order", "big")
    for flip, rise in ((False, -1), (True, 1)):
        _, y, z = sow(project.set("Ground.flip", flip)).positions.T
        assert np.allclose(z, 5 + rise * y, atol=1e-3)


@pytest.mark.parametrize(("size", "extent"), [(None, (80, 60)), (10, (10, 7.5)), (40, (40, 30))])
def test_a_geotiff_has_its_own_size_unless_one_is_given(pegs, tmp_path, size, extent):
    tifffile.imwrite(tmp_path / "a.tif", (hills(21, 41) * 9).astype("f4"), extratags=geo_tags((2, 3)))
    document = pegs().with_ground(tmp_path / "a.tif", size)._document
    assert np.ptp(Evaluator(document).evaluate("Ground").geometry.positions, axis=0)[:2] == pytest.approx(
        extent
    )


@pytest.mark.parametrize("way", [{}, {"clumping": 0.6}])
def test_nothing_grows_or_is_drawn_where_there_is_no_data(pegs, sow, way):
    metres = hills(41, 41) * 5 + 100
    metres[10:31, 10:31] = np.nan
    project = (
        pegs(count=500, region="ground", **way).with_ground(metres, size=40).move_plant("Seed", 0, (9, 0, 0))
    )
    patch = sow(project)
    assert len(patch.ids) == 500
    assert np.abs(patch.positions[:, :2]).max(axis=1).min() > 10
    assert np.linalg.norm(patch.positions[0, :2] - (11, 0)) < 0.5
    assert np.isfinite(np.concatenate(list(patch.meshes.values()))).all()
    ground = patch.geometry
    assert np.abs(ground.positions[ground.triangles].mean(axis=1)[:, :2]).max(axis=1).min() > 10
    assert ground.positions[:, 2].min() > 100


@pytest.mark.parametrize("resolution", [128, 9])
def test_a_slab_with_a_hole_is_closed(tmp_path, resolution):
    metres = hills(41, 41).astype("f4")
    metres[8:33, 8:33] = np.nan
    (tmp_path / "a.exr").write_bytes(exr({"Y": metres}))
    patch = plants.generate(
        Project().add("Heightmap", file=tmp_path / "a.exr", depth=1, resolution=resolution)
    )
    mesh = patch._build.scene.fixed
    solid = trimesh.Trimesh(mesh.positions, mesh.triangles)
    assert solid.is_volume
    assert solid.euler_number == 0


def test_slopes_heights_and_leans_are_those_of_the_image(rough, sow):
    patch = sow(rough(count=400, region="ground", min_slope=20, min_height=4, align=1))
    assert len(patch.ids) == 400
    assert patch.positions[:, 2].min() >= 4
    rises = [
        ON_ROUGH(patch.positions + step) - ON_ROUGH(patch.positions - step) for step in np.eye(3)[:2] / 2
    ]
    assert np.degrees(np.arctan(np.hypot(*rises))).min() > 18
    assert np.allclose(-patch.rotations[:, :2, 2] / patch.rotations[:, 2:, 2], np.transpose(rises), atol=0.05)


def test_a_rare_cliff_gets_all_of_its_plants(pegs, sow):
    metres = np.zeros((1200, 1200))
    metres[700:703, 400:403] = 3
    project = pegs(count=300, region="ground", min_slope=45).with_ground(metres, size=1199)
    positions = sow(project.set("Ground.resolution", 9)).positions
    assert len(positions) == 300
    assert np.abs(positions[:, :2] - (401 - 599.5, 599.5 - 701)).max() <= 2


def test_density_is_even_over_the_real_surface(pegs, sow):
    metres = np.tile(np.maximum(np.linspace(-2, 2, 601), 0) * np.sqrt(3), (601, 1))
    project = pegs(count=3000, region="ground", min_separation=0.03).with_ground(metres, size=4)
    positions = sow(project.set("Ground.resolution", 2)).positions
    assert np.mean(positions[:, 0] > 0) == pytest.approx(2 / 3, abs=0.03)
    assert pdist(positions).min() >= 0.03


@pytest.mark.parametrize("way", [{"scale": 1}, {"scale": 9, "align": 1}, {"variants": 2, "clumping": 0.7}])
def test_bases_sink_into_the_image(rough, sow, way):
    patch = sow(rough(count=60, radius=30, **way))
    assert len(patch.ids) == 60
    assert np.abs(sites(patch)[:, 2] - ON_ROUGH(sites(patch))).max() < TWIST
    for points in patch.meshes.values():
        assert -0.05 * way.get("scale", 1) < np.sort(points[:, 2] - ON_ROUGH(points))[3] < TWIST


def test_moves_and_strokes_land_on_the_image(rough, sow):
    project = (
        rough(count=600, radius=8).move_plant("Seed", 0, (30, -20, 500)).move_plant("Seed", 1, (99, 5, 0))
    )
    positions = sow(project.paint("Seed", [(2, 1, -300)], radius=3)).positions
    assert np.allclose(positions[:2, :2], [(30, -20), (75, 5)])
    assert np.allclose(positions[:, 2], ON_ROUGH(positions), atol=TWIST)
    assert 1.5 < np.linalg.norm(positions[:, :2] - (2, 1), axis=1).min() < 3


def between(project, kind, **settings):
    return (
        project.add(kind, "Between", **settings)
        .connect("Ground", "Between")
        .connect("Between", "Seed", "ground")
    )


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_image_follows_a_transform_and_a_material(rough, sow, mirror):
    moves = {"translate": (500, 20, 7), "rotate": (0, 0, 30), "scale": (2 * mirror, 1, 3)}
    project = between(rough(count=200, region="ground", max_slope=80), "Transform", **moves)
    patch = sow(project.add("Material").connect("Between", "Material").connect("Material", "Seed", "ground"))
    turn = trimesh.transformations.rotation_matrix(np.radians(30), (0, 0, 1))[:3, :3]
    local = (patch.positions - moves["translate"]) @ turn / moves["scale"]
    assert len(local) == 200 and not patch.warnings
    assert 70 < np.abs(local[:, :2]).max() <= 75
    assert np.allclose(local[:, 2], ON_ROUGH(local), atol=TWIST)


def test_merged_tiles_are_each_sampled_in_full(rough, sow):
    project = between(rough(count=400, region="ground"), "Merge").add("Transform", translate=(150, 0, 2))
    positions = sow(project.connect("Ground", "Transform").connect("Transform", "Between")).positions
    east = positions[:, :1] > 75
    assert 0.4 < east.mean() < 0.6
    local = positions - east * (150, 0, 2)
    assert np.allclose(local[:, 2], ON_ROUGH(local), atol=TWIST)


@pytest.mark.parametrize(("kind", "settings"), [("Transform", {"rotate": (20, 0, 0)}), ("Distort", {})])
def test_a_reshaped_heightmap_is_a_mesh_and_says_if_that_is_coarse(rough, sow, kind, settings):
    project = between(rough(count=5, radius=20), kind, **settings)
    patch = sow(project)
    (warning,) = patch.warnings
    assert "mesh of Ground, which is 27 times coarser" in warning
    triangles = patch.geometry.positions[patch.geometry.triangles].astype(float)
    for site in sites(patch):
        nearest = trimesh.triangles.closest_point(triangles, np.tile(site, (len(triangles), 1)))
        assert np.linalg.norm(nearest - site, axis=1).min() < 1e-4
    assert not sow(project.set("Ground.resolution", 200)).warnings


def test_the_mesh_of_a_large_image_has_every_pixel_round_its_focus(tmp_path):
    hills(1501, 1501).astype("f4").tofile(tmp_path / "a.r32")
    x, y, _ = mesh_of(tmp_path / "a.r32", size=15, focus=(3, -2, 0)).positions.T
    assert len(x) < 400**2
    assert ((np.abs(x - 3) < 0.405) & (np.abs(y + 2) < 0.405)).sum() == 81**2


def test_an_array_is_copied_and_cannot_be_saved(pegs, sow, tmp_path):
    metres = np.ma.masked_less([[5.0, 5, -1], [5, 5, -1], [5, 5, -1]], 0).astype("f4")
    project = pegs(region="ground").with_ground(metres)
    metres[:] = 0
    x, _, z = sow(project).positions.T
    assert (x <= 0).all() and (z == 5).all()
    with pytest.raises(SporelingError, match=r"an array handed in from code cannot be saved. Write it"):
        project.save(tmp_path / "a.plant")
    assert not list(tmp_path.glob("*a.plant*"))


@pytest.mark.parametrize("array", [[1, 2], [[1, 2], [3]], np.zeros((2, 2, 2)), [["a", "b"]] * 2, None, 5])
def test_what_is_no_grid_of_heights_is_refused(pegs, array):
    with pytest.raises(SporelingError, match="a 2-D array with"):
        pegs().with_ground(array)


@pytest.mark.parametrize(
    ("settings", "share_on_the_left"),
    [
        ({}, 0.299 / (0.299 + 0.587)),
        ({"mask_channel": "red"}, 1),
        ({"mask_channel": "green"}, 0),
        ({"mask_channel": "red", "mask_invert": True}, 0),
    ],
)
def test_a_splat_map_masks_by_its_colour_or_by_a_channel(pegs, sow, settings, share_on_the_left):
    project = pegs(count=1000, region="rectangle", min_separation=0, mask=INPUTS / "splat.png", **settings)
    left = sow(project).positions[:, 0] < 0
    assert left.mean() == pytest.approx(share_on_the_left, abs=0.05 * (not settings))


def test_a_raw_mask_names_its_own_settings(pegs, sow, tmp_path):
    np.repeat([65535, 0], 3).astype("<u2").tofile(tmp_path / "a.r16")
    project = pegs(region="rectangle", mask=tmp_path / "a.r16")
    with pytest.raises(SporelingError, match="Set mask_raw_width"):
        sow(project)
    project = project.set("Seed.mask_raw_width", 3)
    assert (sow(project).positions[:, 1] > 0).all()
    assert (sow(project.set("Seed.mask_flip", True)).positions[:, 1] < 0).all()


def test_a_project_of_release_1_reads_its_images_as_it_did(pegs, sow, tmp_path):
    (tmp_path / "mask.png").write_bytes(png(np.array([[[255, 0, 0, 0], [50, 0, 0, 200]]], np.uint8)))
    project = pegs(region="ground", mask=tmp_path / "mask.png").with_ground(INPUTS / "metres.tif")
    project.save(path := tmp_path / "old.plant")
    path.write_text(json.dumps({**json.loads(path.read_text()), "version": 1}))
    x, _, z = sow(plants.load(path)).positions.T
    assert (x > 0).all() and np.allclose(z, 1)


def test_a_raw_ground_is_packed_watched_and_read_again(pegs, sow, tmp_path):
    ramp = tmp_path / "ramp.r16"
    shutil.copy(INPUTS / "ramp.r16", ramp)
    project = pegs().with_ground(ramp)
    before = sow(project).positions
    assert ramp in dependencies.files_read(project._document)
    plants.pack(project, tmp_path / "packed")
    np.zeros(9, "u2").tofile(ramp)
    assert not sow(project).positions[:, 2].any()
    assert np.array_equal(sow(plants.load(next((tmp_path / "packed").glob("*.plant")))).positions, before)

"""Painted maps, and the atlases that hold them."""

import pickle

import numpy as np
import pytest
from PIL import Image

import plants
from plants.build import Build
from plants.geometry.colour import to_linear
from plants.scene.cells import COMPACT, AtlasPlan
from plants.texturing import finish, part_patterns


def painted(**settings):
    project = plants.Project().add("Part", **{"part": "cap", "shapes": ["dome"], "grain": 0, **settings})
    return Build(project._document).geometry.materials[0]


def scene_of(project, **plan):
    return Build(project._document, plan=AtlasPlan(**plan)).scene


def test_materials_are_split_by_render_state_and_a_mushroom_patch_has_one():
    assert [len(scene_of(plants.load("mushroom").randomised(n)).materials) for n in range(4)] == [1] * 4
    project = plants.Project().add("Part", "Cap", part="cap")
    project = project.add("Part", "Leaf", kit="flower", part="leaf", outline="leaf", two_sided=True)
    scene = scene_of(project.connect("Leaf", "Cap"))
    assert [(m.state.two_sided, m.cutout) for m in scene.materials] == [(False, False), (True, True)]
    assert (
        np.count_nonzero(scene.fixed.face_materials == 0) == scene_of(project.remove("Leaf")).triangle_count
    )


def test_a_spots_normals_lean_away_from_its_middle_with_green_up():
    spot = painted(pattern="spots", pattern_count=1, pattern_strength=1, colour="black", pattern_colour="white",
                   base_reach=0, tip_reach=0)  # fmt: skip
    rows, columns = np.nonzero(spot.texture.pixels[..., 0] > 127)
    normals = spot.maps.normal.pixels[rows, columns, :3] / 127.5 - 1
    assert np.allclose(np.linalg.norm(normals, axis=1), 1, atol=0.02)
    rim = np.hypot(*normals[:, :2].T) > 0.2
    outward = np.column_stack([columns - columns.mean(), rows.mean() - rows])[rim]
    assert rim.sum() > 50 and ((normals[rim, :2] * outward).sum(axis=1) > 0).all()


def test_furrows_are_deeper_darker_and_duller_with_more_bump():
    flat, slight, deep = (painted(pattern="bark", bump=bump, roughness=0.4) for bump in (0, 0.3, 1))
    assert flat.maps.normal is None and (flat.maps.orm.pixels[..., 0] == 255).all()
    assert deep.maps.normal.pixels[..., 0].std() > 2 * slight.maps.normal.pixels[..., 0].std() > 0
    furrows = np.asarray(part_patterns.pattern_mask("disc", "bark", 30)) > 200
    occlusion, roughness = (deep.maps.orm.pixels[..., channel] for channel in (0, 1))
    assert occlusion[furrows].mean() < occlusion[~furrows].mean() - 30
    assert roughness[furrows].mean() > roughness.min() + 30 and roughness.min() == 102


def test_every_pattern_has_a_relief():
    assert part_patterns.RELIEFS.keys() == part_patterns.PATTERNS.keys()


def test_only_a_two_sided_leaf_lets_light_through_and_less_at_its_veins():
    leaf = {"kit": "flower", "part": "leaf", "shapes": ["lance"], "pattern": "midrib", "translucency": 0.6}
    through = painted(**leaf, two_sided=True).maps.orm.pixels[120, :, 3]
    assert through[5] == 153 and through[len(through) // 2] < 90
    assert not painted(**leaf).maps.orm.pixels[..., 3].any()


@pytest.mark.parametrize(
    ("area", "bright", "dark"), [("tip", (120, 2), (120, 120)), ("base", (120, 120), (120, 2))]
)
def test_a_cap_glows_where_it_is_told(area, bright, dark):
    glow = painted(emission="#00ff80", emission_strength=2, emission_area=area).maps.emission.pixels
    assert glow[bright][1] > 220 and glow[dark][1] < 20 and not glow[..., 0].any()
    assert painted(emission="#00ff80").maps.emission is None


@pytest.mark.parametrize("plan", [AtlasPlan(), COMPACT, AtlasPlan(64), AtlasPlan(2048)])
def test_each_part_finds_its_own_colour_roughness_and_glow_in_the_atlas(plan):
    project = plants.Project().add("Merge")
    looks = [("#ff0000", 0.2, 0), ("#00ff00", 0.6, 1), ("#0000ff", 1.0, 4)]
    plain = {"grain": 0, "base_reach": 0, "tip_reach": 0, "autumn": 0, "emission": "white"}
    for number, (colour, roughness, strength) in enumerate(looks):
        kind, extra = ("Material", {"emission": "white"}) if number == 1 else ("Part", plain)
        project = project.add(
            kind, str(number), colour=colour, roughness=roughness, emission_strength=strength, **extra
        )
        project = project.connect(str(number), "Merge")
    scene = Build(project.add("Box").connect("Box", "1")._document, plan=plan).scene
    (atlas,), uv = scene.materials, scene.fixed.points["uv"][scene.fixed.triangles].mean(axis=1)
    maps = pickle.loads(pickle.dumps(atlas)).maps
    glow = to_linear(maps.emission.texels(uv)[:, 0] / 255) * atlas.emission_strength
    found = np.column_stack(
        [atlas.texture.texels(uv)[:, :3].argmax(axis=1), maps.orm.texels(uv)[:, 1] / 255, glow]
    )
    assert {tuple(row) for row in found.round(1).tolist()} == {(n, r, s) for n, (_, r, s) in enumerate(looks)}


def test_building_a_scene_paints_no_map_and_a_new_colour_paints_none_again():
    finish._paint_maps.cache_clear()
    first, second = (scene_of(plants.load("porcini").set("Cap.colour", colour)) for colour in ("red", "blue"))
    assert finish._paint_maps.cache_info().misses == 0
    assert first.materials[0].maps.normal
    painted_once = finish._paint_maps.cache_info().misses
    assert second.materials[0].maps.normal and finish._paint_maps.cache_info().misses == painted_once


@pytest.mark.parametrize("size", [128, 2048])
def test_texture_size_sets_the_atlas(size, tmp_path):
    plants.generate("bonnet").export(tmp_path / "a.obj", texture_size=size)
    assert Image.open(next(tmp_path.glob("*atlas.png"))).size == (size, size)


def test_a_large_atlas_is_painted_afresh_and_not_enlarged():
    project = plants.Project().add(
        "Part", part="cap", shapes=["dome"], pattern="spots", scale=50, pattern_strength=1
    )
    small, large = (
        scene_of(project, size=size).materials[0].texture.pixels[..., 0].astype(int) for size in (256, 1024)
    )
    assert np.abs(np.diff(large)).max() > 0.8 * np.abs(np.diff(small)).max()


def test_texture_size_also_limits_a_texture_of_its_own():
    (ground,) = scene_of(plants.Project().add("Noise Terrain"), size=128).materials
    assert ground.texture.pixels.shape == (128, 128, 4)


@pytest.mark.parametrize("size", [1000, 32])
def test_a_texture_size_that_is_no_power_of_two_is_refused(size, tmp_path):
    with pytest.raises(plants.SporelingError, match="power of two"):
        plants.generate_files("bonnet", tmp_path / "a.glb", texture_size=size)


def test_cracks_tile_without_a_seam():
    box = plants.Project().add("Box").add("Material", paint="cracks", tiling=2).connect("Box", "Material")
    (stone,) = scene_of(box).materials
    for pixels in (stone.texture.pixels.astype(int), stone.maps.normal.pixels.astype(int)):
        assert np.abs(pixels[0] - pixels[-1]).mean() < 2 * np.abs(np.diff(pixels, axis=0)).mean()

"""Every built-in template, over many rolls."""

from functools import cache

import numpy as np
import pytest
from scipy import ndimage

import plants
from plants.base import folders
from plants.build import Build
from scripts import gallery

NAMES = sorted(path.stem for path in folders.shipped("templates").glob("*.plant"))
CATEGORIES = {name: plants.load(name)._document.category for name in NAMES}
LIVING = [name for name in NAMES if CATEGORIES[name] in ("Plants", "Mushrooms")]
COVER = [name for name in NAMES if CATEGORIES[name] == "Ground cover"]

# The most triangles in one plant, by template or else by category; for the rest, in the whole result.
BUDGETS = {
    "Mushrooms": 1500,
    "bracket-fungus": 2000,  # with its stump
    "puffball": 3000,
    "Plants": 500,
    "grass": 300,
    "reeds": 600,
    "fern": 3000,
    "shrub": 4000,
    "cactus": 3000,
    "succulent": 1600,
    "log": 1500,
    "ivy": 20_000,  # with its ruin
    "moss": 24_000,  # on a log and up to seven stones
    "Trees": 15_000,
    "Ground cover": 48,
    "bracken": 100,
    "bush": 2500,
    "Models": 100_000,
    "Landscapes": 500_000,
}
ROLLS = {
    "mushroom": 20,
    "glow-cap": 8,
    "flower": 25,
    "Mushrooms": 5,
    "Plants": 8,
    "Trees": 2,  # tests/trees has more
    "Ground cover": 2,
    "Models": 3,
    "Landscapes": 2,
}


def setting_for(name, table):
    return table.get(name, table[CATEGORIES[name]])


def built(project):
    return Build(project._document)


@cache
def few(name, roll=0, **controls):
    project = plants.load(name)
    project = (project.randomised(roll) if roll else project).set("Seed.count", 3)
    for control, value in controls.items():
        project = project.set(f"Controls.{control}", value)
    return built(project)


def each_plant(scene):
    """The (n, 3, 3) triangles of every plant, at the origin."""
    for pool in scene.pools:
        mesh = pool.prototypes
        owners = mesh.plants[mesh.triangles[:, 0]]
        for plant in range(pool.variants):
            yield mesh.positions[mesh.triangles[owners == plant]]


def loose_pieces(triangles, cells=80):
    """How many pieces of a plant reach neither the ground nor the rest, judged on a grid of cubes."""
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    cell = (high - low).max() / cells
    corners = (triangles - low) / cell
    steps = np.ceil(np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1) / 2).astype(int)
    filled = np.zeros(np.ceil((high - low) / cell).astype(int) + 2, bool)
    for step in np.unique(steps):
        a, b = np.triu_indices(2 * step + 2)
        weights = np.column_stack([a, b - a, 2 * step + 1 - b]) / (2 * step + 1)
        filled[tuple((weights @ corners[steps == step]).reshape(-1, 3).astype(int).T)] = True
    labels, count = ndimage.label(filled, np.ones((3, 3, 3)))
    grounded = labels[:, :, : max(int(-low[2] / cell + 1.5), 0)]
    return count - np.count_nonzero(np.unique(grounded))


def mean_colour(scene):
    """Of the whole surface, from the texture and the vertex colours."""
    mesh = scene.pools[0].prototypes
    a, b, c = mesh.positions[mesh.triangles.T]
    pixels = scene.materials[0].texture.pixels
    u, v = mesh.points["uv"][mesh.triangles].mean(axis=1).T
    rows, columns = ((1 - v) * (len(pixels) - 1)).astype(int), (u * (pixels.shape[1] - 1)).astype(int)
    colours = pixels[rows, columns, :3] * mesh.points["colour"][mesh.triangles[:, 0]]
    return np.average(colours, axis=0, weights=np.linalg.norm(np.cross(b - a, c - a), axis=1))


def test_the_library_is_whole():
    assert set(LIVING) >= {
        *("fern", "grass", "flower", "daisy", "bluebell", "reeds", "clover", "succulent", "cactus", "shrub"),
        *("morel", "bracket-fungus", "log", "leaf-litter"),
    }


@pytest.mark.parametrize("name", [name for name in NAMES if CATEGORIES[name] != "Levels"])  # see tests/levels
def test_every_roll_is_finite_whole_and_within_budget(name):
    project, budget = plants.load(name), setting_for(name, BUDGETS)
    assert project._document.title
    assert project._document.description
    for roll in range(setting_for(name, ROLLS)):
        build = built(project.randomised(roll) if roll else project)
        scene = build.scene
        assert not build.notes, roll
        assert scene.triangle_count > 0, roll
        for mesh in (scene.fixed, *(pool.prototypes for pool in scene.pools)):
            assert all(np.isfinite(column).all() for column in mesh.points.values()), roll
            if len(mesh):
                assert np.abs(np.linalg.norm(mesh.points["normal"], axis=1) - 1).max() < 1e-3, roll
        if name in LIVING:
            each = list(each_plant(scene))
            assert 100 <= max(map(len, each)) <= budget, roll
            assert loose_pieces(each[0]) == 0, roll
            assert len(scene.materials) == len({material.state for material in scene.materials}), roll
        elif name in COVER:
            assert 16 <= max(map(len, each_plant(scene))) <= budget, roll
        else:
            assert scene.triangle_count <= budget, roll
        if CATEGORIES[name] == "Landscapes":
            assert sum(len(pool.placements["id"]) for pool in scene.pools) > 100, roll


def test_a_cap_lifted_off_its_stem_would_be_noticed():
    scene = built(plants.load("morel").set("Cap.slide", 0.3).set("Controls.age", 1)).scene
    assert loose_pieces(next(each_plant(scene))) == 1


@pytest.mark.parametrize("control", ["age", "health", "season"])
@pytest.mark.parametrize("name", LIVING)
def test_each_control_changes_form_and_colour(name, control):
    builds = [few(name, **{"age": 0.6, control: value}) for value in (0, 1)]
    assert not builds[0].notes + builds[1].notes
    scenes = [build.scene for build in builds]
    assert np.abs(mean_colour(scenes[0]) - mean_colour(scenes[1])).max() > 1
    low, high = (np.concatenate(list(each_plant(scene))) for scene in scenes)
    # A plant that had only grown would match once both were made the same size.
    assert low.shape != high.shape or np.abs(low / low.max() - high / high.max()).max() > 0.01
    for scene in scenes:
        each = list(each_plant(scene))
        assert max(map(len, each)) <= setting_for(name, BUDGETS)
        assert loose_pieces(each[0]) == 0


@pytest.mark.parametrize("name", LIVING)
def test_lower_levels_are_lighter_and_keep_the_plant_s_size(name):
    build = few(name)
    full = build.scene.pools[0].prototypes
    for level, most in ((1, 0.5), (2, 0.25)):
        lower = build.level(level).pools[0].prototypes
        assert lower.triangle_count <= most * full.triangle_count
        np.testing.assert_allclose(np.ptp(lower.positions, axis=0), np.ptp(full.positions, axis=0), rtol=0.25)


@pytest.mark.parametrize("name", ["fern", "grass", "flower", "daisy", "bluebell", "reeds", "clover", "shrub"])
def test_wind_leaves_the_roots_still_and_moves_the_tips(name):
    mesh = few(name).scene.pools[0].prototypes
    wind, height = mesh.points["wind"], mesh.positions[:, 2]
    assert np.median(wind[np.abs(height) < 0.002]) < 0.05
    assert wind[height > 0.8 * height.max()].mean() > 0.3
    assert 0.99 * height.max() < mesh.points["_plant_size"].max() < 2.5 * height.max()


def test_mushroom_rolls_both_wet_and_dry_caps():
    roughness = [plants.load("mushroom").randomised(roll).get("Cap.roughness") for roll in range(30)]
    assert sum(value < 0.35 for value in roughness) >= 5 and sum(value > 0.75 for value in roughness) >= 5


@pytest.mark.parametrize("roll", [0, 1, 2])
def test_glow_cap_opens_at_night_and_glows_as_its_controls_say(roll):
    lit = few("glow-cap", roll, cap_light="red", gill_light="blue")
    red, green, blue, _ = lit.scene.materials[0].maps.emission.pixels.max(axis=(0, 1))
    assert lit.document.light == "night" and min(red, blue) > 128 and green == 0
    assert few("glow-cap", roll, glow=0).scene.materials[0].emission_strength == 0


def test_the_gallery_shows_every_template():
    text = gallery.PAGE.read_text("utf-8")
    assert [name for name in NAMES if f"`{name}`" not in text] == [], "run python -m scripts.gallery"

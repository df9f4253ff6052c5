"""Grounds with flipped faces, and with rocks in them."""

import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from scipy.spatial import ConvexHull

import plants
from plants.scatter.grounds.rays import VerticalRays

INPUTS = Path(__file__).parents[1] / "fixtures" / "inputs"


def sheet(size=10, z=0.0, at=(0, 0), cells=4):
    x, y = (np.mgrid[: cells + 1, : cells + 1].reshape(2, -1) / cells - 0.5) * size
    corner = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1, 1)
    faces = corner + np.array([[0, cells + 1, cells + 2], [0, cells + 2, 1]])
    return np.c_[x + at[0], y + at[1], np.full(len(x), z)], faces.reshape(-1, 3)


def ball(radius=2, at=(0, 0, 0)):
    mesh = trimesh.creation.icosphere(2, radius)
    return mesh.vertices + at, np.array(mesh.faces)


def block(size, at):
    mesh = trimesh.creation.box(size)
    return mesh.vertices + at, np.array(mesh.faces)


def only(mesh, wanted):
    return mesh[0], mesh[1][wanted(*mesh[0][mesh[1]].mean(axis=1).T)]


def dome(radius=2):
    return only(ball(radius), lambda x, y, z: z > -0.2 * radius)


def flipped(mesh, which=slice(None)):
    faces = mesh[1].copy()
    faces[which] = faces[which, ::-1]
    return mesh[0], faces


def doubled(mesh):
    return mesh[0], np.vstack([mesh[1][:, ::-1], mesh[1]])


def inside(points, vertices):
    """Whether each point is well inside the convex hull."""
    planes = ConvexHull(vertices).equations
    return (points @ planes[:, :3].T + planes[:, 3]).max(axis=1) < -1e-3


@pytest.fixture
def seed(pegs):
    return lambda **settings: pegs(**{"count": 600, "region": "ground", "scale": 0.1, **settings})


@pytest.fixture
def sites(seed, model, sow):
    def grown(*meshes, **settings):
        starts = np.cumsum([0, *(len(points) for points, _ in meshes)])
        faces = np.vstack([faces + start for (_, faces), start in zip(meshes, starts, strict=False)])
        path = model("ground", np.vstack([points for points, _ in meshes]), faces)
        patch = sow(seed(**settings).with_ground(path))
        assert patch.warnings == []
        return patch.positions

    return grown


def test_a_ground_that_partly_faces_down_gets_plants_all_over(seed, sow):
    x, y, _ = sow(seed(count=1000).with_ground(INPUTS / "flipped_part.gltf")).positions.T
    assert np.histogram2d(x, y, 5, [(-5, 5)] * 2)[0].min() > 20  # of 40


def test_no_plant_stands_inside_the_rock_in_the_floor(seed, sow):
    path = INPUTS / "rock_in_floor.obj"
    lines = path.read_text().split("o Hill")[1].splitlines()
    rock = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)[:, [0, 2, 1]]
    positions = sow(seed(count=400).with_ground(path)).positions
    assert len(positions) == 400 and not inside(positions, rock).any()
    assert (positions[:, 2] > 0.7 * rock[:, 2].max()).any()


@pytest.mark.parametrize(
    "ground",
    [
        [flipped(sheet())],
        [flipped(sheet(), slice(1, None, 3))],
        [flipped(sheet(), slice(6, None))],
        [doubled(sheet())],
        [
            flipped(sheet(5, at=(x, y))) if x > 0 else sheet(5, 0.01, (x, y))
            for x in (-2.5, 2.5)
            for y in (-2.5, 2.5)
        ],
        [flipped(block((10, 10, 1), (0, 0, -0.5)))],
    ],
    ids=["wholly", "here and there", "mostly", "doubled", "tiles", "inside-out slab"],
)
def test_flipped_grounds_are_evenly_covered(sites, ground):
    x, y, z = sites(*ground, max_slope=30).T
    assert np.histogram2d(x, y, 3, [(-5, 5)] * 2)[0].min() > 42  # of 67
    assert np.abs(z).max() < 0.02


def test_a_ground_that_is_mirrored_upside_down_gets_upright_plants(seed, model, sow):
    project = seed(align=1).add("Import Model", "Floor", file=model("floor", *sheet()))
    project = project.add("Transform", scale=(1, 1, -1)).connect("Floor", "Transform")
    patch = sow(project.connect("Transform", "Seed", "ground"))
    assert len(patch.ids) == 600 and np.allclose(patch.rotations[:, 2, 2], 1)


ROCKS = {
    "closed": [ball(at=(0, 0, 0.5))],
    "open below": [dome()],
    "inside out": [flipped(ball(at=(0, 0, 0.5)))],
    "open and inside out": [flipped(dome())],
    "partly flipped": [flipped(ball(), slice(0, None, 3))],
    "doubled": [doubled(ball(at=(0, 0, 2.1)))],
    "overlapping": [ball(at=(-1, 0, 0)), ball(at=(1, 0, 1)), dome(1.5)],
    "resting exactly on it": [block((3, 3, 2), (0, 0, 1))],
    "stacked": [block((3, 3, 1), (0, 0, z)) for z in (0.5, 1.5, 2.5)],
}


@pytest.mark.parametrize("floor", [sheet(), flipped(sheet())], ids=["floor", "flipped floor"])
@pytest.mark.parametrize("rocks", ROCKS.values(), ids=ROCKS)
def test_plants_grow_on_rocks_and_round_them_but_never_inside(sites, floor, rocks):
    positions = sites(floor, *rocks, max_slope=60)
    assert not any(inside(positions, points).any() for points, _ in rocks)
    top = max(points[:, 2].max() for points, _ in rocks)
    assert (positions[:, 2] > top - 0.5).sum() > 10 and (np.abs(positions[:, 2]) < 1e-6).sum() > 300
    for points, _ in rocks if len(rocks) == 1 else ():  # nor on the inner side of its bottom
        assert not ((positions[:, 2] > 1e-6) & (positions[:, 2] < points[:, 2].mean())).any()


def test_clumps_stay_out_of_rocks_too(sites):
    assert not inside(sites(sheet(), ball(), clumping=0.9, count=200), ball()[0]).any()


def test_nothing_grows_on_a_rock_that_is_deep_underground(sites):
    assert np.allclose(sites(sheet(), ball(1, (0, 0, -4)))[:, 2], 0)


TUNNEL = only(flipped(block((10, 4, 3), (0, 0, 1.5))), lambda x, y, z: np.abs(x) < 4)


@pytest.mark.parametrize(
    ("ground", "bare"),
    [
        ([sheet(), block((10, 4, 0.5), (0, 0, 3.25))], 3),
        ([sheet(), flipped(sheet(4, 3)), sheet(4, 3.5)], 3),
        ([sheet(), flipped(sheet(4, 3))], 3),
        ([TUNNEL], 3),
        ([block((12, 12, 8), (0, 0, 1)), flipped(block((10, 10, 3), (0, 0, 1.5)))], 3),
        ([sheet(), flipped(block((30, 30, 6), (0, 0, 0)))], 3),
    ],
    ids=["bridge", "bridge of sheets", "ceiling", "tunnel", "sealed cave", "sky box"],
)
def test_real_undersides_stay_bare_and_plants_grow_beneath_them(sites, ground, bare):
    x, y, z = sites(*ground, max_slope=30, min_height=-1).T
    assert not np.isclose(z, bare).any()
    assert ((np.abs(x) < 2) & (np.abs(y) < 2) & np.isclose(z, 0)).sum() > 20


def test_a_layer_can_still_ask_for_the_underside_of_a_rock(sites):
    assert (sites(sheet(), ball(at=(0, 0, 3)), min_slope=120, max_slope=180, count=50)[:, 2] < 2.2).all()


def test_rocks_that_another_seed_scattered_are_solid(seed, model, sow):
    project = seed().add("Import Model", "Floor", file=model("floor", *sheet())).add("Box", size=2)
    project = project.add("Seed", "Rocks", count=6, radius=3.5, rotation=0).connect("Box", "Rocks")
    project = project.connect("Floor", "Rocks", "ground").add("Merge").connect("Floor", "Merge")
    project = project.connect("Rocks", "Merge").connect("Merge", "Seed", "ground")
    positions, rocks = sow(project).positions, sow(project, seed="Rocks").meshes
    assert len(rocks) == 6 and not any(inside(positions, corners).any() for corners in rocks.values())
    assert (positions[:, 2] > 0.5).sum() > 50


def test_a_sound_ground_gets_the_same_plants_either_way(seed, sow):
    project = seed().add("Noise Terrain", depth=1, resolution=20).connect("Noise Terrain", "Seed", "ground")
    assert np.array_equal(sow(project).positions, sow(project.set("Seed.repair_ground", False)).positions)


def test_a_project_of_release_1_keeps_its_bare_part_until_it_is_given_a_ground_again(seed, sow, tmp_path):
    seed().with_ground(INPUTS / "flipped_part.gltf").save(path := tmp_path / "old.plant")
    path.write_text(json.dumps({**json.loads(path.read_text()), "version": 1}))

    def bare_share(project):
        return np.mean(np.histogram2d(*sow(project).positions[:, :2].T, 5, [(-5, 5)] * 2)[0] == 0)

    assert bare_share(plants.load(path)) == 0.4
    assert bare_share(plants.load(path).with_ground(INPUTS / "flipped_part.gltf")) == 0
    assert plants.load("bonnet").get("Seed.repair_ground")


def test_rays_meet_what_a_search_of_every_triangle_does():
    chance = np.random.default_rng(1)
    corners = chance.normal(size=(300, 1, 3)) + chance.normal(size=(300, 3, 3)) * chance.lognormal(
        -1, 1, (300, 1, 1)
    )
    points = chance.normal(size=(200, 3)) * 2
    edges = (corners[:, 1:, :2] - corners[:, :1, :2]).transpose(0, 2, 1)
    shares = np.linalg.solve(edges, (points[:, None, :2] - corners[:, 0, :2])[..., None])[..., 0]
    expected = np.argwhere((shares.min(axis=2) > 0) & (shares.sum(axis=2) < 1))
    hits = VerticalRays(corners).hits(points)
    assert len(expected) > 100 and sorted(np.c_[hits.point, hits.triangle].tolist()) == expected.tolist()

from collections import Counter
from itertools import product

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import plants
from plants.build import Build
from plants.graph.context import Context
from plants.graph.evaluator import Evaluator
from plants.graph.scope import Scope
from plants.modelling.greedy import mesh_blocks
from plants.scene.bake import bake
from tests.modelling.measures import area, area_vector, bounds, build, n, polygons, project_of, volume


def naive_faces(blocks):
    """The lowest corner, the direction and the type of each block's face that touches air."""
    faces, padded = Counter(), np.pad(blocks, 1)
    for cell in np.argwhere(blocks):
        for step in (*np.eye(3, dtype=int), *-np.eye(3, dtype=int)):
            if not padded[tuple(cell + step + 1)]:
                faces[tuple(cell + step.clip(0)), tuple(step), blocks[tuple(cell)]] += 1
    return faces


def unit_faces(mesh, shift=0):
    faces = Counter()
    for quad, kind in zip(polygons(mesh), mesh.face_data["block"], strict=True):
        low, high = (np.rint(end + shift).astype(int) for end in (quad.min(axis=0), quad.max(axis=0)))
        step = tuple(np.sign(area_vector(quad)).astype(int))
        faces.update((cell, step, kind) for cell in product(*map(range, low, np.maximum(high, low + 1))))
    return faces


def meshed(blocks, chunk=None):
    return mesh_blocks(np.asarray(blocks, np.uint8), chunk, lambda count: None)


@pytest.mark.parametrize(("seed", "chunk"), [(0, None), (1, 4), (2, 3), (3, 1)])
def test_the_greedy_surface_is_exactly_the_naive_one(seed, chunk):
    blocks = np.random.default_rng(seed).choice(3, (9, 7, 6), p=(0.3, 0.6, 0.1))
    assert unit_faces(meshed(blocks, chunk)) == naive_faces(blocks)


def test_faces_merge_only_within_a_type_and_a_chunk():
    solid = np.ones((4, 4, 3))
    assert len(meshed(solid).faces) == 6
    # Four chunks, each with a top, a bottom and two outer walls: none between chunks.
    chunked = meshed(solid, 2)
    assert Counter(chunked.face_data["tile"].tolist()) == dict.fromkeys(range(4), 4)
    solid[2:] = 2
    assert len(meshed(solid).faces) == 10
    assert not len(meshed(solid * 0).faces)


def test_a_rectangle_grows_through_a_wider_row():
    # The narrow first row carries on through the second, as the classic mesher's does.
    blocks = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]])[..., None]
    tops = [quad for quad in polygons(meshed(blocks)) if area_vector(quad)[2] > 0]
    assert sorted(area_vector(quad)[2] for quad in tops) == [1, 1, 3]


def test_uvs_count_blocks_and_stand_upright_on_walls():
    mesh = meshed(np.ones((2, 3, 5)))
    for quad, uv in zip(polygons(mesh), mesh.points["uv"].reshape(6, 4, 2), strict=True):
        assert np.linalg.norm(quad - quad[0], axis=1) == approx(np.linalg.norm(uv - uv[0], axis=1))
        assert area_vector(np.column_stack([uv, np.zeros(4)]))[2] > 0
        assert area_vector(quad)[2] or (uv[:, 1] == quad[:, 2]).all()


def land(**settings):
    evaluator, scope = (
        Evaluator(project_of(n("Voxel Terrain", named="Land", **settings))._document),
        Scope.root(0),
    )
    node = evaluator.document.node("Land")
    return evaluator.resolve(node, scope).blocks(
        Context(evaluator, node, scope)
    ), evaluator.evaluate().geometry


def test_terrain_has_the_surface_of_its_blocks_and_a_tiling_material_for_each_type():
    blocks, mesh = land(width=24, depth=22, height=10, chunk=8, block_size=1, hill_size=16, trees=1)
    assert unit_faces(mesh, (12, 11, 0)) == naive_faces(blocks)
    assert set(np.unique(blocks)) == set(range(9)) and len(set(mesh.face_data["tile"])) == 9
    assert volume(mesh) == approx(np.count_nonzero(blocks))
    scene = bake(mesh)
    assert len(scene.materials) == 9 and scene.fixed.points["uv"].max() == 8


def test_gentle_terrain_of_one_material_saves_ten_times_the_vertices():
    blocks, mesh = land(width=128, depth=128, height=64, layers=False, relief=0.1, hill_size=64, octaves=1)
    air = np.pad(blocks, 1) == 0
    walls = sum(np.count_nonzero(np.diff(air, axis=axis)) for axis in range(3))
    underside = 128 * 128
    assert 4 * (walls - underside) >= 10 * len(mesh)


def test_a_box_becomes_exactly_its_own_blocks_with_no_hollow():
    blocks = build(n("Voxelise", n("Box", size=(1, 2, 3)), block_size=0.25))
    assert (len(blocks.faces), volume(blocks), area(blocks)) == (6, approx(6), approx(22))
    assert bounds(build(n("Voxelise", n("Box", size=(4, 1, 1)), resolution=2))).tolist() == [
        [-2] * 3,
        [2] * 3,
    ]


def test_a_voxel_ball_encloses_the_ball_within_a_block():
    ball = build(n("Voxelise", n("Cube Sphere", radius=1, resolution=12), block_size=0.1))
    assert 4 / 3 * np.pi < volume(ball) < 4 / 3 * np.pi * 1.1**3
    assert np.linalg.norm(ball.positions, axis=1).min() > 0.9


def test_a_thin_wire_becomes_an_unbroken_column():
    wire = n("Wire", n("Line", start=(0.05, 0.05, 0), end=(0.05, 0.05, 1), segments=1), radius=0.001)
    assert volume(build(n("Voxelise", wire, block_size=0.1))) == approx(10 * 0.1**3)


def test_blocks_take_their_colours_from_the_texture_and_skip_its_holes(tmp_path):
    Image.fromarray(np.array([[(255, 0, 0, 255), (0, 0, 255, 255), (0, 255, 0, 0)]], np.uint8)).save(
        tmp_path / "a.png"
    )
    leaf = n("Material", n("Grid", width=6, depth=2), image=tmp_path / "a.png", cutout=True)
    blocks = build(n("Voxelise", leaf, block_size=1))
    assert volume(blocks) == approx(8)
    for quad, number in zip(polygons(blocks), blocks.face_materials, strict=True):
        assert blocks.materials[number].colour == ((1, 0, 0) if quad[:, 0].mean() < -1 else (0, 0, 1))


def test_blocks_take_vertex_colours_where_there_is_no_texture():
    painted = n("Add Attribute", n("Box"), name="colour", type="vector", vector=(1, 0, 0))
    blocks = build(n("Voxelise", n("Material", painted, colour="#ffffff"), block_size=0.5))
    assert [material.colour for material in blocks.materials] == [(1, 0, 0)]


@pytest.mark.parametrize("name", ["voxel-terrain", "voxel-mushroom"])
def test_lower_levels_are_wider_blocks_in_the_same_chunks(name):
    levels = Build(plants.load(name)._document)

    def mesh_at(level):
        scene = levels.level(level)
        return scene.pools[0].prototypes if scene.pools else scene.fixed

    full = mesh_at(0)
    for level, most in ((1, 0.6), (2, 0.3)):
        mesh = mesh_at(level)
        assert mesh.triangle_count < most * full.triangle_count
        assert np.abs(mesh.points["normal"]).max(axis=1).min() > 0.999
        assert np.ptp(mesh.positions, axis=0) == approx(np.ptp(full.positions, axis=0), rel=0.3)
        assert set(mesh.face_data.get("tile", ())) == set(full.face_data.get("tile", ()))

from dataclasses import replace

import numpy as np
import pytest

from plants import SporelingError
from plants.geometry import hashing, normals, vectors
from plants.geometry.combine import PlantIndex, compact, merge, repeat, take_faces
from plants.geometry.material import Material
from plants.geometry.model import Chains, Geometry
from plants.geometry.noise import noise
from plants.geometry.seams import join_seams, split_seams
from plants.geometry.transform import deform, transform, transform_plants
from plants.geometry.triangulate import triangulate

TETRAHEDRON = Geometry.of(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]
)
SQUARE = Geometry.of([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2, 3]])


def volume(geometry):
    return np.linalg.det(geometry.positions[geometry.triangles]).sum() / 6


def test_geometry_cannot_be_changed_in_place():
    with pytest.raises(ValueError, match="read-only"):
        SQUARE.positions[0] = 1


def test_merging_fills_missing_columns_and_shares_materials():
    red = Material(colour=(1, 0, 0))
    painted = SQUARE.with_points(colour=np.zeros((4, 3), np.float32)).with_material(red)
    merged = merge([painted, TETRAHEDRON, painted])
    assert merged.points["colour"][:, 0].tolist() == [0] * 4 + [1] * 4 + [0] * 4
    assert [merged.materials[n] == red for n in merged.face_materials] == [True, *[False] * 4, True]
    assert merged.faces.indices[-4:].tolist() == [8, 9, 10, 11]


def test_merging_a_number_with_a_vector_names_the_attribute():
    with pytest.raises(SporelingError, match="'mass'"):
        merge([SQUARE.with_points(mass=np.zeros(4)), SQUARE.with_points(mass=np.zeros((4, 3)))])


def test_plants_are_copied_out_of_a_mixed_batch_whole():
    batch = merge([repeat(TETRAHEDRON, np.array([1, 0])), repeat(SQUARE, np.array([1]))])
    batch = transform_plants(batch, np.array([np.eye(3), 2 * np.eye(3)]), np.zeros((2, 3)))
    copies = triangulate(PlantIndex(batch, 2).copies(np.array([1, 0, 1])))
    owners = copies.plants[copies.triangles]
    assert (owners == owners[:, :1]).all()
    volumes = [volume(compact(take_faces(copies, owners[:, 0] == plant))) for plant in range(3)]
    assert volumes == pytest.approx([8 / 6, 1 / 6, 8 / 6])


def test_a_mirrored_mesh_is_not_inside_out():
    mirrored = transform(normals.with_normals(TETRAHEDRON), np.diag([-1, 1, 1]))
    assert volume(mirrored) == pytest.approx(1 / 6)
    assert mirrored.points["normal"][1] == pytest.approx([-1, 0, 0], abs=1e-6)


def test_normals_stay_square_to_a_stretched_surface_and_of_unit_length():
    slope = normals.with_normals(Geometry.of([[0, 0, 0], [1, 0, 1], [0, 1, 0]], [[0, 1, 2]]))
    stretched = transform(slope, np.diag([400, 100, 300]))
    assert stretched.points["normal"][0] == pytest.approx([-0.6, 0, 0.8], abs=1e-6)


def test_a_stored_normal_turns_with_the_surface_under_it():
    tilted = SQUARE.with_points(normal=np.tile(np.float32([0.6, 0, 0.8]), (4, 1)))
    stood_up = deform(tilted, tilted.positions[:, [0, 2, 1]])
    assert stood_up.points["normal"][0] == pytest.approx([0.6, -0.8, 0], abs=1e-6)


@pytest.mark.parametrize("start", range(6))
def test_concave_polygons_keep_their_area(start):
    corner = [[0, 0, 0], [2, 0, 0], [2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0]]
    dart = [[0, 0, 0], [2, 1, 0], [0, 2, 0], [1, 1, 0]]
    for outline, area in ((corner, 3), (dart, 1)):
        cut = triangulate(Geometry.of(np.roll(outline, start, axis=0), [range(len(outline))]))
        assert len(cut.faces) == len(outline) - 2
        assert (normals.face_vectors(cut)[:, 2] >= 0).all()
        assert normals.face_vectors(cut)[:, 2].sum() == pytest.approx(area)


def test_a_uv_seam_is_split_for_export_and_joined_for_bending():
    uv = np.float32([[0, 0], [1, 0], [1, 1], [5, 5], [1, 1], [0, 1]])
    seamed = replace(SQUARE, faces=Chains.of([[0, 1, 2], [0, 2, 3]])).with_corners(uv=uv)
    split = split_seams(seamed)
    assert len(split) == 5
    assert np.array_equal(split.points["uv"][split.faces.indices], uv)
    joined = join_seams(split)
    assert len(joined) == 4
    assert np.array_equal(joined.at_corners("uv"), uv)


def test_rotations_agree_with_scipy():
    from scipy.spatial.transform import Rotation

    turn = Rotation.from_euler("xyz", [10, 50, -70], degrees=True)
    assert vectors.from_euler([10, 50, -70]) == pytest.approx(turn.as_matrix())
    assert vectors.from_quaternions(turn.as_quat()[None] * 3)[0] == pytest.approx(turn.as_matrix())
    assert vectors.between((0, 0, 1), (0, 0, -1)) @ (0, 0, 1) == pytest.approx([0, 0, -1])


def test_hashed_chances_are_even_and_unrelated():
    a, b = (hashing.uniform(label, np.arange(40_000)) for label in "ab")
    assert np.histogram(a, 10, (0, 1))[0] == pytest.approx(4000, rel=0.06)
    assert abs(np.corrcoef(a, b)[0, 1]) < 0.02
    assert abs(np.corrcoef(a[1:], a[:-1])[0, 1]) < 0.02


@pytest.mark.parametrize("kind", ["perlin", "opensimplex"])
def test_noise_is_smooth_bounded_and_its_own_for_each_seed(kind):
    path = np.linspace((-20, -7, 3), (20, 9, -11), 40_000)
    first, second = (noise(path, seed, kind=kind, channels=3) for seed in (1, 2))
    assert np.abs(np.diff(first, axis=0)).max() < 0.01
    assert 0.2 < first.std() < 0.45
    assert np.abs(first).max() < 1.3
    assert np.abs(np.corrcoef(np.hstack([first, second]).T) - np.eye(6)).max() < 0.4


def test_perlin_noise_is_zero_on_its_lattice():
    assert not noise(np.mgrid[-3:3, -3:3, -3:3].reshape(3, -1).T.astype(float), 5, channels=3).any()

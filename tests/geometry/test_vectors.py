import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from plants.geometry import vectors


def test_quaternions_agree_with_scipy():
    rotations = Rotation.from_quat(np.random.default_rng(1).normal(size=(500, 4)))
    quaternions = vectors.to_quaternions(rotations.as_matrix())
    np.testing.assert_allclose(quaternions, rotations.as_quat(canonical=True), atol=1e-12)
    np.testing.assert_allclose(vectors.from_quaternions(quaternions), rotations.as_matrix(), atol=1e-12)


@pytest.mark.parametrize("turn", [np.pi, -np.pi])
def test_a_half_turn_has_one_quaternion_either_way_round(turn):
    quaternions = vectors.to_quaternions(vectors.about(np.eye(3), turn))
    np.testing.assert_allclose(quaternions, np.eye(4)[:3], atol=1e-12)

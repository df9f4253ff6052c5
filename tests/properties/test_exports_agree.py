"""Random networks, in every format, read back by readers that are not ours."""

import os
import random

import numpy as np
import pytest
from scipy.spatial import cKDTree

import plants
from plants.base.errors import NodeError
from plants.build import Build
from plants.geometry.normals import face_vectors
from plants.graph.kinds import KINDS
from tests.export.read_back import Drawn, drawn
from tests.properties.networks import random_network, write_files

SEEDS = range(int(os.environ.get("SPORELING_NETWORKS", len(KINDS))))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("networks"))


def compared(model, size):
    """Each triangle's place, normal and UV, whichever side of it is stored."""
    normals = model.normals.mean(axis=1)
    either_way = np.einsum("ni,nj->nij", normals, normals).reshape(-1, 9)
    return np.hstack([model.centres / size, either_way, model.uvs.mean(axis=1)])


def with_area(model, size, least):
    """Panda drops an egg's faces that have none."""
    kept = np.linalg.norm(model.facing, axis=1) > least * size**2
    return Drawn(*(values[kept] for values in vars(model).values()))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_formats_hold_the_same_triangles(seed, folder, tmp_path):
    document = next(d for n in range(50) if has_faces(d := random_network(seed + 1000 * n, folder)))
    files = {suffix: tmp_path / f"a{suffix}" for suffix in (".glb", ".bam", ".egg", ".obj")}
    chance = random.Random(seed)
    options = {name: chance.random() < 0.3 for name in ("colliders", "contact_shading")}
    options |= {"layout": chance.choice(["auto", "merged", "instanced"]), "lods": chance.choice([1, 1, 3])}
    report = plants.generate_files(plants.Project(document), *files.values(), **options)
    models = {suffix: drawn(path) for suffix, path in files.items()}
    assert len(models[".glb"]) == report.triangles <= len(models[".bam"]) <= 2 * report.triangles
    assert len(models[".egg"]) <= len(models[".obj"]) <= 2 * report.triangles  # they have backs of their own
    size = max(np.abs(models[".glb"].bounds).max(), 0.1)
    for model in models.values():
        assert np.allclose(np.linalg.norm(model.normals, axis=2), 1, atol=1e-3)
        for these, those in ((model, models[".glb"]), (models[".glb"], model)):
            wanted = compared(with_area(these, size, 1e-5), size)
            assert not len(wanted) or cKDTree(compared(those, size)).query(wanted)[0].max() < 2e-3


def has_faces(document):
    try:
        scene = Build(document).scene
    except NodeError:
        return False
    meshes = (scene.fixed, *(pool.prototypes for pool in scene.pools))
    area = sum(np.abs(face_vectors(mesh)).sum() for mesh in meshes if len(mesh))
    return 0 < scene.triangle_count < 3000 and area > 1e-5
